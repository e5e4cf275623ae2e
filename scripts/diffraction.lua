-- Recovers the thickness and the structure factors of SrTiO3 from a noisy rocking-beam pattern.
-- usage: halo scripts/diffraction.lua [GMAX [PLOT.png]]
local pattern <close> = halo.bloch.simulate {
  cell = { 3.905, 3.905, 3.905 }, zone = { 0, 0, 1 }, kV = 120, thickness = 130, gmax = tonumber(arg[1]) or 0.9,
  atoms = {
    { "Sr", 0, 0, 0, 0.6 }, { "Ti", 0.5, 0.5, 0.5, 0.4 },
    { "O", 0.5, 0.5, 0, 0.7 }, { "O", 0.5, 0, 0.5, 0.7 }, { "O", 0, 0.5, 0.5, 0.7 },
  },
  tilts = { radius = 45, step = 5 }, electrons = 1e6, seed = 1,
}

-- The search is told neither the thickness nor any structure factor; only that there is a centre of symmetry.
local result = halo.bloch.refine { pattern = pattern, constraint = "real", scan = { 8, 12, 16 } }
print(result)

-- The origin is arbitrary, so compare sizes. Beam r + 1 has the structure factor r.
local worst, strongest = 0, 0
for j = 1, #pattern.beams - 1 do
  local found, truth = math.abs(result.ug[j][1]), math.abs(pattern.ug[j][1])
  worst, strongest = math.max(worst, math.abs(found - truth)), math.max(strongest, truth)
end
print(("\nthickness: %.2f Ang, and truly %g"):format(result.thickness, pattern.thickness))
print(("the beams' |u|: wrong by at most %.2f%% of the strongest"):format(100 * worst / strongest))

if arg[2] then halo.plot(result, { file = arg[2] }) end
