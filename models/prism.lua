---@type halo.ModelTable
return {
  title = "A right prism on a regular polygon",
  help = [[
F is (sld - sld_solvent) length sinc(qc length/2) times the transform of the polygon, a sum over its edges.
It is averaged over directions, in 2D too.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 126, { -inf, inf }, "sld", "scattering length density of the prism" },
    { "sld_solvent", "1e-6/Ang^2", 9.4, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "n_sides", "", 5, { 3, 50 }, "volume", "number of sides, rounded down", whole = "floor" },
    { "radius_average", "Ang", 500, { 0, inf }, "volume", "radius of the circle with the polygon's area" },
    { "length", "Ang", 5000, { 0, inf }, "volume", "length of the prism" },
  },
  stretch = { radius_average = 3.12, length = 1 },
  requires = "n_sides from 3 to 1000",
  intensity_factors = { "section", "axis" },
  references = {
    "J Marcone et al., J. Appl. Cryst., 58 (2025) 543-552",
    "X Li et al., J. Appl. Cryst., 44 (2011) 545-557",
    "B Croset, J. Appl. Cryst., 50 (2017) 1245-1255",
    "J Wuttke, J. Appl. Cryst., 54 (2021) 580-587",
  },
  tests = {
    { q = 0.00029303, I = 5015187646.78 },
    { q = 0.037971, I = 14438.4631922 },
    {
      q = 0.053347,
      I = 0.0357559852706,
      pars = {
        length = 566.8, n_sides = 3.554, radius_average = 122.8, scale = 0.01931, sld = 3.504, sld_solvent = 4.509,
      },
    },
    {
      q = 0.12544,
      I = 0.0030567846503,
      pars = {
        length = 5163, n_sides = 8, radius_average = 56.39, sld = 5.512, sld_solvent = 6.568,
      },
    },
  },
}
