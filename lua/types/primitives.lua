---@meta
-- What lua/halo/array is made of: src/bind/array/array.c and buffer.c.

---@class halo.core
---@field ops table<string, function> the element-wise operations
---@field buffer_methods table<string, function>
---@field device_methods table<string, function>
local core = {}

---Raises unless `value` is a buffer.
---@param value any
---@param what string
function core.check_buffer(value, what) end

---Makes a new buffer a mask, if all that it was made from are.
---@param result halo.Buffer
---@param sources halo.Buffer[]
---@return halo.Buffer result
function core.like(result, sources) end

---The device of the first argument that is a buffer on one, else the default for the buffers' dtypes.
---@param ... any
---@return halo.Device
function core.device_of(...) end

---The smallest dtype that holds both.
---@param a halo.Dtype
---@param b halo.Dtype
---@return halo.Dtype
function core.promote(a, b) end

---A buffer whose values are undefined.
---@param place halo.Place
---@param dtype halo.Dtype
---@param shape integer|integer[]
---@return halo.Buffer
function core.empty(place, dtype, shape) end

-- src/array describes the rest. Axes count from 1, and nil stands for all of them.

---@param device halo.Device
---@param shape number|integer[]
---@return halo.Buffer
function core.index(device, shape) end

---@param device halo.Device
---@param dtype halo.Dtype
---@param shape integer|integer[]
---@param normal boolean
---@param seed integer
---@return halo.Buffer
function core.random(device, dtype, shape, normal, seed) end

---@param name string
---@param arity integer
---@param definition string
---@return userdata operation
---@return function apply
function core.operation(name, arity, definition) end

---@param x halo.Buffer
---@param operation string|userdata
---@param neutral number
---@param axis? integer
---@return any
function core.reduce(x, operation, neutral, axis) end

---@param x halo.Buffer
---@param axis? integer
---@return halo.Buffer
function core.scan(x, axis) end

---@param x halo.Buffer
---@param indices halo.Buffer
---@param axis integer
---@return halo.Buffer
function core.take(x, indices, axis) end

---@param x halo.Buffer
---@param axis integer
---@param first integer
---@param count integer
---@param step integer
---@return halo.Buffer
function core.section(x, axis, first, count, step) end

---@param x halo.Buffer
---@param dtype halo.Dtype
---@param shape integer[]
---@return halo.Buffer
function core.reinterpret(x, dtype, shape) end

---@param device halo.Device
---@return integer
function core.team(device) end

---@param x halo.Buffer
---@return boolean
function core.is_mask(x) end

---@param a halo.Buffer
---@param b halo.Buffer
---@param out halo.Buffer
function core.matmul(a, b, out) end

---@param a halo.Buffer
---@param b halo.Buffer
---@param x halo.Buffer
function core.solve(a, b, x) end

---@param a halo.Buffer
---@param b halo.Buffer
---@return integer rank
function core.least_squares(a, b) end

---@param values halo.Buffer
---@param edges halo.Buffer
---@param weights? halo.Buffer
---@return halo.Buffer
function core.histogram(values, edges, weights) end

---The forward transform of a new complex buffer over its last axes, in place.
---@param x halo.Buffer
---@param axes integer
function core.fft(x, axes) end
