---@meta
-- Devices: src/bind/array/device.c and lua/halo/array/create.lua.

---Floats, complex numbers (a pair of f32 or of f64) and whole numbers.
---@alias halo.Dtype "f16"|"f32"|"f64"|"c64"|"c128"|"i32"|"u32"|"i64"|"u8"|"i8"|"u16"|"i16"

---A device, "gpu", "cpu", an index into `halo.devices()`, or part of a name.
---@alias halo.DeviceChoice halo.Device|string|integer

---Where buffers live: a device, or the host.
---@class halo.Place
---@field name string
local Place = {}

---A new buffer of `values`, or of that many zeros. Nested lists give more axes.
---@param dtype halo.Dtype
---@param values integer|any[]|halo.Buffer
---@return halo.Buffer
function Place:buffer(dtype, values) end

---A new buffer of zeros.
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
---@field wide_atomics boolean whether it adds 64-bit integers atomically, as docking needs
local Device = {}

---Whether buffers of that dtype can live and be computed on the device.
---@param dtype halo.Dtype
---@return boolean
function Device:supports(dtype) end

---The memory that halo holds on the device.
---@return integer
function Device:bytes_in_use() end

---Computes every result that nothing has used yet, and waits for all queued work.
function Device:finish() end

---The values `start`, `start + step` and so on, up to but without `stop`. One number alone is `stop`, from 0.
---@param dtype halo.Dtype
---@param start number
---@param stop? number
---@param step? number 1 by default
---@return halo.Buffer
function Device:arange(dtype, start, stop, step) end

---`count` evenly spaced values from `first` to `last`, both included.
---@param dtype halo.Dtype
---@param first number
---@param last number
---@param count integer
---@return halo.Buffer
function Device:linspace(dtype, first, last, count) end

---@class halo.RandomOptions
---@field seed? integer gives the same stream on every device; by default it is drawn by `math.random`
---@field distribution? "uniform"|"normal"|"poisson" on [0, 1), which is the default; with mean 0 and σ = 1; or counts
---@field mean? number|halo.Buffer of the counts, from 0 to 1e10; a buffer is broadcast to the shape

---Random numbers, of a float or complex dtype; counts are of any real one that holds them.
---@param dtype halo.Dtype
---@param shape integer|integer[]
---@param options? halo.RandomOptions
---@return halo.Buffer
function Device:random(dtype, shape, options) end

---An object that holds memory outside Lua. It also works with `<close>`.
---@class halo.Closable
local Closable = {}

---Releases the object now, rather than when it is collected. Harmless twice.
function Closable:close() end

---@class halo.core
local core = {}

---Every device of every platform, the fastest first.
---@return halo.Device[]
function core.devices() end

---The device of this kind, index or name.
---@param choice? halo.DeviceChoice by default `$HALO_DEVICE`, else the fastest that has f64
---@return halo.Device
function core.device(choice) end
