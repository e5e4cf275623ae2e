-- Says in which of a user's files an error lies.
local core = require "halo.core"

local blame = {}

---A caught error, less the line of the script that is running.
---@param why any
---@return string
function blame.reason(why)
  local text, position = tostring(why), core.position()
  return text:sub(1, #position) == position and text:sub(#position + 1) or text
end

---Calls a function, and puts a location before any error from it but a fault.
---@param location string such as "rod.lua:4: "
---@param fn function
---@param ... any
---@return any # its first result
function blame.within(location, fn, ...)
  local ok, result = core.try(fn, ...)
  if not ok then core.fail(location .. blame.reason(result), result) end
  return result
end

return blame
