---@type halo.ModelTable
return {
  title = "Stacks of sheets whose spacings vary independently",
  help = [[
I = 2e-4 pi ((sld - sld_solvent) sinc(q thickness/2)/q)^2 Z. With N = Nlayers and d = d_spacing,
Z = 1 + 2 sum over k < N of (1 - k/N) cos(k q d) exp(-k (q d sigma_d)^2/2), linear between whole N.
As in sasmodels, I lacks the factor of thickness that would make scale a volume fraction, and
sigma_d is relative in spite of its units.]],
  parameters = {
    { "thickness", "Ang", 33, { 0, inf }, "volume", "thickness of a sheet" },
    { "Nlayers", "", 20, { 1, inf }, "plain", "number of sheets in a stack", fit = { 2, 40 } },
    { "d_spacing", "Ang", 250, { 0, inf }, "plain", "mean spacing" },
    { "sigma_d", "Ang", 0, { 0, inf }, "plain", "standard deviation of the spacing, over its mean", fit = { 1, 50 } },
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the sheets" },
    { "sld_solvent", "1e-6/Ang^2", 6.34, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = { thickness = 1 },
  requires = "1 <= Nlayers <= 1e9",
  intensity_factors = { "sheet", "stack" },
  needs_f64 = true,
  references = {
    "M Bergstrom, J S Pedersen, P Schurtenberger, S U Egelhaaf, J. Phys. Chem. B, 103 (1999) 9888-9897",
  },
  tests = {
    { q = 0.0017837, I = 5396.05748791 },
    { q = 0.064858, I = 0.134453043953 },
    { q = 0.49374, I = 5.35717926483e-06 },
  },
}
