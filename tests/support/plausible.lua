-- Parameters that a real sample could have, for any built-in model. Draws come from math.random: seed that first.
local halo = require "halo"

local plausible = {}

local function between(low, high) return low + (high - low) * math.random() end
local function spread(low, high) return low * (high / low) ^ math.random() end
local function one_of(...) return (select(math.random(select("#", ...)), ...)) end

local function within(low, high) return function() return between(low, high) end end
local function about(low, high) return function() return spread(low, high) end end
local function count(low, high) return function() return math.floor(spread(low, high + 1)) end end

-- By a parameter's name, less the number of a vector's entry. Any other is drawn about its default.
local BY_NAME = {
  volfraction = about(0.01, 0.5), volfraction_a = within(0.1, 0.9), volfraction_lg = about(0.02, 0.3),
  volfraction_sm = about(0.002, 0.2), surface_fraction = within(0.1, 0.9), penetration = within(-0.9, 0.9),
  peak_pos = about(0.01, 0.25), q_ = about(0.01, 0.2), crossover = about(0.008, 0.2),
  peak_hwhm = about(1e-4, 0.02), correlation_length = about(20, 5000), xi = about(10, 3000),
  power = within(1, 4), power_ = within(0.5, 4), porod_exp = within(1.5, 4), lorentz_exp = within(1.5, 4),
  lorentz_exp_ = within(1.5, 4), shape_exp = within(0.7, 2), s = within(0, 1.4), gamma = within(2, 6),
  width_exp = function() return one_of(2, between(1, 4)) end,
  fractal_dim = within(1.2, 2.9), fractal_dim_mass = within(1.2, 2.9), fractal_dim_surf = within(1.2, 2.9),
  polydispersity = within(1, 3), arms = count(1, 6), level = count(1, 3), n = count(1, 4), n_shells = count(1, 4),
  n_stacking = count(1, 10), num_pearls = count(1, 8), n_sides = count(3, 10), n_steps = count(5, 35),
  Nlayers = count(2, 200), Caille_parameter = about(0.003, 0.5), sigma_d = about(0.005, 0.3),
  d_factor = about(0.03, 0.25), truncation = within(0, 0.5), exponent_p = about(0.8, 5),
  b2a_ratio = about(0.5, 3), c2a_ratio = about(0.5, 3), x_core = about(0.4, 3), x_polar_shell = about(0.5, 2),
  core_nu = about(0.5, 2), shell_nu = about(0.5, 2), axis_ratio = about(1, 3), d_penetration = within(0.5, 1.5),
  shape = function() return math.random(0, 4) end, case_num = function() return math.random(0, 9) end,
  Phi = within(0.1, 0.3), up_i = within(0, 1), up_f = within(0, 1), charge = about(2, 80),
  temperature = within(275, 350), dielectconst = within(30, 85), concentration_salt = about(1e-4, 0.2),
  salt_concentration = about(1e-4, 0.1), stickiness = about(0.15, 2), radius_effective = about(10, 500),
}

-- Then these make the values fit together.
local function lattice(p) p.radius = p.dnn * between(0.15, 0.45) end
local function stack(p)
  p.d_spacing = (p.thickness or 2 * (p.length_head + p.length_tail)) * spread(1.3, 10)
end

local BY_MODEL = {
  rpa = function(p) -- interactions that differ much would demix the blend
    for _, pair in ipairs { 12, 13, 14, 23, 24, 34 } do p["K" .. pair] = p.K12 * between(0.9, 1.1) end
  end,
  sc_paracrystal = lattice, bcc_paracrystal = lattice, fcc_paracrystal = lattice,
  lamellar_stack_caille = stack, lamellar_hg_stack_caille = stack, lamellar_stack_paracrystal = stack,
  barbell = function(p) p.radius_bell = p.radius * spread(1.05, 3) end,
  capped_cylinder = function(p) p.radius_cap = p.radius * spread(1.05, 3) end,
  pearl_necklace = function(p) p.thick_string = p.radius * spread(0.02, 0.5) end,
  torus_elliptical_shell = function(p) p.radius = (p.radius_core + p.thickness) * spread(1.5, 15) end,
  hollow_rectangular_prism = function(p) p.thickness = p.length_a * spread(0.02, 0.2) end,
  gaussian_peak = function(p) p.sigma = p.peak_pos * spread(1e-3, 0.3) end,
  be_polyelectrolyte = function(p) p.virial_param = -p.virial_param end, -- as in a good solvent, which has no pole
  prism = function(p) p.radius_average, p.length = spread(20, 200), spread(50, 1000) end,
  pringle = function(p) p.alpha, p.beta = between(0, 0.2) / p.radius, between(0, 1) / p.radius end,
  tetrapod = function(p) p.length, p.radius = spread(100, 500), spread(10, 40) end,
  truncated_octahedron = function(p) p.radius_a = spread(30, 300) end,
  two_yukawa = function(p)
    p.volfraction, p.k1, p.z1 = spread(0.02, 0.3), between(0, 6), between(1, 5)
    p.k2, p.z2 = between(-2, 0), between(6, 15)
  end,
  squarewell = function(p) -- wide wells too, and up to 0.9 of the depth at which S(0) would diverge
    p.volfraction, p.wellwidth = spread(0.005, 0.08), spread(1.05, 8)
    p.welldepth = math.min(between(0.1, 0.9) / (8 * p.volfraction * (p.wellwidth ^ 3 - 1)), 1.5)
  end,
}

local function draw(parameter)
  local low, high = table.unpack(parameter.limits)
  local rule = BY_NAME[parameter.name:gsub("%d+$", "")]
  local value = parameter.kind == "sld" and between(-0.5, 7)
    or parameter.kind == "orientation" and between(-90, 90)
    or rule and rule()
    or parameter.default * (parameter.units == "Ang" and spread(0.3, 4) or spread(0.5, 2))
  return math.min(math.max(value, low), high)
end

local function of_one(name)
  local model <close>, pars = halo.model(name), {}
  for _, parameter in ipairs(model.parameters) do
    local own = parameter.name ~= "scale" and parameter.name ~= "background" and parameter.kind ~= "magnetic"
    pars[parameter.name] = own and draw(parameter) or nil
  end
  if BY_MODEL[name] then BY_MODEL[name](pars) end
  return pars
end

---Values with no dispersion, scale or background. The expression is NAME, FORM@STRUCTURE, a sum of those, or a product.
function plausible.parameters(expression)
  local pars, letter = {}, ("A"):byte()
  for component in expression:gmatch "[^+*]+" do
    local prefix = component == expression and "" or string.char(letter) .. "_"
    for name in component:gmatch "[^@]+" do
      for key, value in pairs(of_one(name)) do pars[prefix .. key] = value end
    end
    if component:find "@" then pars[prefix .. "radius_effective"] = nil end
    letter = letter + 1
  end
  return pars
end

---Gives up to `most` of the sizes a width, with no number of points.
function plausible.widen(expression, pars, most)
  local model <close>, sizes = halo.model(expression), {}
  for _, parameter in ipairs(model.parameters) do
    local name = parameter.name
    local in_use = (name:match "%d+$" or "1") == "1"
    sizes[#sizes + 1] = in_use and parameter.kind == "volume" and parameter.units == "Ang"
      and parameter.limits[1] >= 0 and name or nil
  end
  for _ = 1, math.min(most, #sizes) do
    local name = table.remove(sizes, math.random(#sizes))
    pars[name .. "_pd"], pars[name .. "_pd_type"] = spread(0.02, 0.25), one_of("gaussian", "lognormal", "schulz")
  end
  return pars
end

---The parameters as a Lua table, to repeat a draw.
function plausible.show(pars)
  local fields = {}
  for name, value in pairs(pars) do
    fields[#fields + 1] = (type(value) == "string" and "%s = %q" or "%s = %.17g"):format(name, value)
  end
  table.sort(fields)
  return "{ " .. table.concat(fields, ", ") .. " }"
end

return plausible
