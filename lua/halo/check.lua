-- Checking arguments. An error names the value and what was expected, at the user's own line.
local core = require "halo.core"

local check = {}

---@param map table<string, any>
---@return string[]
function check.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    if type(key) ~= "string" then core.expected(key, "a key", "a name") end
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---A copy of a table's own fields.
---@generic T: table
---@param map T
---@return T
function check.copy(map)
  local copy = {}
  for key, value in pairs(map) do copy[key] = value end
  return copy
end

---@param format string
---@param ... any
function check.fail(format, ...) core.fail(format:format(...)) end

---A number other than NaN.
---@param value any
---@param what string
---@return number
function check.number(value, what)
  if type(value) ~= "number" or value ~= value then core.expected(value, what, "a number") end
  return value
end

---@param value any
---@param wanted string
---@return boolean
local function fits(value, wanted)
  return value == value and (wanted == type(value) or wanted == "any" or wanted:find(type(value), 1, true) ~= nil)
end

---The usual case, which needs no sorting.
---@param options table
---@param types table<string, string>
---@return boolean
local function all_fit(options, types)
  for name, value in pairs(options) do
    if not (types[name] and fits(value, types[name])) then return false end
  end
  return true
end

---Raises unless `options` is nil, or a table with no other keys than those of `types`, each of its
---type: a Lua type, several joined by "|", or "any".
---@generic T: table
---@param options T?
---@param types table<string, string>
---@param what? string what the table is
---@return T
function check.options(options, types, what)
  if options == nil then return {} end
  if type(options) ~= "table" then core.expected(options, what or "the argument for options", "a table") end
  if all_fit(options, types) then return options end
  for _, name in ipairs(check.sorted_keys(options)) do
    local value, wanted = options[name], types[name]
    if not wanted then core.choose(name, what and "field of " .. what .. ":" or "option", check.sorted_keys(types)) end
    if not fits(value, wanted) then
      core.expected(value, what and what .. "." .. name or name, "a " .. wanted:gsub("|", " or a "))
    end
  end
  return options
end

return check
