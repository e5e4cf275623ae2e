---@type halo.ModelTable
return {
  title = "A rectangular box, given by one side and two ratios",
  help = [[
F is that of parallelepiped. Dispersion of length_a changes the size of the box and keeps its shape.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the box" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "length_a", "Ang", 35, { 0, inf }, "volume", "side along a" },
    { "b2a_ratio", "", 1, { 0, inf }, "volume", "side along b, over length_a", fit = { 1, 15 } },
    { "c2a_ratio", "", 1, { 0, inf }, "volume", "side along c, over length_a", fit = { 1, 60 } },
    { "theta", "degrees", 0, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = { length_a = "1 + b2a_ratio + c2a_ratio", b2a_ratio = "length_a", c2a_ratio = "length_a" },
  factors = { "side_a", "side_b", "side_c" },
  radius_modes = {
    "equivalent cylinder excluded volume",
    "equivalent volume sphere",
    "half length_a",
    "half length_b",
    "half length_c",
    "equivalent circular cross-section",
    "half ab diagonal",
    "half diagonal",
  },
  references = {
    "P Mittelbach and G Porod, Acta Physica Austriaca, 14 (1961) 185-211",
    "R Nayuk and K Huber, Z. Phys. Chem., 226 (2012) 837-854",
    "L Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0023081, I = 120.370393889 },
    { q = 0.099482, I = 40.8370987531 },
    { q = 0.38752, I = 0.0527891545532 },
  },
}
