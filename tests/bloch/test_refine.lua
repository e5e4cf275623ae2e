-- Refinement of diffraction patterns, its report, its plots and its command.
local core = require "halo.core"
local lists = require "halo.bloch.lists"
local lu = require "luaunit"
local support = require "support"

local near, raises, refine = support.near, support.raises, halo.bloch.refine

local CENTRIC = { { "Sr", 0, 0, 0, 0.6 }, { "O", 0.5, 0.5, 0, 0.7 } }
local POLAR = { { "Sr", 0, 0, 0, 0.6 }, { "O", 0.4, 0.5, 0, 0.7 } }

local function simulate(changes)
  local spec = {
    cell = { 4, 4, 4 }, atoms = CENTRIC, kV = 120, gmax = 0.4, tilts = { radius = 40, step = 10 }, thickness = 120,
  }
  for name, value in pairs(changes or {}) do spec[name] = value end
  return halo.bloch.simulate(spec)
end

local function sizes(ug)
  local list = ug:totable()
  for j, u in ipairs(list) do list[j] = lists.length(u) end
  return list
end

---A pattern like `nominal`, whose tilt k was measured on `real(k)`, a pattern of one tilt.
local function measured_as(nominal, real)
  local tilts, index = {}, core.pattern_tilt(nominal, 1).index
  for k = 1, #nominal do
    local seen <close> = real(k)
    tilts[k] = {
      index = index, diagonal = core.pattern_tilt(nominal, k).diagonal,
      intensities = core.pattern_tilt(seen, 1).intensities,
    }
  end
  local pattern = halo.bloch.pattern { tilts = tilts, ug = nominal.ug, kV = nominal.kV }
  pattern.tilts = nominal.tilts -- g must be inferred
  return pattern
end

TestObjective = {}

function TestObjective.test_every_derivative_is_that_of_finite_differences()
  local pattern <close> = simulate { atoms = POLAR, tilts = { { 5, -20 }, { -30, 12 } } }
  local problem = {
    ug = {}, t = { 11, 13 }, scale = 0.9, offset = 0.01, calibration = { 1.02, 0.97, 0.5, -0.3, 2 },
    corrections = { 0.4, -0.2, 0.1, 0.7 }, constraint = "none", ridge = 0.7, kinematic = 1.3, friedel = 2.1,
    zigmoid = 0.2, incident = 2, amplitudes = {}, wavelength = pattern.wavelength,
    g = lists.flat(pattern.g), tilts = lists.flat(pattern.tilts),
  }
  for j, u in ipairs(pattern.ug:totable()) do
    problem.ug[j], problem.amplitudes[j] = { u[1] + 0.01 * math.sin(j), u[2] + 0.01 * math.cos(3 * j) }, 0.002 * j
  end
  local function slope(holder, key)
    local value, step = holder[key], 1e-5
    holder[key] = value + step
    local above = core.bloch_objective(pattern, problem)
    holder[key] = value - step
    local below = core.bloch_objective(pattern, problem)
    holder[key] = value
    return (above - below) / (2 * step)
  end
  local gradient = select(3, core.bloch_objective(pattern, problem))
  local rtol, atol = 1e-5, 1e-8 -- the step, squared, against the curvature; and rounding over the step
  for j, u in ipairs(problem.ug) do near(gradient.ug[j], { slope(u, 1), slope(u, 2) }, rtol, 100 * atol, "ug " .. j) end
  for _, name in ipairs { "t", "calibration", "corrections" } do
    for i = 1, #problem[name] do near(gradient[name][i], slope(problem[name], i), rtol, atol, name .. i) end
  end
  near({ gradient.scale[1], gradient.offset[1] }, { slope(problem, "scale"), slope(problem, "offset") }, rtol, atol)
end

local function two_beams()
  local tilt = { index = { { 0, 2 }, { 1, 0 } }, diagonal = { 0, 0.5 }, intensities = { 0.9, 0.1 } }
  return halo.bloch.pattern { tilts = { tilt } }
end

function TestObjective.test_the_penalties_are_as_stated()
  local result = refine {
    pattern = two_beams(), ug = { { 0.03, 0.04 }, { 0.1, 0 } }, constraint = "none", max_steps = 0,
    ridge = 2, kinematic = 3, amplitudes = { 0.01, 0.2 }, friedel = 5,
  }
  near(result.objective - result.square, 2 * 0.0125 + 3 * (0.04 ^ 2 + 0.01) + 5 * (0.07 ^ 2 + 0.04 ^ 2), 1e-12)
end

function TestObjective.test_the_start_is_kinematic_and_put_on_the_constraint()
  local size = math.sqrt(0.1) / (2 * math.sin(0.75) / 0.5)
  near(refine { pattern = two_beams(), t = 3, constraint = "none", max_steps = 0 }.ug, { { size, 0 }, { 0, 0 } }, 1e-12)
  local ug = { { 0.1, 0.04 }, { 0.2, 0.02 } }
  near(refine { pattern = two_beams(), ug = ug, max_steps = 0 }.ug, { { 0.15, 0.01 }, { 0.15, -0.01 } }, 1e-12)
  local real = refine { pattern = two_beams(), ug = ug, constraint = "real", max_steps = 0 }
  near(real.ug, { { 0.15, 0 }, { 0.15, 0 } }, 1e-12)
end

TestRefine = {}

function TestRefine.test_a_false_minimum_has_a_warning_and_the_true_one_none()
  local pattern = simulate { thickness = 600 }
  local lost = refine { pattern = pattern, t = 3 }
  lu.assertTrue(math.abs(lost.t / pattern.t - 1) > 0.1)
  support.contains(lost.warnings[1], "false minimum")
  lu.assertEquals(refine { pattern = simulate { electrons = 1e6, seed = 1 } }.warnings, {})
end

-- Without noise, a search stops where the square is 1e-10 of the data's; so values are good to about 1e-4.
function TestRefine.test_each_constraint_recovers_a_crystal_that_obeys_it()
  for constraint, crystal in pairs { real = {}, hermitian = { atoms = POLAR }, none = { absorption = 0.05 } } do
    local pattern <close> = simulate(crystal)
    local result = refine { pattern = pattern, t = 12, scale = 1, constraint = constraint }
    lu.assertTrue(result.converged, constraint)
    near({ result.thickness, result.scale }, { 120, pattern.scale }, 1e-3, 0, constraint)
    near(sizes(result.ug), sizes(pattern.ug), 0, 1e-4, constraint)
    near(pattern:residual(result), result.square, 1e-6, 1e-18)
  end
end

function TestRefine.test_each_tilt_may_have_its_own_thickness()
  local nominal <close> = simulate { tilts = { radius = 20, step = 10 } }
  local want = {}
  local pattern <close> = measured_as(nominal, function(k)
    want[k] = 120 + 8 * math.sin(k)
    return simulate { tilts = { nominal.tilts[k] }, thickness = want[k] }
  end)
  local fixed = { ug = nominal.ug, scale = 1 }
  local result = refine { pattern = pattern, thickness = 120, t_per_tilt = true, fixed = fixed }
  near(result.thickness, want, 1e-4)
  lu.assertEquals({ result.ug:totable(), result.scale, result.fixed }, { nominal.ug:totable(), 1, { "scale", "ug" } })
  near(refine { pattern = pattern, start = result, t_per_tilt = false }.thickness, 120, 0.05)
  near(refine { pattern = pattern, start = result, scan = { 12.5 } }.thickness, want, 1e-4)
end

function TestRefine.test_intensities_may_be_counts()
  local shares <close> = simulate()
  local tilts = {}
  for k = 1, #shares do
    tilts[k] = core.pattern_tilt(shares, k)
    tilts[k].index, tilts[k].intensities = tilts[1].index, core.expose(tilts[k].intensities, 1e6)
  end
  local result = refine { pattern = halo.bloch.pattern { tilts = tilts }, t = 12, constraint = "real" }
  near({ result.t, result.scale }, { shares.t, 1e6 }, 1e-3)
end

function TestRefine.test_true_holds_a_value_at_its_start()
  local pattern <close> = simulate()
  local first = refine { pattern = pattern, scale = 0.9, fixed = { ug = true, thickness = true, scale = true } }
  lu.assertEquals({ first.ug:totable(), first.t, first.scale }, { pattern.ug:totable(), pattern.t, 0.9 })
  local second = refine { pattern = pattern, start = first:totable(), fixed = { ug = true, offset = true, t = false } }
  lu.assertEquals({ second.offset, second.fixed }, { first.offset, { "offset", "ug" } })
end

function TestRefine.test_a_start_with_no_scattering_has_not_converged()
  local result = refine { pattern = two_beams(), ug = { 0, 0 } }
  lu.assertFalse(result.converged)
  support.contains(result.warnings[1], "none was refined")
end

function TestRefine.test_the_calibration_of_the_tilts_is_recovered()
  local nominal <close> = simulate { tilts = { radius = 20, step = 10 } }
  local pattern <close> = measured_as(nominal, function(k)
    local x, y, turn = 1.03 * nominal.tilts[k][1] + 0.5, 0.98 * nominal.tilts[k][2] - 0.8, math.rad(1.5)
    return simulate { tilts = { { x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn) } } }
  end)
  local c = refine { pattern = pattern, t = 12, calibration = true, fixed = { ug = nominal.ug } }.calibration
  near({ c.gain_x, c.gain_y, c.offset_x, c.offset_y, c.rotation }, { 1.03, 0.98, 0.5, -0.8, 1.5 }, 1e-4)
end

function TestRefine.test_the_correction_of_each_tilt_is_recovered()
  local nominal <close> = simulate { tilts = { radius = 20, step = 10 } }
  local want = {}
  local pattern <close> = measured_as(nominal, function(k)
    want[k] = { 0.5 * math.sin(k), 0.5 * math.cos(2 * k) }
    return simulate { tilts = { { nominal.tilts[k][1] + want[k][1], nominal.tilts[k][2] + want[k][2] } } }
  end)
  local result = refine { pattern = pattern, t = 12, corrections = true, fixed = { ug = nominal.ug } }
  near(result.corrections, want, 0, 1e-3)
  near(pattern:residual(result), 0, 0, 1e-9)
end

function TestRefine.test_a_scan_keeps_the_best_minimum_and_its_progress_rises()
  local pattern <close> = simulate()
  local last = 0
  local result = refine {
    pattern = pattern, scan = { 60, 12, 45 }, fixed = { ug = pattern.ug },
    progress = function(done, total)
      lu.assertTrue(done >= last and done <= total)
      last = done
    end,
  }
  near(result.thickness, 120, 1e-5)
  lu.assertTrue(result.scan[1].objective > 0.1 and last >= 2000)
end

function TestRefine.test_a_stopped_search_keeps_its_best_point_and_continues_from_a_file()
  local pattern <close> = simulate { electrons = 1e5, seed = 1 }
  local spec = { pattern = pattern, constraint = "real", ridge = 0.1, fixed = { offset = 0 }, calibration = true }
  local whole = refine(spec)
  spec.progress = function(done) return done < 4 end
  local part = refine(spec)
  spec.progress, spec.max_steps = nil, 0
  lu.assertEquals({ part.converged, part.interrupted, part.steps }, { false, true, 4 })
  lu.assertTrue(whole.objective < part.objective and part.objective < refine(spec).objective)
  support.contains(tostring(part), { "NOT converged", "interrupted" })
  raises("ends in .json", function() part:save(support.path "part.txt") end)
  part:save(support.path "part.json")
  near(refine { pattern = pattern, start = support.path "part.json", max_steps = 0 }.objective, part.objective, 1e-12)
  for _, start in ipairs { part, support.path "part.json" } do
    local rest = refine { pattern = pattern, start = start }
    near(rest.objective, whole.objective, 1e-5)
    lu.assertEquals({ rest.offset, rest.converged }, { 0, true })
  end
end

function TestRefine.test_the_sample_of_version_1_continues()
  local pattern <close> = halo.bloch.load "tests/reference/pattern"
  local result = refine { pattern = pattern, start = "tests/reference/refinement.json" }
  near(result.thickness, 100, 1e-5)
  raises("refinement.json: the ug of start has 4 rows; expected 24", function()
    refine { pattern = simulate(), start = "tests/reference/refinement.json" }
  end)
  raises("u[1] of start is that of 1 0 0; expected 0 1 0", function()
    refine { pattern = simulate { cell = { 2, 4, 2 }, gmax = 0.3 }, start = result }
  end)
end

function TestRefine.test_least_errors_are_those_of_the_jacobian()
  local pattern <close> = simulate { electrons = 1e5, seed = 1, atoms = POLAR }
  local result = refine { pattern = pattern, ug = pattern.ug, constraint = "none", max_steps = 0, zigmoid = 0 }
  local ug, base = pattern.ug:totable(), pattern:intensities(result):totable()
  local variance, product = result.square / (#base - 2 * #ug - 3), 1
  for j, u in ipairs(ug) do
    local sums = { 0, 0 }
    for i = 1, 2 do
      u[i] = u[i] + 1e-6
      for r, value in ipairs(pattern:intensities { ug = ug, t = result.t }:totable()) do
        sums[i] = sums[i] + (0.5 * (value - base[r]) / 1e-6) ^ 2 -- that zigmoid halves every weight
      end
      u[i] = u[i] - 1e-6
    end
    local ratio = result.least_error.ug[j] / math.sqrt(variance / math.max(sums[1], sums[2]))
    lu.assertTrue(ratio > 0.5 and ratio < 2) -- each is an estimate, good to a quarter
    product = product * ratio
  end
  near(product ^ (1 / #ug), 1, 0.15)
end

function TestRefine.test_the_report_says_what_is_undetermined()
  local faint <close> = simulate { electrons = 1e3, seed = 1 }
  local result = refine { pattern = faint, constraint = "real", ridge = 100 }
  support.contains(table.concat(result.undetermined), { "half a cell", "u[0]", "16 of the 24", "penalties", "scan" })
  lu.assertEquals(refine { pattern = faint, fixed = { ug = faint.ug, t = faint.t } }.undetermined, {})

  local centred <close> = simulate { atoms = { CENTRIC[1], { "Sr", 0.5, 0.5, 0, 0.6 } }, electrons = 1e4, seed = 1 }
  result = refine { pattern = centred, constraint = "real" }
  lu.assertEquals({ table.unpack(result.weak, 1, 4) }, { 1, 2, 3, 4 }) -- {100} is forbidden
  support.contains(table.concat(result.undetermined), "12 structure factors change no intensity")

  -- Two beams repeat whenever t grows by pi / W.
  local fixed = { ug = { 0.03, 0.03 }, scale = 1, offset = 0 }
  local rivals = refine { pattern = two_beams(), scan = { 2, 14 }, fixed = fixed }
  support.contains(rivals.undetermined[1], "these come close")
  support.contains(refine { pattern = two_beams() }.undetermined[1], "5 unknowns, and only 2 intensities")
end

function TestRefine.test_a_bad_request_is_named()
  local pattern <close> = two_beams()
  for words, spec in pairs {
    ["t is -1"] = { t = -1 },
    ["t is nan"] = { t = 0 / 0 },
    ["ridge is -1"] = { ridge = -1 },
    ['did you mean "hermitian"'] = { constraint = "Hermitean" },
    ["incident is 3"] = { incident = 3 },
    ["scan[2] is 0"] = { scan = { 1, 0 } },
    ["needs the voltage"] = { corrections = true },
    ["both fixed and given a start"] = { t = 1, fixed = { t = 1 } },
    ["both a start for t and a scan"] = { t = 1, scan = { 2 } },
    ["ug is fixed, and the pattern has none"] = { fixed = { ug = true } },
    ["has its pattern's precision"] = { precision = "f32" },
    ["everything is fixed"] = { fixed = { ug = { 0, 0 }, t = 1, scale = 1, offset = 0 } },
    ["cannot be closed"] = { progress = function() pattern:close() end },
  } do
    spec.pattern = pattern
    raises(words, function() refine(spec) end)
  end
  raises("pattern is missing", function() refine {} end)
  local index = { { 0, 1, 1 }, { 2, 0, 1 }, { 3, 2, 0 } }
  local unpaired = { index = index, diagonal = { 0, 1, 2 }, intensities = { 1, 0, 0 } }
  raises("cannot be paired", function() refine { pattern = halo.bloch.pattern { tilts = { unpaired } } } end)
end

TestRefineCommand = {}

function TestRefineCommand.test_it_refines_saves_plots_and_continues()
  local folder, saved, plot = support.path "larbed", support.path "larbed.json", support.path "larbed.svg"
  simulate { electrons = 1e6, seed = 1 }:save(folder)
  local status, output, errors = support.halo { "refine", folder, "--scan", "11:13:2", "--constraint", "real",
    "--max-steps", "3", "--save", saved, "--plot", plot }
  lu.assertEquals(status, 1)
  support.contains(output, { "NOT converged", "starting t", "What the data leave undetermined" })
  support.contains(errors, "ran out of steps")
  support.contains(support.read(plot), { "Data", "Fit", "Residuals" })
  status, output = support.halo { "refine", folder, "--from", saved, "--json", "--rocking", "--plot", plot }
  local result = core.parse_json(output, "the output")
  lu.assertEquals({ status, result.constraint, result.converged }, { 0, "real", true })
  near(result.thickness, 120, 0.01)
  support.contains(support.read(plot), { "0 0 0", "mrad" })
  lu.assertEquals(support.halo { "refine", folder, "--scan", "1:2" }, 2)
  lu.assertEquals(support.halo { "refine", folder, "--save", "u.txt" }, 2)
  os.remove(folder .. "/pattern.json")
  output = select(2, support.halo { "refine", folder, "--from", saved, "--fix", "ug", "--json" })
  result = core.parse_json(output, "the output")
  lu.assertEquals({ result.ug, result.kV }, { core.parse_json(support.read(saved), saved).ug, 120 })
end

function TestRefineCommand.test_the_example_recovers_its_crystal()
  local status, output = support.halo { "scripts/diffraction.lua", "0.6" }
  lu.assertEquals(status, 0)
  near(tonumber(output:match "thickness: (%S+)"), 130, 0.005)
  lu.assertTrue(tonumber(output:match "at most (%S+)%%") < 1)
end
