-- Fourier transforms and correlation. lua/types/fourier.lua documents them.
--
-- All of them are the forward complex transform, so a shape costs one plan whatever is done with it. A real array of
-- an even length is transformed as a complex one of half that.
local check = require "halo.util.check"
local core = require "halo.core"
local kernels = require "halo.array.kernels"
local operands = require "halo.array.operands"

local ops, placed, say, typed = core.ops, operands.placed, operands.say, operands.typed

local MOST_AXES = 3
local OPTIONS = { last_axes = "number" }

---@type table<string, function>
local fourier = {}

---@param value any
---@param what string
---@param most? integer
---@return integer
local function count(value, what, most)
  local whole = type(value) == "number" and math.tointeger(value)
  if not whole or whole < 1 or most and whole > most then
    core.expected(value, what, most and "1 to " .. most or "a whole number >= 1")
  end
  return whole --[[@as integer]]
end

---The complex dtype in which a dtype is transformed. As in NumPy, whole numbers take double precision.
---@param dtype halo.Dtype
---@return halo.Dtype
local function complex_of(dtype) return operands.whole[dtype] and "c128" or core.promote(dtype, "c64") end

---Checks the operand of a transform.
---@param name string
---@param x halo.Buffer
---@param axes? number
---@return halo.Buffer x on a device
---@return integer axes
local function operand(name, x, axes)
  core.check_buffer(x, "the operand of " .. name)
  local shape = x.shape
  if x.size == 0 then check.fail("the operand of %s is empty, with shape %s; expected values", name, say(shape)) end
  if not axes and #shape > MOST_AXES then
    check.fail("the operand of %s has %d axes; expected 1 to %d, or the option last_axes", name, #shape, MOST_AXES)
  end
  axes = count(axes or #shape, "last_axes", math.min(#shape, MOST_AXES))
  return placed(x, "the operand"), axes
end

---The number of points in the last axes.
---@param shape integer[]
---@param axes integer
---@return integer
local function points(shape, axes)
  local product = 1
  for k = #shape - axes + 1, #shape do product = product * shape[k] end
  return product
end

---The transform of x, after padding it with zeros if a shape is given.
---@param x halo.Buffer
---@param axes integer
---@param shape? integer[]
---@return halo.Buffer
local function forward(x, axes, shape)
  local dtype = complex_of(x.dtype)
  local converted <close> = x.dtype ~= dtype and x:astype(dtype)
  local result = core.empty(x.device, dtype, shape or x.shape)
  if result.size > x.size then result:fill(0) end
  result:copy_from(converted or x, {})
  core.fft(result, axes)
  return result
end

---The inverse transform is the forward one between two exchanges of real and imaginary parts.
---@param x halo.Buffer complex
---@param axes integer
---@return halo.Buffer
local function inverse(x, axes)
  local function exchanged(z, divisor)
    local re <close> = ops.real(z)
    local im <close> = ops.imag(z)
    local new_re <close> = im / divisor
    local new_im <close> = re / divisor
    return ops.complex(new_re, new_im)
  end
  local before <close> = exchanged(x, 1)
  local after <close> = forward(before, axes)
  return exchanged(after, points(x.shape, axes))
end

function fourier.fft(x, options) return forward(operand("fft", x, check.options(options, OPTIONS).last_axes)) end

function fourier.ifft(x, options)
  local spectrum, axes = operand("ifft", x, check.options(options, OPTIONS).last_axes)
  return inverse(typed(spectrum, complex_of(x.dtype)), axes)
end

---The turns of the latest length, which cost as much as a transform.
---@type {device?: halo.Device, length?: integer, dtype?: halo.Dtype, turns?: halo.Buffer}
local latest = {}

---Runs a kernel of halves.cl on every row.
---@param name "untangle"|"tangle"
---@param from halo.Buffer
---@param to halo.Buffer
---@param shape integer[] of the real array
---@param axes integer
local function by_halves(name, from, to, shape, axes)
  local device, dtype, last = to.device --[[@as halo.Device]], operands.real_type[to.dtype], #shape
  local half = shape[last] // 2
  local program, team = kernels.in_teams(device, "halves", {}, kernels.precision(dtype))
  if latest.device ~= device or latest.length ~= half or latest.dtype ~= dtype then
    local turns = core.empty(device, to.dtype, half + 1)
    program.turn:run(half + 1, turns, half)
    latest = { device = device, length = half, dtype = dtype, turns = turns }
  end
  local run, rows = 2560, points(shape, last) // shape[last]
  local sizes = { half, axes > 1 and shape[last - 1] or 1, axes > 2 and shape[last - 2] or 1, run }
  program[name]:run({ global = rows * (half // run + 1) * team, group = team }, from, to, latest.turns, sizes)
end

---By the last size of a half spectrum: whether the latest `rfft` that gave one was of an odd size.
---@type table<integer, true>
local from_odd = {}

function fourier.rfft(x, options)
  local values, axes = operand("rfft", x, check.options(options, OPTIONS).last_axes)
  if operands.real_type[x.dtype] then
    check.fail("the operand of rfft is %s; expected real numbers, so use fft or take its :real()", x.dtype)
  end
  local shape, dtype = x.shape, complex_of(x.dtype)
  local length = shape[#shape]
  shape[#shape], from_odd[length // 2 + 1] = length // 2 + 1, length > 1 and length % 2 == 1 or nil
  local spectrum = core.empty(values.device, dtype, shape)
  if length % 2 == 1 then
    local whole <close> = forward(values, axes)
    return spectrum:copy_from(whole, { shape = shape })
  end
  local own <close> = core.empty(values.device, operands.real_type[dtype], x.shape)
  shape[#shape] = length // 2
  local pairs <close> = core.reinterpret(own:copy_from(typed(values, own.dtype)), dtype, shape)
  core.fft(pairs, axes)
  by_halves("untangle", pairs, spectrum, x.shape, axes)
  return spectrum
end

---The shape of the real array whose half spectrum has the shape `half`.
---@param half integer[]
---@param given? number|number[] its last size, or its last sizes
---@return integer[]
local function real_shape(half, given)
  local shape, last = { table.unpack(half) }, #half
  if not given and from_odd[half[last]] then
    check.fail("irfft is given no size, after an rfft of %d points; expected that, or %d for an even one",
      2 * half[last] - 1, 2 * half[last] - 2)
  end
  local sizes = type(given) == "table" and given or { given or math.max(2 * half[last] - 2, 1) }
  for k = 1, #sizes do count(sizes[k], "a size of the shape") end
  local agrees = #sizes >= 1 and #sizes <= last
  for k = 1, agrees and #sizes or 0 do
    local axis = last - #sizes + k
    shape[axis] = math.tointeger(sizes[k])
    agrees = agrees and half[axis] == (axis == last and shape[axis] // 2 + 1 or shape[axis])
  end
  if not agrees then
    check.fail("the shape %s does not have a half spectrum of %s; expected the same sizes, but for a last of %s%d",
      say(sizes), say(half), half[last] > 1 and 2 * half[last] - 2 .. " or " or "", 2 * half[last] - 1)
  end
  return shape
end

-- Of an odd size, the half that is left out gives the conjugate of what its mirror image gives. So count each entry
-- that has one
-- twice, and take the real part.
function fourier.irfft(x, options)
  if type(options) == "number" then options = { shape = options } end
  options = check.options(options, { last_axes = "number", shape = "number|table" })
  local spectrum, axes = operand("irfft", x, options.last_axes)
  local shape, dtype = real_shape(x.shape, options.shape), complex_of(x.dtype)
  local length, half = shape[#shape], x.shape[#shape]
  if length % 2 == 0 then
    local halved = x.shape
    halved[#halved] = half - 1
    local pairs <close> = core.empty(spectrum.device, dtype, halved)
    by_halves("tangle", typed(spectrum, dtype), pairs, shape, axes)
    core.fft(pairs, axes)
    return core.reinterpret(pairs, operands.real_type[dtype], shape)
  end
  local weights <close> = core.empty(spectrum.device, operands.real_type[dtype], half):fill(1 / points(shape, axes))
  weights:slice(2, (length + 1) // 2):fill(2 / points(shape, axes)):close()
  local weighted <close> = ops.conj(typed(spectrum, dtype)) * weights
  local whole <close> = forward(weighted, axes, shape)
  return ops.real(whole)
end

---A block of x, which wraps round at the end of each axis.
---@param x halo.Buffer
---@param start integer[] its first corner, counted from 0
---@param shape integer[]
---@return halo.Buffer
local function wrapped(x, start, shape)
  local result, sizes = core.empty(x.device, x.dtype, shape), x.shape
  local block = { from = {}, to = {}, shape = {} }
  local function copy(axis)
    if axis > #shape then return result:copy_from(x, block) end
    local done = 0
    while done < shape[axis] do
      local from = (start[axis] + done) % sizes[axis]
      block.from[axis], block.to[axis] = from + 1, done + 1
      block.shape[axis] = math.min(shape[axis] - done, sizes[axis] - from)
      done = done + block.shape[axis]
      copy(axis + 1)
    end
  end
  copy(1)
  return result
end

for name, sign in pairs { fftshift = -1, ifftshift = 1 } do
  fourier[name] = function(x, options)
    core.check_buffer(x, "the operand of " .. name)
    local shape, start = x.shape, {}
    local axes = count(check.options(options, OPTIONS).last_axes or #shape, "last_axes", #shape)
    for k, size in ipairs(shape) do start[k] = k > #shape - axes and sign * (size // 2) or 0 end
    return wrapped(x, start, shape)
  end
end

---@param first integer
---@param last integer
---@param n integer
---@param spacing? number
---@param options? halo.FrequencyOptions
---@return halo.Buffer
local function frequencies(first, last, n, spacing, options)
  options = check.options(options, { device = "any", precision = "string" })
  if spacing == nil then spacing = 1 end
  if check.finite(spacing, "spacing") == 0 then core.expected(spacing, "spacing", "a number other than 0") end
  local dtype = options.precision or "f64"
  core.choose(dtype, "precision", { "f32", "f64" })
  local device = options.device == nil and core.device_of(core.host:zeros(dtype, 0)) or core.device(options.device)
  local steps <close> = device:arange(dtype, first, last + 1)
  return steps / (n * (spacing + 0.0))
end

function fourier.fftfreq(n, spacing, options)
  n = count(n, "n")
  local rising <close> = frequencies(-(n // 2), (n - 1) // 2, n, spacing, options)
  return fourier.ifftshift(rising)
end

function fourier.rfftfreq(n, spacing, options)
  n = count(n, "n")
  return frequencies(0, n // 2, n, spacing, options)
end

---The least size from n up that is a power of two times 1, 3, 5 or 7. These are quick to transform, and few, so that
---similar sizes share a plan.
---@param n integer
---@return integer
local function quick_size(n)
  local step = 1
  while 8 * step < n do step = 2 * step end
  return (n + step - 1) // step * step
end

---For axes of m and n points: the first lag, the number of lags, and a period in which none of them meets another.
---@type table<string, fun(m: integer, n: integer): integer, integer, integer>
local lags = {
  circular = function(m) return 0, m, m end,
  full = function(m, n) return 1 - n, m + n - 1, quick_size(m + n - 1) end,
  same = function(m, n) return -(n // 2), m, quick_size(math.max(m + n // 2, n)) end,
  valid = function(m, n) return math.min(m - n, 0), math.abs(m - n) + 1, quick_size(math.max(m, n)) end,
}

---@param a integer[]
---@param b integer[]
---@param mode string
local function check_shapes(a, b, mode)
  local larger, smaller = false, false
  for k = 1, math.min(#a, #b) do larger, smaller = larger or a[k] > b[k], smaller or a[k] < b[k] end
  local expected = #a ~= #b and "the same number of axes"
      or #a > MOST_AXES and ("1 to %d axes"):format(MOST_AXES)
      or points(a, #a) * 1.0 * points(b, #b) == 0 and "neither to be empty"
      or mode == "circular" and (larger or smaller) and 'the same, or mode = "full", "same" or "valid"'
      or mode == "valid" and larger and smaller and 'one to be no smaller on any axis, for mode "valid"'
  if expected then check.fail("correlate is given shapes of %s and %s; expected %s", say(a), say(b), expected) end
end

function fourier.correlate(a, b, options)
  local mode = check.options(options, { mode = "string" }).mode or "circular"
  core.choose(mode, "mode", check.sorted_keys(lags))
  core.check_buffer(a, "operand 1 of correlate")
  core.check_buffer(b, "operand 2 of correlate")
  check_shapes(a.shape, b.shape, mode)
  local first, shape, period = {}, {}, {}
  for k, size in ipairs(a.shape) do first[k], shape[k], period[k] = lags[mode](size, b.shape[k]) end

  local device, dtype = core.device_of(a, b), core.promote(a.dtype, b.dtype)
  local function spectrum(x, what) return forward(typed(placed(x, what, device), complex_of(dtype)), #shape, period) end
  local of_a <close> = spectrum(a, "operand 1 of correlate")
  local of_b <close> = spectrum(b, "operand 2 of correlate")
  local product <close> = of_a * ops.conj(of_b)
  local sums = inverse(product, #shape)
  if not operands.real_type[dtype] then sums = ops.real(sums) end
  return mode == "circular" and sums or wrapped(sums, first, shape)
end

return fourier
