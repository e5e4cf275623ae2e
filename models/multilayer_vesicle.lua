---@type halo.ModelTable
return {
  title = "Concentric walls, with solvent inside and between them",
  help = [[
F is the sum over the walls. I is multiplied by volfraction and divided by the volume within the
outer surface. n_shells is rounded, except in the effective radius.]],
  parameters = {
    { "volfraction", "", 0.05, { 0, 1 }, "plain", "volume fraction of the vesicles" },
    { "radius", "Ang", 60, { 0, inf }, "volume", "radius of the cavity" },
    { "thick_shell", "Ang", 10, { 0, inf }, "volume", "thickness of a wall" },
    { "thick_solvent", "Ang", 10, { 0, inf }, "volume", "gap between two walls" },
    { "sld_solvent", "1e-6/Ang^2", 6.4, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "sld", "1e-6/Ang^2", 0.4, { -inf, inf }, "sld", "scattering length density of the walls" },
    { "n_shells", "", 2, { 1, inf }, "volume", "number of walls" },
  },
  stretch = { radius = 2, thick_shell = "2 * n_shells", thick_solvent = "2 * n_shells", n_shells = "steps" },
  requires = "0.5 <= n_shells <= 1e5",
  radius_modes = {
    "outer radius",
  },
  needs_f64 = true,
  references = {
    "B Cabane, Small Angle Scattering Methods, in Surfactant Solutions: New Methods of Investigation, Ch.2, "
      .. "Surfactant Science Series Vol. 22, Ed. R Zana and M Dekker, New York, (1987)",
  },
  tests = {
    { q = 0.0013393, I = 121.941243885 },
    { q = 0.059599, I = 3.87389460225 },
    { q = 0.49122, I = 0.000282897858891 },
  },
}
