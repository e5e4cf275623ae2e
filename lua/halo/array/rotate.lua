-- Turning a volume. lua/types/array.lua documents it.
local check = require "halo.util.check"
local core = require "halo.core"
local kernels = require "halo.array.kernels"
local operands = require "halo.array.operands"

---@type table<string, function>
local rotate = {}

---@param list any
---@param count integer
---@param what string
---@return number ...
local function numbers(list, count, what)
  if type(list) ~= "table" or #list ~= count then core.expected(list, what, ("a list of %d numbers"):format(count)) end
  local values = {}
  for k = 1, count do values[k] = check.finite(list[k], ("%s[%d]"):format(what, k)) + 0.0 end
  return table.unpack(values)
end

---@param q any
---@return number[] # row by row
local function from_quaternion(q)
  local w, x, y, z = numbers(q, 4, "the quaternion")
  local s = 2 / (w * w + x * x + y * y + z * z)
  if not (s > 0 and s < math.huge) then core.fail "the quaternion has no length that can be divided by; expected 1" end
  return {
    1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y),
    s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x),
    s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y),
  }
end

---@param rows any[]
---@return number[] # row by row
local function from_matrix(rows)
  local m = {}
  for i = 1, 3 do m[3 * i - 2], m[3 * i - 1], m[3 * i] = numbers(rows[i], 3, ("the matrix[%d]"):format(i)) end
  for i = 0, 6, 3 do
    for j = 0, i, 3 do
      local product = m[i + 1] * m[j + 1] + m[i + 2] * m[j + 2] + m[i + 3] * m[j + 3]
      if math.abs(product - (i == j and 1 or 0)) > 0.01 or product ~= product then
        core.fail "the matrix is no rotation; expected rows of length 1, at right angles"
      end
    end
  end
  return m
end

---@param rotation any
---@param centre any
---@param shape integer[]
---@return number[] # the matrix, and then x, y and z of the centre, from 0
local function pose_of(rotation, centre, shape)
  if type(rotation) == "userdata" then
    core.check_buffer(rotation, "the rotation")
    rotation = rotation.size <= 9 and rotation:totable() or rotation
  end
  if type(rotation) ~= "table" or #rotation < 3 or #rotation > 4 then
    core.expected(rotation, "the rotation", "a quaternion {w, x, y, z}, or the three rows of a matrix")
  end
  local pose = #rotation == 4 and from_quaternion(rotation) or from_matrix(rotation)
  local x, y, z = numbers(centre or { shape[3] // 2 + 1, shape[2] // 2 + 1, shape[1] // 2 + 1 }, 3, "centre")
  return table.move({ x - 1, y - 1, z - 1 }, 1, 3, 10, pose)
end

function rotate.rotate(volume, rotation, options)
  options = check.options(options, { interpolation = "string", centre = "table" })
  core.choose(options.interpolation or "nearest", "interpolation", { "nearest", "linear" })
  core.check_buffer(volume, "the volume")
  local n, linear = volume.shape, options.interpolation == "linear"
  if #n ~= 3 then check.fail("the volume has the shape %s; expected three axes", operands.say(n)) end
  local pose = pose_of(rotation, options.centre, n)
  local dtype = linear and operands.whole[volume.dtype] and core.promote(volume.dtype, "f32") or volume.dtype
  local source = operands.typed(operands.placed(volume, "the volume"), dtype == "f16" and "f32" or dtype)
  local device = source.device --[[@as halo.Device]]
  local precision = device:supports "f64" and "f64" or "f32"
  local out, placed <close> = core.empty(device, source.dtype, n), device:buffer(precision, pose)
  local weight = linear and kernels.STORED[operands.real_type[source.dtype] or source.dtype] or nil
  kernels.of(device, "rotate", { ELEMENT = kernels.STORED[source.dtype], WEIGHT = weight }, precision).rotate_volume
    :run(out.size, source, { n[3], n[2], n[1], 0 }, placed, out)
  return operands.typed(out, dtype)
end

return rotate
