-- Users' own programs and kernels.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

TestPrograms = {}

local source = [[
kernel void axpy(real a, global const real *x, global real *y, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}
kernel void places(global real *out, int width) {
    out[get_global_id(1) * width + get_global_id(0)] = 10 * get_global_id(1) + get_global_id(0);
}]]

local program

local function kernel(name)
  program = program or halo.device():program(source)
  return program:kernel(name)
end

function TestPrograms.test_a_kernel_runs_over_a_count()
  local device = halo.device()
  local x, y = device:buffer("f64", { 1, 2, 3 }), device:buffer("f64", { 1, 1, 1 })
  kernel("axpy"):run(#x, 0.5, x, y, #x)
  kernel("axpy"):run(0, 0.5, x, y, #x)
  x:close()
  near(y, { 1.5, 2, 2.5 }, 0)
end

function TestPrograms.test_a_kernel_runs_over_two_axes()
  local out = halo.device():zeros("f64", { 2, 4 })
  kernel("places"):run({ global = { 4, 2 }, group = { 2, 1 } }, out, 4)
  near(out, { { 0, 1, 2, 3 }, { 10, 11, 12, 13 } }, 0)
end

function TestPrograms.test_wrong_arguments_never_reach_the_device()
  local device, axpy = halo.device(), kernel "axpy"
  local x = device:buffer("f64", 3)
  raises({ "3 arguments", "expected 4" }, function() axpy:run(3, 1, x, x) end)
  raises({ "x is 7", "expected a buffer" }, function() axpy:run(3, 1, 7, x, 3) end)
  raises("expected a number", function() axpy:run(3, x, x, x, 3) end)
  raises({ "n is -1", "uint" }, function() axpy:run(3, 1, x, x, -1) end)
  raises({ "f32", "double" }, function() axpy:run(3, 1, x:astype "f32", x, 3) end)
  raises(":to(device)", function() axpy:run(3, 1, x:to(halo.host), x, 3) end)
  raises("axpy", function() axpy:run({ global = { 3 }, group = { 1 << 20 } }, 1, x, x, 3) end)
  raises({ '"axpi"', '"axpy"' }, function() kernel "axpi" end)
end

function TestPrograms.test_a_compiler_error_gives_the_users_line()
  local code = [[halo.device():program "#include \"halo/math/trig.cl\"\n\nkernel void f() { missing = 1; }"]]
  local status, _, errors = support.halo { "-e", code } -- a driver may write to standard error itself
  lu.assertEquals(status, 1)
  support.contains(errors, { "does not compile", ":3:", "missing" })
end

function TestPrograms.test_a_kernel_keeps_its_program_until_that_is_closed()
  local out = halo.device():buffer("f64", 1)
  local places = halo.device():program(source):kernel "places"
  collectgarbage()
  places:run({ global = { 1 }, group = { 1 } }, out, 1)
  local closed = halo.device():program(source)
  places = closed:kernel "places"
  closed:close()
  raises("Program is closed", function() places:run(1, out, 1) end)
end
