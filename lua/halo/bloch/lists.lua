-- The lists of numbers that a caller's options and halo's own files of diffraction hold.
local check = require "halo.util.check"
local core = require "halo.core"

local lists = {}

---A copy of a list or buffer of finite numbers, with whole ones as integers.
---@param value any
---@param what string
---@param least integer
---@param most? integer by default, `least`
---@return number[]
function lists.numbers(value, what, least, most)
  if check.class_of(value) == "halo.Buffer" then value = value:totable() end
  local size = most and ("%d to %d"):format(least, most) or least
  if type(value) ~= "table" then core.expected(value, what, ("a list of %s numbers"):format(size)) end
  if #value < least or #value > (most or least) then
    check.fail("%s has %d value%s; expected %s", what, #value, #value == 1 and "" or "s", size)
  end
  if not check.is_list(value) then check.fail("%s has a named field or a gap; expected a list of numbers", what) end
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
function lists.rows(value, what, width, count)
  if check.class_of(value) == "halo.Buffer" then value = value:totable() end
  if type(value) ~= "table" then core.expected(value, what, ("a list of rows of %d numbers"):format(width)) end
  if #value ~= (count or math.max(#value, 1)) then
    check.fail("%s has %d row%s; expected %s", what, #value, #value == 1 and "" or "s", count or "at least 1")
  end
  local rows = {}
  for k = 1, #value do rows[k] = lists.numbers(value[k], ("%s[%d]"):format(what, k), width) end
  return rows
end

---Rows, one after another.
---@param rows number[][]
---@return number[]
function lists.flat(rows)
  local list = {}
  for _, row in ipairs(rows) do table.move(row, 1, #row, #list + 1, list) end
  return list
end

---@param values number|number[]
---@return number
function lists.mean(values)
  if type(values) == "number" then return values end
  local sum = 0
  for _, value in ipairs(values) do sum = sum + value end
  return sum / #values
end

---The length of `{x, y}`, or the size of `{re, im}`.
---@param pair number[]
---@return number
function lists.length(pair) return math.sqrt(pair[1] ^ 2 + pair[2] ^ 2) end

return lists
