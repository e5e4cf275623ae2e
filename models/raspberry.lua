---@type halo.ModelTable
return {
  title = "A large sphere with small ones on its surface",
  help = [[
The small spheres are centred at radius_lg + penetration radius_sm, in random directions. Those that
are not bound scatter on their own. Dispersion averages I, with no weighting by volume.
As in sasmodels, both contrasts are taken without their signs, and the outer effective radius is
radius_lg + 2 radius_sm - penetration, although penetration is not a length.]],
  parameters = {
    { "sld_lg", "1e-6/Ang^2", -0.4, { -inf, inf }, "sld", "scattering length density of the large spheres" },
    { "sld_sm", "1e-6/Ang^2", 3.5, { -inf, inf }, "sld", "scattering length density of the small spheres" },
    { "sld_solvent", "1e-6/Ang^2", 6.36, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "volfraction_lg", "", 0.05, { -inf, inf }, "plain", "volume fraction of the large spheres" },
    { "volfraction_sm", "", 0.005, { -inf, inf }, "plain", "volume fraction of the small spheres",
      fit = { 0.001, 0.05 } },
    { "surface_fraction", "", 0.4, { -inf, inf }, "plain", "share of the small spheres that are bound" },
    { "radius_lg", "Ang", 5000, { 0, inf }, "volume", "radius of a large sphere" },
    { "radius_sm", "Ang", 100, { 0, inf }, "volume", "radius of a small sphere" },
    { "penetration", "Ang", 0, { -1, 1 }, "volume", "height of a small sphere's centre, over its radius" },
  },
  stretch = { radius_lg = 2, radius_sm = "2 + 2 * penetration", penetration = "2 * radius_sm" },
  radius_modes = {
    "radius_large",
    "radius_outer",
  },
  needs_f64 = true,
  references = {
    "K Larson-Smith, A Jackson, and D C Pozzo, Small angle scattering model for Pickering emulsions and raspberry"
      .. " particles, Journal of Colloid and Interface Science, 343(1) (2010) 36-41",
  },
  tests = {
    { q = 0.00012645, I = 110325215.781 },
    { q = 0.010661, I = 148.682206479 },
    { q = 0.093598, I = 0.0419136181312 },
  },
}
