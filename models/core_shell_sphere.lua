---@type halo.ModelTable
return {
  title = "A sphere with one shell",
  help = [[
F is the sum of two spheres: the core against the shell, and the whole against the solvent.]],
  parameters = {
    { "radius", "Ang", 60, { 0, inf }, "volume", "radius of the core" },
    { "thickness", "Ang", 10, { 0, inf }, "volume", "thickness of the shell" },
    { "sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_shell", "1e-6/Ang^2", 2, { -inf, inf }, "sld", "scattering length density of the shell" },
    { "sld_solvent", "1e-6/Ang^2", 3, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { radius = 2, thickness = 2 },
  radius_modes = {
    "outer radius",
    "core radius",
  },
  references = {
    "A Guinier and G Fournet, Small-Angle Scattering of X-Rays, John Wiley and Sons, New York, (1955)",
  },
  tests = {
    { q = 0.0031647, I = 378.259804746 },
    { q = 0.10912, I = 0.293695487912 },
    { q = 0.41912, I = 0.00028070985755 },
  },
}
