-- Fourier transforms and correlation, against their defining sums in plain Lua.
--
-- Each new shape and precision costs PoCL a compilation of seconds, so these tests share a few. The sweep over VkFFT's
-- algorithms runs on a GPU, or anywhere if HALO_TEST_SWEEP is set.
local lu = require "luaunit"
local core = require "halo.core"
local halo = require "halo"
local support = require "support"

TestFft = {}

-- Of the root mean square of a result. Against NumPy, on up to 10^6 points, the worst errors were 2.2e-6 and 6.4e-15.
local tolerance = { f32 = 5e-6, c64 = 5e-6, f64 = 2e-14, c128 = 2e-14 }

local function random(dtype, shape, seed)
  math.randomseed(seed or 1)
  local count, values = 1, {}
  for _, size in ipairs(shape) do count = count * size end
  for i = 1, count do
    values[i] = dtype:find "c" and { math.random() - 0.5, math.random() - 0.5 } or math.random() - 0.5
  end
  return halo.device():buffer(dtype, values):reshape(shape)
end

-- A flat list of {re, im}.
local function flat(buffer)
  local values = buffer:reshape(buffer.size):totable()
  for i, value in ipairs(values) do values[i] = type(value) == "table" and value or { value, 0 } end
  return values
end

-- The indices, from 0, of element i, from 1.
local function indices(i, shape)
  local index, rest = {}, i - 1
  for k = #shape, 1, -1 do index[k], rest = rest % shape[k], rest // shape[k] end
  return index
end

-- Element i of the transform of a flat list over its last axes.
local function dft_at(values, shape, axes, i, sign)
  local points, at, re, im = 1, indices(i, shape), 0, 0
  for k = #shape - axes + 1, #shape do points = points * shape[k] end
  for j = 0, points - 1 do
    local turns, rest, value = 0, j, values[(i - 1) // points * points + j + 1]
    for k = #shape, #shape - axes + 1, -1 do
      turns, rest = turns + rest % shape[k] * at[k] % shape[k] / shape[k], rest // shape[k]
    end
    local c, s = math.cos(2 * math.pi * turns), sign * math.sin(2 * math.pi * turns)
    re, im = re + value[1] * c - value[2] * s, im + value[1] * s + value[2] * c
  end
  return sign > 0 and { re / points, im / points } or { re, im }
end

local function dft(buffer, axes, sign)
  local values, shape, result = flat(buffer), buffer.shape, {}
  for i = 1, #values do result[i] = dft_at(values, shape, axes, i, sign) end
  return result
end

local function rms(values)
  local sum = 0
  for _, value in ipairs(values) do sum = sum + value[1] ^ 2 + value[2] ^ 2 end
  return math.sqrt(sum / #values)
end

local function agrees(got, dtype, shape, want)
  lu.assertEquals({ got.dtype, got.shape }, { dtype, shape })
  support.near(flat(got), want, 0, tolerance[dtype] * rms(want), table.concat(shape, " x "))
end

-- Real dtype, complex dtype, shape, and the axes to transform.
local cases = {
  { "f64", "c128", { 8 }, 1 }, { "f32", "c64", { 17 }, 1 }, { "f32", "c64", { 4, 5 }, 2 },
  { "f64", "c128", { 2, 3, 2, 4 }, 3 }, { "f64", "c128", { 3, 2 }, 1 }, { "f32", "c64", { 4, 1, 5 }, 3 },
  { "f64", "c128", { 8, 1 }, 2 }, { "f64", "c128", { 1 }, 1 },
}

function TestFft.test_complex_transforms_are_the_defining_sums()
  for _, case in ipairs(cases) do
    local _, dtype, shape, axes = table.unpack(case)
    local x, options = random(dtype, shape), axes < #shape and { last_axes = axes } or nil
    agrees(halo.fft(x, options), dtype, shape, dft(x, axes, -1))
    agrees(x:ifft(options), dtype, shape, dft(x, axes, 1))
  end
end

function TestFft.test_a_real_transform_is_half_the_complex_one_and_goes_back()
  for _, case in ipairs(cases) do
    local real, complex, shape, axes = table.unpack(case)
    local x, want, half = random(real, shape), {}, { table.unpack(shape) }
    half[#half] = shape[#shape] // 2 + 1
    for i, value in ipairs(dft(x, axes, -1)) do
      if (i - 1) % shape[#shape] < half[#half] then want[#want + 1] = value end
    end
    local spectrum = x:rfft { last_axes = axes }
    agrees(spectrum, complex, half, want)
    agrees(spectrum:irfft { last_axes = axes, shape = shape }, real, shape, flat(x))
  end
end

-- numpy.fft.irfft([8+3j, 0, 4j, 0, 8-5j])
function TestFft.test_irfft_is_even_by_default_and_ignores_what_no_real_signal_has()
  local half = halo.device():buffer("c128", { { 8, 3 }, { 0, 0 }, { 0, 4 }, { 0, 0 }, { 8, -5 } })
  support.near(half:irfft(), { 2, -1, 2, 1, 2, -1, 2, 1 }, 0, 1e-15)
  lu.assertEquals(random("f32", { 17 }):rfft():irfft(17).shape, { 17 })
end

function TestFft.test_slices_expressions_and_host_buffers_are_read_and_left_alone()
  local whole = random("c128", { 12 })
  local before = whole:tobytes()
  local inner = whole:slice(4, 11)
  for _, x in ipairs { whole:slice(1, 8), inner, inner * 2, inner:to(halo.host) } do
    agrees(x:fft(), "c128", { 8 }, dft(x, 1, -1))
  end
  lu.assertEquals(whole:tobytes(), before)
end

function TestFft.test_other_dtypes_promote_as_in_numpy()
  for dtype, complex in pairs { u8 = "c128", i64 = "c128", f16 = "c64" } do
    local x = halo.host:buffer(dtype, { 3 })
    agrees(x:fft(), complex, { 1 }, { { 3, 0 } })
  end
end

function TestFft.test_a_host_in_a_comma_locale_keeps_it_and_gets_the_same_transform()
  local script = [[assert(os.setlocale "de_DE.UTF-8")
    local spectrum = halo.host:buffer("c128", { 0, 1, 0, 0, 0, 0, 0, 0 }):fft()
    print(os.setlocale(), ("%.6f"):format(spectrum[2][1]))]]
  local status, output = support.halo({ "-e", script }, { env = support.with_german() })
  lu.assertEquals({ status, output }, { 0, "de_DE.UTF-8\t0,707107\n" })
end

function TestFft.test_a_profile_counts_the_transform()
  local x, calls = random("c128", { 8 }), {}
  for _, kernel in ipairs(core.profile(halo.fft, x).kernels) do calls[kernel.name] = kernel.calls end
  lu.assertEquals(calls.fft, 1)
end

function TestFft.test_shifts_and_frequencies_are_numpys()
  local x = halo.host:buffer("i32", { { 1, 2, 3 }, { 4, 5, 6 } })
  lu.assertEquals(x:fftshift():totable(), { { 6, 4, 5 }, { 3, 1, 2 } })
  lu.assertEquals(x:ifftshift { last_axes = 1 }:totable(), { { 2, 3, 1 }, { 5, 6, 4 } })
  support.near(halo.fftfreq(5), { 0, 0.2, 0.4, -0.4, -0.2 }, 1e-15)
  support.near(halo.fftfreq(4, 0.5), { 0, 0.5, -1, -0.5 }, 1e-15)
  support.near(halo.rfftfreq(4, 0.5), { 0, 0.5, 1 }, 1e-15)
end

-- The sums of a[j + lag] conj(b[j]), for a block of lags from `first`.
local function correlation(a, b, first, shape, circular)
  local left, right, result, count = flat(a), flat(b), {}, 1
  for _, size in ipairs(shape) do count = count * size end
  for i = 1, count do
    local lag, re, im = indices(i, shape), 0, 0
    for j, y in ipairs(right) do
      local at, inside = 0, true
      for k, index in ipairs(indices(j, b.shape)) do
        local moved, size = index + lag[k] + first[k], a.shape[k]
        at, inside = at * size + moved % size, inside and (circular or moved == moved % size)
      end
      local x = inside and left[at + 1] or { 0, 0 }
      re, im = re + x[1] * y[1] + x[2] * y[2], im + x[2] * y[1] - x[1] * y[2]
    end
    result[i] = { re, im }
  end
  return result
end

-- The first lags and the shapes are those of scipy.signal.correlate.
function TestFft.test_correlation_is_the_defining_sum_in_each_mode()
  for _, case in ipairs {
    { "f64", "circular", { 8 }, { 8 }, { 0 }, { 8 } },
    { "c64", "circular", { 4, 5 }, { 4, 5 }, { 0, 0 }, { 4, 5 } },
    { "c128", "full", { 5 }, { 4 }, { -3 }, { 8 } },
    { "f32", "full", { 3, 2 }, { 2, 4 }, { -1, -3 }, { 4, 5 } },
    { "f64", "same", { 6 }, { 4 }, { -2 }, { 6 } },
    { "f64", "same", { 3 }, { 8 }, { -4 }, { 3 } },
    { "f32", "same", { 3, 4 }, { 2, 3 }, { -1, -1 }, { 3, 4 } },
    { "f64", "valid", { 8 }, { 3 }, { 0 }, { 6 } },
    { "c128", "valid", { 3 }, { 8 }, { -5 }, { 6 } },
    { "f32", "valid", { 4, 1, 5 }, { 2, 1, 2 }, { 0, 0, 0 }, { 3, 1, 4 } },
  } do
    local dtype, mode, of_a, of_b, first, shape = table.unpack(case)
    local a, b, circular = random(dtype, of_a, 1), random(dtype, of_b, 2), mode == "circular"
    agrees(halo.correlate(a, b:to(halo.host), not circular and { mode = mode } or nil), dtype, shape,
      correlation(a, b, first, shape, circular))
  end
end

function TestFft.test_bad_input_is_refused()
  local function zeros(...) return halo.host:zeros("f32", { ... }) end
  support.raises("empty, with shape 0 x 3", function() zeros(0, 3):fft() end)
  support.raises("has 4 axes; expected 1 to 3", function() zeros(2, 2, 2, 2):ifft() end)
  support.raises("is 3; expected 1 to 2", function() zeros(2, 2):fft { last_axes = 3 } end)
  support.raises("axis", function() zeros(2, 2):fft { axis = 1 } end)
  support.raises("expected a buffer", function() halo.fft { 1, 2 } end)
  support.raises("expected real numbers", function() halo.host:zeros("c64", 2):rfft() end)
  support.raises("a last of 8 or 9", function() zeros(5):irfft(10) end)
  support.raises("the shape 4 x 8", function() zeros(3, 5):irfft { shape = { 4, 8 } } end)
  support.raises("n is 0", function() halo.fftfreq(0) end)
  support.raises("shapes of 3 and 4; expected the same", function() zeros(3):correlate(zeros(4)) end)
  support.raises("same number of axes", function() zeros(3):correlate(zeros(3, 1), { mode = "full" }) end)
  support.raises("no smaller on any axis", function() zeros(3, 2):correlate(zeros(2, 3), { mode = "valid" }) end)
  support.raises("empty", function() zeros(3):correlate(zeros(0), { mode = "full" }) end)
  support.raises('"full"', function() zeros(3):correlate(zeros(3), { mode = "ful" }) end)
end

-- The round trip sees every element, and the sums see a fault that would undo itself.
local function probe(dtype, shape, axes)
  local x = halo.device():random(dtype, shape, { seed = 1, distribution = "normal" })
  local spectrum, label = x:fft { last_axes = axes }, dtype .. " " .. table.concat(shape, " x ")
  local values, entries = flat(x), spectrum:reshape(x.size)
  local scale = spectrum:norm() / math.sqrt(x.size)
  for _, i in ipairs { math.random(x.size), math.random(x.size), x.size } do
    -- The plain sum has its own rounding, which grows as the root of n.
    support.near(entries[i], dft_at(values, shape, axes, i, -1), 0, scale * math.max(tolerance[dtype], 1e-12), label)
  end
  support.near((spectrum:ifft { last_axes = axes } - x):abs():max(), 0, 0, 2 * tolerance[dtype], label)
end

function TestFft.test_each_of_vkffts_algorithms_agrees_with_the_sums()
  lu.skipIf(halo.device().kind ~= "gpu" and not os.getenv "HALO_TEST_SWEEP", "needs a GPU or HALO_TEST_SWEEP")
  math.randomseed(1)
  for _, dtype in ipairs { "c64", "c128" } do
    for _, case in ipairs {
      { { 1024 }, 1 }, { { 3, 4096 }, 1 }, { { 6006 }, 1 }, -- each radix
      { { 8192 }, 1 }, { { 30030 }, 1 }, { { 1 << 20 }, 1 }, -- more than local memory holds
      { { 5, 127 }, 1 }, { { 1531 }, 1 }, { { 3, 4099 }, 1 }, { { 100003 }, 1 }, -- Bluestein, in one pass and in more
      { { 256, 256 }, 2 }, { { 8192, 6 }, 2 }, { { 2, 17, 19 }, 2 }, { { 4099, 6 }, 2 }, -- strided axes
      { { 64, 64, 64 }, 3 }, { { 1031, 3, 5 }, 3 }, { { 2, 21, 47, 30 }, 3 },
      { { 70001, 2, 3 }, 2 }, { { 70000, 2, 2 }, 3 }, -- more work-groups than an NVIDIA grid has in y or z
    } do
      probe(dtype, table.unpack(case))
    end
  end
end

function TestFft.test_an_odd_size_is_not_taken_for_the_even_one_below()
  local half = halo.device():buffer("f64", { 1, 2, 3, 4, 5 }):rfft()
  support.raises("after an rfft of 5 points", function() half:irfft() end)
  support.near(half:irfft(5), { 1, 2, 3, 4, 5 }, 0, 1e-13)
end
