-- Large isotropic patterns, which are read off a table of |q|. Small ones are computed pixel by pixel.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

TestRadialTable = {}

local function kernels_of(fn)
  local names = {}
  for _, kernel in ipairs(halo.profile(fn).kernels) do names[kernel.name] = true end
  return names
end

---Every so many pixels of a pattern, and the same ones alone.
local function sampled(name, pars, side, widths)
  local model, grid = halo.model(name, { device = "cpu" }), halo.grid.square(0.3, side, widths)
  local I, few, got = nil, { qx = {}, qy = {}, dq = widths and widths.dq }, {}
  local tabulated = kernels_of(function() I = model:eval(grid, pars):totable() end).interpolate
  local qx, qy = grid.qx:totable(), grid.qy:totable()
  for k = (#grid + 1) // 2 % 151, #grid, 151 do
    few.qx[#got + 1], few.qy[#got + 1], got[#got + 1] = qx[k], qy[k], I[k]
  end
  return got, model:eval(halo.grid(few), pars):totable(), tabulated, few
end

function TestRadialTable.test_it_follows_the_closed_form_to_the_centre()
  local pars = { sld = 1, sld_solvent = 0, background = 0.25, radius_pd_type = "array" }
  pars.radius_pd_values, pars.radius_pd_weights = { 90, 200 }, { 1, 1 }
  local got, _, tabulated, few = sampled("sphere", pars, 129)
  lu.assertTrue(tabulated)
  local want = oracle.map(few.qx, function(qx, k)
    local q, small, large = math.sqrt(qx ^ 2 + few.qy[k] ^ 2), oracle.ball_volume(90), oracle.ball_volume(200)
    return (oracle.sphere(q, 90) * small + oracle.sphere(q, 200) * large) / (small + large) + 0.25
  end)
  support.near(got, want, 1e-7)
end

function TestRadialTable.test_it_agrees_with_single_pixels()
  for _, case in ipairs {
    { "sphere@hardsphere", { radius_pd = 0.1, background = 0 }, 129 },
    { "lamellar_stack_caille", { thickness_pd = 0.1, background = 0 }, 256 },
    { "sphere+lorentz", { A_radius = 100, background = 0 }, 64, { dq = 0.004 } },
    { "peak_lorentz", { peak_hwhm = 5e-4, background = 0 }, 64, { dq = 0.004 } },
  } do
    local got, want, tabulated = sampled(table.unpack(case))
    lu.assertTrue(tabulated, case[1])
    support.near(got, want, 1e-6, 0, case[1])
  end
end

function TestRadialTable.test_a_corner_does_without()
  local got, want, tabulated = sampled("guinier_porod", { background = 0, s = 0 }, 64, { dq = 0.004 })
  lu.assertNil(tabulated)
  support.near(got, want, 1e-6)
end

function TestRadialTable.test_a_fit_finds_the_truth_through_it()
  local model, grid = halo.model "sphere", halo.grid.square(0.1, 96)
  local I = model:eval_many(grid, { { radius = 61, radius_pd = 0.13 }, { radius = 30 } }):totable()[1]
  local data = halo.data { qx = grid.qx, qy = grid.qy, I = I }
  local fit = halo.fit { data = data, model = model, free = { radius = 55, radius_pd = 0.1 },
    errors = { relative = 0.1 } }
  support.near({ fit.best.radius, fit.best.radius_pd }, { 61, 0.13 }, 1e-5)
end
