---@type halo.ModelTable
return {
  title = "Core-shell defects in a ferromagnet near saturation, with a polarised beam",
  help = [[
The magnetisation answers, to first order, the defect's own magnetisation and an anisotropy field in its core,
which points at random across the applied field. The susceptibility is p = Ms/(Hi + 80 pi A q^2/Ms).
I sums the four spin channels. The 1D curve is the mean round the detector, not over all directions of q.
That mean is not finite where 8 pi D p q/Ms^2 is so far above 1 that the saturated state is unstable.]],
  parameters = {
    { "radius", "Ang", 50, { 0, inf }, "volume", "radius of the core" },
    { "thickness", "Ang", 40, { 0, inf }, "volume", "thickness of the shell" },
    { "nuc_sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "plain", "nuclear SLD of the core" },
    { "nuc_sld_shell", "1e-6/Ang^2", 1.7, { -inf, inf }, "plain", "nuclear SLD of the shell" },
    { "nuc_sld_solvent", "1e-6/Ang^2", 6.4, { -inf, inf }, "plain", "nuclear SLD of the matrix" },
    { "mag_sld_core", "1e-6/Ang^2", 1, { -inf, inf }, "plain", "magnetic SLD of the core" },
    { "mag_sld_shell", "1e-6/Ang^2", 1.7, { -inf, inf }, "plain", "magnetic SLD of the shell" },
    { "mag_sld_solvent", "1e-6/Ang^2", 3, { -inf, inf }, "plain", "magnetic SLD of the matrix" },
    { "hk_sld_core", "1e-6/Ang^2", 1, { 0, inf }, "plain", "anisotropy field of the core, as an SLD" },
    { "Hi", "T", 2, { 0, inf }, "plain", "internal field" },
    { "Ms", "T", 1, { 0, inf }, "plain", "saturation magnetisation" },
    { "A", "pJ/m", 10, { 0, inf }, "plain", "exchange stiffness" },
    { "D", "mJ/m^2", 0, { 0, inf }, "plain", "Dzyaloshinskii-Moriya constant" },
    { "up_i", "", 0.5, { 0, 1 }, "plain", "share of spin up before the sample" },
    { "up_f", "", 0.5, { 0, 1 }, "plain", "share of spin up after the sample" },
    { "alpha", "", 90, { 0, 180 }, "plain", "angle from the beam to the field, in degrees" },
    { "beta", "", 0, { 0, 360 }, "plain", "rotation of the field about the beam, in degrees" },
  },
  stretch = { radius = 2, thickness = 2 },
  requires = "up_i and up_f from 0 to 1",
  intensity_factors = { "particle", "response" },
  terms = 4,
  needs_f64 = true,
  references = {
    "A. Arrott, J. Appl. Phys. 34, 1108 (1963)",
    "J. Weissmueller et al., Phys. Rev. B 63, 214414 (2001)",
    "J.-P. Bick et al., Appl. Phys. Lett. 102, 022415 (2013)",
    "A. Michels et al., Phys. Rev. B 82, 024433 (2010)",
    "A. Michels, J. Phys.: Condens. Matter 26, 383201 (2014)",
    "A. Michels et al., Phys. Rev. B 94, 054424 (2016)",
    "D. Honecker, L. Fernandez Barguin, and P. Bender, Phys. Rev. B 101, 134401 (2020)",
  },
  tests = {
    { q = 0.0024757, I = 7400.09141805 },
    { q = 0.37777, I = 0.0282882026338 },
    {
      q = 0.064093,
      I = 0.0872397349915,
      pars = {
        A = 13.01, D = 1.436, Hi = 1.682, Ms = 1.093, alpha = 151.9, beta = 132.1, hk_sld_core = 0.6276,
        mag_sld_core = 1.395, mag_sld_shell = 2.56, mag_sld_solvent = 3.432, nuc_sld_core = 0.7866,
        nuc_sld_shell = 1.488, nuc_sld_solvent = 5.386, radius = 45.15, scale = 0.01435, thickness = 44.48,
        up_f = 0.03745, up_i = 0.7961,
      },
    },
    {
      qx = -0.015722, qy = 0.014642,
      I = 5586.58883233,
      pars = {
        A = 9.036, D = 1.927, Hi = 0.3687, Ms = 0.7776, alpha = 72.47, beta = 119.5, hk_sld_core = 0.9643,
        mag_sld_core = 0.8602, mag_sld_shell = 1.225, mag_sld_solvent = 4.329, nuc_sld_core = 1.101,
        nuc_sld_shell = 1.674, nuc_sld_solvent = 7.194, radius = 38.36, thickness = 45.16, up_f = 0.5, up_i = 0.5,
      },
    },
  },
}
