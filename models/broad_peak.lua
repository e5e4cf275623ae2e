---@type halo.ModelTable
return {
  title = "A broad peak on a power law",
  help = [[
I = (porod_scale/q^porod_exp + peak_scale/(1 + |(q - peak_pos) correlation_length|^width_exp))^shape_exp
As in sasmodels, shape_exp raises the whole sum, and not only the peak.]],
  parameters = {
    { "porod_scale", "", 1e-05, { -inf, inf }, "plain", "factor of the power law", fit = "amplitude" },
    { "porod_exp", "", 3, { -inf, inf }, "plain", "exponent of the power law", fit = { 1, 4 } },
    { "peak_scale", "", 10, { -inf, inf }, "plain", "height of the peak", fit = "amplitude" },
    { "correlation_length", "Ang", 50, { -inf, inf }, "plain", "inverse of the peak's half width" },
    { "peak_pos", "1/Ang", 0.1, { -inf, inf }, "plain", "position of the peak" },
    { "width_exp", "", 2, { -inf, inf }, "plain", "exponent of the peak's flanks" },
    { "shape_exp", "", 1, { -inf, inf }, "plain", "exponent of the sum" },
  },
  tests = {
    { q = 0.0016047, I = 2420.41390234 },
    { q = 0.064639, I = 2.4606811944 },
    { q = 0.48462, I = 0.0270542965312 },
  },
}
