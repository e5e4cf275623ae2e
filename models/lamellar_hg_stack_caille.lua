---@type halo.ModelTable
return {
  title = "Fluctuating stacks of bilayers with head groups",
  help = [[
I = 2e-4 pi f^2 S/(q^2 d_spacing), with the f of lamellar_hg and the S of lamellar_stack_caille.
I grows as 1/d_spacing towards 0, so a Gaussian spread of spacings wider than about 0.16 has no integral:
take a lognormal or Schulz one.]],
  parameters = {
    { "length_tail", "Ang", 10, { 0, inf }, "volume", "thickness of the tails of one leaflet" },
    { "length_head", "Ang", 2, { 0, inf }, "volume", "thickness of the heads of one leaflet" },
    { "Nlayers", "", 30, { 1, inf }, "plain", "number of sheets in a stack", whole = true },
    { "d_spacing", "Ang", 40, { 0, inf }, "volume", "period of the stack" },
    { "Caille_parameter", "", 0.001, { 0, 0.8 }, "plain", "Caille's eta, which grows with the fluctuations",
      fit = { 0.01, 0.6 } },
    { "sld", "1e-6/Ang^2", 0.4, { -inf, inf }, "sld", "scattering length density of the tails" },
    { "sld_head", "1e-6/Ang^2", 2, { -inf, inf }, "sld", "scattering length density of the heads" },
    { "sld_solvent", "1e-6/Ang^2", 6, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { length_tail = 2, length_head = 2, d_spacing = "about Nlayers" },
  requires = "1 <= Nlayers <= 1e5 and d_spacing > 0",
  intensity_factors = { "sheet", "stack" },
  needs_f64 = true,
  references = {
    "F Nallet, R Laversanne, and D Roux, J. Phys. II France, 3, (1993) 487-502",
    "J Berghausen, J Zipfel, P Lindner, W Richtering, J. Phys. Chem. B, 105, (2001) 11081-11088",
  },
  tests = {
    { q = 0.0012616, I = 3992878.02501 },
    { q = 0.079694, I = 0.422314563334 },
    { q = 0.48918, I = 0.00319527556172 },
  },
}
