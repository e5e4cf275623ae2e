-- The limits on files, and inputs that once took far longer than their size explains.
local halo = require "halo"
local lu = require "luaunit"
local molecules = require "molecules"
local support = require "support"

local structure = require "halo.dock.structure"

local function refuses(words, read, text)
  support.raises(words, function() read(support.write("input", text)) end)
end

local function atoms(path) return structure("ligand", path) end

local function packed(text) return (select(2, support.run({ "gzip" }, { stdin = text }))) end

local function nested(depth)
  return "<SASroot><SASdata><Idata><Q>1</Q><I>2</I></Idata></SASdata>"
    .. ("<a>"):rep(depth - 1) .. ("</a>"):rep(depth - 1) .. "</SASroot>"
end

TestFileLimits = {}

function TestFileLimits:test_xml_may_be_a_hundred_elements_deep()
  lu.assertEquals(halo.load(support.write("deep.xml", nested(100))).I[1], 2)
  refuses({ "input:1:", "limit of 100 elements" }, halo.load, nested(101))
end

-- A bare & is text, but only a thousand times.
function TestFileLimits:test_xml_entities_cannot_expand_without_bound()
  local entities = { "<!--", ("& "):rep(1000), "--><!ENTITY e0 'ha'>" }
  for k = 1, 12 do entities[#entities + 1] = ("<!ENTITY e%d '%s'>"):format(k, ("&e" .. k - 1 .. ";"):rep(10)) end
  refuses("amplification", halo.load, "<!DOCTYPE SASroot [" .. table.concat(entities) .. "]><SASroot>&e12;</SASroot>")
end

function TestFileLimits:test_lines_are_counted_however_they_end()
  for _, ending in ipairs { "\n", "\r" } do refuses("limit of 5000000 lines", atoms, ending:rep(5000001)) end
end

function TestFileLimits:test_gzip_may_have_several_parts_and_is_limited_by_what_it_unpacks_to()
  local part = packed(molecules.record {})
  lu.assertEquals(#atoms(support.write("two.gz", part .. part)).name, 2)
  refuses("limit of 1 MB", halo.load_fit, packed("sasview_parameter_values:" .. (" "):rep(1 << 20)))
  refuses("damaged or cut short", atoms, part:sub(1, -10))
  lu.assertEquals(halo.load(support.write("curve.dat.gz", packed "0.1 2 1\n0.2 3 1\n")).I:totable(), { 2, 3 })
end

function TestFileLimits:test_short_files_have_a_megabyte()
  local padding = (" "):rep(1 << 20)
  refuses("limit of 1 MB", halo.load_fit, "sasview_parameter_values:model_name,sphere:" .. padding)
  refuses("limit of 1 MB", function(path) halo.dock(molecules.spec { restraints = path }) end, "#" .. padding)
end

function TestFileLimits:test_a_folder_of_too_many_tilts_is_refused_before_any_is_read()
  local folder = support.folder "tilts"
  support.write("tilts/Diag_1048576.txt", "")
  support.raises("limit of 1048576 tilts", function() halo.bloch.load(folder) end)
end

-- A pattern that backtracks would take an hour over each of these.
function TestFileLimits:test_long_runs_of_one_character_are_read_in_one_pass()
  refuses("model_name", halo.load_fit, "sasview_parameter_values:a" .. (" "):rep(900000) .. "b")
  lu.assertNil((atoms(molecules.block("A", 1, 1, 1)):find("A", ("0"):rep(900000) .. "!", "CA")))
end

function TestFileLimits:test_a_selection_of_chains_and_residues_is_no_heading()
  local block = atoms(molecules.block("A", 3, 1, 1))
  local labels = require "halo.dock.selection" (support.write("residues.txt", "A:1 A:3\nA:2\n"), block, block)
  lu.assertEquals(labels, { receptor = { "A:1", "A:3" }, ligand = { "A:2" } })
end
