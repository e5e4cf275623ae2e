---@type halo.ModelTable
return {
  title = "A fractal cluster of spheres with one shell",
  help = [[
As fractal, with the F, V and outer radius of a core_shell_sphere.]],
  parameters = {
    { "radius", "Ang", 60, { 0, inf }, "volume", "radius of the core" },
    { "thickness", "Ang", 10, { 0, inf }, "volume", "thickness of the shell" },
    { "sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_shell", "1e-6/Ang^2", 2, { -inf, inf }, "sld", "scattering length density of the shell" },
    { "sld_solvent", "1e-6/Ang^2", 3, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "volfraction", "", 0.05, { 0, inf }, "plain", "volume fraction of the spheres" },
    { "fractal_dim", "", 2, { 0, 6 }, "plain", "fractal dimension", fit = { 1.2, 2.9 } },
    { "cor_length", "Ang", 100, { 0, inf }, "plain", "size of a cluster" },
  },
  intensity_factors = { "block", "cluster" },
  terms = 2,
  references = {
    "J Teixeira, J. Appl. Cryst., 21 (1988) 781-785",
    "S R Kline, J Appl. Cryst., 39 (2006) 895",
  },
  tests = {
    { q = 0.0014885, I = 95.0861069973 },
    { q = 0.060826, I = 0.162150656406 },
    { q = 0.48337, I = 9.55449546888e-05 },
  },
}
