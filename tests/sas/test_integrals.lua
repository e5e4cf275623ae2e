-- Widths with no number of points, against integrals known otherwise. sweep_dispersion.lua has every model.
local dispersed = require "dispersed"
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local map, merged, near = oracle.map, oracle.merged, support.near

-- The default tolerance.
local CONVERGED = 1e-6

local line = { q = { 0, 0.002, 0.013, 0.04, 0.09, 0.17, 0.3 } }
local plane = { qx = { 0, 0.01, -0.03, 0.08, 0.002, -0.11, 0.2 }, qy = { 0, 0.004, 0.05, -0.02, -0.13, -0.1, 0.15 } }

local function bell(centre, sigma) return function(x) return math.exp(-((x - centre) / sigma) ^ 2 / 2) end end

local function dense(model, name, pars, panels, cuts)
  for _, parameter in ipairs(model.parameters) do
    if parameter.name == name then return dispersed.as_array(parameter, pars, panels, cuts) end
  end
end

TestIntegrals = {}

function TestIntegrals.test_the_rules_of_every_distribution_equal_a_dense_sum()
  lu.assertEquals({ support.run { support.build .. "/tests/axis_rules" } }, { 0, "", "" })
end

-- The moment <(r/c)^n> of each distribution of relative width s.
local function symmetric(central)
  return function(n, s)
    local sum, choose = 0, 1
    for k = 0, n do
      sum = sum + (k % 2 == 0 and choose * central(k) * s ^ k or 0)
      choose = choose * (n - k) / (k + 1)
    end
    return sum
  end
end

local moments = {
  gaussian = symmetric(function(k) return ({ [0] = 1, [2] = 1, [4] = 3, [6] = 15 })[k] end),
  boltzmann = symmetric(function(k) return ({ [0] = 1, [2] = 2, [4] = 24, [6] = 720 })[k] end),
  uniform = symmetric(function(k) return 1 / (k + 1) end),
  rectangle = symmetric(function(k) return 3 ^ (k / 2) / (k + 1) end),
  lognormal = function(n, s) return math.exp((n * s) ^ 2 / 2) end,
  schulz = function(n, s)
    local product = 1
    for k = 1, n - 1 do product = product * (1 + k * s * s) end
    return product
  end,
}

function TestIntegrals.test_forward_scattering_has_the_moments_of_each_distribution()
  -- The closed forms hold while the part below a radius of 0 is negligible.
  for type, widths in pairs { gaussian = { 1e-6, 0.15 }, boltzmann = { 1e-6, 0.05 }, uniform = { 0.1, 1 },
    rectangle = { 0.1, 0.5 }, lognormal = { 1e-6, 0.1, 0.8 }, schulz = { 1e-6, 0.1, 0.6, 1, 1.5 } } do
    for _, s in ipairs(widths) do
      local pars = merged(oracle.unit, { radius = 30, radius_pd = s, radius_pd_type = type })
      local want = oracle.sphere(0, 30) * moments[type](6, s) / moments[type](3, s)
      near(halo.model("sphere"):eval(halo.grid { q = { 0 } }, pars)[1], want, CONVERGED, 0, type .. " " .. s)
    end
  end
end

function TestIntegrals.test_two_sizes_converge_together()
  local pars = merged(oracle.unit, { radius = 20, radius_pd = 0.3, radius_pd_type = "lognormal",
    length = 100, length_pd = 0.4, length_pd_type = "schulz" })
  local spread = moments.lognormal(4, 0.3) / moments.lognormal(2, 0.3) * moments.schulz(2, 0.4)
  local want = 1e-4 * math.pi * 20 ^ 2 * 100 * spread
  near(halo.model("cylinder"):eval(halo.grid(line), pars)[1], want, CONVERGED)
end

function TestIntegrals.test_fringes_are_resolved_and_a_wide_distribution_stops_at_zero()
  for _, case in ipairs {
    { "gaussian", 0.5, function(t) return math.exp(-t * t / 2) end, 9 },
    { "gaussian", 0.02, function(t) return math.exp(-t * t / 2) end, 9 },
    { "boltzmann", 0.1, function(t) return math.exp(-math.abs(t)) end, 40 },
  } do
    local type, s, density, reach = table.unpack(case)
    local function mean(fn)
      local function weighted(t) return density(t) * fn(200 * (1 + s * t)) end
      return oracle.integral(weighted, math.max(-1 / s, -reach), 0, 40) + oracle.integral(weighted, 0, reach, 100)
    end
    local want = map(line.q, function(q)
      return mean(function(r) return oracle.sphere(q, r) * r ^ 3 end) / mean(function(r) return r ^ 3 end)
    end)
    local pars = merged(oracle.unit, { radius = 200, radius_pd = s, radius_pd_type = type })
    near(halo.model("sphere"):eval(halo.grid(line), pars), want, CONVERGED, 0, type .. " " .. s)
  end
end

function TestIntegrals.test_jitter_converges_to_its_integral()
  for _, case in ipairs { { "theta", 4, 180 }, { "theta", 50, 180 }, { "phi", 15, 360 } } do
    local angle, sigma, limit = table.unpack(case)
    local pars = merged(oracle.unit, { radius = 15, length = 200, theta = 70, phi = 20 })
    local function mean(fn)
      local function weighted(delta)
        local area = angle == "theta" and math.abs(math.cos(math.rad(delta))) or 1
        return math.exp(-(delta / sigma) ^ 2 / 2) * area * fn(delta)
      end
      local reach = math.min(limit, 9 * sigma)
      return oracle.integral(weighted, -reach, reach, 32) -- 90 degrees is an edge of a panel
    end
    local want = map(plane.qx, function(qx, i)
      return mean(function(delta)
        local qa, qb, qc = oracle.in_particle_frame(qx, plane.qy[i], { theta = 70, phi = 20, ["d" .. angle] = delta })
        local form, volume = oracle.cylinder(qa, qb, qc, pars)
        return 1e-4 * volume * form ^ 2
      end) / mean(function() return 1 end)
    end)
    pars[angle .. "_pd"] = sigma
    near(halo.model("cylinder"):eval(halo.grid(plane), pars), want, CONVERGED, 0, angle .. " " .. sigma)
  end
end

function TestIntegrals.test_a_streak_far_in_the_tail_of_the_jitter_is_counted()
  local model = halo.model "cylinder"
  for _, case in ipairs { { 0.09, 0.13, 3900, 55, 55, 14 }, { 0.01, 0.15, 4000, 90, 100, 12 } } do
    local qx, qy, length, theta, phi, sigma = table.unpack(case)
    local pars = { background = 0, radius = 10, length = length, theta = theta, phi = phi, phi_pd = sigma }
    local grid = halo.grid { qx = { qx }, qy = { qy } }
    -- Equal steps converge geometrically on a Gaussian, and there are dozens in each fringe.
    local want = model:eval(grid, merged(pars, { phi_pd_n = 20001, phi_pd_nsigma = 9 }))
    near(model:eval(grid, pars), want, CONVERGED)
  end
end

function TestIntegrals.test_jitter_over_every_direction_gives_the_1d_curve()
  local model, pars = halo.model "cylinder", { radius = 15, length = 120 }
  local want = model:eval(halo.grid { q = { 0.05, 0.13 } }, pars)
  pars = merged(pars, { theta_pd = 90, theta_pd_type = "uniform", phi_pd = 180,
    phi_pd_type = "uniform" })
  near(model:eval(halo.grid { qx = { 0.03, -0.05 }, qy = { 0.04, 0.12 } }, pars), want, 2 * CONVERGED)
end

function TestIntegrals.test_auto_is_the_default_and_a_cutoff_leaves_an_integral_alone()
  local model, grid = halo.model "cylinder", halo.grid(line)
  local pars = { radius_pd = 0.2, length_pd = 0.1, length_pd_n = 5 }
  near(model:eval(grid, merged(pars, { radius_pd_n = "auto" })), model:eval(grid, pars), 0)
  near(model:eval(grid, pars, { cutoff = 1e-3 }), model:eval(grid, pars), 0)
end

function TestIntegrals.test_nsigma_cuts_the_integral()
  local function mean(fn)
    return oracle.integral(function(r) return bell(100, 20)(r) * r ^ 3 * fn(r) end, 70, 130, 8)
  end
  local want = map(line.q, function(q)
    return mean(function(r) return oracle.sphere(q, r) end) / mean(function() return 1 end)
  end)
  local pars = merged(oracle.unit, { radius = 100, radius_pd = 0.2, radius_pd_nsigma = 1.5 })
  near(halo.model("sphere"):eval(halo.grid(line), pars), want, CONVERGED)
end

function TestIntegrals.test_low_q_keeps_its_long_tail_beside_high_q_and_under_resolution()
  local model = halo.model "sphere"
  local pars = { background = 0, radius = 100, radius_pd = 0.5, radius_pd_type = "lognormal" }
  local q = { 0.3, 1e-4, 0.1, 0.002, 0.03, 0.2, 0.0005, 0.01 }
  for _, widths in ipairs { {}, { dq = map(q, function(x) return x / 10 end) } } do
    local grid = halo.grid(merged({ q = q }, widths))
    near(model:eval(grid, pars), model:eval(grid, dense(model, "radius", pars, 300)), CONVERGED)
  end
end

local function capped_volume(radius, cap)
  local height = cap - math.sqrt(cap ^ 2 - radius ^ 2)
  return math.pi * (radius ^ 2 * 50 + 2 * height ^ 2 * (cap - height / 3))
end

-- Over the radii from `least` up to the cap's or `most`, in the cap's angle, which removes the root at their meeting.
local function over_radii(fn, cap, least, most)
  if cap <= least then return 0 end
  return oracle.integral(function(angle) return fn(cap * math.sin(angle), cap) * cap * math.cos(angle) end,
    math.asin(least / cap), math.asin(math.min(most / cap, 1)), 8)
end

function TestIntegrals.test_a_distribution_stops_at_invalid_shapes()
  local model, density = halo.model "capped_cylinder", bell(20, 2)
  local pars = merged(oracle.unit, { radius = 20, radius_pd = 0.1, radius_cap = 22, length = 50 })
  local function sum(fn)
    return over_radii(function(r) return density(r) * fn(r, capped_volume(r, 22)) end, 22, 0, 99)
  end
  local weight, volume = sum(function() return 1 end), sum(function(_, v) return v end)
  near(model:eval(halo.grid { q = { 0 } }, pars)[1], 1e-4 * sum(function(_, v) return v * v end) / volume, CONVERGED)
  local found = model:distribution("radius", pars)
  near({ found.number_mean, found.volume_mean, found.mean_volume },
    { sum(function(r) return r end) / weight, sum(function(r, v) return r * v end) / volume, volume / weight },
    CONVERGED)
end

function TestIntegrals.test_the_cut_may_move_with_a_second_size()
  local model = halo.model "capped_cylinder"
  for _, case in ipairs { { "gaussian", 0.1, 0.02 }, { "gaussian", 0.01, 0.1 }, { "uniform", 0.2, 0.25 } } do
    local type, of_radius, of_cap = table.unpack(case)
    local reach = type == "uniform" and 1 or 8
    local function density(x, centre, width) return type == "uniform" and 1 or bell(centre, width * centre)(x) end
    local least, most = 20 * (1 - reach * of_radius), 20 * (1 + reach * of_radius)
    local function sum(fn)
      local function inner(cap)
        return density(cap, 21, of_cap)
          * over_radii(function(r) return density(r, 20, of_radius) * fn(r, capped_volume(r, cap)) end,
            cap, least, most)
      end
      local from, to = math.max(21 * (1 - reach * of_cap), least), 21 * (1 + reach * of_cap)
      local function crowded(a, b) -- at both ends
        return oracle.integral(function(u) return inner(a + (b - a) * math.sin(u) ^ 2) * (b - a) * math.sin(2 * u) end,
          0, math.pi / 2, 8)
      end
      return crowded(from, math.min(most, to)) + crowded(math.min(most, to), to)
    end
    local pars = merged(oracle.unit, { radius = 20, radius_pd = of_radius, radius_pd_type = type, radius_cap = 21,
      radius_cap_pd = of_cap, radius_cap_pd_type = type, length = 50 })
    near(model:eval(halo.grid { q = { 0 } }, pars)[1],
      1e-4 * sum(function(_, v) return v * v end) / sum(function(_, v) return v end), CONVERGED, 0, type)
    near(model:distribution("radius", pars).number_mean, sum(function(r) return r end) / sum(function() return 1 end),
      CONVERGED, 0, type)
  end
end

function TestIntegrals.test_a_count_takes_the_weight_of_each_whole_number()
  local model, grid = halo.model "core_multi_shell", halo.grid(line)
  local values = { 0, 1, 2, 3, 4, 5, 6, 7, 8 }
  local weights = map(values, function(n) return oracle.integral(bell(2, 0.8), math.max(n - 0.5, 0), n + 0.5, 2) end)
  near(model:eval(grid, { n = 2, n_pd = 0.4 }),
    model:eval(grid, { n = 2, n_pd_type = "array", n_pd_values = values, n_pd_weights = weights }), CONVERGED)
end

function TestIntegrals.test_the_mean_of_a_radius_with_a_corner_converges()
  -- The mean of the least of two normal variables (Clark 1961).
  local apart, spread = 20 - 21, math.sqrt(2 ^ 2 + 1.05 ^ 2)
  local below = oracle.integral(bell(0, 1), -12, -apart / spread, 12) / math.sqrt(2 * math.pi)
  local want = 20 * below + 21 * (1 - below) - spread * bell(0, spread)(apart) / math.sqrt(2 * math.pi)
  local pars = { radius = 20, radius_pd = 0.1, length = 42, length_pd = 0.05, radius_effective_mode = 5 }
  near(halo.model("cylinder@hardsphere"):parts(halo.grid(line), pars).radius_effective, want, CONVERGED / 4)
end

function TestIntegrals.test_a_plug_in_needs_to_state_nothing_and_is_not_taken_at_its_word()
  local grid = halo.grid(line)
  for _, stretch in ipairs { {}, { span = 0.01 } } do
    local model = halo.model { parameters = { { "span", "Ang", 100, nil, "volume" } }, stretch = stretch,
      physics = "double intensity(double q, double span) { return 2 + cos(30 * q * span); }" }
    near(model:eval(grid, { span_pd = 0.05, background = 0 }),
      map(line.q, function(q) return 2 + math.cos(3000 * q) * math.exp(-(150 * q) ^ 2 / 2) end), CONVERGED)
  end
end

function TestIntegrals.test_a_plug_in_says_where_its_formula_changes()
  local model = halo.model { parameters = { { "span", "", 1, nil, "volume" } }, physics = [[
    int which_formula(double span) { return span > 1.2; }
    double intensity(double q, double span) { return span > 1.2 ? q : 0; }]] }
  near(model:eval(halo.grid { q = { 1 } }, { span_pd = 0.1, background = 0 })[1], 0.02275013194818, CONVERGED)
end

function TestIntegrals.test_a_plug_in_with_too_small_an_extent_gives_the_right_curve()
  local model = halo.model { parameters = { { "share", "", 0 } }, physics = [[
    double extent(double share) { return 300 * share; }
    double intensity(double qc) { return 2 + cos(300 * qc); }]] }
  for _, share in ipairs { 0, 0.02, 0.6, 1 } do
    near(model:eval(halo.grid(line), { share = share, background = 0 }),
      map(line.q, function(q) return 2 + oracle.sinc(300 * q) end), CONVERGED)
    near(model:eval(halo.grid { q = { 0.2 }, dq = 0.03 }, { share = share, background = 0 })[1],
      oracle.pinhole(function(q) return 2 + oracle.sinc(300 * q) end, 0.2, 0.03, 20), CONVERGED)
  end
end

function TestIntegrals.test_an_integral_that_diverges_is_refused()
  support.raises({ "distribution of d_spacing does not converge", "d_spacing_pd_type" }, function()
    halo.model("lamellar_stack_caille"):eval(halo.grid { q = { 0.01 } }, { Nlayers = 3, d_spacing_pd = 0.4 })
  end)
end

function TestIntegrals.test_a_stretch_that_cannot_be_read_is_named()
  for text, words in pairs { ["2 *"] = "products", ["2 * nothing"] = "products", ["-1"] = "products" } do
    support.raises({ "stretch of span", words }, function()
      halo.model { parameters = { { "span", "Ang", 1, nil, "volume" } }, stretch = { span = text },
        physics = "double intensity(double q) { return q; }" }
    end)
  end
end

function TestIntegrals.test_a_curve_moves_smoothly_with_its_width()
  local model, grid, sets = halo.model "cylinder", halo.grid.log(0.002, 0.3, 24), {}
  for k = 1, 400 do sets[k] = { background = 0, radius = 40 + k / 200, radius_pd = 0.15 + k / 1e4, length_pd = 0.1 } end
  local curves = model:eval_many(grid, sets):totable()
  for k = 4, #sets do
    for i = 1, #grid do
      local third = curves[k][i] - 3 * curves[k - 1][i] + 3 * curves[k - 2][i] - curves[k - 3][i]
      assert(math.abs(third) < CONVERGED / 2 * curves[k][i], ("a step of %g"):format(third / curves[k][i]))
    end
  end
end
