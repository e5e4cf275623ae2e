-- Reading PDB and mmCIF files.
local core = require "halo.core"
local lu = require "luaunit"
local molecules = require "molecules"
local support = require "support"

local write, load = molecules.write, core.load_structure

local function xs(structure)
  local list = {}
  for k, sphere in ipairs(structure.spheres:totable()) do list[k] = sphere[1] end
  return list
end

TestPdb = {}

function TestPdb:test_fields_that_touch_are_told_apart_by_column()
  local line = "ATOM  99999 HD21AASN Z-999B   -123.456-234.567-345.678  1.00100.00           H"
  local s = load(write("a.pdb", { line }))
  lu.assertEquals({ s.chain, s.residue, s.name, s.element }, { { "Z" }, { "-999B" }, { "HD21" }, { "H" } })
  lu.assertEquals(s.spheres:totable(), { { -123.456, -234.567, -345.678, 1.2 } })
end

function TestPdb:test_a_blank_element_comes_from_the_name()
  local atoms = {}
  for k, pair in ipairs { "ATOM:CA", "ATOM:1HB", "ATOM: OG", "ATOM: X", "HETATM:CA", "HETATM: CA", "HETATM:HG11" } do
    local record, name = pair:match "(.*):(.*)"
    atoms[k] = { record = record, name = name, element = "" }
  end
  lu.assertEquals(load(write("a.pdb", atoms)).element, { "C", "H", "O", "C", "Ca", "C", "H" })
end

function TestPdb:test_a_chain_may_have_two_letters_and_a_residue_four()
  local lines = {}
  for k, columns in ipairs { "ALAAA   1", "GLYAA   2", "ALAAB   1", "ALA B   7", "HISDB   8", "ALA B   9", "TIP3W   1",
    "ALA ZA000",
    "ALA Za00a" } do
    lines[k] = ("ATOM  A0000  CA  %s       1.000   2.000   3.000"):format(columns)
  end
  local s = load(write("a.pdb", lines))
  lu.assertEquals(s.chain, { "AA", "AA", "AB", "B", "B", "B", "W", "Z", "Z" })
  lu.assertEquals({ s.residue[8], s.residue[9] }, { "10000", "1223066" }) -- a000 is 1223056 (Grosse-Kunstleve)
end

function TestPdb:test_metals_have_radii()
  local spheres = load(write("a.pdb", { { element = "ZN" }, { element = "CA" }, { element = "Fe" } })).spheres
  lu.assertEquals({ spheres[1][4], spheres[2][4], spheres[3][4] }, { 1.39, 2.31, 2.44 }) -- Bondi, Mantina, Alvarez
end

function TestPdb:test_one_model_is_read()
  local path = write("a.pdb", { "MODEL        3", { 1 }, "ENDMDL", "MODEL        5", { 2 }, { 3 }, "ENDMDL", "END" })
  local first = load(path)
  lu.assertEquals({ first.model, first.models, xs(first) }, { 3, 2, { 1 } })
  lu.assertEquals(xs(load(path, 5)), { 2, 3 })
  lu.assertEquals(xs(load(path, "all")), { 1, 2, 3 })
  support.raises("has no model 4; its first is 3, and its last 5", function() load(path, 4) end)
end

function TestPdb:test_models_without_numbers_of_their_own_are_counted()
  local path = write("a.pdb", { "MODEL 1", { 1 }, "ENDMDL", "MODEL 1", { 2 }, "ENDMDL", "MODEL", { 3 } })
  lu.assertEquals({ load(path).models, xs(load(path, 2)), xs(load(path, 3)) }, { 3, { 2 }, { 3 } })
end

function TestPdb:test_each_residue_keeps_one_location()
  local path = write("a.pdb", {
    { 1 }, { 2, location = "A" }, { 3, location = "B" }, { 4, location = "C", residue = 2 },
    { 5, location = "D", residue = 2 }, { 6, location = "D", residue = 2, insertion = "A" },
  })
  local first = load(path)
  lu.assertEquals({ xs(first), first.location, first.locations }, { { 1, 2, 4, 6 }, "ACD", "ABCD" })
  lu.assertEquals(xs(load(path, nil, "B")), { 1, 3, 4, 6 })
  support.raises("has no alternate location E; it has ABCD", function() load(path, nil, "E") end)
end

function TestPdb:test_the_locations_of_a_residue_need_not_be_neighbours()
  local path = write("a.pdb", {
    { 1, location = "A" }, { 2, location = "A", residue = 2 },
    { 3, location = "B" }, { 4, location = "B", residue = 2 },
  })
  lu.assertEquals({ xs(load(path)), xs(load(path, nil, "B")) }, { { 1, 2 }, { 3, 4 } })
end

function TestPdb:test_line_ends_a_byte_order_mark_and_gzip_make_no_difference()
  local text = molecules.record { 1 } .. molecules.record { 2 }
  for _, form in ipairs { text:gsub("\n", "\r\n"), text:gsub("\n", "\r"), "\u{FEFF}" .. text:sub(1, -2) } do
    lu.assertEquals(xs(load(support.write("a.pdb", form))), { 1, 2 })
  end
  local _, packed = support.run({ "gzip" }, { stdin = text })
  lu.assertEquals(xs(load(support.write("any.name", packed))), { 1, 2 })
  support.raises("damaged or cut short", function() load(support.write("cut.gz", packed:sub(1, -5))) end)
end

function TestPdb:test_what_is_damaged_is_refused_with_its_line()
  local good = molecules.record { 1 }
  for words, text in pairs {
    ["a.pdb:2: the record ends at column 50"] = good .. good:sub(1, 50),
    ["a.pdb:2: the record of an atom has blanks"] = good .. " " .. good,
    ['a.pdb:1: x is "nan"'] = good:gsub("1%.000", "  nan"),
    ["a.pdb has no atoms"] = "HEADER\nEND\n",
    ["binary or UTF-16"] = good:gsub(".", "%0\0"),
  } do
    support.raises(words, function() load(support.write("a.pdb", text)) end)
  end
  support.raises("cannot open", function() load(support.path "missing.pdb") end)
  support.raises("cannot read", function() load(support.folder "folder") end)
end

TestMmcif = {}

local CIF = [[
# a comment
data_TEST
_struct.title
;Text may hold
loop_
_atom_site.Cartn_x
;
loop_
_other.a
'a loop_ too'
loop_
_atom_site.group_PDB
_atom_site.type_symbol
_atom_site.label_atom_id
_atom_site.label_alt_id
_atom_site.auth_seq_id
_atom_site.label_asym_id
_atom_site.label_seq_id
_atom_site.pdbx_PDB_ins_code
_atom_site.Cartn_x
_atom_site.Cartn_y
_atom_site.cartn_z
_atom_site.auth_asym_id
_atom_site.pdbx_PDB_model_num
ATOM   O  "O3'" . 52 A 1 A 1.5 2 3 AAA 1
ATOM   C  C1'   A 53 A 2 ? 2 0 0 AAA 1 # a comment
ATOM   C  C1'   B 53 A 2 ? 3 0 0 AAA 1
HETATM FE FE    . 900 B . ?
  4 0 0 . 1
ATOM   O  "O3'" . 52 A 1 A 5 0 0 AAA 2
#
_next.item 1
]]

function TestMmcif:test_atoms_have_the_names_of_the_author()
  local s = load(support.write("named.pdb", CIF))
  lu.assertEquals({ s.chain, s.residue }, { { "AAA", "AAA", "" }, { "52A", "53", "900" } })
  lu.assertEquals({ s.name, s.element, s.models }, { { "O3'", "C1'", "FE" }, { "O", "C", "Fe" }, 2 })
  lu.assertEquals(s.spheres[1]:totable(), { 1.5, 2, 3, 1.52 })
end

function TestMmcif:test_a_model_and_a_location_can_be_chosen()
  local path = support.write("a.cif", CIF)
  lu.assertEquals({ xs(load(path, 2)), xs(load(path, 1, "B")) }, { { 5 }, { 1.5, 3, 4 } })
end

function TestMmcif:test_labels_stand_in_for_missing_names()
  local s = load(support.write("a.cif", (CIF:gsub("auth_", "other_"))))
  lu.assertEquals({ s.chain, s.residue }, { { "A", "A", "B" }, { "1A", "2", "" } })
end

function TestMmcif:test_what_is_damaged_is_refused_with_its_line()
  for words, text in pairs {
    ["a.cif:30: the last atom has 12 values; expected 13"] = CIF:gsub("AAA 2", "AAA"),
    ["a.cif:4: this text has no end"] = CIF:gsub("\n;\n", "\n"),
    ["a.cif:10: a quote is not closed"] = CIF:gsub("too'", "too"),
    ["lacks _atom_site.Cartn_y"] = CIF:gsub("Cartn_y", "other"),
    ["has no atoms"] = "data_EMPTY\n_cell.length_a 1\n",
  } do
    support.raises(words, function() load(support.write("a.cif", text)) end)
  end
end

function TestMmcif:test_a_file_cut_anywhere_gives_atoms_or_an_error_that_names_it()
  for size = 0, #CIF do
    local read, result = pcall(load, support.write("cut.cif", CIF:sub(1, size)))
    lu.assertTrue(read and #result.name > 0 or result:find "cut.cif" ~= nil)
  end
end
