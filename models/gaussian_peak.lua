---@type halo.ModelTable
return {
  title = "A Gaussian peak",
  help = [[
I = exp(-(q - peak_pos)^2/(2 sigma^2))]],
  parameters = {
    { "peak_pos", "1/Ang", 0.05, { -inf, inf }, "plain", "position of the peak" },
    { "sigma", "1/Ang", 0.005, { 0, inf }, "plain", "standard deviation of the peak" },
  },
  tests = {
    { q = 0.026197, I = 1.19873793794e-05 },
    { q = 0.053989, I = 0.727426424325 },
    { q = 0.074573, I = 5.69087478995e-06 },
  },
}
