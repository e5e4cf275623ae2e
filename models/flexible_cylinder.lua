---@type halo.ModelTable
return {
  title = "A wormlike chain with a circular section",
  help = [[
I = 1e-4 (sld - sld_solvent)^2 pi radius^2 length (2 J1(q radius)/(q radius))^2 S
S is Pedersen and Schurtenberger's fit to simulated chains with excluded volume. It changes form at
4 and at 10 Kuhn lengths, and does not hold for a chain much shorter than one. It has a step of
0.1% at q Rg = 0.088, so resolution across that q needs a tolerance of 1e-4.
Dispersion averages I, with no weighting by volume.]],
  parameters = {
    { "length", "Ang", 1000, { 0, inf }, "volume", "contour length" },
    { "kuhn_length", "Ang", 100, { 0, inf }, "volume", "Kuhn length, twice the persistence length" },
    { "radius", "Ang", 20, { 0, inf }, "volume", "radius of the section" },
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the chain" },
    { "sld_solvent", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { length = "about 0", kuhn_length = "about 0", radius = 2 },
  requires = "kuhn_length > 0",
  constants = 6,
  references = {
    "J S Pedersen and P Schurtenberger. Scattering functions of semiflexible polymers with and without excluded "
      .. "volume effects. Macromolecules, 29 (1996) 7602-7612",
    "W R Chen, P D Butler and L J Magid, Incorporating Intermicellar Interactions in the Fitting of SANS Data "
      .. "from Cationic Wormlike Micelles. Langmuir, 22(15) 2006 6539-6548",
  },
  tests = {
    { q = 0.0014195, I = 3490.09791475 },
    { q = 0.06287, I = 124.531730215 },
    { q = 0.49389, I = 0.0050208897523 },
  },
}
