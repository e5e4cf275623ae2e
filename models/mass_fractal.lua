---@type halo.ModelTable
return {
  title = "A mass fractal of spheres, with contrast and volume left to the scale",
  help = [[
With n = fractal_dim_mass - 1 and x = q cutoff_length,
I = (3 j1(q radius)/(q radius))^2 Gamma(n) cutoff_length^n sin(n atan x)/(q (1 + x^2)^(n/2))]],
  parameters = {
    { "radius", "Ang", 10, { 0, inf }, "plain", "radius of a sphere" },
    { "fractal_dim_mass", "", 1.9, { 1, 6 }, "plain", "mass fractal dimension", fit = { 1.2, 2.9 } },
    { "cutoff_length", "Ang", 100, { 0, inf }, "plain", "size of a cluster" },
  },
  requires = "fractal_dim_mass >= 1",
  constants = 4,
  references = {
    "D Mildner and P Hall, J. Phys. D: Appl. Phys., 19 (1986) 1535-1545 Equation(9)",
  },
  tests = {
    { q = 0.0011388, I = 5996.78995363 },
    { q = 0.059501, I = 199.568339906 },
    { q = 0.45325, I = 0.000146790350711 },
  },
}
