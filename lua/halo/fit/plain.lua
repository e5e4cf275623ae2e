-- What a result's `totable` gives.
local check = require "halo.check"
local spell = require "halo.spell"

---A copy that shares nothing with the value, and has a JSON form: a buffer becomes a list, and text UTF-8.
---@param value any
---@return any
local function plain(value)
  if type(value) == "string" then return spell.utf8(value) end
  if check.class_of(value) == "halo.Buffer" then return value:totable() end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do copy[plain(key)] = plain(item) end
  return copy
end

return plain
