---@type halo.ModelTable
return {
  title = "A hollow sphere, filled with solvent",
  help = [[
F is that of the shell alone, and I is divided by the volume of the shell, so volfraction counts
only the material of the wall.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 0.5, { -inf, inf }, "sld", "scattering length density of the wall" },
    { "sld_solvent", "1e-6/Ang^2", 6.36, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "volfraction", "", 0.05, { 0, 1 }, "plain", "volume fraction of the walls" },
    { "radius", "Ang", 100, { 0, inf }, "volume", "radius of the cavity" },
    { "thickness", "Ang", 30, { 0, inf }, "volume", "thickness of the wall" },
  },
  stretch = { radius = 2, thickness = 2 },
  radius_modes = {
    "outer radius",
  },
  needs_f64 = true,
  references = {
    "A Guinier and G. Fournet, Small-Angle Scattering of X-Rays, John Wiley and Sons, New York, (1955)",
  },
  tests = {
    { q = 0.0012068, I = 855.222563952 },
    { q = 0.068919, I = 9.24837958797 },
    { q = 0.48282, I = 0.00281081653907 },
  },
}
