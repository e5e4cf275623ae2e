-- Short tables of words and numbers, as people type them and as spreadsheets save them.
local check = require "halo.check"
local core = require "halo.core"

local rows = {}

---@class halo.dock.Row
---@field [integer] string its cells
---@field place string for messages: "links.dat:3"
---@field text string the line itself

---@param cell string
---@return string
local function unquoted(cell) return cell:match '^"(.*)"$' or cell:match "^'(.*)'$" or cell end

---Semicolons, tabs, commas or blanks separate cells. A comma between digits is a decimal mark where other marks
---do the separating. Cells that are empty count for nothing.
---@param line string
---@param decimals boolean whether a cell may be a fraction
---@return string[]
function rows.split(line, decimals)
  local cells = {}
  line = line:gsub("\u{A0}", " "):gsub("\u{2212}", "-")
  local _, commas = line:gsub(",", "")
  local _, within = line:gsub("%d,%d", "")
  if decimals and commas == within and line:find "%S[%s;|]+%S" then line = line:gsub(",", ".") end
  for cell in line:gmatch "[^%s,;|]+" do
    if cell ~= '""' then cells[#cells + 1] = unquoted(cell) end
  end
  return cells
end

---@param cells string[]
---@return boolean
local function is_heading(cells)
  for _, cell in ipairs(cells) do
    local residue = cell:gsub("^.*:", "") -- such as A:52B, or a range
    if tonumber(cell) or residue:find "^%-?%d+%a?$" or residue:find "^%d+%-%d+$" then return false end
  end
  return true
end

---The rows of a text. Left out are blank lines, comments from # on, and lines with no number above the first row.
---@param text string
---@param name string for messages
---@param decimals boolean
---@return fun(): halo.dock.Row?
function rows.parse(text, name, decimals)
  if text:find "%z" then check.fail("%s is binary or UTF-16; expected text, saved as UTF-8 or ASCII", name) end
  local lines = text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"):gmatch "([^\n]*)\n?"
  local number, begun, headed = 0, false, false
  return function()
    for line in lines do
      number = number + 1
      local row = rows.split(line:match "^[^#]*":gsub('^"$', ""), decimals) --[[@as halo.dock.Row]]
      if row[1] and (begun or not is_heading(row)) then
        begun, row.place, row.text = true, ("%s:%d"):format(name, number), line
        return row
      end
      headed = headed or row[1] ~= nil
    end
    if headed and not begun then check.fail("%s has no line with a number in it", name) end
  end
end

---@param path string
---@param decimals boolean
---@param megabytes? integer the most that the file may have; by default 1
---@return fun(): halo.dock.Row?
function rows.read(path, decimals, megabytes)
  local text, why = core.read_text(path)
  if not text then check.fail("%s", why) end
  if #text > (megabytes or 1) << 20 then check.fail("%s is larger than the limit of %d MB", path, megabytes or 1) end
  return rows.parse(text --[[@as string]], path, decimals)
end

---A row that a script gave, as a line of text or a list of cells.
---@param value any
---@param place string
---@param decimals boolean
---@return halo.dock.Row
function rows.given(value, place, decimals)
  local row = type(value) == "string" and rows.split(value, decimals) or {}
  if check.is_list(value) then
    for k, cell in ipairs(value) do
      if type(cell) == "number" then cell = ("%.17g"):format(cell):gsub(",", ".") end
      if type(cell) ~= "string" then core.expected(cell, ("%s[%d]"):format(place, k), "a string or a number") end
      row[k] = cell
    end
  elseif type(value) ~= "string" then
    core.expected(value, place, "a list or a string")
  end
  return table.move(row, 1, #row, 1, { place = place, text = table.concat(row, " ") })
end

---Raises, and quotes the row.
---@param row halo.dock.Row
---@param format string
---@param ... any
function rows.refuse(row, format, ...)
  check.fail("%s: %s\n  %s", row.place, format:format(...):sub(1, 1000), (row.text:sub(1, 200):gsub("%c", " ")))
end

return rows
