-- A partner's atoms, and finding them by name.
local check = require "halo.util.check"
local core = require "halo.core"
local guard = require "halo.util.guard"

---@class halo.dock.Structure: halo.core.Structure
---@field role "receptor"|"ligand"
---@field file string
---@field atoms_of table<string, integer[]> by residue, in all chains
---@field has_chain table<string, true>
local Structure = {}
Structure.__index = Structure

local BLANK = { _ = true, ["-"] = true, ["."] = true, [" "] = true }

---@param chain string
---@return string
local function shown(chain) return chain == "" and "_" or chain end

---"052a" is 52A.
---@param residue string
---@return string
local function plain(residue)
  local sign, digits, code = residue:match "^([+-]?)(%d+)(%a?)$"
  if not digits then return residue:match "^(-?%d+)%.0*$" or residue end
  return (sign == "-" and sign or "") .. digits:match "^0*(%d.*)" .. code:upper()
end

---The distinct values that `pick` gives for each of `count` numbers, in words.
---@param count integer
---@param pick fun(i: integer): string
---@return string
local function listed(count, pick)
  local seen, names = {}, {}
  for i = 1, count do
    local name = pick(i)
    if not seen[name] then seen[name], names[#names + 1] = true, name end
  end
  return table.concat(names, ", ", 1, math.min(#names, 30)) .. (#names > 30 and ", ..." or "")
end

---Such as "; the nearest are 12 and 17", of one chain or all.
---@param chain string?
---@param residue string
---@return string
function Structure:neighbours(chain, residue)
  local wanted, distance, names = tonumber(residue:match "^-?%d+" or 0), {}, {}
  for i, name in ipairs(self.residue) do
    if not distance[name] and (not chain or self.chain[i] == chain) then
      distance[name], names[#names + 1] = math.abs(tonumber(name:match "^-?%d+" or math.huge) - wanted), name
    end
  end
  table.sort(names, function(a, b) return distance[a] < distance[b] or distance[a] == distance[b] and a < b end)
  return "; the nearest are " .. table.concat(names, ", ", 1, math.min(#names, 3))
end

---The atoms of a residue, or nil and what is near it.
---@param chain string? nil for any
---@param residue string
---@return integer[]?
---@return string?
function Structure:find_residue(chain, residue)
  chain, residue = BLANK[chain] and "" or chain, plain(residue)
  local atoms = {}
  for _, i in ipairs(self.atoms_of[residue] or {}) do
    if not chain or self.chain[i] == chain then atoms[#atoms + 1] = i end
  end
  if atoms[1] then return atoms end
  local whose = ("the %s, %s,"):format(self.role, self.file)
  if chain and not self.has_chain[chain] then
    local chains = listed(#self.chain, function(i) return shown(self.chain[i]) end)
    return nil, ("%s has no chain %s; it has %s"):format(whose, shown(chain), chains)
  end
  local within = chain and " in chain " .. shown(chain) or ""
  return nil, ("%s has no residue %s%s%s"):format(whose, residue, within, self:neighbours(chain, residue))
end

---The atoms of that name, or nil and what is near it.
---@param chain string
---@param residue string
---@param name string
---@return integer[]?
---@return string?
function Structure:find(chain, residue, name)
  local all, why = self:find_residue(chain, residue)
  if not all then return nil, why end
  local atoms = {}
  for _, i in ipairs(all) do
    if self.name[i]:upper() == name:upper() then atoms[#atoms + 1] = i end
  end
  if atoms[1] then return atoms end
  return nil, ("the %s, %s, has no atom %s in residue %s of chain %s; it has %s"):format(
    self.role, self.file, name, residue, shown(chain), listed(#all, function(k) return self.name[all[k]] end))
end

---The mean position of some atoms.
---@param atoms integer[]
---@return number x
---@return number y
---@return number z
function Structure:centre(atoms)
  local x, y, z = 0, 0, 0
  for _, i in ipairs(atoms) do
    local at <close> = self.spheres[i]
    x, y, z = x + at[1], y + at[2], z + at[3]
  end
  return x / #atoms, y / #atoms, z / #atoms
end

---@return halo.DockPartner
function Structure:about()
  return {
    file = self.file, atoms = #self.name, model = self.model, models = self.models,
    location = self.location, locations = self.locations,
  }
end

---@param role "receptor"|"ligand"
---@param source any
---@return halo.dock.Structure
return function(role, source)
  local what = type(source) == "table" and role .. ".file" or role
  if type(source) ~= "table" then source = { file = source } end
  if type(source.file) ~= "string" then core.expected(source.file, what, "the path of a PDB or mmCIF file") end
  check.options(source, { file = "string", model = "number|string", location = "string" }, role)
  guard.input(source.file)
  local self = core.load_structure(source.file, source.model, source.location) --[[@as halo.dock.Structure]]
  self.role, self.file, self.atoms_of, self.has_chain = role, source.file, {}, {}
  local keys = {}
  for i, residue in ipairs(self.residue) do
    keys[residue] = keys[residue] or plain(residue)
    local atoms = self.atoms_of[keys[residue]] or {}
    self.atoms_of[keys[residue]], atoms[#atoms + 1], self.has_chain[self.chain[i]] = atoms, i, true
  end
  return setmetatable(self, Structure)
end
