---@type halo.ModelTable
return {
  title = "A right circular cylinder",
  help = [[
F = (sld - sld_solvent) V sinc(qc length/2) 2 J1(qab radius)/(qab radius)]],
  parameters = {
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the cylinder" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius", "Ang", 20, { 0, inf }, "volume", "radius of the cylinder" },
    { "length", "Ang", 400, { 0, inf }, "volume", "length of the cylinder" },
    { "theta", "degrees", 60, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = { radius = 2, length = 1 },
  factors = { "radial", "axial" },
  radius_modes = {
    "excluded volume",
    "equivalent volume sphere",
    "radius",
    "half length",
    "half min dimension",
    "half max dimension",
    "half diagonal",
  },
  references = {
    "J. Pedersen, Adv. Colloid Interface Sci., 70 (1997) 171-210",
    "G. Fournet, Bull. Soc. Fr. Mineral. Cristallogr., 74 (1951) 39-113",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0028294, I = 436.462683737 },
    { q = 0.099961, I = 11.9091101971 },
    { q = 0.37485, I = 0.0136485402889 },
  },
}
