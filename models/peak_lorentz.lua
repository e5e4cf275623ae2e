---@type halo.ModelTable
return {
  title = "A Lorentzian peak",
  help = [[
I = 1/(1 + ((q - peak_pos)/peak_hwhm)^2)]],
  parameters = {
    { "peak_pos", "1/Ang", 0.05, { -inf, inf }, "plain", "position of the peak" },
    { "peak_hwhm", "1/Ang", 0.005, { -inf, inf }, "plain", "half width at half height" },
  },
  tests = {
    { q = 0.0017619, I = 0.0106296390516 },
    { q = 0.082161, I = 0.0235998242893 },
    { q = 0.47344, I = 0.000139410568192 },
  },
}
