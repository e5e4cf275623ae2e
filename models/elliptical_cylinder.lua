---@type halo.ModelTable
return {
  title = "A cylinder with an elliptical cross-section",
  help = [[
F = (sld - sld_solvent) V sinc(qc length/2) 2 J1(x)/x,
x = radius_minor sqrt(qa^2 + (qb axis_ratio)^2)]],
  parameters = {
    { "radius_minor", "Ang", 20, { 0, inf }, "volume", "half axis along a" },
    { "axis_ratio", "", 1.5, { 1, inf }, "volume", "half axis along b, over radius_minor" },
    { "length", "Ang", 400, { 1, inf }, "volume", "length of the cylinder" },
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the cylinder" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "theta", "degrees", 90, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = { radius_minor = "2, 2 * axis_ratio", axis_ratio = "2 * radius_minor", length = 1 },
  factors = { "section", "axial" },
  radius_modes = {
    "equivalent cylinder excluded volume",
    "equivalent volume sphere",
    "average radius",
    "min radius",
    "max radius",
    "equivalent circular cross-section",
    "half length",
    "half min dimension",
    "half max dimension",
    "half diagonal",
  },
  references = {
    "L A Feigin and D I Svergun, Structure Analysis by Small-Angle X-Ray and Neutron Scattering, Plenum (1987)",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0026326, I = 657.638920196 },
    { q = 0.096409, I = 10.8923475329 },
    { q = 0.42267, I = 0.0209595914662 },
  },
}
