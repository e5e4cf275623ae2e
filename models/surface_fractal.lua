---@type halo.ModelTable
return {
  title = "A fractal surface, with contrast and volume left to the scale",
  help = [[
With n = 5 - fractal_dim_surf and x = q cutoff_length,
I = -(3 j1(q radius)/(q radius))^2 Gamma(n) cutoff_length^n sin(n atan x)/(q (1 + x^2)^(n/2)),
or 0 where that is negative. It holds for 5/((3 - fractal_dim_surf) cutoff_length) < q < 1/radius.
Resolution across the corner where it leaves 0 may need a tolerance of 1e-4.]],
  parameters = {
    { "radius", "Ang", 10, { 0, inf }, "plain", "radius of the smallest feature" },
    { "fractal_dim_surf", "", 2, { 1, 3 }, "plain", "surface fractal dimension", fit = { 2, 2.95 } },
    { "cutoff_length", "Ang", 500, { 0, inf }, "plain", "size of the largest feature" },
  },
  constants = 4,
  references = {
    "D Mildner and P Hall, J. Phys. D: Appl. Phys., 19 (1986) 1535-1545",
  },
  tests = {
    { q = 0.025843, I = 4267735.00632 },
    { q = 0.11549, I = 8549.0899784 },
    { q = 0.24604, I = 142.908163261 },
  },
}
