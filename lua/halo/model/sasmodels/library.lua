-- sasmodels' folder lib/, as far as it is macros and tables. Its functions are in kernels/sas/sasmodels.cl.
local check = require "halo.util.check"
local core = require "halo.core"

local library = {}

---Files whose functions have one meaning, so that halo's serve even where the plug-in has a copy.
library.STANDARD = check.set_of [[
  polevl.c sas_3j1x_x.c sas_J0.c sas_J1.c sas_JN.c sas_erf.c sas_gamma.c sas_gammainc.c gauss20.c gauss76.c gauss150.c
  adaptive.c nonadaptive.c]]

---Files for which halo has a stand-in, if there is none beside the plug-in.
library.PIECES = check.set_of "sas_Si.c sphere_form.c core_shell.c fractal_sq.c wrc_cyl.c gfn.c magnetic_functions.c"

---They set their arguments, which the search for unset variables must see.
library.MACROS = {
  SINCOS = "(x, s, c) do { double halo_c; s = sin_cos(x, &halo_c); c = halo_c; } while (0)",
  ORIENT_SYMMETRIC = "(qx, qy, t, f, q, s, c) do { q = sqrt((qx) * (qx) + (qy) * (qy)); "
    .. "c = turned_direction(2, qx, qy, t, f, 0); s = sqrt(fmax(1 - (c) * (c), 0)); } while (0)",
  ORIENT_ASYMMETRIC = "(qx, qy, t, f, p, q, x, y, z) do { q = sqrt((qx) * (qx) + (qy) * (qy)); "
    .. "x = turned_direction(0, qx, qy, t, f, p); y = turned_direction(1, qx, qy, t, f, p); "
    .. "z = -turned_direction(2, qx, qy, t, f, p); } while (0)",
}

---@param order integer
---@param name? integer in place of the order
---@return string
local function rule(order, name)
  local lines = {}
  for k, values in ipairs { core.gauss_rule(order) } do
    local numbers = values:totable()
    for j, x in ipairs(numbers) do numbers[j] = ("R(%.17g)"):format(x):gsub(",", ".") end
    lines[k] = ("constant real Gauss%d%s[] = {%s};\n"):format(name or order, k == 1 and "Z" or "Wt",
      table.concat(numbers, ","))
  end
  return table.concat(lines)
end

-- NVIDIA has 64 kB for constants, so there the largest rule is smaller. It gives no curve past the phase that it
-- follows.
local ADAPTIVE = [[
#define ADAPTIVE_MAX_76 1315
#define ADAPTIVE_MAX_OUTER 200
constant real no_weight[] = {R(0.0) / R(0.0)};
int gauss_weights(real phase, int outer, constant real **w, constant real **z) {
    int count = phase < 10 || outer > 1315 ? 20 : phase < 100 || outer > 200 ? 76
        : phase < 750 || outer > 20 ? 500 : 5000;
    *w = count == 20 ? Gauss20Wt : count == 76 ? Gauss76Wt : count == 500 ? Gauss500Wt : Gauss5000Wt;
    *z = count == 20 ? Gauss20Z : count == 76 ? Gauss76Z : count == 500 ? Gauss500Z : Gauss5000Z;
    if (HALO_CPU || count < 5000)
        return count;
    *w = phase < 3000 ? *w : no_weight;
    return phase < 3000 ? 3000 : 1;
}
]]

local FIXED = [[
#define ADAPTIVE_MAX_76 1
#define ADAPTIVE_MAX_OUTER 1
int gauss_weights(double phase, int outer, constant double **w, constant double **z) {
    *w = GAUSS_W;
    *z = GAUSS_Z;
    return GAUSS_N;
}
]]

---What stands for some files of the library.
---@class halo.sasmodels.Library
---@field ready string[] OpenCL C, which goes first
---@field has table<integer|string, true>

---@param chosen halo.sasmodels.Library
---@param order integer
local function add_rule(chosen, order)
  chosen.ready[#chosen.ready + 1], chosen.has[order] = not chosen.has[order] and rule(order) or nil, true
end

---@param chosen halo.sasmodels.Library
---@param file string such as "gauss76.c"
---@return string # plain C, which takes the file's place
function library.add(chosen, file)
  local order = math.tointeger(tonumber(file:match "^gauss(%d+)" or ""))
  if file == "adaptive.c" then
    for _, each in ipairs { 20, 76, 500 } do add_rule(chosen, each) end
    table.insert(chosen.ready, ("#if HALO_CPU\n%s#else\n%s#endif\n%s"):format(rule(5000), rule(3000, 5000), ADAPTIVE))
  end
  if not order then return file == "nonadaptive.c" and FIXED or "" end
  add_rule(chosen, order)
  return (("#undef GAUSS_N\n#undef GAUSS_Z\n#undef GAUSS_W\n"
    .. "#define GAUSS_N @\n#define GAUSS_Z Gauss@Z\n#define GAUSS_W Gauss@Wt\n"):gsub("@", order))
end

return library
