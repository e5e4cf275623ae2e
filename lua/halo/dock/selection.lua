-- The residues whose contacts are counted, from a file or from lists.
local check = require "halo.util.check"
local core = require "halo.core"
local rows = require "halo.dock.rows"

---@param source string|table
---@param warnings string[]
---@return halo.dock.Row[] # the receptor's and the ligand's
local function rows_of(source, warnings)
  if type(source) == "table" then
    check.options(source, { receptor = "table|string", ligand = "table|string" }, "selection")
    return {
      rows.given(source.receptor, "selection.receptor", false), rows.given(source.ligand, "selection.ligand", false),
    }
  end
  local lines = rows.read(source, false, warnings)
  if lines[3] then
    rows.refuse(lines[3], "this is a third line; expected the receptor's residues, then the ligand's")
  end
  if #lines < 2 then
    check.fail("%s has %s; expected two: the receptor's residues, then the ligand's", source,
      lines[1] and "one line" or "no line")
  end
  return lines
end

---The atom that stands for a residue: its alpha carbon, or the O3' of a nucleotide.
---@param structure halo.dock.Structure
---@param row halo.dock.Row
---@param label string "52", or with a chain "A:52"
---@return integer
local function atom_of(structure, row, label)
  local chain, residue = label:match "^(.*):(.*)$"
  local all, why = structure:find_residue(chain, residue or label)
  local atoms = {}
  for _, i in ipairs(all or {}) do
    local name = structure.name[i]
    if name == "CA" and structure.element[i] == "C" or name == "O3'" or name == "O3*" then atoms[#atoms + 1] = i end
  end
  if #atoms ~= 1 then
    local hint = atoms[1] and not chain and ("; name its chain, as %s:%s"):format(structure.chain[atoms[1]], label)
    rows.refuse(row, "%s", why or ("residue %s of the %s has %d atoms that are an alpha carbon or O3'; "
      .. "expected one%s"):format(label, structure.role, #atoms, hint or ""))
  end
  return atoms[1]
end

---@param structure halo.dock.Structure
---@param row halo.dock.Row
---@return string[] labels in the structure's order, each once
---@return halo.Buffer points
local function select_in(structure, row)
  if not row[1] then check.fail("%s is empty; expected residues", row.location) end
  local atoms, label_of, labels, points = {}, {}, {}, {}
  for _, label in ipairs(row) do
    local atom = atom_of(structure, row, label)
    if not label_of[atom] then atoms[#atoms + 1] = atom end
    label_of[atom] = (label:match "^.*:" or "") .. structure.residue[atom]
  end
  table.sort(atoms)
  for k, atom in ipairs(atoms) do labels[k], points[k] = label_of[atom], { structure:centre { atom } } end
  return labels, core.host:buffer("f64", points)
end

---@param source string|table
---@param receptor halo.dock.Structure
---@param ligand halo.dock.Structure
---@param warnings string[]
---@return {receptor: string[], ligand: string[]} labels
---@return {receptor: halo.Buffer, ligand: halo.Buffer} points
return function(source, receptor, ligand, warnings)
  local lines, labels, points = rows_of(source, warnings), {}, {}
  labels.receptor, points.receptor = select_in(receptor, lines[1])
  labels.ligand, points.ligand = select_in(ligand, lines[2])
  return labels, points
end
