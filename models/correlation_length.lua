---@type halo.ModelTable
return {
  title = "A Lorentzian for chains, and a power law for their clusters",
  help = [[
I = porod_scale/q^porod_exp + lorentz_scale/(1 + (q cor_length)^lorentz_exp)]],
  parameters = {
    { "lorentz_scale", "", 10, { 0, inf }, "plain", "height of the Lorentzian", fit = "amplitude" },
    { "porod_scale", "", 1e-06, { 0, inf }, "plain", "factor of the power law", fit = "amplitude" },
    { "cor_length", "Ang", 50, { 0, inf }, "plain", "correlation length of the chains" },
    { "porod_exp", "", 3, { 0, inf }, "plain", "exponent of the power law", fit = { 1, 4 } },
    { "lorentz_exp", "", 2, { 0, inf }, "plain", "exponent of the Lorentzian", fit = { 1, 4 } },
  },
  references = {
    "B Hammouda, D L Ho and S R Kline, Insight into Clustering in Poly(ethylene oxide) Solutions, Macromolecules,"
      .. " 37 (2004) 6932-6937",
  },
  tests = {
    { q = 0.0017117, I = 209.323562995 },
    { q = 0.069327, I = 0.771311027249 },
    { q = 0.47114, I = 0.0179973654315 },
  },
}
