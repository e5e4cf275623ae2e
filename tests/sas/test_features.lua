-- Curves that are hard to smear: narrow peaks, corners, tails that underflow, poles, and lattices.
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local smeared = require "smeared"
local support = require "support"

local map, merged, near = oracle.map, oracle.merged, support.near

local CONVERGED = 1e-6

local function at(model, fields, pars)
  local point = merged(fields, { q = fields.q and { fields.q }, qx = fields.qx and { fields.qx },
    qy = fields.qy and { fields.qy } })
  return model:eval(halo.grid(point), merged({ background = 0 }, pars))[1]
end

---A Gaussian peak far narrower than the window is its area times the window's density, to (sigma/dq)^2/2.
local function spike_under_pinhole(q, dq, position, sigma)
  local window = oracle.integral(function(t) return math.exp(-t * t / 2) end, -2.5, 3, 4) * dq
  return math.sqrt(2 * math.pi) * sigma * math.exp(-((position - q) / dq) ^ 2 / 2) / window
end

TestPeaks = {}

function TestPeaks.test_a_narrow_peak_is_found_wherever_it_lies()
  local model, random = halo.model "gaussian_peak", oracle.random(1)
  for _ = 1, 30 do
    local q = random(0.01, 1)
    local dq = q * random(1e-4, 0.1)
    local pars = { peak_pos = q + dq * (4 * math.random() - 2), sigma = dq * random(1e-5, 3e-4) }
    near(at(model, { q = q, dq = dq }, pars), spike_under_pinhole(q, dq, pars.peak_pos, pars.sigma), CONVERGED)
  end
end

function TestPeaks.test_every_kind_of_grid_finds_it_in_a_sum()
  local model, area = halo.model "line+gaussian_peak", math.sqrt(2 * math.pi) * 1e-7 * 1e5
  local pars = { A_intercept = 1, A_slope = 0, B_peak_pos = 0.1, B_sigma = 1e-7, B_scale = 1e5 }
  near(at(model, { q = 0.06, slit_length = 0.2 }, pars), 1 + area * 0.1 / 0.08 / 0.2, CONVERGED)
  local pinhole = 1 + 1e5 * spike_under_pinhole(0.098, 0.003, 0.1, 1e-7)
  near(at(model, { q = 0.098, dq = 0.003, sector = { angle = 30, width = 250 } }, pars), pinhole, CONVERGED)
  local q, along, across = 0.098, 0.003, 0.005
  local function exponent(angle)
    return ((0.1 * math.cos(angle) - q) / along) ^ 2 + (0.1 * math.sin(angle) / across) ^ 2
  end
  local inside, outside = 0, 1
  for _ = 1, 60 do
    local middle = (inside + outside) / 2
    if exponent(middle) < 9 then inside = middle else outside = middle end
  end
  local arc = 0.1 * oracle.integral(function(angle) return math.exp(-exponent(angle) / 2) end, -inside, inside, 4)
  near(at(model, { qx = 0.6 * q, qy = -0.8 * q, dq = along, dq_perp = across }, pars),
    1 + area * arc / (2 * math.pi * along * across * (1 - math.exp(-4.5))), CONVERGED)
end

function TestPeaks.test_a_plug_in_states_several()
  local model = halo.model { parameters = { { "spacing", "Ang", 100 } }, physics = [[
    double feature_q(int mode, double spacing) { return mode <= 3 ? 2 * M_PI * mode / spacing : 0; }
    double feature_width() { return 1e-7; }
    double intensity(double q, double spacing) {
        double sum = 0;
        for (int n = 1; n <= 3; n++) sum += exp(-pow((q - 2 * M_PI * n / spacing) / 1e-7, 2) / 2);
        return sum;
    }]] }
  local q = { 0.063, 0.125, 0.19 }
  near(model:eval(halo.grid { q = q, dq = 0.002 }, { background = 0 }),
    map(q, function(x, n) return spike_under_pinhole(x, 0.002, 2 * math.pi * n / 100, 1e-7) end), CONVERGED)
end

function TestPeaks.test_a_peak_that_is_not_stated_is_refined_under_a_lone_window()
  local model = halo.model { parameters = {},
    physics = "double intensity(double q) { return 1 / (1 + pow((q - 0.07) / 2e-5, 2)); }" }
  local function curve(q) return 1 / (1 + ((q - 0.07) / 2e-5) ^ 2) end
  for _, dq in ipairs { 1e-4, 1e-3 } do
    near(at(model, { q = 0.0701, dq = dq }), oracle.pinhole(curve, 0.0701, dq, 400), CONVERGED)
  end
  local slit = { q = 0.069, slit_length = 0.02, slit_width = 2e-4 }
  near(at(model, slit), oracle.slit(function(q) return curve(q) end, 0.069, 0.02, 2e-4, 100), CONVERGED)
end

function TestPeaks.test_sesans_of_a_sum_sees_a_peak_far_beyond_a_large_particle()
  local grid, sphere = halo.grid { xi = { 20, 500, 2e4 } }, { radius = 5e4, scale = 1e-9 }
  local got = halo.model "sphere+gaussian_peak":eval(grid,
    { A_radius = sphere.radius, A_scale = sphere.scale, B_peak_pos = 0.3, B_sigma = 1e-9, B_scale = 1e7 })
  local function j0(x)
    return oracle.integral(function(t) return math.cos(x * math.sin(t)) end, 0, math.pi, 1 + x // 4) / math.pi
  end
  near(got - halo.model "sphere":eval(grid, sphere),
    map(grid.xi, function(xi) return 1e-2 * 0.3 * (j0(0.3 * xi) - 1) / math.sqrt(2 * math.pi) end), 2 * CONVERGED)
end

function TestPeaks.test_a_tail_is_right_until_it_underflows()
  local q = halo.grid.linear(0.02, 0.4, 39).q:totable()
  local function curve(x) return math.exp(-((x - 0.05) / 0.005) ^ 2 / 2) end
  near(halo.model "gaussian_peak":eval(halo.grid { q = q, dq = 0.003 }, { background = 0 }),
    map(q, function(x) return oracle.pinhole(curve, x, 0.003, 20) end), CONVERGED, 1e-290)
end

function TestPeaks.test_a_fit_moves_a_peak_that_is_narrower_than_the_resolution()
  local q = halo.grid.linear(0.08, 0.12, 60).q:totable()
  local I = map(q, function(x)
    return 0.01 + oracle.pinhole(function(y) return 1 / (1 + ((y - 0.1) / 2e-4) ^ 2) end, x, 0.002, 60)
  end)
  local fit = halo.fit { data = halo.data { q = q, dq = 0.002, I = I, dI = 1e-4 }, model = "peak_lorentz",
    free = { peak_pos = 0.102, peak_hwhm = 5e-4, scale = 1, background = 0.02 } }
  lu.assertTrue(fit.converged)
  near({ fit.best.peak_pos, fit.best.peak_hwhm }, { 0.1, 2e-4 }, 1e-4) -- under a hundredth of their sigma
end

TestCorners = {}

function TestCorners.test_a_crossover_within_any_window()
  local model = halo.model "two_power_law"
  for _, point in ipairs { { q = 0.041, dq = 0.003 }, { q = 0.04, dq = 1e-5 }, { q = 0.03, slit_length = 0.1 },
    { q = 0.039, slit_length = 0.02, slit_width = 0.002 }, { qx = 0.03, qy = 0.025, dq = 0.003, dq_perp = 0.001 },
    { qx = 0.03, qy = 0.025, dq = 0.001, dq_perp = 0.01 }, { qx = 0.0399, qy = 0, dq = 0, dq_perp = 0.003 },
    { qx = 0, qy = 0.039, dq = 0.002, dq_perp = 0 } } do
    near(at(model, point), smeared.dense(model, { background = 0 }, point, 1e-7), CONVERGED)
  end
end

TestOrigin = {}

function TestOrigin.test_the_band_is_a_share_of_the_points_own_q()
  local q = { 0.002, 0.0005 }
  near(halo.model "power_law":eval(halo.grid { q = q, dq = 0.001 }, { background = 0, power = 2 }),
    map(q, function(x) return oracle.pinhole(function(y) return y ^ -2 end, x, 0.001, 500) end), CONVERGED)
end

function TestOrigin.test_a_weak_pole_has_its_mean()
  for _, power in ipairs { 1, 1.5 } do -- with r = t^2
    local want = oracle.integral(function(t) return 2 * t ^ (3 - 2 * power) * math.exp(-t ^ 4 / 2) end, 0, 3 ^ 0.5, 8)
    near(at(halo.model "power_law", { qx = 0, qy = 0, dq = 0.002 }, { power = power }),
      want * 0.002 ^ -power / (1 - math.exp(-4.5)), CONVERGED)
  end
end

function TestOrigin.test_a_strong_one_names_the_pixel_and_qmin()
  local pixels = { qx = { 0.05, 0.003, 0.005 }, qy = { 0, 0, 0 }, dq = 0.002 }
  for _, power in ipairs { 2, 4 } do
    support.raises({ "power_law is infinite", "pixel 2 (qx = 0.003", "qmin = 0.00505" }, function()
      halo.model "power_law":eval(halo.grid(pixels), { power = power })
    end)
  end
  support.raises({ "pixel 5", "qmin" }, function() halo.model "power_law":eval(halo.grid.square(0.1, 3)) end)
end

function TestOrigin.test_a_magnetic_pixel_that_holds_the_beam()
  -- With no nuclear contrast and no analysis, I is the plain curve times the square of the moment normal to q.
  local pars = { radius = 200, sld = 0, sld_solvent = 0, sld_M0 = 1, sld_mtheta = 90, up_frac_i = 0.5, up_frac_f = 0.5 }
  local q, dq = 0.003, 0.002
  local function ray(angle)
    local c, s = math.cos(angle), math.sin(angle)
    return s * s * oracle.integral(function(r)
      return r * oracle.sphere(r, 200) * math.exp(-(r * r + q * q - 2 * q * r * c) / (2 * dq * dq))
    end, 0, q * c + math.sqrt(9 * dq * dq - (q * s) ^ 2), 2)
  end
  near(at(halo.model "sphere", { qx = q, qy = 0, dq = dq }, pars),
    oracle.integral(ray, 0, 2 * math.pi, 8) / (2 * math.pi * dq * dq * (1 - math.exp(-4.5))), CONVERGED)
end

TestHardPatterns = {}

function TestHardPatterns.test_a_sphere_too_large_for_rings_of_nodes()
  local model, point, pars = halo.model "sphere", { qx = 0.05, qy = 0.02, dq = 0.005 }, { radius = 2e4, background = 0 }
  near(at(model, point, pars), smeared.dense(model, pars, point, 1e-7), CONVERGED)
end

function TestHardPatterns.test_a_lattice_is_good_to_1e_4_and_says_so_once()
  local model, point = halo.model "bcc_paracrystal", { qx = 0.013, qy = -0.006, dq = 0.002 }
  local pars = { theta = 20, phi = 33, psi = 10, background = 0 }
  near(at(model, point, pars), smeared.dense(model, pars, point, 1e-5), 1e-4)
  local _, _, errors = support.halo { "-e", [[
    local model, grid = halo.model "bcc_paracrystal", halo.grid { qx = { 0.003 }, qy = { 0.001 }, dq = 0.002 }
    for _ = 1, 2 do model:eval(grid, { theta = 20, phi = 33, psi = 10 }) end]] }
  lu.assertEquals(select(2, errors:gsub("good to 0.0001", "")), 1)
end

TestNegativeStructure = {}

function TestNegativeStructure.test_it_raises_with_or_without_resolution()
  for _, dq in ipairs { 0, 0.001 } do
    local grid = halo.grid.log(0.002, 0.2, 20, { dq = dq })
    support.raises({ "squarewell", "negative", "wellwidth = 2.5" }, function()
      halo.model "sphere@squarewell":eval(grid, { wellwidth = 2.5 })
    end)
    support.raises({ "stickyhardsphere", "stickiness = 0.08" }, function()
      halo.model "stickyhardsphere":eval(grid, { stickiness = 0.08 })
    end)
  end
end

function TestNegativeStructure.test_a_plug_in_raises_too_and_a_fit_steps_back()
  local dip = { structure_factor = true,
    physics = "double intensity(double q, double depth) { return 1 - depth * depth * exp(-1e3 * q * q); }",
    parameters = { { "radius_effective", "Ang", 50 }, { "volfraction", "", 0.1 }, { "depth", "", 0.1 } } }
  local model, q = halo.model(dip), halo.grid.log(0.002, 0.1, 20).q:totable()
  support.raises({ "negative", "depth = 2" }, function() model:eval(halo.grid { q = q }, { depth = 2 }) end)
  local I = map(q, function(x) return 1 - 0.81 * math.exp(-1e3 * x * x) end) -- the first step goes to a depth of 4
  local fit = halo.fit { data = halo.data { q = q, I = I, dI = 0.01 }, model = model, free = { depth = 0.1 },
    fixed = { background = 0 } }
  near(fit.best.depth, 0.9, 1e-6)
end

TestMultipleFeatures = {}

function TestMultipleFeatures.test_a_narrow_ring_scatters_twice()
  local q, ring, sigma, mean = 0.05, 0.1, 2e-4, -math.log(1 - 0.01) -- the coverage then takes two orders
  local got = halo.model("gaussian_peak", { tolerance = 1e-4 }):eval(halo.grid { q = { q } },
    { peak_pos = ring, sigma = sigma, background = 0 },
    { multiple_scattering = { probability = 0.01, coverage = 0.999 } })
  local total = (2 * math.pi) ^ 1.5 * ring * sigma
  near(got[1], total * mean / 2 / (math.pi ^ 2 * q * math.sqrt(4 * ring ^ 2 - q ^ 2)), 1e-4)
end
