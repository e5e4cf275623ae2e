---@type halo.ModelTable
return {
  title = "A closed rectangular box whose walls have no thickness",
  help = [[
F is (sld - sld_solvent) times the transform of the surface, and I is divided by its area, so
scale holds the thickness of the walls in Ang. Under a structure factor, volfraction is multiplied
by the volume over that area, which is a length. This looks like a mistake in sasmodels, and is
kept so that fitted parameters carry over.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the walls" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "length_a", "Ang", 35, { 0, inf }, "volume", "side along a" },
    { "b2a_ratio", "Ang", 1, { 0, inf }, "volume", "side along b, over length_a", fit = { 0.2, 5 } },
    { "c2a_ratio", "Ang", 1, { 0, inf }, "volume", "side along c, over length_a", fit = { 0.1, 20 } },
  },
  stretch = { length_a = "1 + b2a_ratio + c2a_ratio", b2a_ratio = "length_a", c2a_ratio = "length_a" },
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
    { q = 0.0027, I = 20.620555328 },
    { q = 0.12471, I = 0.373538566443 },
    { q = 0.3993, I = 0.166633140433 },
  },
}
