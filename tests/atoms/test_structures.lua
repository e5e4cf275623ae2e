-- A structure as a model: its chemistry, its curve, its files and its warnings.
local helices = require "helices"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local near, raises = support.near, support.raises
local Q = { 0, 0.05, 0.2, 0.45 }
local grid = halo.grid { q = Q }
local record = helices.record

local function model_of(text, options, name)
  warn "@off"
  local model = halo.model(support.write(name or "own.pdb", text), options)
  warn "@on"
  return model
end

local function warnings_of(text, options, name)
  return table.concat(model_of(text, options, name).molecule.warnings, " ")
end

local function sinc(x) return x == 0 and 1 or math.sin(x) / x end

TestChemistry = {}

function TestChemistry.test_turning_a_molecule_leaves_its_curve()
  local text = helices.bundle(2, 12)
  local turned = text:gsub("(\n?ATOM" .. ("."):rep(26) .. ")(........)(........)(........)", "%1%4%2%3")
  near(model_of(turned):eval(grid, { hydration = 0.2 }), model_of(text):eval(grid, { hydration = 0.2 }):totable(), 1e-6)
end

-- The heavy atoms of each free amino acid or 5'-phosphate, and from its formula at pH 7 its hydrogens, and the labile
-- ones.
local SUGAR = "P OP1 OP2 O5' C5' C4' O4' C3' O3' C2' C1' "
local RESIDUES = {
  ALA = { "CB", 7, 3 }, ARG = { "CB CG CD NE CZ NH1 NH2", 15, 8 }, ASN = { "CB CG OD1 ND2", 8, 5 },
    ASP = { "CB CG OD1 OD2", 6, 3 },
  CYS = { "CB SG", 7, 4 }, GLN = { "CB CG CD OE1 NE2", 10, 5 }, GLU = { "CB CG CD OE1 OE2", 8, 3 }, GLY = { "", 5, 3 },
  HIS = { "CB CG ND1 CD2 CE1 NE2", 9, 4 }, ILE = { "CB CG1 CG2 CD", 13, 3 }, LEU = { "CB CG CD1 CD2", 13, 3 },
  LYS = { "CB CG CD CE NZ", 15, 6 }, MET = { "CB CG SD CE", 11, 3 }, MSE = { "CB CG SE CE", 11, 3 },
  PHE = { "CB CG CD1 CD2 CE1 CE2 CZ", 11, 3 }, PRO = { "CB CG CD", 9, 2 }, SER = { "CB OG", 7, 4 },
    THR = { "CB OG1 CG2", 9, 4 },
  TRP = { "CB CG CD1 CD2 NE1 CE2 CE3 CZ2 CZ3 CH2", 12, 4 }, TYR = { "CB CG CD1 CD2 CE1 CE2 CZ OH", 11, 4 },
    VAL = { "CB CG1 CG2", 11, 3 },
  DA = { SUGAR .. "N9 C8 N7 C5 C6 N6 N1 C2 N3 C4", 12, 3 }, G = { SUGAR .. "O2' N9 C8 N7 C5 C6 O6 N1 C2 N2 N3 C4", 12,
    5 },
  DC = { SUGAR .. "N1 C2 O2 N3 C4 N4 C5 C6", 12, 3 }, U = { SUGAR .. "O2* N1 C2 O2 N3 C4 O4 C5 C6", 11, 3 },
  DT = { SUGAR .. "N1 C2 O2 N3 C4 O4 C5 C5M C6", 13, 2 },
}

-- With no solvent, the root of I(0) is the sum of the lengths, and each D adds 104.1 to that.
local function hydrogens_of(text)
  local model = model_of(text, { radiation = "neutron" })
  local function length(d2o, deuteration)
    local pars = { volume_scale = 0, hydration = 0, background = 0, exchange = 1, d2o = d2o, deuteration = deuteration }
    return math.sqrt(model:eval(grid, pars)[1] * model.molecule.volume / 1e-4) / 104.1
  end
  local labile = length(1, 1) - length(0, 1)
  return { length(1, 1) - length(1, 0) + labile, labile }, model
end

function TestChemistry.test_each_residue_has_the_hydrogens_of_its_formula()
  for kind, facts in pairs(RESIDUES) do
    local lines = {}
    for name in ((#kind == 3 and "N CA C O OXT " or "") .. facts[1]):gmatch "%S+" do
      lines[#lines + 1] = record { name = name, kind = kind, 3 * #lines, 0, 0 }
    end
    local counts, model = hydrogens_of(table.concat(lines))
    near(counts, { facts[2], facts[3] }, 0, 1e-4, kind)
    lu.assertEquals(model.molecule.warnings, {})
  end
end

function TestChemistry.test_a_chain_has_one_charged_end_and_a_bridge_no_hydrogen()
  near(hydrogens_of(helices.helix { residues = 10 }), { 52, 12 }, 0, 1e-4)
  local function pair(gap)
    return record { name = "SG", kind = "CYS", 0, 0, 0 } .. record { name = "SG", kind = "CYS", number = 9, gap, 0, 0 }
  end
  lu.assertEquals({ model_of(pair(2.05)).molecule.electrons, model_of(pair(3)).molecule.electrons }, { 32, 34 })
end

function TestChemistry.test_the_hydrogens_of_a_file_count_only_for_an_unknown_residue()
  local helix = helices.helix { residues = 4 }
  local hydrogen = record { name = "HA", number = 4, 0, 0, 9 }
  lu.assertEquals(model_of(helix .. hydrogen):eval(grid):totable(), model_of(helix):eval(grid):totable())
  local methanol = {}
  for k, atom in ipairs { { "C", 0, 0, 0 }, { "O", 1.4, 0, 0 }, { "HO", 2, 0.8, 0 }, { "H1", -1, 0, 0 }, { "H2", 0, -1,
    0 }, { "H3", 0, 0, 1 } } do
    methanol[k] = record { name = atom[1], kind = "MOH", hetero = true, table.unpack(atom, 2) }
  end
  local molecule = model_of(table.concat(methanol)).molecule
  near({ molecule.atoms, molecule.electrons, molecule.volume }, { 2, 18, 36.7 + 18 }, 1e-12)
  support.contains(molecule.warnings[1], "MOH")
end

function TestChemistry.test_ions_count_and_waters_do_not()
  local text = helices.helix { residues = 2 } .. record { name = "NA", kind = "NA", number = 7, 9, 9, 9 }
    .. record { name = "ZN", kind = "ZN", hetero = true, element = "ZN", number = 8, 9, -9, 9 } .. record { name = "O",
      kind = "HOH", hetero = true, number = 9, -9, 9, 9 }
  local bare = model_of(helices.helix { residues = 2 }).molecule.electrons
  for more, options in pairs { [41] = {}, [11] = { hetero = false }, [51] = { waters = true } } do
    lu.assertEquals(model_of(text, options).molecule.electrons, bare + more)
  end
  lu.assertEquals(warnings_of(text), "")
end

function TestChemistry.test_what_is_missing_or_unknown_is_named()
  local helix = helices.helix { residues = 9 }
  support.contains(warnings_of((helix:gsub("ATOM[^\n]*ALA A   [45] [^\n]*\n", ""))),
    "gap, which changes the curve: A3 to 6")
  support.contains(warnings_of((helix:gsub("ALA A   2", "TRP A   2"))), "lack atoms, which changes the curve: TRP A2")
  support.contains(warnings_of("SEQRES   1 A   12  ALA\nSEQRES   1 B   50  ALA\n" .. helix), "3 of the 12 residues")
  support.contains(warnings_of(helix .. record { name = "C1", kind = "UNX", element = "QQ", number = 20, 9, 9, 9 }),
    "elements are unknown, so their atoms are told by their names: QQ")
  local I = model_of(helix):eval(grid)
  local fit = halo.fit { data = halo.data { q = Q, I = I, dI = 1 },
    model = model_of((helix:gsub("ALA A   2", "TRP A   2"))), free = { scale = 1 } }
  support.contains(table.concat(fit.warnings), "TRP A2")
end

TestCurves = {}

-- The manual's amplitude, for atoms so far apart that each has a whole bead at its own centre.
function TestCurves.test_the_curve_is_that_of_the_definition()
  local atoms, lines = { { "CB", "ALA", 0, 0, 0, 66.484, 3, 36.7, 1.7 }, { "NZ", "LYS", 9, 0, 0, 93.6, 3, 21.4, 1.55 },
    { "OG", "SER", 0, 12, 5, 58.05, 1, 18, 1.52 } }, {}
  for k, a in ipairs(atoms) do lines[k] = record { name = a[1], kind = a[2], number = k, table.unpack(a, 3, 5) } end
  local solvent = -0.56 + 6.93 * 0.8
  local function amplitude(a, q)
    local hydrogen = -37.39 + 104.1 * (a[1] == "CB" and 0.25 or 0.8 * 0.7)
    return a[6] + a[7] * hydrogen * sinc(1.04 * q)
      - 1.1 * solvent * a[8] * math.exp(-q * q * a[8] ^ (2 / 3) / (4 * math.pi))
      + 0.1 * solvent * 3 * math.exp(-4.5 * q * q) * 4 * math.pi * (a[9] + 1.4) ^ 2
  end
  local want = oracle.map(Q, function(q)
    local sum = 0
    for _, a in ipairs(atoms) do
      for _, b in ipairs(atoms) do
        sum = sum + amplitude(a, q) * amplitude(b,
          q) * sinc(q * math.sqrt((a[3] - b[3]) ^ 2 + (a[4] - b[4]) ^ 2 + (a[5] - b[5]) ^ 2))
      end
    end
    return 1e-4 * sum / (36.7 + 21.4 + 18)
  end)
  local pars = { d2o = 0.8, exchange = 0.7, deuteration = 0.25, volume_scale = 1.1, hydration = 0.1, background = 0 }
  near(model_of(table.concat(lines), { radiation = "neutron" }):eval(grid, pars), want,
    1e-3) -- the tabulated lengths have four digits
end

function TestCurves.test_an_atom_has_its_form_factor()
  local model = model_of("1\n\nAu 0 0 0\n", nil, "gold.xyz")
  local electrons = oracle.map(model:eval(halo.grid { q = { 0, 2 * math.pi, 4 * math.pi } },
    { background = 0 }):totable(), function(I) return math.sqrt(I * 15 / 1e-4) / 28.1794 end)
  near(electrons, { 78.96, 46.91, 28.52 }, 0.002) -- International Tables C, 6.1.1.4, at s = 0, 0.5 and 1
end

function TestCurves.test_pairs_and_a_lattice_give_the_same_channels()
  local core, text, curves = require "halo.core", helices.bundle(4, 20), {}
  local plain = core.molecules
  for k, method in ipairs { "pairs", "lattice", "device" } do
    function core.molecules(list, names, options)
      return plain(list, names, oracle.merged(options, { method = method, device = halo.device() }))
    end
    local done, model = pcall(model_of, text, { radiation = "neutron" })
    core.molecules = plain
    curves[k] = assert(done and model, model):eval(grid, { d2o = 1, background = 0 })
  end
  near(curves[2], curves[1], 2e-6)
  near(curves[3], curves[1], 2e-6)
end

function TestCurves.test_the_mean_amplitude_of_a_round_particle_is_its_whole_amplitude()
  local lines = {}
  for k = 0, 999 do
    local z, turn = 1 - (2 * k + 1) / 1000, k * math.pi * (3 - math.sqrt(5))
    lines[k + 1] = ("Au %.4f %.4f %.4f\n"):format(50 + 25 * math.sqrt(1 - z * z) * math.cos(turn),
      25 * math.sqrt(1 - z * z) * math.sin(turn), 25 * z)
  end
  local parts = halo.model(support.write("shell.xyz", table.concat(lines)) .. "@hardsphere"):parts(halo.grid { q =
    { 0.01, 0.2 } })
  near(parts.beta, { 1, 1 }, 1e-4)
  near(parts.radius_effective, (15000 * 3 / (4 * math.pi)) ^ (1 / 3), 1e-12)
end

function TestCurves.test_a_value_does_not_depend_on_earlier_calls()
  local text = helices.bundle(2, 12)
  local used = model_of(text)
  used:eval(halo.grid { q = { 0.9 } })
  lu.assertEquals(used:eval(grid):totable(), model_of(text):eval(grid):totable())
end

function TestCurves.test_the_usual_values_are_fitted_and_the_fit_is_saved_whole()
  local path, points = support.write("fitted.pdb", helices.bundle(3, 20)), halo.grid.linear(0.01, 0.4, 60,
    { dq = 0.003 })
  local I = halo.model(path, { hetero = false }):eval(points, { scale = 0.004, volume_scale = 1.04, hydration = 0.07 })
  local fit = halo.fit { data = halo.data { q = points.q, dq = 0.003, I = I, dI = 0.01 * I }, model = halo.model(path,
    { hetero = false }) }
  near({ fit.best.scale, fit.best.volume_scale, fit.best.hydration }, { 0.004, 1.04, 0.07 }, 1e-4)
  fit:save(support.path "fitted.json")
  assert(os.remove(path))
  local model, pars = halo.load_model(support.path "fitted.json")
  near(model:eval(points, pars), fit.curve, 1e-13)
end

function TestCurves.test_the_sample_of_a_saved_structure_opens()
  local model, pars = halo.load_model "tests/reference/saved_structure_2.json"
  near(model:eval(grid, pars), model_of(helices.helix { residues = 2 }, { radiation = "neutron" }):eval(grid,
    { d2o = 1 }), 1e-12)
end

TestFiles = {}

local BIOMT = [[
REMARK 350 BIOMOLECULE: 1
REMARK 350 APPLY THE FOLLOWING TO CHAINS: Z,
REMARK 350                    AND CHAINS: A
REMARK 350   BIOMT1   1  1.000000  0.000000  0.000000        0.00000
REMARK 350   BIOMT2   1  0.000000  1.000000  0.000000        0.00000
REMARK 350   BIOMT3   1  0.000000  0.000000  1.000000        0.00000
REMARK 350   BIOMT1   2  1.000000  0.000000  0.000000       11.00000
REMARK 350   BIOMT2   2  0.000000  1.000000  0.000000        0.00000
REMARK 350   BIOMT3   2  0.000000  0.000000  1.000000        0.00000
]]

function TestFiles.test_an_assembly_is_built_from_either_format()
  local helix = helices.helix { residues = 6 }
  local want = model_of(helix .. helices.helix { residues = 6, chain = "B", x = 11 }):eval(grid)
  local other = helices.helix { residues = 3, chain = "C", y = 30 }
  near(model_of(BIOMT .. helix .. other, { assembly = 1 }):eval(grid), want, 2e-6)
  support.contains(warnings_of(BIOMT .. helix), "assembly 1 is not the file as it stands")
  lu.assertEquals(warnings_of(BIOMT .. helix, { assembly = false }), "")
  raises({ "assembly", "one of", ": 1" }, function() model_of(BIOMT .. helix, { assembly = 2 }) end)
  local tags = { "loop_\n_pdbx_struct_oper_list.id\n" }
  for i = 1, 3 do
    tags[i + 1] = ("#.matrix[@][1]\n#.matrix[@][2]\n#.matrix[@][3]\n#.vector[@]\n"):gsub("#",
      "_pdbx_struct_oper_list"):gsub("@", i)
  end
  local cif = "data_own\n_pdbx_struct_assembly_gen.assembly_id 1\n"
    .. "_pdbx_struct_assembly_gen.oper_expression '(1-2)(X0)'\n"
    .. "_pdbx_struct_assembly_gen.asym_id_list\n;Y,\nA\n;\n" .. table.concat(tags)
    .. "1 1 0 0 0 0 1 0 0 0 0 1 0\n2 1 0 0 11 0 1 0 0 0 0 1 0\nX0 1 0 0 0 0 1 0 64 0 0 1 0\n" .. helices.mmcif(helix
      .. other)
  near(model_of(cif, { assembly = 1 }, "own.cif"):eval(grid), want, 2e-6)
end

function TestFiles.test_copies_that_coincide_share_their_weight()
  local ion = record { name = "ZN", kind = "ZN", hetero = true, element = "ZN", 0, 0, 0 }
  local model = model_of(BIOMT:gsub("11%.0", " 0.0") .. ion, { assembly = 1 })
  support.contains(model.molecule.warnings[1], "2 atoms of the assembly coincide")
  near(model:eval(grid), model_of(ion):eval(grid), 2e-6)
end

function TestFiles.test_an_xyz_file_is_read_as_programs_write_it()
  local want = model_of("2\nsalt\nNa 0 0 0\nCl 2.8 0 0\n", nil, "a.xyz"):eval(grid):totable()
  for _, text in ipairs { "\u{feff} 2\r\n\r\nNA1\t0\t0\t0 7\r\n17 2.8e0 0 0\r\n\r\n", "Na+ 0 0 0\nCl- 2.8 0 0",
    "2\n1\nNa 0 0 0\nCl 2.8 0 0\n1\n2\nNa 0 0 0\n" } do
    lu.assertEquals(model_of(text, nil, "a.xyz"):eval(grid):totable(), want)
  end
end

function TestFiles.test_bad_input_is_refused_with_its_cause()
  for words, text in pairs {
    ["has no atoms"] = "REMARK nothing\n",
    ["own.pdb:1: x is \"nan\""] = (record { name = "CA", 0, 0, 0 }):gsub("   0.000", "     nan", 1),
    ["no atom is left"] = record { name = "O", kind = "HOH", 0, 0, 0 },
    ["1 atoms short"] = "2\n\nAu 0 0 0\n",
    ["more atoms than the count"] = "1\n\nAu 0 0 0\nAu 3 0 0\n",
    [":3: the line is \"Qq 0 0 0\""] = "1\n\nQq 0 0 0\n",
    ["expected coordinates in Ang"] = ("Au 0 0 0\n"):rep(2000),
    ["Es has no known scattering length"] = "Es 0 0 0\n",
  } do
    raises(words, function() model_of(text) end)
  end
  raises("radiation is given, but the model has no structure", function() halo.model("sphere",
    { radiation = "xray" }) end)
  raises("is asked for q = 5e+03", function() model_of "Au 0 0 0\n":eval(halo.grid { q = { 5000 } }) end)
end

function TestFiles.test_the_commands_take_a_structure()
  local path, curve = support.write("command.pdb", helices.bundle(2, 12)), support.path "command.dat"
  local status, output = support.halo { "eval", path, "--radiation", "neutron", "d2o=1", "hydration=0.06",
    "scale=0.01" }
  lu.assertEquals(status, 0)
  support.write("command.dat", output)
  status, output = support.halo { "fit", curve, path, "--radiation", "neutron", "d2o=1", "--errors", "0.02" }
  lu.assertEquals(status, 0)
  lu.assertStrMatches(output, ".*hydration +0%.060.*")
end
