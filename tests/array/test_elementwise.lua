-- Element-wise operations: their values and types, broadcasting, fusion, and the order of reads and writes.
local dense = require "dense"
local halo = require "halo"
local lu = require "luaunit"
local numpy = require "reference.arrays"
local support = require "support"

local near, raises = support.near, support.raises

local function buffer(dtype, values) return halo.device():buffer(dtype, values) end

TestOperations = {}

-- OpenCL allows its functions 16 ulp.
local ULPS = { f32 = 16 * 2 ^ -23, f64 = 16 * 2 ^ -52, c128 = 16 * 2 ^ -52 }

function TestOperations.test_each_gives_what_numpy_gives()
  for _, group in ipairs(numpy.operations) do
    local operands = { buffer(group.dtype, group.a), buffer(group.dtype, group.b) }
    for _, case in ipairs(group) do
      local name, arity, dtype, want = table.unpack(case)
      local result = halo[name](table.unpack(operands, 1, arity))
      lu.assertEquals(result.dtype, dtype, name)
      for k, got in ipairs(result:totable()) do
        local label, rtol = ("%s of %s, element %d"):format(name, group.dtype, k), ULPS[dtype] or 0
        if want[k] ~= want[k] then
          lu.assertNaN(got, label)
        else
          near(got, want[k], rtol, dtype == "c128" and rtol * math.abs(want[k][1]) + rtol or 0, label)
        end
      end
    end
  end
end

function TestOperations.test_the_special_functions_have_their_tabulated_values()
  local x = buffer("f64", { 0.5, 5 })
  near(x:erf(), { 0.5204998778130465, 0.9999999999984626 }, ULPS.f64)
  near(x:erfc(), { 0.4795001221869535, 1.537459794428035e-12 }, ULPS.f64)
  near(x:gamma(), { math.sqrt(math.pi), 24 }, ULPS.f64)
end

function TestOperations.test_types_are_promoted_as_in_numpy()
  for dtype, results in pairs(numpy.promoted) do
    for other, want in pairs(results) do
      local sum <close> = buffer(dtype, 1) + (other == "whole" and 1 or other == "float" and 1.0 or buffer(other, 1))
      lu.assertEquals(sum.dtype, want, dtype .. " + " .. other)
    end
  end
end

function TestOperations.test_each_operator_is_its_function()
  local a = buffer("i64", { 13, -6 })
  local function all(x) return ((-x + 5 - x * 3) // 2 % 7 << 4 >> 1 | 3) & 61 ~ 9 end
  lu.assertEquals(all(a):totable(), { all(13), all(-6) })
  lu.assertEquals((2 ^ (a / 0.5) + a ^ 2):totable(), { 2 ^ 26 + 169, 2 ^ -12 + 36 })
end

function TestOperations.test_a_choice_takes_any_condition_and_numbers()
  local x = buffer("f64", { -1, 0, 1e-300, 0 / 0 })
  lu.assertEquals(halo.where(x, buffer("u8", { 7 }), 2):totable(), { 7, 2, 7, 7 })
  lu.assertEquals(halo.if_positive(x, 1.5, -1):totable(), { -1, -1, 1.5, -1 })
  lu.assertEquals(x:slice(1, 3):clip(-0.5, 0):totable(), { -0.5, 0, 0 })
end

function TestOperations.test_a_comparison_takes_a_number_beyond_the_dtype()
  lu.assertEquals(buffer("u8", { 0, 255 }):lt(300):totable(), { 1, 1 })
end

function TestOperations.test_complex_numbers_are_pairs()
  local z = halo.complex(buffer("f32", { 1, 3 }), 2) * { 0, 1 }
  lu.assertEquals({ z.dtype, z[1], z:imag():totable() }, { "c64", { -2, 1 }, { 1, 3 } })
end

function TestOperations.test_the_host_and_a_kernel_convert_alike()
  local values = { 2.9, -2.9, 1 + 2 ^ -11, 1 + 2 ^ -11 + 2 ^ -40, 65519, 65520, 2 ^ -25, 2 ^ -24, -1e30 }
  for dtype, want in pairs {
    f16 = { 2.900390625, -2.900390625, 1, 1 + 2 ^ -10, 65504, math.huge, 0, 2 ^ -24, -math.huge },
    i32 = { 2, -2, 1, 1, 65519, 65520, 0, 0, -2147483648 },
    u8 = { 2, 0, 1, 1, 255, 255, 0, 0, 0 },
  } do
    for _, place in ipairs { halo.host, halo.device() } do
      lu.assertEquals(place:buffer("f64", values):astype(dtype):totable(), want)
    end
  end
  lu.assertEquals(buffer("f64", { 0 / 0 }):astype "i32"[1], 0)
end

function TestOperations.test_a_host_buffer_goes_to_a_device()
  local x = halo.host:buffer("f64", { 1, 2 })
  lu.assertIs((x + x).device, halo.device())
  lu.assertIs(halo.add(x, buffer("f64", { 10, 20 }), { out = x }), x)
  lu.assertEquals(x:totable(), { 11, 22 })
end

function TestOperations.test_mistakes_are_named_and_leave_the_device_usable()
  local x, closed = buffer("f32", { 1, 2, 3 }), buffer("f32", 3)
  closed:close()
  raises({ "3 and 2", "same or 1" }, function() return x + buffer("f32", 2) end)
  raises("closed", function() return x + closed end)
  raises({ "operand 1 of sin is 2", "a buffer" }, function() return halo.sin(2) end)
  raises('"1"', function() return halo.add(x, "1") end)
  raises("is a table", function() return x + { 1, 2 } end)
  raises("3 operands", function() return halo.maximum(x, x, x) end)
  raises({ '"uot"', '"out"' }, function() return halo.add(x, x, { uot = x }) end)
  raises({ "out is a buffer of f64", "f32" }, function() return halo.add(x, x, { out = buffer("f64", 3) }) end)
  raises("shape of out is 1", function() return halo.add(x, x, { out = buffer("f32", 1) }) end)
  raises({ "300", "u8" }, function() return buffer("u8", 1) + 300 end)
  raises("a float", function() return buffer("i32", 1) ^ -1 end)
  raises("whole numbers", function() return x & 1 end)
  raises("real numbers", function() return buffer("c64", 1):lt(1) end)
  raises(":real()", function() return buffer("c64", 1):astype "f32" end)
  raises(":lt", function() return x < 1 end)
  raises(":logical_not", function() return ~x:lt(1) end)
  raises("bytes", function() return halo.device():zeros("f32", { 1 << 20, 1 }) * buffer("f32", 1 << 20) end)
  lu.assertEquals((x + x):totable(), { 2, 4, 6 })
end

TestExpressions = {}

local plain = {
  add = function(a, b) return a + b end,
  subtract = function(a, b) return a - b end,
  multiply = function(a, b) return a * b end,
  maximum = function(a, b) return math.max(a, b) end,
  minimum = function(a, b) return math.min(a, b) end,
  if_positive = function(test, a, b) return test > 0 and a or b end,
}
local names = { "add", "subtract", "multiply", "maximum", "minimum", "if_positive" }

-- A view, a transpose or a number, that broadcasts to the shape.
local function random_leaf(shape, may_be_number)
  if may_be_number and math.random(4) == 1 then
    local number = math.random(-3, 3)
    return number, number
  end
  local own, reversed = {}, {}
  for axis = math.random(2) == 1 and 1 or math.random(#shape), #shape do
    own[#own + 1] = math.random(4) == 1 and 1 or shape[axis]
    table.insert(reversed, 1, own[#own])
  end
  local array, dtype = dense.random(own, -3, 3), ({ "f32", "f64", "i32", "i64" })[math.random(4)]
  if math.random(3) > 1 then return dense.upload(halo.device(), dtype, array), array end
  local turned = dense.new(reversed, function(place)
    local back = {}
    for axis, index in ipairs(place) do back[#place + 1 - axis] = index end
    return dense.at(array, back)
  end)
  return dense.upload(halo.device(), dtype, turned):transpose(), array
end

-- The values are small whole numbers, which every dtype holds exactly.
local function random_expression(shape, depth, may_be_number)
  if depth == 0 then return random_leaf(shape, may_be_number) end
  local name, operands, arrays = names[math.random(#names)], {}, {}
  for k = 1, name == "if_positive" and 3 or 2 do
    operands[k], arrays[k] = random_expression(shape, math.random(0, depth - 1), k > 1)
  end
  return halo[name](table.unpack(operands)), dense.new(shape, function(place)
    return plain[name](dense.at(arrays[1], place), dense.at(arrays[2], place), dense.at(arrays[3] or 0, place))
  end)
end

function TestExpressions.test_random_expressions_shapes_and_views_agree_with_plain_lua()
  math.randomseed(4)
  for trial = 1, 24 do
    local shape = dense.random_shape(4, { 1, 2, 3, 5, 19 })
    local result, want = random_expression(shape, 3)
    local got = dense.download(result)
    lu.assertEquals(dense.new(shape, function(place) return dense.at(got, place) end), want, "trial " .. trial)
  end
end

function TestExpressions.test_any_order_of_reads_and_writes_is_as_if_each_were_done_at_once()
  math.randomseed(5)
  local length, width = 12, 4
  local memory = dense.random({ length }, -9, 9)
  local whole, held = buffer("f64", { table.unpack(memory) }), {}
  local function stretch(count)
    local first = math.random(length - count + 1)
    return whole:slice(first, first + count - 1), table.move(memory, first, first + count - 1, 1, {}), first - 1
  end
  for _ = 1, 400 do
    local count = math.random(3) == 1 and length or width
    local a, x = stretch(count)
    local b, y = stretch(count)
    local target, _, before = stretch(count)
    local want, action = {}, math.random(7)
    for k = 1, count do want[k] = action == 1 and 5 or action == 2 and x[k] or (x[k] - y[k]) % 10 end
    if action == 1 then
      target:fill(5)
    elseif action == 2 then
      target:copy_from(a)
    elseif action == 3 then
      target:copy_from((a - b) % 10)
    elseif action == 4 then
      halo.mod(halo.subtract(a, b, { out = target }), 10, { out = target })
    elseif action == 5 then
      for k = 1, count do target[k] = want[k] end
    else
      held[#held + 1], want = { (a - b) % 10, want }, {}
    end
    table.move(want, 1, #want, before + 1, memory)
  end
  lu.assertEquals(whole:totable(), { table.unpack(memory) })
  for _, pair in ipairs(held) do lu.assertEquals(pair[1]:totable(), pair[2]) end
end

function TestExpressions.test_a_transpose_may_be_written_over_its_source()
  local m = buffer("f64", { { 1, 2 }, { 3, 4 } })
  lu.assertEquals(halo.add(m, m:transpose(), { out = m }):totable(), { { 2, 5 }, { 5, 8 } })
end

function TestExpressions.test_a_result_outlives_its_operands_and_is_its_own()
  local a = buffer("f64", { 1, 2 })
  local doubled = a * 2
  local later = doubled + 1
  a:close()
  doubled:fill(0)
  lu.assertEquals({ later:totable(), doubled:totable() }, { { 3, 5 }, { 0, 0 } })
end

function TestExpressions.test_a_chain_takes_no_memory_but_its_result()
  local device = halo.device()
  local a, b = device:random("f32", 1000), device:random("f32", 1000)
  collectgarbage()
  device:finish()
  local before = device:bytes_in_use()
  local result <close> = a * b + a
  device:finish()
  lu.assertEquals(device:bytes_in_use() - before, 4000)
  halo.maximum(result, b, { out = result })
  lu.assertEquals(device:bytes_in_use() - before, 4000)
end

function TestExpressions.test_a_chain_rounds_as_its_steps_do()
  for _, dtype in ipairs { "f16", "f32" } do
    local a, b = halo.device():random(dtype, 1000, { seed = 1 }), halo.device():random(dtype, 1000, { seed = 2 })
    lu.assertEquals((a * b + a):totable(), ((a * b):copy() + a):totable())
  end
end

function TestExpressions.test_a_chain_may_have_any_length()
  local x, want = buffer("f64", { 1 }), 1
  for _ = 1, 1500 do x, want = x * 0.5 + 1, want * 0.5 + 1 end
  lu.assertEquals(x[1], want)
end

TestBuilders = {}

function TestBuilders.test_an_elementwise_function_broadcasts_and_takes_out()
  local lorentzian = halo.elementwise("x, T", "1 / (1 + squared(x * T))",
    { preamble = "real squared(real x) { return x * x; }" })
  local x = buffer("f64", { 1, 2 })
  near(lorentzian(x:reshape(2, 1) + 1, x), { { 1 / 5, 1 / 17 }, { 1 / 10, 1 / 37 } }, 1e-15)
  near(lorentzian(x, 3, { out = x }), { 1 / 10, 1 / 37 }, 1e-15)
end

function TestBuilders.test_it_may_use_halos_math_in_a_dtype_of_its_own()
  local ball = halo.elementwise("x", "ball_form(x)", { preamble = '#include "halo/math/bessel.cl"', dtype = "f64" })
  near(ball(buffer("i32", { 0, 2 })), { 1, 3 * (math.sin(2) - 2 * math.cos(2)) / 8 }, 1e-14)
end

function TestBuilders.test_a_reduction_folds_everything_or_an_axis()
  local product = halo.reduction("a * b", 1)
  lu.assertEquals(product(halo.device():arange("i64", 1, 21)), 2432902008176640000)
  lu.assertEquals(product(buffer("i64", { { 1, 2 }, { 3, 4 } }), { axis = 1 }):totable(), { 3, 8 })
  lu.assertEquals(product(buffer("i64", 100000):fill(-1):slice(2, 100000)), -1)
end

function TestBuilders.test_a_mistake_is_shown_at_the_users_line_and_leaves_out_alone()
  local script = support.write("builder.lua", [[
    local x = halo.device():buffer("f32", {7})
    local wrong = halo.elementwise("x", "x + missing")
    print(select(2, pcall(wrong, x * 2, {out = x})), x[1])]])
  local _, output = support.halo { script }
  support.contains(output, { "builder.lua:2:", "missing", "7.0" })
  raises("an argument", function() halo.elementwise("x; y", "x") end)
end

TestMasks = {}

function TestMasks.test_arithmetic_on_a_mask_does_not_wrap()
  local x = buffer("f32", { -3, 5 })
  local mask = x:gt(0)
  for k, each in ipairs {
    mask, mask & mask, mask * mask, mask:logical_or(0), mask:copy(), mask:to(halo.host), mask:slice(1, 2),
    mask:reshape(1, 2):transpose():reshape(2), mask:reshape(2, 1):any(2), mask:take { 1, 2 }, halo.where(x, mask, mask),
    halo.concatenate { mask:slice(1, 1), mask:slice(2, 2) },
  } do
    local signs = 2 * each - 1
    lu.assertEquals({ each.dtype, signs.dtype, signs:totable() }, { "u8", "i64", { -1, 1 } }, k)
  end
  lu.assertEquals({ (mask - x:lt(0)):totable(), (-mask):totable(), (mask * 300):totable(), (mask + mask):totable() },
    { { -1, 1 }, { 0, -1 }, { 0, 300 }, { 0, 2 } })
  lu.assertEquals({ (mask * x).dtype, (mask * buffer("u8", 2)).dtype }, { "f32", "u8" })
  lu.assertEquals((mask:astype "u8" - 1):totable(), { 255, 0 })
  lu.assertEquals(halo.add(mask, 1, { out = buffer("u8", 2) }):totable(), { 1, 2 })
end
