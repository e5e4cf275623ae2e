---@type halo.ModelTable
return {
  title = "An elliptical bicelle whose rim covers only the core, with rough interfaces",
  help = [[
The faces cover the ends of the core, and the rim is a belt as long as the core. Roughness
multiplies I by exp(-(q sigma)^2/2).
In 2D the rim's outline is the ellipse with thick_rim added to each half axis. In 1D thick_rim is
added to the core's half width in every direction, so 1D is not the average of 2D. This looks like
a mistake in sasmodels, and is kept so that fitted parameters carry over.]],
  parameters = {
    { "radius", "Ang", 30, { 0, inf }, "volume", "half axis of the core along a" },
    { "x_core", "", 3, { 0, inf }, "volume", "half axis of the core along b, over radius" },
    { "thick_rim", "Ang", 8, { 0, inf }, "volume", "thickness of the rim" },
    { "thick_face", "Ang", 14, { 0, inf }, "volume", "thickness of each face" },
    { "length", "Ang", 50, { 0, inf }, "volume", "length of the core" },
    { "sld_core", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_face", "1e-6/Ang^2", 7, { -inf, inf }, "sld", "scattering length density of the faces" },
    { "sld_rim", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the rim" },
    { "sld_solvent", "1e-6/Ang^2", 6, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "sigma", "Ang", 0, { 0, inf }, "plain", "roughness of the interfaces", fit = { 1, 10 } },
    { "theta", "degrees", 90, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = { radius = "2, 2 * x_core", x_core = "about 2 * radius", thick_rim = 2, thick_face = 2, length = 1 },
  factors = { "radial", "axial" },
  terms = 2,
  radius_modes = {
    "equivalent cylinder excluded volume",
    "equivalent volume sphere",
    "outer rim average radius",
    "outer rim min radius",
    "outer max radius",
    "half outer thickness",
    "half diagonal",
  },
  references = {
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0023281, I = 241.924231528 },
    { q = 0.10924, I = 3.37232344979 },
    { q = 0.41922, I = 0.0357241440222 },
  },
}
