---@meta halo.core
-- What src/bind gives to lua/halo. Scripts use the module `halo` instead.

---@class halo.core
---@field version string As MAJOR.MINOR.PATCH.
---@field host halo.Host
local core = {}

---Monotonic seconds.
---@return number
function core.clock() end

---The text of a file that is compiled into the library.
---@param path string from the root of the repository
---@return string?
function core.embedded(path) end

---The paths of all such files, in order.
---@return string[]
function core.embedded_paths() end

---Raises at the user's own line.
---@param message string
function core.fail(message) end

---Such as "script.lua:12: ", or "" if none of the user's code is running.
---@return string
function core.position() end

---Raises "`what` is `value`; expected `expected`".
---@param value any
---@param what string
---@param expected string
---@return any # never, so it may follow an `or`
function core.expected(value, what, expected) end

---Raises unless `name` is one of `names`, and suggests the nearest.
---@param name any
---@param what string
---@param names string[]
function core.choose(name, what, names) end

---JSON text, with sorted keys. An empty table is a list, and a number that is not finite is null.
---@param value boolean|number|string|table
---@return string
function core.json(value) end

---The value of JSON text. Every number is a float, and null is false.
---@param text string
---@param name string for the message, if it is damaged
---@return any
function core.parse_json(text, name) end

return core
