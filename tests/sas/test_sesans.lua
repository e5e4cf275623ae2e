-- SESANS: G(xi) - G(0), against closed forms and plain quadrature.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local pi, sqrt, exp = math.pi, math.sqrt, math.exp

-- From 0.2 Å to 20 µm, and 0.
local lengths = { 0, -0.0 }
for k = 0, 18 do lengths[#lengths + 1] = 2e5 * 10 ^ (-k / 3) end

local function each(xi, form, ...)
  local values = {}
  for i, x in ipairs(xi) do values[i] = x == 0 and 0 or form(x, ...) end
  return values
end

-- The projected autocorrelation of a ball of unit contrast, arranged so that nothing cancels at small xi.
local function sphere(xi, radius)
  local z = math.min(xi / radius, 2)
  local root = sqrt(1 - z * z / 4)
  local shape = root / 8 - 1 / (4 + 4 * root) + (1 - z * z / 16) / 2 * math.log(z / (2 + 2 * root))
  return 1.5e-4 * radius * z * z * shape
end

local function ball(radius) return { radius = radius, sld = 1, sld_solvent = 0 } end

-- The midpoint rule, which converges geometrically for these periodic or fast-falling integrands.
local function midpoint(to, steps, f)
  local sum = 0
  for k = 1, steps do sum = sum + f((k - 0.5) * to / steps) end
  return sum * to / steps
end

local function bessel_j0(x) return midpoint(pi, 64, function(t) return math.cos(x * math.sin(t)) end) / pi end

local function bessel_k1(x)
  return midpoint(16, 400, function(t)
    local cosh = (exp(t) + exp(-t)) / 2
    return exp(-x * cosh) * cosh
  end)
end

-- Simpson's rule, as two midpoint rules extrapolated.
local function integral(from, to, f)
  local function g(t) return f(from + t) end
  return (4 * midpoint(to - from, 800, g) - midpoint(to - from, 400, g)) / 3
end

TestSesans = {}

function TestSesans:test_spheres_of_any_size_follow_the_closed_form()
  for _, case in ipairs { { "f64", 1e-6 }, { "f32", 2e-4 } } do -- f32 adds rounding to its tolerance of 1e-4
    local model <close> = halo.model("sphere", { precision = case[1] })
    for _, radius in ipairs { 10, 513, 1e5 } do
      local xi = { 2 * radius, 1.99 * radius, table.unpack(lengths) } -- J0 beats with the fringes at the diameter
      support.near(model:eval(halo.grid { xi = xi }, ball(radius)), each(xi, sphere, radius), case[2])
    end
  end
end

function TestSesans:test_a_smaller_tolerance_is_met()
  local xi = { 0.01, 50, 1500, 1e5 }
  local got = halo.model("sphere", { tolerance = 1e-11 }):eval(halo.grid { xi = xi }, ball(1000))
  support.near(got, each(xi, sphere, 1000), 1e-11)
end

function TestSesans:test_a_gaussian_curve_gives_a_gaussian()
  local function gaussian(xi, rg)
    local u = 0.75 * (xi / rg) ^ 2
    return 3 / (4 * pi * rg ^ 2) * (u < 1e-5 and u * (u / 2 - 1) or exp(-u) - 1)
  end
  local model <close> = halo.model "guinier"
  for _, rg in ipairs { 10, 1e5 } do
    support.near(model:eval(halo.grid { xi = lengths }, { rg = rg }), each(lengths, gaussian, rg), 1e-6)
  end
end

function TestSesans:test_dab_gives_a_bessel_function()
  local function dab(xi, length) return length / (4 * pi) * (xi / length * bessel_k1(xi / length) - 1) end
  local model <close> = halo.model "dab"
  for _, length in ipairs { 10, 1e5 } do
    local xi = { length / 100, length, 5 * length, 2e5 }
    support.near(model:eval(halo.grid { xi = xi }, { cor_length = length }), each(xi, dab, length), 1e-6)
  end
end

function TestSesans:test_fringes_converge_where_the_model_states_no_extent()
  local model <close> = halo.model "fractal" -- of dimension 0, its structure factor is 2 at every q
  for _, radius in ipairs { 5, 1e4 } do
    local xi = { radius / 3, 2 * radius, 2e5 }
    local pars = { radius = radius, fractal_dim = 0, volfraction = 0.5, sld_block = 1, sld_solvent = 0 }
    support.near(model:eval(halo.grid { xi = xi }, pars), each(xi, sphere, radius), 1e-6)
  end
end

function TestSesans:test_a_tail_slower_than_porods_converges()
  local got = halo.model("power_law"):eval(halo.grid { xi = { 10, 1e5 } }, { power = 3 })
  support.near(got, { -10 / (2 * pi), -1e5 / (2 * pi) }, 1e-6) -- the integral of (1 - J0(x))/x^2 is 1
end

function TestSesans:test_a_divergent_integral_raises()
  local model <close>, grid = halo.model "power_law", halo.grid { xi = { 10, 100, 1000 } }
  for _, power in ipairs { 2, 4 } do -- by a logarithm, at high q and at low q
    support.raises({ "SESANS", "does not converge" }, function() model:eval(grid, { power = power }) end)
  end
  support.raises("does not converge", function()
    halo.model("power_law", { precision = "f32" }):eval(grid, { power = 0 })
  end)
end

function TestSesans:test_small_particles_are_found_under_the_tail_of_large_ones()
  local xi, pars = { 3e4 }, { A_radius = 2e4, B_radius = 10, B_scale = 0.05 }
  pars.A_sld, pars.A_sld_solvent, pars.B_sld, pars.B_sld_solvent = 1, 0, 1, 0
  local got = halo.model("sphere+sphere"):eval(halo.grid { xi = xi }, pars)
  support.near(got[1], sphere(3e4, 2e4) + 0.05 * sphere(3e4, 10), 1e-6)
end

function TestSesans:test_each_point_has_its_own_acceptance_within_a_finite_range()
  local xi, accept, from, to = { 0, 300, 1500, 1500, 700 }, { 0.004, 0.0123, 0.02, math.huge, 1e-5 }, 2e-4, 0.03
  local function density(q) -- I q/(2 pi) of dab
    return 200 ^ 3 / (1 + (200 * q) ^ 2) ^ 2 * q / (2 * pi)
  end
  local want = {}
  for i = 1, #xi do
    local edge = math.max(math.min(accept[i], to), from)
    want[i] = integral(from, edge, function(q) return bessel_j0(q * xi[i]) * density(q) end)
      - integral(from, to, density)
  end
  local grid = halo.grid { xi = xi, q_accept = accept, q_range = { from, to } }
  support.near(halo.model("dab"):eval(grid, { cor_length = 200 }), want, 1e-6)
end

-- The share of a ball's scattering that lies beyond x = qR has a closed form.
function TestSesans:test_at_zero_length_what_misses_the_detector_is_lost()
  local model <close> = halo.model "sphere"
  for _, x in ipairs { 0.5, 7, 3000 } do
    local missed = (x * x - x * math.sin(2 * x) + math.sin(x) ^ 2) / x ^ 4
    support.near(model:eval(halo.grid { xi = 0, q_accept = x / 1000 }, ball(1000))[1], -0.15 * missed, 1e-6)
  end
end

-- The finite range has nodes all the way to the edge and far beyond; the infinite one may leave it to Porod's law.
function TestSesans:test_a_distant_acceptance_is_as_exact_as_a_near_one()
  local model <close> = halo.model "sphere"
  for _, accept in ipairs { 0.1, 0.4, 2 } do
    for _, xi in ipairs { 20, 600, 2000 } do
      local near = model:eval(halo.grid { xi = xi, q_range = { 0, accept } }, ball(1000))[1]
      local missed = model:eval(halo.grid { xi = 0, q_accept = accept }, ball(1000))[1]
      support.near(model:eval(halo.grid { xi = xi, q_accept = accept }, ball(1000))[1], near + missed, 2e-6)
    end
  end
end

function TestSesans:test_the_background_adds_nothing()
  local pars = ball(100)
  pars.background = 1e6
  support.near(halo.model("sphere"):eval(halo.grid { xi = 150 }, pars)[1], sphere(150, 100), 1e-6)
end

function TestSesans:test_a_plan_past_the_limit_is_refused()
  support.raises({ "SESANS to q = 1000", "nodes", "q_range" }, function()
    halo.model("sphere"):eval(halo.grid { xi = 100, q_range = { 0, 1000 } }, ball(1e5))
  end)
end

function TestSesans:test_a_grid_and_a_data_set_show_their_fields()
  local grid = halo.grid { xi = { 200, 100 }, q_accept = 0.05 }
  lu.assertEquals({ grid.kind, #grid, grid.q }, { "sesans", 2 })
  support.near({ grid.xi, grid.q_accept, grid.q_range }, { { 200, 100 }, { 0.05, 0.05 }, { 0, math.huge } })
  support.contains(tostring(grid), { "SESANS", "xi from 100 to 200", "q_accept" })
  local data = halo.data { xi = { 200, 100 }, I = { -2, -1 }, dI = 0.1, q_range = { 0.001, 0.1 } }
  lu.assertEquals(data.kind, "sesans")
  support.near({ data.xi, data.q_range }, { { 200, 100 }, { 0.001, 0.1 } })
  lu.assertNil(halo.grid { q = 0.1 }.q_range)
end

function TestSesans:test_bad_fields_are_refused()
  for words, fields in pairs {
    ["xi[2] is -1"] = { xi = { 1, -1 } },
    ["or xi"] = { xi = 1, q = 1 },
    ["dq needs a 1D or 2D grid"] = { xi = 1, dq = 0.1 },
    ["a slit needs a 1D grid"] = { xi = 1, slit_length = 0.1 },
    ["q_accept[1] is 0; expected a number > 0"] = { xi = 1, q_accept = 0 },
    ["q_accept has 3 values; expected 2"] = { xi = { 1, 2 }, q_accept = { 1, 2, 3 } },
    ["q_accept needs a SESANS grid"] = { q = 1, q_accept = 1 },
    ["q_range needs a SESANS grid"] = { q = 1, q_range = { 0, 1 } },
    ["q_range has 1 value; expected 2"] = { xi = 1, q_range = 1 },
    ["q_range has 0 values"] = { xi = 1, q_range = {} },
    ["q_range is {2, 1}"] = { xi = 1, q_range = { 2, 1 } },
    ["q_range is {0, nan}"] = { xi = 1, q_range = { 0, 0 / 0 } },
  } do
    support.raises(words, function() halo.grid(fields) end)
  end
end

function TestSesans:test_a_fit_finds_the_radius_and_scale()
  local xi, I = {}, {}
  for k = 1, 20 do xi[k], I[k] = 150 * k, 0.3 * sphere(150 * k, 1100) end
  local fit = halo.fit {
    data = halo.data { xi = xi, I = I, dI = 1e-4 }, model = "sphere",
    fixed = { sld = 1, sld_solvent = 0 }, free = { radius = 700, scale = 1 },
  }
  support.near({ fit.best.radius, fit.best.scale }, { 1100, 0.3 }, 1e-5) -- ten times the curve's tolerance
  lu.assertEquals(fit.data.kind, "sesans")
end

function TestSesans:test_a_fit_keeps_the_range_and_the_acceptance()
  local fields = { xi = { 500, 1000, 2000, 4000 }, q_range = { 1e-4, 0.004 }, q_accept = 0.002 }
  fields.I, fields.dI = halo.model("sphere"):eval(halo.grid(fields), { radius = 1200 }), 0.01
  local spec = { data = halo.data(fields), model = "sphere", free = { radius = 900 }, resolution = false }
  local fit = halo.fit(spec)
  support.near({ fit.best.radius, fit.data.q_range, fit.data.q_accept[1] }, { 1200, { 1e-4, 0.004 }, 0.002 }, 1e-6)
  spec.qmin = 0.001
  support.raises({ "qmin", "SESANS" }, function() halo.fit(spec) end)
end

function TestSesans.test_too_many_points_are_told_from_a_curve_that_does_not_converge()
  local grid = halo.grid { xi = halo.grid.log(100, 2e4, 10000).q }
  support.raises({ "10000 points", "limit of 16777216", "fewer points" },
    function() halo.model "sphere":eval(grid, { radius = 1000 }) end)
end
