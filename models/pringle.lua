---@type halo.ModelTable
return {
  title = "A disc bent into a saddle",
  help = [[
The disc is raised by r^2 (alpha + beta cos 2 phi) at the polar coordinates r and phi.
|F|^2 = ((sld - sld_solvent) V sinc(qc thickness/2))^2 (|A0|^2 + 2 |A1|^2 + 2 |A2|^2 + ...)
An is the mean over the flat disc of exp(i qc alpha r^2) Jn(qc beta r^2) J2n(qab r). The series is
summed until it converges. sasmodels stops at n = 3, so the two differ at high q.
A disc so large and curved that the series would take minutes for each q raises an error.]],
  parameters = {
    { "radius", "Ang", 60, { 0, inf }, "volume", "radius of the disc, seen along its axis" },
    { "thickness", "Ang", 10, { 0, inf }, "volume", "thickness along the axis" },
    { "alpha", "", 0.001, { -inf, inf }, "volume", "curvature of the bowl, in 1/Ang", fit = { 0.0003, 0.02 } },
    { "beta", "", 0.02, { -inf, inf }, "volume", "curvature of the saddle, in 1/Ang", fit = { 0.0003, 0.02 } },
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the disc" },
    { "sld_solvent", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = {
    radius = "2 + 4 * radius * alpha + 4 * radius * beta", thickness = 1,
    alpha = "radius * radius", beta = "2 * radius * radius",
  },
  intensity_factors = { "sheet", "axial" },
  radius_modes = {
    "equivalent cylinder excluded volume",
    "equivalent volume sphere",
    "radius",
  },
  references = {
    "Karen Edler, University of Bath, Private Communication. 2012. Derivation by Stefan Alexandru Rautu",
    "L. Onsager, Ann. New York Acad. Sci., 51 (1949) 627-659",
  },
  tests = {
    { q = 0.0043455, I = 312.387628555 },
    { q = 0.083826, I = 14.9035669901 },
    { q = 0.25164, I = 1.28726103321 },
  },
}
