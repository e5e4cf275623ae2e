---@type halo.ModelTable
return {
  title = "A sphere with up to ten shells whose SLD varies exponentially",
  help = [[
At a share z of the way through a shell, the SLD is sld_in + (sld_out - sld_in) (exp(A z) - 1)/(exp(A) - 1).
A small A, such as 1e-6, gives a straight ramp. But A = 0 is a flat shell at sld_in, as in sasmodels.]],
  parameters = {
    { "sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the core" },
    { "radius_core", "Ang", 200, { 0, inf }, "volume", "radius of the core" },
    { "sld_solvent", "1e-6/Ang^2", 6.4, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "n_shells", "", 1, { 0, 10 }, "volume", "number of shells" },
    { "sld_in", "1e-6/Ang^2", 1.7, { -inf, inf }, "sld", "SLD at the inner face", length = 10, control = "n_shells" },
    { "sld_out", "1e-6/Ang^2", 2, { -inf, inf }, "sld", "SLD at the outer face", length = 10, control = "n_shells" },
    { "thickness", "Ang", 40, { 0, inf }, "volume", "thickness of the shell", length = 10, control = "n_shells" },
    { "A", "", 1, { -inf, inf }, "plain", "exponent across the shell", length = 10, control = "n_shells",
      fit = { -5, 5 } },
  },
  stretch = { radius_core = 2, thickness = 2 },
  needs_f64 = true,
  radius_modes = { "outer radius" },
  references = {
    "L A Feigin and D I Svergun, Structure Analysis by Small-Angle X-Ray and Neutron Scattering, Plenum (1987)",
  },
  tests = {
    { q = 0.0025691, I = 137042.901835 },
    { q = 0.42595, I = 0.000585598042366 },
    {
      q = 0.079515,
      I = 14.2841238571,
      pars = {
        A1 = 0, A2 = 2.674, n_shells = 2, radius_core = 219.4, scale = 0.7289, sld_core = 4.041, sld_in1 = 4.542,
        sld_in2 = -0.574, sld_out1 = 2.002, sld_out2 = 5.567, sld_solvent = 6.018, thickness1 = 27,
        thickness2 = 40.04,
      },
    },
    {
      q = 1.7847e-06,
      I = 184.688722718,
      pars = {
        A1 = 0.0001126, A2 = -0.7409, n_shells = 2, radius_core = 136.7, scale = 0.03107, sld_core = 4.922,
        sld_in1 = 2.536, sld_in2 = 7.069, sld_out1 = 1.431, sld_out2 = 1.019, sld_solvent = 4.431, thickness1 = 40.08,
        thickness2 = 55.44,
      },
    },
  },
}
