---@type halo.ModelTable
return {
  title = "Guinier's law for low q",
  help = [[
I = exp(-q^2 rg |rg|/3)
A negative rg stands for a negative square, which mixed contrasts can give.]],
  parameters = {
    { "rg", "Ang", 60, { -inf, inf }, "plain", "radius of gyration" },
  },
  references = {
    "A Guinier and G Fournet, Small-Angle Scattering of X-Rays, John Wiley & Sons, New York (1955)",
  },
  tests = {
    { q = 0.0010599, I = 0.99865284262 },
    { q = 0.0162, I = 0.72984142096 },
    { q = 0.05957, I = 0.0141463041475 },
  },
}
