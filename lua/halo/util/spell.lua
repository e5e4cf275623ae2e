-- Plain data as text that reads back exactly, under any locale, and is the same every time.
local check = require "halo.util.check"
local core = require "halo.core"

local spell = {}

---The fewest digits that keep a number.
---@param number number
---@return string
local function digits(number)
  if math.abs(number) == math.huge then return number < 0 and "-inf" or "inf" end
  if number ~= number then return "0/0" end
  local text
  for count = 15, 17 do
    text = ("%%.%dg"):format(count):format(number)
    if tonumber(text) == number then break end
  end
  return (text:gsub("[^%de+-]+", "."))
end

---@param value any
---@param margin string
---@param field? string the name that it stands under
---@return string
local function lua(value, margin, field)
  if type(value) == "number" then return digits(value) end
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) == "boolean" or value == nil then return tostring(value) end
  if not check.is_table(value) or #margin > 16 then
    core.expected(value, "a part of the model's " .. (field or "table"), "plain data")
  end
  local segments, named, last = {}, {}, 0
  for key, segment in pairs(value) do
    local listed = math.type(key) == "integer" and key >= 1 and key <= 10000
    if listed then last = math.max(last, key) else named[key] = segment end
  end
  for k = 1, last do segments[k] = lua(value[k], margin .. "  ", field) end
  for _, key in ipairs(check.sorted_keys(named)) do
    local bare = key:find "^[%w_]+$" and load("local " .. key) -- a name, and no keyword
    segments[#segments + 1] = (bare and "%s = %s" or "[%q] = %s"):format(key, lua(value[key], margin .. "  ", key))
  end
  local line = "{ " .. table.concat(segments, ", ") .. " }"
  if #line <= 100 and not line:find "\n" then return line end
  return ("{\n%s  %s,\n%s}"):format(margin, table.concat(segments, ",\n  " .. margin), margin)
end

---A Lua expression, which may use `inf`.
---@param value any
---@return string
function spell.lua(value) return lua(value, "") end

---The number that text spells, which may be "inf" or "-inf" in any case.
---@param text string
---@return number?
function spell.number(text) return tonumber(text) or ({ inf = math.huge, ["-inf"] = -math.huge })[text:lower()] end

---Bytes as text to show or save. What is not UTF-8 becomes the replacement character.
---@param bytes string
---@return string
function spell.text(bytes)
  return (bytes:gsub("[\128-\255][\128-\191]*", function(sequence) return not utf8.len(sequence) and "\u{FFFD}" end))
end

return spell
