---@type halo.ModelTable
return {
  title = "A cylinder with a spherical cap on each end",
  help = [[
Each cap rises radius_cap - sqrt(radius_cap^2 - radius^2) above its end. With length 0 it is
a convex lens. Radius mode 5 adds that square root where the half length would subtract it, as
sasmodels does, so that fitted parameters carry over.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the particle" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius", "Ang", 20, { 0, inf }, "volume", "radius of the cylinder" },
    { "radius_cap", "Ang", 20, { 0, inf }, "volume", "radius of curvature of the caps" },
    { "length", "Ang", 400, { 0, inf }, "volume", "length of the cylinder, without the caps" },
    { "theta", "degrees", 60, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = { radius = "about 2", radius_cap = "about 1", length = 1 },
  requires = "radius_cap >= radius",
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
    { q = 0.0027256, I = 464.647486207 },
    { q = 0.082117, I = 21.111520693 },
    { q = 0.30431, I = 0.0887993859892 },
  },
}
