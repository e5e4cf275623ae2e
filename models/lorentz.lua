---@type halo.ModelTable
return {
  title = "The Ornstein-Zernike function",
  help = [[
I = 1/(1 + (q cor_length)^2)]],
  parameters = {
    { "cor_length", "Ang", 50, { 0, inf }, "plain", "screening length" },
  },
  references = {
    "L.S. Ornstein and F. Zernike, Proc. Acad. Sci. Amsterdam 17, 793 (1914), and Z. Phys. 19, 134 (1918), and "
      .. "27, 761 (1926)",
  },
  tests = {
    { q = 0.00153, I = 0.994181799563 },
    { q = 0.077823, I = 0.0619538446339 },
    { q = 0.47702, I = 0.00175478556037 },
  },
}
