---@type halo.ModelTable
return {
  title = "A rectangular box with a slab on each face",
  help = [[
Opposite slabs are alike. Each covers only its face of the core, so the edges are left to the
solvent. Radius mode 1 counts each pair of slabs once, not twice, as sasmodels does, so that
fitted parameters carry over.]],
  parameters = {
    { "sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_a", "1e-6/Ang^2", 2, { -inf, inf }, "sld", "scattering length density of the slabs across a", fit = false },
    { "sld_b", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the slabs across b" },
    { "sld_c", "1e-6/Ang^2", 2, { -inf, inf }, "sld", "scattering length density of the slabs across c", fit = false },
    { "sld_solvent", "1e-6/Ang^2", 6, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "length_a", "Ang", 35, { 0, inf }, "volume", "side of the core along a" },
    { "length_b", "Ang", 75, { 0, inf }, "volume", "side of the core along b" },
    { "length_c", "Ang", 400, { 0, inf }, "volume", "side of the core along c" },
    { "thick_rim_a", "Ang", 10, { 0, inf }, "volume", "thickness of each slab across a" },
    { "thick_rim_b", "Ang", 10, { 0, inf }, "volume", "thickness of each slab across b" },
    { "thick_rim_c", "Ang", 10, { 0, inf }, "volume", "thickness of each slab across c" },
    { "theta", "degrees", 0, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = { length_a = 1, length_b = 1, length_c = 1, thick_rim_a = 2, thick_rim_b = 2, thick_rim_c = 2 },
  factors = { "side_a", "side_b", "side_c" },
  terms = 3,
  radius_modes = {
    "equivalent cylinder excluded volume",
    "equivalent volume sphere",
    "half outer length_a",
    "half outer length_b",
    "half outer length_c",
    "equivalent circular cross-section",
    "half outer ab diagonal",
    "half outer diagonal",
  },
  references = {
    "P Mittelbach and G Porod, Acta Physica Austriaca, 14 (1961) 185-211",
    "D Singh, thesis, Johns Hopkins University (2009) 223-225",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0024921, I = 3468.59752444 },
    { q = 0.10382, I = 5.43323397149 },
    { q = 0.41015, I = 0.0200735648326 },
  },
}
