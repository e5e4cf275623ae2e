-- Magnetic moments and polarised beams, against closed forms and against sums of plain curves.
local core = require "halo.core"
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local merged, near = oracle.merged, support.near

local EXACT = 1e-11 -- the same terms in another order

local qx, qy = { 0.01, 0, -0.02, 0.013, 0.03 }, { 0, 0.02, 0.02, -0.04, 0.007 }
local grid = halo.grid { qx = qx, qy = qy }

local function each_point(fn)
  local values = {}
  for k = 1, #qx do values[k] = fn(qx[k], qy[k], k) end
  return values
end

-- A sphere of 50 Ang and unit contrast.
local function ball(x, y)
  local u = 50 * math.sqrt(x * x + y * y)
  return 1e-4 * 4 / 3 * math.pi * 50 ^ 3 * (3 * (math.sin(u) - u * math.cos(u)) / u ^ 3) ^ 2
end

-- Nuclear contrast 3, and a moment of 2 along x, which is the default polarisation.
local saturated = { background = 0, sld = 4, sld_solvent = 1, sld_M0 = 2, sld_mtheta = 90 }

local function unit(theta, phi)
  theta, phi = math.rad(theta), math.rad(phi)
  return { math.sin(theta) * math.cos(phi), math.sin(theta) * math.sin(phi), math.cos(theta) }
end

local function dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end

-- The definition, from curves with no moment, one pixel at a time.
local function by_definition(model, pars, moments, i, f, theta, phi)
  local flip = i * (1 - f) + (1 - i) * f
  local channels = { { (1 - i) * (1 - f), 1, unit(180 + theta, phi) }, { i * f, 1, unit(theta, phi) },
    { flip, 0, unit(90, phi + 90) }, { flip, 0, unit(theta + 90, phi) } }
  return each_point(function(x, y)
    local pixel <close>, length, sum = halo.grid { qx = { x }, qy = { y } }, math.sqrt(x * x + y * y), 0
    local along = { x / length, y / length, 0 }
    for _, channel in ipairs(channels) do
      local weight, nuclear, axis = table.unpack(channel)
      local seen = {}
      for name, moment in pairs(moments) do
        local M = unit(moment[2], moment[3])
        seen[name] = nuclear * pars[name] + moment[1] * (dot(axis, M) - dot(axis, along) * dot(along, M))
      end
      sum = sum + weight * model:eval(pixel, merged(pars, seen))[1] / math.max(f, 1 - f)
    end
    return sum
  end)
end

-- Gives each SLD a random value and moment.
local function check_definition(expression, given)
  math.randomseed(6)
  local model <close>, pars, moments = halo.model(expression), merged(given, { background = 0 }), {}
  local magnetic = { up_frac_i = 0.2, up_frac_f = 0.7, up_theta = 65, up_phi = -20 }
  for _, p in ipairs(model.parameters) do
    if p.kind == "sld" and not p.name:match "[3-9]$" and not p.name:match "10$" then
      local moment = { 3 * math.random(), 180 * math.random(), 360 * math.random() }
      pars[p.name], moments[p.name] = 6 * math.random(), moment
      magnetic[p.name .. "_M0"], magnetic[p.name .. "_mtheta"], magnetic[p.name .. "_mphi"] = table.unpack(moment)
    end
  end
  near(model:eval(grid, merged(pars, magnetic)), by_definition(model, pars, moments, 0.2, 0.7, 65, -20), EXACT, 0,
    expression)
end

TestMagnetism = {}

function TestMagnetism.test_a_saturated_sphere_has_the_four_textbook_cross_sections()
  local model <close> = halo.model "sphere"
  for _, case in ipairs {
    { 0, 0, function(s) return (3 - 2 * s) ^ 2 end },
    { 1, 1, function(s) return (3 + 2 * s) ^ 2 end },
    { 0, 1, function(s) return 4 * s * (1 - s) end },
    { 7, -1, function(s) return 4 * s * (1 - s) end }, -- clamped to 1 and 0
    { 0.5, 0.5, function(s) return 9 + 4 * s end },
  } do
    local want = each_point(function(x, y) return case[3](y * y / (x * x + y * y)) * ball(x, y) end)
    near(model:eval(grid, merged(saturated, { up_frac_i = case[1], up_frac_f = case[2] })), want, EXACT, 1e-20)
  end
end

function TestMagnetism.test_its_parameters_are_a_kind_that_the_page_of_a_model_only_mentions()
  local parameters = halo.model "sphere".parameters
  lu.assertEquals(parameters[#parameters],
    { name = "sld_solvent_mphi", units = "degrees", default = 0, limits = { -360, 360 }, kind = "magnetic" })
  local _, page = support.halo { "models", "onion" }
  support.contains(page, { "NAME_M0", "up_frac_i" })
  lu.assertNotStrContains(page, "sld_core_M0")
end

function TestMagnetism.test_resolution_follows_the_direction_of_q_near_the_beam()
  -- A small sphere has no pattern but that of the direction, cos^2 = (1 + Re(z/conj(z)))/2. Round a ring of
  -- radius r < q about (q, 0), z/conj(z) has the mean 1 - (r/q)^2. In the cut Gaussian, r^2 has this mean:
  local model <close>, q, dq = halo.model "sphere", 0.01, 0.0025
  local square = dq ^ 2 * (2 - 9 / (math.exp(4.5) - 1))
  local I = model:eval(halo.grid { qx = { q }, qy = { 0 }, dq = dq },
    merged(saturated, { sld = 1, radius = 0.01, up_frac_i = 0.5, up_frac_f = 0.5 }))
  near(I, { 1e-4 * 4 / 3 * math.pi * 0.01 ^ 3 * 4 * square / (2 * q ^ 2) }, 1e-6)
end

function TestMagnetism.test_only_the_background_is_left_at_the_origin()
  local model <close> = halo.model "sphere"
  near(model:eval(halo.grid { qx = { 0 }, qy = { 0 } }, merged(saturated, { background = 3 })), { 3 }, 0)
end

function TestMagnetism.test_factors_under_dispersion_and_jitter_follow_the_definition()
  check_definition("core_shell_cylinder@hardsphere", { theta = 40, phi = 10, theta_pd = 10, theta_pd_n = 3,
    radius_pd = 0.2, radius_pd_n = 4, length_pd = 0.2, length_pd_n = 3, thickness_pd = 0.1, thickness_pd_n = 2 })
end

function TestMagnetism.test_vectors_and_intensities_that_are_not_quadratic_follow_the_definition()
  check_definition("core_multi_shell+raspberry", { A_n = 2, B_radius_lg = 200, B_radius_sm = 20 })
end

function TestMagnetism.test_one_moment_weights_every_member_that_has_an_sld()
  local model <close> = halo.model "sphere+sphere+lorentz"
  local parts = model:parts(grid, { A_sld_M0 = 1, B_sld = 7, up_frac_i = 0.25, C_cor_length = 0 })
  near(parts.members.B.I, each_point(function(x, y) return 0.75 * ball(x, y) end), EXACT)
  near(parts.members.C.I, each_point(function() return 1 end), EXACT)
end

function TestMagnetism.test_sets_with_and_without_moments_share_a_call()
  local model <close> = halo.model "sphere"
  local sets = { {}, saturated, { radius = 20 }, merged(saturated, { up_frac_i = 0.3 }) }
  for k, row in ipairs(model:eval_many(grid, sets):totable()) do near(row, model:eval(grid, sets[k]), 0) end
end

function TestMagnetism.test_a_fit_finds_a_moment_and_the_polarisation()
  local model <close>, truth = halo.model "sphere", merged(saturated, { up_frac_i = 0.2 })
  local I = model:eval(grid, truth):totable()
  local data = halo.data { qx = qx, qy = qy, I = I, dI = each_point(function(_, _, k) return I[k] / 100 end) }
  local fit = halo.fit { model = model, data = data, fixed = truth, free = { sld_M0 = 1.5, up_frac_i = 0.1 } }
  near({ fit.best.sld_M0, fit.best.up_frac_i }, { 2, 0.2 }, 1e-6)
end

function TestMagnetism.test_an_sld_outside_the_functions_of_q_refuses_a_moment()
  local entry = { parameters = { { "sld", "", 2, { 0, 9 }, "sld", "" } }, constants = 1 }
  local model <close> = core.model("trial", nil, function()
    return entry, [[bool prepare(real sld, global real *constants) { constants[0] = sld; return true; }
      realv intensity(realv q, global const real *constants) { return constants[0]; }]]
  end)
  support.raises({ "trial cannot be magnetic", "prepare() takes sld" }, function() model:eval(grid, { sld_M0 = 1 }) end)
end
