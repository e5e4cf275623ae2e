-- The programs of kernels/array that are run from Lua. Each is built once for a device.
local check = require "halo.util.check"
local core = require "halo.core"

local kernels = {}

---Each dtype in OpenCL C. That of f16 can only be moved.
---@type table<halo.Dtype, string>
kernels.STORED = {
  f16 = "ushort", f32 = "float", f64 = "double", c64 = "float2", c128 = "double2",
  u8 = "uchar", i8 = "char", u16 = "ushort", i16 = "short", u32 = "uint", i32 = "int", i64 = "long",
}

---By width, a type that holds an element's bits whatever they mean.
---@type table<integer, string>
kernels.BITS = { [8] = "uchar", [16] = "ushort", [32] = "uint", [64] = "ulong", [128] = "ulong2" }

---@param dtype halo.Dtype
---@return integer # in bits
function kernels.width(dtype) return math.tointeger(dtype:sub(2)) --[[@as integer]] end

---@type table<halo.Device, table<string, table<string, halo.Kernel>>>
local built = {}

---@param device halo.Device
---@param file string
---@param defines table<string, any>
---@param precision? "f32"|"f64"
---@return table<string, halo.Kernel> # by name
function kernels.of(device, file, defines, precision)
  local made, key = built[device] or {}, file .. (precision or "")
  built[device] = made
  for _, name in ipairs(check.sorted_keys(defines)) do key = ("%s %s=%s"):format(key, name, defines[name]) end
  if made[key] then return made[key] end
  local source, found = assert(core.embedded(("kernels/array/%s.cl"):format(file))), {}
  local program = device:program(source, { precision = precision or "f32", defines = defines })
  for _, name in ipairs(program.kernels) do found[name] = program:kernel(name) end
  made[key] = found
  return found
end

---The same, with TEAM the most work-items that all its kernels allow.
---@param device halo.Device
---@param file string
---@param defines table<string, any>
---@param precision? "f32"|"f64"
---@return table<string, halo.Kernel>
---@return integer team
function kernels.in_teams(device, file, defines, precision)
  defines.TEAM = defines.TEAM or core.team(device)
  local program = kernels.of(device, file, defines, precision)
  for _, kernel in pairs(program) do
    if kernel.max_group < defines.TEAM then
      defines.TEAM = defines.TEAM // 2
      return kernels.in_teams(device, file, defines, precision)
    end
  end
  return program, defines.TEAM
end

---@param dtype halo.Dtype
---@return "f32"|"f64" # what a program needs to hold it
function kernels.precision(dtype) return (dtype == "f64" or dtype == "c128") and "f64" or "f32" end

return kernels
