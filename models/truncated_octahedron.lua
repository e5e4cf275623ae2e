---@type halo.ModelTable
return {
  title = "An octahedron with its six corners cut off",
  help = [[
The corners lie on the a, b and c axes, and each is cut square to its axis. A truncation of 0
leaves the octahedron whole, and 0.5 makes a cuboctahedron.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 126, { -inf, inf }, "sld", "scattering length density of the particle" },
    { "sld_solvent", "1e-6/Ang^2", 9.4, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius_a", "Ang", 400, { 0, inf }, "volume", "from the centre to the uncut corner on a" },
    { "b2a_ratio", "", 1, { 0, inf }, "volume", "the same on b, over radius_a", fit = false },
    { "c2a_ratio", "", 1, { 0, inf }, "volume", "the same on c, over radius_a", fit = false },
    { "truncation", "", 0, { 0, 0.5 }, "volume", "fraction of those distances that is cut off", fit = { 0, 0.5 } },
    { "theta", "degrees", 0, { -360, 360 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = {
    radius_a = "2, 2 * b2a_ratio, 2 * c2a_ratio", b2a_ratio = "2 * radius_a",
    c2a_ratio = "2 * radius_a", truncation = "about 2 * radius_a",
  },
  requires = "truncation from 0 to 0.5",
  references = {
    "X Li et al., J. Appl. Cryst., 44 (2011) 545-557",
    "B Croset, J. Appl. Cryst., 50 (2017) 1245-1255",
    "J Wuttke, J. Appl. Cryst., 54 (2021) 580-587",
  },
  tests = {
    { q = 0.002637, I = 103722039.99 },
    { q = 0.06213, I = 12226.254069 },
    { q = 0.19537, I = 105.752209666 },
  },
}
