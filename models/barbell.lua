---@type halo.ModelTable
return {
  title = "A cylinder with a sphere on each end",
  help = [[
The centre of each bell lies sqrt(radius_bell^2 - radius^2) beyond its end. With length 0 it is
a dumbbell. Radius mode 1 takes radius where the overall length would have radius_bell, as
sasmodels does, so that fitted parameters carry over.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the particle" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius_bell", "Ang", 40, { 0, inf }, "volume", "radius of the spheres" },
    { "radius", "Ang", 20, { 0, inf }, "volume", "radius of the cylinder" },
    { "length", "Ang", 400, { 0, inf }, "volume", "length of the cylinder, without the bells" },
    { "theta", "degrees", 60, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = { radius_bell = "about 4", radius = "about 2", length = 1 },
  requires = "radius_bell >= radius",
  factors = { "section", "axial" },
  terms = 3,
  radius_modes = {
    "equivalent cylinder excluded volume",
    "equivalent volume sphere",
    "radius",
    "half length",
    "half total length",
  },
  references = {
    "H Kaya, J. Appl. Cryst., 37 (2004) 223-230",
    "H Kaya and N R deSouza, J. Appl. Cryst., 37 (2004) 508-509 (addenda and errata)",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0031866, I = 825.763247718 },
    { q = 0.086551, I = 13.7315553654 },
    { q = 0.30299, I = 0.0856223235993 },
  },
}
