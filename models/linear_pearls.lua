---@type halo.ModelTable
return {
  title = "Equal spheres in a straight row",
  help = [[
I = 1e-4 F^2/V (1 + 2 sum over k < N of (1 - k/N) sinc(k q (edge_sep + 2 radius))),
where N = num_pearls, and F and V are those of one sphere.]],
  parameters = {
    { "radius", "Ang", 80, { 0, inf }, "plain", "radius of a pearl" },
    { "edge_sep", "Ang", 350, { 0, inf }, "plain", "gap between two pearls" },
    { "num_pearls", "", 3, { 1, inf }, "plain", "number of pearls", whole = true },
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the pearls" },
    { "sld_solvent", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  requires = "1 <= num_pearls <= 1e5",
  references = {
    "A V Dobrynin, M Rubinstein and S P Obukhov, Macromol., 29 (1996) 2974-2979",
  },
  tests = {
    { q = 0.001278, I = 16437.2652013 },
    { q = 0.063186, I = 23.5551066146 },
    { q = 0.46273, I = 0.0181879187155 },
  },
}
