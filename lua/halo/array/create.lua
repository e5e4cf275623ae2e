-- A device's methods that make buffers of ramps and random numbers. lua/types/device.lua documents them.
local check = require "halo.util.check"
local core = require "halo.core"
local operands = require "halo.array.operands"

---@type table<string, function>
local create = {}

---Computes values now, since they are likely to be read more than once.
---@param values halo.Buffer
---@param dtype halo.Dtype
---@return halo.Buffer
local function stored(values, dtype)
  return core.empty(values.device, dtype, values.shape):copy_from(operands.typed(values, dtype))
end

---@param device halo.Device
---@param index halo.Buffer
---@return halo.Buffer
local function widest_float(device, index) return index:astype(device:supports "f64" and "f64" or "f32") end

---Raises unless a whole dtype holds each of the values.
---@param dtype halo.Dtype
---@param ... number
local function check_range(dtype, ...)
  if not operands.whole[dtype] then return end
  for _, value in ipairs { ... } do
    if not pcall(core.host.buffer, core.host, dtype, { value }) then
      check.fail("the values reach %s; expected whole numbers that %s can hold", value, dtype)
    end
  end
end

---@param device any
---@param dtype any
local function check_request(device, dtype) check.self(device, "halo.Device", "a Device"):supports(dtype) end

function create.arange(device, dtype, start, stop, step)
  check_request(device, dtype)
  if stop == nil then start, stop = 0, start end
  check.finite(start, "start")
  check.finite(stop, "stop")
  step = step == nil and 1 or check.finite(step, "step")
  if step == 0 then core.expected(step, "step", "a number other than 0") end
  local span = stop + 0.0 - start
  if math.abs(span) < 2 ^ 53 then span = stop - start end -- exact, for whole numbers
  local count = math.max(math.ceil(span / step), 0)
  local index = core.index(device, count)
  if count > 0 then check_range(dtype, start, start + math.min(count - 1, 1) * step, start + (count - 1) * step) end
  if not (operands.whole[dtype] and math.tointeger(start) and math.tointeger(step)) then
    return stored(widest_float(device, index) * step + start, dtype)
  end
  return stored(index * math.tointeger(step) + math.tointeger(start), dtype)
end

function create.linspace(device, dtype, first, last, count)
  check_request(device, dtype)
  check.finite(first, "first")
  check.finite(last, "last")
  if operands.whole[dtype] then core.expected(dtype, "dtype", "a float one; arange makes whole numbers") end
  local index = core.index(device, check.whole(count, "count", 0, math.maxinteger))
  local steps = math.max(count - 1, 1)
  local ramp = widest_float(device, index) * ((last + 0.0 - first) / steps) + first
  return stored(core.ops.where(core.ops.eq(index, math.tointeger(steps)), last, ramp), dtype)
end

---@param device halo.Device
---@param dtype halo.Dtype
---@param shape integer|integer[]
---@param mean any
---@param seed integer
---@return halo.Buffer
local function poisson(device, dtype, shape, mean, seed)
  local counts = core.empty(device, "f64", shape)
  mean = operands.reals(type(mean) == "number" and { mean } or mean, "mean", device):astype "f64"
  if not (mean:ge(0) & mean:le(1e10)):all() then check.fail "mean has a value outside 0 to 1e10; expected none" end
  local shared = mean.size == 1 and #mean.shape <= #counts.shape
  mean = shared and mean or operands.broadcast(mean, counts.shape, "mean")
  if counts.size == 0 then return counts:astype(dtype) end
  require "halo.array.kernels".of(device, "poisson", {}, "f64").poisson
    :run(counts.size, mean, shared and 0 or 1, counts, counts.size, seed)
  local narrow = counts:astype(dtype)
  if narrow:ne(counts):any() then
    check.fail("the counts reach %d, which %s cannot hold; expected a wider dtype", counts:max(), dtype)
  end
  return narrow
end

function create.random(device, dtype, shape, options)
  check_request(device, dtype)
  options = check.options(options, { seed = "number", distribution = "string", mean = "any" })
  core.choose(options.distribution or "uniform", "distribution", { "uniform", "normal", "poisson" })
  local seed = math.tointeger(options.seed or math.random(0))
  if not seed then core.expected(options.seed, "seed", "a whole number") end
  if (options.distribution == "poisson") ~= (options.mean ~= nil) then
    check.fail 'one of mean and distribution = "poisson" is given; expected both or neither'
  end
  if options.mean ~= nil then return poisson(device, dtype, shape, options.mean, seed --[[@as integer]]) end
  return core.random(device, dtype, shape, options.distribution == "normal", seed --[[@as integer]])
end

return create
