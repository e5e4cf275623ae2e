---@type halo.ModelTable
return {
  title = "A disc or cylinder with one layer on its faces and another round its rim",
  help = [[
The faces cover the ends of the core. The rim runs the whole length, over the core and both faces.]],
  parameters = {
    { "radius", "Ang", 80, { 0, inf }, "volume", "radius of the core" },
    { "thick_rim", "Ang", 10, { 0, inf }, "volume", "thickness of the rim" },
    { "thick_face", "Ang", 10, { 0, inf }, "volume", "thickness of each face" },
    { "length", "Ang", 50, { 0, inf }, "volume", "length of the core" },
    { "sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_face", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the faces" },
    { "sld_rim", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the rim" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "theta", "degrees", 90, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = { radius = 2, thick_rim = 2, thick_face = 2, length = 1 },
  factors = { "radial", "axial" },
  terms = 2,
  radius_modes = {
    "excluded volume",
    "equivalent volume sphere",
    "outer rim radius",
    "half outer thickness",
    "half diagonal",
  },
  references = {
    "D Singh, thesis, Johns Hopkins University (2009) 223-225",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0020887, I = 301.666202715 },
    { q = 0.12685, I = 2.07003634596 },
    { q = 0.40555, I = 0.0362126067185 },
  },
}
