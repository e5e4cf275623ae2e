-- What a result's `totable` gives.
local check = require "halo.util.check"

---A copy that shares nothing with the value, and has a JSON form: a buffer becomes a list.
---@param value any
---@return any
local function plain(value)
  if check.class_of(value) == "halo.Buffer" then return value:totable() end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do copy[key] = plain(item) end
  return copy
end

return plain
