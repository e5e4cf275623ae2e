-- Fits with no starts, second searches, and the ranking of models. The curves are those of tests/support/oracle.lua.
local core = require "halo.core"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local q = halo.grid.log(0.004, 0.3, 80).q:totable()

local function measured(curve, noise)
  local I, dI = {}, {}
  math.randomseed(7)
  for k, x in ipairs(q) do
    dI[k] = 0.02 * curve(x)
    I[k] = curve(x) + dI[k] * (noise or 0) * math.sqrt(-2 * math.log(1 - math.random()))
      * math.cos(2 * math.pi * math.random())
  end
  return halo.data { q = q, I = I, dI = dI }
end

local function spheres(radius) return function(x) return 0.25 * oracle.sphere(x, radius) + 0.05 end end

local function spheroids(polar, equatorial)
  return function(x)
    return 0.001 + oracle.integral(function(u)
      return oracle.ball(x * math.sqrt((polar * u) ^ 2 + equatorial ^ 2 * (1 - u * u))) ^ 2
    end, 0, 1, 4)
  end
end

local FREE = { radius = {}, scale = {}, background = {} }

local function said(fit) return table.concat(fit.warnings, " ") end

TestStarts = {}

function TestStarts.test_a_size_is_found_over_the_whole_range_and_the_same_each_time()
  for _, radius in ipairs { 9, 47, 230, 610 } do
    local spec = { data = measured(spheres(radius)), model = "sphere", free = FREE }
    local fit = halo.fit(spec)
    support.near(fit.best.radius, radius, 1e-5, 0)
    lu.assertEquals({ fit.warnings, fit.best }, { {}, halo.fit(spec).best })
  end
end

function TestStarts.test_the_usual_values_are_freed_and_named()
  local data = measured(spheres(80))
  local fit = halo.fit { data = data, model = "sphere" }
  lu.assertEquals(fit.names, { "scale", "background", "radius", "radius_pd" })
  support.near(fit.best.radius, 80, 1e-3, 0)
  support.contains(tostring(fit), "the usual values are: scale, background, radius, radius_pd")
  local function freed(spec)
    return table.concat(halo.fit(oracle.merged({ data = data, method = "lm", max_steps = 0 }, spec)).names, " ")
  end
  lu.assertEquals(freed { model = "cylinder", fixed = { length = 50 } }, "scale background radius")
  lu.assertEquals(freed { model = "core_shell_sphere", fixed = { radius_pd = 0 } },
    "scale background radius thickness sld_core")
  lu.assertEquals(freed { model = "core_shell_sphere", fixed = { radius_pd = 0, sld_core = 0 },
    tied = { thickness = "radius" } },
    "scale background radius sld_shell")
  lu.assertEquals(freed { model = "mono_gauss_coil+power_law" }, "background A_i_zero A_rg B_scale B_power")
  lu.assertEquals(freed { model = "cylinder@hardsphere", parts = { {}, {} } },
    "radius length volfraction part1.scale part1.background part2.scale part2.background")
end

function TestStarts.test_the_amplitudes_of_a_sum_are_solved_for()
  local function both(x) return spheres(35)(x) + 3e-7 * x ^ -3.5 end
  local fit = halo.fit { data = measured(both), model = "sphere+power_law", fixed = { A_radius_pd = 0 } }
  support.near({ fit.best.A_radius, fit.best.B_power, fit.best.B_scale }, { 35, 3.5, 3e-7 }, 1e-4, 0)
end

function TestStarts.test_a_poor_start_is_mended_unless_the_fit_is_to_be_local()
  local spec = { data = measured(spheres(150)), model = "sphere", free = { radius = 420, scale = 1, background = 1 } }
  local fit = halo.fit(spec)
  support.near(fit.best.radius, 150, 1e-5, 0)
  support.contains(said(fit), "A search found this deeper minimum")
  lu.assertTrue(halo.problem(spec):fit().chi2 > 1e3)
  spec.method = "lm"
  lu.assertTrue(halo.fit(spec).chi2 > 1e3)
end

function TestStarts.test_a_search_keeps_within_the_bounds()
  local fit = halo.fit { data = measured(spheres(150)), model = "sphere",
    free = oracle.merged(FREE, { radius = { min = 20, max = 60 } }) }
  lu.assertTrue(fit.best.radius >= 20 and fit.best.radius <= 60 and fit.chi2 > 1e3)
end

function TestStarts.test_a_minimum_about_as_deep_is_named()
  local fit = halo.fit { data = measured(spheroids(24, 20), 1):select { qmax = 0.2 }, model = "ellipsoid" }
  lu.assertEquals(#fit.others, 1)
  local other = fit.others[1].best
  lu.assertTrue((fit.best.radius_polar - fit.best.radius_equatorial) * (other.radius_polar - other.radius_equatorial)
    < 0)
  support.contains(said(fit), "Another minimum is about as deep")
  lu.assertEquals(halo.fit { data = measured(spheroids(90, 20), 1), model = "ellipsoid" }.others, {})
end

function TestStarts.test_a_plugin_says_what_to_fit_and_where()
  local model = {
    parameters = { { "xi", "Ang", 10 }, { "power", "", 1, fit = { 1, 5 } }, { "spare", "Ang", 3, fit = false } },
    physics = "double intensity(double q, double xi, double power, double spare) { return spare / (1 + pow(q * xi, "
      .. "power)); }",
  }
  local fit = halo.fit { data = measured(function(x) return 5 / (1 + (130 * x) ^ 3.3) + 0.01 end), model = model }
  lu.assertEquals(fit.names, { "scale", "background", "xi", "power" })
  support.near({ fit.best.xi, fit.best.power }, { 130, 3.3 }, 1e-4, 0)
  model.parameters[2].fit = { 5, 1 }
  support.raises("{least, most}", function() halo.model(model) end)
end

function TestStarts.test_a_stop_keeps_the_best_so_far()
  local fit = halo.fit {
    data = measured(spheres(150)), model = "sphere", free = FREE, progress = function(done) return done < 1 end,
  }
  lu.assertTrue(fit.interrupted and not fit.converged)
  support.near(fit.best.radius, 150, 1e-3, 0)
end

function TestStarts.test_a_series_searches_its_first_curve_and_any_that_misfits()
  local radii = { 150, 152, 31, 149 }
  local sets = oracle.map(radii, function(radius) return measured(spheres(radius)) end)
  for _, chain in ipairs { false, true } do
    local series = halo.fit_all { data = sets, model = "sphere", free = FREE, chain = chain }
    support.near(oracle.map(series.rows, function(row) return row.best.radius end), radii, 1e-5, 0)
  end
end

TestIdentify = {}

local FEW = { "cylinder", "ellipsoid", "sphere", "lorentz", "hardsphere" }

function TestIdentify.test_the_simplest_model_that_fits_is_first()
  local ranking = halo.identify(measured(spheres(60), 1), { models = FEW })
  lu.assertEquals({ ranking[1].model.name, ranking[1].names, ranking.warnings },
    { "sphere", { "scale", "background", "radius" }, {} })
  for k, fit in ipairs(ranking) do
    local score = (fit.chi2 - ranking[1].chi2) / ranking.s + (#fit.names - 3) * (math.log(80) + 2)
    support.near(ranking.scores[k], score, 1e-9, 1e-9)
  end
  lu.assertEquals(halo.identify(measured(spheroids(90, 20), 1), { models = FEW })[1].model.name, "ellipsoid")
end

function TestIdentify.test_it_says_what_cannot_be_told_apart_and_when_nothing_fits()
  local data = measured(spheres(30), 1)
  local ranking = halo.identify(data:select { qmax = 0.03 }, { models = { "sphere", "guinier", "power_law" } })
  lu.assertTrue(ranking.alike >= 2)
  support.contains(tostring(ranking), "cannot tell these apart")
  support.contains(halo.identify(data, { models = { "lorentz", "porod" } }).warnings[1], "No model fits")
end

function TestIdentify.test_what_is_known_holds_for_each_model_that_has_it()
  local data = measured(spheres(60), 1)
  local ranking = halo.identify(data, { models = { "sphere", "dab" }, fixed = { radius = 60, radius_pd = 0 } })
  lu.assertEquals({ ranking[1].names, ranking[2].model.name }, { { "scale", "background" }, "dab" })
  support.raises("radius", function() halo.identify(data, { models = FEW, fixed = { radios = 1 } }) end)
  support.raises("a form factor too", function() halo.identify(data, { models = { "hardsphere" } }) end)
end

function TestIdentify.test_a_stop_keeps_what_it_has()
  local ranking = halo.identify(measured(spheres(60), 1),
    { models = FEW, progress = function(done) return done < 100 end })
  lu.assertTrue(ranking.interrupted)
  lu.assertNotStrContains(tostring(ranking), "The data")
  support.near(ranking[1].best.radius, 60, 1e-2, 0)
end

function TestIdentify.test_the_printed_command_repeats_the_fit()
  local path = support.path "it's a curve.dat"
  measured(spheres(60), 1):save(path)
  local status, output, errors = support.halo {
    "identify", path, "sld=3", "--models", "sphere,dab", "--qmax", "0.2", "--json", "--plot",
    support.path "ranking.svg",
  }
  lu.assertEquals(status, 0, errors)
  local first = core.parse_json(output, "the output").fits[1]
  status, output, errors = support.run { "sh", "-c", support.build .. "/" .. first.command .. " --json" }
  lu.assertEquals(status, 0, errors)
  local again = core.parse_json(output, "the output")
  support.near({ again.chi2, again.n, again.pars.sld }, { first.chi2, first.n, 3 }, 1e-8, 0)
  support.contains(support.read(support.path "ranking.svg"), { ">sphere<", ">dab<" })
end
