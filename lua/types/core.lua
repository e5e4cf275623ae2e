---@meta halo.core
-- What src/bind gives to lua/halo. Scripts use the module `halo` instead.

---@class halo.core
---@field version string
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

---Raises "`what` is `value`; expected `expected`".
---@param value any
---@param what string
---@param expected string
function core.expected(value, what, expected) end

---Raises unless `name` is one of `names`, and suggests the nearest.
---@param name any
---@param what string
---@param names string[]
function core.choose(name, what, names) end

---JSON text. An empty table is a list, and a number that is not finite is null.
---@param value boolean|number|string|table
---@return string
function core.json(value) end

---Every device of every platform, the fastest first.
---@return halo.Device[]
function core.devices() end

---@param choice? halo.DeviceChoice by default `$HALO_DEVICE`, else the fastest
---@return halo.Device
function core.device(choice) end

---@param fields halo.GridFields
---@return halo.Grid
function core.grid(fields) end

---`n` values from `first` to `last`, on the host.
---@param first number
---@param last number
---@param n integer
---@param logarithmic boolean
---@return halo.Buffer
function core.spaced(first, last, n, logarithmic) end

---The pixels of an `n` by `n` detector, with qx running fastest.
---@param qmax number
---@param n integer
---@return halo.Buffer qx
---@return halo.Buffer qy
function core.square(qmax, n) end

---@param expression string
---@param options halo.ModelOptions?
---@param find fun(name: string): halo.ModelTable, string gives a member's table and physics
---@return halo.Model
function core.model(expression, options, find) end

---Raises as `eval` would for a wrong name or value, and computes nothing.
---@param model halo.Model
---@param pars halo.Pars?
function core.check_pars(model, pars) end

---Caps the work of one launch, so that a test can split small work as large work is split.
---@param model halo.Model
---@param evaluations number
function core.limit_launches(model, evaluations) end

return core
