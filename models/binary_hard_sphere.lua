---@type halo.ModelTable
return {
  title = "A mixture of hard spheres of two sizes",
  help = [[
I = 1e-4 sum over i, j of sqrt(n_i n_j) F_i F_j S_ij, where n is a number density, F the amplitude
of a sphere, and S_ij the partial structure factors in the Percus-Yevick closure.]],
  parameters = {
    { "radius_lg", "Ang", 100, { 0, inf }, "plain", "radius of the large spheres" },
    { "radius_sm", "Ang", 25, { 0, inf }, "plain", "radius of the small spheres" },
    { "volfraction_lg", "", 0.1, { 0, 1 }, "plain", "volume fraction of the large spheres", fit = { 0.01, 0.35 } },
    { "volfraction_sm", "", 0.2, { 0, 1 }, "plain", "volume fraction of the small spheres", fit = { 0.01, 0.35 } },
    { "sld_lg", "1e-6/Ang^2", 3.5, { -inf, inf }, "sld", "scattering length density of the large spheres" },
    { "sld_sm", "1e-6/Ang^2", 0.5, { -inf, inf }, "sld", "scattering length density of the small spheres" },
    { "sld_solvent", "1e-6/Ang^2", 6.36, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  requires = "radii above 0, and volume fractions from 0 whose sum is under 1",
  references = {
    "N W Ashcroft and D C Langreth, Physical Review, 156 (1967) 685-692 [Errata found in Phys. Rev. 166 (1968) 934]",
    "S R Kline, J Appl. Cryst., 39 (2006) 895",
  },
  tests = {
    { q = 0.0013439, I = 25.8976485876 },
    { q = 0.077471, I = 10.6270836671 },
    { q = 0.48085, I = 0.0159413681523 },
  },
}
