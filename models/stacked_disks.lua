---@type halo.ModelTable
return {
  title = "A stack of discs, each a core between two layers",
  help = [[
|F|^2 = n F1^2 (1 + 2 sum over 0 < k < n of (1 - k/n) cos(k qc D) exp(-k (qc D sigma_d)^2/2))
F1 is the amplitude of one disc, n is n_stacking, and the spacing D is thick_core + 2 thick_layer.
sigma_d is a fraction of D; its units are as sasmodels lists them.]],
  parameters = {
    { "thick_core", "Ang", 10, { 0, inf }, "volume", "thickness of a disc's core" },
    { "thick_layer", "Ang", 10, { 0, inf }, "volume", "thickness of the layer on each face" },
    { "radius", "Ang", 15, { 0, inf }, "volume", "radius of the discs" },
    { "n_stacking", "", 1, { 1, inf }, "volume", "number of discs", whole = true },
    { "sigma_d", "Ang", 0, { 0, inf }, "plain", "standard deviation of the spacing, over the spacing" },
    { "sld_core", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_layer", "1e-6/Ang^2", 0, { -inf, inf }, "sld", "scattering length density of the layers" },
    { "sld_solvent", "1e-6/Ang^2", 5, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "theta", "degrees", 0, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
  },
  stretch = { thick_core = "about n_stacking", thick_layer = "about 2 * n_stacking", radius = 2 },
  requires = "n_stacking <= 1e9",
  intensity_factors = { "radial", "axial" },
  references = {
    "O Kratky and G Porod, J. Colloid Science, 4, (1949) 35",
    "S R Kline, J Appl. Cryst., 39 (2006) 895",
    "J S Higgins and H C Benoit, Polymers and Neutron Scattering, Clarendon, Oxford, 1994",
    "A Guinier and G Fournet, Small-Angle Scattering of X-Rays, John Wiley and Sons, New York, 1955",
  },
  tests = {
    { q = 0.0020553, I = 28.5014541481 },
    { q = 0.091578, I = 15.3962151569 },
    { q = 0.38797, I = 0.267677933691 },
  },
}
