---@type halo.ModelTable
return {
  title = "Porod's law for sharp interfaces",
  help = [[
I = q^-4
For a surface S per volume in 1/Ang, scale is 2e-4 pi S contrast^2.]],
  parameters = {},
  references = {
    "G Porod. Kolloid Zeit. 124 (1951) 83",
    "L A Feigin, D I Svergun, G W Taylor. Structure Analysis by Small-Angle X-ray and Neutron Scattering. "
      .. "Springer. (1987)",
  },
  tests = {
    { q = 0.0013173, I = 332094155618 },
    { q = 0.06912, I = 43811.1932752 },
    { q = 0.49495, I = 16.6630572193 },
  },
}
