---@type halo.ModelTable
return {
  title = "A star of equal Gaussian chains",
  help = [[
I = 2 (v - 1 + exp(-v) + (f - 1) (1 - exp(-v))^2/2)/(f v^2)
f = arms, and v = q^2 rg_squared f/(3 f - 2).]],
  parameters = {
    { "rg_squared", "Ang^2", 100, { 0, inf }, "plain", "square of the whole star's radius of gyration" },
    { "arms", "", 3, { 1, 6 }, "plain", "number of arms", whole = true },
  },
  requires = "arms >= 1",
  references = {
    "H Benoit J. Polymer Science, 11, 507-510 (1953)",
    "D Richter, B. Farago, J. S. Huang, L. J. Fetters, B Ewen Macromolecules, 22, 468-472 (1989)",
  },
  tests = {
    { q = 0.0015487, I = 0.999920055346 },
    { q = 0.075355, I = 0.833106218054 },
    { q = 0.46229, I = 0.072786617483 },
  },
}
