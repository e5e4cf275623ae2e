---@type halo.ModelTable
return {
  title = "Spheres that are freely jointed by thin rods",
  help = [[
F^2 sums the pairs of pearls, the pairs of strings, and each pearl with each string. A string
scatters as a line: its diameter sets only its volume.]],
  parameters = {
    { "radius", "Ang", 80, { 0, inf }, "volume", "radius of a pearl" },
    { "edge_sep", "Ang", 350, { 0, inf }, "volume", "length of a string" },
    { "thick_string", "Ang", 2.5, { 0, inf }, "volume", "diameter of a string", fit = false },
    { "num_pearls", "none", 3, { 1, inf }, "volume", "number of pearls", whole = true },
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the pearls" },
    { "sld_string", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the strings", fit = false },
    { "sld_solvent", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { radius = "about 2 * num_pearls", edge_sep = "num_pearls", thick_string = "about 0" },
  requires = "thick_string < radius and 1 <= num_pearls <= 1e9",
  radius_modes = {
    "equivalent volume sphere",
  },
  references = {
    "R Schweins and K Huber, Particle Scattering Factor of Pearl Necklace Chains, Macromol. Symp. 211 (2004) "
      .. "25-42 2004",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0016259, I = 16297.5819005 },
    { q = 0.061933, I = 17.20279291 },
    { q = 0.45333, I = 0.00089856797988 },
  },
}
