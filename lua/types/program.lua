---@meta
-- Users' programs, kernels, images and profiles: src/bind/array/program.c, kernel.c, image.c and profile.c.

---@class halo.ProgramOptions
---@field precision? "f16"|"f32"|"f64" of `real`; "f64" by default. In "f16", `real` is float and takes f16 buffers.
---@field fast? boolean trades accuracy, and the handling of NaN and infinity, for speed
---@field lanes? integer|"native" the width of `realv`: 1 (the default), 2, 4, 8, 16 or what suits the device
---@field includes? string[] folders in which to look for includes
---@field defines? table<string, number|boolean|string> macros; a float has type `real`, and a string is OpenCL C

---@class halo.Device
local Device = {}

---Builds OpenCL C 1.2, with `real` defined by `precision`. docs/programs.md is the guide.
---@param source string
---@param options? halo.ProgramOptions
---@return halo.Program
function Device:program(source, options) end

---Builds a file of OpenCL C 1.2, as `program` does. Includes are looked for beside it first.
---@param path string
---@param options? halo.ProgramOptions
---@return halo.Program
function Device:program_file(path, options) end

---An image with a copy of `pixels`, whose shape is {height, width} or {depth, height, width}, with a last
---axis for 2 or 4 `channels`. Its dtype is f32, f16, i32, u32 or u8; with `normalized`, a kernel reads u8
---as floats from 0 to 1.
---@param pixels halo.Buffer
---@param options? {channels?: integer, normalized?: boolean}
---@return halo.Image
function Device:image(pixels, options) end

---@class halo.SamplerOptions
---@field filter? "nearest"|"linear" "nearest" by default
---@field address? "clamp_to_edge"|"clamp"|"none"|"repeat"|"mirrored_repeat" what lies outside; the first by default
---@field normalized? boolean coordinates run from 0 to 1, as "repeat" and "mirrored_repeat" need

---How a kernel reads an image between and beyond its pixels.
---@param options? halo.SamplerOptions
---@return halo.Sampler
function Device:sampler(options) end

---A built OpenCL program, which owns its kernels.
---@class halo.Program: halo.Closable
---@field kernels string[] their names, in alphabetical order
---@field device halo.Device
---@field precision "f16"|"f32"|"f64"
---@field lanes integer the width of `realv`
local Program = {}

---The kernel of that name.
---@param name string
---@return halo.Kernel
function Program:kernel(name) end

---A kernel of a program. It prints as its signature.
---@class halo.Kernel: halo.Closable
---@field name string
---@field warp integer a work-group is best a multiple of this
---@field max_group integer the most work-items in a group
---@field local_memory integer the bytes of local memory that it declares itself
local Kernel = {}

---Queues a launch. The range is rounded up to whole work-groups, so the kernel must test its index: nothing
---stops it from overrunning a buffer. The arguments are checked against the signature. A vector takes a list,
---a pointer to local memory a count of elements, and a struct its bytes from `string.pack`.
---@param range integer|{global: integer|integer[], group?: integer|integer[]} a count of work-items, or 1 to 3 sizes
---@param ... number|number[]|string|halo.Buffer|halo.Image|halo.Sampler
function Kernel:run(range, ...) end

---Pixels on a device, for an argument of type image2d_t or image3d_t.
---@class halo.Image: halo.Closable
---@field shape integer[] that of its buffer
---@field dtype halo.Dtype
---@field channels integer
---@field device halo.Device
local Image = {}

---Replaces the pixels by those of a buffer of the same shape, converted to the image's dtype.
---@param pixels halo.Buffer
---@return halo.Image self
function Image:copy_from(pixels) end

---A copy of the pixels, on the image's device.
---@return halo.Buffer
function Image:tobuffer() end

---For an argument of type sampler_t.
---@class halo.Sampler: halo.Closable

---The launches of one kernel on one device.
---@class halo.KernelTime
---@field name string
---@field program string
---@field device halo.Device
---@field calls integer
---@field seconds number by the device's clock

---The copies of one kind, on all devices.
---@class halo.Traffic
---@field calls integer
---@field bytes integer
---@field seconds number by the devices' clocks

---What `halo.profile` found. It prints as a table.
---@class halo.Profile
---@field seconds number from start to end, by the host's clock
---@field kernels halo.KernelTime[] device by device, the longest first
---@field to_device halo.Traffic
---@field from_device halo.Traffic
---@field within_device halo.Traffic
---@field filled halo.Traffic

---@class halo.core
local core = {}

---Its defines and its text, with what that includes.
---@param program halo.Program
---@return string
function core.program_source(program) end

---Calls `work` with the other arguments, waits for every device, and reports the time of each kernel and the
---bytes that were moved.
---@param work function
---@param ... any
---@return halo.Profile
---@return any results what `work` returned
function core.profile(work, ...) end
