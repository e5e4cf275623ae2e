---@type halo.ModelTable
return {
  title = "Spheres on a body-centred cubic lattice with paracrystalline disorder",
  help = [[
I is that of the spheres, times their packing fraction and Z = prod_k (1 - E^2)/(1 - 2 E cos(a s_k) + E^2).
E = exp(-(d_factor dnn)^2 sum_k s_k^2/2), and a = 2 dnn/sqrt(3).
s = (qb + qc - qa, qc + qa - qb, qa + qb - qc)/2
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
    { q = 0.025674, I = 0.119618181466 },
    { q = 0.22066, I = 0.00923175857396 },
    {
      qx = -0.022431, qy = 0.037012,
      I = 0.257502678754,
      pars = {
        d_factor = 0.08163, dnn = 263.3, phi = -6.359, psi = -27.77, radius = 34.55, scale = 0.02452, sld = 3.976,
        sld_solvent = 0.432, theta = 32.91,
      },
    },
    {
      q = 0.10485,
      I = 0.0311412130252,
      pars = {
        d_factor = 0.04317, dnn = 200.7, radius = 34.71, sld = 3.518, sld_solvent = 1.966,
      },
    },
  },
}
