-- Small pieces of each kind of work, to spoil and to repeat. Each function makes new objects, and gives a function that
-- works with them and has the same result every time. That result is plain data.
local core = require "halo.core"
local halo = require "halo"
local molecules = require "molecules"
local oracle = require "oracle"
local support = require "support"

local jobs = {}

local Q = { 0.01, 0.02, 0.03, 0.045, 0.06, 0.08, 0.1, 0.13 }

local function spheres(radius)
  local I = oracle.map(Q, function(q) return 0.25 * oracle.sphere(q, radius) + 0.05 end)
  return halo.data { q = Q, I = I, dI = oracle.map(I, function(value) return 0.05 * value end) }
end

local function evaluation(expression, points, pars, options)
  return function()
    local model, grid = halo.model(expression), halo.grid(points)
    return function() return model:eval(grid, pars, options):totable() end
  end
end

local DISPERSED = { radius = 40, radius_pd = 0.1, radius_pd_n = 9 }

jobs.evaluation = evaluation("sphere", { q = Q }, DISPERSED)
jobs.pinhole = evaluation("sphere", { q = Q, dq = 0.002 }, { radius_pd = 0.1 })
jobs.slit = evaluation("sphere", { q = Q, slit_length = 0.05 }, DISPERSED)
jobs.sesans = evaluation("sphere", { xi = { 20, 50, 100 } }, DISPERSED)
jobs.plane = evaluation("sphere", { qx = Q, qy = Q, dq = 0.002 }, DISPERSED)
jobs.product = evaluation("sphere*sphere+sphere", { q = Q, dq = 0.002 }, { A_radius = 30 })
jobs.structure = evaluation("sphere@hardsphere", { q = Q, dq = 0.002 }, DISPERSED)
jobs.local_structure = evaluation("sphere@hardsphere", { q = Q },
  oracle.merged(DISPERSED, { structure_factor_mode = 2 }))
jobs.cuts = evaluation("flexible_cylinder_elliptical", { q = { 0.01 } }, { length_pd = 0.05, kuhn_length_pd = 0.05 })
jobs.multiple = evaluation("sphere", { q = Q }, DISPERSED, { multiple_scattering = 0.1 })

function jobs.hosted()
  local model = halo.model { parameters = { { "radius", "Ang", 30, nil, "volume" } },
    volume = function(p) return p.radius end,
    intensity = function(q, p) return 1 / (1 + q * p.radius) end }
  return function() return model:eval(halo.grid { q = Q }, { radius_pd = 0.1, radius_pd_n = 3 }):totable() end
end

function jobs.objects()
  return function()
    local model, grid = halo.model "sphere", halo.grid.log(0.01, 0.1, 5)
    return { model:eval_many(grid, { {}, DISPERSED }):totable(), #model.parameters, #spheres(40).I }
  end
end

local FREE = { radius = { start = 38, min = 10, max = 100 }, scale = 0.02 }

local function fitting(make)
  return function()
    local spec = make()
    spec.model, spec.fixed, spec.max_steps = halo.model "sphere", { background = 0.05 }, 2
    return function()
      local fit = halo.fit(spec)
      return { fit.best, fit.sigma, fit.chi2, fit.converged, fit.warnings }
    end
  end
end

jobs.fit = fitting(function() return { data = spheres(40), free = FREE } end)

jobs.joint_fit = fitting(function()
  return { parts = { { name = "a", data = spheres(40), free = FREE }, {
    data = spheres(60), resolution = { dq_over_q = 0.01 }, free = { scale = 0.02 },
    tied = { radius = function(p) return 1.5 * p.a.radius end },
  } } }
end)

jobs.evolution = fitting(function()
  local free = { radius = FREE.radius, scale = { start = 0.02, min = 0, max = 1 } }
  return { data = spheres(40), free = free, method = "de", seed = 1, population = 6, generations = 2 }
end)

jobs.search = fitting(function()
  local fixed = { A_radius = 40, A_radius_pd = 0, background = 0 }
  return { data = spheres(40), model = "sphere+porod", fixed = fixed, derived = { twice = "2 * A_scale" } }
end)

function jobs.ranking()
  local data = spheres(40)
  return function() return halo.identify(data, { models = { "porod" } }):totable() end
end

local function series(checkpoint)
  local path = support.write("series.txt", "0.01 600 30\n0.03 490 25\n0.06 190 10\n0.1 5 1\n")
  local spec = { model = "sphere", data = { spheres(40), path }, free = FREE, max_steps = 1, checkpoint = checkpoint }
  spec.curves = checkpoint and support.path "curves/*.txt"
  return function() return halo.fit_all(spec):totable() end
end

function jobs.series() return series() end

function jobs.checkpoint()
  os.remove(support.path "series.halo")
  return series(support.path "series.halo")
end

function jobs.sampling()
  local fit = halo.fit { model = "sphere", data = spheres(40), free = FREE, fixed = { background = 0.05 } }
  return function() return tostring(fit:sample { seed = 1, walkers = 8, steps = 8 }) end
end

function jobs.arrays()
  local q = halo.device():buffer("f64", Q)
  local x = q:copy()
  return function()
    local y = x:copy_from(q) * x + 1
    x:fill(2) -- which moves y's operand aside
    return { y:sum(), y:totable(), x:slice(2, 3):to(halo.host):totable() }
  end
end

function jobs.order()
  local x, a = halo.device():random("f64", 100, { seed = 1 }), halo.host:buffer("f64", { { 1, 2 }, { 3, 4 } })
  return function()
    return { x:flip():sort():totable(), x[x:gt(0.5)]:totable(), a:solve(a):totable(), a:least_squares(a):totable() }
  end
end

function jobs.program()
  local source = "typedef real number; kernel void twice(global number *x) { x[get_global_id(0) % 8] = 2; }"
  return function()
    local x = halo.device():buffer("f64", Q)
    halo.device():program(source, { precision = "f64" }):kernel "twice":run({ global = { 8 }, group = { 8 } }, x)
    return x:totable()
  end
end

function jobs.debye()
  local points = {}
  for k = 1, 40 do points[k] = { k % 3, k % 5, k % 7 } end
  return function()
    return { core.debye(points, nil, Q, { method = "pairs" }):totable(), core.debye(points, nil, Q,
      { method = "lattice" }):totable() }
  end
end

function jobs.structures()
  local path, data = support.write("helix.pdb", require "helices".bundle(2, 2)), spheres(10)
  local spec = { receptor = path, ligand = path, restraints = { "A 1 CA A 1 CA 0 12" }, rotations = 1, voxel = 4,
    min_interaction = 20,
    device = "cpu", scattering = { data = data, keep = 1 } }
  return function()
    return { halo.mixture { structures = { path, path }, data = data, states = 1 }.chi2, halo.dock(spec).poses }
  end
end

function jobs.docking()
  local spec = molecules.spec { rotations = 6, voxel = 2, occupancy = true }
  spec.selection = { receptor = { 1 }, ligand = { 1 } }
  if not core.file_stamp(spec.ligand .. ".gz") then support.run { "gzip", "-k", spec.ligand } end
  spec.ligand = spec.ligand .. ".gz"
  return function()
    local found = halo.dock(spec)
    return { found.exactly, found.violations, found.map:totable(), found.contacts }
  end
end

local function crystal()
  return halo.bloch.simulate {
    cell = { 4, 4, 4 }, atoms = { { "Sr", 0, 0, 0, 0.5 } }, kV = 120, gmax = 0.3, tilts = { { 0, 0 }, { 10, -5 } },
    thickness = 100,
  }
end

function jobs.gradient()
  local pattern = crystal()
  return function()
    local gradient = pattern:gradient { ug = pattern.ug, t = 0.9 * pattern.t }
    return { gradient.square, gradient.t, gradient.ug:totable() }
  end
end

function jobs.simulation() return function() return crystal().ug end end

function jobs.refinement()
  local pattern = crystal()
  return function() return halo.bloch.refine { pattern = pattern, t = 0.9 * pattern.t, max_steps = 2 }.square end
end

function jobs.load_pattern()
  local path = support.path "pattern"
  if not core.file_stamp(path) then crystal():save(path) end
  return function() return halo.bloch.load(path).ug end
end

function jobs.merging()
  local data = spheres(40)
  local others = { data:scale(2), data:select { qmin = 0.02 }:scale(3) }
  return function() return data:merge(others, { scale = true }):rebin { bins = 3 }:subtract(0.05).I:totable() end
end

function jobs.analysis()
  local grid = halo.grid.log(0.005, 0.2, 40, { dq = 0.001 })
  local I = halo.model "sphere":eval(grid, { radius = 40, radius_pd = 0.2 })
  local data = halo.data { q = grid.q, dq = grid.dq, I = I, dI = 0.02 * I }
  return function()
    local sizes = halo.size_distribution { data = data }
    return { halo.invariant(data).invariant, halo.guinier(data).rg, halo.pair_distribution(data).rg, sizes.volume_mean }
  end
end

local function loading(make)
  return function()
    local path = make()
    return function()
      return oracle.map(halo.load_all(path), function(data)
        return { data.I:totable(), data.dI and data.dI:totable(), data.title, data.meta, #data.warnings }
      end)
    end
  end
end

local function saved(name, make)
  return loading(function()
    local data = make and make() or spheres(40)
    os.remove(support.path(name)) -- or the write would wait for the disk
    data:save(support.path(name), { title = "Spheres" })
    return support.path(name)
  end)
end

local function typed(text) return loading(function() return support.write("typed.dat", text) end) end

jobs.load_columns = typed "# T = 25 C\nq (1/nm), I, dI\n0.3, 1, 0.1\n0.1, 5, 0.5\n0.2, nan, 1\n0.4, 0.5, 0.1\n"
jobs.load_xml = saved "spheres.xml"
jobs.load_nxcansas = saved "spheres.h5"
jobs.load_sesans = saved("echo.ses", function()
  return halo.data { xi = { 20, 50 }, I = { -1, -2 }, dI = 0.1, q_accept = 1 }
end)
jobs.load_plane = typed "ASCII data\n\n-0.1 0.1 1 1\n0.1 0.1 2 1\n-0.1 -0.1 3 1\n0.1 -0.1 4 1\n"
jobs.load_isis = typed " LOQ Tue 20-FEB-2001 13:46\n Silica\n 2 0 0 0 1 2 0\n 0 0 0 0\n 3 (F12.5)\n0.1 5 1\n0.2 4 1\n"
jobs.load_nist = typed "LABEL: silica\nBGD: none\n0.01 5 1 0.002 0.012 0.5\n0.02 4 1 0.003 0.02 1\n"
jobs.load_pdh = typed [[
Silica
SAXS BOX
 2 0 0 0 0 0 0 0
 0 261 0 1 0.1542
 25 1.5 0 0 0
 0.1 9.5 0.5
 0.2 4 0.4
<?xml version="1.0"?>
<fileinfo version="3.00"><column key="X"><value key="unit">n_m^-1</value></column></fileinfo>]]

function jobs.load_npy() return function() return halo.load_npy "tests/reference/npy/fortran.npy":totable() end end

function jobs.load_fit()
  return function()
    local spec, contents = halo.load_fit "tests/reference/saved_fit.json"
    return { contents, #spec.parts }
  end
end

return jobs
