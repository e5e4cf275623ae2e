-- halo.dock: its input, its result and its files. The counts themselves are held to a brute-force search elsewhere.
local core = require "halo.core"
local halo = require "halo"
local lu = require "luaunit"
local molecules = require "molecules"
local ranks = require "ranks"
local support = require "support"

local function dock(changes) return halo.dock(molecules.spec(changes)) end

local function refuses(words, changes)
  support.raises(words, function() dock(changes) end)
end

-- Two atoms of radius 1.7 on a grid of 4 Å, whose points lie at -2, 2 and 6 from the receptor along each axis. The
-- ligand is one voxel, and touches at the 8 points that lie 3.46 Å away.
local function two_atoms(changes)
  changes.receptor, changes.ligand = molecules.write("r.pdb", { { 10, 20, 30 } }), molecules.write("l.pdb", { {} })
  changes.voxel, changes.interaction_radius, changes.min_interaction, changes.rotations = 4, 4.3, 64, 5
  return dock(changes)
end

TestDockResult = {}

function TestDockResult:test_a_search_that_can_be_counted_by_hand()
  local found = two_atoms { restraints = { "A 1 CA A 1 CA 3 4", "A 1 CA A 1 CA 0 3", "A 1 CA A 1 CA 0 inf" } }
  lu.assertEquals({ found.map.shape, found.origin }, { { 3, 3, 3 }, { 4, 14, 24 } })
  lu.assertEquals({ found.total, found.none, found.exactly, found.at_least }, { 40, 0, { 0, 40, 0 }, { 40, 40, 0 } })
  lu.assertEquals(found.violations, { { 0, 1, 0 }, { 0, 1, 0 }, { 0, 0, 0 } }) -- the first, though no complex is there
  support.near(found.z, { -0.5 ^ 0.5, 2 ^ 0.5, -0.5 ^ 0.5 }, 1e-15)
  lu.assertEquals({ found.highest, found.suspects, found.map[3][2]:totable() }, { 2, { 2 }, { 0, 2, 2 } })
end

function TestDockResult:test_the_summary_names_the_false_restraint()
  local text = tostring(dock()):gsub("%s+", " ")
  support.contains(text, { "At most 3 of the 4 restraints can hold at once", "at least 1 is false",
    "Restraint 4 is suspect", "36 atoms", "24 rotations" })
end

function TestDockResult:test_none_is_marked_where_all_can_hold()
  local found = dock { restraints = { "A 1 CA B 1 CA 0 inf", molecules.links[1] } }
  lu.assertEquals({ found.highest, found.suspects }, { 2, { 2 } })
  lu.assertNotStrContains(tostring(found), "suspect\n")
end

function TestDockResult:test_searches_with_nothing_to_compare_have_no_nan()
  for words, changes in pairs {
    ["There is no complex"] = { min_interaction = 1e6 },
    ["no restraint to test"] = { restraints = {} },
    ["The restraint can hold"] = { restraints = { molecules.links[1] } },
    ["No complex meets any of the 2"] = { restraints = { "A 1 CA B 1 CA 90 99", "A 2 CA B 1 CA 90 99" } },
  } do
    changes.occupancy, changes.selection = true, { receptor = { 1 }, ligand = { 1 } }
    local found, folder = dock(changes), support.path "nothing"
    found:save(folder)
    support.contains(tostring(found), words)
    lu.assertEquals(found.suspects, {})
    local text = tostring(found) .. table.concat(found.occupancy[found.min_level]:reshape(-1):totable(), " ")
    for name in ("accessible_complexes.out violations.out z-score.out ligand_interactions.txt"):gmatch "%S+" do
      text = text .. support.read(folder .. "/" .. name)
    end
    lu.assertNil(text:find "%f[%a]nan%f[%A]" or text:find "%f[%a]inf%f[%A]")
  end
end

function TestDockResult:test_the_files_have_the_layouts_of_disvis()
  local found = two_atoms {
    restraints = { "A 1 CA A 1 CA 3 4", "A 1 CA A 1 CA 0 3" }, selection = { receptor = { 1 }, ligand = { 1 } },
  }
  found:save(support.path "made/on/demand")
  for name, text in pairs {
    ["accessible_complexes.out"] = "# consistent restraints | accessible complexes |relative | cumulative accessible "
      .. "complexes | relative\n  0   0 0.000000  40 1.000000\n  1  40 1.000000  40 1.000000\n"
      .. "  2   0 0.000000   0 0.000000\n",
    ["violations.out"] = "# row represents the number of consistent restraints\n# column represents how often that "
      .. "restraint is violated\n          1       2\n1    0.0000  1.0000\n2    0.0000  0.0000\n",
    ["z-score.out"] = " 1  0.000  0.000 -1.000\n 2  1.000  0.000  1.000\n",
    ["receptor_interactions.txt"] = "#resi      1      2\n1      1.000  0.000\n",
  } do
    lu.assertEquals(support.read(support.path("made/on/demand/" .. name)), text)
  end
  support.contains(support.read(support.path "made/on/demand/disvis.log"), "Restraint 2 is suspect")
end

-- Word n of the header, and those after it.
local function words(bytes, n, format) return table.move({ format:unpack(bytes, 4 * n - 3) }, 1, 3, 1, {}) end

function TestDockResult:test_the_maps_say_where_they_lie()
  two_atoms { restraints = { "A 1 CA A 1 CA 3 4" }, occupancy = true }:save(support.path "maps")
  local map = support.read(support.path "maps/accessible_interaction_space.mrc")
  lu.assertEquals({ #map, map:sub(209, 216) }, { 1024 + 2 * 27, "MAP \x44\x41\0\0" })
  lu.assertEquals({ words(map, 2, "<iii"), words(map, 11, "<fff") }, { { 3, 3, 1 }, { 12, 12, 12 } })
  lu.assertEquals({ words(map, 5, "<iii"), words(map, 50, "<fff") }, { { 1, 4, 6 }, { 4, 14, 24 } })
  support.near(words(map, 20, "<fff"), { 0, 1, 8 / 27 }, 1e-7)
  local occupancy = support.read(support.path "maps/occupancy_1.mrc")
  local n, origin = words(occupancy, 1, "<iii"), words(occupancy, 50, "<fff")
  local x, y, z = (8 - origin[1]) // 4, (18 - origin[2]) // 4, (32 - origin[3]) // 4
  lu.assertEquals(words(occupancy, 257 + (z * n[2] + y) * n[1] + x, "<fff"), { 1 / 8, 1 / 8, 0 })
end

function TestDockResult:test_a_save_that_fails_leaves_the_earlier_files()
  local folder, later = support.path "twice", dock { rotations = 5, occupancy = true }
  dock():save(folder)
  local earlier = support.read(folder .. "/violations.out")
  later.occupancy[4]:close() -- the tables come before it
  support.raises("closed", function() later:save(folder) end)
  lu.assertEquals(support.read(folder .. "/violations.out"), earlier)
end

function TestDockResult:test_the_violations_are_plotted()
  halo.plot(dock(), { file = support.path "violations.svg", title = "links" })
  support.contains(support.read(support.path "violations.svg"), { ">*<", "1.00", "links" })
  halo.plot(dock { restraints = {} }, { file = support.path "violations.svg" })
  support.contains(support.read(support.path "violations.svg"), "No complex meets a restraint")
end

TestDockInput = {}

function TestDockInput:test_restraints_are_read_however_they_were_saved()
  local expected = dock { restraints = { { "A", 1, "CA", "B", 2, "CA", 0.5, 6.5 } } }.exactly
  for _, text in ipairs {
    "\u{FEFF}# links\r\n\r\nA 1 CA B 2 CA 0.5 6.5 # a good one\r\n",
    'chain,residue,atom,chain,residue,atom,min,max\n"A","1","CA","B","2","CA","0.5","6.5"\n,,,,,,,\n',
    '"A","1","CA","B","2","CA","0,5","6,5"',
    "A;01;ca;B;2;CA;0,5;6,5", "A\t1\tCA\tB\t2.0\tCA\t0,5\t6,5\r", "A, 1, CA,\u{A0}B, 2, CA, 0.5, 6.5",
  } do
    lu.assertEquals(dock { restraints = support.write("links.dat", text) }.exactly, expected, text)
  end
end

function TestDockInput:test_a_mistyped_first_restraint_does_not_pass_for_a_heading()
  local function first(line) return { restraints = support.write("links.dat", line .. "\n" .. molecules.links[1]) } end
  refuses('links.dat:1: min is "0Å"', first "A LYS1 CA B LYS1 CA 0Å 12Å")
  support.contains(dock(first "A l CA B l CA O l2").warnings[1], { "links.dat:1 is taken for a heading", "O l2" })
end

function TestDockInput:test_a_bad_restraint_is_quoted_with_what_is_near()
  for line, why in pairs {
    ["C 1 CA B 1 CA 0 9"] = "has no chain C; it has A",
    ["A 40 CA B 1 CA 0 9"] = "has no residue 40 in chain A; the nearest are 36, 35, 34",
    ["A 1 CA B 1 CB 0 9"] = "has no atom CB in residue 1 of chain B; it has CA",
    ["B 1 CA A 1 CA 0 9"] = "swapped",
    ["A 1 CA B 1 CA 9 8"] = "min is 9; expected at most max, which is 8",
    ["A 1 CA B 1 CA 0 nan"] = 'max is "nan"',
    ["1 CA 1 CA 0 9"] = "A blank chain is _",
  } do
    refuses({ "links.dat:3: ", why, "\n  " .. line }, { restraints = support.write("links.dat", "#\n\n" .. line) })
  end
  refuses("restraints[2][1] is true", { restraints = { molecules.links[1], { true } } })
  refuses("a list with no gap", { restraints = { molecules.links[1], nil, molecules.links[2] } })
  refuses("limit of 255", { restraints = support.write("links.dat", (molecules.links[1] .. "\n"):rep(256)) })
end

function TestDockInput:test_blank_chains_insertion_codes_models_and_locations_can_be_named()
  local path = molecules.write("odd.pdb", {
    "MODEL 1", {}, "MODEL 2", { 0, chain = "" }, { 2, chain = "", insertion = "A", location = "A" },
    { 4, chain = "", insertion = "A", location = "B" },
  })
  local found = dock { ligand = { file = path, model = 2, location = "B" }, restraints = { "A 1 CA _ 1A CA 0 6" } }
  local plain = molecules.write("plain.pdb", { { 0 }, { 4, residue = 2 } })
  lu.assertEquals(found.exactly, dock { ligand = plain, restraints = { "A 1 CA A 2 CA 0 6" } }.exactly)
  support.contains(tostring(found), "2 atoms, model 2 of 2, alternate location B (it has A and B)")
end

function TestDockInput:test_atoms_of_one_name_count_as_their_mean()
  local path = molecules.write("twins.pdb", { { 0 }, { 4 }, { 2, residue = 2 } })
  local found = dock { ligand = path, restraints = { "A 1 CA A 1 CA 0 6" } }
  lu.assertEquals(found.exactly, dock { ligand = path, restraints = { "A 1 CA A 2 CA 0 6" } }.exactly)
  support.contains(found.warnings[1], "2 atoms of the ligand are A 1 CA")
end

function TestDockInput:test_a_selection_follows_the_order_of_the_structure()
  local found = dock { selection = support.write("site.res", "# site\n10, 1 10\r\n\nB:2\n") }
  lu.assertEquals(found.residues, { receptor = { "1", "10" }, ligand = { "B:2" } })
  local receptor, ligand = found.contacts[3].receptor, found.contacts[3].ligand
  lu.assertEquals(receptor[2], 1) -- the second restraint holds it within 7 Å
  support.near(receptor[1] + receptor[2], ligand[1], 1e-14)
end

function TestDockInput:test_a_selected_residue_has_one_alpha_carbon()
  local changes = { restraints = {}, ligand = molecules.write("two.pdb", {
    {}, { 2, chain = "B" }, { 4, residue = 2, record = "HETATM", name = "CA", element = "CA" },
  }) }
  for label, why in pairs { ["1"] = "name its chain, as A:1", ["2"] = "has 0 atoms", ["3"] = "the nearest are 2, 1" } do
    changes.selection = { receptor = { 1 }, ligand = { label } }
    refuses(why, changes)
  end
  refuses("has no residue 1-9", { selection = support.write("site.res", "1-9\n1\n") })
  refuses("has one line", { selection = support.write("site.res", "1 2\n") })
end

function TestDockInput:test_an_angle_gives_as_many_rotations_as_disvis_has()
  for angle, count in pairs { [90] = 24, [20] = 648, [15] = 1992 } do
    lu.assertEquals(dock { angle = angle, rotations = false, voxel = 4 }.rotations, count)
  end
  lu.assertEquals(#require "halo.dock.rotations" ({ angle = 3 }, {}), math.floor(207576 * (3.26 / 3) ^ 3))
end

function TestDockInput:test_a_count_of_rotations_is_the_spiral()
  local rows = {}
  for k = 1, 7 do
    local s = k - 0.5
    local r, u, a, b = (s / 7) ^ 0.5, (1 - s / 7) ^ 0.5, 2 * math.pi * s / 2 ^ 0.5, 2 * math.pi * s / 1.533751168755204
    rows[k] = { r * math.sin(a), r * math.cos(a), u * math.sin(b), u * math.cos(b) }
  end
  lu.assertEquals(dock { rotations = rows }.exactly, dock { rotations = 7 }.exactly)
end

function TestDockInput:test_rotations_are_weighted()
  local a, b = dock { rotations = { { 1, 0, 0, 0 } } }, dock { rotations = halo.host:buffer("f64", { { 3, 1, 2, 0 } }) }
  local both = dock { rotations = support.write("set.txt", "# w x y z weight\n1 0 0 0 0.5\n3 1 2 0 1.5\n") }
  lu.assertEquals(both.total, 0.5 * a.total + 1.5 * b.total)
  support.contains(dock { rotations = { { 1, 0, 0, 0, 0.1 } } }.warnings[1], "mean of 0.1")
end

function TestDockInput:test_rotations_that_would_be_misread_are_refused()
  for text, why in pairs {
    ["x,y,z,w\n0,0,0,1\n"] = "set.txt:1: x is column 1",
    ["1,0,0,0,1\n,1,0,0,1\n"] = "set.txt:2: the row has 4 values; expected 5",
    ["1,0,0,0\n#N/A,1,0,0\n"] = "set.txt:2: a cell is #N/A",
  } do
    refuses(why, { rotations = support.write("set.txt", text) })
  end
end

function TestDockInput:test_bad_settings_are_refused_before_any_work()
  for why, changes in pairs {
    ['did you mean "voxel"'] = { voxels = 2 },
    ["receptor is missing"] = { receptor = false },
    ["restraints is missing"] = { restraints = false },
    ["has no atoms"] = { ligand = support.write("empty.pdb", "") },
    ["too large"] = { voxel = 0.001 },
    ["voxel is -1"] = { voxel = -1 },
    ["both rotations and angle"] = { angle = 10 },
    ["angle is 0"] = { angle = 0, rotations = false },
    ["rotations is 1000000000"] = { rotations = 1e9 },
    ["the quaternion is 0"] = { rotations = { { 0, 0, 0, 0 } } },
    ["a list with no gap"] = { rotations = { { 1, 0, 0, 0 }, nil, { 0, 1, 0, 0 } } },
    ["min_level is 5; expected a whole number from 0 to 4"] = { min_level = 5 },
    ["threads is 0"] = { threads = 0 },
  } do
    changes.progress = function() error "the work has begun" end
    refuses(why, changes)
  end
end

TestDockCheckpoint = {}

local function sums(found)
  return { found.total, found.exactly, found.violations, found.map:tobytes(), found.contacts,
    found.occupancy and found.occupancy[2]:tobytes() }
end

local function full(checkpoint, progress)
  return dock { rotations = 100, occupancy = true, selection = { receptor = { 1, 9 }, ligand = { 1 } },
    checkpoint = checkpoint, progress = progress }
end

function TestDockCheckpoint:test_a_stopped_search_resumes()
  local path, reports = support.path "stopped.halo", {}
  lu.assertError(full, path, function(done) return done < 8 end)
  local found = full(path, function(done, total) reports[#reports + 1] = { done, total } end)
  lu.assertTrue(reports[1][1] > 8)
  lu.assertEquals(reports[#reports], { 100, 100 })
  lu.assertEquals(sums(found), sums(full()))
  refuses("another job", { checkpoint = path })
end

function TestDockCheckpoint:test_a_checkpoint_that_is_cut_short_loses_no_rotation()
  local expected = sums(full(support.path "whole.halo"))
  local whole = support.read(support.path "whole.halo")
  for _, size in ipairs { #whole // 4, #whole // 2, #whole - 1, #whole } do
    lu.assertEquals(sums(full(support.write("cut.halo", whole:sub(1, size)))), expected)
  end
end

-- The search of which tests/reference has the first 8 rotations.
local function sampled(checkpoint, progress)
  local rotations = {}
  for k = 1, 24 do rotations[k] = { 9, k % 5, k % 7, k } end
  return dock { rotations = rotations, occupancy = true, selection = { receptor = { 1, 9 }, ligand = { 1 } },
    min_level = 2, checkpoint = checkpoint, progress = progress }
end

local SAMPLE = support.read "tests/reference/dock_checkpoint_1.halo"

function TestDockCheckpoint:test_a_checkpoint_of_version_1_still_resumes()
  local first
  local found = sampled(support.write("old.halo", SAMPLE), function(done) first = first or done end)
  lu.assertEquals({ sums(found), first }, { sums(sampled()), 16 }) -- the next piece has 8 more
end

function TestDockCheckpoint:test_a_damaged_record_in_a_sound_frame_is_refused()
  local _, _, after = ("<i8s8"):unpack(SAMPLE, #"halo checkpoint 1\n" + 1)
  local head, _, bytes = SAMPLE:sub(1, after + 3), ("<i8s8"):unpack(SAMPLE, after + 4)
  local function record(number, contents)
    local framed = ("<i8s8"):pack(number, contents)
    return framed .. ("<I4"):pack(core.crc32(framed))
  end
  for _, rest in ipairs {
    record(1, "?"), record(-1, bytes:sub(1, 20) .. string.char(bytes:byte(21) ~ 1) .. bytes:sub(22)),
    record(1, bytes) .. record(2, bytes), -- which would count those rotations twice
  } do
    support.raises("bad.halo: the sums are damaged", function() sampled(support.write("bad.halo", head .. rest)) end)
  end
end

TestDockCommand = {}

local function command(...)
  local spec = molecules.spec()
  return { support.build .. "/halo", "dock", spec.receptor, spec.ligand,
    support.write("links.dat", table.concat(molecules.links, "\n")), "-d", support.path "out", ... }
end

local function json_of(words_given, opts)
  local status, output, errors = support.run(words_given, opts)
  lu.assertEquals(status, 0, errors)
  return core.parse_json(output, "the output")
end

function TestDockCommand:test_flags_are_taken_as_python_takes_them()
  local site = support.write("site.res", "1\n2\n")
  local expected = dock { interaction_radius = 2.5, selection = site, min_level = 3, occupancy = true }
  for _, flags in ipairs {
    { "-a", "60", "-vs", "1.5", "-ir", "2.5", "-cv", "10", "-iv", "30", "-is", site, "-ic", "3", "-p", "1", "-oa" },
    { "-gp1", "-a60", "-vs=1.5", "--interaction-ra=2.5", "--max", "10", "--min-interaction", "30", "--occ",
      "--interaction-selection=" .. site, "--interaction-restraints-cutoff", "3" },
  } do
    local given = command "--json"
    table.move(given, 3, #given, #flags + 3)
    table.move(flags, 1, #flags, 3, given) -- before the files
    local json = json_of(given, { env = support.without_opencl() })
    json.seconds = expected.seconds
    lu.assertEquals(json, expected:totable())
    lu.assertEquals({ json.device, json.contacts[1].receptor }, { "host", expected.contacts[3].receptor })
    support.contains(support.read(support.path "out/disvis.log"), "by 1 thread of the CPU")
    lu.assertTrue(os.remove(support.path "out/occupancy_4.mrc"))
  end
end

function TestDockCommand:test_nothing_of_an_earlier_search_is_left_among_the_new_files()
  dock { occupancy = true, min_level = 3, selection = { receptor = { 1 }, ligand = { 1 } } }:save(support.path "out")
  lu.assertEquals(support.run(command("-p", "1", "-a", "60", "-vs", "2", "-cv", "inf", "-oa", "-ic", "4")), 0)
  local names = core.list_folder(support.path "out")
  lu.assertEquals({ names["occupancy_4.mrc"], names["occupancy_3.mrc"], names["ligand_interactions.txt"] }, { true })
end

function TestDockCommand:test_wrong_usage_and_failure_have_their_own_status()
  for words_expected, case in pairs {
    ["-i is ambiguous"] = { 2, "-i", "3" },
    ["malformed argument 'fine'"] = { 2, "-vs", "fine" },
    ["--max-clash is -1"] = { 1, "-cv", "-1" },
    ["cannot make the folder"] = { 1, "-d", support.write("file", "") .. "/below" },
  } do
    local status, output, errors = support.run(command("-p", "1", table.unpack(case, 2)))
    lu.assertEquals({ status, output }, { case[1], "" }, errors)
    support.contains(errors, words_expected)
  end
end

function TestDockCommand:test_three_ranks_give_the_same_result()
  ranks.skip_without_mpi()
  local given = command("--rotations", "100", "-vs", "1.5", "-cv", "10", "-iv", "30", "-oa", "-p", "1", "--json")
  local alone, occupancy = json_of(given), support.read(support.path "out/occupancy_2.mrc")
  local status, output, errors = ranks.halo(table.unpack(given, 2))
  lu.assertEquals(status, 0, errors)
  local shared = core.parse_json(output, "the output")
  lu.assertEquals({ shared.exactly, shared.violations }, { alone.exactly, alone.violations })
  support.contains(support.read(support.path "out/disvis.log"), "and 2 other ranks")
  lu.assertTrue(support.read(support.path "out/occupancy_2.mrc") == occupancy)
end
