---@type halo.ModelTable
return {
  title = "A rectangular box",
  help = [[
F = (sld - sld_solvent) V sinc(qa length_a/2) sinc(qb length_b/2) sinc(qc length_c/2)]],
  parameters = {
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the box" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "length_a", "Ang", 35, { 0, inf }, "volume", "side along a" },
    { "length_b", "Ang", 75, { 0, inf }, "volume", "side along b" },
    { "length_c", "Ang", 400, { 0, inf }, "volume", "side along c" },
    { "theta", "degrees", 60, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = { length_a = 1, length_b = 1, length_c = 1 },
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
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0024725, I = 918.739574051 },
    { q = 0.10191, I = 6.71499893647 },
    { q = 0.37527, I = 0.0174928455333 },
  },
}
