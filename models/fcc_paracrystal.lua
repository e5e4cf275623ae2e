---@type halo.ModelTable
return {
  title = "Spheres on a face-centred cubic lattice with paracrystalline disorder",
  help = [[
I is that of the spheres, times their packing fraction and Z = prod_k (1 - E^2)/(1 - 2 E cos(a s_k) + E^2).
E = exp(-(d_factor dnn)^2 sum_k s_k^2/2), and a = sqrt(2) dnn.
s = (qb + qc, qc + qa, qa + qb)/2
As in sasmodels, E has the sum of s_k^2 where the papers have q^2, so the disorder is not isotropic.
I has no limit at q = 0: in 1D it grows as 1/q^2, and in 2D it depends on the direction. So mask that pixel.
The 1D average of a very sharp lattice (d_factor under 0.001) may not be found.]],
  parameters = {
    { "dnn", "Ang", 220, { -inf, inf }, "plain", "distance between nearest neighbours" },
    { "d_factor", "", 0.06, { -inf, inf }, "plain", "spread of that distance, as a share of it", fit = { 0.03, 0.2 } },
    { "radius", "Ang", 40, { 0, inf }, "volume", "radius of a sphere" },
    { "sld", "1e-6/Ang^2", 4, { -inf, inf }, "sld", "scattering length density of the spheres" },
    { "sld_solvent", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "theta", "degrees", 60, { -180, 180 }, "orientation", "angle from the beam to the c axis" },
    { "phi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the beam" },
    { "psi", "degrees", 60, { -360, 360 }, "orientation", "rotation about the c axis" },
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
    { q = 0.029096, I = 0.193065568958 },
    { q = 0.23297, I = 0.010508416768 },
    {
      qx = 0.038176, qy = -0.032482,
      I = 0.00172790337161,
      pars = {
        d_factor = 0.07832, dnn = 219, phi = 160.5, psi = 119.9, radius = 38.94, scale = 0.06221, sld = 4.514,
        sld_solvent = 1.567, theta = 152.9,
      },
    },
    {
      q = 0.0080812,
      I = 0.0299634818613,
      pars = {
        d_factor = 0.08687, dnn = 253, radius = 31.02, sld = 6.539, sld_solvent = 3.556,
      },
    },
  },
}
