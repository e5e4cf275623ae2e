---@type halo.ModelTable
return {
  title = "Bilayers with head groups, at random orientations",
  help = [[
I = 2e-4 pi f^2/(q^2 t), where t = 2 (length_tail + length_head), and f is the transform of the
contrast across the layers: heads, tails, tails and heads.
Dispersion averages I, with no weighting by volume.]],
  parameters = {
    { "length_tail", "Ang", 15, { 0, inf }, "volume", "thickness of the tails of one leaflet" },
    { "length_head", "Ang", 10, { 0, inf }, "volume", "thickness of the heads of one leaflet" },
    { "sld", "1e-6/Ang^2", 0.4, { -inf, inf }, "sld", "scattering length density of the tails" },
    { "sld_head", "1e-6/Ang^2", 3, { -inf, inf }, "sld", "scattering length density of the heads" },
    { "sld_solvent", "1e-6/Ang^2", 6, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  references = {
    "F Nallet, R Laversanne, and D Roux, J. Phys. II France, 3, (1993) 487-502",
    "J Berghausen, J Zipfel, P Lindner, W Richtering, J. Phys. Chem. B, 105, (2001) 11081-11088",
  },
  tests = {
    { q = 0.0017251, I = 219402.056343 },
    { q = 0.061175, I = 91.9729527896 },
    { q = 0.49111, I = 0.00180031008353 },
  },
}
