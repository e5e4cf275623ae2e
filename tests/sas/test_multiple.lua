-- Multiple scattering, against Gaussians, whose convolutions are Gaussians, and against NumPy.
local halo = require "halo"
local lu = require "luaunit"
local reference = require "reference.multiple"
local support = require "support"

local exp = math.exp

-- The sum over k of m^(k-1)/k! term(k), as far as the coverage asks.
local function orders(p, coverage, term)
  local m = -math.log(1 - p)
  local sum, weight, covered, k = 0, 1, 0, 0
  repeat
    k = k + 1
    sum, covered = sum + weight * term(k), covered + weight * m / (exp(m) - 1)
    weight = weight * m / (k + 1)
  until covered >= coverage or k == 100
  return sum
end

-- For exp(-(q rg)^2/3).
local function guinier(q, rg, p, coverage)
  return orders(p, coverage or 0.99, function(k) return exp(-(q * rg) ^ 2 / (3 * k)) / k end)
end

local function map(list, f)
  local values = {}
  for i, x in ipairs(list) do values[i] = f(x, i) end
  return values
end

-- Simpson's rule.
local function integral(from, to, f)
  local sum, steps = 0, 400
  for k = 0, steps do sum = sum + (k % steps == 0 and 1 or 2 + k % 2 * 2) * f(from + (to - from) * k / steps) end
  return sum * (to - from) / (3 * steps)
end

local function column(rows, k) return map(rows, function(row) return row[k] end) end

local function define(physics, factors)
  return require "halo.core".model("trial", nil, function()
    return { parameters = { { "a", "", 0.01, { 0, 100 }, "plain", "" } }, intensity_factors = factors }, physics
  end)
end

local q = { 0, 1e-4, 0.003, 0.01, 0.02, 0.04, 0.07, 0.1, 0.14 }
local half = { multiple_scattering = 0.5 }

TestMultiple = {}

function TestMultiple:test_a_gaussian_becomes_a_sum_of_gaussians()
  local model, grid = halo.model "guinier", halo.grid { q = q }
  for _, case in ipairs { { 0.1 }, { 0.5 }, { 0.999 }, { 0.5, 0.9 }, { 0.5, 1 } } do
    local p, coverage = case[1], case[2]
    local got = model:eval(grid, { scale = 7, background = 1e-9 },
      { multiple_scattering = { probability = p, coverage = coverage } })
    support.near(got, map(q, function(x) return 7 * guinier(x, 60, p, coverage) + 1e-9 end), 1e-6, 0, "p " .. p)
  end
end

function TestMultiple:test_the_size_of_the_particle_does_not_matter()
  for _, rg in ipairs { 2, 3e4 } do
    local scaled = map(q, function(x) return x * 60 / rg end)
    local got = halo.model "guinier":eval(halo.grid { q = scaled }, { rg = rg, background = 0 }, half)
    support.near(got, map(q, function(x) return guinier(x, 60, 0.5) end), 1e-6)
  end
end

function TestMultiple:test_what_is_lost_in_rounding_is_not_negative()
  local got = halo.model "guinier":eval(halo.grid.linear(0.3, 1, 50), { background = 0 }, half)
  lu.assertTrue(got:min() >= 0 and got:max() < 1e-12)
end

function TestMultiple:test_resolution_follows()
  local model, points = halo.model "guinier", { 0.02, 0.05, 0.1 }
  support.near(model:eval(halo.grid { q = points, dq = 0.006 }, { background = 0 }, half), map(points, function(x)
    return integral(-2.5, 3, function(t) return exp(-t * t / 2) * guinier(x + 0.006 * t, 60, 0.5) end)
        / integral(-2.5, 3, function(t) return exp(-t * t / 2) end)
  end), 1e-6)
  local slit = halo.grid { q = points, slit_length = 0.1 }
  support.near(model:eval(slit, { background = 0 }, half), map(points, function(x)
    return integral(0, 1, function(t) return guinier(math.sqrt(x * x + (0.1 * t) ^ 2), 60, 0.5) end)
  end), 1e-6)
end

function TestMultiple:test_a_sum_scatters_as_one()
  -- Gaussians of variances a and b convolve to one of a + b. p = 0.1 has two orders.
  local a, b, m = 1.5 / 300 ^ 2, 1.5 / 20 ^ 2, -math.log(0.9)
  local function normal(x, v) return exp(-x * x / (2 * v)) / v end
  local got = halo.model "guinier+guinier":eval(halo.grid { q = q },
    { A_rg = 300, A_scale = 1 / a, B_rg = 20, B_scale = 1 / b, background = 0 }, { multiple_scattering = 0.1 })
  support.near(got, map(q, function(x)
    return normal(x, a) + normal(x, b) + m / 4 * (normal(x, 2 * a) + 2 * normal(x, a + b) + normal(x, 2 * b))
  end), 1e-6)
end

-- exp(-a q)/q has the transform a/sqrt(a^2 + xi^2), whose square has the transform K0(a q).
function TestMultiple:test_a_curve_may_rise_as_that_of_a_rod_does()
  local model = define("realv intensity(realv q, real a) { return exp(-a * q) / q; }")
  local x = { 0.001, 0.01, 0.1 }
  local got = model:eval(halo.grid { q = x }, { a = 50, background = 0 }, { multiple_scattering = 0.1 })
  support.near(got, map(x, function(v)
    local k0 = integral(0, 8, function(t) return exp(-25 * v * (exp(t) + exp(-t))) end)
    return exp(-50 * v) / v - math.log(0.9) / 2 * 50 * k0
  end), 1e-6)
end

local ball = { radius = 50, sld = 1, sld_solvent = 0, background = 0 }

function TestMultiple:test_a_sphere_agrees_with_numpy()
  local x, want = column(reference.sphere, 1), column(reference.sphere, 3)
  support.near(halo.model "sphere":eval(halo.grid { q = x }, ball, half), want, 1e-6)
  support.near(halo.model("sphere", { precision = "f32" }):eval(halo.grid { q = x }, ball, half), want, 1e-4)
  local turned = halo.grid {
    qx = map(x, function(v, i) return v * math.cos(i) end), qy = map(x, function(v, i) return v * math.sin(i) end),
  }
  support.near(halo.model "sphere":eval(turned, ball, half), want, 1e-6)
end

-- Far out, any one of k scatterings makes the whole angle, and the others wash out its fringes.
function TestMultiple:test_the_tail_of_a_large_sphere_is_porods()
  local model, grid = halo.model "sphere", halo.grid { q = { 0.25 } }
  local pars = { radius = 4000, sld = 1, sld_solvent = 0, background = 0 }
  local added = model:eval(grid, pars, half)[1] - model:eval(grid, pars)[1]
  local porod = 1e-4 * 6 * math.pi / (4000 * 0.25 ^ 4)
  support.near(added, porod * (orders(0.5, 0.99, function(k) return k end) - 1), 3e-4) -- the next term: log(qR)/(qR)^2
end

function TestMultiple:test_a_shell_on_a_limited_plane_agrees_with_numpy()
  local got = halo.model "core_shell_sphere":eval(halo.grid { q = column(reference.shell, 1) },
    { radius = 40, thickness = 10, sld_core = 0, sld_shell = 1, sld_solvent = 0, background = 0 },
    { multiple_scattering = { probability = 0.5, q_limit = 0.8 } })
  support.near(got, column(reference.shell, 3), 1e-6)
end

function TestMultiple:test_an_oriented_cylinder_agrees_with_numpy()
  local rows = reference.cylinder
  local got = halo.model "cylinder":eval(halo.grid { qx = column(rows, 1), qy = column(rows, 2) },
    { radius = 20, length = 100, theta = 70, phi = 30, sld = 1, sld_solvent = 0, background = 0 },
    { multiple_scattering = { probability = 0.5, q_limit = 0.4 } })
  support.near(got, column(rows, 3), 1e-6)
end

function TestMultiple:test_a_magnetic_sphere_agrees_with_numpy()
  local rows = reference.magnetic
  local got = halo.model("sphere", { tolerance = 1e-4 }):eval(halo.grid { qx = column(rows, 1), qy = column(rows, 2) },
    { radius = 50, sld = 1, sld_solvent = 0, sld_M0 = 2, sld_mtheta = 90, background = 0 },
    { multiple_scattering = { probability = 0.1, q_limit = 0.3 } })
  support.near(got, column(rows, 3), 1e-4)
end

-- Off centre, so that a mirrored result would show; and only the second factor says that it is anisotropic.
function TestMultiple:test_an_anisotropic_gaussian_spreads_and_moves()
  local model = define([[
    realv flat(realv q) { return 1; }
    realv blob(realv qx, realv qy, real a) {
      realv u = 30 * (qx + qy - a), v = 70 * (qx - qy);
      return exp(-u * u - v * v);
    }]], { "flat", "blob" })
  local function blob(x, y)
    return orders(0.5, 0.99, function(k) return exp(-((30 * (x + y - k * 0.01)) ^ 2 + (70 * (x - y)) ^ 2) / k) / k end)
  end
  local qx, qy = { 0, 0.01, -0.03, 0.06, 0.02 }, { 0, -0.02, -0.025, 0.07, 0.05 }
  support.near(model:eval(halo.grid { qx = qx, qy = qy }, { background = 0 }, half),
    map(qx, function(x, i) return blob(x, qy[i]) end), 1e-6)

  local smeared = integral(0, 3, function(r)
    local ring = 0
    for k = 1, 24 do
      ring = ring + blob(0.01 + 0.004 * r * math.cos(k * math.pi / 12), -0.02 + 0.004 * r * math.sin(k * math.pi / 12))
    end
    return r * exp(-r * r / 2) * ring / 24
  end) / (1 - exp(-4.5))
  support.near(model:eval(halo.grid { qx = qx, qy = qy, dq = 0.004 }, { background = 0 }, half)[2], smeared, 1e-6)
end

function TestMultiple:test_one_order_is_the_plain_curve()
  local model, grid = halo.model "lorentz", halo.grid { q = q }
  for _, p in ipairs { 0, 0.01 } do
    lu.assertEquals(model:eval(grid, {}, { multiple_scattering = p }):totable(), model:eval(grid):totable())
  end
end

function TestMultiple:test_no_contrast_leaves_the_background()
  lu.assertEquals(halo.model "sphere":eval(halo.grid { q = { 0.1 } }, { scale = 0, background = 2 }, half)[1], 2)
end

function TestMultiple:test_a_result_does_not_depend_on_other_calls()
  local model, grid = halo.model "sphere", halo.grid { q = q, dq = 0.001 }
  local sets = { { radius = 200, radius_pd = 0.1 }, { radius = 30 }, { radius = 31 } }
  lu.assertEquals(model:eval_many(grid, sets, half):totable(), map(sets, function(pars)
    return halo.model "sphere":eval(halo.grid { q = q, dq = 0.001 }, pars, half):totable()
  end))
end

function TestMultiple:test_a_fit_finds_the_true_size()
  local x = halo.grid.linear(0.002, 0.08, 40).q:totable()
  local data = halo.data { q = x, I = map(x, function(v) return 3 * guinier(v, 45, 0.6) + 0.01 end), dI = 0.01 }
  local fit = halo.fit {
    data = data, model = "guinier", free = { rg = 60, scale = 1, background = 0 }, multiple_scattering = 0.6,
  }
  lu.assertTrue(fit.converged)
  support.near({ fit.best.rg, fit.best.scale, fit.best.background }, { 45, 3, 0.01 }, 1e-5)
end

function TestMultiple:test_a_divergent_total_raises()
  local grid = halo.grid.log(0.01, 0.1, 5)
  support.raises({ "does not converge", "q_limit" }, function() halo.model "lorentz":eval(grid, {}, half) end)
  local limited = { multiple_scattering = { probability = 0.5, q_limit = 0.2 } }
  lu.assertTrue(halo.model "lorentz":eval(grid, {}, limited)[1] > halo.model "lorentz":eval(grid)[1])
  support.raises({ "does not converge", "rises" }, function() halo.model "power_law":eval(grid, {}, limited) end)
end

function TestMultiple:test_too_large_a_particle_is_refused()
  local model = halo.model "sphere"
  for _, grid in ipairs { halo.grid { q = { 0.3 } }, halo.grid { q = { 1e-4 }, slit_length = 0.3 } } do
    support.raises({ "q = 0.3", "131072 Ang", "32768" }, function() model:eval(grid, { radius = 4e4 }, half) end)
  end
  support.raises("too many nodes", function()
    model:eval(halo.grid { qx = { 0.1 }, qy = { 0 } }, { radius = 1e4, sld_M0 = 1 }, half)
  end)
end

function TestMultiple:test_it_can_be_cancelled()
  local model, grid, calls = halo.model "sphere", halo.grid { q = q }, 0
  local function progress()
    calls = calls + 1
    return calls < 10
  end
  support.raises("cancel", function() model:eval(grid, ball, { multiple_scattering = 0.5, progress = progress }) end)
  lu.assertEquals(model:eval(grid, ball, half):totable(), model:eval(halo.grid { q = q }, ball, half):totable())
end

function TestMultiple:test_bad_options_are_named()
  local model, grid = halo.model "sphere", halo.grid { q = q }
  for words, option in pairs {
    ["is 1; expected 0 <= p < 1"] = 1,
    ["is -0.1; expected 0 <= p < 1"] = -0.1,
    ["is nan"] = 0 / 0,
    ["multiple_scattering is true"] = true,
    ["probability of multiple_scattering is"] = { coverage = 0.9 },
    ["coverage is 0"] = { probability = 0.5, coverage = 0 },
    ["q_limit is 0.1"] = { probability = 0.5, q_limit = 0.1 },
    ["window"] = { probability = 0.5, window = 2 },
  } do
    support.raises(words, function() model:eval(grid, {}, { multiple_scattering = option }) end)
  end
  support.raises("SESANS", function() model:eval(halo.grid { xi = { 100 } }, {}, half) end)
  support.raises("multiple_scattering", function() model:parts(grid, {}, half) end)
end
