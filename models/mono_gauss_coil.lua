---@type halo.ModelTable
return {
  title = "Gaussian chains of one length",
  help = [[
I = i_zero 2 (exp(-x) - 1 + x)/x^2, where x = (q rg)^2
Dispersion averages I, with no weighting by volume.]],
  parameters = {
    { "i_zero", "1/cm", 70, { 0, inf }, "plain", "intensity at q = 0", fit = "amplitude" },
    { "rg", "Ang", 75, { 0, inf }, "volume", "radius of gyration" },
  },
  stretch = { rg = "about 0" },
  radius_modes = {
    "R_g",
    "2R_g",
    "3R_g",
    "sqrt(5/3)*R_g",
  },
  references = {
    "P Debye, J. Phys. Colloid. Chem., 51 (1947) 18",
    "R J Roe, Methods of X-Ray and Neutron Scattering in Polymer Science, Oxford University Press, New York (2000)",
  },
  tests = {
    { q = 0.0016549, I = 69.6419265163 },
    { q = 0.081997, I = 3.60389192418 },
    { q = 0.45813, I = 0.118484087388 },
  },
}
