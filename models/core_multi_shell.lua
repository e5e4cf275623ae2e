---@type halo.ModelTable
return {
  title = "A sphere with up to ten uniform shells",
  help = [[
F is a sum of spheres, one for each boundary, with the step in SLD there as its contrast.]],
  parameters = {
    { "sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the core" },
    { "radius", "Ang", 200, { 0, inf }, "volume", "radius of the core" },
    { "sld_solvent", "1e-6/Ang^2", 6.4, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "n", "", 1, { 0, 10 }, "volume", "number of shells" },
    {
      "sld", "1e-6/Ang^2", 1.7, { -inf, inf }, "sld", "scattering length density of the shell",
      length = 10,
      control = "n",
    },
    { "thickness", "Ang", 40, { 0, inf }, "volume", "thickness of the shell", length = 10, control = "n" },
  },
  stretch = { radius = 2, thickness = 2 },
  radius_modes = { "outer radius", "core radius" },
  references = {
    "S R Kline, J Appl. Cryst., 39 (2006) 895",
    "L A Feigin and D I Svergun, Structure Analysis by Small-Angle X-Ray and Neutron Scattering, Plenum (1987)",
  },
  tests = {
    { q = 0.0028628, I = 137549.288215 },
    { q = 0.42698, I = 0.00237937807251 },
    {
      q = 0.061374,
      I = 52.9528509617,
      pars = {
        n = 4, radius = 276.6, scale = 1.201, sld1 = 0.562, sld2 = 5.459, sld3 = 1.541, sld4 = 4.037,
        sld_core = 0.032, sld_solvent = 6.423, thickness1 = 33.9, thickness2 = 45.64, thickness3 = 35.43,
        thickness4 = 37.78,
      },
    },
  },
}
