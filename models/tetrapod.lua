---@type halo.ModelTable
return {
  title = "Four core-shell cylinders that point to the corners of a tetrahedron",
  help = [[
F is the sum of the arms, which start at the centre; where they overlap, each counts. The shell covers only
their sides. It is averaged over directions, in 2D too.]],
  parameters = {
    { "length", "Ang", 1000, { 0, inf }, "volume", "length of an arm" },
    { "radius", "Ang", 50, { 0, inf }, "volume", "radius of an arm's core" },
    { "thickness", "Ang", 10, { 0, inf }, "volume", "thickness of the shell" },
    { "sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_shell", "1e-6/Ang^2", 0.5, { -inf, inf }, "sld", "scattering length density of the shell" },
    { "sld_solvent", "1e-6/Ang^2", 0, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { length = 1.64, radius = 2, thickness = 2 },
  intensity_factors = { "sections", "axes" },
  terms = 3,
  radius_modes = { "equivalent volume sphere", "length of tetrapod arms (L)" },
  references = {
    "S K Seo, Korean J. Chem. Eng., 34 (2017) 1192-1198",
  },
  tests = {
    { q = 0.0012148, I = 2755.71228753 },
    { q = 0.16947, I = 0.0112282560908 },
    {
      q = 0.19195,
      I = 0.642014482817,
      pars = {
        length = 1456, radius = 15.06, sld_core = 6.446, sld_shell = 1.502, sld_solvent = -0.525, thickness = 6.547,
      },
    },
  },
}
