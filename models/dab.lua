---@type halo.ModelTable
return {
  title = "A random mixture of two phases (Debye, Anderson and Brumberger)",
  help = [[
I = cor_length^3/(1 + (q cor_length)^2)^2
For a volume fraction f, scale is 8e-4 pi f (1 - f) contrast^2.]],
  parameters = {
    { "cor_length", "Ang", 50, { 0, inf }, "plain", "correlation length" },
  },
  references = {
    "P Debye, H R Anderson, H Brumberger, Scattering by an Inhomogeneous Solid. II. The Correlation Function and "
      .. "its Application, J. Appl. Phys., 28(6) (1957) 679",
    "P Debye, A M Bueche, Scattering by an Inhomogeneous Solid, J. Appl. Phys., 20 (1949) 518",
  },
  tests = {
    { q = 0.0011897, I = 124120.056915 },
    { q = 0.075927, I = 526.231218096 },
    { q = 0.45526, I = 0.463785665157 },
  },
}
