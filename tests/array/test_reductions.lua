-- Reductions, running sums and histograms.
local dense = require "dense"
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

local function buffer(dtype, values) return halo.device():buffer(dtype, values) end

TestReductions = {}

local function fold(combine)
  return function(line)
    local result = line[1]
    for k = 2, #line do result = combine(result, line[k]) end
    return result
  end
end

local plain = { sum = fold(function(a, b) return a + b end), min = fold(math.min), max = fold(math.max) }

function plain.mean(line) return plain.sum(line) / #line end

function plain.argmax(line)
  local most = plain.max(line)
  for k, value in ipairs(line) do
    if value == most then return k end
  end
end

local function line_through(array, place, axis)
  local line, at = {}, { table.unpack(place) }
  for k = 1, array.shape[axis] do
    at[axis] = k
    line[k] = dense.at(array, at)
  end
  return line
end

-- Each path of the kernels: long and short lines, along the last axis and across it, in one pass and in several.
local shapes = { { 1 }, { 7 }, { 40000 }, { 3, 5 }, { 2, 17000 }, { 3000, 3 }, { 70, 19 }, { 2, 45, 1, 17 } }

function TestReductions.test_each_axis_of_each_shape_agrees_with_plain_lua()
  math.randomseed(6)
  for _, shape in ipairs(shapes) do
    local array = dense.random(shape, -1000, 1000)
    local x = dense.upload(halo.device(), "f64", array)
    for name, reduce in pairs(plain) do
      local label = name .. " of " .. table.concat(shape, " x ")
      lu.assertEquals(x[name](x), reduce(array), label)
      for axis = 1, #shape do
        local kept, got = { table.unpack(shape) }, halo[name](x, { axis = axis })
        kept[axis] = 1
        local want = dense.new(kept, function(place) return reduce(line_through(array, place, axis)) end)
        table.remove(kept, axis)
        lu.assertEquals(#shape == 1 and { got, shape = {} } or dense.download(got), want, label)
      end
    end
  end
end

function TestReductions.test_running_sums_agree_with_plain_lua()
  math.randomseed(7)
  for _, shape in ipairs(shapes) do
    local array = dense.random(shape, -100, 100)
    local x = dense.upload(halo.device(), #shape == 2 and "i32" or "f32", array)
    for axis = 0, #shape do
      local want = table.move(array, 1, #array, 1, { shape = axis > 0 and shape or { #array } })
      local length, stride = shape[axis] or #array, axis > 0 and dense.count { table.unpack(shape, axis + 1) } or 1
      for k = 1, #want do want[k] = want[k] + ((k - 1) // stride % length > 0 and want[k - stride] or 0) end
      lu.assertEquals(dense.download(x:cumsum(axis > 0 and axis or nil)), want)
    end
  end
end

function TestReductions.test_a_broadcast_expression_is_reduced_as_it_is_computed()
  math.randomseed(8)
  local m, v = dense.random({ 5, 6, 21 }, -9, 9), dense.random({ 6, 1 }, -9, 9)
  local x, y = dense.upload(halo.device(), "f32", m), dense.upload(halo.device(), "f32", v)
  local products = dense.new(m.shape, function(place) return dense.at(m, place) * dense.at(v, place) end)
  local stored = dense.upload(halo.device(), "f32", products)
  for axis = 1, 3 do lu.assertEquals(x:dot(y, axis):totable(), stored:sum(axis):totable()) end
  lu.assertEquals((x * y):sum(), plain.sum(products))
end

function TestReductions.test_float_sums_keep_their_accuracy_over_a_hundred_million_elements()
  local tenth, count = buffer("f32", { 0.1 })[1], 100000000
  local x <close> = buffer("f32", count):fill(tenth)
  local EPSILON = 2 ^ -24
  near({ x:sum(), x:mean() }, { count * tenth, tenth }, EPSILON)
  near(x:reshape(count // 20, 20):sum(1)[20], count // 20 * tenth, EPSILON)
  near(x:histogram(1, { range = { 0, 1 }, weights = x })[1], count * tenth, EPSILON)
  local sums <close> = x:cumsum()
  near({ sums[12345678], sums[count] }, { 12345678 * tenth, count * tenth }, EPSILON)
end

function TestReductions.test_what_cancels_in_a_sum_leaves_the_rest()
  local x = buffer("f64", 100000):fill(1)
  x[1], x[100000] = 1e17, -1e17
  lu.assertEquals(x:sum(), 99998)
end

function TestReductions.test_nan_and_infinity_are_as_in_numpy()
  local x = buffer("f64", { 1, 0 / 0, math.huge, 0 / 0 })
  lu.assertEquals({ x:argmin(), x:argmax(), x:all() }, { 2, 2, true })
  x = buffer("f64", { 1, math.huge, 2 })
  lu.assertEquals({ x:sum(), x:cumsum():totable() }, { math.huge, { 1, math.huge, math.huge } })
  x[3] = -math.huge
  lu.assertNaN(x:sum())
end

function TestReductions.test_small_dtypes_are_summed_in_wider_ones()
  local bytes, halves = buffer("u8", 1000):fill(255), buffer("f16", 10000):fill(100)
  lu.assertEquals({ bytes:sum(), math.type(bytes:sum()), bytes:dot(bytes), bytes:max() },
    { 255000, "integer", 65025000, 255 })
  lu.assertEquals({ halves:sum(), halves:norm(), halves:reshape(2, 5000):mean(2):totable() },
    { 1e6, 1e4, { 100, 100 } })
  lu.assertEquals(buffer("i64", { math.maxinteger - 1, 1 }):sum(), math.maxinteger)
end

function TestReductions.test_complex_numbers_are_summed_by_parts()
  local z = buffer("c128", { { 3, 4 }, { 0, 12 } })
  lu.assertEquals({ z:sum(), z:mean(), z:norm(), z:dot(z), z:cumsum()[2] },
    { { 3, 16 }, { 1.5, 8 }, 13, { -151, 24 }, { 3, 16 } })
  raises("real numbers", function() z:max() end)
end

function TestReductions.test_any_and_all_are_booleans_or_masks()
  local x = buffer("f64", { { 0, 0.5 }, { 0, 0 } })
  lu.assertEquals({ x:any(), x:all(), x[2]:any(), x:any(-1):totable() }, { true, false, false, { 1, 0 } })
end

function TestReductions.test_an_empty_axis_gives_the_neutral_value_or_raises()
  local x = halo.device():zeros("f64", { 0, 2 })
  lu.assertEquals({ x:sum(1):totable(), x:max(2):totable(), x:all(), x:any(), x:cumsum():totable() },
    { { 0, 0 }, {}, true, false, {} })
  raises("empty", function() x:argmax(1) end)
end

function TestReductions.test_mistakes_are_named()
  local x = buffer("f64", 3)
  raises({ "axis is 2", "1 to 1" }, function() x:sum { axis = 2 } end)
  raises('"axes"', function() x:sum { axes = 1 } end)
  raises({ "operand of sum is 3", "a buffer" }, function() halo.sum(3) end)
  raises({ "operand 2 of dot is 3", "a buffer" }, function() x:dot(3) end)
  raises("3 and 1", function() x:dot(buffer("f64", 1)) end)
end

TestHistogram = {}

function TestHistogram.test_weights_fall_in_the_bins_that_plain_lua_finds()
  math.randomseed(9)
  local values, weights = dense.random({ 50, 100 }, -10, 110), dense.random({ 50, 100 }, -5, 50)
  local x, w = dense.upload(halo.device(), "f64", values), dense.upload(halo.device(), "f64", weights)
  for _, case in ipairs { { 20, { 0, 100 } }, { 7 }, { { -3, 0, 1, 50, 100 } } } do
    local sums, edges = x:histogram(case[1], { range = case[2], weights = w })
    local counts, want, want_counts = x:histogram(case[1], { range = case[2] }), {}, {}
    edges = edges:totable()
    for bin = 1, #edges - 1 do
      want[bin], want_counts[bin] = 0, 0
      for k, value in ipairs(values) do
        if value >= edges[bin] and (value < edges[bin + 1] or bin == #edges - 1 and value == edges[#edges]) then
          want[bin], want_counts[bin] = want[bin] + weights[k], want_counts[bin] + 1
        end
      end
    end
    lu.assertEquals({ sums:totable(), counts:totable(), counts.dtype }, { want, want_counts, "i64" })
  end
end

function TestHistogram.test_even_bins_span_the_values_or_the_range()
  local counts, edges = buffer("f64", { 1, 2, 2, 5 }):histogram(4)
  lu.assertEquals({ counts:totable(), edges:totable() }, { { 1, 2, 0, 1 }, { 1, 2, 3, 4, 5 } })
  local x = buffer("f64", { 0.5, 0 / 0, math.huge })
  lu.assertEquals(x:histogram(2, { range = { 0, 1 } }):totable(), { 0, 1 })
  raises("NaN", function() x:histogram(2) end)
  raises("bins is a table", function() x:histogram { range = { 0, 1 } } end)
  raises("rising", function() x:histogram { 1, 0 } end)
  raises("bins is 0", function() x:histogram(0) end)
  raises("3 and 2", function() x:histogram({ 0, 1 }, { weights = buffer("f64", 2) }) end)
end
