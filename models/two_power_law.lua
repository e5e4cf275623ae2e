---@type halo.ModelTable
return {
  title = "Two power laws that meet",
  help = [[
I = coefficent_1 q^-power_1 up to the crossover, and goes on from there as q^-power_2.]],
  parameters = {
    { "coefficent_1", "", 1, { -inf, inf }, "plain", "factor of the first law" },
    { "crossover", "1/Ang", 0.04, { 0, inf }, "plain", "q at which they meet" },
    { "power_1", "", 1, { 0, inf }, "plain", "exponent at low q", fit = { 0, 4 } },
    { "power_2", "", 4, { 0, inf }, "plain", "exponent at high q", fit = { 0.5, 4.5 } },
  },
  tests = {
    { q = 0.0011437, I = 874.355163067 },
    { q = 0.068734, I = 2.867434457 },
    { q = 0.49577, I = 0.00105939763984 },
  },
}
