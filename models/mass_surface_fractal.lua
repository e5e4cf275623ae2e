---@type halo.ModelTable
return {
  title = "A mass fractal of particles with fractal surfaces",
  help = [[
With m = fractal_dim_mass and n = 6 - m - fractal_dim_surf,
I = (1 + 2 (q rg_cluster)^2/(3 m))^(-m/2) (1 + 2 (q rg_primary)^2/(3 n))^(-n/2)]],
  parameters = {
    { "fractal_dim_mass", "", 1.8, { 0, 6 }, "plain", "mass fractal dimension of a cluster", fit = { 1.2, 2.9 } },
    { "fractal_dim_surf", "", 2.3, { 0, 6 }, "plain", "surface fractal dimension of a particle", fit = { 2, 3 } },
    { "rg_cluster", "Ang", 4000, { 0, inf }, "plain", "radius of gyration of a cluster" },
    { "rg_primary", "Ang", 86.7, { 0, inf }, "plain", "radius of gyration of a particle" },
  },
  requires = "fractal_dim_mass + fractal_dim_surf <= 6",
  references = {
    "P Schmidt, J Appl. Cryst., 24 (1991) 414-435 Equation(19)",
    "A J Hurd, D W Schaefer, J E Martin, Phys. Rev. A, 35 (1987) 2361-2364 Equation(2)",
  },
  tests = {
    { q = 0.00011893, I = 0.930087403205 },
    { q = 0.023204, I = 0.000303208983344 },
    { q = 0.26596, I = 6.03057654349e-08 },
  },
}
