---@type halo.ModelTable
return {
  title = "A straight line",
  help = [[
I = intercept + slope q
In 2D, I = (intercept + slope qx) (intercept + slope qy).]],
  parameters = {
    { "intercept", "1/cm", 1, { -inf, inf }, "plain", "value at q = 0" },
    { "slope", "Ang/cm", 1, { -inf, inf }, "plain", "rise for each unit of q" },
  },
  references = {},
  tests = {
    { q = 0.0020683, I = 1.0020683 },
    { q = 0.42201, I = 1.42201 },
    { qx = -0.017458, qy = -0.018359, I = 1.64098359943, pars = { intercept = 1.309, slope = 1.563 } },
  },
}
