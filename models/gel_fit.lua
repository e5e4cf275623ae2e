---@type halo.ModelTable
return {
  title = "A gel, as a Guinier term and a fractal mesh",
  help = [[
With D = fractal_dim,
I = guinier_scale exp(-(q rg)^2/3) + lorentz_scale/(1 + (D + 1) (q cor_length)^2/3)^(D/2)]],
  parameters = {
    { "guinier_scale", "cm^-1", 1.7, { -inf, inf }, "plain", "height of the Guinier term", fit = "amplitude" },
    { "lorentz_scale", "cm^-1", 3.5, { -inf, inf }, "plain", "height of the term for the mesh", fit = "amplitude" },
    { "rg", "Ang", 104, { 2, inf }, "plain", "radius of gyration of the dense regions" },
    { "fractal_dim", "", 2, { 0, inf }, "plain", "fractal dimension of the chains", fit = { 1, 4 } },
    { "cor_length", "Ang", 16, { 0, inf }, "plain", "correlation length of the chains" },
  },
  references = {
    "Mitsuhiro Shibayama, Toyoichi Tanaka, Charles C Han, J. Chem. Phys. 1992, 97 (9), 6829-6841. DOI: "
      .. "10.1063/1.463637",
    "Simon Mallam, Ferenc Horkay, Anne-Marie Hecht, Adrian R Rennie, Erik Geissler, Macromolecules 1991, 24, "
      .. "543-548. DOI: 10.1021/MA00002A031",
  },
  tests = {
    { q = 0.0014612, I = 5.1850520253 },
    { q = 0.07431, I = 1.45010046335 },
    { q = 0.48202, I = 0.057870485401 },
  },
}
