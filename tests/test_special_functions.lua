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
}]]

local programs = {}

-- The five functions at each x, by name.
local function tabulate(precision, x)
  local device = halo.device()
  programs[precision] = programs[precision] or device:program(source, { precision = precision })
  local n = (#x + 15) // 16 * 16
  local padded = table.move(x, 1, #x, 1, device:buffer(precision, n):totable())
  local out = device:zeros(precision, { 5, n })
  programs[precision]:kernel("tabulate"):run(n, device:buffer(precision, padded), n, out)
  local values = {}
  for k, name in ipairs { "sin", "cos", "sinc", "ball_form", "disc_form" } do
    values[name] = out[k]:slice(1, #x):totable()
  end
  return values
end

local function column(k) return oracle.map(rows, function(row) return row[k] end) end

local function check(precision, errors)
  local got = tabulate(precision, column(1))
  local sinc = oracle.map(rows, function(row) return row[1] == 0 and 1 or row[2] / row[1] end)
  support.near(got.sin, column(2), 0, errors.trig, "sin")
  support.near(got.cos, column(3), 0, errors.trig, "cos")
  support.near(got.sinc, sinc, 0, errors.trig, "sinc")
  support.near(got.ball_form, column(4), 0, errors.ball, "ball_form")
  support.near(got.disc_form, column(5), 0, errors.disc, "disc_form")
end

TestSpecialFunctions = {}

function TestSpecialFunctions.test_f64_is_within_its_stated_error()
  check("f64", { trig = 1e-15, ball = 4e-15, disc = 2e-15 })
end

function TestSpecialFunctions.test_f32_is_within_its_stated_error()
  check("f32", { trig = 3e-7, ball = 1e-6, disc = 5e-7 })
end

function TestSpecialFunctions.test_f32_is_within_its_stated_error_between_the_tabulated_points()
  local x = {}
  for k = 1, 20000 do x[k] = k / 1024 end
  local got, want = tabulate("f32", x), tabulate("f64", x)
  for name, allowed in pairs { sin = 3e-7, cos = 3e-7, sinc = 3e-7, ball_form = 1e-6, disc_form = 5e-7 } do
    support.near(got[name], want[name], 0, allowed, name)
  end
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
