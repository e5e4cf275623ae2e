---@type halo.ModelTable
return {
  title = "The structure factor of hard spheres with a narrow, attractive well",
  help = [[
Baxter's solution of the Percus-Yevick closure, as a perturbation in the width of the well. For a
depth U, stickiness = exp(-U/kT)/(12 perturb). Where the attraction is so strong that the closure
has no physical solution, halo raises an error; sasmodels gives S = -1.]],
  parameters = {
    { "radius_effective", "Ang", 50, { 0, inf }, "plain", "radius of the hard core" },
    { "volfraction", "", 0.2, { 0, 0.74 }, "plain", "volume fraction of the spheres", fit = { 0.01, 0.5 } },
    { "perturb", "", 0.05, { 0.01, 0.1 }, "plain", "width of the well over its outer diameter" },
    { "stickiness", "", 0.2, { -inf, inf }, "plain", "Baxter's tau; a smaller one attracts more", fit = { 0.1, 2 } },
  },
  structure_factor = true,
  requires = "0 <= volfraction < (1 - perturb)^3",
  constants = 4,
  references = {
    "S V G Menon, C Manohar, and K S Rao, J. Chem. Phys., 95(12) (1991) 9186-9190",
    "R J Baxter, J. Chem. Phys., 49 (1968), 2770-2774",
    "M Kotlarchyk and S-H Chen, J. Chem. Phys., 79 (1983) 2461-2469",
  },
  tests = {
    { q = 0.001586, I = 0.818729280071 },
    { q = 0.063146, I = 1.19913252942 },
    { q = 0.46023, I = 0.957685019294 },
  },
}
