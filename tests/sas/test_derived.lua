-- New parameters for a model.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local near, raises = support.near, support.raises
local GRID = halo.grid { q = { 0.005, 0.05, 0.2 } }

local function size(name, default) return { name, "Ang", default, nil, "volume" } end

local MANUAL = support.read "docs/models.md"

local function egg() return support.write("egg.lua", MANUAL:match "```lua spheroid.lua\n(.-)```") end

TestNewParameters = {}

function TestNewParameters.test_the_manuals_example_gives_the_values_of_sasmodels()
  -- From reparameterize of sasmodels 1.1.0, whose fixed rule is converged for so small a particle.
  local model, names = halo.model(egg()), {}
  local pars = { volume = 2e5, aspect = 3, volume_pd = 0.2, volume_pd_n = 15, aspect_pd = 0.1, aspect_pd_n = 7 }
  pars.background = 0
  near(model:eval(GRID, pars), { 184.84049859494783, 67.16217791861361, 0.3715242580700622 }, 1e-6)
  near(model:eval(halo.grid { qx = { 0.03 }, qy = { -0.08 } }, pars), { 1.9408654243314787 }, 1e-10)
  for k = 3, 8 do names[k - 2] = model.parameters[k].name end
  lu.assertEquals(names, { "sld", "sld_solvent", "volume", "aspect", "theta", "phi" })
end

function TestNewParameters.test_radius_modes_carry_over()
  local pars = { volume = oracle.ball_volume(30), radius_effective_mode = 2 }
  near(halo.model(egg() .. "@hardsphere"):parts(GRID, pars).radius_effective, 30, 1e-12)
end

function TestNewParameters.test_factors_still_separate()
  local model = halo.model {
    base = "cylinder", parameters = { size("diameter", 40), size("half", 200), { "contrast", "", 3 } },
    replace = { radius = "diameter / 2", length = "2 * half", sld = "sld_solvent + contrast" },
  }
  near(model:eval(GRID, { diameter_pd = 0.1, half_pd = 0.2 }),
    halo.model "cylinder":eval(GRID, { radius_pd = 0.1, length_pd = 0.2 }), 1e-10)
  -- The engine separates sizes that no factor shares, and that no test of validity joins.
  local physics = require "halo.model.catalogue".recipe(model).members[1].physics
  lu.assertNotStrContains(physics:match " radial%b()", "half")
  lu.assertNotStrContains(physics:match " axial%b()", "diameter")
  lu.assertNotStrContains(physics, " valid(")
end

function TestNewParameters.test_only_an_sld_that_is_linear_in_others_can_be_magnetic()
  local function sphere(sld) return { base = "sphere", parameters = { { "x", "", 0.25 } }, replace = { sld = sld } } end
  local pixel, pars = halo.grid { qx = { 0.03 }, qy = { 0.01 } }, { sld_solvent_M0 = 2, up_frac_i = 0.4 }
  near(halo.model(sphere "-(x - 1) * sld_solvent / 3"):eval(pixel, pars),
    halo.model "sphere":eval(pixel, oracle.merged(pars, { sld = 1.5, sld_M0 = 0.5 })), 1e-12)
  for _, sld in ipairs {
    "sld_solvent + x", "x", "x * (sld_solvent - 1)", "x / sld_solvent", "x * fabs(sld_solvent)",
    "x * sld_solvent * sld_solvent", "x > 0 ? sld_solvent : 1",
  } do
    lu.assertTrue(require "halo.model.catalogue".recipe(halo.model(sphere(sld))).members[1].entry.nuclear_only, sld)
  end
  raises("cannot be magnetic", function() halo.model(sphere "sld_solvent + x"):eval(pixel, pars) end)
end

function TestNewParameters.test_a_negative_size_is_dropped_or_refused()
  local model = halo.model {
    base = "cylinder", parameters = { size("outer", 30) }, replace = { radius = "sqrt(outer - 14) * 5" },
  }
  local mesh = { outer_pd_type = "array", outer_pd_values = { 5, 30 }, outer_pd_weights = { 1, 1 } }
  mesh.length_pd, mesh.length_pd_n = 0.1, 35
  near(model:eval(GRID, mesh), halo.model "cylinder":eval(GRID, { length_pd = 0.1, length_pd_n = 35 }), 1e-10)
  raises({ "outer = 5", "radius >= 0" }, function() model:eval(GRID, { outer = 5 }) end)
  raises({ "aspect = 0", "a finite radius_equatorial" }, function() halo.model(egg()):eval(GRID, { aspect = 0 }) end)
end

function TestNewParameters.test_a_zero_that_divides_nothing_is_valid()
  local model = halo.model {
    base = "sphere", parameters = { size("swelling", 0) }, replace = { radius = "50 / (1 + swelling)" },
  }
  near(model:eval(GRID), halo.model "sphere":eval(GRID), 1e-14)
end

function TestNewParameters.test_the_base_may_be_plain_c_or_have_a_base()
  support.write("ball.lua", MANUAL:match "```lua ball.lua\n(.-)```")
  support.write("wide.lua", [[return { base = "ball.lua", parameters = { { "width", "Ang", 1, nil, "volume" } },
    replace = { radius = "0.5 * width" } }]])
  local model = halo.model {
    base = support.path "wide.lua", parameters = { size("girth", 1) }, replace = { width = "girth / M_PI" },
  }
  near(model:eval(GRID, { girth = 80 * math.pi, background = 0 })[2], 25 * oracle.sphere(0.05, 40), 1e-10)
end

function TestNewParameters.test_vectors_and_a_solvers_constants_carry_over()
  local shells = { base = "core_multi_shell", replace = { radius = "3 * thickness[n - 1] * (n / (n + 1))" } }
  local pars = { n = 2, thickness2 = 17 }
  local expected = halo.model "core_multi_shell":eval(GRID, oracle.merged(pars, { radius = 34 }))
  near(halo.model(shells):eval(GRID, pars), expected, 1e-12)
  local celsius = { base = "hayter_msa", parameters = { { "t", "C", 20 } }, replace = { temperature = "t + 273.15" } }
  near(halo.model(celsius):eval(GRID), halo.model "hayter_msa":eval(GRID, { temperature = 293.15 }), 1e-10)
end

function TestNewParameters.test_a_mistake_is_reported_at_its_line()
  local text = support.read(egg())
  local function mistake(old, new, words)
    local path = support.write("wrong.lua", (text:gsub(old, new, 1)))
    raises(words, function() halo.model(path):eval(GRID) end)
  end
  mistake("ellipsoid", "elipsoid", { "wrong.lua:2:", 'did you mean "ellipsoid"' })
  mistake("ellipsoid", "wrong.lua", "its own base")
  mistake("radius_polar", "radius_pole", { "wrong.lua:9:", 'did you mean "radius_polar"' })
  mistake("aspect %* ", "aspcet * ", { "wrong.lua:9:", 'did you mean "aspect"' })
  mistake("aspect %* ", "sld * ", { "wrong.lua:9:", "an SLD only in an SLD" })
  mistake("aspect %* ", "1; ", { "wrong.lua:9:", "one expression" })
  mistake("aspect %* ", "aspect ^ ", "wrong.lua:9:")
  mistake("3 %* volume", "volume * radius_polar", "depend on itself")
  mistake("3 %* volume", "3", { "wrong.lua:4:", "in one of the expressions" })
  mistake('"aspect"', '"sld"', { "wrong.lua:5:", "the base has not" })
end
