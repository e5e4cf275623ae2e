-- The default tolerance, single precision and other vector widths, on random shapes.
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local merged, near = oracle.merged, support.near

-- Sizes from 5 Ang to `largest`, so that needles and plates are common, and any orientation.
local function random_pars(model, random, largest)
  local pars = { background = 0 }
  for _, p in ipairs(model.parameters) do
    if p.kind == "volume" or p.name == "radius_effective" then
      pars[p.name] = p.name == "radius_cap" and pars.radius * (1 + random(1e-4, 10)) or random(5, largest)
    elseif p.kind == "orientation" then
      pars[p.name] = 360 * math.random() - 180
    elseif p.name == "volfraction" then
      pars[p.name] = random(1e-3, 0.5)
    elseif p.name == "charge" then
      pars.charge, pars.concentration_salt = random(0.1, 200), random(1e-6, 0.5)
    elseif p.name == "sld_shell" then
      pars[p.name] = random(0.2, 8)
    end
  end
  return pars
end

TestTolerance = {}

local function check_tolerance(name, tolerance, grid, rounds, largest, extra)
  local loose <close> = halo.model(name, { tolerance = tolerance })
  local tight <close> = halo.model(name, { tolerance = 1e-12 })
  local random = oracle.random(5)
  for _ = 1, rounds do
    local pars = merged(random_pars(loose, random, largest), extra or {})
    near(loose:eval(grid, pars), tight:eval(grid, pars), tolerance or 1e-6, 0, name .. lu.prettystr(pars))
  end
end

local oriented = { "cylinder", "core_shell_cylinder", "ellipsoid", "parallelepiped", "capped_cylinder" }

function TestTolerance.test_the_average_over_directions_meets_the_default()
  for _, name in ipairs(oriented) do check_tolerance(name, nil, halo.grid.log(1e-4, 0.7, 96), 40, 1500) end
end

function TestTolerance.test_it_meets_other_tolerances()
  for _, name in ipairs(oriented) do
    for _, tolerance in ipairs { 1e-2, 1e-4, 1e-9 } do
      check_tolerance(name, tolerance, halo.grid.log(1e-3, 0.5, 48), 10, 500)
    end
  end
end

function TestTolerance.test_the_mean_amplitude_meets_the_default()
  for _, name in ipairs(oriented) do
    check_tolerance(name .. "@hardsphere", nil, halo.grid.log(1e-3, 0.5, 48), 10, 300, { structure_factor_mode = 1 })
  end
end

function TestTolerance.test_the_integral_over_a_cap_meets_the_default_in_2d()
  check_tolerance("capped_cylinder", nil, halo.grid.square(0.3, 16), 30, 500, { theta_pd = 5, theta_pd_n = 3 })
end

function TestTolerance.test_resolution_meets_the_default()
  for _, name in ipairs { "core_shell_sphere", "cylinder", "ellipsoid" } do
    check_tolerance(name, nil, halo.grid.log(1e-3, 0.3, 30, { dq = 0.002 }), 8, 600)
    check_tolerance(name, nil, halo.grid.log(1e-4, 0.1, 12, { slit_length = 0.1, slit_width = 0.001 }), 4, 600)
    check_tolerance(name, nil, halo.grid.square(0.1, 6, { dq = 0.003, dq_perp = 0.001 }), 4, 600)
  end
end

TestPrecision = {}

-- What f32 promises away from minima.
local SINGLE = 1e-4

-- A point is in a minimum when it is under a tenth of the largest value within `reach` points of it.
local function check_off_minima(got, want, reach, rtol, label)
  got, want = got:totable(), want:totable()
  for i = 1, #want do
    local top = math.max(table.unpack(want, math.max(i - reach, 1), math.min(i + reach, #want)))
    near(got[i], want[i], rtol, want[i] < top / 10 and rtol * top / 10 or 0, ("%s[%d]"):format(label, i))
  end
end

local function check_single(name, options, grid, rtol)
  local single <close> = halo.model(name, merged({ precision = "f32" }, options))
  local double <close> = halo.model(name)
  local random = oracle.random(6)
  for _ = 1, 20 do
    local pars = random_pars(double, random, 200)
    local got = single:eval(grid, pars)
    lu.assertEquals(got.dtype, "f32")
    check_off_minima(got, double:eval(grid, pars), 8, rtol, name .. lu.prettystr(pars))
  end
end

function TestPrecision.test_f32_agrees_with_f64_for_every_model()
  for _, name in ipairs(support.models) do check_single(name, {}, halo.grid.log(1e-3, 0.4, 100), SINGLE) end
end

function TestPrecision.test_f32_agrees_with_f64_with_structure_and_resolution()
  check_single("sphere@hayter_msa", {}, halo.grid.log(1e-3, 0.3, 40, { dq = 0.002 }), 2 * SINGLE) -- two integrals
  check_single("cylinder", {}, halo.grid.log(1e-4, 0.1, 20, { slit_length = 0.1 }), 2 * SINGLE)
end

function TestPrecision.test_f32_agrees_with_f64_in_2d()
  check_single("cylinder", {}, halo.grid.square(0.15, 16), SINGLE)
end

function TestPrecision.test_f32_does_not_lose_a_thin_shell()
  local shell, grid = { sld_core = 6, sld_solvent = 6, background = 0 }, halo.grid.square(0.02, 41)
  for name, sizes in pairs { core_shell_sphere = { radius = 600, thickness = 1 },
    core_shell_ellipsoid = { radius_equat_core = 600, x_core = 1.5, thick_shell = 1, x_polar_shell = 2 } } do
    local pars = merged(shell, sizes)
    local got = halo.model(name, { precision = "f32" }):eval(grid, pars)
    check_off_minima(got, halo.model(name):eval(grid, pars), 8, SINGLE, name)
  end
end

function TestPrecision.test_f32_does_not_lose_digits_in_a_long_sum()
  local pars = { radius_pd = 0.2, radius_pd_n = 500, thickness_pd = 0.2, thickness_pd_n = 500, background = 0 }
  local grid = halo.grid { q = { 0.001, 0.03, 0.2 } }
  local want = halo.model("core_shell_sphere"):eval(grid, pars)
  near(halo.model("core_shell_sphere", { precision = "f32" }):eval(grid, pars), want, SINGLE)
end

function TestPrecision.test_f32_does_not_overflow_for_a_particle_of_ten_microns()
  local pars, grid = { radius = 1e5, radius_pd = 0.1, background = 0 }, halo.grid { q = { 0, 1e-5, 1e-4 } }
  near(halo.model("sphere", { precision = "f32" }):eval(grid, pars), halo.model("sphere"):eval(grid, pars), SINGLE)
end

function TestPrecision.test_f16_stores_the_nearest_half()
  local model, grid = halo.model("sphere", { precision = "f16" }), halo.grid { q = { 0, 0.01, 0.05 } }
  local rows = model:eval_many(grid, { oracle.unit, merged(oracle.unit, { radius = 1000 }) })
  lu.assertEquals({ model.precision, rows.dtype, rows.shape }, { "f16", "f16", { 2, 3 } })
  near(rows[1], oracle.map(grid.q, function(q) return oracle.sphere(q, 50) end), 2 ^ -11)
  lu.assertEquals(rows[2][1], math.huge)
  support.raises({ '"f16"', "expected" }, function()
    halo.fit { data = halo.data { q = grid.q, I = { 3, 2, 1 }, dI = { 1, 1, 1 } },
      model = model, free = { radius = 5 } }
  end)
end

function TestPrecision.test_a_model_that_needs_f64_refuses_less()
  for _, precision in ipairs { "f32", "f16" } do
    support.raises({ "onion", precision, 'precision = "f64"' }, function()
      halo.model("sphere+onion", { precision = precision })
    end)
  end
end

function TestPrecision.test_fast_functions_keep_three_digits()
  -- A GPU's native sine has an absolute error of about 1e-7 |x|.
  check_single("cylinder", { fast = true }, halo.grid.log(1e-3, 0.4, 100), 1e-3)
end

TestVectorWidths = {}

function TestVectorWidths.test_other_widths_give_the_reference_curves()
  local script = support.write("widths.lua", [[
    package.path = "tests/?.lua;tests/support/?.lua;" .. package.path
    local model, checked = halo.model "cylinder", 0
    for _, case in ipairs(require "reference.curves") do
      if case.model == "cylinder" and case.grid.q and case.topic ~= "hard" then
        require("support").near(model:eval(halo.grid(case.grid), case.pars), case.I, 1e-6, 0, case.name)
        checked = checked + 1
      end
    end
    assert(checked > 0)]])
  for _, lanes in ipairs { "1", "8" } do
    local status, _, errors = support.halo({ script }, { env = { HALO_LANES = lanes } })
    lu.assertEquals(status, 0, errors)
  end
end
