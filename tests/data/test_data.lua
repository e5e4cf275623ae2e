-- halo.data: data sets from memory.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local function refuses(words, fields)
  support.raises(words, function() halo.data(fields) end)
end

TestData = {}

function TestData:test_values_keep_their_order_and_a_number_stands_for_each_point()
  local data = halo.data { q = { 0.2, 0.1 }, I = { -1, 3 }, dI = 0.5, dq = 0.01 }
  support.near({ data.q, data.I, data.dI, data.dq }, { { 0.2, 0.1 }, { -1, 3 }, { 0.5, 0.5 }, { 0.01, 0.01 } })
  lu.assertEquals({ data.kind, #data, data.I.dtype, data.dropped, data.warnings }, { "1d", 2, "f64", 0, {} })
end

function TestData:test_qx_and_qy_make_a_pattern()
  local data = halo.data { qx = { -0.1, 0.1 }, qy = { 0, 0.2 }, I = { 1, 2 }, dI = 0 }
  lu.assertEquals(data.kind, "2d")
  support.near(data.qx, { -0.1, 0.1 })
  lu.assertNil(data.q or data.dI)
end

function TestData:test_buffers_are_copied_to_the_host()
  for _, place in ipairs { halo.host, halo.device() } do
    local values = halo.device():buffer("f32", { 1, 2 }):to(place)
    local data = halo.data { q = values, I = values }
    values:fill(7)
    support.near({ data.q, data.I }, { { 1, 2 }, { 1, 2 } })
  end
end

function TestData:test_a_data_set_serves_as_a_grid()
  local q, model = { 0.1, 0.2 }, halo.model("sphere")
  local data = halo.data { q = q, I = { 1, 1 }, dq = 0.01 }
  support.near(model:eval(data, {}), model:eval(halo.grid { q = q, dq = 0.01 }, {}))
end

function TestData:test_a_data_set_is_read_only_and_shows_what_it_holds()
  local data = halo.data { q = { 0.1 }, I = { 1 }, title = "silica" }
  support.raises("read-only", function() data.I = { 2 } end)
  support.raises("read-only", function() data.I[1] = 2 end)
  support.raises("read-only", function() data.q:slice(1, 1):fill(2) end)
  local keys = {}
  for key in pairs(data) do keys[#keys + 1] = key end
  lu.assertItemsEquals(keys, { "kind", "title", "meta", "q", "I", "dropped", "warnings" })
  support.contains(tostring(data), { "silica", "without dI", "1D" })
end

function TestData:test_a_bad_value_is_named_with_its_place()
  local q = { 0.1, 0.2 }
  refuses("I[2] is nan", { q = q, I = { 1, 0 / 0 } })
  refuses("q[1] is inf", { q = { math.huge, 1 }, I = q })
  refuses("dI[2] is -1", { q = q, I = q, dI = { 1, -1 } })
  refuses("dI is -1", { q = q, I = q, dI = -1 })
  refuses({ "I[1] is", "expected a number" }, { q = q, I = { "1", 2 } })
end

function TestData:test_a_bad_shape_is_refused()
  local q = { 0.1, 0.2 }
  refuses("I has 1 value; expected 2", { q = q, I = { 1 } })
  refuses("dI has 3 values; expected 2", { q = q, I = q, dI = { 1, 1, 1 } })
  refuses("q is empty", { q = {}, I = {} })
  refuses("I is missing", { q = q })
  refuses('did you mean "dI"', { q = q, I = q, di = 1 })
  refuses("a table with q and I", nil)
end

function TestData:test_it_takes_what_a_file_can_give()
  local q, meta = { 0.1, 0.2 }, { run = "7", temperature = 25 }
  local data = halo.data { q = q, I = q, meta = meta, shadow = { 0.5, 1 }, sector = { angle = 90, width = 20 } }
  meta.run = "8"
  lu.assertEquals({ data.meta, data.sector }, { { run = "7", temperature = 25 }, { angle = 90, width = 20 } })
  support.near(data.shadow, { 0.5, 1 })
  support.contains(tostring(data), "sector 20 degrees wide at 90")
  support.near(halo.data { xi = { 100, 200 }, I = q, dxi = 5 }.dxi, { 5, 5 })
  support.near(halo.data { qx = q, qy = q, I = q, shape = { 1, 2 } }.pixel, { 1, 2 })
  support.near(halo.data { qx = q, qy = q, I = q, shape = { 2, 2 }, pixel = { 2, 4 } }.pixel, { 2, 4 })
end

function TestData:test_a_field_that_does_not_suit_is_refused()
  local q = { 0.1, 0.2 }
  refuses("dxi is given with 1D data", { q = q, I = q, dxi = 1 })
  refuses("q_mean is given with 2D data", { qx = q, qy = q, I = q, q_mean = q })
  refuses("meta.run is true", { q = q, I = q, meta = { run = true } })
  refuses("shape has 4 pixels; expected 2", { qx = q, qy = q, I = q, shape = { 2, 2 } })
  refuses("shape is missing", { qx = q, qy = q, I = q, pixel = { 1, 2 } })
  refuses("{rows, columns}", { qx = q, qy = q, I = q, shape = { 1 << 40, 1 << 40 }, pixel = { 1, 2 } })
  refuses("pixel[2] is 5", { qx = q, qy = q, I = q, shape = { 2, 2 }, pixel = { 1, 5 } })
  refuses("pixel[2] is 1", { qx = q, qy = q, I = q, shape = { 2, 2 }, pixel = { 1, 1 } })
end
