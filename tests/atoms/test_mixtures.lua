-- Mixtures of structures, and the poses of a docking against a curve.
local helices = require "helices"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local near, raises = support.near, support.raises
local grid = halo.grid.linear(0.01, 0.4, 50, { dq = 0.004 })

local function measured(I) return halo.data { q = grid.q, dq = 0.004, I = I, dI = 0.01 * I } end

local function curve_of(text, pars) return halo.model(support.write("truth.pdb", text)):eval(grid, pars) end

local function conformer(k)
  return helices.helix { residues = 12 } .. helices.helix { residues = 12, chain = "B", x = 7 + 2 * k }
end

local function ensemble()
  local models = {}
  for k = 1, 9 do models[k] = ("MODEL %8d\n%sENDMDL\n"):format(10 * k, conformer(k)) end
  return support.write("ensemble.pdb", table.concat(models))
end

TestMixtures = {}

local function two_states(hydration)
  return measured(curve_of(conformer(2), { scale = 0.003, background = 0.002, hydration = hydration })
    + curve_of(conformer(7), { scale = 0.007, background = 0, hydration = hydration }))
end

function TestMixtures.test_the_weights_are_volume_fractions()
  local lone = support.write("lone.pdb", helices.helix { residues = 12 })
  local found = halo.mixture { structures = { lone, ensemble() }, data = two_states(0.03) }
  near(found.weights, { 0, 0, 0.3, 0, 0, 0, 0, 0.7, 0, 0 }, 0, 1e-3)
  near({ found.best.scale, found.best.background }, { 0.01, 0.002 }, 1e-4)
  near(found.curve, found.data.I, 1e-5)
  lu.assertEquals({ found.names[1], found.names[3], found.n }, { lone, ensemble() .. "#20", 50 })
  support.contains(tostring(found), { "ensemble.pdb#70", "0.700" })
  halo.plot(found, { file = support.path "mixture.png" })
end

function TestMixtures.test_states_and_the_solvent_are_found_together_with_their_runners_up()
  local data = two_states(0.08)
  local found = halo.mixture { structures = ensemble(), data = data, states = 2, free = { hydration = {} } }
  lu.assertEquals(found.chosen, { 7, 2 })
  near(found.best.hydration, 0.08, 1e-3)
  local second = found.others[1]
  lu.assertTrue(#found.others == 10 and found.chi2 < second.chi2 and second.chi2 <= found.others[2].chi2)
  local members = { a = support.write("a.pdb", conformer(second.chosen[1])), b = support.write("b.pdb",
    conformer(second.chosen[2])) }
  local fit = halo.fit { data = data, model = "a+b", members = members, method = "lm",
    tied = { b_hydration = "a_hydration" },
    free = { a_scale = 0.005, b_scale = 0.005, background = 0, a_hydration = 0.03 } }
  near(second.chi2, fit.chi2, 1e-3)
end

function TestMixtures.test_bad_input_is_named()
  local data = two_states(0.03)
  for words, more in pairs {
    ["states is 9"] = { states = 9 }, ["always fitted"] = { fixed = { scale = 1 } }, ['"hydration"'] =
      { free = { hydraton = 1 } },
    ["structures is"] = { structures = {} }, ["no structure has a weight"] = { data = halo.data { q = grid.q,
      I = -data.I, dI = 1 } },
    ["expected a curve"] = { data = halo.data { qx = grid.q, qy = grid.q, I = data.I, dI = 1 } },
  } do
    raises(words, function() halo.mixture(oracle.merged({ structures = ensemble(), data = data }, more)) end)
  end
end

TestPoses = {}

local RECEPTOR, LIGAND = helices.bundle(3, 14), helices.helix { residues = 9, x = -9, z = 4 }

local function dock(more, scattering)
  return halo.dock(oracle.merged({
    receptor = support.write("receptor.pdb", RECEPTOR), ligand = support.write("ligand.pdb", LIGAND), voxel = 2,
      min_interaction = 100,
    rotations = { { 1, 0, 0, 0 }, { 1, 1, 0, 0 }, { 0.3, -0.5, 0.7, 0.4 } }, restraints = { "A 7 CA A 5 CA 0 13" },
    scattering = oracle.merged({ data = measured(curve_of(RECEPTOR .. LIGAND, { scale = 0.01, hydration = 0 })),
      keep = 4, fixed = { hydration = 0 } }, scattering or {}),
  }, more or {}))
end

-- With no layer, a pose's score is that of the complex as one molecule.
function TestPoses.test_every_pose_is_scored_as_its_whole_complex_is()
  local found = dock({ restraints = { "A 7 CA A 5 CA 0 6" } }, { keep = 999 })
  lu.assertTrue(found.scored > 20 and found.scored == found.at_least[1] and found.scored == #found.poses)
  for _, pose in ipairs(found.poses) do near(math.sqrt(pose.first_chi2), math.sqrt(pose.chi2), 0,
    0.02) end -- a file has three decimals
end

function TestPoses.test_the_true_pose_comes_first_and_its_file_gives_its_chi2()
  local folder, truth = support.path "poses", dock(nil, { keep = 9 })
  truth:save(folder)
  local found = dock(nil, { data = measured(curve_of(support.read(folder .. "/pose_0009.pdb"), { hydration = 0 })) })
  local first = found.poses[1]
  lu.assertEquals({ first.rotation, first.centre, first.rmsd }, { truth.poses[9].rotation, truth.poses[9].centre, 0 })
  lu.assertTrue(first.chi2 < 1e-6 and found.poses[2].rmsd >= 1)
  support.contains(tostring(found):gsub("\n", " "), { found.scored .. " poses", "does not prove one" })
  found:save(folder)
  local second = support.read(folder .. "/pose_0002.pdb")
  local fit = halo.fit { data = found.fit.data, model = support.write("second.pdb", second),
    fixed = { hydration = 0 }, free = { scale = 1, background = 0 } }
  near(fit.chi2, found.poses[2].chi2, 1e-6)
  support.contains(second, "ALA D   9") -- the receptor has taken A
  dock(nil, { keep = 1 }):save(folder)
  lu.assertNil(io.open(folder .. "/pose_0002.pdb"))
end

function TestPoses.test_a_checkpoint_keeps_the_poses()
  local more = { rotations = 40, checkpoint = support.path "poses.halo" }
  local want = dock { rotations = 40 }
  lu.assertFalse(pcall(dock, oracle.merged(more, { progress = function(done) return done < 16 end })))
  for _ = 1, 2 do
    local found = dock(more)
    lu.assertEquals({ found.scored, found.poses }, { want.scored, want.poses })
  end
end

function TestPoses.test_opencl_gives_the_same_and_so_does_the_command()
  local want = dock { device = "cpu" }
  want.fit.data:save(support.path "curve.dat")
  local status, output = support.halo({ "dock", support.path "receptor.pdb", support.path "ligand.pdb",
    support.write("links.dat", "A 7 CA A 5 CA 0 13\n"),
    "-vs", "2", "-iv", "100", "--rotations", support.write("turns.txt", "1 0 0 0\n1 1 0 0\n0.3 -0.5 0.7 0.4\n"), "-d",
      support.path "command", "--json",
    "--curve", support.path "curve.dat", "--keep", "4", "--set", "hydration=0", "--set", "volume_scale=1" },
      { env = { HALO_DOCK_ENGINE = "opencl" } })
  lu.assertEquals(status, 0)
  local found = require "halo.core".parse_json(output, "output")
  lu.assertEquals(found.scored, want.scored)
  for k, pose in ipairs(want.poses) do
    near({ found.poses[k].centre, found.poses[k].first_chi2 }, { pose.centre, pose.first_chi2 }, 1e-5)
  end
end

function TestPoses.test_a_search_with_no_pose_says_so()
  local found = dock { restraints = { "A 7 CA A 5 CA 0 0.1" } }
  lu.assertEquals({ found.scored, found.poses }, { 0, {} })
  support.contains(tostring(found), "none was scored")
end
