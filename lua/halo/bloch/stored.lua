-- halo's own JSON files of diffraction, and the lists of numbers that they and a caller's options hold.
local blame = require "halo.blame"
local check = require "halo.check"
local core = require "halo.core"
local document = require "halo.document"
local shelves = require "halo.shelf"

local stored = {}

---@param path string
---@param format string
---@param fields table
---@param order string[]
function stored.write(path, format, fields, order) document.write(path, document.new(format, fields, order)) end

---@param path string
---@param format string
---@return table
function stored.read(path, format)
  local file = blame.within(path .. ": ", document.check, core.parse_json(shelves.read(path), path), format)
  file.format, file.version, file.written_by = nil, nil, nil
  return file
end

---A copy of a list or buffer of finite numbers, with whole ones as integers.
---@param value any
---@param what string
---@param least integer
---@param most? integer by default, `least`
---@return number[]
function stored.numbers(value, what, least, most)
  if getmetatable(value) and value.dtype then value = value:totable() end
  local size = most and ("%d to %d"):format(least, most) or least
  if type(value) ~= "table" then core.expected(value, what, ("a list of %s numbers"):format(size)) end
  if #value < least or #value > (most or least) then
    check.fail("%s has %d value%s; expected %s", what, #value, #value == 1 and "" or "s", size)
  end
  local list = {}
  for i = 1, #value do
    local number = value[i]
    if type(number) ~= "number" or number - number ~= 0 then
      core.expected(number, ("%s[%d]"):format(what, i), "a finite number")
    end
    list[i] = math.abs(number) < 1e6 and math.tointeger(number) or number
  end
  return list
end

---The same for rows of `width` numbers.
---@param value any
---@param what string
---@param width integer
---@param count? integer of the rows; by default at least one
---@return number[][]
function stored.rows(value, what, width, count)
  if getmetatable(value) and value.dtype then value = value:totable() end
  if type(value) ~= "table" then core.expected(value, what, ("a list of rows of %d numbers"):format(width)) end
  if #value ~= (count or math.max(#value, 1)) then
    check.fail("%s has %d rows; expected %s", what, #value, count or "at least 1")
  end
  local rows = {}
  for k = 1, #value do rows[k] = stored.numbers(value[k], ("%s[%d]"):format(what, k), width) end
  return rows
end

---Rows, one after another.
---@param rows number[][]
---@return number[]
function stored.flat(rows)
  local list = {}
  for _, row in ipairs(rows) do table.move(row, 1, #row, #list + 1, list) end
  return list
end

return stored
