-- What a result's `totable` gives.
local check = require "halo.util.check"

---A copy that shares nothing with the value, and has a JSON form: a buffer becomes a list.
---@param value any
---@param convert? fun(bytes: string): string is applied to each string, and each key that is one
---@return any
local function plain(value, convert)
  if convert and type(value) == "string" then return convert(value) end
  if check.class_of(value) == "halo.Buffer" then return value:totable() end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do copy[plain(key, convert)] = plain(item, convert) end
  return copy
end

return plain
