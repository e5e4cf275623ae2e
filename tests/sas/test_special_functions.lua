-- The functions of kernels/math, held to the absolute errors that their comments state.
local halo = require "halo"
local oracle = require "oracle"
local support = require "support"

local rows = require "reference.special_functions"

local source = [[
#include "halo/math/bessel.cl"
kernel void tabulate(global const real *x, uint n, global real *out) {
    size_t i = get_global_id(0) * LANES;
    if (i >= n)
        return;
    realv v = load_lanes(x + i), c, s = sin_cos(v, &c);
    store_lanes(s, out + i);
    store_lanes(c, out + n + i);
    store_lanes(sinc(v), out + 2 * n + i);
    store_lanes(ball_form(v), out + 3 * n + i);
    store_lanes(disc_form(v), out + 4 * n + i);
    store_lanes(bessel_j0(v), out + 5 * n + i);
    store_lanes(bessel_j1(v), out + 6 * n + i);
    const int orders[] = {2, -7, 200};
    for (int k = 0; k < 3; k++)
        store_lanes(bessel_jn(orders[k], v), out + (7 + k) * n + i);
}]]

local names = { "sin", "cos", "sinc", "ball_form", "disc_form", "J0", "J1", "J2", "J-7", "J200" }
local stated = {
  f64 = { sin = 1e-15, cos = 1e-15, sinc = 1e-15, ball_form = 4e-15, disc_form = 2e-15, J0 = 4e-15, J1 = 8e-15,
    Jn = 1e-14 },
  f32 = { sin = 3e-7, cos = 3e-7, sinc = 3e-7, ball_form = 1e-6, disc_form = 5e-7, J0 = 1e-6, J1 = 2e-6, Jn = 3e-6 },
}

local programs = {}

-- The functions at each x, by name.
local function tabulate(precision, x)
  local device = halo.device()
  programs[precision] = programs[precision] or device:program(source, { precision = precision, lanes = "native" })
  local n = (#x + 15) // 16 * 16
  local padded = table.move(x, 1, #x, 1, device:buffer(precision, n):totable())
  local out = device:zeros(precision, { #names, n })
  programs[precision]:kernel("tabulate"):run(n, device:buffer(precision, padded), n, out)
  local values = {}
  for k, name in ipairs(names) do
    values[name] = out[k]:slice(1, #x):totable()
  end
  return values
end

local function column(k) return oracle.map(rows, function(row) return row[k] end) end

local function check(precision, x, want)
  local got, epsilon = tabulate(precision, x), precision == "f64" and 2 ^ -52 or 2 ^ -23
  for _, name in ipairs(names) do
    for k = 1, #x do
      local rounding = name:find("^J") and math.sqrt(math.abs(x[k])) * epsilon or 0
      local allowed = (stated[precision][name] or stated[precision].Jn) + rounding
      support.near(got[name][k], want[name][k], 0, allowed, name .. " of " .. x[k])
    end
  end
end

local exact = {
  sinc = oracle.map(rows, function(row) return row[1] == 0 and 1 or row[2] / row[1] end),
  J1 = oracle.map(rows, function(row) return row[1] * row[5] / 2 end),
}
for k, name in ipairs { "sin", "cos", "ball_form", "disc_form", "J0", "J2", "J-7", "J200" } do
  exact[name] = column(k + 1)
end

TestSpecialFunctions = {}

function TestSpecialFunctions.test_f64_is_within_its_stated_error() check("f64", column(1), exact) end

function TestSpecialFunctions.test_f32_is_within_its_stated_error() check("f32", column(1), exact) end

function TestSpecialFunctions.test_f32_is_within_its_stated_error_between_the_tabulated_points()
  local x = {}
  for k = 1, 20000 do x[k] = k / 1024 end
  for k = 1, 2000 do x[#x + 1] = 20 + k / 8 end
  check("f32", x, tabulate("f64", x))
end

function TestSpecialFunctions.test_a_value_does_not_depend_on_the_other_lanes()
  local x, alone = column(1), {}
  for k = 1, 16 * #x do alone[k] = x[(k + 15) // 16] end
  for _, precision in ipairs { "f64", "f32" } do
    local apart = tabulate(precision, alone)
    for name, values in pairs(tabulate(precision, x)) do
      support.near(values, oracle.map(x, function(_, k) return apart[name][16 * k] end), 0, 0, name)
    end
  end
end
