-- Joining, gathering and binning. lua/types/array.lua documents them.
local check = require "halo.util.check"
local core = require "halo.core"
local operands = require "halo.array.operands"

local placed, typed = operands.placed, operands.typed

---@type table<string, function>
local arrange = {}

---The shape of the buffers joined along an axis.
---@param buffers halo.Buffer[]
---@param axis integer
---@return integer[]
local function joined_shape(buffers, axis)
  local joined = buffers[1].shape
  joined[axis] = 0
  for k, buffer in ipairs(buffers) do
    local shape = buffer.shape
    local agrees = #shape == #joined
    for i, size in ipairs(shape) do agrees = agrees and (i == axis or size == joined[i]) end
    if not agrees then
      check.fail("the shape of buffer %d is %s; expected %s but for axis %d", k, operands.say(shape),
        operands.say(buffers[1].shape), axis)
    end
    joined[axis] = joined[axis] + shape[axis]
  end
  return joined
end

function arrange.concatenate(buffers, options)
  if not check.is_list(buffers) or #buffers == 0 then core.expected(buffers, "the argument", "a list of buffers") end
  local place, dtype = core.host --[[@as halo.Place]], nil
  for k = 1, #buffers do
    local buffer, what = buffers[k], "buffer " .. k
    core.check_buffer(buffer, what)
    dtype = core.promote(dtype or buffer.dtype, buffer.dtype)
    if buffer.device ~= core.host then
      place = placed(buffer, what, place ~= core.host and place --[[@as halo.Device]] or nil).device
    end
  end
  local axis = operands.axis(buffers[1], options) or 1
  local joined, corner = core.empty(place, dtype, joined_shape(buffers, axis)), {}
  for i = 1, axis do corner[i] = 1 end
  for _, buffer in ipairs(buffers) do
    joined:copy_from(typed(buffer, dtype), { to = corner })
    corner[axis] = corner[axis] + buffer.shape[axis]
  end
  return core.like(joined, buffers)
end

function arrange.take(buffer, indices, options)
  local device = core.device_of(buffer, indices)
  buffer, indices = placed(buffer, "the operand of take", device), operands.indices(indices, device)
  return core.like(core.take(buffer, typed(indices, "i64"), operands.axis(buffer, options) or 1), { buffer })
end

function arrange.flip(x, along)
  x = placed(x, "the operand of flip")
  local axis = operands.axis(x, along)
  if axis then return core.section(x, axis, x.shape[axis], x.shape[axis], -1) end
  return core.section(x:reshape(x.size), 1, x.size, x.size, -1):reshape(x.shape)
end

---`slice` with options.
function arrange.section(x, first, last, options)
  x, options = placed(x, "the operand of slice"), check.options(options, { step = "number", axis = "number" })
  local axis, step = operands.axis(x, options.axis) or 1, check.whole(options.step or 1, "step", -(1 << 60), 1 << 60)
  if step == 0 then core.expected(step, "step", "a whole number other than 0") end
  local length, forward = x.shape[axis], step > 0
  first = check.whole(first, "first", forward and 1 or 0, forward and length + 1 or length)
  last = check.whole(last, "last", forward and first - 1 or 1, forward and length or first + 1)
  return core.section(x, axis, first, (last - first) // step + 1, step)
end

---@param values halo.Buffer
---@param range? number[]
---@return number least
---@return number most
local function span(values, range)
  if range then
    if #range ~= 2 then core.expected(range, "range", "{least, most}") end
    local least, most = check.finite(range[1], "the start of range"), check.finite(range[2], "the end of range")
    if least > most then check.fail("range is %g to %g; expected it to rise", least, most) end
    return least, most
  end
  if values.size == 0 then return 0, 1 end
  local least, most = values:min(), values:max()
  if not (least > -math.huge and most < math.huge) then
    check.fail "the values include NaN or infinity; expected finite ones, or the option range"
  end
  return least, most
end

---@param values halo.Buffer
---@param count number
---@param range? number[]
---@return halo.Buffer
local function even_edges(values, count, range)
  if not math.tointeger(count) or count < 1 or count > 1 << 30 then
    core.expected(count, "bins", "a whole number from 1 to 2^30, or edges")
  end
  local least, most = span(values, range)
  if least == most then least, most = least - 0.5, most + 0.5 end
  return values.device --[[@as halo.Device]]:linspace(values.dtype, least, most, count + 1)
end

function arrange.histogram(values, bins, options)
  options = check.options(options, { range = "table", weights = "any" })
  local device, weights = core.device_of(values, options.weights, bins), options.weights
  values = placed(values, "the operand of histogram", device)
  if weights ~= nil then
    weights = placed(weights, "weights", device)
    operands.same_shape(values, weights, "the values and weights")
    weights = typed(weights, operands.summed[weights.dtype])
  end
  if operands.real_type[values.dtype] or weights and operands.real_type[weights.dtype] then
    check.fail "histogram is given complex numbers; expected real ones"
  end
  local even = bins == nil or type(bins) == "number"
  if not (even or check.is_list(bins) or check.class_of(bins) == "halo.Buffer") then
    core.expected(bins, "bins", "a count, or a list of edges")
  end
  if not even and options.range then check.fail "range is given with the edges of the bins; expected one of them" end
  local single = not device:supports "f64" or even and core.promote(values.dtype, "f32") == "f32"
  values = typed(values, single and "f32" or "f64")
  local edges = even and even_edges(values, bins or 10, options.range) or device:buffer(values.dtype, bins)
  if #edges.shape > 1 or #edges < 2 or not edges:slice(2, #edges):gt(edges:slice(1, #edges - 1)):all() then
    if even then check.fail("the bins are too narrow for %s; expected fewer, or a wider range", values.dtype) end
    check.fail("the edges do not keep rising; expected a list of two or more that differ in %s", values.dtype)
  end
  return core.histogram(values, edges, weights), edges
end

return arrange
