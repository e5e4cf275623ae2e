-- Running users' own kernels: ranges, and every kind of argument.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

TestKernels = {}

local source = [[
typedef float metres;
typedef struct { float x; double weight; } point;

kernel void axpy(real a, global const real *x, global real *y, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}
kernel void sizes(global int *out) {
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
        for (int d = 0; d < 3; d++)
            out[d] = get_global_size(d), out[3 + d] = get_local_size(d);
}
kernel __attribute__((reqd_work_group_size(2, 3, 1))) void fixed(global int *out) {
    if (get_global_id(0) + get_global_id(1) == 0)
        out[0] = get_global_size(0), out[1] = get_global_size(1);
}
kernel void scalars(global long *out, char a, uchar b, short c, ushort d, int e, uint f, long g, ulong h) {
    vstore8((long8)(a, b, c, d, e, f, g, h), 0, out);
}
kernel void vectors(global double *out, float4 a, double2 z, short3 s, metres l, point p) {
    vstore8((double8)(a.x, a.w, z.x, z.y, s.z, l, p.x, p.weight), 0, out);
}
kernel void pointers(global float2 *z, global double *parts, global uchar4 *bytes, global uint *counts,
                     global void *any, global metres *lengths, global point *points) {
    z[0] = z[0].yx, parts[1] = -parts[1], bytes[0] = bytes[0].wzyx, counts[0]++;
    *(global int *)any = 5, lengths[0] *= 2, points[0].weight = 9;
}
kernel void alias(global int *a, global int *b) { a[0] = 5, b[1] = b[0] + 1; }
kernel void reverse(global int *x, local int *tile, local point *unused) {
    size_t i = get_local_id(0);
    tile[i] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[i] = tile[get_local_size(0) - 1 - i];
}
kernel void look_up(global float *out, constant float *table) { out[0] = table[1]; }
]]

local program
local once = { global = 1, group = 1 }

local function kernel(name)
  program = program or halo.device():program(source)
  return program:kernel(name)
end

local function counting(n)
  local list = {}
  for i = 1, n do list[i] = i end
  return list
end

function TestKernels.test_a_kernel_runs_over_a_count()
  local device = halo.device()
  local x, y = device:buffer("f64", { 1, 2, 3 }), device:buffer("f64", { 1, 1, 1 })
  kernel("axpy"):run(#x, 0.5, x, y, #x)
  kernel("axpy"):run(0, 0.5, x, y, #x)
  kernel("axpy"):run(1, 0.5, device:buffer("f64", 0), halo.host:buffer("f64", 0), 0)
  x:close()
  near(y, { 1.5, 2, 2.5 }, 0)
end

function TestKernels.test_a_range_is_rounded_up_to_groups_that_suit_it()
  local out = halo.device():buffer("i32", 6)
  for range, want in pairs {
    [65] = { 128, 1, 1, 64, 1, 1 },
    [{ global = { 9, 3 } }] = { 16, 8, 1, 8, 8, 1 },
    [{ global = { 1, 4, 5 } }] = { 4, 4, 8, 4, 4, 4 },
    [{ global = { 3, 5 }, group = { 2 } }] = { 4, 5, 1, 2, 1, 1 },
  } do
    kernel("sizes"):run(range, out)
    near(out, want, 0)
  end
  kernel("fixed"):run({ global = { 3, 4 } }, out)
  near(out:slice(1, 2), { 4, 6 }, 0)
end

function TestKernels.test_a_wrong_range_never_reaches_the_device()
  local out, sizes = halo.device():buffer("i32", 6), kernel "sizes"
  for words, range in pairs {
    ["is -1"] = -1, ["is 1.5"] = 1.5, ["global is missing"] = {}, ["global = {nx, ny}"] = { 4, 4 },
    ['"group"'] = { global = 1, groups = 1 }, ["1 to 3"] = { global = { 1, 1, 1, 1 } },
    ["at least 1"] = { global = 1, group = 0 }, ["more sizes"] = { global = 4, group = { 2, 2 } },
    ["expected group"] = { global = 1, ["local"] = 1 },
    ["group[1] is 1048576"] = { global = 3, group = 1 << 20 }, ["work-groups"] = { global = { 1 << 62, 1 << 62 } },
    ["allows at most " .. sizes.max_group] = { global = { 1, 1 }, group = { sizes.max_group, 2 } },
  } do
    raises(words, function() sizes:run(range, out) end)
  end
  raises("requires {2, 3, 1}", function() kernel("fixed"):run(once, out) end)
end

function TestKernels.test_each_whole_type_takes_its_range_and_no_more()
  local out = halo.device():buffer("i64", 8)
  local least = { -128, 0, -32768, 0, -(1 << 31), 0, math.mininteger, 0 }
  local most = { 127, 255, 32767, 65535, (1 << 31) - 1, (1 << 32) - 1, math.maxinteger, math.maxinteger }
  for step, ends in pairs { [-1] = least, [1] = most } do
    kernel("scalars"):run(once, out, table.unpack(ends))
    lu.assertEquals(out:totable(), ends)
    for i = 1, 8 do
      local beyond = table.move(ends, 1, 8, 1, {})
      beyond[i] = i < 7 and ends[i] + step or step * 2.0 ^ 64
      raises({ ("abcdefgh"):sub(i, i) .. " is", "fits" }, function()
        kernel("scalars"):run(once, out, table.unpack(beyond))
      end)
    end
  end
end

function TestKernels.test_vectors_typedefs_and_structs_pass_by_value()
  local out, vectors, p = halo.device():buffer("f64", 8), kernel "vectors", string.pack("!8fd", 7, 8)
  vectors:run(once, out, { 1, 0, 0, 2 }, { 3, 4 }, { 0, 0, -5 }, 6, p)
  near(out, { 1, 2, 3, 4, -5, 6, 7, 8 }, 0)
  raises({ "a is a table", "4 numbers" }, function() vectors:run(once, out, { 1 }, { 3, 4 }, { 0, 0, 0 }, 6, p) end)
  raises("s is 0.5", function() vectors:run(once, out, { 1, 0, 0, 2 }, { 3, 4 }, { 0, 0.5, 0 }, 6, p) end)
  raises("expected the 16 of", function() vectors:run(once, out, { 1, 0, 0, 2 }, { 3, 4 }, { 0, 0, 0 }, 6, "a") end)
end

function TestKernels.test_a_pointer_takes_its_dtype_and_a_struct_takes_any()
  local device = halo.device()
  local args = { device:buffer("c64", { { 1, 2 } }), device:buffer("c128", { { 3, 4 } }),
    device:buffer("u8", { 1, 2, 3, 4 }), device:buffer("u32", { 6 }), device:buffer("i32", 1),
    device:buffer("f32", { 4 }), device:buffer("f64", 2) }
  kernel("pointers"):run(once, table.unpack(args))
  near(args, { { { 2, 1 } }, { { 3, -4 } }, { 4, 3, 2, 1 }, { 7 }, { 5 }, { 8 }, { 0, 9 } }, 0)
  for i, name in pairs { "z", "parts", "bytes", "counts", [6] = "lengths" } do
    local wrong = table.move(args, 1, #args, 1, {})
    wrong[i] = device:buffer("f16", 8)
    raises(name .. " is a buffer of f16", function() kernel("pointers"):run(once, table.unpack(wrong)) end)
  end
end

function TestKernels.test_a_slice_at_any_offset_is_read_and_written_in_place()
  for _, place in ipairs { halo.device(), halo.host } do
    for _, first in ipairs { 1, 2, 17, 513, 514 } do
      local x, y, want = place:buffer("f64", counting(600)), place:buffer("f64", 600), {}
      kernel("axpy"):run(5, 2, x:slice(first, first + 4), y:slice(first, first + 4), 5)
      for i = 1, 600 do want[i] = i >= first and i < first + 5 and 2 * i or 0 end
      near(y, want, 0)
    end
  end
end

function TestKernels.test_one_buffer_given_twice_is_the_same_memory()
  for _, place in ipairs { halo.device(), halo.host } do
    for _, first in ipairs { 1, 2, 1025 } do
      local all = place:buffer("i32", 1030)
      kernel("alias"):run(once, all:slice(first, first), all:slice(first, first + 1))
      near(all:slice(first, first + 2), { 5, 6, 0 }, 0)
    end
  end
end

function TestKernels.test_a_copy_never_undoes_a_write()
  local all = halo.device():buffer("i32", 4)
  raises({ "a and b overlap", "const" }, function() kernel("alias"):run(once, all:slice(2, 4), all) end)
  kernel("alias"):run(once, all:slice(4, 4), all:slice(2, 3))
  near(all, { 0, 0, 1, 5 }, 0)
end

function TestKernels.test_an_older_expression_does_not_see_what_a_kernel_writes()
  local y = halo.device():buffer("f64", { 1, 2 })
  local doubled, shifted = y * 2, y + 1
  kernel("axpy"):run(2, 10, shifted, y, 2)
  near({ y, doubled }, { { 21, 32 }, { 2, 4 } }, 0)
end

function TestKernels.test_local_memory_is_a_count_of_elements()
  local x, reverse, range = halo.device():buffer("i32", { 1, 2, 3 }), kernel "reverse", { global = 3, group = 3 }
  raises("tile is 0", function() reverse:run(range, x, 0, 1) end)
  raises("tile is a halo.Buffer", function() reverse:run(range, x, x, 1) end)
  raises("unused brings local memory to 1600000", function() reverse:run(range, x, 4, 10000000) end)
  reverse:run(range, x, 3, 1)
  near(x, { 3, 2, 1 }, 0)
end

function TestKernels.test_a_constant_table_is_held_to_the_limit_by_its_own_size()
  local out, large = halo.device():buffer("f32", 1), halo.device():buffer("f32", 1 << 22)
  large:slice(2, 2):fill(7)
  if halo.device().kind == "cpu" then -- some GPUs have no limit but their memory
    raises({ "table brings constant memory", "global const" }, function() kernel("look_up"):run(once, out, large) end)
  end
  kernel("look_up"):run(once, out, large:slice(1, 2))
  near(out, { 7 }, 0)
end

function TestKernels.test_wrong_arguments_never_reach_the_device()
  local device, axpy = halo.device(), kernel "axpy"
  local x, closed = device:buffer("f64", { 1 }), device:buffer("f64", 1)
  closed:close()
  raises({ "3 arguments", "expected 4" }, function() axpy:run(1, 1, x, x) end)
  raises({ "x is 7", "expected a buffer" }, function() axpy:run(1, 1, 7, x, 1) end)
  raises({ "a is a halo.Buffer", "expected a number" }, function() axpy:run(1, x, x, x, 1) end)
  raises({ "x is a buffer of f32", "double" }, function() axpy:run(1, 1, x:astype "f32", x, 1) end)
  raises("y is closed", function() axpy:run(1, 1, x, closed, 1) end)
  axpy:run(1, 1, x, x, 1)
  near(x, { 2 }, 0)
end

function TestKernels.test_a_buffer_on_another_device_is_refused()
  local code = [[
    local a, b = table.unpack(halo.devices(), #halo.devices() - 1)
    a:program("kernel void k(global int *x) {}"):kernel("k"):run(1, b:buffer("i32", 1))]]
  if halo.device().platform == "Portable Computing Language" then -- which can show the processor as two devices
    local _, _, errors = support.halo({ "-e", code }, { env = { POCL_DEVICES = "basic pthread" } })
    support.contains(errors, { "x is on another device", ":to(device)" })
  end
end
