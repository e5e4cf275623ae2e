---@type halo.ModelTable
return {
  title = "A thin layer adsorbed on large, contrast-matched spheres",
  help = [[
I = 0.06 pi volfraction (contrast adsorbed_amount/(density_shell q))^2 exp(-(q second_moment)^2)/radius
The layer may have any profile. A uniform one of thickness t has second_moment = t/sqrt(12).]],
  parameters = {
    { "second_moment", "Ang", 23, { 0, inf }, "plain", "standard deviation of the layer's profile" },
    { "adsorbed_amount", "mg/m^2", 1.9, { 0, inf }, "plain", "mass of the layer per area" },
    { "density_shell", "g/cm^3", 0.7, { 0, inf }, "plain", "bulk density of the adsorbed material" },
    { "radius", "Ang", 500, { 0, inf }, "plain", "radius of the spheres", fit = false },
    { "volfraction", "", 0.14, { 0, inf }, "plain", "volume fraction of the spheres" },
    { "sld_shell", "1e-6/Ang^2", 1.5, { -inf, inf }, "sld", "scattering length density of the adsorbed material" },
    { "sld_solvent", "1e-6/Ang^2", 6.3, { -inf, inf }, "sld", "scattering length density of solvent and spheres" },
  },
  references = {
    "S King, P Griffiths, J Hone, and T Cosgrove, SANS from Adsorbed Polymer Layers, Macromol. Symp., 190 (2002) 33-42",
  },
  tests = {
    { q = 0.0025825, I = 1338.56625514 },
    { q = 0.033309, I = 4.48986696159 },
    { q = 0.11862, I = 0.000372656090837 },
  },
}
