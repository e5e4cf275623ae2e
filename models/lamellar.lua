---@type halo.ModelTable
return {
  title = "Uniform sheets at random orientations",
  help = [[
I = 2e-4 pi thickness ((sld - sld_solvent) sinc(q thickness/2)/q)^2
Dispersion averages I, with no weighting by volume.]],
  parameters = {
    { "thickness", "Ang", 50, { 0, inf }, "volume", "thickness of a sheet" },
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the sheets" },
    { "sld_solvent", "1e-6/Ang^2", 6, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { thickness = 1 },
  references = {
    "F Nallet, R Laversanne, and D Roux, J. Phys. II France, 3, (1993) 487-502",
    "J Berghausen, J Zipfel, P Lindner, W Richtering, J. Phys. Chem. B, 105, (2001) 11081-11088",
  },
  tests = {
    { q = 0.0014054, I = 397476.327085 },
    { q = 0.060629, I = 92.7193603022 },
    { q = 0.48274, I = 0.00527721588516 },
  },
}
