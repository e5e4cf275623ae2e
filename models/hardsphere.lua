---@type halo.ModelTable
return {
  title = "The structure factor of hard spheres",
  help = [[
The Percus-Yevick closure, for spheres of one size.]],
  parameters = {
    { "radius_effective", "Ang", 50, { 0, inf }, "plain", "radius of the hard core" },
    { "volfraction", "", 0.2, { 0, 0.74 }, "plain", "volume fraction of the spheres", fit = { 0.01, 0.5 } },
  },
  structure_factor = true,
  requires = "0 <= volfraction < 1",
  references = {
    "M Kotlarchyk & S-H Chen, J. Chem. Phys., 79 (1983) 2461-2469",
    "J K Percus, J Yevick, J. Phys. Rev., 110, (1958) 1",
  },
  tests = {
    { q = 0.0022563, I = 0.209738787382 },
    { q = 0.094747, I = 0.911485554329 },
    { q = 0.36961, I = 1.00444578386 },
  },
}
