-- Scores the poses of a docking against a measured curve. The search and the scattering meet only here.
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local core = require "halo.core"
local fits = require "halo.fit"
local shelves = require "halo.model.shelf"
local solvent = require "halo.atoms.solvent"
local structure = require "halo.atoms.structure"

local scattering = {}

local FIELDS = check.copy(solvent.FIELDS)
FIELDS.keep = "number"
local MOST_KEPT = 9999

---@class halo.dock.Scoring
---@field spec halo.DockScattering
---@field keep integer
---@field setting halo.atoms.Setting
---@field atoms halo.core.Atoms[] of the receptor and the ligand
---@field molecules halo.core.Molecule[]
---@field pivot? number[] the ligand's centre
---@field receptor_text string
---@field letters string of its chains

---Reads and checks all that scoring needs, so that a mistake comes before the search.
---@param spec halo.DockSpec
---@param found halo.Docking
---@return halo.dock.Scoring
function scattering.prepare(spec, found)
  local own, sources = check.options(spec.scattering, FIELDS, "scattering") --[[@as halo.DockScattering]], {}
  for k, given in ipairs { spec.receptor, spec.ligand } do
    local file = type(given) == "table" and given or { file = given }
    sources[k] = structure.read(shelves.new():read_raw(file.file), file.file, { model = file.model,
      location = file.location, assembly = false })
  end
  local molecules = structure.molecules(sources, own)
  if molecules[1].bare or molecules[2].bare then
    core.fail "a partner is an XYZ file; expected PDB or mmCIF, with scattering"
  end
  for _, molecule in ipairs(molecules) do
    table.move(molecule.warnings, 1, #molecule.warnings, #found.warnings + 1, found.warnings)
  end
  local text, letters = sources[1].atoms:pdb(nil, 0, "")
  local scoring = {
    spec = own, keep = check.whole(own.keep or 200, "scattering.keep", 1, MOST_KEPT), atoms = { sources[1].atoms,
      sources[2].atoms },
    molecules = molecules, setting = solvent.setting(own, structure.parameters(own, false)), receptor_text = text,
      letters = letters,
  }
  if own.data.kind ~= "1d" then core.expected(own.data, "scattering.data", "a curve of I(q)") end
  table.move(own.data.warnings, 1, #own.data.warnings, #found.warnings + 1, found.warnings)
  return scoring
end

---@param scoring halo.dock.Scoring
---@param pose halo.Pose
---@return table
local function motion_of(scoring, pose)
  return { rotation = pose.rotation, centre = pose.centre, pivot = scoring.pivot }
end

---The whole complex.
---@param scoring halo.dock.Scoring
---@param pose halo.Pose
---@return string
function scattering.pdb(scoring, pose)
  local serial = select(2, scoring.receptor_text:gsub("\n", ""))
  return scoring.receptor_text .. "TER\n" .. scoring.atoms[2]:pdb(motion_of(scoring, pose), serial, scoring.letters)
    .. "END\n"
end

---As one molecule, from the very text that is saved.
---@param scoring halo.dock.Scoring
---@param pose halo.Pose
---@return halo.Fit
function scattering.fit(scoring, pose)
  local shelf, spec, free = shelves.new { ["complex.pdb"] = scattering.pdb(scoring, pose) }, scoring.spec,
    check.copy(scoring.setting.free)
  free.scale, free.background = { start = 1e-3 }, { start = 0 }
  local model = catalogue.make("complex.pdb", { radiation = spec.radiation, hetero = spec.hetero, waters = spec.waters,
    device = "cpu" }, shelf)
  return fits.one { data = scoring.setting.data, model = model, fixed = scoring.setting.fixed, free = free,
    method = "lm" }
end

---@param scoring halo.dock.Scoring
---@param found halo.Docking
---@param rows halo.Buffer of each pose: its rotation, centre and level
---@param place halo.core.DockPlace
function scattering.score(scoring, found, rows, place)
  local device = place.device and place.device:supports "f64" and place.device or nil
  local best, chi2 = core.score_poses(scoring.molecules[1].object, scoring.molecules[2].object, rows, {
    solvent = scoring.setting.values(), pivot = scoring.pivot, data = scoring.setting.data, device = device,
      keep = scoring.keep,
  })
  local poses, rank = {}, {}
  found.scored, found.poses, found.alike = #rows, poses, 0
  local start = core.clock()
  for k, index in ipairs(best) do
    core.watch(core.clock() - start, k - 1, #best)
    local row = rows[index]:totable()
    local pose = { rotation = { table.unpack(row, 1, 4) }, centre = { table.unpack(row, 5, 7) },
      level = math.tointeger(row[8]), first_chi2 = chi2[index] }
    local fit = scattering.fit(scoring, pose)
    pose.chi2, pose.best, poses[k], rank[pose] = fit.chi2, fit.best, pose, k
    fit.model:close()
  end
  core.watch(core.clock() - start, 1, 1)
  table.sort(poses, function(a, b) return a.chi2 < b.chi2 or a.chi2 == b.chi2 and rank[a] < rank[b] end)
  for _, pose in ipairs(poses) do
    pose.rmsd = scoring.atoms[2]:rmsd(motion_of(scoring, pose), motion_of(scoring, poses[1]))
    found.alike = found.alike + (pose.chi2 <= poses[1].chi2 + solvent.leeway(poses[1].chi2, #scoring.setting.data) and 1
      or 0)
  end
  found.fit = poses[1] and scattering.fit(scoring, poses[1])
end

return scattering
