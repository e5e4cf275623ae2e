-- The arguments of a valid call of each public function, for test_misuse.lua. A name may have a second call, as
-- "NAME 2".
local halo = require "halo"
local molecules = require "molecules"
local support = require "support"

local host, device, path = halo.host, halo.device(), support.path

local function list() return host:buffer("f64", { 1, 2, 3, 4 }) end
local x, whole = list(), host:buffer("i64", { 1, 2 })
local grid, model = halo.grid.log(0.01, 0.1, 12), halo.model "sphere"
local data = halo.data { q = grid.q, I = model:eval(grid, { radius = 50 }), dI = 0.1 }
local close = halo.grid.linear(0.004, 0.2, 50)
local smooth = model:eval(close, { radius = 30, radius_pd = 0.2, background = 0 })
local curve = halo.data { q = close.q, I = smooth, dI = 0.02 * smooth }
local pixels = halo.grid.square(0.1, 4)
local pattern = halo.data { qx = pixels.qx, qy = pixels.qy, I = host:zeros("f64", 16):fill(1), dI = 1 }

local function fit_with(fields)
  local spec = { data = data, model = model, free = { radius = { start = 50, min = 40, max = 60 } } }
  for name, value in pairs(fields) do spec[name] = value end
  return spec
end

local whole_fit = fit_with {
  model = "sphere", fixed = { sld = 1 }, variables = { v = { start = 1, prior = { mean = 1, sigma = 1 } } },
  tied = { scale = "1" }, errors = { relative = 0.1 }, resolution = { dq_over_q = 0.01 },
}
local fit, problem = halo.fit(fit_with {}), halo.problem(fit_with {})
local ranking = halo.identify(data, { models = { "porod" } })
local posterior, series = fit:sample { steps = 8, walkers = 4, seed = 1 }, halo.fit_all(fit_with { data = { data } })
local ring = pattern:annular_average { qmin = 0, qmax = 1 }

local SOURCE = "kernel void set(global float *a, float b, int n) { if (get_global_id(0) < n) a[get_global_id(0)] = b; }"
local PLUGIN = {
  parameters = { { "size", "Ang", 20, { 0, math.huge }, "plain", "a size" } },
  physics = "double intensity(double q, double size) { return size; }", tests = { { q = 0.1, I = 20 } },
}
local program, floats = device:program(SOURCE), device:zeros("f32", { 2, 2 })
local image = device:image(floats)

local CRYSTAL = {
  cell = { 4, 4, 4 }, atoms = { { "Sr", 0, 0, 0 } }, kV = 120, zone = { 0, 0, 1 }, x = { 1, 0, 0 }, gmax = 0.3,
  thickness = 50, tilts = { { 0, 0 }, { 5, 0 }, { 0, 5 } }, electrons = 1e6, seed = 1,
  scattering = { Sr = { a = { 1 }, b = { 1 } } },
}
local TILTS = { tilts = { { index = { { 0, 1 }, { 1, 0 } }, diagonal = { 0, 1 } } }, ug = { 0.1 } }
local discs = halo.bloch.simulate(CRYSTAL)
local state = { ug = discs.ug, t = 5 }
local refinement = halo.bloch.refine { pattern = discs, max_steps = 1, constraint = "real" }

local helix = support.write("helix.pdb", require "helices".helix { residues = 3 })

discs:save(path "discs")
data:save(path "data.txt")
x:save(path "x.npy")
model:save(path "model.json")
halo.fit(fit_with { data = halo.load(path "data.txt") }):save(path "fit.json")

local calls = {
  ["halo.clock"] = {},
  ["halo.devices"] = {},
  ["halo.device"] = { "cpu" },
  ["halo.help"] = { "halo.fit" },
  ["halo.map"] = { { 1, 2 }, function(_, index) return index end },
  ["halo.plot"] = { pattern, { file = path "plot.svg", xrange = { -1, 1 } } },
  ["halo.profile"] = { os.clock },
  ["halo.sld"] = { "H2O", { density = 1, labile = 2 } },
  ["halo.guinier"] = { curve },
  ["halo.kratky"] = { curve },
  ["halo.molecular_weight"] = { curve },
  ["halo.porod"] = { curve, { power = 4 } },
  ["halo.invariant"] = { curve },
  ["halo.correlation_function"] = { curve },
  ["halo.pair_distribution"] = { curve },
  ["halo.size_distribution"] = { { data = curve, model = "sphere" } },

  ["Device:supports"] = { device, "f32" },
  ["Device:bytes_in_use"] = { device },
  ["Device:finish"] = { device },
  ["Device:buffer"] = { device, "f64", { 1, 2 } },
  ["Device:zeros"] = { device, "f64", { 2, 2 } },
  ["Device:arange"] = { device, "f64", 1, 5, 1 },
  ["Device:linspace"] = { device, "f64", 0, 1, 4 },
  ["Device:random"] = { device, "f64", { 4 } },
  ["Device:program"] = { device, SOURCE, { includes = { path "" }, defines = { N = 1 } } },
  ["Device:program_file"] = { device, support.write("set.cl", SOURCE) },
  ["Device:image"] = { device, floats },
  ["Device:sampler"] = { device },
  ["Host:buffer"] = { host, "f64", { 1, 2 } },
  ["Host:zeros"] = { host, "f64", { 2, 2 } },
  ["Program:kernel"] = { program, "set" },
  ["Program:close"] = { device:program(SOURCE) },
  ["Kernel:run"] = { program:kernel "set", { global = { 4 } }, floats, 1, 4 },
  ["Kernel:close"] = { device:program(SOURCE):kernel "set" },
  ["Image:copy_from"] = { image, floats },
  ["Image:tobuffer"] = { image },
  ["Image:close"] = { device:image(floats) },
  ["Sampler:close"] = { device:sampler() },

  ["Buffer:totable"] = { x },
  ["Buffer:tobytes"] = { x },
  ["Buffer:to"] = { x, host },
  ["Buffer:astype"] = { x, "f64" },
  ["Buffer:copy"] = { x },
  ["Buffer:slice"] = { x, 2, 3 },
  ["Buffer:reshape"] = { x, { 2, 2 } },
  ["Buffer:fill"] = { list(), 1 },
  ["Buffer:copy_from"] = { list(), x, { to = { 1 }, from = 1, shape = { 2 } } },
  ["Buffer:save"] = { x, path "out.npy", { overwrite = false } },
  ["Buffer:close"] = { list() },
  ["halo.load_npy"] = { path "x.npy" },
  ["halo.where"] = { x, x, x },
  ["halo.if_positive"] = { x, x, x },
  ["halo.clip"] = { x, 1, 2 },
  ["halo.dot"] = { x, x },
  ["halo.transpose"] = { x, { 1 } },
  ["halo.take"] = { x, whole },
  ["halo.flip"] = { x },
  ["halo.nonzero"] = { x },
  ["halo.select"] = { x, x:gt(1) },
  ["halo.assign"] = { x:copy(), x:gt(1), 2 },
  ["halo.put"] = { x:copy(), whole, 2 },
  ["halo.add_at"] = { x:copy(), whole, 2 },
  ["halo.groups"] = { whole, 9 },
  ["halo.sort"] = { x },
  ["halo.argsort"] = { x },
  ["halo.searchsorted"] = { x, x },
  ["halo.var"] = { x },
  ["halo.std"] = { x },
  ["halo.median"] = { x },
  ["halo.percentile"] = { x, 25 },
  ["halo.diff"] = { x },
  ["halo.interp"] = { x, x, x },
  ["halo.matmul"] = { x, x },
  ["halo.solve"] = { device:buffer("f64", { { 1, 2 }, { 3, 4 } }), x:slice(1, 2) },
  ["halo.least_squares"] = { x:reshape(-1, 1), x },
  ["halo.histogram"] = { x, 2, { range = { 0, 5 } } },
  ["halo.concatenate"] = { { whole, whole } },
  ["halo.elementwise"] = { "a", "a + 1" },
  ["halo.reduction"] = { "a + b", 0 },
  ["halo.correlate"] = { x, x },
  ["halo.fftfreq"] = { 4, 1 },
  ["halo.rfftfreq"] = { 4, 1 },

  ["halo.grid"] = { { q = { 0.1, 0.2 }, dq = { 0.01, 0.01 }, sector = { angle = 0, width = 10 } } },
  ["halo.grid 2"] = { { xi = { 100, 200 }, q_range = { 0, 1 } } },
  ["halo.grid.log"] = { 0.01, 0.1, 4 },
  ["halo.grid.linear"] = { 0.01, 0.1, 4 },
  ["halo.grid.square"] = { 0.1, 2 },
  ["Grid:close"] = { halo.grid.log(0.01, 0.1, 4) },
  ["halo.models"] = {},
  ["halo.model"] = { "ball+sphere", { members = { ball = "sphere" } } },
  ["halo.model 2"] = { PLUGIN },
  ["halo.check_model"] = { "sphere" },
  ["halo.load_model"] = { path "model.json" },
  ["Model:eval"] = { model, grid, { radius = 50, radius_pd = 0.1, radius_pd_n = 5, radius_pd_nsigma = 2 } },
  ["Model:eval_many"] = { model, grid, { { radius = 50 } } },
  ["Model:parts"] = { model, grid, { radius = 50 } },
  ["Model:distribution"] = { model, "radius", { radius_pd = 0.1 } },
  ["Model:save"] = { model, path "out.json", { radius = 50 }, { multiple_scattering = { probability = 0.1 } } },
  ["Model:close"] = { halo.model "sphere" },

  ["halo.data"] = { { q = { 0.1, 0.2 }, I = { 1, 2 }, dI = { 1, 1 }, meta = { run = 1 } } },
  ["halo.data 2"] = { { qx = { 0.1, 0.2 }, qy = { 0, 0 }, I = { 1, 2 }, shape = { 1, 2 }, pixel = { 1, 2 } } },
  ["halo.load"] = { path "data.txt" },
  ["halo.load_all"] = { path "data.txt" },
  ["halo.save"] = { path "out.xml", { data, data } },
  ["Data:save"] = { data, path "out.txt" },
  ["Data:select"] = { pattern, { qmin = 0, angle = 45, width = 90 } },
  ["Data:mask"] = { data:rebin { bins = 2 }, { true, false } },
  ["Data:scale"] = { data, 2 },
  ["Data:subtract"] = { data, 1 },
  ["Data:subtract 2"] = { data, data },
  ["Data:merge"] = { data, { data } },
  ["Data:rebin"] = { data, { bins = { 0, 0.05, 0.1 } } },
  ["Data:radial_average"] = { pattern },
  ["Data:slab_average"] = { pattern, { angle = 45, thickness = 0.1 } },
  ["Data:sector_average"] = { pattern, { angle = 45, width = 90 } },
  ["Data:annular_average"] = { pattern, { qmin = 0, qmax = 1 } },
  ["Annulus:save"] = { ring, path "ring.txt" },

  ["halo.fit"] = { fit_with { max_steps = 0 } },
  ["halo.identify"] = { data, { models = { "porod" }, fixed = { background = 0 } } },
  ["Ranking:command"] = { ranking, 1 },
  ["Ranking:totable"] = { ranking },
  ["halo.problem"] = { whole_fit },
  ["halo.problem 2"] = { fit_with { parts = { { name = "one" } } } },
  ["halo.fit_all"] = { fit_with { data = { data }, max_steps = 0 } },
  ["halo.load_fit"] = { path "fit.json" },
  ["Problem:chi2"] = { problem, { radius = 50 } },
  ["Problem:set_data"] = { problem, data, 1 },
  ["Problem:fit"] = { problem, { start = { radius = 50 } } },
  ["Fit:save"] = { fit, path "curve.txt" },
  ["Fit:totable"] = { fit },
  ["Fit:sample"] = { fit, { max_steps = 8, walkers = 4 } },
  ["Posterior:column"] = { posterior, "radius" },
  ["Posterior:interval"] = { posterior, "radius", 0.9 },
  ["Posterior:corner"] = { posterior, { "radius" } },
  ["Posterior:traces"] = { posterior, { "radius" } },
  ["Posterior:save"] = { posterior, path "draws.csv", { overwrite = false } },
  ["Posterior:totable"] = { posterior },
  ["Series:totable"] = { series },
  ["Series:save"] = { series, path "out.csv", { overwrite = false } },
  ["Series:trend"] = { series, "radius", "row" },

  ["halo.rotate"] = { host:zeros("f32", { 2, 2, 2 }), { 1, 0, 0, 0 }, { centre = { 1, 1, 1 } } },
  ["halo.dock"] = { molecules.spec { rotations = 1, selection = { receptor = { 1 }, ligand = { 1 } } } },
  ["halo.dock 3"] = {
    { receptor = helix, ligand = helix, restraints = { "A 1 CA A 1 CA 0 8" }, rotations = 1, voxel = 3,
      min_interaction = 20,
      scattering = { data = data, keep = 1, fixed = { hydration = 0 }, free = { volume_scale = 1 } } },
  },
  ["halo.model 3"] = { helix, { radiation = "neutron" } },
  ["halo.debye"] = { { points = { { 0, 0, 0 }, { 1, 2, 3 } }, weights = { 1, 2 }, q = { 0.1 } } },
  ["halo.mixture"] = { { structures = { helix }, data = data, states = 1, fixed = { hydration = 0 },
    free = { volume_scale = 1 } } },
  ["Mixture:totable"] = { halo.mixture { structures = helix, data = data } },
  ["halo.dock 2"] = {
    molecules.spec { ligand = { file = molecules.block("B", 3, 2, 1) }, rotations = { { 1, 0, 0, 0 } } },
  },
  ["Docking:save"] = { halo.dock(molecules.spec { rotations = 1 }), path "docked", { overwrite = false } },
  ["Docking:totable"] = { halo.dock(molecules.spec { rotations = 1 }) },

  ["halo.bloch.simulate"] = { CRYSTAL },
  ["halo.bloch.pattern"] = { TILTS },
  ["halo.bloch.load"] = { path "discs" },
  ["halo.bloch.refine"] = { { pattern = discs, constraint = "real", fixed = { offset = 0 }, calibration = {} } },
  ["Pattern:residual"] = { discs, state },
  ["Pattern:intensities"] = { discs, state, 1 },
  ["Pattern:gradient"] = { discs, state },
  ["Pattern:rocking_curves"] = { discs, { reflections = { 0 } } },
  ["Pattern:save"] = { discs, path "out", { overwrite = false } },
  ["Pattern:close"] = { halo.bloch.pattern(TILTS) },
  ["Refinement:save"] = { refinement, path "refined.json", { overwrite = false } },
  ["Refinement:totable"] = { refinement },
  ["Refinement:rocking_curves"] = { refinement },
}

for name in ("fft ifft rfft irfft fftshift ifftshift"):gmatch "%S+" do calls["halo." .. name] = { x } end
for _, item in ipairs(require "halo.manual.annotations".members "halo.Arrays") do
  if item.brief then calls["halo." .. item.name] = { whole, #item.params > 2 and whole or nil } end
end

for class, name in pairs {
  Sld = "sld", Guinier = "guinier", Kratky = "kratky", Weight = "molecular_weight", Porod = "porod",
  Invariant = "invariant", Correlation = "correlation_function", PairDistribution = "pair_distribution",
  SizeDistribution = "size_distribution",
} do
  local found = halo[name](table.unpack(calls["halo." .. name]))
  calls[class .. ":totable"], calls[class .. ":save"] = { found }, { found, path(name .. ".json") }
end

return calls
