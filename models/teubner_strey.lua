---@type halo.ModelTable
return {
  title = "A microemulsion",
  help = [[
The correlation function is exp(-r/xi) sinc(k r), with k = 2 pi/d. For f = volfraction_a,
I = 8e-4 pi f (1 - f) (sld_a - sld_b)^2 xi^3/((1 + xi^2 (q - k)^2) (1 + xi^2 (q + k)^2))]],
  parameters = {
    { "volfraction_a", "", 0.5, { 0, 1 }, "plain", "volume fraction of phase a" },
    { "sld_a", "1e-6/Ang^2", 0.3, { -inf, inf }, "sld", "scattering length density of phase a" },
    { "sld_b", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of phase b" },
    { "d", "Ang", 100, { 0, inf }, "plain", "period of the domains" },
    { "xi", "Ang", 30, { 0, inf }, "plain", "correlation length" },
  },
  references = {
    "M Teubner, R Strey, J. Chem. Phys., 87 (1987) 3195",
    "K V Schubert, R Strey, S R Kline and E W Kaler, J. Chem. Phys., 101 (1994) 5343",
    "H Endo, M Mihailescu, M. Monkenbusch, J Allgaier, G Gompper, D Richter, B Jakobs, T Sottmann, R Strey, and I"
      .. " Grillo, J. Chem. Phys., 115 (2001), 580",
  },
  tests = {
    { q = 0.0015415, I = 29.4760022597 },
    { q = 0.07883, I = 26.0415455822 },
    { q = 0.48141, I = 0.0143831029186 },
  },
}
