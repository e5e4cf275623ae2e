-- halo.sld. The expected values are worked from NIST's neutron lengths and the standard atomic weights.
local lu = require "luaunit"
local support = require "support"

TestSld = {}

local function volume(mass, density) return mass / (0.602214076 * density) end

function TestSld.test_water_and_silica()
  local heavy, V = halo.sld("D2O", { density = 1.104 }), volume(20.0276, 1.104)
  support.near({ heavy.neutron, heavy.xray }, { 10 * (2 * 6.671 + 5.803) / V, 28.179403 * 10 / V }, 1e-3)
  support.near(halo.sld("D2O", { natural_density = 0.997 }).volume, volume(18.015, 0.997), 1e-4)
  support.near(halo.sld("H2O", { density = 1 }).incoherent, 2 * 80.26 / (4 * math.pi * volume(18.015, 1)), 1e-3)
  support.near(halo.sld("SiO2", { density = 2.2 }).neutron, 10 * (4.1491 + 2 * 5.803) / volume(60.084, 2.2), 1e-3)
end

function TestSld.test_iron_follows_henkes_table_at_the_copper_line()
  local iron = halo.sld("Fe", { volume = 28.179403, energy = 8.048 })
  support.near({ iron.xray, iron.xray_absorption }, { 24.85, 3.21 }, 0, 0.15)
end

function TestSld.test_a_formula_may_be_spelt_in_several_ways()
  local want = halo.sld("CaSO6H4", { volume = 100 })
  for _, formula in ipairs { "CaSO4+2H2O", "CaSO₄·2H₂O", " Ca S O4 (H2 O)2 ", "Ca(SO4)((H)2O)2", "0.5Ca2S2O12H8" } do
    local got = halo.sld(formula, { volume = 100 })
    support.near({ got.neutron, got.mass }, { want.neutron, want.mass }, 1e-13, 0, formula)
  end
  lu.assertEquals(halo.sld("H[2]2O", { volume = 30 }).neutron, halo.sld("D2O", { volume = 30 }).neutron)
end

function TestSld.test_the_contrast_vanishes_at_the_match_point()
  local options = { volume = 17300, labile = 260, exchange = 0.9 }
  options.d2o = halo.sld("C613H959N193O185S10", options).match
  local solvent = halo.sld {
    { formula = "D2O", density = 1.104, share = options.d2o },
    { formula = "H2O", density = 0.997, share = 1 - options.d2o },
  }
  support.near(halo.sld("C613H959N193O185S10", options).neutron, solvent.neutron, 1e-12)
end

function TestSld.test_what_is_wrong_is_named()
  for formula, words in pairs {
    Xy2 = "Xy", ["Ca(OH2"] = "bracket", ["CaOH)2"] = "bracket", ["C[99]"] = "C[99]", nacl = "capital",
    ["H1.2.3"] = "count",
    ["H2O+"] = "element", H0 = "no mass",
  } do
    support.raises(words, function() halo.sld(formula, { density = 1 }) end)
  end
  support.raises("density", function() halo.sld("H2O", { density = 1, volume = 30 }) end)
  support.raises("labile", function() halo.sld("H2O", { density = 1, d2o = 0.5 }) end)
  support.contains(halo.sld("Gd2O3", { density = 7.4 }).warnings[1], "Gd")
end

function TestSld.test_a_tie_may_call_it_and_is_saved()
  local grid, tie = halo.grid.log(0.01, 0.2, 20), 'halo.sld("H2O", {volume = 30, labile = 2, d2o = x}).neutron'
  local solvent = 10 * (5.8037 + 2 * (0.8 * 6.6681 + 0.2 * -3.7409)) / 30
  local I = halo.model "sphere":eval(grid, { sld_solvent = solvent })
  halo.data { q = grid.q, I = I, dI = 0.01 * I }:save(support.path "tied.dat")
  local spec = {
    data = halo.load(support.path "tied.dat"), model = "sphere", tied = { sld_solvent = tie },
    variables = { x = { start = 0.7, min = 0.5, max = 1 } },
  }
  halo.fit(spec):save(support.path "tied.json")
  support.near(halo.fit((halo.load_fit(support.path "tied.json"))).best.x, 0.8, 1e-3)
  spec.tied.sld_solvent = 'halo.sld("H2O", {volume = halo.load("x")}).neutron'
  support.raises("expected arithmetic", function() halo.fit(spec) end)
end
