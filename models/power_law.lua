---@type halo.ModelTable
return {
  title = "A power of q",
  help = [[
I = q^-power]],
  parameters = {
    { "power", "", 4, { -inf, inf }, "plain", "exponent, positive for a falling curve", fit = { 1, 4.5 } },
  },
  tests = {
    { q = 0.0010855, I = 720245724373 },
    { q = 0.078065, I = 26926.1675453 },
    { q = 0.45952, I = 22.4275754866 },
  },
}
