-- From the counts of a search to its tables: shares of violation, z-scores and suspects.

---@param values number[]
---@return number mean 0 if there are none
---@return number deviation
local function moments(values)
  local count, sum, squares = math.max(#values, 1), 0, 0
  for _, value in ipairs(values) do sum = sum + value end
  for _, value in ipairs(values) do squares = squares + (value - sum / count) ^ 2 end
  return sum / count, math.sqrt(squares / count)
end

local ROUNDING = 1e-9 -- of two restraints, one has a z of exactly 1; and equal ones have no spread

---@param found halo.Docking
local function add_scores(found)
  found.mean, found.deviation, found.z, found.suspects = {}, {}, {}, {}
  for i = 1, #found.violations do
    local shares = {}
    for k = 1, found.highest do shares[k] = found.violations[k][i] end
    found.mean[i], found.deviation[i] = moments(shares)
  end
  local centre, spread = moments(found.mean)
  for i, mean in ipairs(found.mean) do
    found.z[i] = spread > ROUNDING and (mean - centre) / spread or 0.0
    if found.z[i] >= 1 - ROUNDING then table.insert(found.suspects, i) end
  end
end

---Adds the tables to a result.
---@param found halo.Docking
---@param counts number[][] a row for each level from 0: its complexes, then those that violate each restraint
return function(found, counts)
  local M, above, violating = #counts - 1, 0.0, {}
  found.exactly, found.at_least, found.violations, found.highest = {}, {}, {}, 0
  for k = M, 1, -1 do
    local row, shares = counts[k + 1], {}
    above = above + row[1]
    for i = 1, M do
      violating[i] = (violating[i] or 0) + row[i + 1]
      shares[i] = above > 0 and violating[i] / above or 0.0
    end
    found.exactly[k], found.at_least[k], found.violations[k] = row[1], above, shares
    if above > 0 then found.highest = math.max(found.highest, k) end
  end
  found.none, found.total = counts[1][1], above + counts[1][1]
  add_scores(found)
end
