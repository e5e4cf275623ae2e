---@type halo.ModelTable
return {
  title = "A wormlike chain with an elliptical section",
  help = [[
As flexible_cylinder, with (2 J1(x)/x)^2 averaged round the ellipse. As in sasmodels, the volume in
front is pi (radius axis_ratio)^2 length, which is axis_ratio times the true one.]],
  parameters = {
    { "length", "Ang", 1000, { 0, inf }, "volume", "contour length" },
    { "kuhn_length", "Ang", 100, { 0, inf }, "volume", "Kuhn length, twice the persistence length" },
    { "radius", "Ang", 20, { 1, inf }, "volume", "minor radius of the section" },
    { "axis_ratio", "", 1.5, { 0, inf }, "plain", "major radius over minor radius", fit = { 1.1, 4 } },
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the chain" },
    { "sld_solvent", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { length = "about 0", kuhn_length = "about 0", radius = "2, 2 * axis_ratio" },
  requires = "kuhn_length > 0",
  intensity_factors = { "chain", "section" },
  references = {
    "J S Pedersen and P Schurtenberger. Scattering functions of semiflexible polymers with and without excluded "
      .. "volume effects. Macromolecules, 29 (1996) 7602-7612",
    "W R Chen, P D Butler and L J Magid, Incorporating Intermicellar Interactions in the Fitting of SANS Data "
      .. "from Cationic Wormlike Micelles. Langmuir, 22(15) 2006 6539-6548",
  },
  tests = {
    { q = 0.0014503, I = 7847.87197949 },
    { q = 0.08122, I = 101.635142763 },
    { q = 0.49196, I = 0.0289650005165 },
  },
}
