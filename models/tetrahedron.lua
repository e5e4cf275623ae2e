---@type halo.ModelTable
return {
  title = "A regular tetrahedron",
  help = [[
F = 6 i (sld - sld_solvent) V sum_j exp(i x_j)/prod_(k ~= j) (x_j - x_k), where x_j = q . r_j at corner j.
It is averaged over directions, in 2D too.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 126, { -inf, inf }, "sld", "scattering length density of the particle" },
    { "sld_solvent", "1e-6/Ang^2", 9.4, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius", "Ang", 100, { 0, inf }, "volume", "distance from the centre to a corner" },
  },
  stretch = { radius = 1.64 },
  needs_f64 = true,
  references = {
    "A L Patterson, Phys. Rev., 56 (1939) 972-977",
    "X Li et al., J. Appl. Cryst., 44 (2011) 545-557",
    "B Croset, J. Appl. Cryst., 50 (2017) 1245-1255",
    "T Yang et al., J. Appl. Cryst., 56 (2023) 167-177",
  },
  tests = {
    { q = 0.0020922, I = 695691.191567 },
    { q = 0.40888, I = 27.4173809366 },
    { q = 1.642e-07, I = 29.0148636542, pars = { radius = 101.6, scale = 0.6993, sld = 5.074, sld_solvent = 5.952 } },
    { q = 0.26353, I = 0.0389782366199, pars = { radius = 469.7, sld = 3.49, sld_solvent = -0.462 } },
  },
}
