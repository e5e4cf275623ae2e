---@type halo.ModelTable
return {
  title = "An ellipsoid of revolution",
  help = [[
F is that of a sphere of the same volume, at
q radius = sqrt((qab radius_equatorial)^2 + (qc radius_polar)^2).]],
  parameters = {
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the ellipsoid" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius_polar", "Ang", 20, { 0, inf }, "volume", "half axis along c" },
    { "radius_equatorial", "Ang", 400, { 0, inf }, "volume", "half axis across c" },
    { "theta", "degrees", 60, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = { radius_polar = 2, radius_equatorial = 2 },
  radius_modes = {
    "average curvature",
    "equivalent volume sphere",
    "min radius",
    "max radius",
  },
  references = {
    "L A Feigin and D I Svergun, Structure Analysis by Small-Angle X-Ray and Neutron Scattering, Plenum (1987)",
    "A. Isihara. J. Chem. Phys., 18 (1950) 1446-1449",
  },
  tests = {
    { q = 0.0029722, I = 9995.31926809 },
    { q = 0.10945, I = 4.67341007268 },
    { q = 0.43507, I = 0.0133679700911 },
  },
}
