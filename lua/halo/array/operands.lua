-- What the array functions share: checking a buffer, an axis and a place.
local check = require "halo.util.check"
local core = require "halo.core"

local operands = {}

---The dtype of the parts of each complex one.
---@type table<halo.Dtype, halo.Dtype>
operands.real_type = { c64 = "f32", c128 = "f64" }

---@type table<halo.Dtype, boolean>
operands.whole = { u8 = true, i32 = true, u32 = true, i64 = true }

---The dtype in which each is summed, where that is not itself.
---@type table<halo.Dtype, halo.Dtype>
operands.summed = { f16 = "f32", u8 = "i64", i32 = "i64", u32 = "i64" }

---A buffer on a device, which is by default its own, or else the default one.
---@param buffer halo.Buffer
---@param what string
---@param device? halo.Device
---@return halo.Buffer
function operands.placed(buffer, what, device)
  core.check_buffer(buffer, what)
  local own = buffer.device
  if own == core.host then return buffer:to(device or core.device_of(buffer)) end
  if device and own ~= device then
    check.fail("%s is on %s; expected it on %s, so move it by :to", what, own.name, device.name)
  end
  return buffer
end

---@param buffer halo.Buffer
---@param dtype? halo.Dtype
---@return halo.Buffer
function operands.typed(buffer, dtype) return dtype and dtype ~= buffer.dtype and buffer:astype(dtype) or buffer end

---The axis that options name, counted from 1, or nil.
---@param buffer halo.Buffer
---@param options? halo.Along
---@return integer?
function operands.axis(buffer, options)
  if options == nil then return nil end
  local axis = options --[[@as integer?]]
  if type(options) == "table" then
    axis = check.options(options --[[@as table]], { axis = "number" }).axis
  elseif type(options) ~= "number" then
    core.expected(options, "axis", "a number, or {axis = n}")
  end
  if not axis then return nil end
  local axes = #buffer.shape
  if not math.tointeger(axis) or axis == 0 or axis > axes or axis < -axes then
    core.expected(axis, "axis", ("1 to %d, or -1 for the last"):format(axes))
  end
  return math.tointeger(axis < 0 and axes + 1 + axis or axis)
end

---@param a halo.Buffer
---@param b halo.Buffer
---@param what string names the two
function operands.same_shape(a, b, what)
  local first, second = table.concat(a.shape, " x "), table.concat(b.shape, " x ")
  if first ~= second then check.fail("the shapes of %s are %s and %s; expected the same", what, first, second) end
end

return operands
