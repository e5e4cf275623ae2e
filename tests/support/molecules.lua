-- Small structures and searches, for the tests of docking.
local support = require "support"

local molecules = {}

---A record of a PDB file. What `atom` leaves out is that of an alpha carbon in chain A.
function molecules.record(atom)
  return ("%-6s%5d %-4s%1s%3s %1s%4s%1s   %8.3f%8.3f%8.3f  1.00  0.00          %2s\n"):format(
    atom.record or "ATOM", 1, atom.name or " CA", atom.location or "", "ALA", atom.chain or "A", atom.residue or 1,
    atom.insertion or "", atom[1] or 0, atom[2] or 0, atom[3] or 0, atom.element or "C")
end

---Writes atoms, and any other lines between them, and returns the path.
function molecules.write(name, atoms)
  local lines = {}
  for k, atom in ipairs(atoms) do lines[k] = type(atom) == "string" and atom .. "\n" or molecules.record(atom) end
  return support.write(name, table.concat(lines))
end

---A block of carbons 2 Å apart, each a residue, numbered with x fastest.
function molecules.block(chain, nx, ny, nz)
  local atoms = {}
  for k = 0, nx * ny * nz - 1 do
    atoms[k + 1] = { 2.01 * (k % nx), 2.02 * (k // nx % ny), 2.03 * (k // nx // ny), chain = chain, residue = k + 1 }
  end
  return molecules.write(("block-%s-%d%d%d.pdb"):format(chain, nx, ny, nz), atoms)
end

---The first three tie the ligand to one end of the receptor. The last ties it to the other, 16 Å away.
molecules.links = { "A 1 CA B 1 CA 0 6", "A 10 CA B 2 CA 0 7", "A 19 CA B 1 CA 0 7", "A 9 CA B 1 CA 0 5" }

---What halo.dock takes for a search of some milliseconds, with `changes` made.
function molecules.spec(changes)
  local spec = {
    receptor = molecules.block("A", 9, 2, 2), ligand = molecules.block("B", 3, 2, 1), restraints = molecules.links,
    rotations = 24, voxel = 1.5, max_clash = 10, min_interaction = 30, device = "cpu",
  }
  for name, value in pairs(changes or {}) do spec[name] = value or nil end
  return spec
end

return molecules
