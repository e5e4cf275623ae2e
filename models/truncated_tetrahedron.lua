---@type halo.ModelTable
return {
  title = "A regular tetrahedron with its corners cut off",
  help = [[
F is that of the tetrahedron, less four small ones. A truncation of 1/2 leaves an octahedron.
It is averaged over directions, in 2D too.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 126, { -inf, inf }, "sld", "scattering length density of the particle" },
    { "sld_solvent", "1e-6/Ang^2", 9.4, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius", "Ang", 100, { 0, inf }, "volume", "distance from the centre to a corner, before the cut" },
    { "truncation", "", 0, { 0, 0.5 }, "volume", "share of an edge cut off at each end", fit = { 0, 0.5 } },
  },
  stretch = { radius = 1.64, truncation = "about 2 * radius" },
  requires = "truncation <= 0.5",
  needs_f64 = true,
  references = {
    "A L Patterson, Phys. Rev., 56 (1939) 972-977",
    "X Li et al., J. Appl. Cryst., 44 (2011) 545-557",
    "B Croset, J. Appl. Cryst., 50 (2017) 1245-1255",
    "T Yang et al., J. Appl. Cryst., 56 (2023) 167-177",
  },
  tests = {
    { q = 0.002233, I = 695408.761823 },
    { q = 0.43133, I = 22.2214753584 },
    {
      q = 0.077135,
      I = 1.13159590416,
      pars = {
        radius = 68.97, scale = 0.01246, sld = 0.981, sld_solvent = 6.956, truncation = 0.1872,
      },
    },
  },
}
