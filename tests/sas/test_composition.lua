-- Sums, products and structure factors, against closed forms and against their members evaluated alone.
local core = require "halo.core"
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local map, merged, near, raises = oracle.map, oracle.merged, support.near, support.raises

local q = halo.grid.log(0.003, 0.3, 13).q:totable()
local line, plane = halo.grid { q = q }, halo.grid.square(0.1, 4)

local function prefixed(prefix, pars)
  local out = {}
  for name, value in pairs(pars) do out[prefix .. "_" .. name] = value end
  return out
end

-- Those before the magnetic ones.
local function names(model)
  return (table.concat(map(model.parameters, function(p) return p.name end), " "):gsub(" up_frac_i .*", ""))
end

local function ball(radius) return { sld = 1, sld_solvent = 0, radius = radius } end

local function lorentz(x, length) return 1 / (1 + (x * length) ^ 2) end

TestExpressions = {}

function TestExpressions.test_products_take_their_letters_first_and_share_a_scale()
  lu.assertEquals(names(halo.model "sphere+dab*lorentz"),
    "scale background C_scale C_sld C_sld_solvent C_radius AB_scale A_cor_length B_cor_length")
  lu.assertEquals(names(halo.model "dab*sphere@hardsphere"), "scale background A_cor_length B_sld B_sld_solvent "
    .. "B_radius B_radius_effective B_volfraction B_structure_factor_mode B_radius_effective_mode")
end

function TestExpressions.test_a_named_member_takes_its_name_and_leaves_the_others_their_letters()
  local model = halo.model("peak*lorentz+bg+dab", { members = { peak = "lorentz@hardsphere", bg = "dab" } })
  lu.assertEquals(model.name, "peak*lorentz+bg+dab")
  lu.assertEquals(names(model), "scale background peak_B_scale peak_cor_length peak_radius_effective peak_volfraction "
    .. "B_cor_length bg_scale bg_cor_length D_scale D_cor_length")
  lu.assertEquals(names(halo.model("p@hardsphere", { members = { p = "dab" } })), names(halo.model "dab@hardsphere"))
end

function TestExpressions.test_spaces_do_not_count()
  lu.assertEquals(halo.model " sphere @ hardsphere + dab * lorentz ".name, "sphere@hardsphere+dab*lorentz")
end

function TestExpressions.test_a_path_reaches_the_finder_whole()
  local function asked(expression, members)
    local list = {}
    core.model(expression, { members = members }, function(name)
      list[#list + 1] = name
      return require "halo.model.catalogue".find(name == "hardsphere" and name or "dab")
    end)
    return list
  end
  lu.assertEquals(asked "./c++/my rod@2.lua", { "./c++/my rod@2.lua" })
  lu.assertEquals(asked "/a+b/rod.lua @ hardsphere+rod.lua", { "/a+b/rod.lua", "hardsphere", "rod.lua" })
  lu.assertEquals(asked("a*b", { a = "x+y.lua", b = "./b.lua@hardsphere" }), { "x+y.lua", "./b.lua", "hardsphere" })
end

function TestExpressions.test_a_bad_expression_is_refused()
  for _, expression in ipairs { "sphere+", "*sphere", "sphere++dab", "sphere+@hardsphere", "dab+hardsphere@sphere" } do
    raises({ '"' .. expression .. '"', "expected" }, function() halo.model(expression) end)
  end
  for words, members in pairs {
    ["member c is not in"] = { a = "dab", c = "dab" },
    ['member a is "dab+dab"'] = { a = "dab+dab" },
    ['named "a b"'] = { ["a b"] = "dab" },
    ["a is 3"] = { a = 3 },
    ["name is 1"] = { "dab" },
    ["members is"] = "dab",
  } do
    raises({ words, "expected" }, function() halo.model("a+dab", { members = members }) end)
  end
  raises("two parameters named a_", function() halo.model("a+a", { members = { a = "dab" } }) end)
  local long = ("a"):rep(40)
  raises("too long", function() halo.model(long .. "+dab", { members = { [long] = "dab" } }) end)
  raises({ '"radius"', '"A_radius"' }, function() halo.model "sphere+dab":eval(line, { radius = 5 }) end)
end

function TestExpressions.test_sixteen_models_are_the_limit()
  local expression, pars = ("lorentz"):rep(16, "+"), { background = 0 }
  for k = 1, 16 do pars[string.char(64 + k) .. "_cor_length"] = k end
  near(halo.model(expression):eval(line, pars), map(q, function(x)
    local sum = 0
    for k = 1, 16 do sum = sum + lorentz(x, k) end
    return sum
  end), 1e-14)
  for _, more in ipairs { "+dab", "@hardsphere" } do
    raises("at most 16", function() halo.model(expression .. more) end)
  end
end

TestMixtures = {}

local mixed = "lorentz+sphere@hardsphere*lorentz+sphere*hardsphere"
local mixed_pars = merged({ scale = 0.3, background = 0.02, E_scale = 4, E_cor_length = 30, AB_scale = 2,
  A_volfraction = 0.25, B_cor_length = 10, CD_scale = 0.5, D_radius_effective = 35, D_volfraction = 0.1 },
  prefixed("A", ball(40)), prefixed("C", ball(25)))

local function mixed_curve(x)
  return 0.3 * (4 * lorentz(x, 30) + 2 * 0.25 * oracle.sphere(x, 40) * oracle.hardsphere(x, 40, 0.25) * lorentz(x, 10)
    + 0.5 * oracle.sphere(x, 25) * oracle.hardsphere(x, 35, 0.1)) + 0.02
end

function TestMixtures.test_a_sum_of_products_has_its_closed_form()
  local model = halo.model(mixed)
  near(model:eval(line, mixed_pars), map(q, mixed_curve), 1e-12)
  near(model:eval(plane, mixed_pars),
    map(plane.qx, function(x, k) return mixed_curve(math.sqrt(x ^ 2 + plane.qy[k] ^ 2)) end), 1e-12)
  near(halo.model(mixed, { precision = "f32" }):eval(line, mixed_pars), map(q, mixed_curve), 1e-4)
end

function TestMixtures.test_resolution_follows_the_product()
  near(halo.model(mixed):eval(halo.grid { q = q, dq = 0.001 }, mixed_pars),
    map(q, function(x) return oracle.pinhole(mixed_curve, x, 0.001, 2) end), 1e-6)
end

function TestMixtures.test_a_product_has_the_fringes_of_all_its_factors()
  -- Nothing here is refined, so the nodes must allow for the sum of the diameters from the start.
  local pars = { background = 0 }
  for k = 1, 6 do pars = merged(pars, prefixed(string.char(64 + k), ball(511))) end
  local function curve(x) return oracle.sphere(x, 511) ^ 6 end
  local model = halo.model(("sphere"):rep(6, "*"))
  near(model:eval(halo.grid { q = { 0.1 }, dq = 0.01 }, pars), { oracle.pinhole(curve, 0.1, 0.01, 200) }, 1e-6)
  near(model:eval(halo.grid { qx = { 0.1 }, qy = { 0 }, dq = 0.0005 }, pars),
    { oracle.pixel(function(x, y) return curve(math.sqrt(x * x + y * y)) end, 0.1, 0, 0.0005, 0.0005) }, 1e-6)
end

local rods = { radius = 12, length = 90, theta = 20, theta_pd = 6, theta_pd_n = 5, length_pd = 0.1, length_pd_n = 4 }
local balls = { radius = 70, radius_pd = 0.15, radius_pd_n = "auto", volfraction = 0.1 }

function TestMixtures.test_each_member_has_its_own_mesh()
  local model = halo.model "cylinder+sphere@hardsphere"
  local pars = merged(prefixed("A", merged(rods, { radius_pd = 0.2, radius_pd_n = "auto" })), prefixed("B", balls))
  for _, grid in ipairs { line, plane, halo.grid { q = { 0.01, 0.1 }, slit_length = 0.05 } } do
    local a = halo.model "cylinder":eval(grid, merged(rods, { radius_pd = 0.2, radius_pd_n = "auto" }))
    local b = halo.model "sphere@hardsphere":eval(grid, merged(balls, { background = 0 }))
    near(model:eval(grid, pars), map(a, function(value, k) return value + b[k] end), 2e-6) -- each is within 1e-6
  end
end

function TestMixtures.test_a_factor_that_is_zero_at_one_point_leaves_the_others()
  local I = halo.model "line*lorentz":eval(halo.grid { q = { 0.25, 0.5 } },
    { A_intercept = 1, A_slope = -4, B_cor_length = 2, background = 0 })
  lu.assertEquals(I:totable(), { 0, -0.5 })
end

function TestMixtures.test_a_row_equals_a_fresh_evaluation_to_the_bit()
  local expression, sets = "cylinder*lorentz+sphere@hardsphere", {
    {}, { A_length = 2000, C_radius = 5 }, { A_length = 10, C_radius = 300, C_structure_factor_mode = 1 },
    merged(prefixed("A", rods), { C_radius_pd = 0.1, C_structure_factor_mode = 2 }), prefixed("C", balls), {},
  }
  for _, widths in ipairs { {}, { dq = 0.002 } } do
    local grid, model, split = halo.grid(merged({ q = q }, widths)), halo.model(expression), halo.model(expression)
    local want = map(sets, function(pars) return halo.model(expression):eval(grid, pars):totable() end)
    core.limit_launches(split, 1e3)
    near(model:eval_many(grid, sets), want, 0)
    near(model:eval_many(grid, { table.unpack(sets, 1, 3) }), { table.unpack(want, 1, 3) }, 0)
    near(map(sets, function(pars) return split:eval(grid, pars) end), want, 0)
  end
end

function TestMixtures.test_a_failure_names_the_members_own_parameters()
  local model = halo.model "sphere+capped_cylinder@hardsphere"
  raises({ "B_radius = 40", "B_radius_cap = 20" },
    function() model:eval(line, { B_radius = 40, B_radius_cap = 20 }) end)
  raises("B_volfraction = 1", function() model:eval(line, { B_volfraction = 1 }) end)
  raises("B_radius is -1", function() model:eval(line, { B_radius = -1 }) end)
  raises({ "not finite", "B_sld = 1e+200" }, function() model:eval(line, { B_sld = 1e200 }) end)
end

function TestMixtures.test_a_fit_finds_the_parameters_of_each_member()
  local x = halo.grid.log(0.005, 0.2, 60).q:totable()
  local I = map(x, function(at) return 0.2 * oracle.sphere(at, 40) + 3 * lorentz(at, 15) end)
  local fit = halo.fit {
    data = halo.data { q = x, I = I }, errors = { relative = 0.02 },
    model = "balls+mesh", members = { balls = "sphere", mesh = "lorentz" },
    fixed = { balls_sld = 1, balls_sld_solvent = 0, background = 0 },
    free = { balls_radius = 35, balls_scale = 0.1, mesh_scale = 1, mesh_cor_length = 20 },
  }
  near(map(fit.names, function(name) return fit.best[name] end), { 0.2, 40, 3, 15 }, 1e-8)
end

function TestMixtures.test_a_form_factors_own_volume_fraction_serves_both_and_counts_once()
  local model = halo.model "vesicle@hardsphere"
  local pars = { radius = 30, thickness = 10, volfraction = 0.1, background = 0 }
  lu.assertEquals(select(2, names(model):gsub("volfraction", "")), 1)
  local P = halo.model "vesicle":eval(line, pars)
  near(model:eval(line, pars), map(q, function(x, k) return P[k] * oracle.hardsphere(x, 40, 0.1 * 64 / 37) end), 1e-12)
end

function TestMixtures.test_a_form_factor_without_radii_takes_radius_effective()
  near(halo.model "lorentz@hardsphere":eval(line, { cor_length = 9, radius_effective = 33, background = 0 }),
    map(q, function(x) return 0.2 * lorentz(x, 9) * oracle.hardsphere(x, 33, 0.2) end), 1e-12)
end

local spread = merged(ball(40), { radius_pd = 0.2, radius_pd_n = 7, volfraction = 0.3, scale = 2, background = 0.5 })

---The mean over those spheres of `fn(radius)`.
local function mean(fn)
  local sum = 0
  for _, point in ipairs(oracle.gaussian(40, 8, 7)) do sum = sum + point[2] * fn(point[1]) end
  return sum
end

local function amplitude(x, radius) return oracle.ball_volume(radius) * oracle.ball(x * radius) end

local function form(x, weight)
  local function square(r) return amplitude(x, r) ^ 2 * (weight and weight(r) or 1) end
  return 0.6e-4 * mean(square) / mean(oracle.ball_volume)
end

local function locally(x) return form(x, function(r) return oracle.hardsphere(x, r, 0.3) end) end

TestLocalMonodisperse = {}

local local_pars = merged(spread, { structure_factor_mode = 2 })

function TestLocalMonodisperse.test_each_size_has_its_own_structure_factor()
  local model = halo.model "sphere@hardsphere"
  near(model:eval(line, local_pars), map(q, function(x) return locally(x) + 0.5 end), 1e-12)
  near(model:eval(halo.grid { q = q, dq = 0.001 }, local_pars),
    map(q, function(x) return oracle.pinhole(locally, x, 0.001, 2) + 0.5 end), 1e-6)
end

function TestLocalMonodisperse.test_it_is_a_sum_of_monodisperse_curves_over_the_valid_shapes()
  local model = halo.model "capped_cylinder@hardsphere"
  local fixed = { length = 50, theta_pd = 5, theta_pd_n = 3, radius_effective_mode = 2, background = 0 }
  for _, grid in ipairs { line, plane } do
    local sum, total = map(grid.q or grid.qx, function() return 0 end), 0
    oracle.each_mesh_point({ { "radius", oracle.gaussian(20, 2, 5) }, { "radius_cap", oracle.gaussian(22, 2.2, 4) } },
      function(sizes, weight)
        local r, R = sizes.radius, sizes.radius_cap
        if R < r then return end
        local height = R - math.sqrt(R * R - r * r)
        weight = weight * math.pi * (r * r * 50 + height * (r * r + height * height / 3))
        for k, I in ipairs(model:eval(grid, merged(fixed, sizes)):totable()) do sum[k] = sum[k] + weight * I end
        total = total + weight
      end)
    near(model:eval(grid, merged(fixed, { radius = 20, radius_pd = 0.1, radius_pd_n = 5, radius_cap = 22,
      radius_cap_pd = 0.1, radius_cap_pd_n = 4, structure_factor_mode = 2 })),
      map(sum, function(value) return value / total end), 1e-6)
  end
end

function TestLocalMonodisperse.test_hollow_particles_all_see_the_volume_fraction_of_the_whole()
  local function wall(r) return oracle.ball_volume(r + 10) - oracle.ball_volume(r) end
  local crowding = 0.1 * mean(function(r) return oracle.ball_volume(r + 10) end) / mean(wall)
  local pars = merged(local_pars, { thickness = 10, volfraction = 0.1, scale = 1, background = 0 })
  near(halo.model "vesicle@hardsphere":eval(line, pars), map(q, function(x)
    return 1e-5 / mean(wall) * mean(function(r)
      return (amplitude(x, r + 10) - amplitude(x, r)) ^ 2 * oracle.hardsphere(x, r + 10, crowding)
    end)
  end), 1e-11)
end

function TestLocalMonodisperse.test_it_holds_within_sums_and_products()
  local member = merged(local_pars)
  member.scale, member.background = nil, nil
  local pars = merged(prefixed("A", member), prefixed("B", member), prefixed("D", member),
    { AB_scale = 4, C_cor_length = 7, D_scale = 2, background = 0.5 })
  near(halo.model "sphere@hardsphere*sphere@hardsphere+lorentz+sphere@hardsphere":eval(line, pars),
    map(q, function(x) return locally(x) ^ 2 + lorentz(x, 7) + locally(x) + 0.5 end), 1e-12)
end

function TestLocalMonodisperse.test_auto_converges_to_the_integral()
  local pars = merged(local_pars, { radius_pd_n = "auto", radius_pd_type = "uniform", background = 0 })
  near(halo.model "sphere@hardsphere":eval(line, pars), map(q, function(x)
    local function weighted(r) return amplitude(x, r) ^ 2 * oracle.hardsphere(x, r, 0.3) end
    return 0.6e-4 * oracle.integral(weighted, 32, 48, 4) / oracle.integral(oracle.ball_volume, 32, 48, 1)
  end), 1e-6)
end

function TestLocalMonodisperse.test_a_fit_finds_the_width()
  local I = map(q, function(x) return locally(x) + 0.5 end)
  local fit = halo.fit { data = halo.data { q = q, I = I }, errors = { relative = 0.02 }, model = "sphere@hardsphere",
    fixed = local_pars, free = { radius = 38, radius_pd = 0.15, volfraction = 0.25 } }
  near({ fit.best.radius, fit.best.radius_pd, fit.best.volfraction }, { 40, 0.2, 0.3 }, 1e-8)
end

TestParts = {}

function TestParts.test_the_parts_of_a_structure_factor_have_their_closed_forms()
  local model, pars = halo.model "sphere@hardsphere", merged(spread, { structure_factor_mode = 1 })
  local parts = model:parts(line, pars)
  near(parts.I, model:eval(line, pars), 0)
  near(parts.P, map(q, function(x) return form(x) end), 1e-12)
  near(parts.S, map(q, function(x) return oracle.hardsphere(x, 40, 0.3) end), 1e-12)
  near(parts.beta, map(q, function(x)
    return mean(function(r) return amplitude(x, r) end) ^ 2 / mean(function(r) return amplitude(x, r) ^ 2 end)
  end), 1e-12, 1e-15)
  near({ parts.radius_effective, parts.volfraction_effective }, { 40, 0.3 }, 1e-14)
  near(model:parts(line, local_pars).S, map(q, function(x) return locally(x) / form(x) end), 1e-12)
end

function TestParts.test_the_effective_values_are_those_that_s_is_given()
  local model, pars = halo.model "vesicle@hardsphere", { radius = 30, thickness = 10, volfraction = 0.1 }
  local parts = model:parts(line, pars)
  near({ parts.radius_effective, parts.volfraction_effective }, { 40, 0.1 * 64 / 37 }, 1e-14)
  parts = model:parts(line, merged(pars, { radius_effective_mode = 0, radius_effective = 9 }))
  lu.assertEquals(parts.radius_effective, 9)
end

function TestParts.test_a_part_that_does_not_apply_is_absent()
  lu.assertItemsEquals(require "halo.util.check".sorted_keys(halo.model "sphere":parts(line)), { "I", "shell_volume",
    "volume" })
  lu.assertNil(halo.model "lorentz@hardsphere":parts(line).beta)
  local parts = halo.model "sphere@hardsphere":parts(plane, { background = 0 })
  lu.assertNil(parts.beta)
  near(parts.I, map(parts.P, function(P, k) return P * parts.S[k] end), 1e-14)
end

function TestParts.test_members_add_and_multiply_to_the_curve()
  local parts = halo.model(mixed):parts(line, mixed_pars)
  local m = parts.members
  near(map(q, function(_, k) return m.E.I[k] + m.A.I[k] * m.B.I[k] + m.C.I[k] * m.D.I[k] + 0.02 end), parts.I, 1e-14)
  near(m.E.I, map(q, function(x) return 1.2 * lorentz(x, 30) end), 1e-14)
  near(m.D.I, map(q, function(x) return oracle.hardsphere(x, 35, 0.1) end), 1e-12)
  near(m.A.S, map(q, function(x) return oracle.hardsphere(x, 40, 0.25) end), 1e-12)
  lu.assertNil(m.C.S)
end

function TestParts.test_each_part_has_the_grids_resolution()
  local parts = halo.model "sphere@hardsphere":parts(halo.grid { q = q, dq = 0.001 }, spread)
  for name, curve in pairs { P = form, S = function(x) return oracle.hardsphere(x, 40, 0.3) end } do
    near(parts[name], map(q, function(x) return oracle.pinhole(curve, x, 0.001, 2) end), 1e-6, 0, name)
  end
end

function TestParts.test_a_failure_raises()
  raises("volfraction = 1", function() halo.model "sphere@hardsphere":parts(line, { volfraction = 1 }) end)
end
