---@type halo.ModelTable
return {
  title = "A fractal cluster of spheres",
  help = [[
I = 1e-4 volfraction F^2 S/V, where F and V are those of one sphere. With D = fractal_dim and
x = q cor_length, Teixeira's structure factor is
S = 1 + D Gamma(D - 1) sin((D - 1) atan x)/((q radius)^D (1 + 1/x^2)^((D - 1)/2)).]],
  parameters = {
    { "volfraction", "", 0.05, { 0, 1 }, "plain", "volume fraction of the spheres" },
    { "radius", "Ang", 5, { 0, inf }, "volume", "radius of a sphere" },
    { "fractal_dim", "", 2, { 0, 6 }, "plain", "fractal dimension", fit = { 1.2, 2.9 } },
    { "cor_length", "Ang", 100, { 0, inf }, "plain", "size of a cluster" },
    { "sld_block", "1e-6/Ang^2", 2, { -inf, inf }, "sld", "scattering length density of the spheres" },
    { "sld_solvent", "1e-6/Ang^2", 6.4, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  requires = "fractal_dim >= 0",
  intensity_factors = { "block", "cluster" },
  terms = 2,
  references = {
    "J Teixeira, J. Appl. Cryst., 21 (1988) 781-785",
  },
  tests = {
    { q = 0.0012347, I = 39.9890106525 },
    { q = 0.07754, I = 0.692851986944 },
    { q = 0.49013, I = 0.017907439887 },
  },
}
