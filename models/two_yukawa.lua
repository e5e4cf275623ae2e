---@type halo.ModelTable
return {
  title = "The structure factor of hard spheres with two Yukawa tails",
  help = [[
The mean spherical approximation for U/kT = (k1 exp(-z1 (r - 1)) + k2 exp(-z2 (r - 1)))/r outside
the core, with r in diameters. An attraction that reaches the spinodal has no solution, and is an
error. As in sasmodels, |k| is at least 1e-4, z is at least 0.01, and the larger z is raised to 0.01 above
the other if they are closer than that. With a z under 0.05, rounding can cost 1e-4, or the solution.]],
  parameters = {
    { "radius_effective", "Ang", 50, { 0, inf }, "plain", "radius of the hard core" },
    { "volfraction", "", 0.1, { 0, inf }, "plain", "volume fraction of the spheres", fit = { 0.01, 0.4 } },
    { "k1", "", 6, { -inf, inf }, "plain", "first tail at contact in kT, positive if it repels", fit = { 0.5, 8 } },
    { "k2", "", -2, { -inf, inf }, "plain", "second tail at contact in kT, positive if it repels", fit = { -5, -0.1 } },
    { "z1", "", 10, { 0, inf }, "plain", "diameter over the range of the first tail", fit = { 3, 20 } },
    { "z2", "", 2, { 0, inf }, "plain", "diameter over the range of the second tail", fit = { 0.3, 3 } },
  },
  structure_factor = true,
  requires = "0 <= volfraction < 1",
  constants = 9,
  needs_f64 = true,
  references = {
    "Y. Liu, W. R. Chen, S-H Chen, J. Chem. Phys., 122 (2005) 044507",
    "M. Broccio, D. Costa, Y. Liu, S-H Chen, J. Chem. Phys., 124 (2006) 084501",
    "M. Kotlarchyk and S-H Chen, J. Chem. Phys., 79 (1983) 2461-2469",
    "J. S. Hoye, L. Blum, J. Stat. Phys., 16(1977) 399-413",
  },
  tests = {
    { q = 0.0030292, I = 1.65582488366, rtol = 1e-05 },
    { q = 0.07041, I = 0.962747995397, rtol = 1e-05 },
    { q = 0.28106, I = 1.00493012065, rtol = 1e-05 },
  },
}
