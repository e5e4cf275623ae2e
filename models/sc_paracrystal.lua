---@type halo.ModelTable
return {
  title = "Spheres on a simple cubic lattice with paracrystalline disorder",
  help = [[
I is that of the spheres, times their packing fraction and Z = prod_k (1 - E^2)/(1 - 2 E cos(a s_k) + E^2).
E = exp(-(d_factor dnn)^2 sum_k s_k^2/2), and s = (qa, qb, qc) with a = dnn.
I has no limit at q = 0: in 1D it grows as 1/q^2, and in 2D it depends on the direction. So mask that pixel.
The 1D average of a very sharp lattice (d_factor under 0.001) may not be found.]],
  parameters = {
    { "dnn", "Ang", 220, { 0, inf }, "plain", "distance between nearest neighbours" },
    { "d_factor", "", 0.06, { -inf, inf }, "plain", "spread of that distance, as a share of it", fit = { 0.03, 0.2 } },
    { "radius", "Ang", 40, { 0, inf }, "volume", "radius of a sphere" },
    { "sld", "1e-6/Ang^2", 3, { 0, inf }, "sld", "scattering length density of the spheres" },
    { "sld_solvent", "1e-6/Ang^2", 6.3, { 0, inf }, "sld", "scattering length density of the solvent" },
    { "theta", "degrees", 0, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 0, { -360, 360 }, "orientation", "rotation about the c axis" },
  },
  requires = "dnn > 0",
  intensity_factors = { "lattice", "spheres" },
  own_average = true,
  needs_f64 = true,
  references = {
    "H Matsuoka et al., Phys. Rev. B, 36 (1987) 1754-1765",
    "H Matsuoka et al., Phys. Rev. B, 41 (1990) 3854-3856",
  },
  tests = {
    -- As q goes to 0, six crossings of ridges leave a mean Z of 6 pi (d_factor/(q dnn))^2.
    { q = 1e-9, I = 1.03051725e+13 },
    { q = 0.029266, I = 15.4768961277 },
    { q = 0.22994, I = 0.00922490254613 },
    {
      qx = -0.020834, qy = 0.039164,
      I = 0.0265944887487,
      pars = {
        d_factor = 0.1231, dnn = 240.7, phi = 121.7, psi = -147, radius = 39.78, scale = 0.03401, sld = 4.483,
        sld_solvent = 6.565, theta = 10.4,
      },
    },
    {
      q = 0.092363,
      I = 0.00441708073856,
      pars = {
        d_factor = 0.03849, dnn = 206.2, radius = 48.21, sld = 6.974, sld_solvent = 1.078,
      },
    },
  },
}
