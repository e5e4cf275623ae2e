-- What the array functions share: checking a buffer, an axis and a place.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"

local operands = {}

---The dtype of the parts of each complex one.
---@type table<halo.Dtype, halo.Dtype>
operands.real_type = { c64 = "f32", c128 = "f64" }

---@type table<halo.Dtype, boolean>
operands.whole = { u8 = true, i8 = true, u16 = true, i16 = true, i32 = true, u32 = true, i64 = true }

---The dtype in which each is summed, where that is not itself.
---@type table<halo.Dtype, halo.Dtype>
operands.summed = { f16 = "f32", u8 = "i64", i8 = "i64", u16 = "i64", i16 = "i64", i32 = "i64", u32 = "i64" }

---@param shape integer[]
---@return string # for a message
function operands.say(shape) return table.concat(shape, " x ") end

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

---The numbers of elements before an axis, along it and after it.
---@param shape integer[]
---@param axis integer
---@return integer outer
---@return integer length
---@return integer inner
function operands.lines(shape, axis)
  local outer, inner = 1, 1
  for k, size in ipairs(shape) do outer, inner = outer * (k < axis and size or 1), inner * (k > axis and size or 1) end
  return outer, shape[axis], inner
end

---A buffer of real numbers on a device, from a buffer or a list. A list of whole numbers is of i64.
---@param values any
---@param what string
---@param device? halo.Device
---@return halo.Buffer
function operands.reals(values, what, device)
  if type(values) == "table" then
    local whole, made = pcall(core.host.buffer, core.host, "i64", values)
    values = whole and made or blame.within(what .. ": ", core.host.buffer, core.host, "f64", values)
  end
  values = operands.placed(values, what, device)
  if operands.real_type[values.dtype] then check.fail("%s has complex numbers; expected real ones", what) end
  return values
end

---Whole numbers on a device, from a buffer or a list. u8 is refused, as it is most likely a mask.
---@param indices any
---@param device halo.Device
---@return halo.Buffer
function operands.indices(indices, device)
  if type(indices) == "table" then indices = blame.within("indices: ", core.host.buffer, core.host, "i64", indices) end
  indices = operands.placed(indices, "indices", device)
  if not operands.whole[indices.dtype] or indices.dtype == "u8" then
    check.fail("indices is a buffer of %s; expected whole numbers, in another dtype than u8", indices.dtype)
  end
  return indices
end

---@param x halo.Buffer
---@param shape integer[]
---@param what string
---@return halo.Buffer # x on its device, repeated to that shape by NumPy's rule
function operands.broadcast(x, shape, what)
  local own = x.shape
  local fits, same = #own <= #shape, #own == #shape
  for k = 0, #own - 1 do
    local size, wanted = own[#own - k], shape[#shape - k]
    fits, same = fits and (size == 1 or size == wanted), same and size == wanted
  end
  if not fits then
    check.fail("the shape of %s is %s; expected %s, or one that broadcasts to it", what, operands.say(own),
      operands.say(shape))
  end
  return same and x or core.ops.where(core.index(x.device --[[@as halo.Device]], shape):ge(0), x, x)
end

---@param a halo.Buffer
---@param b halo.Buffer
---@param what string names the two
function operands.same_shape(a, b, what)
  local first, second = operands.say(a.shape), operands.say(b.shape)
  if first ~= second then check.fail("the shapes of %s are %s and %s; expected the same", what, first, second) end
end

return operands
