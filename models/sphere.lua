---@type halo.ModelTable
return {
  title = "A uniform sphere",
  help = [[
F = (sld - sld_solvent) V 3 j1(q radius)/(q radius)]],
  parameters = {
    { "sld", "1e-6/Ang^2", 1, { -inf, inf }, "sld", "scattering length density of the sphere" },
    { "sld_solvent", "1e-6/Ang^2", 6, { -inf, inf }, "sld", "scattering length density of the solvent" },
    { "radius", "Ang", 50, { 0, inf }, "volume", "radius of the sphere" },
  },
  stretch = { radius = 2 },
  radius_modes = {
    "radius",
  },
  references = {
    "A Guinier and G. Fournet, Small-Angle Scattering of X-Rays, John Wiley and Sons, New York, (1955)",
  },
  tests = {
    { q = 0.0021487, I = 1305.9781652 },
    { q = 0.09834, I = 3.2622965461 },
    { q = 0.37155, I = 0.0945431036425 },
  },
}
