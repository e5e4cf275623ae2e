---@type halo.ModelTable
return {
  title = "A homogeneous mixture of polymers and block copolymers, in the random phase approximation",
  help = [[
Components 1 to 4 are A to D, as Gaussian chains. By case_num, from 0, the chains are
  C+D, CD, B+C+D, B+CD, BCD, A+B+C+D, A+B+CD, A+BCD, AB+CD, ABCD.
Absent components are ignored. So is Phi4, which is 1 less the other fractions.
With S0 the response of the ideal chains, A = (S0^-1 + K)^-1 and c = L/v,
  I = 6.022045e-3 (c'A c - (c'A 1)^2/(1'A 1)).
The defaults have no contrast.]],
  parameters = {
    {
      "case_num", "", 1, { 0, 9 }, "plain", "which chains there are",
      choices = { "C+D", "CD", "B+C+D", "B+CD", "BCD", "A+B+C+D", "A+B+CD", "A+BCD", "AB+CD", "ABCD" },
    },
    { "N", "", 1000, { 1, inf }, "plain", "segments in the chain or block", length = 4 },
    { "Phi", "", 0.25, { 0, 1 }, "plain", "volume fraction", length = 4 },
    { "v", "mL/mol", 100, { 0, inf }, "plain", "molar volume of a segment", length = 4 },
    { "L", "fm", 10, { -inf, inf }, "plain", "scattering length of a segment", length = 4 },
    { "b", "Ang", 5, { 0, inf }, "plain", "length of a segment", length = 4, fit = false },
    { "K12", "", -0.0004, { -inf, inf }, "plain", "interaction of A and B" },
    { "K13", "", -0.0004, { -inf, inf }, "plain", "interaction of A and C" },
    { "K14", "", -0.0004, { -inf, inf }, "plain", "interaction of A and D" },
    { "K23", "", -0.0004, { -inf, inf }, "plain", "interaction of B and C" },
    { "K24", "", -0.0004, { -inf, inf }, "plain", "interaction of B and D" },
    { "K34", "", -0.0004, { -inf, inf }, "plain", "interaction of C and D" },
  },
  requires = "Phi of A, B and C to sum to at most 1",
  needs_f64 = true,
  references = {
    "A Z Akcasu, R Klein and B Hammouda, Macromolecules, 26 (1993) 4136",
    "B. Hammouda, Advances in Polymer Science 106 (1993) 87",
    "B. Hammouda, SANS Toolbox",
  },
  tests = {
    { q = 0.0027055, I = 0.00455439147542, pars = { L3 = 15 } },
    { q = 0.39319, I = 0.000835657030043, pars = { L3 = 15 } },
    {
      q = 0.072604,
      I = 0.686884659657,
      pars = {
        K12 = -3.805e-05, K13 = 3.34e-06, K14 = -1.875e-05, K23 = -4.353e-05, K24 = -6e-05, K34 = -3.724e-05,
        L1 = 21.25, L2 = 22.85, L3 = 13.98, L4 = 18.69, N1 = 1294, N2 = 956.7, N3 = 879.5, N4 = 1018, Phi1 = 0.2177,
        Phi2 = 0.2974, Phi3 = 0.1901, Phi4 = 0.2017, b1 = 6.85, b2 = 3.836, b3 = 6.13, b4 = 3.394, case_num = 8,
        scale = 1.845, v1 = 151.9, v2 = 60.52, v3 = 90.64, v4 = 74.38,
      },
    },
    {
      q = 1.2182e-07,
      I = 0.0216866431042,
      pars = {
        K12 = -2.919e-05, K13 = -1.516e-05, K14 = -5.45e-05, K23 = -1.546e-05, K24 = -3.223e-05, K34 = 3.92e-06,
        L1 = -1.026, L2 = 1.805, L3 = 22.11, L4 = 19.09, N1 = 832.1, N2 = 978.3, N3 = 871, N4 = 1224, Phi1 = 0.2212,
        Phi2 = 0.1726, Phi3 = 0.1977, Phi4 = 0.2926, b1 = 4.288, b2 = 7.63, b3 = 5.005, b4 = 5.505, case_num = 0,
        scale = 0.01176, v1 = 86.78, v2 = 156.1, v3 = 71.51, v4 = 126.2,
      },
    },
  },
}
