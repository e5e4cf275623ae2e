---@type halo.ModelTable
return {
  title = "The structure factor of charged spheres",
  help = [[
The mean spherical approximation for a screened Coulomb repulsion. The screening counts the
counter-ions and a monovalent salt. Where the pair correlation at contact would be negative, the
hard core is enlarged until it is zero.]],
  parameters = {
    { "radius_effective", "Ang", 20.75, { 0, inf }, "plain", "radius of the hard core" },
    { "volfraction", "", 0.0192, { 0, 0.74 }, "plain", "volume fraction of the spheres", fit = { 0.003, 0.3 } },
    { "charge", "e", 19, { 1e-06, 200 }, "plain", "charge of a sphere", fit = { 3, 150 } },
    { "temperature", "K", 318.16, { 0, 450 }, "plain", "temperature" },
    { "concentration_salt", "M", 0, { 0, inf }, "plain", "concentration of monovalent salt" },
    { "dielectconst", "", 71.08, { -inf, inf }, "plain", "relative permittivity of the solvent" },
  },
  structure_factor = true,
  requires = "0 <= volfraction < 1, no negative charge or salt, and the others above 0",
  constants = 7,
  references = {
    "J B Hayter and J Penfold, Molecular Physics, 42 (1981) 109-118",
    "J P Hansen and J B Hayter, Molecular Physics, 46 (1982) 651-656",
    "M Kotlarchyk and S-H Chen, J. Chem. Phys., 79 (1983) 2461-2469",
  },
  tests = {
    { q = 0.0077237, I = 0.0797297871509, rtol = 1e-5 },
    { q = 0.15868, I = 0.996758354353, rtol = 1e-5 },
    { q = 0.42802, I = 1.00037745915, rtol = 1e-5 },
  },
}
