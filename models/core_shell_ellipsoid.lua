---@type halo.ModelTable
return {
  title = "An ellipsoid of revolution with a shell",
  help = [[
F is the sum of two ellipsoids: the core against the shell, and the whole against the solvent.
With x_polar_shell = x_core the two have the same shape.]],
  parameters = {
    { "radius_equat_core", "Ang", 20, { 0, inf }, "volume", "half axis of the core across c" },
    { "x_core", "", 3, { 0, inf }, "volume", "half axis of the core along c, over radius_equat_core" },
    { "thick_shell", "Ang", 30, { 0, inf }, "volume", "thickness of the shell at the equator" },
    { "x_polar_shell", "", 1, { 0, inf }, "volume", "thickness of the shell at the poles, over thick_shell",
      fit = false },
    { "sld_core", "1e-6/Ang^2", 2, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_shell", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the shell" },
    { "sld_solvent", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "theta", "degrees", 0, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = {
    radius_equat_core = "2, 2 * x_core", x_core = "2 * radius_equat_core",
    thick_shell = "2, 2 * x_polar_shell", x_polar_shell = "2 * thick_shell",
  },
  radius_modes = {
    "average outer curvature",
    "equivalent volume sphere",
    "min outer radius",
    "max outer radius",
  },
  references = {
    "Kotlarchyk, M.; Chen, S.-H. J. Chem. Phys., 1983, 79, 2461",
    "Berr, S. J. Phys. Chem., 1987, 91, 4760",
  },
  tests = {
    { q = 0.0027574, I = 2524.87672457 },
    { q = 0.11538, I = 9.80296697945 },
    { q = 0.39764, I = 0.0262346868086 },
  },
}
