-- Simultaneous fits, ties, priors, kept problems, and what a fit says of itself.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local merged, near = oracle.merged, support.near
local q = halo.grid.log(0.005, 0.2, 60).q:totable()

local function shape(radius) return oracle.map(q, function(x) return 25 * oracle.sphere(x, radius) end) end

local function normal() return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random()) end

-- Spheres of contrast 5 from the closed form, with 3 % errors; and with that much noise, if asked.
local function spheres(radius, scale, background, noisy)
  local I, dI = {}, {}
  for k, value in ipairs(shape(radius)) do
    dI[k] = 0.03 * (scale * value + background)
    I[k] = scale * value + background + (noisy and dI[k] * normal() or 0)
  end
  return halo.data { q = q, I = I, dI = dI }
end

-- The sums of the normal equation of a scale alone, at radius 40 with no background.
local function sums(data)
  local xx, xy = 0, 0
  for k, x in ipairs(shape(40)) do xx, xy = xx + (x / data.dI[k]) ^ 2, xy + x * data.I[k] / data.dI[k] ^ 2 end
  return xx, xy
end

local sphere = halo.model "sphere"
local LINEAR = { model = sphere, fixed = { radius = 40, background = 0 } }

TestParts = {}

function TestParts.test_shared_and_own_values_are_found()
  local fit = halo.fit {
    model = "sphere", free = { radius = 37, scale = 0.005 }, fixed = { background = 0.05 },
    parts = {
      { name = "thin", data = spheres(40, 0.01, 0.05) },
      { data = spheres(40, 0.03, 0.2), free = { scale = 0.02, background = 0 }, qmax = q[50] },
      { data = spheres(55, 0.01, 0.05), fixed = { radius = 55 } },
    },
  }
  lu.assertEquals(fit.names, { "scale", "radius", "part2.scale", "part2.background" })
  near(oracle.map(fit.names, function(name) return fit.best[name] end), { 0.01, 40, 0.03, 0.2 }, 1e-8, 0)
  lu.assertEquals({ fit.n, fit.left_out, #fit.curve, #fit.parts[2].curve }, { 170, 10, 170, 50 })
  lu.assertEquals({ fit.parts[2].names, fit.parts[3].names }, { { "radius", "scale", "background" }, { "scale" } })
  lu.assertEquals(fit.parts[2].sigma.scale, fit.sigma["part2.scale"])
  for _, part in ipairs(fit.parts) do near(part.model:eval(part.data, part.pars), part.curve:totable(), 1e-12, 0) end
  support.contains(tostring(fit), { "3 parts", "thin: sphere", "part2.background" })
end

function TestParts.test_a_weight_multiplies_chi2()
  local a, b = spheres(40, 0.01, 0), spheres(40, 0.012, 0)
  local fit = halo.fit(merged(LINEAR, { free = { scale = 1 }, parts = { { data = a }, { data = b, weight = 3 } } }))
  local axx, axy = sums(a)
  local bxx, bxy = sums(b)
  near({ fit.best.scale, fit.sigma.scale }, { (axy + 3 * bxy) / (axx + 3 * bxx), (axx + 3 * bxx) ^ -0.5 }, 1e-6, 0)
  near(fit.parts[2].chi2, bxx * (fit.best.scale - 0.012) ^ 2, 1e-9, 0)
  near(fit.chi2, fit.parts[1].chi2 + 3 * fit.parts[2].chi2, 1e-14, 0)
end

-- With so many values, the Jacobian is condensed part by part. The normal equations give the variance in closed form.
function TestParts.test_many_parts_share_a_background()
  local parts, precision = {}, 0
  for k = 1, 20 do
    parts[k] = { data = spheres(40, 0.001 * k, 0.05), free = { scale = 1 } }
    local x, one, dI = 0, 0, parts[k].data.dI
    for i, value in ipairs(shape(40)) do x, one = x + value / dI[i] ^ 2, one + dI[i] ^ -2 end
    precision = precision + one - x * x / sums(parts[k].data)
  end
  local fit = halo.fit { model = sphere, parts = parts, free = { background = 0 }, fixed = { radius = 40 } }
  near({ fit.best.background, fit.parts[20].best.scale, fit.sigma.background }, { 0.05, 0.02, precision ^ -0.5 }, 1e-6)
  near(halo.fit { model = sphere, parts = parts, free = { background = 0, radius = 38 } }.best.radius, 40, 1e-8, 0)
end

function TestParts.test_a_tie_reads_another_part_and_carries_its_error()
  local fit = halo.fit {
    model = sphere, fixed = { background = 0.05 },
    parts = {
      { name = "small", data = spheres(40, 0.01, 0.05), free = { radius = 38, scale = 0.02 } },
      {
        name = "large", data = spheres(50, 0.4, 0.05),
        tied = {
          radius = function(p) return p.small.radius + 10 end,
          scale = function(p) return p.small.scale * p.small.radius end,
        },
      },
    },
  }
  local large, c = fit.parts[2], fit.covariance
  lu.assertEquals(large.tied, { "radius", "scale" })
  near({ large.pars.radius, large.pars.scale }, { 50, 0.4 }, 1e-8, 0)
  local variance = 40 ^ 2 * c["small.scale"]["small.scale"] + 0.01 ^ 2 * c["small.radius"]["small.radius"]
    + 2 * 40 * 0.01 * c["small.scale"]["small.radius"]
  near({ large.sigma.radius, large.sigma.scale }, { fit.sigma["small.radius"], math.sqrt(variance) }, 1e-6, 0)
  support.contains(tostring(fit), "tied")
end

function TestParts.test_a_prior_is_one_more_row()
  local data = spheres(40, 0.01, 0)
  local xx, xy = sums(data)
  local fit = halo.fit(merged(LINEAR, { data = data, free = { scale = { prior = { mean = 0.0101, sigma = 5e-5 } } } }))
  local precision = xx + 5e-5 ^ -2
  near({ fit.best.scale, fit.sigma.scale }, { (xy + 0.0101 / 5e-5 ^ 2) / precision, precision ^ -0.5 }, 1e-6, 0)
  near(fit.chi2, xx * (fit.best.scale - 0.01) ^ 2, 1e-9, 0)
  near(fit.chi2_priors, ((fit.best.scale - 0.0101) / 5e-5) ^ 2, 1e-9, 0)
end

function TestParts.test_bad_parts_are_named()
  local data = spheres(40, 0.01, 0.05)
  local function refused(words, spec)
    spec = merged({ model = sphere, data = data, free = { radius = 40 } }, spec)
    support.raises(words, function() halo.fit(spec) end)
  end
  refused("parts has 0", { parts = {} })
  refused("parts[2] is 3", { parts = { {}, 3 } })
  refused({ "wieght", '"weight"' }, { parts = { { wieght = 1 } } })
  refused({ "part2: ", "weight is 0" }, { parts = { {}, { weight = 0 } } })
  refused("two parts", { parts = { { name = "a" }, { name = "a" } } })
  refused('named "radius"', { parts = { { name = "radius" } } })
  refused("every part has its own", { parts = { { fixed = { radius = 3 } } } })
  refused({ "sdl", '"sld"' }, { parts = { {} }, fixed = { sdl = 1 } })
  refused({ "in a", "scael" }, { parts = { { name = "a", free = { scael = 1 } } } })
  refused("prior sigma", { free = { radius = { prior = { mean = 40 } } } })
  refused("errors.absolute is -1", { errors = { absolute = -1 } })
  refused("both dq and a slit", { resolution = { dq = 0.001, slit_length = 0.1 } })
  refused('for method = "de"', { population = 20 })
end

TestHonesty = {}

function TestHonesty.test_the_intervals_hold_the_truth_two_times_in_three()
  math.randomseed(11)
  local truth, specs, held = { radius = 40, scale = 0.01, background = 0.05 }, {}, {}
  for k = 1, 200 do
    local data = spheres(40, 0.01, 0.05, true)
    specs[k] = { model = sphere, data = data, free = { radius = 38, scale = 1, background = 0 } }
  end
  for _, fit in ipairs(require "halo.fit".many(specs)) do
    for name, value in pairs(truth) do
      held[name] = (held[name] or 0) + (math.abs(fit.best[name] - value) <= fit.sigma[name] and 1 or 0)
    end
  end
  near({ held.radius, held.scale, held.background }, { 136, 136, 136 }, 0, 16) -- 60 to 76 %
end

function TestHonesty.test_a_fit_among_others_has_the_same_bits_and_its_own_error()
  math.randomseed(3)
  local specs = {}
  for k = 1, 5 do
    specs[k] = {
      model = sphere, data = spheres(20 * k, 0.01, 0.05, true), free = { radius = 19.5 * k, scale = 1 },
      fixed = { background = 0.05 }, resolution = { dq_over_q = 0.02 }, qmin = k == 5 and 0.01 or nil,
    }
  end
  specs[2].qmin = 7
  specs[3].tied = { sld = function(p) return p.scale < 1 and error "mine" or 1 end }
  local fits = require "halo.fit".many(specs)
  support.contains(fits[2], "qmin = 7")
  support.contains(fits[3], "mine")
  for _, k in ipairs { 1, 4, 5 } do lu.assertEquals(fits[k].best, halo.fit(specs[k]).best) end
end

function TestHonesty.test_with_no_errors_it_says_what_it_took()
  math.randomseed(5)
  local noisy, free = spheres(40, 0.01, 0.05, true), { radius = 39, scale = 0.01, background = 0.05 }
  local fit = halo.fit { model = sphere, data = halo.data { q = q, I = noisy.I }, free = free }
  near(fit.data.dI, oracle.map(noisy.I:totable(), function(I) return 0.01 * I end), 1e-15, 0)
  support.contains(fit.warnings[1], { "no dI", "1 % of I" })
  near(tonumber(fit.warnings[1]:match "relative = ([%d.]+)}"), 0.03, 0.25, 0) -- 60 points know their scatter to 9 %
  local I = spheres(40, 0.01, 0).I:totable()
  I[60] = -1e-4
  fit = halo.fit { model = sphere, data = halo.data { q = q, I = I }, free = free }
  near(fit.data.dI[60], 0.01 * I[1], 1e-15, 0)
  support.contains(fit.warnings[1], "absolute")
end

function TestHonesty.test_a_poor_model_is_called_so()
  local fit = halo.fit(merged(LINEAR, { data = spheres(60, 0.01, 0.05), free = { scale = 0.01 } }))
  support.contains(fit.warnings[1], "sigma is too small")
end

function TestHonesty.test_rounding_in_f32_is_not_convergence()
  local I = spheres(40, 0.01, 0.05).I
  local spec = {
    model = "sphere", data = halo.data { q = q, I = I }, errors = { relative = 1e-9 },
    free = { radius = 39, scale = 0.011, background = 0.04 },
  }
  local coarse = halo.fit(merged(spec, { precision = "f32" }))
  lu.assertFalse(coarse.converged)
  support.contains(coarse.warnings[1], "f64")
  local fine = halo.fit(spec)
  lu.assertTrue(fine.converged)
  near(fine.best.radius, 40, 0, 0.1 * fine.sigma.radius)
end

function TestHonesty.test_a_stopped_fit_keeps_its_best_point()
  local spec = { model = sphere, data = spheres(40, 0.01, 0.05), free = { radius = 35, scale = 0.002, background = 0 } }
  local fit = halo.fit(merged(spec, { progress = function(done) return done < 2 end }))
  lu.assertEquals({ fit.converged, fit.interrupted }, { false, true })
  lu.assertNaN(fit.sigma.radius)
  local problem = halo.problem(spec)
  lu.assertTrue(fit.chi2 < problem:chi2() / 2)
  near(problem:chi2(fit.best), fit.chi2, 1e-12, 0)
end

TestProblem = {}

function TestProblem.test_chi2_is_the_sum_of_squares()
  local data = spheres(40, 0.01, 0)
  local problem, xx = halo.problem(merged(LINEAR, { data = data, free = { scale = 0.02 } })), sums(data)
  near({ problem:chi2(), (problem:chi2 { scale = 0.013 }) }, { xx * 0.01 ^ 2, xx * 0.003 ^ 2 }, 1e-10, 0)
  near(problem:chi2 { scale = 0.04, sld = 3.5 }, 0, 0, 1e-18) -- half the contrast
  support.raises({ "scael", '"scale"' }, function() problem:chi2 { scael = 1 } end)
  support.raises("radius is -1", function() problem:chi2 { radius = -1 } end)
  support.contains(tostring(problem), { "sphere on 60 points", "scale" })
end

function TestProblem.test_a_fits_best_and_pars_both_give_its_chi2()
  math.randomseed(2)
  local problem = halo.problem {
    model = sphere, data = spheres(40, 0.01, 0.05, true), free = { scale = 0.02 }, fixed = { background = 0.05 },
    variables = { size = 78 }, tied = { radius = function(p) return p.size / 2 end },
  }
  local fit = problem:fit()
  near({ problem:chi2(fit.best), (problem:chi2(fit.pars)) }, { fit.chi2, fit.chi2 }, 1e-12, 0)
end

function TestProblem.test_new_data_are_fitted_within_the_same_range()
  local problem = halo.problem {
    model = sphere, qmax = q[40], free = { radius = 42 }, fixed = { scale = 0.01, background = 0 },
    parts = { { name = "a", data = spheres(40, 0.01, 0) }, { data = spheres(40, 0.01, 0) } },
  }
  local first = problem:fit()
  problem:set_data(spheres(44, 0.01, 0), "a")
  problem:set_data(spheres(44, 0.01, 0), 2)
  support.raises("the part is missing", function() problem:set_data(spheres(9, 1, 0)) end)
  support.raises("data is 3", function() problem:set_data(3, 1) end)
  local second = problem:fit { start = first.best }
  near({ first.best.radius, second.best.radius, second.n }, { 40, 44, 80 }, 1e-8, 0)
  support.raises("radius starts at -1", function() problem:fit { start = { radius = -1 } } end)
end

function TestProblem.test_a_closed_model_is_refused()
  local model = halo.model "sphere"
  local problem = halo.problem { model = model, data = spheres(40, 0.01, 0), free = { radius = 42 } }
  support.raises("in use", function() problem:fit { progress = function() model:close() end } end)
  model:close()
  support.raises("closed", function() problem:fit() end)
end
