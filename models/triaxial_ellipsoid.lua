---@type halo.ModelTable
return {
  title = "An ellipsoid with three different axes",
  help = [[
F is that of a sphere of the same volume, at
q radius = sqrt((qa radius_equat_minor)^2 + (qb radius_equat_major)^2 + (qc radius_polar)^2).
The three may be in any order of size.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the ellipsoid" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius_equat_minor", "Ang", 20, { 0, inf }, "volume", "half axis along a" },
    { "radius_equat_major", "Ang", 400, { 0, inf }, "volume", "half axis along b" },
    { "radius_polar", "Ang", 10, { 0, inf }, "volume", "half axis along c" },
    { "theta", "degrees", 60, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = { radius_equat_minor = 2, radius_equat_major = 2, radius_polar = 2 },
  radius_modes = {
    "equivalent biaxial ellipsoid average curvature",
    "equivalent volume sphere",
    "min radius",
    "max radius",
  },
  references = {
    "J A Finnigan and D J Jacobs, J. Phys. D: Appl. Phys., 4 (1971) 72-77",
  },
  tests = {
    { q = 0.0031407, I = 272.204244635 },
    { q = 0.10967, I = 6.86019794337 },
    { q = 0.4196, I = 0.0277624127574 },
  },
}
