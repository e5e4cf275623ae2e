---@type halo.ModelTable
return {
  title = "The structure factor of hard spheres with a square well",
  help = [[
The mean spherical approximation, to first order in the depth. It agrees with simulation for depths
under 1.5 kT and volume fractions under 0.08. A well that is both wide and deep makes S negative at low q,
which is an error on a grid that reaches there.]],
  parameters = {
    { "radius_effective", "Ang", 50, { 0, inf }, "plain", "radius of the hard core" },
    { "volfraction", "", 0.04, { 0, 0.08 }, "plain", "volume fraction of the spheres", fit = { 0.005, 0.08 } },
    { "welldepth", "kT", 1.5, { 0, 1.5 }, "plain", "depth of the well; negative for a shoulder", fit = { 0.1, 1.5 } },
    { "wellwidth", "diameters", 1.2, { 1, inf }, "plain", "outer edge of the well", fit = { 1.05, 2 } },
  },
  structure_factor = true,
  requires = "0 <= volfraction < 1",
  references = {
    "R V Sharma, K C Sharma, Physica, 89A (1977) 213",
    "M Kotlarchyk and S-H Chen, J. Chem. Phys., 79 (1983) 2461-2469",
  },
  tests = {
    { q = 0.0010939, I = 0.976592262172 },
    { q = 0.082818, I = 1.00176288543 },
    { q = 0.49286, I = 1.00120515917 },
  },
}
