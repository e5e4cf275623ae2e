local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local q = halo.grid.log(0.005, 0.2, 60).q:totable()

-- Spheres of contrast 5 from the closed form, with 2 % errors and no noise.
local function spheres(radius, scale, background)
  local I = oracle.map(q, function(x) return scale * 25 * oracle.sphere(x, radius) + background end)
  return halo.data { q = q, I = I, dI = oracle.map(I, function(value) return 0.02 * value end) }
end

local function fit_spheres(spec)
  return halo.fit(oracle.merged({ data = spheres(40, 0.01, 0.05), model = "sphere" }, spec))
end

TestFit = {}

function TestFit.test_exact_data_give_back_their_parameters()
  for precision, rtol in pairs { f64 = 1e-8, f32 = 1e-4 } do -- what each precision leaves of the minimum
    local fit = fit_spheres { precision = precision, free = { radius = 35, scale = 0.002, background = 0 } }
    lu.assertTrue(fit.converged)
    lu.assertEquals(fit.names, { "scale", "background", "radius" })
    support.near({ fit.best.radius, fit.best.scale, fit.best.background }, { 40, 0.01, 0.05 }, rtol, 0)
    support.near(fit.model:eval(fit.data, fit.pars), fit.curve:totable(), rtol, 0)
  end
end

function TestFit.test_a_linear_fit_matches_the_normal_equations()
  local I, dI = {}, {}
  math.randomseed(7)
  local s, sx, sy, sxx, sxy = 0, 0, 0, 0, 0
  for k, at in ipairs(q) do
    local x = 25 * oracle.sphere(at, 40)
    dI[k] = 0.05 * (0.01 * x + 0.05)
    I[k] = 0.01 * x + 0.05 + dI[k] * (3.4 * math.random() - 1.7)
    local w = dI[k] ^ -2
    s, sx, sy, sxx, sxy = s + w, sx + w * x, sy + w * I[k], sxx + w * x * x, sxy + w * x * I[k]
  end
  local det = s * sxx - sx * sx
  local fit = fit_spheres {
    data = halo.data { q = q, I = I, dI = dI }, fixed = { radius = 40 }, free = { scale = 1, background = 0 },
  }
  -- The fit stops within 1e-4 sigma, and a forward difference has about six digits.
  support.near(fit.best.scale, (s * sxy - sx * sy) / det, 0, 2e-4 * fit.sigma.scale)
  support.near(fit.best.background, (sxx * sy - sx * sxy) / det, 0, 2e-4 * fit.sigma.background)
  support.near({ fit.sigma.scale, fit.sigma.background }, { math.sqrt(s / det), math.sqrt(sxx / det) }, 1e-5, 0)
  support.near(fit.covariance.scale.background, -sx / det, 1e-5, 0)
  support.near(fit.correlation.background.scale, -sx / math.sqrt(s * sxx), 1e-5, 0)
  local chi2 = 0
  for k, residual in ipairs(fit.residuals:totable()) do
    support.near(residual, (fit.curve[k] - I[k]) / dI[k], 0, 1e-12)
    chi2 = chi2 + residual ^ 2
  end
  support.near({ fit.chi2, fit.chi2_reduced }, { chi2, chi2 / 58 }, 1e-13, 0)
end

function TestFit.test_a_start_on_a_bound_leaves_it()
  local fixed = { scale = 0.01, background = 0.05 }
  for _, radius in ipairs { { start = 44, min = 10, max = 44 }, { start = 36, min = 36, max = 90 } } do
    support.near(fit_spheres { fixed = fixed, free = { radius = radius } }.best.radius, 40, 1e-8, 0)
  end
end

function TestFit.test_a_width_leaves_zero_where_it_has_no_slope()
  local pars = { radius = 40, radius_pd = 0.1 }
  local data = halo.data { q = q, I = halo.model "sphere":eval(halo.grid { q = q }, pars) }
  local fit = fit_spheres { data = data, errors = { relative = 0.02 }, free = { radius = 39, radius_pd = 0 } }
  support.near(fit.best.radius_pd, 0.1, 1e-7, 0)
end

function TestFit.test_a_result_on_a_bound_is_flagged()
  local fit = fit_spheres { free = { radius = { start = 33, max = 38 }, scale = 0.01, background = 0.05 } }
  lu.assertEquals(fit.best.radius, 38)
  lu.assertTrue(fit.converged)
  support.contains(fit.warnings[1], { "radius", "upper bound" })
end

function TestFit.test_values_that_the_data_cannot_tell_apart_are_flagged()
  local fit = fit_spheres { free = { radius = 38, scale = 0.02, sld = 2, background = 0.04 } }
  support.near(fit.best.radius, 40, 1e-7, 0)
  lu.assertEquals({ fit.sigma.scale, fit.sigma.sld }, { math.huge, math.huge })
  lu.assertTrue(fit.sigma.radius < 1)
  support.contains(fit.warnings[1], "scale, sld")
  support.contains(tostring(fit), "undetermined")
end

function TestFit.test_a_parameter_with_no_effect_is_flagged()
  local fit = fit_spheres {
    model = "ellipsoid", fixed = { radius_polar = 40, radius_equatorial = 40 }, free = { scale = 0.01, theta = 10 },
  }
  lu.assertEquals({ fit.best.theta, fit.sigma.theta }, { 10, math.huge })
end

function TestFit.test_a_variable_acts_through_ties()
  local fit = fit_spheres {
    fixed = { scale = 0.01, background = 0.05, sld = 1 }, variables = { size = { start = 76, min = 10 } },
    tied = {
      radius = function(p) return p.size / 2 end,
      sld_solvent = function(p) return p.sld + p.radius / 8 end,
    },
  }
  support.near({ fit.best.size, fit.pars.radius, fit.pars.sld_solvent }, { 80, 40, 6 }, 1e-8, 0)
  lu.assertNil(fit.pars.size)
end

function TestFit.test_a_fit_starts_from_an_earlier_one()
  local first = fit_spheres { max_steps = 1, free = { radius = 35, scale = 0.002, background = 0 } }
  lu.assertFalse(first.converged)
  support.contains(first.warnings[1], "max_steps")
  local second = fit_spheres { fixed = first.pars, free = { radius = {}, scale = {}, background = {} } }
  support.near(second.best.radius, 40, 1e-8, 0)
end

function TestFit.test_resolution_is_the_datas_unless_it_is_replaced()
  local function smeared(x)
    return oracle.pinhole(function(at) return 25 * oracle.sphere(at, 40) end, x, 0.05 * x, 20)
  end
  local I, dq = oracle.map(q, smeared), oracle.map(q, function(x) return 0.05 * x end)
  local spec = { model = "sphere", errors = { relative = 0.02 }, fixed = { background = 0 }, free = { radius = 39 } }
  local function chi2(data, resolution)
    return halo.fit(oracle.merged(spec, { data = halo.data(data), resolution = resolution })).chi2
  end
  local exact = 60 * (1e-6 / 0.02) ^ 2 -- every point at the tolerance
  lu.assertTrue(chi2 { q = q, I = I, dq = dq } < exact)
  lu.assertTrue(chi2({ q = q, I = I, dq = 0.01 }, { dq_over_q = 0.05 }) < exact)
  lu.assertTrue(chi2({ q = q, I = I, dq = dq }, false) > 100)
end

function TestFit.test_only_weighted_rows_in_range_are_used()
  local data = spheres(40, 0.01, 0.05)
  local dI = data.dI:totable()
  dI[20] = 0
  local fit = fit_spheres {
    data = halo.data { q = q, I = data.I, dI = dI }, qmin = q[11], qmax = q[50], free = { scale = 1, radius = 40 },
  }
  lu.assertEquals({ fit.n, #fit.curve, fit.data.q[1], fit.data.q[39] }, { 39, 39, q[11], q[50] })
  support.contains(fit.warnings[1], "dI")
end

function TestFit.test_a_pattern_gives_its_angle()
  local grid, I = halo.grid.square(0.05, 12), {}
  local p = { radius = 20, length = 150, sld = 4, sld_solvent = 1, theta = 90, phi = 25 }
  local qy = grid.qy:totable()
  for k, qx in ipairs(grid.qx:totable()) do
    local along = qx * math.cos(math.rad(25)) + qy[k] * math.sin(math.rad(25))
    local across = math.sqrt(qx ^ 2 + qy[k] ^ 2 - along ^ 2)
    I[k] = 9e-4 * math.pi * 400 * 150 * (oracle.sinc(75 * along) * oracle.disc(20 * across)) ^ 2 + 0.001
  end
  local fit = halo.fit {
    data = halo.data { qx = grid.qx, qy = qy, I = I, dI = 1 }, model = "cylinder", fixed = p,
    free = { phi = 0, length = 120 },
  }
  support.near({ fit.best.phi, fit.best.length }, { 25, 150 }, 1e-7, 0)
end

function TestFit.test_a_wall_of_invalid_shapes_is_reported()
  local fit = fit_spheres {
    model = "capped_cylinder", fixed = { length = 0, radius_cap = 30, scale = 0.01, sld = 6, background = 0.05 },
    free = { radius = 29 }, qmax = 0.03,
  }
  lu.assertFalse(fit.converged)
  support.contains(fit.warnings[1], "radius_cap >= radius")
end

function TestFit.test_bad_input_is_named()
  local function refused(words, spec) support.raises(words, function() fit_spheres(spec) end) end
  refused({ "raduis", '"radius"' }, { free = { raduis = 40 } })
  refused({ "radius starts at 45", "10 to 40" }, { free = { radius = { start = 45, min = 10, max = 40 } } })
  refused("min < max", { free = { radius = { start = 5, min = 5, max = 5 } } })
  refused("radius is nan", { free = { radius = 0 / 0 } })
  refused({ "mx", '"max"' }, { free = { radius = { start = 5, mx = 9 } } })
  refused({ "fixd", '"fixed"' }, { fixd = {}, free = { radius = 40 } })
  refused("radius_pd_n", { free = { radius_pd_n = 40 } })
  refused("nothing free", { free = {} })
  refused({ "qmin = 1", "0.2" }, { qmin = 1, free = { radius = 40 } })
  refused("2 free values and 1 rows", { qmax = q[1], free = { radius = 40, scale = 1 } })
  refused("both free and tied", { free = { radius = 40 }, tied = { radius = math.abs } })
  refused("depends on itself", { free = { scale = 1 }, tied = { radius = function(p) return p.radius end } })
  refused({ "scael", '"scale"' }, { free = { scale = 1 }, tied = { radius = function(p) return p.scael end } })
  refused({ "cannot start", "radius is -1" }, { free = { scale = 1 }, tied = { radius = function() return -1 end } })
  refused("my own", { free = { scale = 1 }, tied = { radius = function() error "my own" end } })
end
