-- halo.dock: checks the request, reads its files, runs the search and gathers the result.
local check = require "halo.util.check"
local core = require "halo.core"
local add_statistics = require "halo.dock.statistics"
local read_restraints = require "halo.dock.restraints"
local read_rotations = require "halo.dock.rotations"
local read_selection = require "halo.dock.selection"
local read_structure = require "halo.dock.structure"
local result = require "halo.dock.result"

local OPTIONS = {
  receptor = "any", ligand = "any", restraints = "string|table", selection = "string|table",
  rotations = "number|string|table|userdata", angle = "number", voxel = "number", interaction_radius = "number",
  max_clash = "number", min_interaction = "number", min_level = "number", occupancy = "boolean",
  device = "any", precision = "string", threads = "number", progress = "function", checkpoint = "string",
  scattering = "table",
}

local DEFAULTS = { voxel = 1, interaction_radius = 3, max_clash = 200, min_interaction = 300 }

local MOST_THREADS = 1024

---nil stands for the processor, which is searched in C, and so needs no OpenCL.
---@param choice any
---@return halo.Device?
local function device_of(choice)
  local named = choice == nil and os.getenv "HALO_DEVICE" or choice
  if os.getenv "HALO_DOCK_ENGINE" == "opencl" then return core.device(choice) end
  if named == "cpu" or named == core.host then return nil end
  local device
  if choice ~= nil or (named or "") ~= "" then
    device = core.device(choice)
    if device.kind ~= "cpu" and not device.wide_atomics then
      check.fail('%s has no 64-bit atomics, which docking needs; expected another device, such as "cpu"', device.name)
    end
  elseif pcall(core.devices) then
    device = core.device()
    if not device.wide_atomics then return nil end
  end
  return device and device.kind ~= "cpu" and device or nil
end

---Reads all the input. What describes it goes into the result.
---@param spec halo.DockSpec
---@param found halo.Docking
---@return table problem as core.dock takes it
local function read_problem(spec, found)
  local receptor, ligand = read_structure("receptor", spec.receptor), read_structure("ligand", spec.ligand)
  if not spec.restraints then core.expected(nil, "restraints", "a file or a list, which may be empty") end
  local restraints, numbers = read_restraints(spec.restraints, receptor, ligand, found.warnings)
  local M, none = #restraints, core.host:zeros("f64", 0)
  local points = { receptor = none, ligand = none }
  if spec.selection then found.residues, points = read_selection(spec.selection, receptor, ligand, found.warnings) end
  local rotations = read_rotations(spec, found.warnings)
  found.receptor, found.ligand, found.restraints = receptor:about(), ligand:about(), restraints
  found.rotations = #rotations
  found.min_level = check.whole(spec.min_level or math.min(math.max(M - 3, 1), M), "min_level", 0, M)
  local problem = {
    receptor = receptor.spheres, ligand = ligand.spheres, restraints = numbers, rotations = rotations,
    receptor_residues = points.receptor, ligand_residues = points.ligand,
    min_level = found.min_level, occupancy = spec.occupancy, poses = spec.scattering ~= nil,
  }
  for name, default in pairs(DEFAULTS) do
    problem[name] = spec[name] or default
    found[name] = problem[name]
  end
  return problem
end

---@param problem table
---@param place halo.core.DockPlace
---@param checkpoint string?
---@return halo.core.Search # with the sums of every rotation
---@return string poses
local function searched(problem, place, checkpoint)
  local function open() return core.dock(problem) end
  local count = #problem.rotations
  if checkpoint or core.ranks > 1 then
    return require "halo.dock.pieces" (open, count, place, checkpoint, problem.poses)
  end
  local search = open()
  search:run(1, count, place)
  return search, search:poses()
end

---@param sums halo.Buffer
---@param scale number
---@return number[]
local function scaled(sums, scale)
  local list = sums:totable()
  for i, sum in ipairs(list) do list[i] = sum * scale end
  return list
end

---@param found halo.Docking
---@param search halo.core.Search
---@param occupancy boolean?
local function add_maps(found, search, occupancy)
  local about = search:about()
  found.origin, found.map = about.origin:totable(), search:map()
  found.occupancy, found.contacts = occupancy and {} or nil, found.residues and {}
  for k = found.min_level, #found.restraints do
    local count = found.at_least[k] or found.total
    local scale = count > 0 and 1 / count or 0
    if found.occupancy then found.occupancy[k] = search:occupancy(k, scale) end
    if found.contacts then
      local receptor, ligand = search:contacts(k)
      found.contacts[k] = { receptor = scaled(receptor, scale), ligand = scaled(ligand, scale) }
    end
  end
  if not occupancy then return end
  found.occupancy_origin = {}
  for axis, start in ipairs(found.origin) do found.occupancy_origin[axis] = start - about.reach * found.voxel end
end

---@param spec halo.DockSpec
---@return halo.Docking
return function(spec)
  if type(spec) ~= "table" then core.expected(spec, "the argument of halo.dock", "a table") end
  check.options(spec, OPTIONS)
  if spec.precision then core.choose(spec.precision, "precision", { "f32", "f64" }) end
  local threads = spec.threads and check.whole(spec.threads, "threads", 1, MOST_THREADS)
  local place = { device = device_of(spec.device), threads = threads, progress = spec.progress }
  local start, found = core.clock(), result.new(place)
  local problem, scattering = read_problem(spec, found), spec.scattering and require "halo.dock.scattering"
  local scoring = scattering and scattering.prepare(spec, found)
  local search <close>, poses = searched(problem, place, spec.checkpoint)
  add_statistics(found, search:counts():totable())
  add_maps(found, search, spec.occupancy)
  if scattering then ---@cast scoring -?
    scoring.pivot, result.run_of(found).scoring = search:about().centre:totable(), scoring
    scattering.score(scoring, found, search:place(poses), place)
  end
  found.seconds = core.clock() - start
  return found
end
