---@meta
-- Devices, buffers and programs: src/bind/device.c, buffer.c and program.c.

---@alias halo.Dtype "f32"|"f64"

---A device, "gpu", "cpu", an index into `halo.devices()`, or part of a name.
---@alias halo.DeviceChoice halo.Device|string|integer

---Where buffers live: a device, or the host.
---@class halo.Place
---@field name string
local Place = {}

---A buffer of `values`, or of that many zeros.
---@param dtype halo.Dtype
---@param values integer|number[]|halo.Buffer
---@return halo.Buffer
function Place:buffer(dtype, values) end

---@param dtype halo.Dtype
---@param shape integer|integer[]
---@return halo.Buffer
function Place:zeros(dtype, shape) end

---Plain memory, which needs no OpenCL.
---@class halo.Host: halo.Place
---@field kind "host"

---An OpenCL device. A Lua state has one object for each.
---@class halo.Device: halo.Place
---@field platform string
---@field kind "cpu"|"accelerator"|"gpu"
---@field memory integer bytes of global memory
---@field compute_units integer
---@field warp integer work-items that run in step; 1 on a CPU
local Device = {}

---@param dtype halo.Dtype
---@return boolean
function Device:supports(dtype) end

---The memory that halo holds on the device.
---@return integer
function Device:bytes_in_use() end

---Waits for all queued work.
function Device:finish() end

---A program from OpenCL C, with `real` defined by `precision`. `fast` relaxes the arithmetic.
---@param source string
---@param options? {precision?: halo.Dtype, fast?: boolean}
---@return halo.Program
function Device:program(source, options) end

---An object that holds memory outside Lua. It also works with `<close>`.
---@class halo.Closable
local Closable = {}

---Releases the object now, rather than when it is collected. Harmless twice.
function Closable:close() end

---A contiguous array. `#`, `[]` and `slice` act on the first axis, and count from 1.
---@class halo.Buffer: halo.Closable
---@field dtype halo.Dtype
---@field shape integer[]
---@field device halo.Device|halo.Host
---@field [integer] any a number, or a view of a row where there are more axes
---@operator len: integer
local Buffer = {}

---The values, as lists nested by axis.
---@return any[]
function Buffer:totable() end

---The buffer in another place; a view, if it is there already.
---@param place halo.Device|halo.Host
---@return halo.Buffer
function Buffer:to(place) end

---@param dtype halo.Dtype
---@return halo.Buffer
function Buffer:astype(dtype) end

---A view of `first` to `last`, both included.
---@param first integer
---@param last integer
---@return halo.Buffer
function Buffer:slice(first, last) end

---A view with these sizes, given one by one or as a list.
---@param ... integer|integer[]
---@return halo.Buffer
function Buffer:reshape(...) end

---@param value number
---@return halo.Buffer self
function Buffer:fill(value) end

---@return number
function Buffer:sum() end

---@return number
function Buffer:min() end

---@return number
function Buffer:max() end

---A built OpenCL program, which owns its kernels.
