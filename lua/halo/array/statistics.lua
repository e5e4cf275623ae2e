-- Spreads, quantiles, differences and interpolation. lua/types/order.lua documents them.
local check = require "halo.util.check"
local core = require "halo.core"
local operands = require "halo.array.operands"

local ops, placed, typed = core.ops, operands.placed, operands.typed

---@type table<string, function>
local statistics = {}

---@param x halo.Buffer
---@return halo.Buffer # in a float dtype that sums well
local function floats(x) return typed(x, operands.whole[x.dtype] and "f64" or operands.summed[x.dtype]) end

-- The mean is rounded, and the sum of the deviations from it says by how much.
function statistics.var(x, options)
  x = placed(x, "the operand of var")
  options = check.options(type(options) == "number" and { axis = options } or options, { axis = "number",
    ddof = "number" })
  local wide, shape, axis = floats(x), x.shape, operands.axis(x, options.axis)
  axis = #shape > 1 and axis or nil
  local n, ddof = axis and shape[axis] or x.size, check.whole(options.ddof or 0, "ddof", 0, 1 << 40)
  if n <= ddof then check.fail("there are %d values; expected more than ddof, which is %d", n, ddof) end
  if axis then shape[axis] = 1 end
  local variance = 0
  for _, part in ipairs(operands.real_type[x.dtype] and { ops.real(x), ops.imag(x) } or { wide }) do
    local mean = axis and part:mean(axis):reshape(shape) or part:mean()
    variance = variance + (((part - mean) ^ 2):sum(axis) - (part - mean):sum(axis) ^ 2 / n) / (n - ddof)
  end
  if not axis then return variance < 0 and 0.0 or variance end
  return typed(ops.maximum(variance, 0), x.dtype == "f16" and "f16" or nil)
end

function statistics.std(x, options)
  x = placed(x, "the operand of std")
  local deviation = statistics.var(typed(x, x.dtype == "f16" and "f32" or nil), options) ^ 0.5
  return x.dtype == "f16" and type(deviation) ~= "number" and deviation:astype "f16" or deviation
end

---The point a share of the way from low to high. It is exact at both ends, even beside an infinite one.
---@param low halo.Buffer
---@param high halo.Buffer
---@param share number|halo.Buffer
---@return halo.Buffer
local function between(low, high, share)
  if share == 0 then return low end
  local line = ops.where((high - low):isfinite(), low + (high - low) * share, low * (1 - share) + high * share)
  return type(share) == "number" and line or ops.where(ops.eq(share, 0), low, line)
end

---@param name string
---@param x any
---@param percents number[]
---@param along any
---@return halo.Buffer # with a first axis for the percents
local function quantiles(name, x, percents, along)
  x = operands.reals(x, "the operand of " .. name)
  local axis, found = operands.axis(x, along), {}
  if not axis then x, axis = x:reshape(x.size), 1 end
  local shape = x.shape
  local n = table.remove(shape, axis)
  if n == 0 then check.fail("an empty buffer has no %s", name) end
  table.insert(shape, 1, 1)
  local sorted <close> = x:sort(axis)
  local function entry(k) return floats(sorted:slice(k, k, { axis = axis })) end
  for k, percent in ipairs(percents) do
    local below, share = math.modf(percent * (n - 1) / 100)
    local value = between(entry(below + 1), entry(math.min(below + 2, n)), share)
    found[k] = ops.where(entry(n):isnan(), 0 / 0, value):reshape(shape)
  end
  return typed(require "halo.array.arrange".concatenate(found), x.dtype == "f16" and "f16" or nil)
end

function statistics.median(x, along) return quantiles("median", x, { 50 }, along)[1] end

function statistics.percentile(x, percent, along)
  local list = check.is_list(percent) and percent[1] and percent or { percent or false }
  for _, value in ipairs(list) do
    if not (type(value) == "number" and value >= 0 and value <= 100) then
      core.expected(value or percent, "percent", "0 to 100, or a list of such")
    end
  end
  local found = quantiles("percentile", x, list, along)
  return list == percent and found or found[1]
end

function statistics.diff(x, along)
  x = placed(x, "the operand of diff")
  local axis = operands.axis(x, along) or #x.shape
  local n = x.shape[axis]
  if n == 0 then return x:copy() end
  local after <close> = x:slice(2, n, { axis = axis })
  local before <close> = x:slice(1, n - 1, { axis = axis })
  return after - before
end

function statistics.interp(x, xs, ys, options)
  local numbers = check.is_table(options) and check.copy(options) or options
  for _, side in ipairs(check.is_table(options) and { "left", "right" } or {}) do
    if numbers[side] ~= numbers[side] then numbers[side] = 0 end -- NaN is a usual choice
  end
  check.options(numbers, { left = "number", right = "number" })
  options = options or {}
  local device = core.device_of(x, xs, ys)
  local dtype, lone = device:supports "f64" and "f64" or "f32", type(x) == "number"
  local function column(values, what) return typed(operands.reals(values, what, device), dtype) end
  x, xs, ys = column(lone and { x } or x, "x"), column(xs, "xs"), column(ys, "ys")
  operands.same_shape(xs, ys, "xs and ys")
  if #xs.shape > 1 or #xs == 0 or not (xs:isfinite():all() and xs:diff():ge(0):all()) then
    check.fail "xs is not a list in order; expected finite values that never fall"
  end
  local above <close> = xs:searchsorted(x, { side = "right" })
  local low, high = ops.maximum(above - 1, 1), ops.minimum(above, #xs)
  local start = xs:take(low)
  local result = between(ys:take(low), ys:take(high), ops.where(low:eq(high), 0, (x - start) / (xs:take(high) - start)))
  if options.left then result = ops.where(x:lt(xs[1]), options.left, result) end
  if options.right then result = ops.where(x:gt(xs[#xs]), options.right, result) end
  result = ops.where(x:isnan(), x, result)
  return lone and result[1] or result
end

return statistics
