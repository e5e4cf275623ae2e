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
---@param cause? any an errno, or the error that was just caught; it gives the status, which is otherwise a wrong value
---@return any # never, so it may follow an `or`
function core.fail(message, cause) end

---As `pcall`, but only for errors that the input may have caused. Running out of memory or disk, a failure of the
---device and an interruption go on up. After an error comes whether it was the use of a closed object.
---@param fn function
---@param ... any
---@return boolean
---@return any ...
function core.try(fn, ...) end

---Runs a search that Lua leads. It gives true if Ctrl-C or `error(false)` ended that early.
---@param fn function
---@return boolean
function core.stoppable(fn) end

---Moves the command line's bar.
---@param seconds number since the work began
---@param done number
---@param total number
function core.watch(seconds, done, total) end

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

---The one of `names` that a misspelt name may stand for.
---@param name string
---@param names string[]
---@return string?
function core.nearest(name, names) end

---JSON text, with sorted keys. An empty table is a list, and a number that is not finite is null.
---@param value boolean|number|string|table whose strings are UTF-8
---@return string
function core.json(value) end

---The value of JSON text. Every number is a float, and null is false.
---@param text string
---@param name string for the message, if it is damaged
---@param from_python? boolean NaN and Infinity may stand in it, and become empty tables
---@return any
function core.parse_json(text, name, from_python) end

---A program that is compiled into halo.
---@class halo.core.NativeProgram
---@field text string
---@field kernels string their names, between blanks
---@field lanes? integer if they are the same on any processor
---@field registers? integer otherwise, in a vector
---@field loops? string follows the entries

---Those of a built-in model; or with none the common ones, and the source of the loops of small arrays.
---@param model? halo.Model
---@return halo.core.NativeProgram[]
---@return string?
function core.native_programs(model) end

---@param text string
---@param lanes integer
---@param kernel string
---@return integer
function core.native_key(text, lanes, kernel) end

---Makes the processor the default device, unless $HALO_DEVICE names one. A model moves on to a faster device once its
---work proves long, and at once if its kernels are not built in.
function core.start_on_processor() end

return core
