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
  for _, name in ipairs(check.sorted_keys(options)) do
    local value, wanted = options[name], types[name]
    if not wanted then core.choose(name, what and "field of " .. what .. ":" or "option", check.sorted_keys(types)) end
    if wanted ~= "any" and not wanted:find(type(value), 1, true) or value ~= value then
      core.expected(value, what and what .. "." .. name or name, "a " .. wanted:gsub("|", " or a "))
    end
  end
  return options
end

return check
