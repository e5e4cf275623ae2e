---@type halo.ModelTable
return {
  title = "A chain that is swollen or collapsed",
  help = [[
I = 2 integral over [0, 1] of (1 - x) exp(-u x^(2 v)) dx
v = 1/porod_exp is Flory's exponent, and u = (q rg)^2 (2 v + 1) (2 v + 2)/6.
It is meant for porod_exp from 5/3, a good solvent, to 3. At 2 it is mono_gauss_coil.]],
  parameters = {
    { "rg", "Ang", 60, { 0, inf }, "plain", "radius of gyration" },
    { "porod_exp", "", 3, { 0, inf }, "plain", "exponent at high q", fit = { 1.2, 3.5 } },
  },
  requires = "0 < porod_exp <= 20",
  constants = 2,
  references = {
    "H Benoit, Comptes Rendus, 245 (1957) 2244-2247",
    "B Hammouda, SANS from Homogeneous Polymer Mixtures - A Unified Overview, Advances in Polym. Sci. 106 (1993) "
      .. "87-133",
    "M Hore et al, Co-Nonsolvency of Poly(N-isopropylacrylamide) in Deuterated Water/Ethanol Mixtures, "
      .. "Macromolecules 46 (2013) 7894-7901",
    "B Hammouda & M-H Kim, The empirical core-chain model, Journal of Molecular Liquids 247 (2017) 434-440",
  },
  tests = {
    { q = 0.0016113, I = 0.996890608499 },
    { q = 0.081232, I = 0.0349177604785 },
    { q = 0.45744, I = 0.000201667688725 },
  },
}
