-- Reductions and running sums. init.lua lists their names, and lua/types/array.lua documents them.
--
-- core.reduce folds real numbers with any operation of src/array/ops.c that is associative and commutative.
local check = require "halo.util.check"
local core = require "halo.core"
local operands = require "halo.array.operands"

local ops, placed, typed = core.ops, operands.placed, operands.typed

---@type table<string, function>
local reduce = {}

---Makes a function of (buffer, options) from one of (buffer on a device, axis).
---@param name string
---@param fold fun(x: halo.Buffer, axis: integer?): any
---@return fun(x: halo.Buffer, axis: integer?): any
local function define(name, fold)
  local what = "the operand of " .. name
  reduce[name] = function(x, options)
    x = placed(x, what)
    return fold(x, operands.axis(x, options))
  end
  return fold
end

---@param x halo.Buffer
---@param axis integer?
---@return integer
local function length(x, axis) return axis and x.shape[axis] or x.size end

---Halves are summed in f32, and a buffer of such sums goes back to f16.
---@param result any
---@param dtype halo.Dtype
---@return any
local function narrowed(result, dtype)
  return dtype == "f16" and type(result) == "userdata" and result:astype "f16" or result
end

---Applies a linear function of real buffers to a buffer of any dtype.
---@param x halo.Buffer
---@param linear fun(x: halo.Buffer): any
---@return any
local function by_real_and_imag(x, linear)
  local dtype = x.dtype
  if not operands.real_type[dtype] then return narrowed(linear(typed(x, operands.summed[dtype])), dtype) end
  local re, im = linear(ops.real(x)), linear(ops.imag(x))
  return type(re) == "number" and { re, im } or ops.complex(re, im)
end

local sum = define("sum", function(x, axis)
  return by_real_and_imag(x, function(reals) return core.reduce(reals, "add", 0, axis) end)
end)

define("mean", function(x, axis)
  return by_real_and_imag(x, function(reals)
    if reals.dtype == "i64" then reals = reals:astype "f64" end
    return core.reduce(reals, "add", 0, axis) / length(x, axis)
  end)
end)

define("cumsum", function(x, axis)
  return by_real_and_imag(x, function(reals)
    local sums = core.scan(reals, axis)
    return axis and sums or sums:reshape(x.size)
  end)
end)

define("norm", function(x, axis)
  local wide = typed(x, operands.whole[x.dtype] and "f64" or operands.summed[x.dtype])
  local squares <close> = operands.real_type[x.dtype] and ops.real(x) ^ 2 + ops.imag(x) ^ 2 or wide ^ 2
  return narrowed(sum(squares, axis) ^ 0.5, x.dtype)
end)

function reduce.dot(a, b, options)
  local device = core.device_of(a, b)
  a, b = placed(a, "operand 1 of dot", device), placed(b, "operand 2 of dot", device)
  local dtype = core.promote(a.dtype, b.dtype)
  local products <close> = typed(a, operands.summed[dtype]) * b
  local axis = operands.axis(products, options)
  if not axis and (a.size ~= products.size or b.size ~= products.size) then
    operands.same_shape(a, b, "the operands of dot")
  end
  return narrowed(sum(products, axis), dtype)
end

for name, extreme in pairs { min = { "minimum", math.huge }, max = { "maximum", -math.huge } } do
  local find = define(name, function(x, axis)
    if length(x, axis) == 0 then check.fail("an empty buffer has no %s", extreme[1]) end
    return core.reduce(x, extreme[1], extreme[2], axis)
  end)

  -- The least index at which the extreme stands. If there is a NaN, it is the extreme.
  define("arg" .. name, function(x, axis)
    local best, shape, stride = find(x, axis), x.shape, 1
    local index = core.index(x.device --[[@as halo.Device]], shape)
    if axis and #shape > 1 then
      for k = axis + 1, #shape do stride = stride * shape[k] end
      shape[axis] = 1
      best = best:reshape(shape)
    end
    local positions <close> = ops.where(ops.eq(x, best) | ops.isnan(x), index, math.maxinteger)
    return core.reduce(positions, "minimum", math.huge, axis) // stride % length(x, axis) + 1
  end)
end

for name, truth in pairs { any = { "maximum", 0 }, all = { "minimum", 1 } } do
  define(name, function(x, axis)
    local truths <close> = ops.ne(x, 0)
    local result = core.reduce(truths, truth[1], truth[2], axis)
    if type(result) == "number" then return result == 1 end
    return core.like(result, { truths })
  end)
end

return reduce
