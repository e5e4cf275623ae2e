-- Curves against stored values and closed forms.
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local map, merged, near = oracle.map, oracle.merged, support.near

TestReference = {}

local function check_topic(topic)
  local checked = 0
  for _, case in ipairs(require "reference.curves") do
    if case.topic == topic then
      local model <close> = halo.model(case.model)
      near(model:eval(halo.grid(case.grid), case.pars), case.I, case.rtol or 1e-6, 0, case.name)
      checked = checked + 1
    end
  end
  lu.assertTrue(checked > 0)
end

function TestReference.test_1d_curves_match() check_topic "curves" end
function TestReference.test_2d_patterns_match() check_topic "patterns" end
function TestReference.test_each_distribution_and_jitter_matches() check_topic "dispersion" end
function TestReference.test_each_radius_mode_and_the_beta_approximation_match() check_topic "products" end
function TestReference.test_pinhole_slit_and_2d_resolution_match() check_topic "resolution" end
function TestReference.test_very_large_and_very_thin_particles_match() check_topic "hard" end

TestLimits = {}

-- Where nothing is integrated only rounding is left, which the minima of a curve magnify.
local ROUNDING = 1e-10
-- The default tolerance.
local CONVERGED = 1e-6

local function curve(name, q, pars) return halo.model(name):eval(halo.grid { q = q }, pars):totable() end

local q = { 0, 1e-9, 0.001, 0.02, 0.07, 0.15, 0.4 }
local function sphere(radius) return map(q, function(x) return oracle.sphere(x, radius) end) end

function TestLimits.test_scale_multiplies_and_background_adds()
  local want = map(sphere(35), function(I) return 0.3 * 16 * I - 2 end)
  near(curve("sphere", q, { radius = 35, sld = -1, sld_solvent = 3, scale = 0.3, background = -2 }), want, ROUNDING)
end

function TestLimits.test_the_intensity_at_zero_q_is_the_volume()
  local height = 30 - math.sqrt(30 ^ 2 - 20 ^ 2)
  local cap = math.pi * height ^ 2 * (30 - height / 3)
  for _, case in ipairs {
    { "sphere", { radius = 20 }, oracle.ball_volume(20) },
    { "cylinder", { radius = 20, length = 70 }, math.pi * 400 * 70 },
    { "ellipsoid", { radius_polar = 10, radius_equatorial = 30 }, 4 / 3 * math.pi * 9000 },
    { "parallelepiped", { length_a = 10, length_b = 20, length_c = 30 }, 6000 },
    { "capped_cylinder", { radius = 20, radius_cap = 30, length = 70 }, math.pi * 400 * 70 + 2 * cap },
  } do
    local model, pars = halo.model(case[1]), merged(oracle.unit, case[2])
    near(model:eval(halo.grid { q = { 0 } }, pars)[1], 1e-4 * case[3], CONVERGED, 0, case[1])
    near(model:eval(halo.grid { q = { 0, 0.3 } }, pars)[1], 1e-4 * case[3], CONVERGED, 0, case[1])
    near(model:eval(halo.grid { qx = { 0 }, qy = { 0 } }, pars)[1], 1e-4 * case[3], CONVERGED, 0, case[1] .. " in 2D")
  end
end

function TestLimits.test_shapes_that_are_spheres_scatter_as_spheres()
  local function round(pars) return merged(oracle.unit, pars) end
  near(curve("ellipsoid", q, round { radius_polar = 35, radius_equatorial = 35 }), sphere(35), CONVERGED)
  near(curve("capped_cylinder", q, round { radius = 35, radius_cap = 35, length = 0 }), sphere(35), CONVERGED)
  local filled = { radius = 20, thickness = 15, sld_core = 1, sld_shell = 1, sld_solvent = 0, background = 0 }
  near(curve("core_shell_sphere", q, filled), sphere(35), ROUNDING)
  local coreless = merged(filled, { radius = 0, thickness = 35, sld_core = 9 })
  near(curve("core_shell_sphere", q, coreless), sphere(35), ROUNDING)
end

function TestLimits.test_shapes_that_are_cylinders_scatter_as_cylinders()
  local size = { radius = 20, length = 150 }
  local want = map(q, function(x)
    return oracle.integral(function(angle)
      local form, volume = oracle.cylinder(x * math.sin(angle), 0, x * math.cos(angle), size)
      return 1e-4 * volume * form ^ 2 * math.sin(angle)
    end, 0, math.pi / 2, 12)
  end)
  near(curve("cylinder", q, merged(oracle.unit, size)), want, CONVERGED)
  near(curve("capped_cylinder", q, merged(oracle.unit, size, { radius_cap = 1e12 })), want, CONVERGED)
  local bare = merged(size, { thickness = 0, sld_core = 1, sld_shell = 7, sld_solvent = 0, background = 0 })
  near(curve("core_shell_cylinder", q, bare), want, CONVERGED)
end

function TestLimits.test_a_core_and_shell_at_their_match_point_cancel_cleanly()
  local core, whole = { radius = 5, length = 20 }, { radius = 11, length = 32 }
  local low_q, ratio = { 1e-4, 3e-4, 1e-3, 0.03 }, 11 ^ 2 * 32 / (5 ^ 2 * 20)
  local want = map(low_q, function(x)
    return oracle.integral(function(angle)
      local across, along = x * math.sin(angle), x * math.cos(angle)
      local form, volume = oracle.cylinder(across, 0, along, whole)
      return 1e-4 * volume * (form - oracle.cylinder(across, 0, along, core)) ^ 2 * math.sin(angle)
    end, 0, math.pi / 2, 2)
  end)
  local pars = merged(core, { thickness = 6, sld_core = 1 - ratio, sld_shell = 1, sld_solvent = 0, background = 0 })
  local single = halo.model("core_shell_cylinder", { precision = "f32" }):eval(halo.grid { q = low_q }, pars)
  lu.assertTrue(single:min() >= 0, "an intensity is negative")
  near(curve("core_shell_cylinder", low_q, pars), want, CONVERGED) -- the amplitudes cancel to 1e-7, leaving 9 digits
end

function TestLimits.test_the_order_of_a_boxs_sides_does_not_matter_in_1d()
  local want = curve("parallelepiped", q, { length_a = 10, length_b = 90, length_c = 700 })
  near(curve("parallelepiped", q, { length_a = 700, length_b = 10, length_c = 90 }), want, 2 * CONVERGED)
  near(curve("parallelepiped", q, { length_a = 90, length_b = 700, length_c = 10 }), want, 2 * CONVERGED)
end

function TestLimits.test_a_particle_with_no_volume_or_contrast_leaves_the_background()
  for k, case in ipairs {
    { "sphere", { radius = 0 } },
    { "sphere", { radius = 0, radius_pd = 0.2 } },
    { "sphere", { radius = 0, radius_pd = 0.2, radius_pd_n = "auto" } },
    { "sphere", { sld = 2, sld_solvent = 2 } },
    { "sphere@hardsphere", { radius = 0 } },
    { "sphere@hardsphere", { volfraction = 0, structure_factor_mode = 1 } },
    { "core_shell_sphere", { radius = 0, thickness = 0 } },
    { "cylinder", { radius = 0 } },
    { "cylinder", { length = 0, radius_pd = 0.1 } },
    { "core_shell_cylinder", { radius = 0, thickness = 0, length = 0 } },
    { "capped_cylinder", { radius = 0, radius_cap = 0 } },
    { "ellipsoid", { radius_polar = 0 } },
    { "ellipsoid@hardsphere", { radius_equatorial = 0 } },
    { "parallelepiped", { length_b = 0 } },
  } do
    for _, grid in ipairs { halo.grid { q = { 0, 0.1 } }, halo.grid { q = { 0.01, 0.1 }, dq = 0.005 } } do
      local got = halo.model(case[1]):eval(grid, merged(case[2], { background = 0.25 }))
      near(got, { 0.25, 0.25 }, ROUNDING, 0, ("case %d, %s"):format(k, case[1]))
    end
  end
end

function TestLimits.test_a_grid_of_any_length_gets_all_its_points()
  local model = halo.model "sphere"
  for n = 1, 17 do -- past the widest vector
    local points = halo.grid.linear(0.01, 0.08, n).q:totable()
    local want, pars = map(points, function(x) return oracle.sphere(x, 50) end), oracle.unit
    near(model:eval(halo.grid { q = points }, pars), want, ROUNDING)
    near(model:eval_many(halo.grid { q = points }, { pars, pars, pars }), { want, want, want }, ROUNDING)
    local qx, qy = map(points, function(x) return 0.6 * x end), map(points, function(x) return -0.8 * x end)
    near(model:eval(halo.grid { qx = qx, qy = qy }, pars), want, ROUNDING)
  end
end

function TestLimits.test_points_may_come_in_any_order_and_repeat()
  local sorted, pars = { 0.001, 0.01, 0.1, 0.3, 0.9 }, { length = 3000 }
  local order, want = { 5, 1, 3, 3, 2, 5, 1, 4, 1, 1, 1, 1, 1, 1, 1, 1, 5 }, curve("cylinder", sorted, pars)
  local function shuffled(list) return map(order, function(i) return list[i] end) end
  near(curve("cylinder", shuffled(sorted), pars), shuffled(want), 2 * CONVERGED)
end

TestStructureFactors = {}

local wide_q = { 0, 1e-6, 0.003, 0.02, 0.05, 0.07, 0.11, 0.3, 1 }

local function hard_spheres(radius, eta)
  return map(wide_q, function(x) return oracle.hardsphere(x, radius, eta) end)
end

function TestStructureFactors.test_hard_spheres_follow_percus_yevick()
  for _, eta in ipairs { 0, 1e-6, 0.05, 0.3, 0.6, 0.74 } do
    near(curve("hardsphere", wide_q, { radius_effective = 50, volfraction = eta }), hard_spheres(50, eta), ROUNDING)
  end
end

function TestStructureFactors.test_charged_spheres_become_hard_without_charge_or_in_much_salt()
  for _, eta in ipairs { 0.01, 0.2, 0.5 } do
    for _, pars in ipairs { { charge = 0 }, { charge = 1e-9 }, { charge = 0.01, concentration_salt = 5 } } do
      local got = curve("hayter_msa", wide_q, merged(pars, { radius_effective = 50, volfraction = eta }))
      near(got, hard_spheres(50, eta), 1e-7) -- the counter-ions add the charge to 1/S(0)
    end
  end
end

function TestStructureFactors.test_weakly_charged_points_follow_debye_hueckel()
  local radius, eta, charge, bjerrum = 50, 1e-6, 0.5, 167101 / (300 * 80)
  local density = eta / oracle.ball_volume(radius)
  local kappa2 = 4 * math.pi * bjerrum * (charge * density + 2 * 6.022e-4 * 1e-7)
  local points = { 0, 1e-5, 1e-4, 2e-4 }
  local got = curve("hayter_msa", points, { radius_effective = radius, volfraction = eta, charge = charge,
    temperature = 300, dielectconst = 80, concentration_salt = 1e-7 })
  local want = map(points, function(x) return 4 * math.pi * bjerrum * charge ^ 2 * density / (x * x + kappa2) end)
  near(map(got, function(S) return 1 / S - 1 end), want, 0.02) -- kappa times the diameter is 0.01
end

function TestStructureFactors.test_charged_spheres_have_a_physical_solution_everywhere()
  local random, sets = oracle.random(1), {}
  for k = 1, 2000 do
    sets[k] = { radius_effective = random(5, 2000), volfraction = random(1e-5, 0.7), charge = random(1e-3, 200),
      temperature = random(200, 450), concentration_salt = k % 3 == 0 and 0 or random(1e-7, 3),
      dielectconst = random(2, 100) }
  end
  for k, S in ipairs(halo.model("hayter_msa"):eval_many(halo.grid { q = { 0, 0.01, 0.1, 1e3 } }, sets):totable()) do
    local eta, label = sets[k].volfraction, lu.prettystr(sets[k])
    lu.assertTrue(math.min(table.unpack(S)) > 0, label)
    lu.assertTrue(S[1] <= (1 - eta) ^ 4 / (1 + 2 * eta) ^ 2 * (1 + 1e-9), label) -- repulsion only stiffens a fluid
    near(S[4], 1, 1e-4, 0, label) -- S - 1 falls as 1/(q radius)^2
  end
end

function TestStructureFactors.test_charged_spheres_stiffen_smoothly_through_the_onset_of_rescaling()
  local sets = {}
  for k = 1, 800 do sets[k] = { charge = 0.5 * 1.005 ^ k, volfraction = 0.02, concentration_salt = 0.01 } end
  local S = halo.model("hayter_msa"):eval_many(halo.grid { q = { 0 } }, sets):totable()
  for k = 2, #S do
    local ratio = S[k][1] / S[k - 1][1] -- 1/S grows no faster than the square of the charge
    lu.assertTrue(ratio < 1 and ratio > 1.005 ^ -2, "charge " .. sets[k].charge)
  end
end

function TestStructureFactors.test_a_product_is_the_form_factor_times_the_structure_factor()
  for _, beta in ipairs { 0, 1 } do -- which makes no difference to spheres of one size
    local pars = merged(oracle.unit, { radius = 30, volfraction = 0.3, structure_factor_mode = beta })
    local function want(radius)
      return map(wide_q, function(x) return 0.3 * oracle.sphere(x, 30) * oracle.hardsphere(x, radius, 0.3) end)
    end
    near(curve("sphere@hardsphere", wide_q, pars), want(30), ROUNDING)
    pars.radius_effective_mode, pars.radius_effective = 0, 44
    near(curve("sphere@hardsphere", wide_q, pars), want(44), ROUNDING)
  end
end

function TestLimits.test_weakly_charged_spheres_solve_the_closure()
  -- From Newton's method on the Ornstein-Zernike equation itself, with c(r) a polynomial in the core.
  -- sasmodels 1.1.0 gives nearly the curve of hard spheres here.
  local pars = { radius_effective = 370, volfraction = 0.209, charge = 5, temperature = 273, dielectconst = 70 }
  near(curve("hayter_msa", { 0.0004, 0.003, 0.008 }, pars), { 0.11209688, 0.27239833, 1.24997243 }, 1e-7) -- 8 digits
end
