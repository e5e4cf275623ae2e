-- Buffers of every dtype: making, indexing, copying and arranging them, on one device and on two.
local dense = require "dense"
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

local function places() return ipairs { halo.host, halo.device() } end

TestDtypes = {}

local extremes = {
  f16 = { -65504, 2 ^ -24 }, f32 = { -2 ^ 127, 2 ^ -149 }, f64 = { -1e308, 0.1 },
  c64 = { { 1, -2 }, { 0.5, 3 } }, c128 = { { 0.1, -1e300 }, { 0, 3 } },
  u8 = { 0, 255 }, i32 = { -2147483648, 2147483647 }, u32 = { 0, 4294967295 },
  i64 = { math.mininteger, math.maxinteger },
}

function TestDtypes.test_each_holds_its_extremes()
  for dtype, values in pairs(extremes) do
    for _, place in places() do
      local b = place:buffer(dtype, values)
      lu.assertEquals({ b:totable(), b:to(halo.host)[2], b.dtype }, { values, values[2], dtype })
      b:fill(values[2])[2] = values[1]
      lu.assertEquals(b:copy():totable(), { values[2], values[1] })
    end
  end
end

function TestDtypes.test_a_value_that_the_dtype_cannot_hold_is_refused()
  raises({ "values[2] is 256", "u8" }, function() halo.host:buffer("u8", { 1, 256 }) end)
  raises({ "is 1.5", "whole" }, function() halo.host:buffer("i32", 1):fill(1.5) end)
  raises("is -1", function() halo.host:buffer("u32", 1)[1] = -1 end)
  raises("values[1][2] is \"x\"", function() halo.host:buffer("f32", { { 1, "x" } }) end)
  raises({ "values[2] has length 1", "expected 2" }, function() halo.host:buffer("f32", { { 1, 2 }, { 3 } }) end)
  local endless = {}
  endless[1] = endless
  raises("too many axes", function() halo.host:buffer("f32", endless) end)
end

function TestDtypes.test_nested_lists_give_axes_and_bytes_are_as_in_memory()
  local b = halo.device():buffer("i32", { { 1, 2, 3 }, { 4, 5, -6 } })
  b[1] = { 7, 8, 9 }
  lu.assertEquals({ b.shape, b.size, b:tobytes() }, { { 2, 3 }, 6, string.pack("i4i4i4i4i4i4", 7, 8, 9, 4, 5, -6) })
  lu.assertEquals(halo.host:buffer("c64", { { { 1, 2 }, 3 } }):totable(), { { { 1, 2 }, { 3, 0 } } })
  lu.assertEquals(b:reshape(-1, 2).shape, { 3, 2 })
  raises("divisor of 6", function() b:reshape(4, -1) end)
  raises("is -1", function() b:reshape(-1, -1) end)
  support.contains(tostring(b), { "i32 buffer of 2 x 3", "{{7, 8, 9}, {4, 5, -6}}" })
  lu.assertTrue(#tostring(halo.host:zeros("c128", { 9, 9, 9, 9, 9 })) < 200)
end

TestRamps = {}

function TestRamps.test_arange_stops_short_and_linspace_ends_exactly()
  local device = halo.device()
  lu.assertEquals(device:arange("i64", 3):totable(), { 0, 1, 2 })
  lu.assertEquals(device:arange("i64", 1 << 60, (1 << 60) - 5, -2):totable(), { 1 << 60, (1 << 60) - 2, (1 << 60) - 4 })
  lu.assertEquals(device:arange("f64", 1, 2, 0.25):totable(), { 1, 1.25, 1.5, 1.75 })
  lu.assertEquals({ #device:arange("f64", 2, 1), device:linspace("f64", 3, 4, 1):totable() }, { 0, { 3 } })
  local ramp = device:linspace("f64", 0.1, 0.9, 50)
  lu.assertEquals({ ramp[1], ramp[50] }, { 0.1, 0.9 })
  near(ramp[8], 0.1 + 0.8 / 7, 1e-15)
  raises("step is 0", function() device:arange("f64", 0, 1, 0) end)
  raises({ "299", "u8" }, function() device:arange("u8", 300) end)
  raises("stop is inf", function() device:arange("f64", math.huge) end)
end

TestRandom = {}

-- Philox 4x32-10, from the paper.
local function philox(counter, seed)
  local c, k0, k1 = { counter, 0, 0, 0 }, seed & 0xffffffff, seed >> 32
  for _ = 1, 10 do
    local p, q = 0xD2511F53 * c[1], 0xCD9E8D57 * c[3]
    c = { (q >> 32) ~ c[2] ~ k0, q & 0xffffffff, (p >> 32) ~ c[4] ~ k1, p & 0xffffffff }
    k0, k1 = (k0 + 0x9E3779B9) & 0xffffffff, (k1 + 0xBB67AE85) & 0xffffffff
  end
  return c
end

function TestRandom.test_a_seed_gives_the_documented_stream()
  lu.assertEquals(philox(0, 0), { 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 }) -- Random123's own test
  local seed, device = 0x123456789, halo.device()
  local function word(k) return philox((k - 1) // 4, seed)[(k - 1) % 4 + 1] end
  local halves, singles = device:random("f16", 37, { seed = seed }), device:random("f32", 37, { seed = seed })
  local doubles = device:random("f64", 37, { seed = seed })
  local normal = device:random("c64", 37, { seed = seed, distribution = "normal" })
  for k = 1, 37 do
    lu.assertEquals({ halves[k], singles[k], doubles[k] },
      { (word(k) >> 21) / 2 ^ 11, (word(k) >> 8) / 2 ^ 24, ((word(2 * k) << 32 | word(2 * k - 1)) >> 11) / 2 ^ 53 })
    local radius = math.sqrt(-2 * math.log((word(2 * k - 1) + 0.5) / 2 ^ 32))
    local angle = 2 * math.pi * word(2 * k) / 2 ^ 32
    near(normal[k], { radius * math.cos(angle), radius * math.sin(angle) }, 0, 1e-5)
  end
end

function TestRandom.test_normal_numbers_have_their_moments()
  local count = 1000000
  local x = halo.device():random("f64", count, { seed = 1, distribution = "normal" })
  -- Four standard errors of the widest, the fourth moment.
  near({ x:mean(), (x ^ 2):mean(), ((x ^ 2) ^ 2):mean() }, { 0, 1, 3 }, 0, 4 * math.sqrt(96 / count))
end

function TestRandom.test_with_no_seed_each_call_differs()
  lu.assertNotEquals(halo.device():random("f64", 1)[1], halo.device():random("f64", 1)[1])
  raises("float", function() halo.device():random("i32", 1) end)
  raises('"normal"', function() halo.device():random("f32", 1, { distribution = "norml" }) end)
end

TestCopies = {}

---Copies random blocks between two places, and within one buffer.
local function check_blocks(from_place, to_place)
  math.randomseed(10)
  for trial = 1, 60 do
    local source = dense.random(dense.random_shape(4, { 1, 3, 4 }), 0, 255)
    local target, block = { shape = {} }, { to = {}, from = {}, shape = {} }
    local within = from_place == to_place and trial % 3 == 0
    for axis, size in ipairs(source.shape) do
      target.shape[axis] = size + (within and 0 or math.random(0, 1))
      block.shape[axis] = math.random(2) == 1 and size or math.random(size)
      block.from[axis] = math.random(size - block.shape[axis] + 1)
      block.to[axis] = math.random(target.shape[axis] - block.shape[axis] + 1)
    end
    target = within and source or dense.random(target.shape, 0, 255)
    local want = dense.new(target.shape, function(place)
      local there = {}
      for axis, index in ipairs(place) do
        if index < block.to[axis] or index >= block.to[axis] + block.shape[axis] then return dense.at(target, place) end
        there[axis] = index - block.to[axis] + block.from[axis]
      end
      return dense.at(source, there)
    end)
    local dtype = trial % 2 == 0 and "u8" or "f64"
    local from = dense.upload(from_place, dtype, source)
    local to = within and from or dense.upload(to_place, dtype, target)
    lu.assertEquals(dense.download(to:copy_from(from, block)), want)
  end
end

function TestCopies.test_blocks_go_between_any_two_places()
  for _, from in places() do
    for _, to in places() do check_blocks(from, to) end
  end
end

function TestCopies.test_a_copy_that_does_not_fit_is_refused()
  local m = halo.device():zeros("f32", { 3, 4 })
  raises({ "f64", ":astype" }, function() m:copy_from(halo.host:zeros("f64", { 3, 4 })) end)
  raises({ "4 x 3", "3 x 4" }, function() m:copy_from(m:reshape(4, 3)) end)
  raises({ "from 2 to 5 on axis 2 of the target", "1 to 4" }, function() m:copy_from(m, { to = { 1, 2 } }) end)
  raises("expected 2 axes", function() m:copy_from(m, { shape = 2 }) end)
end

function TestCopies.test_buffers_are_joined_along_any_axis()
  local a, b = halo.host:buffer("u8", { { 1, 2 }, { 3, 4 } }), halo.device():buffer("f64", { { 0.5 }, { 6 } })
  local joined = halo.concatenate({ a, b, a }, { axis = 2 })
  lu.assertEquals({ joined:totable(), joined.dtype }, { { { 1, 2, 0.5, 1, 2 }, { 3, 4, 6, 3, 4 } }, "f64" })
  lu.assertEquals(halo.concatenate { a[2], a[1] }:totable(), { 3, 4, 1, 2 })
  raises({ "buffer 2 is 2 x 1", "2 x 2" }, function() halo.concatenate { a, b } end)
  raises("buffer 2 is 7", function() halo.concatenate { a, 7 } end)
end

function TestCopies.test_take_gathers_along_any_axis()
  local m = halo.device():buffer("f64", { { 0, 0, 0 }, { 1, 2, 3 }, { 4, 5, 6 } }):slice(2, 3)
  lu.assertEquals(m:take { 2, 2, 1 }:totable(), { { 4, 5, 6 }, { 4, 5, 6 }, { 1, 2, 3 } })
  lu.assertEquals(m:take(halo.host:buffer("i32", { { 3 }, { 1 } }), 2):totable(),
    { { { 3 }, { 1 } }, { { 6 }, { 4 } } })
  lu.assertEquals(halo.host:buffer("c128", { { 1, 2 }, { 3, 4 } }):take { 2 }:totable(), { { 3, 4 } })
  raises({ "index is 3", "1 to 2" }, function() m:take { 1, 3 } end)
  raises("index is 0", function() m:take { 0 } end)
  raises("whole numbers", function() m:take(m[1]) end)
  raises("buffer of u8", function() m:take(m[1]:gt(0)) end)
end

function TestCopies.test_transpose_takes_any_order()
  local array = dense.random({ 2, 3, 20 }, 0, 99)
  local x = dense.upload(halo.device(), "f64", array)
  lu.assertEquals(dense.download(x:transpose(2, 1, 3)),
    dense.new({ 3, 2, 20 }, function(at) return dense.at(array, { at[2], at[1], at[3] }) end))
  raises("axis 1 twice", function() x:transpose(1, 1, 2) end)
  raises("expected 3", function() x:transpose(2, 1) end)
end

TestTwoDevices = {}

-- Where there is one device, PoCL makes a second.
function TestTwoDevices.test_each_computes_and_they_exchange_values()
  local a, b = table.unpack(halo.devices())
  if not b then
    assert(not os.getenv "POCL_DEVICES", "PoCL gives no second device")
    local env = { POCL_DEVICES = "pthread basic" }
    local status, output = support.halo({ "tests/run.lua", "TestTwoDevices" }, { env = env })
    return lu.assertEquals(status, 0, output)
  end
  local x, y = a:random("f32", 100, { seed = 3 }), b:random("f32", 100, { seed = 3 })
  lu.assertEquals((x + x):to(b):totable(), (y + y):totable())
  lu.assertIs((y + x:to(halo.host)).device, b)
  for _, mixed in ipairs { halo.add, halo.dot, function(...) halo.concatenate { ... } end } do
    raises({ a.name, b.name, ":to" }, function() mixed(x, y) end)
  end
  check_blocks(a, b)
end

TestAllocation = {}

-- Memory that is never touched costs nothing, on a CPU or a GPU.
function TestAllocation.test_garbage_is_collected_before_memory_is_refused()
  local core, device, held = require "halo.core", halo.device(), {}
  local size = device.memory // 16
  collectgarbage "stop"
  local ok, message = pcall(function()
    for _ = 1, 40 do core.empty(device, "u8", size) end
    raises("in use", function()
      for k = 1, 17 do held[k] = core.empty(device, "u8", size) end
    end)
  end)
  for _, buffer in ipairs(held) do buffer:close() end
  collectgarbage "restart"
  assert(ok, message)
  lu.assertEquals(device:buffer("f64", { 1, 2 }):sum(), 3)
end
