-- The closed-form models where their published formulas cancel or are 0/0, and the functions that they rest on.
local halo = require "halo"
local oracle = require "oracle"
local support = require "support"
local near = support.near

local function curve(name, q, pars)
  local model <close> = halo.model(name)
  pars.background = 0
  return model:eval(halo.grid { q = q }, pars):totable()
end

TestClosedFormFunctions = {}

local source = [[
#include "halo/math/exponentials.cl"
#include "halo/math/sine_integral.cl"
kernel void tabulate(global const real *x, uint n, global real *out) {
    size_t i = get_global_id(0) * LANES;
    if (i >= n)
        return;
    realv v = load_lanes(x + i), mean;
    store_lanes(mean_sinc(v), out + i);
    store_lanes(debye(v, &mean), out + n + i);
    store_lanes(mean, out + 2 * n + i);
    store_lanes(raised(v, R(-2.75)), out + 3 * n + i);
}]]

local function check_functions(precision, epsilon, absolute, relative)
  local rows, device, n = require "reference.closed_forms", halo.device(), 32
  local x, out = {}, device:zeros(precision, { 4, n })
  for k = 1, n do x[k] = rows[math.min(k, #rows)][1] end
  device:program(source, { precision = precision }):kernel("tabulate"):run(n, device:buffer(precision, x), n, out)
  for k, row in ipairs(rows) do
    local function got(column) return out[column]:slice(k, k):totable() end
    near(got(1), { row[2] }, 0, absolute, "mean_sinc at " .. row[1])
    near(got(2), { row[3] }, relative, 0, "debye at " .. row[1])
    near(got(3), { row[4] }, relative, 0, "debye's mean at " .. row[1])
    near(got(4), { row[5] }, (4 + 4 * math.abs(math.log(row[5]))) * epsilon, 0, "raised at " .. row[1])
  end
end

function TestClosedFormFunctions.test_f64_is_within_its_stated_error() check_functions("f64", 2 ^ -52, 1e-15, 1e-15) end

function TestClosedFormFunctions.test_f32_is_within_its_stated_error() check_functions("f32", 2 ^ -23, 3e-7, 6e-7) end

TestClosedForms = {}

local q = { 0, 1e-6, 1e-3, 0.02, 0.1, 0.7 }

-- From the published formulas in mpmath at 70 digits; the mixture from Lebowitz's direct correlation functions.
function TestClosedForms.test_they_keep_their_digits_at_low_q()
  for _, case in ipairs {
    { "binary_hard_sphere", { radius_lg = 10, radius_sm = 120, volfraction_sm = 0.3 }, 801.8259399001, 802.6293103464 },
    { "squarewell", { radius_effective = 5 }, 0.9769893398387, 0.9769860166232 },
    { "poly_gauss_coil", { polydispersity = 1.001 }, 69.99999986875, 69.86893454645 },
    { "pearl_necklace", { radius = 20, thick_string = 15, num_pearls = 23 }, 5987.213065358, 5024.844125433 },
    { "lamellar_stack_paracrystal", { Nlayers = 6.25, d_spacing = 8, sigma_d = 0.01 }, 111980499307.6, 111947.2638224 },
  } do
    near(curve(case[1], { 1e-6, 1e-3 }, case[2]), { case[3], case[4] }, 1e-11, 0, case[1])
  end
end

function TestClosedForms.test_every_chain_has_the_gaussian_coil_as_a_limit()
  local coil = curve("mono_gauss_coil", q, { i_zero = 1, rg = 50 })
  near({ coil[1] }, { 1 }, 1e-15)
  near(curve("poly_gauss_coil", q, { i_zero = 1, rg = 50, polydispersity = 1 }), coil, 1e-13)
  near(curve("polymer_excl_volume", q, { rg = 50, porod_exp = 2 }), coil, 1e-13)
  near(curve("star_polymer", q, { rg_squared = 2500, arms = 2 }), coil, 1e-13)
end

function TestClosedForms.test_every_group_of_spheres_has_one_sphere_as_a_limit()
  local ball = curve("sphere", q, { radius = 80, sld_solvent = 6.3 })
  near(curve("linear_pearls", q, { num_pearls = 1 }), ball, 1e-11)
  near(curve("pearl_necklace", q, { num_pearls = 1 }), ball, 1e-11)
  near(curve("vesicle", q, { radius = 0, thickness = 80, volfraction = 1, sld = 1, sld_solvent = 6.3 }), ball, 1e-11)
end

function TestClosedForms.test_a_mixture_of_equal_spheres_is_the_hard_sphere_fluid()
  local mixture = { radius_lg = 50, radius_sm = 50, sld_lg = 1, sld_sm = 1, sld_solvent = 6 }
  near(curve("binary_hard_sphere", q, mixture), curve("sphere@hardsphere", q, { volfraction = 0.3 }), 1e-11)
end

function TestClosedForms.test_a_thin_wall_scatters_as_a_surface()
  local thickness, radius = 1e-9, 100
  local want = oracle.map(q, function(x)
    local sinc = x == 0 and 1 or math.sin(x * radius) / (x * radius)
    return 1e-4 * 4 * math.pi * radius ^ 2 * thickness * sinc ^ 2
  end)
  near(curve("vesicle", q, { thickness = thickness, volfraction = 1, sld = 1, sld_solvent = 0 }), want, 1e-8)
end

function TestClosedForms.test_a_fractal_of_dimension_1_or_3_is_elementary()
  local function fractal(dimension) return curve("mass_fractal", q, { radius = 0, fractal_dim_mass = dimension }) end
  near(fractal(1), oracle.map(q, function(x) return x == 0 and 100 or math.atan(100 * x) / x end), 1e-13)
  near(fractal(3), oracle.map(q, function(x) return 2e6 / (1 + (100 * x) ^ 2) ^ 2 end), 1e-13)
end

TestTwoYukawa = {}

-- The closure has one solution with S > 0, so this also shows that the root is the physical one. The transforms
-- are blurred by a Gaussian, which ends their integrals and leaves r h(r) and the tails in closed form.
function TestTwoYukawa.test_the_core_is_empty_and_the_direct_correlation_is_the_potential()
  local step, blur, k = 0.02, 0.06, {}
  for i = 1, 6000 do k[i] = i * step end
  math.randomseed(6)
  for _ = 1, 20 do
    local p = { radius_effective = 0.5, volfraction = 0.01 + 0.39 * math.random() }
    p.k1, p.k2 = 11.5 * math.random() - 1.5, 30 * math.random() ^ 3
    p.z1, p.z2 = 5 + 20 * math.random(), 0.5 + 4 * math.random()
    local core, tail = 0, 0
    for i, s in ipairs(curve("two_yukawa", k, p)) do
      local weight = step * k[i] * math.exp(-(k[i] * blur) ^ 2 / 2) / (12 * math.pi * p.volfraction)
      core = core + weight * math.sin(0.5 * k[i]) * (s - 1)
      tail = tail + weight * math.sin(1.5 * k[i]) * (1 - 1 / s)
    end
    local function yukawa(strength, z) return strength * math.exp((z * blur) ^ 2 / 2 - z / 2) end
    near({ core, tail }, { -0.5, -yukawa(p.k1, p.z1) - yukawa(p.k2, p.z2) }, 0, 1e-8)
  end
end

function TestTwoYukawa.test_an_attraction_past_the_spinodal_is_an_error()
  support.raises({ "no solution", "k2 = -6" }, function() curve("two_yukawa", q, { k2 = -6 }) end)
end
