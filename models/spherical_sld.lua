---@type halo.ModelTable
return {
  title = "A sphere of up to ten layers with graded interfaces",
  help = [[
Each layer is flat for its thickness, the first being the core. Its interface then leads to the next SLD, or to
the solvent, in n_steps straight pieces. At a share z of the interface, the share of the change is, by shape:
  0  1/2 + erf(nu (2 z - 1)/sqrt(2))/(2 erf(nu/sqrt(2)))
  1  z^nu
  2  1 - (1 - z)^nu
  3  (exp(-nu z) - 1)/(exp(-nu) - 1)
  4  (exp(nu z) - 1)/(exp(nu) - 1)
  5  1 - (1 - z^2)^(nu/2 - 2)]],
  parameters = {
    { "n_shells", "", 1, { 1, 10 }, "volume", "number of layers, with the core" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "sld", "1e-6/Ang^2", 4.06, { -inf, inf }, "sld", "SLD of the flat part", length = 10, control = "n_shells" },
    { "thickness", "Ang", 100, { 0, inf }, "volume", "thickness of the flat part", length = 10, control = "n_shells" },
    { "interface", "Ang", 50, { 0, inf }, "volume", "thickness of the interface", length = 10, control = "n_shells" },
    {
      "shape", "", 0, { 0, 5 }, "plain", "profile of the interface",
      length = 10,
      control = "n_shells",
      whole = "floor",
      choices = { "error function", "right power", "left power", "right exponential", "left exponential", "Boucher" },
    },
    { "nu", "", 2.5, { 1, inf }, "plain", "steepness of the profile", length = 10, control = "n_shells" },
    { "n_steps", "", 35, { 0, inf }, "plain", "straight pieces in each interface", whole = true },
  },
  stretch = { thickness = 2, interface = 2 },
  requires = "n_steps from 1 to 10000, nu >= 4 with shape 5",
  needs_f64 = true,
  radius_modes = { "outer radius" },
  references = {
    "L A Feigin and D I Svergun, Structure Analysis by Small-Angle X-Ray and Neutron Scattering, Plenum (1987)",
    "B Boucher, P Chieux, P Convert, and M Tournarie, Metal Physics, 13,1339 (1983)",
  },
  tests = {
    { q = 0.0029303, I = 4463.57967747 },
    { q = 0.38924, I = 2.07828779967e-08 },
    {
      q = 0.059309,
      I = 5.00943224479,
      pars = {
        interface1 = 13.67, n_shells = 1, n_steps = 27, nu1 = 5.607, scale = 0.6281, shape1 = 0, sld1 = 5.511,
        sld_solvent = 0.078, thickness1 = 63.86,
      },
    },
    {
      q = 0.065943,
      I = 17.290717086,
      pars = {
        interface1 = 17.29, n_shells = 1, n_steps = 31, nu1 = 6.876, scale = 0.5854, shape1 = 1, sld1 = 1.572,
        sld_solvent = 5.433, thickness1 = 73.74,
      },
    },
    {
      q = 0.08093,
      I = 0.0304106523491,
      pars = {
        interface1 = 18.55, n_shells = 1, n_steps = 30, nu1 = 7.421, scale = 0.1258, shape1 = 2, sld1 = 5.532,
        sld_solvent = 5.007, thickness1 = 30.36,
      },
    },
    {
      q = 0.061783,
      I = 0.850432115572,
      pars = {
        interface1 = 29.24, n_shells = 1, n_steps = 35, nu1 = 5.226, scale = 0.4255, shape1 = 3, sld1 = 0.513,
        sld_solvent = 2.504, thickness1 = 78.11,
      },
    },
    {
      q = 0.079496,
      I = 0.0832321401107,
      pars = {
        interface1 = 20.43, n_shells = 1, n_steps = 36, nu1 = 6.322, scale = 0.3085, shape1 = 4, sld1 = 3.954,
        sld_solvent = 4.464, thickness1 = 60.69,
      },
    },
    {
      q = 0.076919,
      I = 2.75097896102,
      pars = {
        interface1 = 15.01, n_shells = 1, n_steps = 26, nu1 = 5.699, scale = 1.611, shape1 = 5, sld1 = 4.969,
        sld_solvent = 6.059, thickness1 = 32.98,
      },
    },
    {
      q = 1.2189e-06,
      I = 415.067649748,
      pars = {
        interface1 = 18.88, interface2 = 23.21, interface3 = 38.99, n_shells = 3, n_steps = 29, nu1 = 7.342,
        nu2 = 5.471, nu3 = 6.126, scale = 0.02745, shape1 = 4, shape2 = 2, shape3 = 4, sld1 = 3.489, sld2 = 0.514,
        sld3 = 6.562, sld_solvent = 6.946, thickness1 = 73.5, thickness2 = 55.25, thickness3 = 48.44,
      },
    },
  },
}
