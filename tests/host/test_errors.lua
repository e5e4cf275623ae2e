-- Bad input gets an error that names the value and what was expected, at the user's own line.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local NAN, INF = 0 / 0, math.huge

local function refuses(words, fn)
  local message = support.raises(words, fn)
  lu.assertStrMatches(message, "tests/host/test_errors%.lua:%d+: .*")
end

local function refuses_pars(name, cases, fields)
  local model, grid = halo.model(name), halo.grid(fields or { q = { 0.01, 0.1 } })
  for _, case in ipairs(cases) do
    refuses({ table.unpack(case, 2) }, function() model:eval(grid, case[1]) end)
  end
end

TestBadInput = {}

function TestBadInput.test_a_misspelt_name_suggests_the_nearest()
  refuses({ '"spere"', '"sphere"' }, function() halo.model "spere" end)
  refuses({ '"hardsfere"', '"hardsphere"' }, function() halo.model "sphere@hardsfere" end)
  refuses({ '"precison"', '"precision"' }, function() halo.model("sphere", { precison = "f32" }) end)
  refuses({ '"slit_lenght"', '"slit_length"' }, function() halo.grid { q = { 1 }, slit_lenght = 1 } end)
  refuses({ '"dQ"', '"dq"' }, function() halo.grid.log(0.1, 1, 5, { dQ = 1 }) end)
  local grid = halo.grid { q = { 1 } }
  refuses({ '"cutof"', '"cutoff"' }, function() halo.model("sphere"):eval(grid, {}, { cutof = 0 }) end)
  refuses_pars("sphere", {
    { { raduis = 5 }, '"raduis"', '"radius"' },
    { { radius_pd_nsigmas = 5 }, '"radius_pd_nsigma"' },
    { { radius_pd_type = "shulz" }, '"shulz"', '"schulz"' },
    { { sld_pd = 0.1 }, '"sld_pd"' },
  })
end

function TestBadInput.test_a_bad_model_or_option_is_refused()
  for _, expression in ipairs { "", "sphere@", "@hardsphere", "sphere@cylinder", "hardsphere@hardsphere",
    "sphere@hardsphere@hardsphere", "sphere cylinder" } do
    refuses({ '"' .. expression .. '"', "expected" }, function() halo.model(expression) end)
  end
  refuses({ "model", "expected a string" }, function() halo.model() end)
  refuses("unknown model", function() halo.model(("x"):rep(5000)) end)
  refuses({ "precision", "double" }, function() halo.model("sphere", { precision = "double" }) end)
  for _, tolerance in ipairs { 0, -1, 1, NAN, "tight" } do
    refuses({ "tolerance is", "expected" }, function() halo.model("sphere", { tolerance = tolerance }) end)
  end
  for _, cutoff in ipairs { -1, 1, NAN, "none" } do
    refuses({ "cutoff is", "expected" }, function()
      halo.model("sphere"):eval(halo.grid { q = { 1 } }, {}, { cutoff = cutoff })
    end)
  end
end

function TestBadInput.test_a_bad_value_is_named()
  refuses_pars("sphere", {
    { { radius = -3 }, "radius is -3", "expected >= 0" },
    { { radius = NAN }, "radius is nan", "expected a finite number" },
    { { sld = INF }, "sld is inf", "expected a finite number" },
    { { background = NAN }, "background is nan" },
    { { radius = "50" }, 'radius is "50"', "expected" },
    { { radius = { 50 } }, "radius is a table", "expected a number" },
    { { radius = false }, "radius is false", "expected a number" },
    { { 50 }, "name is 1", "expected a string" },
    { 50, "is 50", "expected a table" },
  })
end

function TestBadInput.test_a_bad_distribution_is_named()
  local function array(values, weights)
    return { radius_pd_type = "array", radius_pd_values = values, radius_pd_weights = weights }
  end
  refuses_pars("cylinder", {
    { { radius_pd = -0.1 }, "radius_pd is -0.1", "expected" },
    { { radius_pd = NAN }, "radius_pd is nan", "expected" },
    { { radius_pd_n = 2.5 }, "radius_pd_n is 2.5", "whole number" },
    { { radius_pd_n = -1 }, "radius_pd_n is -1", "whole number" },
    { { radius_pd_n = "many" }, '"many"', '"auto"' },
    { { radius_pd_nsigma = 0 }, "radius_pd_nsigma is 0", "expected" },
    { array(), "radius_pd_values", "expected" },
    { array({ 1, 2 }, { 1 }), "radius_pd_values has 2", "radius_pd_weights 1" },
    { array({ 1, NAN }, { 1, 1 }), "radius_pd_values[2] is nan", "expected" },
    { array({ 1, 2 }, { 1, -1 }), "radius_pd_weights[2] is -1", "expected" },
    { array({ 1, 2 }, { 0, 0 }), "radius", "no point" },
    { array({ -1, -2 }, { 1, 1 }), "radius", "no point" },
    { { radius_pd_values = { 1 }, radius_pd_weights = { 1 } }, "radius_pd_type", '"array"' },
  })
  refuses_pars("cylinder", { { { theta_pd = 5, theta_pd_type = "schulz" }, "theta_pd_type", "schulz" } },
    { qx = { 0.1 }, qy = { 0.1 } })
end

function TestBadInput.test_an_invalid_geometry_is_named()
  refuses_pars("capped_cylinder", {
    { { radius = 40, radius_cap = 20 }, "radius = 40", "radius_cap = 20", "expected radius_cap >= radius" },
    { { radius = 40, radius_cap = 20, radius_pd = 0.01, length_pd = 0.1 }, "expected radius_cap >= radius" },
  })
  refuses({ "cutoff is 0.5", "expected" }, function()
    halo.model("sphere"):eval(halo.grid { q = { 0.1 } }, { radius_pd = 0.1, radius_pd_n = 35 }, { cutoff = 0.5 })
  end)
end

function TestBadInput.test_an_impossible_fluid_is_named()
  refuses_pars("sphere@hardsphere", {
    { { volfraction = 1 }, "volfraction = 1", "expected" },
    { { volfraction = -0.1 }, "volfraction = -0.1", "expected" },
    { { radius_effective = -5 }, "radius_effective is -5", "expected >= 0" },
    { { radius_effective_mode = 2 }, "radius_effective_mode is 2", "0 to 1" },
    { { structure_factor_mode = 0.5 }, "structure_factor_mode is 0.5", "0 to 2" },
  })
  refuses_pars("sphere@hardsphere", { { { structure_factor_mode = 1 }, "structure_factor_mode", "2D" } },
    { qx = { 0.1 }, qy = { 0.1 } })
  refuses_pars("hayter_msa", {
    { { temperature = 0 }, "temperature = 0", "expected" },
    { { concentration_salt = -1 }, "concentration_salt = -1", "expected" },
    { { dielectconst = -1 }, "dielectconst = -1", "expected" },
  })
end

function TestBadInput.test_work_beyond_a_limit_is_refused()
  refuses_pars("cylinder", {
    { { radius_pd = 0.1, radius_pd_n = 1e5, length_pd = 0.1, length_pd_n = 1e5 }, "10000000000 points", "limit" },
    { { length = 1e12 }, "1e+12 Ang", "expected" },
    { { sld = 1e200 }, "not finite", "sld = 1e+200" },
  })
  refuses_pars("sphere", { { { radius = 1e8 }, "resolution", "too wide" } }, { q = { 0.1 }, dq = 0.05 })
  refuses_pars("cylinder", { { { length = 1e6 }, "resolution", "too wide" } }, { qx = { 0.1 }, qy = { 0 }, dq = 0.05 })
end

function TestBadInput.test_extreme_values_give_a_finite_curve_or_an_error()
  local grids = { halo.grid { q = { 0, 0.01, 0.3 } }, halo.grid { q = { 0.01, 0.3 }, dq = 0.001 } }
  for _, name in ipairs { "sphere@hayter_msa", "core_shell_cylinder@hardsphere", "capped_cylinder", "ellipsoid" } do
    local model <close> = halo.model(name)
    for _, p in ipairs(model.parameters) do
      for _, key in ipairs { p.name, p.kind == "volume" and p.name .. "_pd" or nil } do
        for _, value in ipairs { 0, 5e-324, 1e-300, 1e-40, 1e40, 1e300, 1.7e308, -1e300 } do
          for _, grid in ipairs(grids) do
            local ok, I = pcall(model.eval, model, grid, { [key] = value })
            lu.assertTrue(not ok or I:min() > -INF and I:max() < INF, ("%s, %s = %g"):format(name, key, value))
          end
        end
      end
    end
  end
end

function TestBadInput.test_eval_many_says_which_set_is_bad()
  local model, grid = halo.model "capped_cylinder", halo.grid { q = { 0.1 } }
  refuses({ "set 2", "radius = 40" }, function() model:eval_many(grid, { {}, { radius = 40 }, { radius = 50 } }) end)
  refuses({ "set 3", "radius is -3" }, function() model:eval_many(grid, { {}, {}, { radius = -3 } }) end)
  refuses("list", function() model:eval_many(grid, {}) end)
  refuses("list", function() model:eval_many(grid, { radius = 5 }) end)
end

function TestBadInput.test_a_bad_grid_is_named()
  for _, case in ipairs {
    { {}, "q", "qx" },
    { { q = {} }, "q is empty" },
    { { q = { 0.1, NAN } }, "q[2] is nan", "expected" },
    { { q = { 0.1, INF } }, "q[2] is inf", "expected" },
    { { q = { -0.1 } }, "q[1] is -0.1", ">= 0" },
    { { q = { 0.1, "0.2" } }, 'q[2] is "0.2"', "expected a number" },
    { { q = { [1] = 0.1, [3] = 0.3 } }, "q", "gap" },
    { { q = { 0.1, 0.2 }, dq = { 0.01 } }, "dq has 1", "expected 2" },
    { { q = { 0.1, 0.2 }, dq = {} }, "dq has 0", "expected 2" },
    { { q = { 0.1 }, dq = -1 }, "dq", "-1", ">= 0" },
    { { q = { 0.1 }, dq = 0.01, slit_length = 0.1 }, "dq", "slit" },
    { { q = { 0.1 }, dq_perp = 0.01 }, "dq_perp", "2D" },
    { { qx = { 0.1, 0.2, 0.3 }, qy = { 0.1, 0.2 } }, "qy has 2", "expected 3" },
    { { qx = { 0.1 } }, "qy" },
    { { q = { 0.1 }, qx = { 0.1 }, qy = { 0.1 } }, "either" },
    { { qx = { 0.1 }, qy = { 0.1 }, slit_length = 0.1 }, "slit", "1D" },
  } do
    refuses({ table.unpack(case, 2) }, function() halo.grid(case[1]) end)
  end
  refuses({ "qmin is 0", "> 0" }, function() halo.grid.log(0, 1, 5) end)
  refuses({ "qmax is 0.1", "qmin" }, function() halo.grid.linear(1, 0.1, 5) end)
  refuses({ "0 points", "expected" }, function() halo.grid.log(0.1, 1, 0) end)
  refuses({ "n is 2.5", "whole" }, function() halo.grid.log(0.1, 1, 2.5) end)
  refuses({ "n is 100000", "expected" }, function() halo.grid.square(0.1, 1e5) end)
  refuses({ "grid is a table", "halo.grid" }, function() halo.model("sphere"):eval { 0.1, 0.2 } end)
end

function TestBadInput.test_a_closed_object_says_so()
  local model, grid, buffer = halo.model "sphere", halo.grid { q = { 0.1 } }, halo.host:buffer("f64", { 0.1 })
  for _, object in ipairs { grid, buffer, grid, buffer } do object:close() end
  refuses("Grid is closed", function() model:eval(grid) end)
  refuses("Buffer is closed", function() halo.grid { q = buffer } end)
  refuses("Buffer is closed", function() return buffer[1] end)
  model:close()
  refuses("Model is closed", function() model:eval(halo.grid { q = { 0.1 } }) end)
  lu.assertEquals(tostring(model), "closed Model")
end

function TestBadInput.test_a_dot_in_place_of_a_colon_is_explained()
  refuses("colon", function() halo.model("sphere").eval(halo.grid { q = { 0.1 } }) end)
end

function TestBadInput.test_an_unknown_device_lists_the_known()
  refuses({ '"abacus"', halo.devices()[1].name }, function() halo.device "abacus" end)
  refuses({ '"abacus"', "expected" }, function() halo.model("sphere", { device = "abacus" }) end)
  refuses("expected", function() halo.device(#halo.devices() + 1) end)
  local status, _, errors = support.halo({ "-e", "halo.device()" }, { env = { HALO_DEVICE = "abacus" } })
  lu.assertEquals(status, 1)
  support.contains(errors, { "abacus", "HALO_DEVICE" })
end

function TestBadInput.test_a_machine_without_opencl_is_told_what_to_install()
  local code = "halo.model('sphere', { precision = 'f32' }):eval(halo.grid { q = { 0.1 } })"
  local env = support.without_opencl()
  for kernels, words in pairs { [""] = "OpenCL", opencl = "no OpenCL device" } do
    env.HALO_CPU_KERNELS = kernels
    local status, _, errors = support.halo({ "-e", code }, { env = env })
    lu.assertEquals(status, 1)
    support.contains(errors, { words, "PoCL" })
  end
end

function TestBadInput.test_an_overflow_is_not_blamed_on_the_next_call()
  -- The larger sphere is first launched within the smaller one's bounds, over the infinities left behind.
  local model, grid = halo.model "sphere@hardsphere", halo.grid { q = { 0.01, 0.1 } }
  model:eval(grid, { radius = 10 })
  support.raises("not finite", function() model:eval(grid, { radius = 10, sld = 1e200 }) end)
  local fresh = halo.model "sphere@hardsphere":eval(grid, { radius = 500 })
  lu.assertEquals(model:eval(grid, { radius = 500 }):totable(), fresh:totable())
end

function TestBadInput.test_a_device_without_f64_names_the_way_out()
  local function run(options)
    local code = 'print(halo.model("sphere", { %s }):eval(halo.grid { q = { 0 } }, { background = 0 })[1])'
    local env = { HALO_CPU_KERNELS = "opencl" }
    return support.run({ support.build .. "/tests/pretend", "single", code:format(options) }, { env = env })
  end
  for _, options in ipairs { "", "device = 1" } do
    local status, _, errors = run(options)
    lu.assertEquals(status, 1)
    support.contains(errors, { "f64", 'precision = "f32"' })
  end
  local _, output = run 'precision = "f32"'
  support.near(tonumber(output), 25e-4 * 4 / 3 * math.pi * 50 ^ 3, 1e-6, 0) -- a few roundings in f32
end
