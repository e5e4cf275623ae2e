---@type halo.ModelTable
return {
  title = "Spinodal decomposition",
  help = [[
I = (1 + gamma/2) x^2/(gamma/2 + x^(2 + gamma)), where x = q/q_0]],
  parameters = {
    { "gamma", "", 3, { -inf, inf }, "plain", "in d dimensions, 2 d for a critical mixture and else d + 1",
      fit = { 2, 8 } },
    { "q_0", "1/Ang", 0.1, { -inf, inf }, "plain", "position of the peak" },
  },
  references = {
    "H. Furukawa. Dynamics-scaling theory for phase-separating unmixing mixtures: Growth rates of droplets and "
      .. "scaling properties of autocorrelation functions. Physica A 123, 497 (1984)",
    "H. Meier & G. Strobl. Small-Angle X-ray Scattering Study of Spinodal Decomposition in "
      .. "Polystyrene/Poly(styrene-co-bromostyrene) Blends. Macromolecules 20, 649-654 (1987)",
    "T. Hashimoto, M. Takenaka & H. Jinnai. Scattering Studies of Self-Assembling Processes of Polymer Blends in "
      .. "Spinodal Decomposition. J. Appl. Cryst. 24, 457-466 (1991)",
  },
  tests = {
    { q = 0.0014054, I = 0.000329191526546 },
    { q = 0.064839, I = 0.6509503956 },
    { q = 0.48644, I = 0.0217076620984 },
  },
}
