-- Structures of polyalanine, as the text of their files.
local helices = {}

---An atom's x, y and z, with its `name` and, if wanted, `kind`, `chain`, `number`, `element` and `hetero`.
function helices.record(a)
  return ("%s    1 %-4s %3s %s%4d    %8.3f%8.3f%8.3f%24s\n"):format(a.hetero and "HETATM" or "ATOM  ",
    (#a.name < 4 and " " or "") .. a.name,
    a.kind or "ALA", a.chain or "A", a.number or 1, a[1], a[2], a[3], a.element or "")
end

-- In an alpha helix: the radius, the angle and the height of each atom.
local ATOMS = { { "N", 1.56, -27, -0.92 }, { "CA", 2.28, 0, 0 }, { "C", 1.69, 27, 1.07 }, { "O", 1.92, 20, 2.25 },
  { "CB", 3.32, -18, -0.8 } }

---Of so many `residues` along z, from `x`, `y` and `z`.
function helices.helix(h)
  local lines = {}
  for k = 1, h.residues do
    for _, a in ipairs(ATOMS) do
      local angle = math.rad(100 * k + a[3])
      lines[#lines + 1] = helices.record { name = a[1], chain = h.chain, number = k,
        (h.x or 0) + a[2] * math.cos(angle), (h.y or 0) + a[2] * math.sin(angle), (h.z or 0) + 1.5 * k + a[4] }
    end
  end
  return table.concat(lines)
end

function helices.bundle(count, residues)
  local chains = {}
  for k = 0, count - 1 do
    chains[k + 1] = helices.helix { residues = residues, chain = string.char(65 + k), x = k % 2 * 9, y = k // 2 * 9,
      z = 3 * k }
  end
  return table.concat(chains)
end

---The loop of the same atoms.
function helices.mmcif(pdb)
  return "loop_\n" .. ("label_atom_id label_comp_id label_asym_id label_seq_id Cartn_x Cartn_y Cartn_z "):gsub("(%S+) ",
    "_atom_site.%1\n") .. pdb:gsub("ATOM +1", "")
end

return helices
