-- Cells of CSV that a spreadsheet reads as they were meant.
local csv = {}

---A spreadsheet would run text that begins like a formula, and make a number or a date of a name such as 007 or 1-2.
---An apostrophe before it prevents both.
---@param text string
---@param is_name boolean
---@return string
local function quoted(text, is_name)
  local formula = text:find "^%s*[=+%-@]" and not (not is_name and tonumber(text)) or text:find "^[\t\r]"
  local numeric = is_name and text:find "^[%s.(]*%d[%d%s.,:/%%eE()+-]*$"
  return ('"%s%s"'):format((formula or numeric) and "'" or "", (text:gsub('"', '""')))
end

---@param names string[]
---@return string # a whole line
function csv.heading(names)
  local cells = {}
  for k, name in ipairs(names) do cells[k] = name:find "^[%a_][%w_.]*$" and name or quoted(name, true) end
  return table.concat(cells, ",") .. "\n"
end

---A number has ten digits.
---@param value any
---@param is_name boolean text that looks like a number is not one
---@return string
function csv.cell(value, is_name)
  if value == nil or value ~= value or value == "" then return "" end
  if type(value) == "string" then return quoted(value, is_name) end
  if math.type(value) == "float" then return (("%.10g"):format(value):gsub(",", ".")) end
  return tostring(value)
end

return csv
