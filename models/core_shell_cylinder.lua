---@type halo.ModelTable
return {
  title = "A cylinder with a shell of one thickness on its side and ends",
  help = [[
F is the sum of two cylinders: the core against the shell, and the whole against the solvent.]],
  parameters = {
    { "sld_core", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_shell", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the shell" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius", "Ang", 20, { 0, inf }, "volume", "radius of the core" },
    { "thickness", "Ang", 20, { 0, inf }, "volume", "thickness of the shell" },
    { "length", "Ang", 400, { 0, inf }, "volume", "length of the core" },
    { "theta", "degrees", 60, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = { radius = 2, thickness = 2.83, length = 1 },
  factors = { "radial", "axial" },
  terms = 2,
  radius_modes = {
    "excluded volume",
    "equivalent volume sphere",
    "outer radius",
    "half outer length",
    "half min outer dimension",
    "half max outer dimension",
    "half outer diagonal",
  },
  references = {
    "I Livsey, J. Chem. Soc., Faraday Trans. 2, 83 (1987) 1445-1452",
    "S R Kline, J Appl. Cryst., 39 (2006) 895",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0025643, I = 1918.47273551 },
    { q = 0.12538, I = 2.02620523273 },
    { q = 0.42215, I = 0.00414657339062 },
  },
}
