-- Slices, selection, scattering and order, held to plain Lua on seeded arrays.
local dense = require "dense"
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises, download = support.near, support.raises, dense.download

local function upload(dtype, array) return dense.upload(halo.device(), dtype, array) end
local function buffer(dtype, values) return halo.device():buffer(dtype, values) end

local function with(list, k, value)
  local copy = { table.unpack(list) }
  copy[k] = value
  return copy
end

---The array in which each line along an axis is replaced by fn(line), of that length.
local function by_lines(array, axis, length, fn)
  local done = {}
  return dense.new(with(array.shape, axis, length), function(place)
    local key, line = table.concat(with(place, axis, 1), " "), {}
    for k = 1, done[key] and 0 or array.shape[axis] do line[k] = dense.at(array, with(place, axis, k)) end
    done[key] = done[key] or fn(line)
    return done[key][place[axis]]
  end)
end

local function order_of(line)
  local order = {}
  for k = 1, #line do order[k] = k end
  table.sort(order, function(i, j) return line[i] < line[j] or line[i] == line[j] and i < j end)
  return order
end

local function sorted(line)
  local copy = table.move(line, 1, #line, 1, {})
  table.sort(copy)
  return copy
end

TestOrder = {}

function TestOrder.setUp() math.randomseed(24) end

function TestOrder.test_slices_and_flips()
  for round = 1, 40 do
    local array = dense.random(dense.random_shape(3, { 1, 2, 5, 19 }), -99, 99)
    local x, axis = upload(round % 2 == 0 and "i16" or "f64", array), math.random(#array.shape)
    local n = array.shape[axis]
    local first, last = math.random(n), math.random(n)
    local step = math.random(3) * (last < first and -1 or 1)
    local want = by_lines(array, axis, (last - first) // step + 1, function(line)
      local part = {}
      for k = first, last, step do part[#part + 1] = line[k] end
      return part
    end)
    local part, flipped = x:slice(first, last, { step = step, axis = axis }), x:flip()
    x:fill(0) -- is not seen
    lu.assertEquals(download(part), want)
    for k, value in ipairs(download(flipped)) do lu.assertEquals(value, array[#array + 1 - k]) end
  end
  local x = buffer("f64", { 1, 2, 3, 4 })
  lu.assertEquals(x:slice(1, 3):add(x:slice(2, 4, {}), { out = x:slice(1, 3) }):totable(), { 3, 5, 7 })
  lu.assertEquals(x:copy_from(x:flip()):totable(), { 4, 7, 5, 3 })
  lu.assertEquals(x:slice(3, 2, { step = 2 }).shape, { 0 })
end

function TestOrder.test_a_write_that_would_be_lost_is_refused()
  local x = buffer("f32", { { 1, 2 }, { 3, 4 } })
  raises("read-only", function() x:slice(1, 1, { axis = 2 }):fill(0) end)
  raises("read-only", function() x:flip(1)[1][1] = 0 end)
  raises("read-only", function() x:flip():copy_from(x + 1) end)
  raises("read-only", function() x:add(1, { out = x:flip(2) }) end)
  lu.assertEquals(x:flip():copy():fill(2):sum(), 8)
end

function TestOrder.test_masks_select_and_assign()
  for _, shape in ipairs { { 1 }, { 13 }, { 70001 }, { 5, 7, 3 }, { 300, 11 } } do
    for axes = 1, #shape do
      local array, truth = dense.random(shape, 0, 999), dense.random({ table.unpack(shape, 1, axes) }, -1, 2)
      local dtype, rest, want, places, filled = #shape == 1 and "f32" or "u16", #array // #truth, {}, {}, {}
      for k = 1, #truth do
        truth[k] = math.max(truth[k], 0) * 64
        places[#places + 1] = truth[k] > 0 and k or nil
        for j = (k - 1) * rest + 1, k * rest do
          want[#want + 1], filled[j] = truth[k] > 0 and array[j] or nil, truth[k] > 0 and 7 or array[j]
        end
      end
      local x, mask = upload(dtype, array), upload("u8", truth)
      local chosen = x:select(mask)
      want.shape, filled.shape = { #places, table.unpack(shape, axes + 1) }, shape
      lu.assertEquals({ download(chosen), mask:nonzero():totable() }, { want, places })
      x[mask:ne(0)] = 7
      lu.assertEquals(download(x), filled)
      lu.assertEquals(download(x:assign(mask, chosen)), array)
    end
  end
  local x = halo.host:buffer("c64", { { 1, 2 }, { 3, 4 } })
  x[x:real():gt(2)] = 0
  lu.assertEquals({ x:totable(), x[x:real():gt(0)]:totable() }, { { { 1, 2 }, { 0, 0 } }, { { 1, 2 } } })
end

function TestOrder.test_writing_and_summing_by_indices()
  for _, case in ipairs { { { 9 }, 1, 5 }, { { 3 }, 1, 4000 }, { { 4, 6, 2 }, 2, 150 }, { { 500, 2 }, 1, 99 } } do
    local shape, axis, n = table.unpack(case)
    local array, indices = dense.random(shape, -9, 9), dense.random({ n }, 1, shape[axis])
    local values = dense.random(with(shape, axis, n), -9, 9)
    local put, added = with(array, "shape", shape), with(array, "shape", shape)
    dense.new(values.shape, function(place)
      local at = dense.index(array, with(place, axis, indices[place[axis]]))
      put[at], added[at] = dense.at(values, place), added[at] + dense.at(values, place)
    end)
    for _, dtype in ipairs { "f32", "i32" } do
      local at, given = upload("i32", indices), upload(dtype, values)
      lu.assertEquals(download(upload(dtype, array):put(at, given, axis)), put)
      lu.assertEquals(download(upload(dtype, array):add_at(at, given, axis)), added)
    end
  end
  local sum = halo.groups({ { 3, 1 }, { 3, 3 } }, 4)
  lu.assertEquals(sum(buffer("u16", { { { 65535, 1 }, { 65535, 2 } }, { { 1, 2 }, { 3, 4 } } })):totable(),
    { { 1, 0, 131072, 0 }, { 2, 0, 8, 0 } })
  lu.assertEquals(sum(buffer("f32", { { 2 ^ 30, 0 }, { 1, -2 ^ 30 } }))[3], 1)
end

function TestOrder.test_sorts_are_stable_along_any_axis()
  local ranges = { i8 = { -128, 127 }, u16 = { 0, 65535 }, i64 = { math.mininteger, math.maxinteger },
    f16 = { -999, 999 }, f32 = { -1 << 20, 1 << 20 }, f64 = { -1 << 50, 1 << 50 } }
  for dtype, range in pairs(ranges) do
    math.randomseed(#dtype)
    for _, shape in ipairs { { 1 }, { 97 }, { 4500 }, { 2, 130, 3 } } do
      local array = dense.random(shape, table.unpack(range))
      for axis, n in ipairs(shape) do
        local x = upload(dtype, array)
        lu.assertEquals(download(x:sort(axis)), by_lines(array, axis, n, sorted))
        lu.assertEquals(download(x:argsort(axis)), by_lines(array, axis, n, order_of))
      end
    end
  end
end

function TestOrder.test_a_long_sort_and_its_special_values()
  local x = halo.device():random("f32", 600001, { seed = 1, distribution = "normal" })
  for k, value in ipairs { 0 / 0, 0.0, -0.0, -(0 / 0), math.huge, -math.huge, 0.0, 1e-42 } do x[k] = value end
  local order, values, seen = x:argsort():totable(), x:totable(), {}
  lu.assertEquals({ order[1], table.unpack(order, #order - 2) }, { 6, 5, 1, 4 })
  for k = 2, #order - 2 do
    local i, j = order[k - 1], order[k]
    assert(not seen[j] and (values[i] < values[j] or values[i] == values[j] and i < j), k)
    seen[j] = true
  end
  lu.assertEquals(x:sort():tobytes(), x:take(order):tobytes())
end

function TestOrder.test_searchsorted_and_interp()
  local list, values = sorted(dense.random({ 200 }, -50, 50)), dense.random({ 20, 7 }, -60, 60)
  for side, offset in pairs { left = 0, right = 0.5 } do
    lu.assertEquals(download(buffer("i8", list):searchsorted(upload("f32", values), { side = side })),
      dense.new(values.shape, function(place)
        local k = 1
        while list[k] and list[k] < dense.at(values, place) + offset do k = k + 1 end
        return k
      end))
  end
  lu.assertEquals(halo.searchsorted({ 1, 2, 0 / 0 }, 5), 3)
  near(halo.interp({ -1, 0, 0.5, 1, 2, 3, 4 }, { 0, 1, 3 }, { 10, 20, 0 }):totable(), { 10, 10, 15, 20, 10, 0, 0 },
    1e-15)
  lu.assertEquals(halo.interp({ -1, 3, 4 }, { 0, 3 }, { 1, 2 }, { left = 8, right = 9 }):totable(), { 8, 2, 9 })
  lu.assertNaN(halo.interp(0, { 1 }, { 2 }, { left = 0 / 0 }))
  lu.assertNaN(halo.interp(0 / 0, { 1 }, { 2 }))
end

function TestOrder.test_statistics()
  local function variance(line, ddof)
    local mean, sum = 0, 0
    for _, value in ipairs(line) do mean = mean + value / #line end
    for _, value in ipairs(line) do sum = sum + (value - mean) ^ 2 end
    return sum / (#line - ddof)
  end
  local function percentile(line, percent)
    local at, list = 1 + percent / 100 * (#line - 1), sorted(line)
    return list[at // 1] * (1 - at % 1) + list[math.ceil(at)] * (at % 1)
  end
  local array = dense.random({ 4, 101, 3 }, 0, 60000)
  local x = upload("u16", array)
  for axis, n in ipairs(array.shape) do
    local function same(got, fn)
      near(got:reshape(-1):totable(), { table.unpack(by_lines(array, axis, 1,
        function(line) return { fn(line) } end)) }, 1e-12)
    end
    same(x:var(axis), function(line) return variance(line, 0) end)
    same(x:std { axis = axis, ddof = 1 }, function(line) return variance(line, 1) ^ 0.5 end)
    same(x:median(axis), function(line) return percentile(line, 50) end)
    same(x:percentile({ 0, 37, 100 }, axis)[2], function(line) return percentile(line, 37) end)
    lu.assertEquals(download(x:astype "i32":diff(axis)), by_lines(array, axis, n - 1, function(line)
      for k = 1, n - 1 do line[k] = line[k + 1] - line[k] end
      return line
    end))
  end
  near({ x:median(), x:percentile(99.9), x:var() }, { percentile(array, 50), percentile(array, 99.9), variance(array,
    0) }, 1e-12)
  near(buffer("f32", { 2 ^ 23, 2 ^ 23 + 1 }):var(), 0.25, 1e-7) -- f32 does not hold their mean
  near(buffer("c64", { { 1, 1 }, { 3, -1 } }):var(), 2, 1e-7)
  lu.assertNaN(buffer("f32", { 1, 0 / 0, 2 }):median())
  lu.assertEquals(buffer("f32", { 1, math.huge, 2 }):percentile { 50, 75 }:totable(), { 2, math.huge })
end

-- Pearson's chi2 against the exact probabilities, in cells that each expect 200 or more.
function TestOrder.test_poisson_counts_have_their_distribution()
  local n = 200000
  for seed, mean in ipairs { 0.3, 4, 9.99, 10, 37.5, 4000 } do
    local counts = halo.device():random("i32", n, { seed = seed, distribution = "poisson", mean = mean })
    local seen = halo.groups(counts + 1, 5000)(counts * 0 + 1):totable()
    local log_p, chi2, cells, got, want = -mean, 0, 0, 0, 0
    for k = 0, 4999 do
      got, want, log_p = got + seen[k + 1], want + n * math.exp(log_p), log_p + math.log(mean / (k + 1))
      if want >= 200 then chi2, cells, got, want = chi2 + (got - want) ^ 2 / want, cells + 1, 0, 0 end
    end
    lu.assertTrue(chi2 < cells + 4 * math.sqrt(2 * cells), mean)
  end
  local counts = halo.device():random("i64", { n, 2 }, { seed = 1, distribution = "poisson", mean = buffer("f64",
    { 0, 1e10 }) })
  near(counts:mean(1):totable(), { 0, 1e10 }, 1e-7)
  near(counts:var(1)[2], 1e10, 0.015)
end

function TestOrder.test_bad_input_raises_and_changes_nothing()
  local x = buffer("f32", { 3, 1, 2 })
  for words, call in pairs {
    ["an index is 4; expected 1 to 3"] = function() x:put({ 1, 4 }, 0) end,
    ["an index is 0"] = function() x:add_at({ 0 }, 1) end,
    ["the shape of the mask is 2; expected 3"] = function() return x[x:slice(1, 2):gt(0)] end,
    ["the mask is a buffer of f32"] = function() x:select(x) end,
    ["the shape of values is 3; expected 2"] = function() x[x:gt(1)] = x end,
    ["convert it by :astype"] = function() x:put({ 1 }, buffer("f64", { 1 })) end,
    ["not a list in order"] = function() x:searchsorted(1) end,
    ["xs is not"] = function() halo.interp(1, x, x) end,
    ["last is 4"] = function() x:slice(1, 4, { step = 2 }) end,
    ["step is 0"] = function() x:slice(1, 3, { step = 0 }) end,
    ["complex numbers"] = function() x:astype "c64":sort() end,
    ["percent is 101"] = function() x:percentile(101) end,
    ["more than ddof"] = function() x:var { ddof = 3 } end,
    ["has no median"] = function() x:slice(1, 0):median() end,
    ["mean has a value outside"] = function() x.device:random("i32", 1, { distribution = "poisson", mean = -1 }) end,
    ["which u8 cannot hold"] = function() x.device:random("u8", 1, { distribution = "poisson", mean = 999 }) end,
  } do
    raises(words, call)
  end
  lu.assertEquals(x:totable(), { 3, 1, 2 })
end

function TestOrder.test_a_large_transpose_takes_any_order()
  local array = dense.random({ 18, 2, 3, 161 }, 0, 99)
  for dtype, order in pairs { u8 = { 4, 3, 2, 1 }, f32 = { 2, 4, 3, 1 }, i64 = { 3, 2, 4, 1 } } do
    local shape, from = {}, {}
    for k, axis in ipairs(order) do shape[k] = array.shape[axis] end
    local second = halo.concatenate { upload(dtype, array) * 0, upload(dtype, array) }:slice(19, 36)
    lu.assertEquals(download(second:transpose(order)), dense.new(shape, function(at)
      for k, axis in ipairs(order) do from[axis] = at[k] end
      return dense.at(array, from)
    end))
  end
end
