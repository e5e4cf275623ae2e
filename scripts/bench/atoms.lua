-- Debye sums, fits of structures, poses and conformers. The peers run on one thread: AUSAXS from the peer's Python, and
-- FoXS if it is on PATH. Set HALO_THREADS=1 for halo to do the same.
local common = require "common"
local core = require "halo.core"

local shared = (os.getenv "HALO_BENCH_DATA" or "../shared/data") .. "/../"
local files, rnap2 = shared .. "atoms/files/", shared .. "docking/rnap2/"
if not core.file_stamp(files .. "6lyz.pdb.gz") then return print("Atoms are skipped: there is no " .. files) end

---@param label string
---@param seconds number
---@param peer? string
---@param arguments? string for the peer's Python, whose last line has its seconds first
local function row(label, seconds, peer, arguments)
  local theirs = peer and tonumber(common.run(("%s %s 2>/dev/null || true"):format(common.python,
    arguments)):match "(%d+%.%d+)[^\n]*\n$")
  common.row(label, common.digits(1e3 * seconds), theirs and peer or "", theirs and common.digits(1e3 * theirs) or "",
    theirs and common.digits(theirs / seconds) or "")
  io.flush()
end

---@param path string
---@return halo.Buffer
local function points_of(path)
  return core.load_structure(path).spheres:transpose():slice(1, 3):transpose():to(halo.host)
end

---@param label string
---@param points halo.Buffer
---@param qmax number
---@param beside_peer? boolean whose time does not depend on q, up to its limit of 1
local function debye(label, points, qmax, beside_peer)
  local q, path = assert(halo.grid.linear(0.005, qmax, 200).q), os.tmpname()
  core.save_npy(path, points)
  row(("Debye sum of %s, %d points, to q = %g"):format(label, #points, qmax),
    common.median(function() halo.debye { points = points, q = q } end, 1),
    beside_peer and "AUSAXS" or nil, common.quote(common.folder .. "/peer_debye.py") .. " " .. path)
  os.remove(path)
end

common.header("atoms", "halo, ms", "peer", "its ms", "ratio")
local path = os.tmpname()
local cage = require "halo.atoms.structure".read(assert(core.read_text(files .. "2w0o.pdb.gz")), "2w0o",
  { assembly = 1 })
local cell = core.atoms(assert(core.read_text(files .. "1xib.pdb.gz")), "1xib"):pdb({ rotation = { 1, 0, 0, 0 },
  centre = { 0, 0, 115 }, pivot = { 0, 0, 0 } }, 0, "")
core.write_text(path, ((cage.atoms:pdb(nil, 0, "") .. cell):gsub("HETATM[^\n]*\n", "")))
for _, qmax in ipairs { 0.5, 1 } do
  debye("the isomerase", points_of(files .. "1xib.pdb.gz"), qmax, true)
  debye("that beside apoferritin", points_of(path), qmax, true)
end
debye("a cube of 200 Å", (200 * halo.device "cpu":random("f64", { 1000000, 3 }, { seed = 1 })):to(halo.host), 0.5)
debye("a cube of 100 Å", (100 * halo.device "cpu":random("f64", { 40000, 3 }, { seed = 1 })):to(halo.host), 20)

for _, case in ipairs { { "lysozyme", "6lyz.pdb.gz", "lyzexp.dat" }, { "isomerase", "1xib.pdb.gz",
  "isomerase.dat" } } do
  row(("A fit of the %s, from the files"):format(case[1]), common.median(function()
    halo.fit { data = halo.load(files .. case[3]), model = files .. case[2], qmax = 0.5, resolution = false,
      free = { scale = 0.01, background = 0, volume_scale = 1, hydration = 0.03 } }
  end), "FoXS", ("%s %s foxs %s"):format(common.quote(shared .. "atoms/peer_times.py"), common.quote(files), case[1]))
end

local lysozyme, models = core.atoms(assert(core.read_text(files .. "6lyz.pdb.gz")), "6lyz"), {}
for k = 1, 1000 do
  local motion = { rotation = { 1, math.sin(k), math.cos(3 * k), 0 }, centre = { 0, 0, 0 }, pivot = { 0, 0, 0 } }
  models[k] = ("MODEL %8d\n%sENDMDL\n"):format(k, lysozyme:pdb(motion, 0, ""))
end
core.write_text(path, table.concat(models))
row("A mixture of 1,000 conformers of its size, from the file", common.median(function()
  halo.mixture { structures = path, data = halo.load(files .. "lyzexp.dat"), states = 2 }
end, 1))

local receptor, ligand = core.read_text(rnap2 .. "1wcm_A.pdb"), core.read_text(rnap2 .. "1wcm_E.pdb")
local complex = assert(receptor):gsub("\nEND[^\n]*", "") .. ligand
local grid = halo.grid.linear(0.01, 0.3, 146)
local shelf = require "halo.model.shelf".new { ["a.pdb"] = complex }
local I = require "halo.model.catalogue".make("a.pdb", nil, shelf):eval(grid)
os.remove(path)
local seconds = {}
for k, keep in ipairs { 1, 0, 1, 21 } do -- the first builds the kernels
  local found = halo.dock {
    receptor = rnap2 .. "1wcm_A.pdb", ligand = rnap2 .. "1wcm_E.pdb", restraints = rnap2 .. "restraints.dat", voxel = 2,
      rotations = 1992, min_level = 6,
    scattering = keep > 0 and { data = halo.data { q = grid.q, I = I, dI = 0.01 * I }, keep = keep,
      free = { hydration = {} } } or nil,
  }
  seconds[k], seconds.scored = found.seconds, found.scored
end
row(("Scoring %d poses of rnap2, over the search, with one kept"):format(seconds.scored), seconds[3] - seconds[2])
row("Each further pose that is kept", (seconds[4] - seconds[3]) / 20)
