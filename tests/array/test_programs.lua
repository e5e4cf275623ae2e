-- Building users' own programs: sources, includes, defines, precisions and the compiler's errors.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

TestPrograms = {}

local axpy = [[
kernel void axpy(real a, global const real *x, global real *y, uint n) {
    size_t i = get_global_id(0);
    if (i < n) y[i] += a * x[i];
}]]

-- What the kernel `values` of a program writes into `count` doubles.
local function values_of(program, count)
  local out = halo.device():buffer("f64", count)
  program:kernel("values"):run({ global = 1, group = 1 }, out)
  return out:totable()
end

-- A source whose kernel `values` writes these expressions.
local function writing(expressions)
  local lines = {}
  for i, expression in ipairs(expressions) do lines[i] = ("out[%d] = %s;"):format(i - 1, expression) end
  return "kernel void values(global double *out) {" .. table.concat(lines, " ") .. "}\n"
end

-- What halo says as it fails on a script. It runs apart, since a driver may write to standard error itself.
local function failure_of(script)
  local status, _, errors = support.halo { script }
  lu.assertEquals(status, 1)
  return errors
end

function TestPrograms.test_one_source_builds_in_each_precision()
  local device = halo.device()
  for _, options in ipairs { { precision = "f16" }, { precision = "f32" }, { precision = "f32", fast = true }, {} } do
    local program <close> = device:program(axpy, options)
    local x, y = device:buffer(program.precision, { 1, 2, 3 }), device:buffer(program.precision, { 1, 1, 1 })
    program:kernel("axpy"):run(3, 0.5, x, y, 3)
    near(y, { 1.5, 2, 2.5 }, 0)
    lu.assertEquals(y.dtype, options.precision or "f64")
  end
end

function TestPrograms.test_f16_computes_in_f32_and_rounds_once()
  local device = halo.device()
  local program = device:program([[
    kernel void sum(global real *x, global const real *same) { x[1] = 2048; x[0] = same[1] + x[0] + x[0] + x[0] + 1; }
    kernel void halve(global half *x) { vstore_half(vload_half(0, x) / 2, 0, x); }]], { precision = "f16" })
  local x, once = device:buffer("f16", { 7, 1, 0, 7 }), { global = 1, group = 1 }
  program:kernel("sum"):run(once, x:slice(2, 3), x:slice(2, 3)) -- in halves, 2048 + 1 is 2048
  program:kernel("halve"):run(once, x)
  near(x, { 3.5, 2052, 2048, 7 }, 0)
end

function TestPrograms.test_halos_math_works_on_scalars_also_when_fast()
  local source = '#include "halo/math/bessel.cl"\nkernel void values(global double *out) {'
    .. "real c; out[0] = disc_form(out[0] + 2); out[1] = sin_cos(out[1] + 1000, &c); out[2] = c; }"
  for _, fast in ipairs { false, true } do
    local j1_of_2 = 0.5767248077568734
    local program = halo.device():program(source, { fast = fast })
    near(values_of(program, 3), { j1_of_2, math.sin(1e3), math.cos(1e3) }, 0, 2e-15)
  end
end

function TestPrograms.test_lanes_set_the_width_of_realv()
  for _, lanes in ipairs { 4, "native" } do
    local program = halo.device():program(writing { "sizeof(realv) / sizeof(real)" }, { lanes = lanes })
    near(values_of(program, 1), { lanes == 4 and 4 or program.lanes }, 0)
  end
  raises({ "lanes is 3", "native" }, function() halo.device():program(axpy, { lanes = 3 }) end)
end

function TestPrograms.test_defines_keep_their_type_and_every_digit()
  local defines = { THIRD = 1 / 3, TWO = 2.0, N = 7, LESS = -3, ON = true, OFF = false, TEXT = "(N + 1)",
    HUGE = -math.huge, UNKNOWN = 0 / 0, LEAST = math.mininteger, TINY = 5e-324 }
  local source = "#if ON && !OFF && N == 7\n"
    .. writing { "THIRD", "1 / TWO", "N / 2", "1-LESS", "TEXT", "HUGE", "UNKNOWN != UNKNOWN", "LEAST", "TINY" }
    .. "#endif"
  near(values_of(halo.device():program(source, { defines = defines }), 9),
    { 1 / 3, 0.5, 3, 4, 8, -math.huge, 1, -2 ^ 63, 5e-324 }, 0)
end

function TestPrograms.test_a_wrong_define_is_refused()
  for words, defines in pairs {
    ['"a b"'] = { ["a b"] = 1 }, ['"2x"'] = { ["2x"] = 1 }, ["named real"] = { real = "int" },
    ["name of a define"] = { 1 }, ["A is a table"] = { A = {} }, ["defines.B"] = { B = "1\n2" },
    ["defines.C"] = { C = "1 \\" }, ["defines.D"] = { D = "/*" },
  } do
    raises(words, function() halo.device():program(axpy, { defines = defines }) end)
  end
end

function TestPrograms.test_includes_are_found_beside_the_file_and_then_in_the_folders()
  local own, other = [[my "own" it's ??]], "other folder"
  support.folder(own .. "/below")
  support.write(own .. "/a.h", '\xef\xbb\xbf#define A 1\r\n#include "below/b.h"\r\n')
  support.write(own .. "/below/b.h", '/* c */ # include "c.h" // beside b.h')
  support.write(own .. "/below/c.h", "#define C 3")
  local folder = support.folder(other)
  support.write(other .. "/a.h", "#define A 100")
  support.write(other .. "/d.h", "#define D 4")
  local path = support.write(own .. "/main.cl", '#include "a.h"\n#include <d.h>\n' .. writing { "A", "C", "D" })
  near(values_of(halo.device():program_file(path, { includes = { folder } }), 3), { 1, 3, 4 }, 0)
  raises({ "absent.cl", "No such file" }, function() halo.device():program_file(support.path "absent.cl") end)
end

function TestPrograms.test_includes_mean_what_they_do_in_c()
  local folder = support.folder "headers"
  support.write("headers/a.h", '// a\n#ifndef A_H\n#define A_H\n#include "b.h"\nint a(void) { return 1; }\n#endif\n')
  support.write("headers/b.h", '#pragma once\n#include "./a.h"\nint b(void) { return 2; }\n')
  support.write("headers/step.h", "#ifndef STEP\n#define STEP 10\n#endif\n+ STEP")
  local source = [[
#if 0
#include "absent.h"
#include "a.h"
#elif 1
#include "b.h"
#endif
/*
#include "absent.h" */ // #include "absent.h"
constant char opening[] = "/*";
#include "a.h"
#include "b.h"
constant int steps = 0
#include "step.h"
#include "step.h"
;]] .. writing { "a()", "b()", "steps" }
  near(values_of(halo.device():program(source, { includes = { folder } }), 3), { 1, 2, 20 }, 0)
end

function TestPrograms.test_headers_that_all_include_each_other_are_read_once()
  local folder, all = support.folder "web", ""
  for k = 1, 40 do all = all .. ('#include "%d.h"\n'):format(k) end
  for k = 1, 40 do
    support.write(("web/%d.h"):format(k), ("#ifndef H%d\n#define H%d %d\n%s#endif\n"):format(k, k, k, all))
  end
  near(values_of(halo.device():program(all .. writing { "H1 + H40" }, { includes = { folder } }), 1), { 41 }, 0)
end

function TestPrograms.test_an_edited_include_is_compiled_again()
  local path = support.write("edited.cl", '#include "edited.h"\n' .. writing { "VALUE" })
  for value = 1, 2 do
    support.write("edited.h", "#define VALUE " .. value)
    near(values_of(halo.device():program_file(path), 1), { value }, 0)
  end
end

function TestPrograms.test_a_build_error_gives_the_line_of_the_script_or_file()
  support.write("broken.h", '#if 0\n#include "halo/math/trig.cl"\n#endif\nint f(void) { return in_header; }\n')
  support.write("loop.h", '#include "loop.h"\n')
  local script = support.write('a "script".lua', [=[
local source = [[
#include "halo/math/trig.cl"
#include "broken.h"
kernel void k() { in_script = 1; }
]]
local options = { includes = { arg[0]:match "^.*/" } }
local device = halo.device()
for _, text in ipairs { source, ("\n"):rep(20) .. "joined", '#include "absent.h"', '#include "loop.h"' } do
  io.stderr:write(select(2, pcall(device.program, device, text, options)))
end
os.exit(1, true)]=])
  support.contains(failure_of(script), { "does not compile", "broken.h:4:", "in_header", 'a "script".lua:4:',
    "in_script", "line 9):21:", 'a "script".lua:8:', 'cannot include "absent.h"', "loop.h:1:", "includes itself" })
end

function TestPrograms.test_a_program_and_its_kernels_describe_themselves()
  local device = halo.device()
  local program = device:program(axpy .. [[
    kernel void again(global int *out) {
        local int tile[100];
        tile[*out] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = tile[7];
    }]])
  lu.assertEquals(program.kernels, { "again", "axpy" })
  lu.assertIs(program.device, device)
  local kernel = program:kernel "again"
  lu.assertEquals(kernel.name, "again")
  lu.assertTrue(kernel.local_memory >= 400 or kernel.local_memory == 0) -- PoCL 6 does not count it
  lu.assertTrue(kernel.warp >= 1 and kernel.max_group >= kernel.warp)
  lu.assertEquals(tostring(program:kernel "axpy"),
    "kernel axpy(double a, global const double *x, global double *y, uint n)")
  raises({ '"axpi"', '"axpy"' }, function() program:kernel "axpi" end)
end

function TestPrograms.test_a_kernel_keeps_its_program_until_that_is_closed()
  local x = halo.device():buffer("f64", { 1 })
  local kernel = halo.device():program(axpy):kernel "axpy"
  collectgarbage()
  kernel:run(1, 2, x, x, 1)
  near(x, { 3 }, 0)
  local closed = halo.device():program(axpy)
  kernel = closed:kernel "axpy"
  closed:close()
  raises("Program is closed", function() kernel:run(1, 2, x, x, 1) end)
  raises("Program is closed", function() return kernel.name end)
  support.contains(tostring(kernel), "closed")
end

function TestPrograms.test_the_binary_cache_drops_what_was_used_longest_ago()
  local base = support.folder "full-cache"
  local env = support.cache_in(base)
  local function shell(command) return select(2, support.run { "sh", "-c", 'cd "$0"/halo && ' .. command, base }) end
  local function evaluate(precision)
    local code = ("halo.model('sphere', {precision = %q}):eval(halo.grid {q = {0.1}})"):format(precision)
    return select(3, support.halo({ "-e", code }, { env = env }))
  end
  support.contains(evaluate "f64", "compiling")
  shell("touch -d 2001-01-01 *.bin; truncate -s 200M 00000001.bin 00000002.bin notes;"
    .. "touch -d 2002-01-01 00000001.bin notes; touch -d 2003-01-01 00000002.bin")
  evaluate "f64"
  evaluate "f32"
  lu.assertEquals(shell "ls 0000000?.bin notes", "00000002.bin\nnotes\n")
  lu.assertEquals(evaluate "f64", "")
end
