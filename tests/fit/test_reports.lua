-- Faults that users of other scattering programs have reported. The values are from closed forms and fine quadrature.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local near = support.near

local function curve(model, grid, pars)
  pars.background = 0
  return halo.model(model):eval(halo.grid(grid), pars):totable()
end

TestReports = {}

function TestReports.test_a_smeared_point_does_not_depend_on_its_neighbours()
  near(curve("power_law", { q = { 0.02 }, dq = 0.002 }, { power = 4 })[1], 6849592.5532, 1e-6, 0)
  near(curve("power_law", { q = { 0.01, 0.02, 0.1 }, dq = 0.002 }, { power = 4 })[2], 6849592.5532, 1e-6, 0)
end

function TestReports.test_a_row_without_a_width_leaves_the_others_smeared()
  near(curve("power_law", { q = { 0.01, 0.02 }, dq = { 0, 0.002 } }, { power = 4 }), { 1e8, 6849592.5532 }, 1e-6, 0)
end

function TestReports.test_a_long_slit_needs_no_more_points()
  local got = curve("lorentz", { q = { 0.001, 0.01 }, slit_length = 0.117 }, { cor_length = 100 })
  near(got, { 0.126302560428, 0.087663528621 }, 1e-6, 0)
end

function TestReports.test_a_sesans_point_does_not_depend_on_its_neighbours()
  for _, xi in ipairs { { 1000 }, { 1000, 5000 } } do
    near(curve("sphere", { xi = xi }, { radius = 1000, scale = 0.1 })[1], -0.241142038097, 1e-5, 0)
  end
end

function TestReports.test_a_wide_lognormal_keeps_its_tail()
  local pars = { radius = 50, radius_pd = 0.5, radius_pd_type = "lognormal", radius_pd_n = "auto" }
  near(curve("sphere", { q = { 1e-9 } }, pars)[1], 25e-4 * 4 / 3 * math.pi * 50 ^ 3 * math.exp(13.5 * 0.25), 1e-5, 0)
end

function TestReports.test_a_width_alone_takes_effect()
  local function mean(fn)
    return oracle.integral(function(r) return math.exp(-((r - 50) / 10) ^ 2 / 2) * r ^ 3 * fn(r) end, 0, 140, 20)
  end
  local want = 25 * mean(function(r) return oracle.sphere(0.09, r) end) / mean(function() return 1 end)
  near(curve("sphere", { q = { 0.09 } }, { radius = 50, radius_pd = 0.2 })[1], want, 1e-6, 0)
end

function TestReports.test_a_charged_sphere_has_a_value_at_every_charge()
  for charge = 2, 200, 9 do
    local got = curve("hayter_msa", { q = { 0.001, 2 } }, {
      radius_effective = 20, volfraction = 0.001, concentration_salt = 0.001, temperature = 298, dielectconst = 78,
      charge = charge,
    })
    lu.assertTrue(got[1] > 0 and got[1] < 1)
    near(got[2], 1, 0.01, 0)
  end
end

function TestReports.test_a_vesicle_with_no_core_is_a_sphere()
  local pars = { radius = 0, thickness = 40, sld = 1, sld_solvent = 6, volfraction = 0.2 }
  near(curve("vesicle@hardsphere", { q = { 0.03 } }, pars)[1], 31.531437218259, 1e-9, 0)
end
