-- The files of DisVis, under its names and in its layouts.
local bundle = require "halo.util.bundle"
local core = require "halo.core"
local guard = require "halo.util.guard"
local summary = require "halo.dock.summary"

local files = {}

---As string.format, with a decimal point under any locale.
---@param format string
---@param ... number
---@return string
local function numbers(format, ...) return (format:format(...):gsub(",", ".")) end

---A head, and then each of `value(first)` to `value(last)` in one format.
---@param head string
---@param format string
---@param first integer
---@param last integer
---@param value? fun(k: integer): number by default k itself
---@return string
local function row(head, format, first, last, value)
  local cells = { head }
  for k = first, last do cells[#cells + 1] = numbers(format, value and value(k) or k) end
  return table.concat(cells)
end

---@param found halo.Docking
---@return string[]
local function complexes(found)
  local lines = {
    "# consistent restraints | accessible complexes |relative | cumulative accessible complexes | relative",
  }
  local width = math.min(#("%.0f"):format(found.total // 1) + 1, 99)
  local format = ("%%3d %%%d.0f %%8.6f %%%d.0f %%8.6f"):format(width, width)
  local whole = found.total > 0 and found.total or 1
  for k = 0, #found.restraints do
    local exactly, at_least = found.exactly[k] or found.none, found.at_least[k] or found.total
    lines[k + 2] = numbers(format, k, exactly // 1, exactly / whole, at_least // 1, at_least / whole)
  end
  return lines
end

---@param found halo.Docking
---@return string[]
local function violations(found)
  local M = #found.restraints
  local lines = {
    "# row represents the number of consistent restraints",
    "# column represents how often that restraint is violated",
    row("   ", "%8d", 1, M),
  }
  for k, shares in ipairs(found.violations) do
    lines[k + 3] = row(("%-2d "):format(k), "%8.4f", 1, M, function(i) return shares[i] end)
  end
  return lines
end

---@param found halo.Docking
---@return string[]
local function scores(found)
  local lines = {}
  for i, z in ipairs(found.z) do
    lines[i] = numbers("%2d %6.3f %6.3f %6.3f", i, found.mean[i], found.deviation[i], z)
  end
  return lines
end

---@param found halo.Docking
---@param role "receptor"|"ligand"
---@return string[]
local function interactions(found, role)
  local first, last = found.min_level, #found.restraints
  local lines = { row("#resi", " %6d", first, last) }
  for i, label in ipairs(found.residues[role]) do
    lines[i + 1] = row(("%-5s"):format(label), " %6.3f", first, last, function(k) return found.contacts[k][role][i] end)
  end
  return lines
end

---@param found halo.Docking
---@param run halo.dock.Run
---@return string[]
local function log(found, run)
  local lines = {}
  ---@param seconds number
  ---@param messages string[]
  local function add(seconds, messages)
    local stamp = os.date("%Y-%m-%d %H:%M:%S ", run.started + math.floor(seconds))
    for _, message in ipairs(messages) do lines[#lines + 1] = stamp .. message end
  end
  add(0, { "halo " .. core.version })
  add(0, summary.setting(found, run))
  add(0, {
    numbers("Interaction radius: %g Å", found.interaction_radius),
    numbers("Maximum clashing volume: %g Å^3", found.max_clash),
    numbers("Minimum interaction volume: %g Å^3", found.min_interaction),
    numbers("Number of restraints: %d", #found.restraints),
    (found.occupancy or found.contacts) and numbers("Lowest level analysed: %d", found.min_level),
  })
  add(0, found.warnings)
  add(found.seconds, summary.verdict(found))
  add(found.seconds, { found.poses and summary.scattering(found) })
  add(found.seconds, { numbers("Total time: %.1f s", found.seconds) })
  return lines
end

---@param found halo.Docking
---@param run halo.dock.Run
---@param folder string
local function write_all(found, run, folder)
  ---@param name string
  ---@param lines string[]
  local function write(name, lines)
    core.write_text(folder .. "/" .. name, table.concat(lines, "\n") .. (lines[1] and "\n" or ""))
  end
  write("accessible_complexes.out", complexes(found))
  write("violations.out", violations(found))
  write("z-score.out", scores(found))
  core.save_mrc(folder .. "/accessible_interaction_space.mrc", found.map:to(core.host), found.origin, found.voxel)
  for k, map in pairs(found.occupancy or {}) do
    core.save_mrc(("%s/occupancy_%d.mrc"):format(folder, k), map:to(core.host), found.occupancy_origin, found.voxel)
  end
  if found.contacts then
    write("receptor_interactions.txt", interactions(found, "receptor"))
    write("ligand_interactions.txt", interactions(found, "ligand"))
  end
  for k, pose in ipairs(found.poses or {}) do
    core.write_text(("%s/pose_%04d.pdb"):format(folder, k), require "halo.dock.scattering".pdb(run.scoring, pose))
  end
  if found.poses then write("poses.txt", { summary.poses(found, #found.poses) }) end
  write("disvis.log", log(found, run))
end

local NAMES = {
  ["accessible_complexes.out"] = true, ["violations.out"] = true, ["z-score.out"] = true, ["disvis.log"] = true,
  ["accessible_interaction_space.mrc"] = true, ["receptor_interactions.txt"] = true, ["ligand_interactions.txt"] = true,
  ["poses.txt"] = true,
}

---@type halo.Bundle
files.FORM = {
  kind = "a docking", witness = "disvis.log",
  belongs = function(name) return NAMES[name] or name:find "^occupancy_%d+%.mrc$"
    or name:find "^pose_%d%d%d%d%.pdb$" end,
}

---@param found halo.Docking
---@param run halo.dock.Run
---@param folder string
---@param options? halo.SaveOptions
function files.save(found, run, folder, options)
  if type(folder) ~= "string" then core.expected(folder, "the folder", "a string") end
  bundle.write(folder, files.FORM, function(draft) write_all(found, run, draft) end, guard.overwrite(options))
end

return files
