-- Devices, buffers, grids and models as objects, and the memory that they hold.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

TestDevices = {}

function TestDevices.test_every_device_describes_itself()
  for index, device in ipairs(halo.devices()) do
    lu.assertIs(halo.device(index), device)
    lu.assertIs(halo.device(index + 0.0), device)
    lu.assertTableContains({ "cpu", "gpu", "accelerator" }, device.kind)
    lu.assertTrue(device.memory > 0 and device.warp >= 1 and device:supports "f32")
    support.contains(tostring(device), device.name)
  end
end

function TestDevices.test_a_device_is_found_by_kind_or_by_part_of_its_name()
  local fastest = halo.devices()[1]
  lu.assertIs(halo.device(fastest.kind), fastest)
  lu.assertIs(halo.device(fastest.name:sub(2):upper()), fastest)
  lu.assertIs(halo.model("sphere", { device = fastest, precision = "f32" }).device, fastest)
end

TestBuffers = {}

local function everywhere(check)
  for _, place in ipairs { halo.host, halo.device() } do
    for _, dtype in ipairs { "f32", "f64" } do check(place, dtype) end
  end
end

function TestBuffers.test_a_buffer_holds_its_values()
  everywhere(function(place, dtype)
    local b = place:buffer(dtype, { 1, -2.5, 3 })
    lu.assertEquals({ #b, b[2], b.dtype, b.shape, b:totable() }, { 3, -2.5, dtype, { 3 }, { 1, -2.5, 3 } })
    lu.assertEquals({ b:sum(), b:min(), b:max() }, { 1.5, -2.5, 3 })
    support.contains(tostring(b), { dtype, "1, -2.5, 3" })
  end)
end

function TestBuffers.test_a_new_buffer_is_zero_even_in_memory_that_was_used()
  everywhere(function(place, dtype)
    place:buffer(dtype, 1000):fill(7):close()
    local b = place:buffer(dtype, 1000)
    lu.assertEquals({ b:min(), b:max() }, { 0, 0 })
  end)
end

function TestBuffers.test_slices_and_rows_are_views_that_outlive_their_buffer()
  everywhere(function(place, dtype)
    local b = place:buffer(dtype, { 1, 2, 3, 4, 5, 6 })
    local rows = b:reshape(3, 2)
    b:slice(2, 3):fill(0)
    rows[3]:slice(2, 2):fill(9)
    b:close()
    lu.assertEquals(rows:totable(), { { 1, 0 }, { 0, 4 }, { 5, 9 } })
    lu.assertEquals(rows:slice(2, 3):sum(), 18)
  end)
end

function TestBuffers.test_values_survive_moving_and_converting()
  everywhere(function(place, dtype)
    local part = place:buffer(dtype, { 9, 0.5, -3, 9 }):slice(2, 3)
    everywhere(function(other, other_dtype)
      local moved = part:to(other):astype(other_dtype)
      lu.assertEquals({ moved:totable(), moved.dtype }, { { 0.5, -3 }, other_dtype })
      lu.assertIs(moved.device, other)
    end)
  end)
end

function TestBuffers.test_an_empty_buffer_is_harmless()
  everywhere(function(place, dtype)
    local b = place:buffer(dtype, 0):fill(1)
    lu.assertEquals({ #b, b:sum(), b:to(halo.device()):astype("f32"):totable() }, { 0, 0, {} })
    raises("empty", function() b:max() end)
  end)
end

function TestBuffers.test_a_reduction_does_not_hide_nan()
  everywhere(function(place, dtype)
    local b = place:buffer(dtype, { 1, 0 / 0, 3 })
    for _, name in ipairs { "sum", "min", "max" } do lu.assertNaN(b[name](b), name) end
  end)
end

function TestBuffers.test_a_bad_index_or_size_is_refused()
  everywhere(function(place, dtype)
    local b = place:buffer(dtype, 3)
    for _, index in ipairs { 0, 4, -1, 1.5 } do raises({ "is " .. index, "1 to 3" }, function() return b[index] end) end
    raises(":totable()", function() for _ in ipairs(b) do b:fill(1) end end)
    raises(":totable()", function() return pairs(b) end)
    raises("dtype cannot be set", function() b.dtype = "i32" end)
    raises("last is 4", function() b:slice(2, 4) end)
    raises({ "4", "expected 3" }, function() b:reshape(2, 2) end)
    raises("is -1", function() place:buffer(dtype, -1) end)
    raises("memory", function() place:zeros(dtype, { 1 << 40, 1 << 40 }) end)
    raises("f65", function() place:buffer("f65", 1) end)
  end)
  raises("bytes", function() halo.device():buffer("f64", halo.device().memory) end)
end

TestGrids = {}

function TestGrids.test_spacings_are_even_and_end_exactly()
  near(halo.grid.linear(0, 0.3, 4).q, { 0, 0.1, 0.2, 0.3 }, 1e-15)
  near(halo.grid.log(0.001, 1, 4).q, { 0.001, 0.01, 0.1, 1 }, 1e-15)
  lu.assertEquals(halo.grid.log(0.003, 0.7, 200).q[200], 0.7)
  local square = halo.grid.square(1, 3)
  near({ square.qx, square.qy }, { { -1, 0, 1, -1, 0, 1, -1, 0, 1 }, { -1, -1, -1, 0, 0, 0, 1, 1, 1 } }, 0)
end

function TestGrids.test_a_grid_never_changes()
  local q = halo.device():buffer("f64", { 0.1, 0.2 })
  local grid = halo.grid { q = q, dq = 0.01 }
  q:fill(5)
  grid.q:fill(6)
  near({ #grid, grid.q, grid.dq }, { 2, { 0.1, 0.2 }, { 0.01, 0.01 } }, 0)
  support.contains(tostring(grid), { "2 points", "pinhole" })
end

TestModels = {}

function TestModels.test_a_product_lists_the_parameters_of_both_members_in_order()
  local model, names = halo.model "sphere@hardsphere", {}
  for k, parameter in ipairs(model.parameters) do names[k] = parameter.name end
  lu.assertEquals(names, { "scale", "background", "sld", "sld_solvent", "radius", "radius_effective", "volfraction",
    "structure_factor_mode", "radius_effective_mode", "up_frac_i", "up_frac_f", "up_theta", "up_phi", "sld_M0",
    "sld_mtheta", "sld_mphi", "sld_solvent_M0", "sld_solvent_mtheta", "sld_solvent_mphi" })
  lu.assertEquals(model.parameters[5],
    { name = "radius", units = "Ang", default = 50, limits = { 0, math.huge }, kind = "volume" })
  support.contains(tostring(model), "sphere@hardsphere")
end

function TestModels.test_the_listed_defaults_are_those_in_use()
  local grid = halo.grid { q = { 0.01, 0.1 } }
  for _, name in ipairs(support.models) do
    local model, pars = halo.model(name), {}
    for _, parameter in ipairs(model.parameters) do pars[parameter.name] = parameter.default end
    near(model:eval(grid, pars), model:eval(grid), 0, 0, name)
  end
end

TestMemory = {}

local function settled()
  collectgarbage()
  collectgarbage()
  return halo.device():bytes_in_use()
end

function TestMemory.test_an_error_in_scope_releases_a_buffer()
  local before = settled()
  raises("stop", function()
    local _ <close> = halo.device():buffer("f64", 1000)
    lu.assertEquals(halo.device():bytes_in_use(), before + 8000)
    error "stop"
  end)
  lu.assertEquals(halo.device():bytes_in_use(), before)
end

function TestMemory.test_closing_releases_all_that_an_evaluation_took()
  local before = settled()
  do
    local model <close> = halo.model "cylinder@hardsphere"
    local line <close> = halo.grid.log(0.01, 0.2, 20, { dq = 0.002 })
    local plane <close> = halo.grid.square(0.1, 4, { dq = 0.001 })
    local _ <close> = model:eval(line, { radius_pd = 0.1, radius_pd_n = "auto" })
    local _ <close> = model:eval_many(plane, { {}, { radius = 5 } })
    lu.assertTrue(halo.device():bytes_in_use() > before)
  end
  lu.assertEquals(halo.device():bytes_in_use(), before)
end

function TestMemory.test_the_collector_releases_what_failed_calls_took()
  local before = settled()
  local cancel = { progress = function() return false end }
  for _, case in ipairs { { { radius = 40 } }, { { sld = 1e200 } }, { {}, cancel } } do
    lu.assertError(function()
      halo.model("capped_cylinder"):eval(halo.grid.log(0.01, 0.2, 20, { dq = 0.002 }), table.unpack(case))
    end)
  end
  lu.assertEquals(settled(), before)
end

function TestMemory.test_a_loop_that_closes_nothing_does_not_fill_the_device()
  local before, most = settled(), 0
  for _ = 1, 100 do -- 800 MB in all
    halo.device():buffer("f64", 1e6)
    most = math.max(most, halo.device():bytes_in_use() - before)
  end
  lu.assertTrue(most < 200e6, most)
end

function TestMemory.test_memory_follows_points_plus_mesh()
  local function taken(side, n)
    local before = settled()
    local model <close> = halo.model "cylinder"
    local grid <close> = halo.grid.square(0.1, side)
    local _ <close> = model:eval(grid, { theta_pd = 5, theta_pd_n = n, phi_pd = 5, phi_pd_n = n })
    return halo.device():bytes_in_use() - before
  end
  -- Their product would be 130 MB. A GPU takes up to 4 MB more, for partial sums.
  lu.assertTrue(taken(128, 32) <= taken(128, 2) + taken(2, 32) + 4e6)
  lu.assertTrue(taken(512, 2) <= 64 * 512 * 512)
end

function TestBuffers.test_a_large_copy_to_the_host_is_independent_of_its_source()
  -- On a CPU device the two share memory until one of them is written to.
  local dev, n = halo.device(), 50000
  local adder <close> = dev:program "kernel void add(global real *x) { x[get_global_id(0)] += 1; }"
  local function add(buffer) adder:kernel "add":run(64, buffer) end
  local original <close> = dev:buffer("f64", n):fill(1)
  local first, second = original:to(halo.host), original:to(halo.host)
  first:fill(7)
  add(original)
  local third = original:to(halo.host)
  original:slice(2, n):fill(3)
  add(original)
  lu.assertEquals({ first:sum(), second:sum(), third:sum(), original:sum() }, { 7 * n, n, n + 64, 3 * n + 63 })
  local last = original:to(halo.host)
  original:close()
  dev:buffer("f64", n):fill(9)
  lu.assertEquals(last:sum(), 3 * n + 63)
end
