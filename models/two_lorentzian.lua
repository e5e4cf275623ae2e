---@type halo.ModelTable
return {
  title = "The sum of two Lorentzians with free exponents",
  help = [[
I = sum over i of lorentz_scale_i/(1 + (q lorentz_length_i)^lorentz_exp_i)]],
  parameters = {
    { "lorentz_scale_1", "", 10, { -inf, inf }, "plain", "height of the first term", fit = "amplitude" },
    { "lorentz_length_1", "Ang", 100, { -inf, inf }, "plain", "correlation length of the first term" },
    { "lorentz_exp_1", "", 3, { -inf, inf }, "plain", "exponent of the first term", fit = { 1, 4 } },
    { "lorentz_scale_2", "", 1, { -inf, inf }, "plain", "height of the second term", fit = "amplitude" },
    { "lorentz_length_2", "Ang", 10, { -inf, inf }, "plain", "correlation length of the second term" },
    { "lorentz_exp_2", "", 2, { -inf, inf }, "plain", "exponent of the second term", fit = { 1, 4 } },
  },
  tests = {
    { q = 0.001789, I = 10.9427487033 },
    { q = 0.068015, I = 0.715393703735 },
    { q = 0.49224, I = 0.039719163329 },
  },
}
