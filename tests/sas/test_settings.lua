-- What a model says of its settings: their distributions, and which of them have no effect.
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local map, near, raises = oracle.map, support.near, support.raises

TestDistribution = {}

function TestDistribution.test_points_and_weights_are_those_of_the_mesh()
  local found = halo.model "sphere":distribution("radius", { radius = 40, radius_pd = 0.5, radius_pd_n = 7 })
  local points, all = oracle.gaussian(40, 20, 7, 0), oracle.gaussian(40, 20, 7)
  local function moment(power)
    local sum = 0
    for _, point in ipairs(points) do sum = sum + point[2] * point[1] ^ power end
    return sum
  end
  lu.assertEquals({ found.name, found.units }, { "radius", "Ang" })
  near(found.points, map(points, function(point) return point[1] end), 1e-14, 1e-14)
  near(found.weights, map(points, function(point) return point[2] end), 1e-14)
  near({ found.number_mean, found.volume_mean, found.mean_volume, found.lost },
    { moment(1), moment(4) / moment(3), 4 / 3 * math.pi * moment(3), all[1][2] }, 1e-13)
end

function TestDistribution.test_auto_has_the_moments_of_the_distribution()
  local model = halo.model "sphere"
  local function auto(type, width)
    return model:distribution("radius", { radius_pd = width, radius_pd_n = "auto", radius_pd_type = type })
  end
  local schulz, lognormal = auto("schulz", 0.3), auto("lognormal", 0.3)
  near({ schulz.number_mean, schulz.volume_mean, schulz.lost }, { 50, 50 * (1 + 3 * 0.09), 0 }, 1e-8)
  near({ lognormal.number_mean, lognormal.volume_mean }, { 50 * math.exp(0.045), 50 * math.exp(3.5 * 0.09) }, 1e-8)
  near(auto("gaussian", 0.5).lost, 0.02275013194818, 1e-8) -- the normal tail beyond 2 sigma
end

function TestDistribution.test_the_volume_is_that_of_the_members_whole_particle()
  local model = halo.model("dab+rods", { members = { rods = "cylinder@hardsphere" } })
  local found = model:distribution("rods_length", { rods_radius = 10, rods_radius_pd = 0.1, rods_radius_pd_n = 3,
    rods_radius_pd_type = "uniform", rods_length_pd_type = "array", rods_length_pd_values = { 100, 300, -5 },
    rods_length_pd_weights = { 3, 1, 1 } })
  near({ found.number_mean, found.volume_mean, found.mean_volume, found.lost },
    { 150, 200, math.pi * 150 * (81 + 100 + 121) / 3, 0.2 }, 1e-14)
end

function TestDistribution.test_an_invalid_shape_has_no_weight()
  local found = halo.model "capped_cylinder":distribution("radius",
    { radius = 20, radius_cap = 21, radius_pd = 0.1, radius_pd_n = 3, radius_pd_type = "uniform" })
  near(found.weights, { 0.5, 0.5, 0 }, 1e-15)
  near({ found.number_mean, found.lost }, { 19, 0 }, 1e-15)
end

function TestDistribution.test_a_long_distribution_has_its_means()
  local found = halo.model "cylinder":distribution("length",
    { length_pd = 0.5, length_pd_n = 2001, length_pd_type = "uniform" })
  near({ found.weights:sum(), found.volume_mean }, { 1, 400 * (1 + 0.25 * 2002 / 6000) }, 1e-12)
end

function TestDistribution.test_an_angle_centres_on_zero_and_no_width_is_one_point()
  local model = halo.model "cylinder"
  near(model:distribution("theta", { theta_pd = 10, theta_pd_n = 3 }).points, { -30, 0, 30 }, 1e-15)
  near({ model:distribution "radius".points, model:distribution "radius".weights }, { { 20 }, { 1 } }, 0)
end

function TestDistribution.test_a_model_without_a_volume_has_no_volume_means()
  local found = halo.model "lamellar":distribution("thickness", { thickness_pd = 0.1, thickness_pd_n = 35 })
  near(found.number_mean, 50, 1e-14)
  lu.assertNil(found.volume_mean or found.mean_volume)
end

function TestDistribution.test_bad_input_is_named()
  local model = halo.model "capped_cylinder"
  raises({ "sld has no distribution", "expected" }, function() model:distribution "sld" end)
  raises({ "radius_pd has no distribution" }, function() model:distribution "radius_pd" end)
  raises({ '"raduis"', '"radius"' }, function() model:distribution "raduis" end)
  raises("expected a string", function() model:distribution() end)
  raises("radius_cap >= radius", function() model:distribution("length", { radius = 50 }) end)
end

TestIdleSettings = {}

---The lines that `code` warns with, where `line` and `plane` are grids.
local function warnings(code)
  local status, _, errors = support.halo { "-e",
    "local line, plane = halo.grid.log(0.01, 0.1, 9), halo.grid.square(0.1, 2)\n" .. code }
  lu.assertEquals(status, 0, errors)
  local names = {}
  for name in errors:gmatch "([%w_]+) has no effect: " do names[#names + 1] = name end
  return names, errors
end

function TestIdleSettings.test_magnetism_needs_a_detector_and_a_moment()
  local names, text = warnings [[
    local model = halo.model "sphere"
    model:eval(line, { sld_M0 = 1, up_phi = 10 })
    model:eval(plane, { up_frac_i = 0.5 })
    model:eval(plane, { sld_solvent_M0 = 1, up_frac_f = 0.5 })]]
  lu.assertEquals(names, { "up_phi", "sld_M0", "up_frac_i" })
  support.contains(text, { "only a 2D grid shows magnetism", "every M0 is 0" })
end

function TestIdleSettings.test_each_is_named_once_for_a_model()
  local names, text = warnings [[
    local model = halo.model "sphere+cylinder@hardsphere"
    for k = 1, 3 do
      model:eval(line, { A_radius_pd_n = 9, B_radius_pd = 0.1, B_radius_pd_n = 1, B_length_pd_type = "schulz",
        B_theta = k, B_phi_pd = k, B_radius_effective = k })
    end
    halo.model "cylinder":eval_many(line, { {}, { theta = 1 }, { theta = 2 } })]]
  lu.assertEquals(names,
    { "A_radius_pd_n", "B_radius_pd", "B_length_pd_type", "B_theta", "B_phi_pd", "B_radius_effective", "theta" })
  support.contains(text, { "2D", "B_radius_effective_mode is 0", "width is 0" })
end

function TestIdleSettings.test_an_entry_beyond_its_count_is_named()
  local names, text = warnings [[
    local model = halo.model "dab+core_multi_shell"
    model:eval(line, { B_n = 2, B_n_pd = 0.1, B_sld4 = 3 })
    model:eval(line, { B_n = 1.6, B_thickness2 = 9, B_thickness3 = 9, B_thickness4_pd = 0.1 })]]
  lu.assertEquals(names, { "B_thickness3", "B_thickness4_pd" })
  support.contains(text, "B_n is only 1.6")
end

function TestIdleSettings.test_a_default_or_a_setting_in_use_draws_none()
  lu.assertEquals(warnings [[
    local model = halo.model "cylinder@hardsphere"
    model:eval(line, { theta = 60, theta_pd = 0, theta_pd_n = 0, radius_effective = 50, radius_pd = 0, radius_pd_n = 35,
      radius_pd_nsigma = 3, radius_pd_type = "gaussian" })
    model:eval(plane, { theta = 5, theta_pd = 5, radius_effective = 9, radius_effective_mode = 0 })]], {})
end

function TestIdleSettings.test_a_fit_is_judged_by_its_result()
  lu.assertEquals(warnings [[
    local I = halo.model "cylinder":eval(line, { radius_pd = 0.1, radius_pd_n = 5 })
    halo.fit { data = halo.data { q = line.q, I = I }, errors = { relative = 0.01 }, model = "cylinder",
      fixed = { radius_pd_n = 5, phi = 1 }, free = { radius_pd = 0 } }]], { "phi" })
end

TestWholeNumbers = {}

function TestWholeNumbers.test_the_parameters_say_which_they_are()
  local names = {}
  for _, p in ipairs(halo.model "core_multi_shell@hardsphere".parameters) do
    names[#names + 1] = p.whole and p.name or nil
  end
  lu.assertEquals(names, { "n", "structure_factor_mode", "radius_effective_mode" })
end

function TestWholeNumbers.test_a_choice_lists_its_labels()
  local choices = {}
  for _, p in ipairs(halo.model "dab+rpa".parameters) do choices[p.name] = p.choices end
  lu.assertEquals(choices,
    { B_case_num = { "C+D", "CD", "B+C+D", "B+CD", "BCD", "A+B+C+D", "A+B+CD", "A+BCD", "AB+CD", "ABCD" } })
end

function TestWholeNumbers.test_a_fit_refuses_to_free_one()
  local data = halo.data { q = { 0.01, 0.02, 0.03 }, I = { 3, 2, 1 }, dI = { 1, 1, 1 } }
  for _, case in ipairs { { "core_multi_shell", "n" }, { "core_multi_shell", "n_pd" },
    { "sphere@hardsphere", "structure_factor_mode" } } do
    raises({ case[2] .. " is free", "whole number" }, function()
      halo.fit { data = data, model = case[1], free = { [case[2]] = 1 } }
    end)
  end
end
