---@type halo.ModelTable
return {
  title = "A gel, as a Gaussian and a Lorentzian",
  help = [[
I = gauss_scale exp(-(q cor_length_static)^2/2) + lorentz_scale/(1 + (q cor_length_dynamic)^2)]],
  parameters = {
    { "gauss_scale", "", 100, { -inf, inf }, "plain", "height of the Gaussian", fit = "amplitude" },
    { "cor_length_static", "Ang", 100, { 0, inf }, "plain", "size of the frozen inhomogeneities" },
    { "lorentz_scale", "", 50, { -inf, inf }, "plain", "height of the Lorentzian", fit = "amplitude" },
    { "cor_length_dynamic", "Ang", 20, { 0, inf }, "plain", "correlation length of the moving chains" },
  },
  references = {
    "G Evmenenko, E Theunissen, K Mortensen, H Reynaers, Polymer, 42 (2001) 2907-2913",
  },
  tests = {
    { q = 0.0016521, I = 148.590023688 },
    { q = 0.068358, I = 17.4269069767 },
    { q = 0.49611, I = 0.502764941517 },
  },
}
