-- Every kernel at a size that a simulated device can bear, against stored values. From the repository root:
--   oclgrind --data-races build/halo tests/sas/small_kernels.lua
package.path = "tests/?.lua;tests/support/?.lua;" .. package.path

local core = require "halo.core"
local halo = require "halo"
local oracle = require "oracle"
local support = require "support"

warn("@off")

local cases = {}
for _, case in ipairs(require "reference.curves") do cases[case.name] = case end

-- Closed forms for spheres of 50 Ang. Unpolarised neutrons see the squares of both contrasts, and all
-- of a moment along the beam. The other member has no moment, and the same weights.
local function ball(q)
  local x = 50 * q
  return 1e-4 * 4 / 3 * math.pi * 50 ^ 3 * (3 * (math.sin(x) - x * math.cos(x)) / x ^ 3) ^ 2
end
local some_q = { 0.01, 0.02, 0.05 }
cases.sum = { model = "sphere+lorentz", grid = { q = some_q }, pars = { background = 0, B_scale = 3 },
  I = oracle.map(some_q, function(q) return 25 * ball(q) + 3 / (1 + (50 * q) ^ 2) end) }
cases.magnetic = { model = "sphere+sphere", grid = { qx = { 0.006, 0, -0.03 }, qy = { 0.008, 0.02, 0.04 } },
  pars = { background = 0, A_sld_M0 = 2, up_frac_i = 0.5, up_frac_f = 0.5, up_theta = 50, up_phi = 20 },
  I = oracle.map(some_q, function(q) return (25 + 4 + 25) * ball(q) end) }
cases.lattice = { model = "sc_paracrystal", grid = { q = { 0.029266 } }, pars = { background = 0 },
  I = { 15.4768961277 } }

-- Integrals over distributions: with several tiers and a mean radius, over orientation, and up to a cut.
local function over_radii(fn)
  return oracle.integral(function(t) return math.exp(-t * t / 2) * fn(20 * math.exp(0.2 * t)) end, -8, 10, 12)
    / math.sqrt(2 * math.pi)
end
cases.tiers = { model = "sphere@hardsphere", grid = { q = { 0.001, 0.05, 0.2 } },
  pars = oracle.merged(oracle.unit, { radius = 20, radius_pd = 0.2, radius_pd_type = "lognormal", volfraction = 0.1 }),
  I = oracle.map({ 0.001, 0.05, 0.2 }, function(q)
    return 0.1 * over_radii(function(r) return oracle.sphere(q, r) * r ^ 3 end)
      / over_radii(function(r) return r ^ 3 end)
      * oracle.hardsphere(q, 20 * math.exp(0.02), 0.1)
  end) }
cases.rods = { model = "cylinder", grid = { q = { 0 } }, pars = oracle.merged(oracle.unit, { length_pd = 0.1 }),
  I = { 1e-4 * math.pi * 20 ^ 2 * 400 * 1.01 } }
cases.cut = { grid = { q = { 1 } }, pars = { span_pd = 0.1, background = 0 }, I = { 1 + 0.1 * math.sqrt(2 / math.pi) },
  model = { parameters = { { "span", "", 1, nil, "volume" } },
    physics = "bool valid(double span) { return span > 1; }\n"
      .. "double intensity(double q, double span) { return span; }" } }

local function first(list, count) return type(list) == "table" and table.move(list, 1, count, 1, {}) or list end

-- A mesh of `copies` equal radii, which is long but has the curve of one.
local function with_copies(pars, copies)
  local function repeated(value) return halo.host:buffer("f64", copies):fill(value) end
  return oracle.merged(pars,
    { radius_pd_type = "array", radius_pd_values = repeated(pars.radius or 50), radius_pd_weights = repeated(1) })
end

-- The first points of a case, which have the lowest q and so the fewest nodes.
local function check(name, options)
  local case, count, fields = cases[name], options.points or 3, {}
  for key, list in pairs(case.grid) do fields[key] = first(list, count) end
  local grid <close> = halo.grid(fields)
  local model <close> = halo.model(case.model, { precision = options.precision })
  local want, rtol = first(case.I, count), options.precision == "f32" and 1e-4 or case.rtol or 1e-6
  local pars = options.copies and with_copies(case.pars or {}, options.copies) or case.pars
  if options.split then core.limit_launches(model, 1) end
  if options.twice then
    support.near(model:eval_many(grid, { pars, pars }), { want, want }, rtol)
  else
    support.near(model:eval(grid, pars, { cutoff = options.cutoff }), want, rtol)
  end
end

local passed, failed = 0, 0
for _, entry in ipairs {
  { "sphere/dispersed", twice = true },
  { "core_shell_sphere/dispersed" },
  { "cylinder/dispersed" },
  { "core_shell_cylinder/dispersed", points = 2 },
  { "ellipsoid/random" },
  { "parallelepiped/dispersed", points = 2 },
  { "capped_cylinder/random" },
  { "mesh/invalid_capped", points = 1 },
  { "hardsphere/random" },
  { "hayter_msa/rescaled" },
  { "cylinder/2d_jitter_size" },
  { "core_shell_cylinder/2d" },
  { "ellipsoid/2d" },
  { "parallelepiped/2d_jitter_size", points = 2 },
  { "capped_cylinder/2d" },
  { "cylinder@hardsphere/beta", twice = true },
  { "sphere@hayter_msa/mode1" },
  { "cylinder@hardsphere/2d" },
  { "pinhole/sphere", twice = true },
  { "pinhole/sphere@hardsphere", points = 2 },
  { "slit_both/sphere", points = 2 },
  { "pinhole_2d/sphere", twice = true },
  { "sum", twice = true },
  { "magnetic", twice = true },
  { "tiers", twice = true },
  { "rods", split = true },
  { "cut" },
  { "lattice", points = 1 }, -- an average in pieces
  { "cylinder/dispersed", split = true, twice = true },
  { "cylinder/2d_jitter_size", split = true },
  { "sphere@hayter_msa/mode1", split = true },
  { "cylinder/dispersed", cutoff = 1e-300, points = 1 },
  { "cylinder/2d_jitter_size", cutoff = 1e-300, points = 1 },
  { "sphere/random", copies = 17000, points = 2 }, -- several groups share a point
  { "sphere/random", copies = 66000, points = 4, split = true }, -- one sum spans launches
  { "cylinder/dispersed", precision = "f32" },
} do
  local ok, message = pcall(check, entry[1], entry)
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print(entry[1] .. ": " .. tostring(message))
  end
end
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0, true)
