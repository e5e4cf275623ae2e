---@type halo.ModelTable
return {
  title = "Fluctuating stacks of uniform sheets",
  help = [[
I = 2e-4 pi f^2 S/(q^2 d), where d = d_spacing and f = (sld - sld_solvent) thickness sinc(q thickness/2)
S = 1 + 2 sum over k < Nlayers of (1 - k/Nlayers) cos(k q d) exp(-(q d)^2 a_k)
a_k = Caille_parameter (ln(pi k) + 0.5772...)/(4 pi^2)
I grows as 1/d_spacing towards 0, so a Gaussian spread of spacings wider than about 0.16 has no integral:
take a lognormal or Schulz one.]],
  parameters = {
    { "thickness", "Ang", 30, { 0, inf }, "volume", "thickness of a sheet" },
    { "Nlayers", "", 20, { 1, inf }, "plain", "number of sheets in a stack", whole = true },
    { "d_spacing", "Ang", 400, { 0, inf }, "volume", "period of the stack" },
    { "Caille_parameter", "1/Ang^2", 0.1, { 0, 0.8 }, "plain", "Caille's eta, which grows with the fluctuations",
      fit = { 0.01, 0.6 } },
    { "sld", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the sheets" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { thickness = 1, d_spacing = "about Nlayers" },
  requires = "1 <= Nlayers <= 1e5 and d_spacing > 0",
  intensity_factors = { "sheet", "stack" },
  needs_f64 = true,
  references = {
    "F Nallet, R Laversanne, and D Roux, J. Phys. II France, 3, (1993) 487-502",
    "J Berghausen, J Zipfel, P Lindner, W Richtering, J. Phys. Chem. B, 105, (2001) 11081-11088",
  },
  tests = {
    { q = 0.0011201, I = 30422.1957878 },
    { q = 0.064909, I = 7.12312910215 },
    { q = 0.48145, I = 0.00213777760512 },
  },
}
