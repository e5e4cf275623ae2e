---@type halo.ModelTable
return {
  title = "A solution of weakly charged polymers",
  help = [[
The random phase approximation of Borue and Erukhimovich. With l = bjerrum_length,
a = ionization_degree, b = monomer_length, h = virial_param, and the concentrations C of monomers
and Cs of salt in 1/Ang^3,
I = contrast_factor (q^2 + k^2)/(4 pi l a^2 (1 + r^4 (q^2 + k^2) (q^2 - 12 h C/b^2)))
k^2 = 4 pi l (2 Cs + a C), and r^4 = b^2/(48 pi l a^2 C).]],
  parameters = {
    { "contrast_factor", "barns", 10, { -inf, inf }, "plain", "square of a monomer's excess scattering length" },
    { "bjerrum_length", "Ang", 7.1, { 0, inf }, "plain", "Bjerrum length of the solvent", fit = false },
    { "virial_param", "Ang^3", 12, { -inf, inf }, "plain", "virial coefficient of the monomers", fit = { 0.1, 100 } },
    { "monomer_length", "Ang", 10, { 0, inf }, "plain", "length of a monomer", fit = false },
    { "salt_concentration", "mol/L", 0, { -inf, inf }, "plain", "concentration of monovalent salt" },
    { "ionization_degree", "", 0.05, { 0, inf }, "plain", "share of the monomers that are charged",
      fit = { 0.003, 1 } },
    { "polymer_concentration", "mol/L", 0.7, { 0, inf }, "plain", "concentration of monomers", fit = { 0.01, 3 } },
  },
  references = {
    "V Y Borue, I Y Erukhimovich, Macromolecules, 21 (1988) 3240",
    "J F Joanny, L Leibler, Journal de Physique, 51 (1990) 545",
    "A Moussaid, F Schosseler, J P Munch, S Candau, J. Journal de Physique II France, 3 (1993) 573",
    "E Raphael, J F Joanny, Europhysics Letters, 11 (1990) 179",
  },
  tests = {
    { q = 0.0015062, I = 0.0938861702962 },
    { q = 0.060176, I = 0.0998735192587 },
    { q = 0.47946, I = 0.00220587652002 },
  },
}
