---@type halo.ModelTable
return {
  title = "Guinier's law for a ball, rod or sheet, joined to a power law",
  help = [[
I = q^-s exp(-(q rg)^2/(3 - s)) up to q rg = sqrt((porod_exp - s) (3 - s)/2). Beyond that it is the
multiple of q^-porod_exp that has the same value and slope. If rg is 0 or porod_exp <= s, I = q^-s;
otherwise I is 0 for s >= 3.]],
  parameters = {
    { "rg", "Ang", 60, { 0, inf }, "plain", "radius of gyration of the body, or of its section" },
    { "s", "", 1, { 0, 3 }, "plain", "0 for a ball, 1 for a rod and 2 for a sheet", fit = { 0, 2.2 } },
    { "porod_exp", "", 3, { 0, inf }, "plain", "exponent at high q", fit = { 2, 4.5 } },
  },
  references = {
    "B Hammouda, A new Guinier-Porod model, J. Appl. Cryst., (2010), 43, 716-719",
    "B Hammouda, Analysis of the Beaucage model, J. Appl. Cryst., (2010), 43, 1474-1478",
  },
  tests = {
    { q = 0.001797, I = 553.257809759 },
    { q = 0.074249, I = 0.499299563513 },
    { q = 0.49735, I = 0.00166129457227 },
  },
}
