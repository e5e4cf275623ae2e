---@type halo.ModelTable
return {
  title = "Beaucage's unified Guinier and power laws, for up to six levels",
  help = [[
I = sum_i G_i exp(-(q rg_i)^2/3) + B_i exp(-(q rg_(i+1))^2/3) (erf(q rg_i/sqrt(6))^3/q)^power_i
Levels go from large to small, and the last has no factor in rg_(i+1). Level 0 is I = 1/q.]],
  parameters = {
    { "level", "", 1, { 1, 6 }, "plain", "number of levels" },
    { "rg", "Ang", 15.8, { 0, inf }, "plain", "radius of gyration", length = 6, control = "level" },
    { "power", "", 4, { -inf, inf }, "plain", "exponent of the power law", length = 6, control = "level",
      fit = { 1, 4.5 } },
    { "B", "1/cm", 4.5e-06, { -inf, inf }, "plain", "factor of the power law", length = 6, control = "level",
      fit = "amplitude" },
    { "G", "1/cm", 400, { 0, inf }, "plain", "factor of the Guinier law", length = 6, control = "level",
      fit = "amplitude" },
  },
  references = {
    "G Beaucage, J. Appl. Cryst., 28 (1995) 717-728",
    "G Beaucage, J. Appl. Cryst., 29 (1996) 134-146",
    "B Hammouda, Analysis of the Beaucage model, J. Appl. Cryst., (2010), 43, 1474-1478",
  },
  tests = {
    { q = 0.00084615, I = 399.976169416 },
    { q = 0.382, I = 0.00234066938914 },
    {
      q = 0.047793,
      I = 1.012588032,
      pars = {
        B1 = 0.005537, B2 = 0.003988, B3 = 0.01294, G1 = 35710, G2 = 369, G3 = 5.242, level = 3, power1 = 2.64,
        power2 = 2.728, power3 = 2.45, rg1 = 520.4, rg2 = 86.27, rg3 = 14.62, scale = 0.05765,
      },
    },
  },
}
