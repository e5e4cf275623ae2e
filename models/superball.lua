---@type halo.ModelTable
return {
  title = "A cube with rounded edges",
  help = [[
The shape is |x|^2p + |y|^2p + |z|^2p <= (length_a/2)^2p, where p is exponent_p. It is an
octahedron at p = 1/2 and a sphere at p = 1, and tends to a cube as p grows. Radius mode 1 is
sqrt(2/3) of the radius of gyration, as in sasmodels, so that fitted parameters carry over.
From q length_a of about 5000 it is not computed, and raises an error.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the particle" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "length_a", "Ang", 50, { 0, inf }, "volume", "length along each of a, b and c" },
    { "exponent_p", "", 2.5, { 0, inf }, "volume", "1 for a sphere, and large for a cube", fit = { 1, 5 } },
    { "theta", "degrees", 0, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  stretch = { length_a = 1.74, exponent_p = "about 0.2 * length_a" },
  requires = "exponent_p > 0",
  radius_modes = {
    "radius of gyration",
    "equivalent volume sphere",
    "half length_a",
  },
  references = {
    "E Wetterskog et al., Nanoscale, 8 (2016) 15571",
    "D Dresen et al., J. Phys. Chem. C (2021), doi:10.1021/acs.jpcc.1c06082",
  },
  tests = {
    { q = 0.0046337, I = 97.0796899939 },
    { q = 0.088728, I = 19.7090445236 },
    { q = 0.2485, I = 0.08831231751 },
  },
}
