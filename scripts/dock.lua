-- Which cross-link is false? Two made-up proteins lie side by side. Six links are measured between them, and a seventh
-- is invented. The search knows only the two shapes and the links.
--   halo scripts/dock.lua [FOLDER]      with a folder, it also saves the tables, the maps and a plot there

---Alpha carbons, spread over a spindle that lies along z.
---@param residues integer
---@param length number in Å
---@param radius number
---@param x number of its axis
---@return number[][]
local function spindle(residues, length, radius, x)
  local points = {}
  for k = 1, residues do
    local height = 2 * (k - 0.5) / residues - 1
    local r, angle = radius * math.sqrt(1 - height ^ 2), 2.4 * k
    points[k] = { x + r * math.cos(angle), r * math.sin(angle), height * length / 2 }
  end
  return points
end

---@param chain string
---@param points number[][]
---@return string path
local function write_pdb(chain, points)
  local path = os.tmpname()
  local file <close> = assert(io.open(path, "w"))
  for k, point in ipairs(points) do
    file:write(("ATOM  %5d  CA  ALA %s%4d    %8.3f%8.3f%8.3f\n"):format(k, chain, k, table.unpack(point)))
  end
  return path
end

local large, small = spindle(600, 50, 14, 0), spindle(200, 26, 8, 24)

local links = {}
for k = 1, 6 do -- each to within 3 Å of its true length
  local i, j = 81 * k + 20, 31 * k - 9
  local a, b = large[i], small[j]
  local length = math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2)
  links[k] = { "A", i, "CA", "B", j, "CA", math.max(length // 1 - 2, 0), length // 1 + 3 }
end
links[7] = { "A", 600, "CA", "B", 100, "CA", 0, 8 } -- to the tip of the large one

local receptor, ligand = write_pdb("A", large), write_pdb("B", small)
local found = halo.dock {
  receptor = receptor, ligand = ligand, restraints = links, angle = 20, voxel = 1.5, min_interaction = 100,
}
os.remove(receptor)
os.remove(ligand)

print(found)
if arg[1] then
  found:save(arg[1])
  halo.plot(found, { file = arg[1] .. "/violations.png" })
end
