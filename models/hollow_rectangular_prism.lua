---@type halo.ModelTable
return {
  title = "A closed rectangular box whose walls have one thickness",
  help = [[
F is that of the outer box less that of the cavity, which holds solvent. The three sides are
outer ones, so thickness should be at most half the shortest. scale is the volume fraction of
the walls.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the walls" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "length_a", "Ang", 35, { 0, inf }, "volume", "outer side along a" },
    { "b2a_ratio", "Ang", 1, { 0, inf }, "volume", "outer side along b, over length_a", fit = { 0.2, 5 } },
    { "c2a_ratio", "Ang", 1, { 0, inf }, "volume", "outer side along c, over length_a", fit = { 0.1, 20 } },
    { "thickness", "Ang", 1, { 0, inf }, "volume", "thickness of the walls" },
    { "theta", "degrees", 0, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = {
    length_a = "1 + b2a_ratio + c2a_ratio", b2a_ratio = "length_a",
    c2a_ratio = "length_a", thickness = 3.47,
  },
  factors = { "section", "axial" },
  terms = 2,
  radius_modes = {
    "equivalent cylinder excluded volume",
    "equivalent outer volume sphere",
    "half length_a",
    "half length_b",
    "half length_c",
    "equivalent outer circular cross-section",
    "half ab diagonal",
    "half diagonal",
  },
  references = {
    "R Nayuk and K Huber, Z. Phys. Chem., 226 (2012) 837-854",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0021614, I = 19.4742076455 },
    { q = 0.12398, I = 0.551668385887 },
    { q = 0.3746, I = 0.217045234472 },
  },
}
