---@type halo.ModelTable
return {
  title = "A ring whose tube is an ellipse with a shell",
  help = [[
F is the sum of two tori: the core against the shell, and the whole against the solvent. Each is
the integral of 2 pi r J0(qab r) cos(qc z) over the cross-section of its tube.]],
  parameters = {
    { "radius", "Ang", 100, { 0, inf }, "volume", "from the axis to the middle of the tube" },
    { "radius_core", "Ang", 5, { 0, inf }, "volume", "half axis of the core in the plane of the ring" },
    { "thickness", "Ang", 2, { 0, inf }, "volume", "thickness of the shell in the plane of the ring" },
    { "core_nu", "", 1, { 0.1, 10 }, "volume", "half axis of the core along the axis, over radius_core" },
    { "shell_nu", "", 1, { 0.1, 10 }, "volume", "thickness of the shell along the axis, over thickness", fit = false },
    { "sld_core", "1e-6/Ang^2", 0, { -inf, inf }, "sld", "scattering length density of the core" },
    { "sld_shell", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the shell" },
    { "sld_solvent", "1e-6/Ang^2", 0, { -inf, inf }, "sld", "scattering length density of the solvent" },
  },
  stretch = {
    radius = "about 2", radius_core = "about 2, 2 * core_nu", thickness = "about 2, 2 * shell_nu",
    core_nu = "2 * radius_core", shell_nu = "2 * thickness",
  },
  requires = "radius >= radius_core + thickness",
  needs_f64 = true,
  references = {
    "T. Kawaguchi, J. Appl. Crystallogr, 34(2001) 580-584",
    "S. Förster, J. Phys. Chem., 103(1999) 6657-6668",
  },
  tests = {
    { q = 0.0023188, I = 2.27880835503 },
    { q = 0.1058, I = 0.103894919658 },
    { q = 0.3955, I = 5.75055903768e-06 },
  },
}
