---@type halo.ModelTable
return {
  title = "Gaussian chains with a Schulz-Zimm distribution of lengths",
  help = [[
I = i_zero 2 ((1 + u z)^(-1/u) + z - 1)/((1 + u) z^2)
u = polydispersity - 1, and z = (q rg)^2/(1 + 2 u).]],
  parameters = {
    { "i_zero", "1/cm", 70, { 0, inf }, "plain", "intensity at q = 0", fit = "amplitude" },
    { "rg", "Ang", 75, { 0, inf }, "plain", "radius of gyration, as a z-average" },
    { "polydispersity", "", 2, { 1, inf }, "plain", "Mw/Mn", fit = { 1.05, 5 } },
  },
  references = {
    "O Glatter and O Kratky (editors), Small Angle X-ray Scattering, Academic Press, (1982) Page 404",
    "J S Higgins, H C Benoit, Polymers and Neutron Scattering, Oxford Science Publications, (1996)",
    "S M King, Small Angle Neutron Scattering in Modern Techniques for Polymer Characterisation, Wiley, (1999)",
  },
  tests = {
    { q = 0.0011374, I = 69.8306155298 },
    { q = 0.081874, I = 5.15889972458 },
    { q = 0.49562, I = 0.151655163123 },
  },
}
