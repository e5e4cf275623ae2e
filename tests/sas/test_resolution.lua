-- Resolution against direct quadrature of the definitions.
local halo = require "halo"
local oracle = require "oracle"
local support = require "support"

local map, merged, near = oracle.map, oracle.merged, support.near

-- The default tolerance. The quadratures of the oracle are good to 1e-10.
local CONVERGED = 1e-6

local RADIUS = 60
local MINIMUM = 4.493409457909064 / RADIUS

local sphere = {
  model = "sphere",
  pars = merged(oracle.unit, { radius = RADIUS }),
  curve = function(q) return oracle.sphere(q, RADIUS) end,
}

local function crowded(eta, spacing)
  return {
    model = "sphere@hardsphere",
    pars = merged(sphere.pars, { volfraction = eta, radius_effective = spacing, radius_effective_mode = 0 }),
    curve = function(q) return eta * sphere.curve(q) * oracle.hardsphere(q, spacing, eta) end,
  }
end

local function check_pinhole(sample, q, dq, panels)
  local want = map(q, function(x, i)
    return oracle.pinhole(sample.curve, x, type(dq) == "table" and dq[i] or dq, panels or 16)
  end)
  near(halo.model(sample.model):eval(halo.grid { q = q, dq = dq }, sample.pars), want, CONVERGED)
end

local function check_slit(sample, q, length, width, panels)
  local want = map(q, function(x) return oracle.slit(sample.curve, x, length, width, panels or 6) end)
  local grid = halo.grid { q = q, slit_length = length, slit_width = width }
  local label = ("slit of %g by %g"):format(length, width)
  near(halo.model(sample.model):eval(grid, sample.pars), want, CONVERGED, 0, label)
end

TestPinhole = {}

function TestPinhole.test_any_width_fills_a_minimum_correctly()
  for step = 0, 24 do -- from 1e-8, where the rounding of q itself moves the result by 1e-9, to 1e-2
    local dq = 1e-8 * 10 ^ (step / 4)
    check_pinhole(sphere, { MINIMUM - dq, MINIMUM, MINIMUM + 2 * dq }, dq)
  end
end

function TestPinhole.test_rows_without_a_width_are_not_smeared()
  check_pinhole(sphere, { 0.01, 0.03, 0.03, 0.07, 0.2 }, { 0, 0.004, 0, 0.01, 0 })
  check_pinhole(sphere, { 0.01, 0.03 }, 0)
end

function TestPinhole.test_a_window_through_zero_is_folded()
  check_pinhole(sphere, { 0.001, 0.01, 0.0249, 0.025, 0.0251 }, 0.01)
  check_pinhole(sphere, { 0.02, 0.05 }, 0.2, 60)
  check_pinhole(sphere, { 0, 0.01 }, 0.01)
  check_pinhole(sphere, { 0, 0.01 }, { 0, 0.01 })
end

function TestPinhole.test_random_windows_converge()
  local random = oracle.random(3)
  for _ = 1, 25 do
    local radius, q, dq = random(5, 3000), {}, {}
    for i = 1, 6 do
      q[i] = random(0.05, 100) / radius
      dq[i] = math.min(q[i] * random(1e-4, 1), 15 / radius)
    end
    local function curve(x) return oracle.sphere(x, radius) end
    check_pinhole({ model = "sphere", pars = merged(oracle.unit, { radius = radius }), curve = curve }, q, dq, 24)
  end
end

function TestPinhole.test_the_sharp_peak_of_a_crowded_fluid_is_resolved()
  local q = { 0.01, 0.05, 0.06, 0.065, 0.07, 0.12 }
  check_pinhole(crowded(0.5, RADIUS), q, 0.004, 30)
  check_pinhole(crowded(0.7, RADIUS), q, 0.004, 200)
  check_pinhole(crowded(0.45, 900), { 0.002, 0.004, 0.008 }, 0.001, 60)
end

function TestPinhole.test_a_structure_factor_alone_is_smeared_too()
  local function curve(q) return oracle.hardsphere(q, 50, 0.55) end
  check_pinhole({ model = "hardsphere", pars = { volfraction = 0.55 }, curve = curve }, { 0.02, 0.07, 0.13 }, 0.01, 100)
end

function TestPinhole.test_dispersion_widens_the_particle_that_the_nodes_must_suit()
  local pars = merged(oracle.unit, { radius_pd_type = "array", radius_pd_values = { 10, 2000 },
    radius_pd_weights = { 1, 1e-5 } })
  local function curve(q)
    return (oracle.sphere(q, 10) * 1e3 + oracle.sphere(q, 2000) * 8e4) / (1e3 + 8e4)
  end
  check_pinhole({ model = "sphere", pars = pars, curve = curve }, { 0.003, 0.01, 0.03 }, 0.002, 24)
end

function TestPinhole.test_a_point_does_not_depend_on_its_neighbours()
  for _, widths in ipairs { { dq = 0.003 }, { slit_length = 0.05 }, { slit_length = 0.05, slit_width = 0.004 } } do
    local model, grid = halo.model "cylinder", halo.grid.linear(0.01, 0.3, 59, widths)
    local together = model:eval(grid)
    for i = 1, #grid, 11 do
      near(model:eval(halo.grid(merged(widths, { q = { grid.q[i] } })))[1], together[i], 2 * CONVERGED)
    end
  end
end

function TestPinhole.test_the_background_is_not_smeared()
  local got = halo.model("sphere"):eval(halo.grid.log(0.001, 0.3, 3, { dq = 0.01 }), { scale = 0, background = 0.7 })
  near(got, { 0.7, 0.7, 0.7 }, 0)
end

TestSlit = {}

local q = { 0, 1e-5, 0.004, 0.02, MINIMUM, 0.2 }

function TestSlit.test_a_length_alone()
  for _, length in ipairs { 1e-5, 1e-3, 0.117 } do check_slit(sphere, q, length, 0) end
end

function TestSlit.test_a_width_alone()
  for _, width in ipairs { 1e-7, 1e-3, 0.02, 0.1 } do check_slit(sphere, q, 0, width) end
end

function TestSlit.test_a_width_larger_than_q()
  check_slit(sphere, q, 0.1, 0.03, 3)
  check_slit(sphere, q, 0.01, 0.1, 3)
end

function TestSlit.test_sides_that_are_equal_or_far_apart()
  for _, sides in ipairs { { 0.02, 0.02 }, { 0.004, 0.004 }, { 0.1, 1e-8 }, { 1e-8, 0.02 }, { 1e-6, 1e-6 } } do
    check_slit(sphere, q, sides[1], sides[2], 3)
  end
end

function TestSlit.test_random_slits_converge()
  local random = oracle.random(4)
  for _ = 1, 30 do
    check_slit(sphere, { random(1e-5, 0.3), random(1e-3, 0.3) }, random(1e-6, 0.1), random(1e-7, 0.05), 3)
  end
end

function TestSlit.test_a_long_slit_over_a_large_particle()
  local function curve(x) return oracle.sphere(x, 20000) end
  local large = { model = "sphere", pars = merged(oracle.unit, { radius = 20000 }), curve = curve }
  check_slit(large, { 3e-5, 2e-4, 5e-3 }, 0.117, 0, 1000)
end

function TestSlit.test_the_sharp_peak_of_a_crowded_fluid_is_resolved()
  check_slit(crowded(0.6, RADIUS), { 0.001, 0.05, 0.063 }, 0.1, 0, 200)
end

TestPixel = {}

local qx, qy = { 0.002, 0.03, -0.05, 0, MINIMUM }, { 0.001, -0.04, -0.02, 0.11, 0 }

local function check_pixels(name, pars, pattern, radial, across)
  local want = map(qx, function(x, i) return oracle.pixel(pattern, x, qy[i], radial, across) end)
  local got = halo.model(name):eval(halo.grid { qx = qx, qy = qy, dq = radial, dq_perp = across }, pars)
  near(got, want, CONVERGED, 0, ("widths %g and %g"):format(radial, across))
end

function TestPixel.test_a_width_of_zero_across_q_reads_back()
  local grid = halo.grid { qx = { 0.1 }, qy = { 0 }, dq = 0.01, dq_perp = 0 }
  near(grid.dq_perp, { 0 }, 0) -- were it nil, a copy would take dq for it
end

function TestPixel.test_any_widths_fill_a_minimum_correctly()
  local function pattern(x, y) return sphere.curve(math.sqrt(x * x + y * y)) end
  for _, widths in ipairs { { 1e-7, 1e-7 }, { 1e-4, 1e-3 }, { 0.02, 0.01 }, { 0.005, 0 }, { 0, 0.005 }, { 0, 1e-4 } } do
    check_pixels("sphere", sphere.pars, pattern, widths[1], widths[2])
  end
end

function TestPixel.test_the_widths_lie_along_q_and_across_it()
  local pars = merged(oracle.unit, { length_a = 20, length_b = 60, length_c = 300, theta = 80, phi = 30, psi = 10 })
  local function pattern(x, y)
    local qa, qb, qc = oracle.in_particle_frame(x, y, pars)
    local form, volume = oracle.parallelepiped(qa, qb, qc, pars)
    return 1e-4 * volume * form ^ 2
  end
  check_pixels("parallelepiped", pars, pattern, 0.002, 0.012)
end

function TestPixel.test_a_narrow_peak_at_high_q_is_resolved_with_no_extent_to_go_by()
  local function pattern(x, y) return math.exp(-((math.sqrt(x * x + y * y) - 0.11) / 0.0006) ^ 2 / 2) + 1 end
  local pars = { A_peak_pos = 0.11, A_sigma = 0.0006, B_power = 0, background = 0 }
  check_pixels("gaussian_peak+power_law", pars, pattern, 0.002, 0.001)
end
