---@type halo.ModelTable
return {
  title = "A tube with open ends",
  help = [[
F is that of the outer cylinder less that of the bore, which holds solvent. scale is the volume
fraction of the wall.]],
  parameters = {
    { "radius", "Ang", 20, { 0, inf }, "volume", "radius of the bore" },
    { "thickness", "Ang", 10, { 0, inf }, "volume", "thickness of the wall" },
    { "length", "Ang", 400, { 0, inf }, "volume", "length of the tube" },
    { "sld", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the wall" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "theta", "degrees", 90, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = { radius = 2, thickness = 2, length = 1 },
  factors = { "radial", "axial" },
  radius_modes = {
    "excluded volume",
    "equivalent outer volume sphere",
    "outer radius",
    "half length",
    "half outer min dimension",
    "half outer max dimension",
    "half outer diagonal",
  },
  references = {
    "L A Feigin and D I Svergun, Structure Analysis by Small-Angle X-Ray and Neutron Scattering, Plenum (1987)",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0029302, I = 1696.2073822 },
    { q = 0.10615, I = 2.18140196176 },
    { q = 0.41532, I = 0.343064303815 },
  },
}
