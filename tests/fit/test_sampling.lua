local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local q = halo.grid.log(0.02, 0.2, 30).q:totable()
local sphere = halo.model "sphere"

-- Spheres of contrast 5 from the closed form, with no noise and 5 % errors.
local shape = oracle.map(q, function(x) return 25 * oracle.sphere(x, 40) end)
local I = oracle.map(shape, function(value) return 0.01 * value + 0.05 end)
local dI = oracle.map(I, function(value) return 0.05 * value end)

local function fit_spheres(spec)
  local data = halo.data { q = q, I = I, dI = dI }
  return halo.fit(oracle.merged({ data = data, model = sphere, fixed = { radius = 40, scale = 0.01 } }, spec))
end

local function fit_line() return fit_spheres { free = { scale = 0.02, background = 0 } } end

TestSteppers = {}

function TestSteppers.test_closed_forms()
  lu.assertEquals({ support.run { support.build .. "/tests/samplers" } }, { 0, "", "" })
end

TestEvolution = {}

local function evolve(spec)
  return fit_spheres(oracle.merged({ method = "de", seed = 1, free = {
    radius = { start = 300, min = 3, max = 400 }, scale = { start = 1, min = 1e-6, max = 10 },
    background = { start = 0, min = 0, max = 1 },
  } }, spec))
end

function TestEvolution.test_it_finds_the_minimum_that_a_descent_misses_and_repeats_for_a_seed()
  lu.assertTrue(evolve { method = "lm" }.chi2 > 100)
  local fit = evolve {}
  support.near({ fit.best.radius, fit.best.scale, fit.best.background }, { 40, 0.01, 0.05 }, 1e-5, 0) -- 1e-3 sigma
  lu.assertEquals({ fit.converged, fit.warnings }, { true, {} })
  local function brief(seed) return evolve { seed = seed, generations = 3, max_steps = 0 } end
  lu.assertEquals(brief(2).best, brief(2).best)
  lu.assertNotEquals(brief(2).best, brief(3).best)
  local unseeded = fit_spheres { method = "de", generations = 3, max_steps = 0, free = { radius = { max = 90 } } }
  local again = evolve { seed = unseeded.seed, generations = 3, max_steps = 0, free = { radius = { max = 90 } } }
  lu.assertEquals(again.best, unseeded.best)
  support.contains(table.concat(brief(2).warnings), "had not settled by generation 3")
end

function TestEvolution.test_scale_and_background_need_no_search()
  local free = { scale = { start = 1, min = 0, max = 10 }, background = { start = 0.5, min = -1, max = 1 } }
  local fit = evolve { free = free, fixed = { radius = 41 }, max_steps = 0 }
  support.near(fit.chi2, evolve { free = free, fixed = { radius = 41 }, method = "lm" }.chi2, 1e-9, 0)
  lu.assertEquals({ fit.steps, fit.evaluations }, { 0, 80 + 3 }) -- one generation, its best point and two differences
end

function TestEvolution.test_it_needs_neither_a_start_nor_bounds_on_scale_and_background()
  local radius = { min = 3, max = 45 } -- the model's default is 50
  for name, spec in pairs {
    plain = { free = { radius = radius, scale = {}, background = {} } },
    far_off = { fixed = { radius = 500, scale = 1e5 }, free = { radius = radius, scale = {}, background = {} } },
    prior = { free = { radius = radius, scale = {}, background = { prior = { mean = 0.05, sigma = 0.01 } } } },
    tied = {
      free = { scale = {}, background = {} }, variables = { d = { min = 6, max = 90 } }, tied = { radius = "d / 2" },
    },
    read_by_a_tie = { free = { radius = radius, scale = {} }, tied = { background = "5 * scale" } },
    read_background = { free = { radius = radius, background = {} }, tied = { scale = "abs(background) / 5" } },
  } do
    local fit = evolve(spec)
    lu.assertEquals({ fit.converged, fit.warnings }, { true, {} }, name)
    support.near({ fit.pars.radius, fit.pars.scale, fit.pars.background }, { 40, 0.01, 0.05 }, 1e-5, 0, name)
  end
end

function TestEvolution.test_a_stop_keeps_the_best_so_far()
  local fit = evolve { progress = function(done) return done < 10 end }
  lu.assertEquals({ fit.interrupted, fit.converged }, { true, false })
  lu.assertTrue(fit.chi2 < evolve { progress = function(done) return done < 1 end }.chi2)
end

function TestEvolution.test_bad_options_are_named()
  support.raises(": sld has no min or max, radius has no max; expected finite bounds", function()
    evolve { free = { radius = 30, sld = 1, background = 0 } }
  end)
  support.raises("population is 3; expected a whole number from 4", function() evolve { population = 3 } end)
  support.raises("generations is 1.5", function() evolve { generations = 1.5 } end)
  support.raises("seed is 0.5", function() evolve { seed = 0.5 } end)
end

TestSampling = {}

-- Of 1600 independent draws, four standard errors are, in units of sigma: 0.07 for sigma, 0.13 for the mean or median,
-- 0.15 for an end of the 68 % interval, and 0.27 for one of the 95 %.
local function assert_normal(posterior, name, mean, sigma)
  support.near(posterior.sigma[name], sigma, 0.07, 0, "sigma of " .. name)
  support.near({ posterior.mean[name], posterior.median[name] }, { mean, mean }, 0, 0.13 * sigma, name)
  support.near(posterior.interval68[name], { mean - sigma, mean + sigma }, 0, 0.15 * sigma, name)
  support.near(posterior.interval95[name], { mean - 1.96 * sigma, mean + 1.96 * sigma }, 0, 0.27 * sigma, name)
end

function TestSampling.test_a_linear_model_gives_the_gaussian_of_the_normal_equations()
  local s, sx, sxx = 0, 0, 0
  for k, x in ipairs(shape) do s, sx, sxx = s + dI[k] ^ -2, sx + x / dI[k] ^ 2, sxx + (x / dI[k]) ^ 2 end
  local posterior = fit_line():sample { seed = 1 }
  lu.assertEquals({ posterior.converged, posterior.warnings, posterior.names }, { true, {}, { "scale", "background" } })
  assert_normal(posterior, "scale", 0.01, math.sqrt(s / (s * sxx - sx * sx)))
  assert_normal(posterior, "background", 0.05, math.sqrt(sxx / (s * sxx - sx * sx)))
  support.near({ posterior:interval("scale", 0.95) }, posterior.interval95.scale, 1e-12, 0)
  lu.assertEquals(posterior.draws.shape, { posterior.steps // 2 * 32, 2 })
  lu.assertEquals(posterior:column "background"[7], posterior.draws[7][2])
  support.contains(tostring(posterior), { "converged after", "68 % interval", "1/cm" })
end

function TestSampling.test_a_value_that_the_data_ignore_follows_its_prior_or_its_bounds()
  local fit = fit_spheres {
    free = { background = 0 },
    variables = { known = { prior = { mean = 3, sigma = 2 } }, boxed = { start = 0, min = 0, max = 1 } },
  }
  local posterior = fit:sample { seed = 1 }
  support.contains(fit.warnings[2], "do not determine them: boxed")
  lu.assertEquals({ posterior.converged, posterior.warnings }, { true, fit.warnings })
  assert_normal(posterior, "known", 3, 2)
  support.near({ posterior:interval("boxed", 0.5) }, { 0.25, 0.75 }, 0, 0.045) -- four standard errors
end

-- The scale is c / x^4, so the density of x is 1 / x^4: thin far out, where the fit is just as good.
function TestSampling.test_an_end_that_the_data_do_not_set_is_named()
  local posterior = fit_spheres {
    fixed = { radius = 40, background = 0.05, sld_solvent = 0 }, tied = { sld = function(p) return 5 * p.x ^ 2 end },
    free = { scale = 0.01 }, variables = { x = { start = 1, min = 1, max = 1000 } },
  }:sample { seed = 1 }
  support.near(posterior.median.x, 2 ^ (1 / 3), 0, 0.042) -- four standard errors
  support.contains(table.concat(posterior.warnings), { "The data do not rule out", "x above" })
  lu.assertFalse(posterior.converged)
end

function TestSampling.test_an_improper_posterior_is_named()
  local posterior = fit_spheres { free = { background = 0 }, variables = { loose = 1 } }:sample { seed = 1 }
  lu.assertFalse(posterior.converged)
  support.contains(posterior.warnings[1], { "loose runs away", "improper" })
end

function TestSampling.test_a_start_short_of_the_minimum_is_noticed()
  local posterior = fit_spheres { free = { background = 0, radius = 41 }, max_steps = 0 }:sample { seed = 1 }
  support.contains(table.concat(posterior.warnings), "not at the deepest minimum")
end

function TestSampling.test_a_short_run_warns_and_repeats_for_a_seed()
  local fit = fit_line()
  local first = fit:sample { max_steps = 20, walkers = 8 }
  lu.assertEquals({ first.converged, first.steps, #first.draws }, { false, 20, 80 })
  support.contains(first.warnings[1], "have not converged in scale, background")
  lu.assertEquals(fit:sample { steps = 20, walkers = 8, seed = first.seed }.draws:tobytes(), first.draws:tobytes())
  lu.assertNotEquals(fit:sample { steps = 20, walkers = 8, seed = first.seed + 1 }.median, first.median)
end

function TestSampling.test_a_stop_keeps_the_draws_so_far()
  for _, steps in ipairs { 0, 1, 30 } do
    local posterior = fit_line():sample { seed = 1, progress = function(done) return done < steps end }
    lu.assertEquals({ posterior.interrupted, posterior.converged, posterior.steps }, { true, false, steps })
    support.contains(tostring(posterior), { "NOT converged", "interrupted" })
  end
  support.raises("mine", function() fit_line():sample { progress = function() error "mine" end } end)
end

function TestSampling.test_the_draws_are_saved()
  local posterior = fit_spheres {
    free = { background = 0 }, variables = { ['=a,"b"'] = { start = 0, min = 0, max = 1 } },
  }:sample { seed = 1, steps = 10, walkers = 4 }
  posterior:save(support.path "draws.npy")
  lu.assertEquals(halo.load_npy(support.path "draws.npy"):totable(), posterior.draws:totable())
  posterior:save(support.path "draws.csv")
  local lines = support.read(support.path "draws.csv"):gmatch "[^\n]+"
  lu.assertEquals(lines(), [[background,"'=a,""b""",chi2]])
  for k, row in ipairs(posterior.draws:totable()) do
    lu.assertEquals(load("return {" .. lines() .. "}")(), { row[1], row[2], posterior.chi2[k] })
  end
  lu.assertNil(lines())
  local plain = require "halo.core".parse_json(require "halo.core".json(posterior:totable()), "the summary")
  lu.assertEquals({ plain.median, plain.converged }, { posterior.median, false })
end

function TestSampling.test_the_figures_are_drawn_even_of_one_step()
  local fit, file = fit_line(), support.path "figure.svg"
  for _, steps in ipairs { 1, 100 } do
    local posterior = fit:sample { seed = 1, steps = steps }
    halo.plot(posterior, { file = file, title = "A line" })
    support.contains(support.read(file), { "A line", "scale", "background" })
    halo.plot(posterior:traces { "scale" }, { file = file })
    support.contains(support.read(file), { "R-hat", "scale", "step" })
  end
end

function TestSampling.test_bad_arguments_are_named()
  local fit = fit_line()
  local posterior = fit:sample { steps = 4 }
  for words, call in pairs {
    ["walkers is 1; expected a whole number from 4 to 10000"] = function() fit:sample { walkers = 1 } end,
    ["steps is inf"] = function() fit:sample { steps = math.huge } end,
    ["both steps and max_steps"] = function() fit:sample { steps = 1, max_steps = 1 } end,
    ["walkers"] = function() fit:sample { walker = 8 } end,
    ["level is 95"] = function() posterior:interval("scale", 95) end,
    ['"scal"'] = function() posterior:interval("scal", 0.5) end,
    ["expected a colon"] = function() posterior.column "scale" end,
    [".csv or .npy"] = function() posterior:save "draws.txt" end,
    ["names is"] = function() posterior:corner "scale" end,
    ["xlog is given"] = function() halo.plot(posterior, { xlog = true }) end,
  } do
    support.raises(words, call)
  end
end
