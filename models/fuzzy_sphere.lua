---@type halo.ModelTable
return {
  title = "A sphere with a diffuse surface",
  help = [[
F = (sld - sld_solvent) V 3 j1(q radius)/(q radius) exp(-(q fuzziness)^2/2)
This is a uniform sphere, blurred by a Gaussian.]],
  parameters = {
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the sphere" },
    { "sld_solvent", "1e-6/Ang^2", 3, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius", "Ang", 60, { 0, inf }, "volume", "radius before blurring" },
    { "fuzziness", "Ang", 10, { 0, inf }, "volume", "standard deviation of the blur" },
  },
  stretch = { radius = 2, fuzziness = "about 0" },
  factors = { "ball", "blur" },
  radius_modes = {
    "radius",
    "radius + fuzziness",
  },
  references = {
    "M Stieger, J. S Pedersen, P Lindner, W Richtering, Langmuir, 20 (2004) 7283-7292",
    "E Ponomareva, B Tadgell, M Hildebrandt, M Krüsmann, S Prévost, P Mulvaney, M Karg, Soft Matter, 18 (2022) 807-825",
    "F Scheffold, Soft Matter, 20 (2024) 8181-8184",
  },
  tests = {
    { q = 0.0016045, I = 361.148186862 },
    { q = 0.039047, I = 93.4619225981 },
    { q = 0.2437, I = 5.20555261478e-05 },
  },
}
