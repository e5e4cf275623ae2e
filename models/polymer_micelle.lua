---@type halo.ModelTable
return {
  title = "A spherical core with Gaussian chains attached",
  help = [[
I = 1e-13 ndensity P. P sums the core, each chain with itself, the core with each chain, and the
pairs of chains. The chains are centred at radius_core + d_penetration rg.]],
  parameters = {
    { "ndensity", "1e15/cm^3", 8.94, { 0, inf }, "plain", "number density of micelles" },
    { "v_core", "Ang^3", 62624, { 0, inf }, "plain", "volume of one block in the core" },
    { "v_corona", "Ang^3", 61940, { 0, inf }, "plain", "volume of one chain in the corona" },
    { "sld_solvent", "1e-6/Ang^2", 6.4, { 0, inf }, "sld", "scattering length density of the solvent" },
    { "sld_core", "1e-6/Ang^2", 0.34, { 0, inf }, "sld", "scattering length density of the core" },
    { "sld_corona", "1e-6/Ang^2", 0.8, { 0, inf }, "sld", "scattering length density of the chains" },
    { "radius_core", "Ang", 45, { 0, inf }, "plain", "radius of the core" },
    { "rg", "Ang", 20, { 0, inf }, "plain", "radius of gyration of a chain" },
    { "d_penetration", "", 1, { -inf, inf }, "plain", "distance of the chains from the core, over rg" },
    { "n_aggreg", "", 6, { -inf, inf }, "plain", "number of polymers in a micelle", fit = { 2, 300 } },
  },
  references = {
    "J Pedersen and M Gerstenberg, Macromolecules, 29 (1996) 1363-1365",
    "J Pedersen, J. Appl. Cryst., 33 (2000) 637-640",
  },
  tests = {
    { q = 0.0015327, I = 16.940199448 },
    { q = 0.066031, I = 0.702176378049 },
    { q = 0.4653, I = 0.0147841653578 },
  },
}
