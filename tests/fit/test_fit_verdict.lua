-- What a fit says of itself: misfit, lost sizes, sums in place of integrals, and the values that it held fixed.
local core = require "halo.core"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local q = halo.grid.log(0.005, 0.2, 60).q:totable()
local sphere = halo.model "sphere"

local function spheres(x) return 0.25 * oracle.sphere(x, 40) + 0.05 end

-- With errors of 2 %, from which point k departs by noise(k) of them.
local function measured(curve, noise)
  local I, dI = {}, {}
  for k, x in ipairs(q) do
    dI[k] = 0.02 * curve(x)
    I[k] = curve(x) + dI[k] * (noise and noise(k) or 0)
  end
  return halo.data { q = q, I = I, dI = dI }
end

local function normal() return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random()) end

local FREE = { radius = 39, scale = 1, background = 0 }

local function fit(data, spec)
  return halo.fit(oracle.merged({ data = data, model = sphere, free = FREE }, spec or {}))
end

local function said(result) return table.concat(result.warnings, "\n") end

TestMisfit = {}

function TestMisfit.test_the_chance_of_a_chi2_is_that_of_the_tables()
  for freedom, critical in pairs { [1] = 7.879, [2] = 10.597, [10] = 25.188, [100] = 140.169 } do
    support.near(core.chi2_chance(critical, freedom), 0.005, 0.05, 0) -- the approximation's error
  end
end

function TestMisfit.test_errors_that_are_too_small_are_told_from_a_wrong_shape()
  local scattered = fit(measured(spheres, function(k) return 1.4 * (-1) ^ k end))
  lu.assertEquals(#scattered.warnings, 1)
  support.contains(said(scattered), "reduced chi2 is 2.")
  local bent = fit(measured(spheres, function(k) return 0.2 * math.sin(k / 3) end))
  lu.assertEquals(#bent.warnings, 1)
  support.contains(said(bent), "too few runs")
end

function TestMisfit.test_residuals_far_below_the_errors_draw_no_warning()
  for _, precision in ipairs { "f64", "f32" } do
    lu.assertEquals(fit(measured(spheres), { model = "sphere", precision = precision }).warnings, {})
  end
  lu.assertEquals(fit(measured(spheres, function(k) return 0.005 * math.sin(k / 3) end)).warnings, {})
end

function TestMisfit.test_good_fits_seldom_warn()
  math.randomseed(3)
  local alone, together = 0, 0
  for _ = 1, 500 do
    local a, b = measured(spheres, normal), measured(spheres, normal)
    alone = alone + math.min(#fit(a).warnings, 1)
    together = together + math.min(#fit(nil, { parts = { { data = a }, { data = b } } }).warnings, 1)
  end
  lu.assertTrue(alone <= 10 and together <= 10, alone .. ", " .. together)
end

function TestMisfit.test_one_bad_part_is_named()
  local parts = {}
  for j = 1, 20 do
    parts[j] = { data = measured(spheres, function(k) return (j == 7 and 1.6 or 0.8) * (-1) ^ k end) }
  end
  local result = fit(nil, { parts = parts })
  lu.assertTrue(result.chi2_reduced < 1)
  lu.assertStrMatches(said(result), "The reduced chi2 is 2%.%d+ in part7, which.*")
end

TestSizes = {}

-- A cylinder that has no end.
local function rods(x) return oracle.disc(10 * x) ^ 2 / x + 0.001 end

local function lost(result, words)
  lu.assertFalse(result.converged, tostring(result))
  support.contains(said(result), words)
end

function TestSizes.test_a_size_that_runs_away_is_stopped_and_named()
  local data = measured(rods)
  local result = fit(data, { model = "cylinder", free = { length = 400, radius = 9, scale = 1 } })
  lost(result, "length ran away")
  support.near(result.best.length, 30 / q[1], 1e-12, 0)
  support.near(result.best.radius, 10, 1e-2, 0)
  lost(fit(data, {
    model = "cylinder", free = { radius = 9, scale = 1 }, variables = { x = 40 }, tied = { length = "x * radius" },
  }), "length ran away")
  local posterior = result:sample { seed = 1, walkers = 4 }
  lost(posterior, "length runs away")
  lu.assertTrue(posterior.steps < 100)
end

function TestSizes.test_a_size_that_collapses_is_named()
  local flat = measured(function() return 1 end)
  lost(fit(flat, { fixed = { background = 0 }, free = { radius = 10, scale = 1 } }), "radius collapsed")
  lost(fit(flat, { model = "guinier", fixed = { background = 0 }, free = { rg = 10, scale = 1 } }), "rg collapsed")
  local sharp = { model = "fuzzy_sphere", fixed = { sld_solvent = 6 }, free = oracle.merged(FREE, { fuzziness = 5 }) }
  lost(fit(measured(spheres), sharp), "fuzziness collapsed")
end

function TestSizes.test_a_size_collapses_in_sesans_and_in_a_pattern()
  local xi = halo.grid.log(100, 5000, 12).q
  local level = halo.data { xi = xi, I = 0 * xi - 1e-3, dI = 1e-5 }
  lost(fit(level, { free = { radius = 500, scale = 0.01 } }), "radius collapsed")
  local grid = halo.grid.square(0.05, 8)
  local I = halo.model "cylinder":eval(grid, { length = 1e-3, radius = 60, theta = 90, background = 0, scale = 1e3 })
  lost(fit(halo.data { qx = grid.qx, qy = grid.qy, I = I, dI = 0.01 * I:max() }, {
    model = "cylinder", fixed = { theta = 90, background = 0 }, free = { length = 30, radius = 55, scale = 1 },
  }), "length collapsed")
end

function TestSizes.test_a_bound_takes_the_place_of_a_wall()
  local function specks(x) return 1e-4 * oracle.ball_volume(0.2) * 25e6 * oracle.ball(0.2 * x) ^ 2 end
  local spec = { fixed = { scale = 1e6, background = 0 }, free = { radius = 30 }, method = "lm" }
  lost(fit(measured(specks), spec), "radius collapsed")
  spec.free = { radius = { start = 30, min = 0.01 } }
  local result = fit(measured(specks), spec)
  lu.assertEquals({ result.converged, result.warnings }, { true, {} })
  support.near(result.best.radius, 0.2, 1e-6, 0)
end

function TestSizes.test_a_step_changes_a_size_by_at_most_four_times()
  local spec = { fixed = { scale = 0.01, background = 0.05 }, free = { radius = 3 }, max_steps = 1 }
  local result = fit(measured(spheres), spec)
  lu.assertTrue(result.best.radius > 3 and result.best.radius <= 12)
end

TestSums = {}

function TestSums.test_a_number_of_points_is_checked_on_the_integral()
  local truth = { radius = 40, radius_pd = 0.1, radius_pd_n = "auto", scale = 0.01, background = 0.05 }
  local I = sphere:eval(halo.grid { q = q }, truth)
  local data, free = halo.data { q = q, I = I, dI = 0.01 * I }, oracle.merged(FREE, { radius_pd = 0.12 })
  local coarse = fit(data, { free = free, fixed = { radius_pd_n = 35 } })
  local shift = said(coarse):match "on the integral, radius_pd would move by about (%S+) sigma"
  support.near(tonumber(shift), math.abs(coarse.best.radius_pd - 0.1) / coarse.sigma.radius_pd, 0.1, 0) -- first order
  lu.assertEquals(fit(data, { free = free, fixed = { radius_pd_n = 61, radius_pd_nsigma = 6 } }).warnings, {})
  local rows = halo.fit_all {
    data = { data, halo.data { q = q, I = I, dI = I } }, model = sphere, free = free, fixed = { radius_pd_n = 35 },
  }.rows
  lu.assertEquals(rows[1].warnings, coarse.warnings)
  lu.assertNotStrContains(said(rows[2]), "integral")
end

function TestSums.test_the_tail_that_a_lognormal_sum_leaves_out_is_noticed()
  local fixed = { radius_pd = 0.55, radius_pd_type = "lognormal" }
  local I = sphere:eval(halo.grid { q = q }, oracle.merged(fixed, { radius = 20 }))
  local data, free = halo.data { q = q, I = I, dI = 0.01 * I }, { radius = 22, scale = 1 }
  lu.assertEquals(fit(data, { free = free, fixed = fixed }).warnings, {})
  fixed.radius_pd_n = 500
  support.contains(said(fit(data, { free = free, fixed = fixed })), "would move")
end

TestFixedValues = {}

function TestFixedValues.test_those_that_shape_the_curve_are_printed()
  local spec = {
    data = measured(spheres), model = "core_multi_shell@hardsphere", free = { scale = 1 },
    fixed = { n = 2, sld_solvent = 6.25, radius_pd = 0.1, radius_pd_type = "schulz", radius_pd_n = 5 },
  }
  local text = tostring(halo.fit(spec))
  spec.data = { spec.data }
  for _, each in ipairs { text, tostring(halo.fit_all(spec)) } do
    support.contains(each, { "sld_solvent = 6.25", "radius_pd_type = schulz", "sld_core = ", "thickness2 = " })
    for _, idle in ipairs { "thickness3", "M0", "up_frac", "radius_effective =", "scale =" } do
      lu.assertNotStrContains(each, idle)
    end
  end
end

function TestFixedValues.test_angles_and_moments_matter_only_in_a_pattern()
  local grid = halo.grid.square(0.05, 4)
  local spec = { model = "cylinder", free = { scale = 1 } }
  lu.assertNotStrContains(tostring(fit(measured(spheres), spec)), "theta")
  spec.fixed = { sld_M0 = 2 }
  local text = tostring(fit(halo.data { qx = grid.qx, qy = grid.qy, I = 0 * grid.qx + 1, dI = 1 }, spec))
  support.contains(text, { " theta = 60", "sld_M0 = 2", "sld_mphi = 0", "up_frac_i = 0" })
  lu.assertNotStrContains(text, "sld_solvent_mphi")
end
