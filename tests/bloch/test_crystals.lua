-- Simulated diffraction patterns, and pattern folders.
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

local function simulate(changes)
  local spec = {
    cell = { 4, 4, 4 }, atoms = { { "Sr", 0, 0, 0, 0.5 }, { "O", 0.3, 0.1, 0, 0.7 } }, kV = 120, gmax = 0.4,
    tilts = { { 0, 0 }, { 10, -5 }, { -3, 8 } }, thickness = 100,
  }
  for name, value in pairs(changes or {}) do spec[name] = value end
  return halo.bloch.simulate(spec)
end

local function truth(pattern) return { ug = pattern.ug, t = pattern.t, scale = pattern.scale } end

local function factor_of(pattern, hkl)
  for j, other in ipairs(pattern.reflections) do
    if table.concat(other, " ") == hkl then return pattern.ug[j] end
  end
end

local GAMMA, WAVELENGTH = 1 + 120 / 510.99895, 0.0334921527266112
local GAUSSIAN = { X = { a = { 2 }, b = { 10 } } }

TestSimulate = {}

function TestSimulate.test_a_structure_factor_has_its_closed_form()
  local pattern <close> = simulate { atoms = { { "X", 0.1, 0.3, 0, 0.5, 0.8 } }, scattering = GAUSSIAN }
  local size, phase = 0.8 * GAMMA / (math.pi * 64) * 2 * math.exp(-10.5 * 5 / 64), -2 * math.pi * (0.2 - 0.3)
  near(factor_of(pattern, "2 -1 0"), { size * math.cos(phase), size * math.sin(phase) }, 1e-13)
  near({ pattern.wavelength, pattern.t }, { WAVELENGTH, math.pi * WAVELENGTH * 100 }, 1e-14)
  lu.assertEquals({ #pattern.beams, #pattern.reflections, pattern.beams[1] }, { 9, 24, { 0, 0, 0 } })
end

function TestSimulate.test_a_thin_crystal_scatters_once_and_is_brightest_at_the_bragg_angle()
  local bragg = -1000 * math.asin(WAVELENGTH / 4 / 2)
  local pattern <close> = simulate {
    atoms = { { "X", 0, 0, 0, 0, 1e-6 } }, scattering = GAUSSIAN, x = { 1, 0, 0 }, tilts = { { bragg, 0 }, { 0, 0 } },
  }
  local u, t, d = factor_of(pattern, "1 0 0")[1], pattern.t, 1 / 16
  lu.assertEquals(pattern.beams[2], { 1, 0, 0 })
  near(pattern:intensities(truth(pattern), 1)[2], (u * t) ^ 2, 1e-5) -- scattering twice is u t = 1e-7 as strong
  near(pattern:intensities(truth(pattern), 2)[2], (u * 2 * math.sin(t * d / 2) / d) ^ 2, 1e-5)
end

function TestSimulate.test_another_cell_of_the_same_crystal_gives_the_same_pattern()
  -- a' = a, b' = a + b, c' = b + c: so [001] is [1 -1 1]', and (1 0 0) is (1 1 0)'.
  local square <close> = simulate { x = { 1, 0, 0 } }
  local slanted <close> = simulate {
    cell = { 4, 32 ^ 0.5, 32 ^ 0.5, 60, 90, 45 }, zone = { 1, -1, 1 }, x = { 1, 1, 0 },
    atoms = { { "Sr", 0, 0, 0, 0.5 }, { "O", 0.2, 0.1, 0, 0.7 } },
  }
  local function by_name(pattern, rename)
    local named = {}
    for r, hkl in ipairs(pattern.beams) do named[rename(hkl)] = pattern:intensities(truth(pattern), 2)[r] end
    return named
  end
  local want = by_name(square, function(b) return b[1] .. " " .. b[2] end)
  lu.assertEquals(#slanted.beams, 9)
  for name, value in pairs(by_name(slanted, function(b) return b[1] .. " " .. b[2] - b[1] end)) do
    near(value, want[name], 0, 1e-9, name)
  end
end

function TestSimulate.test_the_built_in_factors_agree_with_doyle_and_turner()
  local older = { Sr = { a = { 5.848, 4.003, 2.342, 0.88 }, b = { 104.972, 19.367, 3.737, 0.414 } } }
  local atoms = { { "Sr", 0, 0, 0 } }
  near(simulate { atoms = atoms }.ug, simulate { atoms = atoms, scattering = older }.ug, 0.025) -- two fits to one curve
  local count = 0
  for _ in pairs(require "halo.core".electron_factors()) do count = count + 1 end
  lu.assertEquals(count, 98)
end

-- From the factors of Lobato and Van Dyck, Acta Cryst. A70, 636 (2014): f at s = 2.5, 4 and 6, and the integral of
-- f^2 (1 - exp(-s^2)) over the plane. The tolerances are those that the manual states.
function TestSimulate.test_the_built_in_factors_hold_at_wide_angles()
  for element, want in pairs {
    C = { 0.02212, 0.00889, 0.00398, 0.13259 }, Si = { 0.04958, 0.02011, 0.00916, 0.55390 },
    Sr = { 0.13019, 0.05344, 0.02453, 3.13155 }, Au = { 0.25766, 0.10788, 0.05006, 10.6468 },
  } do
    local still <close> = simulate { cell = { 1, 1, 1 }, atoms = { { element, 0, 0, 0 } }, gmax = 6, thickness = 1 }
    for k, h in ipairs { 5, 8, 12 } do near(factor_of(still, h .. " 0 0")[1] * math.pi / GAMMA, want[k], 0.06) end
    local warm <close> = simulate { atoms = { { element, 0, 0, 0, 0.5 } }, absorption = "thermal" }
    near(-math.log(warm.scale), 4 * (GAMMA * WAVELENGTH) ^ 2 * want[4] * 100 / 64, 0.02, 0, element)
  end
end

function TestSimulate.test_a_probable_slip_is_warned_of()
  for words, changes in pairs {
    ['"sr", which is no element'] = { scattering = { sr = GAUSSIAN.X, Ti = GAUSSIAN.X } },
    ["no thermal absorption"] = { atoms = { { "O", 0, 0, 0 } }, absorption = "thermal" },
  } do
    local warnings = simulate(changes).warnings
    support.contains(warnings[#warnings], words)
    lu.assertEquals(#warnings, 1)
  end
end

function TestSimulate.test_thermal_absorption_is_the_cross_section_of_diffuse_scattering()
  local pattern <close> = simulate { atoms = { { "X", 0, 0, 0, 0.5 } }, scattering = GAUSSIAN, absorption = "thermal" }
  local section, step = 0, 1e-3
  for s = step / 2, 2, step do -- the solid angle is 8 pi wavelength^2 s ds
    local f = GAMMA * 2 * math.exp(-10 * s * s)
    section = section + f * f * (1 - math.exp(-s * s)) * 8 * math.pi * WAVELENGTH ^ 2 * s * step
  end
  near(-math.log(pattern.scale), section * 100 / 64, 1e-6)
end

function TestSimulate.test_absorption_only_loses_electrons()
  local pattern <close> = simulate { absorption = 0.1 }
  near(pattern.u0[2], 0.1 * pattern.u0[1], 1e-14)
  near(pattern:residual(truth(pattern)), 0, 0, 1e-20)
  local left = 0
  for _, value in ipairs(pattern:intensities(truth(pattern), 1):totable()) do left = left + pattern.scale * value end
  lu.assertTrue(left < 0.95 and left > 0.3)
end

function TestSimulate.test_counting_noise_has_the_variance_of_its_mean_and_follows_the_seed()
  local function square(electrons, seed)
    local pattern <close> = simulate { tilts = { radius = 30, step = 2 }, electrons = electrons, seed = seed }
    return pattern:residual(truth(pattern)) * electrons / #pattern
  end
  near({ square(20, 1), square(1e6, 1) }, { 1, 1 }, 0.15) -- 709 tilts scatter by 4 %
  lu.assertEquals(square(100, 2), square(100, 2))
  lu.assertNotEquals(square(100, 2), square(100, -2))
  local drawn <close> = simulate { electrons = 100 }
  local again <close> = simulate { electrons = 100, seed = drawn.seed }
  lu.assertEquals(again:residual(truth(again)), drawn:residual(truth(drawn)))
end

function TestSimulate.test_a_bad_crystal_is_named()
  for words, changes in pairs {
    ["thickness is -1"] = { thickness = -1 },
    ["kV is nan"] = { kV = 0 / 0 },
    ['unknown element "SR"; did you mean "Sr"'] = { atoms = { { "SR", 0, 0, 0 } } },
    ["atoms[1]'s z is missing"] = { atoms = { { "O", 0, 0 } } },
    ["with no names"] = { atoms = { { "O", 0, 0, 0, B = 0.5 } } },
    ["atoms[1]'s element is 38"] = { atoms = { { 38, 0, 0, 0 } } },
    ["cell has a named field"] = { cell = { 4, 4, 4, gamma = 120 } },
    ["span a volume"] = { cell = { 4, 4, 4, 30, 30, 90 } },
    ["cell has 4 values"] = { cell = { 4, 4, 4, 90 } },
    ["zone is {0, 0, 0}"] = { zone = { 0, 0, 0 } },
    ["expected a reflection of the zone [0 0 1]"] = { x = { 1, 0, 1 } },
    ["more beams than the limit"] = { gmax = 50 },
    ["intensities in all"] = { gmax = 4, tilts = { radius = 50, step = 0.25 } },
    ["the zone has no reflection"] = { gmax = 0.1 },
    ["tilts[1][2] is inf"] = { tilts = { { 0, math.huge } } },
    ["scattering.O.b has 2 values"] = { scattering = { O = { a = { 1 }, b = { 1, 2 } } } },
  } do
    raises(words, function() simulate(changes) end)
  end
end

TestPatternFolder = {}

local FILES = {
  ["Ar_0.txt"] = "0\t2\t\n1\t0\t\n", ["Diag_0.txt"] = "0\t\n0.5\t\n", ["Intensities_0.txt"] = "0.75\t\n0.25\t\n",
  ["Ar_1.txt"] = "0\t\n", ["Diag_1.txt"] = "0\t\n", ["Intensities_1.txt"] = "0.5\t\n",
  ["ug.txt"] = "0.2\t0\t\n0.1\t0.05\t\n0.1\t-0.05\t\n",
}
local made = 0

local function folder_with(changes)
  made = made + 1
  local path, files = support.folder("pattern" .. made), {}
  for _, layer in ipairs { FILES, changes } do
    for name, text in pairs(layer) do files[name] = text end
  end
  for name, text in pairs(files) do
    if text then support.write(("pattern%d/%s"):format(made, name), text) end
  end
  return path
end

local function square_of(changes, options)
  local pattern <close> = halo.bloch.load(folder_with(changes), options)
  return (pattern:residual { ug = pattern.ug, t = 3 })
end

local W = math.sqrt(0.0125 + 0.25 ^ 2)
local MISFIT = 0.25 - 0.0125 * (math.sin(3 * W) / W) ^ 2 -- of each of two beams

function TestPatternFolder.test_files_are_read_as_people_save_them()
  for _, changes in ipairs {
    {},
    { ["Ar_0.txt"] = "\u{feff}0,2\r\n1,0\r\n", ["Diag_0.txt"] = "0 5.0D-1", ["Intensities_1.txt"] = "I\n\n.5 # sum\n" },
    { ["Ar_0.txt"] = "0.0e+00 2.0e+00\r1.0e+00 0.0e+00", ["ug.txt"] = "re;im\n0,2;0\n0,1;0,05\n0,1;-0,05\n" },
    { ["ug.txt"] = false, ["_UgMasterList.txt"] = "list (3 values):\n  0: 0.2 0\n  1: 0.1 0.05\n  2: 0.1 -0.05\n" },
    { ["_UgMasterList.txt"] = "not read", ["notes_7.txt"] = "nor this" },
  } do
    near(square_of(changes), 2 * MISFIT ^ 2 + 0.25, 1e-9)
  end
end

function TestPatternFolder.test_weights_count_and_a_negative_intensity_is_zero()
  near(square_of { ["Weights_0.txt"] = "0\n3\n", ["Intensities_1.txt"] = "-4\n" }, 9 * MISFIT ^ 2 + 1, 1e-9)
end

function TestPatternFolder.test_structure_factors_may_come_from_another_file_or_be_absent()
  near(square_of({}, { ug = support.write("none.txt", "0 0\n0 0\n0 0\n") }), 2 * 0.25 ^ 2 + 0.25, 1e-9)
  lu.assertNil(halo.bloch.load(folder_with { ["ug.txt"] = false }).ug)
  lu.assertNil(halo.bloch.load(folder_with { ["ug.txt"] = "junk" }, { ug = false }).ug)
end

function TestPatternFolder.test_a_bad_file_is_named_with_its_line()
  for words, changes in pairs {
    ["Diag_1.txt is missing"] = { ["Diag_1.txt"] = false },
    ["Ar_2.txt is missing; expected tilts from 0 with no gap, up to that of Diag_3.txt"] = { ["Diag_3.txt"] = "0" },
    ["Diag_0.txt:1: the file ends after 1 value; expected 2"] = { ["Diag_0.txt"] = "0\n" },
    ["after 1 value below its heading"] = { ["Diag_0.txt"] = "value\n0.5\n" },
    ["Weights_0.txt:4: there are too many values; expected 2"] = { ["Weights_0.txt"] = "1\n1\n\n1\n" },
    ["Ar_0.txt:2: the row has 1 value; expected 2"] = { ["Ar_0.txt"] = "0 2\n1\n" },
    ["Ar_0.txt:1: the file ends after 1 row; expected 2"] = { ["Ar_0.txt"] = "0 2\n" },
    ["Ar_1.txt:2: there are too many rows"] = { ["Ar_1.txt"] = "0\n0\n" },
    ["Ar_0.txt:2: an index is 3; expected a whole number from 0 to 2, as "] = { ["Ar_0.txt"] = "0 2\n3 0\n" },
    ["Ar_0.txt:1: an index is 1.5"] = { ["Ar_0.txt"] = "0 1.5\n1 0\n" },
    ['Intensities_0.txt:1: "nan" is no finite number'] = { ["Intensities_0.txt"] = "nan\n1\n" },
    ["Intensities_1.txt:1: the file has no numbers"] = { ["Intensities_1.txt"] = "" },
    ["ug.txt:2: the row has 3 values; expected 2"] = { ["ug.txt"] = "0 0\n1 2 3\n" },
    ['ug.txt:1: "n/a" is no finite number'] = { ["ug.txt"] = "n/a 0\n1 2\n3 4\n5 6\n" },
    ["ug.txt:1: a cell is #DIV/0!"] = { ["ug.txt"] = "#DIV/0!\t0\n1 2\n3 4\n5 6\n" },
    ["ug.txt:2: the row is numbered 2; expected 1"] = { ["ug.txt"] = "0: 0 0\n2: 1 1\n" },
    ["Diag_1.txt is binary or UTF-16"] = { ["Diag_1.txt"] = "\255\2540\0" },
    ["json: the version of the format is 2"] = { ["pattern.json"] = '{"format": "halo pattern", "version": 2}' },
  } do
    raises(words, function() square_of(changes) end)
  end
  raises("No such file or directory", function() halo.bloch.load(support.path "absent") end)
  raises("has no Ar_0.txt", function() halo.bloch.load(support.folder "empty") end)
end

function TestPatternFolder.test_a_saved_pattern_reads_back_exactly_and_replaces_a_longer_one()
  local path = support.path "saved"
  simulate { tilts = { radius = 10, step = 5 } }:save(path)
  local pattern <close> = simulate { electrons = 1000, seed = 1, absorption = 0.05 }
  pattern:save(path)
  local again <close> = halo.bloch.load(path)
  lu.assertEquals({ again:residual(truth(again)) }, { pattern:residual(truth(pattern)) })
  for name in ("kV wavelength thickness t scale seed u0 beams reflections g tilts"):gmatch "%S+" do
    lu.assertEquals(again[name], pattern[name], name)
  end
end

function TestPatternFolder.test_a_save_that_was_cut_short_is_refused_and_can_be_repeated()
  local path, rename = support.path "cut", os.rename
  rawset(os, "rename", function(from, to) return not to:find "json$" and rename(from, to) end)
  local saved = pcall(function() simulate():save(path) end)
  rawset(os, "rename", rename)
  lu.assertFalse(saved)
  raises("cut short", function() halo.bloch.load(path) end)
  simulate():save(path)
  lu.assertEquals(#halo.bloch.load(path), 3)
end

function TestPatternFolder.test_the_voltage_cannot_contradict_a_saved_pattern()
  raises("kV is 200; expected 120", function() halo.bloch.load("tests/reference/pattern", { kV = 200 }) end)
end

function TestPatternFolder.test_measurements_are_never_overwritten()
  local path = folder_with {}
  raises("is not a pattern that halo wrote", function() simulate():save(path) end)
  lu.assertEquals(support.read(path .. "/Ar_0.txt"), FILES["Ar_0.txt"])
  simulate():save(support.path "weighted")
  support.write("weighted/Weights_1.txt", ("2\n"):rep(9))
  raises("Weights_1.txt would be lost", function() simulate():save(support.path "weighted") end)
end

function TestPatternFolder.test_the_sample_of_version_1_opens()
  local pattern <close> = halo.bloch.load "tests/reference/pattern"
  lu.assertEquals({ pattern.kV, pattern.tilts, pattern.beams[2] }, { 120, { { 3, 0 } }, { 1, 0, 0 } })
  near(pattern:residual(truth(pattern)), 0, 0, 1e-18)
end

function TestPatternFolder.test_geometry_follows_from_the_diagonals_and_the_list_of_tilts()
  local pattern <close> = simulate { cell = { 4, 5, 4, 90, 90, 100 }, gmax = 0.6, x = { 1, -2, 0 } }
  local path = support.path "bare"
  pattern:save(path)
  os.remove(path .. "/pattern.json")
  support.write("bare/_Tilts.txt", "index beams T ik_x ik_y x y\n0 9 1 0 0 0 0\n1 9 1 0 0 10 -5\n2 9 1 0 0 -3 8\n")
  local geometry = require "halo.bloch.geometry" (halo.bloch.load(path, { kV = 120 }))
  near(geometry.g, pattern.g, 0, 1e-4) -- the angles, which set the axes, are not quite their sines
  near(geometry.tilts, pattern.tilts, 0, 1e-3)
  support.write("bare/_Tilts.txt", "0 9 1 0 0 0 0\n")
  support.contains(halo.bloch.load(path).warnings[1], "_Tilts.txt has 1 rows; expected 3")
end
