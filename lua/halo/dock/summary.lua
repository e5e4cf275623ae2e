-- The result of a search, in words and in tables for people.
local core = require "halo.core"
local layout = require "halo.util.layout"
local report = require "halo.util.report"

local summary = {}

---@param count integer
---@param noun string
---@return string
local function counted(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---"2, 7 and 8"
---@param items any[]
---@return string
local function joined(items)
  return #items > 1 and table.concat(items, ", ", 1, #items - 1) .. " and " .. items[#items] or tostring(items[1])
end

---@param letters string
---@return string
local function spelt(letters) return joined { letters:match(("(.)"):rep(math.min(#letters, 30))) } end

---@param partner halo.DockPartner
---@return string
local function partner_line(partner)
  local segments = { partner.file, counted(partner.atoms, "atom") }
  if partner.models > 1 then
    segments[#segments + 1] = (partner.model == "all" and "%s %d models" or "model %s of %d"):format(
      partner.model, partner.models)
  end
  if partner.locations ~= "" then
    segments[#segments + 1] = ("alternate location %s (it has %s)"):format(spelt(partner.location),
      spelt(partner.locations))
  end
  return table.concat(segments, ", ")
end

---What was searched, and where.
---@param found halo.Docking
---@param run halo.dock.Run
---@return string[] lines
function summary.setting(found, run)
  local where = found.engine == "opencl" and found.device.name or counted(run.threads, "thread") .. " of the CPU"
  if core.ranks > 1 then where = where .. " and " .. counted(core.ranks - 1, "other rank") end
  local z, y, x = table.unpack(found.map.shape)
  return {
    "Receptor: " .. partner_line(found.receptor),
    "Ligand:   " .. partner_line(found.ligand),
    ("Search:   %s on %d × %d × %d voxels of %g Å, by %s, in %s s"):format(
      counted(found.rotations, "rotation"), x, y, z, found.voxel, where,
      (found.seconds < 100 and "%.3g" or "%.0f"):format(found.seconds)),
  }
end

---@param found halo.Docking
---@return string
local function consistency(found)
  local M, K = #found.restraints, found.highest
  if found.total == 0 then
    return "There is no complex: no pose touches enough without clashing. A smaller least interaction, a greater "
      .. "clash or a finer grid would admit more."
  elseif M == 0 then
    return ("There are %.0f complexes, and no restraint to test."):format(found.total // 1)
  elseif K == 0 then
    return ("No complex meets %s."):format(M == 1 and "the restraint" or ("any of the %d restraints"):format(M))
  end
  local count = ("in %.0f of the %.0f complexes"):format(math.max(found.at_least[K] // 1, 1), found.total // 1)
  if M == 1 then return ("The restraint can hold, %s."):format(count) end
  if K == M then
    return ("%s restraints can hold at once, %s, so none need be false."):format(M > 2 and "All " .. M or "Both", count)
  end
  return ("At most %d of the %d restraints can hold at once, %s, so at least %d %s false."):format(
    K, M, count, M - K, M - K == 1 and "is" or "are")
end

---How many restraints can hold at once, and which are suspect.
---@param found halo.Docking
---@return string[] sentences
function summary.verdict(found)
  local sentences, suspects = { consistency(found) }, found.suspects
  if suspects[1] and found.highest == #found.restraints then
    sentences[2] = ("If any is suspect, it is the most often violated (z >= 1): %s."):format(joined(suspects))
  elseif suspects[1] then
    sentences[2] = (suspects[2] and "Restraints %s are suspect: they are" or "Restraint %s is suspect: it is"):format(
      joined(suspects)) .. " violated more often than the rest (z >= 1)."
  elseif found.highest > 0 and #found.restraints > 1 then
    sentences[2] = "No restraint stands out as suspect (z >= 1)."
  end
  return sentences
end

---@param found halo.Docking
---@return string
local function levels(found)
  local rows = { { "restraints met", "complexes", "share" } }
  for k = 1, math.min(found.highest + 1, #found.restraints) do
    local count, share = found.at_least[k], found.at_least[k] / found.total
    rows[k + 1] = { ("at least %d"):format(k), ("%.0f"):format(count // 1), ("%.3g%%"):format(100 * share) }
  end
  return report.table(rows, "lrr")
end

---@param found halo.Docking
---@return string
local function restraints(found)
  local rows = { { "", "receptor", "ligand", "range (Å)", "violated", "z" } }
  for i, r in ipairs(found.restraints) do
    rows[i + 1] = {
      tostring(i), r.receptor, r.ligand, ("%g to %g"):format(r.min, r.max), ("%.0f%%"):format(100 * found.mean[i]),
      ("%.2f"):format(found.z[i]),
    }
  end
  local marked = found.highest < #found.restraints and found.suspects or {}
  for _, i in ipairs(marked) do table.insert(rows[i + 1], "suspect") end
  return report.table(rows, "rlllrrl")
end

---What the curve says of the poses.
---@param found halo.Docking
---@return string
function summary.scattering(found)
  local poses, spread = found.poses or {}, 0
  if not poses[1] then
    return ("No complex meets %s, so none was scored against the curve."):format(counted(found.min_level, "restraint"))
  end
  for k = 1, found.alike do spread = math.max(spread, poses[k].rmsd) end
  local sentences = { ("%s with at least %s scored against the curve, and the best %d fitted again. "
    .. "The first has chi2 %.4g for %d points."):format(
    counted(found.scored, "pose"), counted(found.min_level, "restraint") .. (found.scored == 1 and " was" or " were"),
      #poses, poses[1].chi2, found.fit.n) }
  sentences[2] = found.alike == 1 and (poses[2] and "No other of those fits about as well." or "")
    or ("%s fit about as well, with the ligand up to %.1f Å (RMSD) from the first%s."):format(
      found.alike == #poses and "All " .. #poses or found.alike, spread, found.alike == #poses and #poses < found.scored
        and "; keep more to see how many do" or "")
  sentences[3] = "A curve narrows the poses, and does not prove one."
  return (table.concat(sentences, " "):gsub("  ", " "))
end

---@param found halo.Docking
---@param most integer
---@return string
function summary.poses(found, most)
  local rows = { { "pose", "chi2", "restraints met", "RMSD from the first (Å)" } }
  for k = 1, math.min(#found.poses, most) do
    local pose = found.poses[k]
    rows[k + 1] = { tostring(k), ("%.2f"):format(pose.chi2), tostring(pose.level), ("%.1f"):format(pose.rmsd) }
  end
  return report.table(rows, "rrrr")
end

---@param found halo.Docking
---@param run halo.dock.Run
---@return string
function summary.whole(found, run)
  local blocks = { table.concat(summary.setting(found, run), "\n") }
  if found.highest > 0 then blocks[2], blocks[3] = levels(found), restraints(found) end
  blocks[#blocks + 1] = table.concat(layout.wrap(table.concat(summary.verdict(found), " "), 100), "\n")
  blocks[#blocks + 1] = found.fit and summary.poses(found, 5)
  blocks[#blocks + 1] = found.poses and table.concat(layout.wrap(summary.scattering(found), 100), "\n")
  if found.warnings[1] then blocks[#blocks + 1] = table.concat(found.warnings, "\n") end
  return table.concat(blocks, "\n\n")
end

return summary
