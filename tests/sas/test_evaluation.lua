-- A curve depends on its own grid and parameters alone, to the last bit; and long calls can be watched and stopped.
local core = require "halo.core"
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local merged, raises = oracle.merged, support.raises

local function same(got, want, label) support.near(got, want, 0, 0, label) end

local function alone(name, fields, pars)
  local model <close> = halo.model(name)
  local grid <close> = halo.grid(fields)
  return model:eval(grid, pars):totable()
end

local q = halo.grid.log(0.002, 0.3, 21).q
local detector = halo.grid.square(0.1, 5)
local grids = {
  line = { q = q },
  pinhole = { q = q, dq = 0.002 },
  slit = { q = q:slice(1, 9), slit_length = 0.05, slit_width = 0.001 },
  plane = { qx = detector.qx, qy = detector.qy },
  pixels = { qx = detector.qx, qy = detector.qy, dq = 0.001, dq_perp = 0.0005 },
}

-- Sizes that need other nodes and plans, and meshes that need other shares of the device.
local rods = {
  {},
  { radius = 3, length = 10, scale = 2 },
  { radius = 60, length = 1100, theta = 10, theta_pd = 8, theta_pd_n = 9 },
  { radius_pd = 0.2, radius_pd_n = 7, length_pd = 0.1, length_pd_n = 4, background = 3 },
  { radius = 0 },
  { radius = 12, length = 30, radius_pd = 0.1, radius_pd_n = 120, radius_pd_type = "schulz" },
  { radius_pd_type = "array", radius_pd_values = { 5, 19 }, radius_pd_weights = { 3, 1 } },
  { radius = 19, length = 410 },
}

local function each_case(check)
  for kind, fields in pairs(grids) do
    check("cylinder", fields, rods, "cylinder, " .. kind)
    check("cylinder@hardsphere", fields, oracle.map(rods, function(pars, k)
      return merged(pars, { volfraction = 0.04 * k, radius_effective_mode = k - 1,
        structure_factor_mode = fields.q and k % 2 or 0 })
    end), "cylinder@hardsphere, " .. kind)
  end
  local auto = { radius_pd = 0.1, radius_pd_n = "auto" }
  check("sphere", grids.pinhole, { {}, auto, { radius = 700 }, merged(auto, { radius = 150 }) }, "sphere")
  check("parallelepiped", grids.line, { {}, { length_a = 300, length_b_pd = 0.1, length_b_pd_n = 5 }, {} }, "box")
  check("capped_cylinder", grids.plane, { {}, { radius = 90, radius_cap = 95, radius_pd = 0.1 }, {} }, "capped")
end

TestRepeatability = {}

function TestRepeatability.test_each_row_of_eval_many_equals_eval()
  each_case(function(name, fields, sets, label)
    local rows = halo.model(name):eval_many(halo.grid(fields), sets)
    lu.assertEquals(rows.shape, { #sets, #(fields.q or fields.qx) })
    same(rows, oracle.map(sets, function(pars) return alone(name, fields, pars) end), label)
  end)
end

function TestRepeatability.test_rows_equal_eval_when_the_result_is_large()
  for _, widths in ipairs { {}, { dq = 0.001 } } do
    local model, grid, sets = halo.model "sphere", halo.grid.log(0.001, 0.5, 1001, widths), {}
    for k = 1, 40 do sets[k] = { radius = 10 + (k * 37) % 200, radius_pd = k % 3 * 0.05, radius_pd_n = 5 } end
    local rows = model:eval_many(grid, sets) -- 320 kB, which stays on the device
    for k, pars in ipairs(sets) do same(rows[k], model:eval(grid, pars), "row " .. k) end
  end
end

function TestRepeatability.test_rows_equal_eval_when_there_are_more_than_one_launch_can_index()
  local model, grid, sets = halo.model "sphere", halo.grid { q = { 0.01, 0.1 } }, {}
  for k = 1, 70000 do sets[k] = { radius = 10 + k / 1000 } end
  local rows = model:eval_many(grid, sets)
  for _, k in ipairs { 1, 32768, 32769, 65536, 65537, 70000 } do same(rows[k], model:eval(grid, sets[k])) end
end

function TestRepeatability.test_a_curve_does_not_depend_on_earlier_calls()
  each_case(function(name, fields, sets, label)
    local model, grid = halo.model(name), halo.grid(fields)
    local want = oracle.map(sets, function(pars) return alone(name, fields, pars) end)
    math.randomseed(7)
    for _ = 1, 2 * #sets do
      local k = math.random(#sets)
      same(model:eval(grid, sets[k]), want[k], label .. ", set " .. k)
    end
    same(model:eval_many(grid, sets), want, label)
  end)
end

function TestRepeatability.test_models_and_grids_may_be_shared_in_any_way()
  local models = { halo.model "cylinder", halo.model("cylinder", { tolerance = 1e-3 }),
    halo.model("cylinder", { precision = "f32" }), halo.model "sphere@hardsphere" }
  local shared, first = { halo.grid(grids.pinhole), halo.grid(grids.plane), halo.grid(grids.slit) }, {}
  math.randomseed(8)
  for _ = 1, 150 do
    local m, g, radius = math.random(#models), math.random(#shared), 4 ^ math.random(4)
    local key, got = table.concat({ m, g, radius }, " "), models[m]:eval(shared[g], { radius = radius }):totable()
    first[key] = first[key] or got
    same(got, first[key], key)
  end
end

function TestRepeatability.test_a_failure_leaves_no_trace()
  local model, grid = halo.model "capped_cylinder", halo.grid(grids.pinhole)
  for _, bad in ipairs { { radius = 30 }, { length = 1e12 }, { sld = 1e200 }, { radius_pd_type = "array" } } do
    lu.assertError(model.eval, model, grid, bad)
    same(model:eval(grid), alone("capped_cylinder", grids.pinhole))
  end
end

function TestRepeatability.test_a_result_is_not_overwritten_by_the_next_call()
  local model, grid = halo.model "sphere", halo.grid(grids.line)
  local first = model:eval(grid)
  local before = first:totable()
  model:eval(grid, { radius = 7 }):fill(0)
  model:close()
  same(first, before)
end

function TestRepeatability.test_a_curve_does_not_depend_on_how_launches_are_split()
  each_case(function(name, fields, sets, label)
    local grid = halo.grid(fields)
    local want = halo.model(name):eval_many(grid, sets)
    for _, limit in ipairs { 1e3, 3e5 } do
      local model <close> = halo.model(name)
      core.limit_launches(model, limit)
      same(model:eval_many(grid, sets), want, label)
    end
  end)
end

function TestRepeatability.test_a_large_detector_with_resolution_equals_its_pixels()
  local model, grid = halo.model "sphere", halo.grid.square(0.2, 180, { dq = 0.004 }) -- millions of nodes
  local pattern, qx, qy = model:eval(grid), grid.qx, grid.qy
  for _, i in ipairs { 1, 9000, 16290, 25000, #grid } do
    support.near(pattern[i], model:eval(halo.grid { qx = { qx[i] }, qy = { qy[i] }, dq = 0.004 })[1], 1e-12)
  end
end

TestProgress = {}

local long = { radius_pd = 0.1, length_pd = 0.1 }

function TestProgress:setUp()
  self.model, self.grid = halo.model "cylinder", halo.grid(grids.line)
  core.limit_launches(self.model, 1e3)
end

function TestProgress:eval(progress) return self.model:eval(self.grid, long, { progress = progress }) end

function TestProgress:check_unharmed() same(self:eval(), alone("cylinder", grids.line, long)) end

local function check_rises(evaluate)
  local shares = {}
  evaluate(function(done, total) shares[#shares + 1] = done / total end)
  lu.assertTrue(#shares > 1)
  for k = 2, #shares do lu.assertTrue(shares[k] >= shares[k - 1], shares[k] .. " after " .. shares[k - 1]) end
  lu.assertEquals(shares[#shares], 1)
end

function TestProgress:test_progress_rises_to_the_total()
  check_rises(function(progress) self:eval(progress) end)
  check_rises(function(progress) self.model:eval_many(halo.grid(grids.pinhole), rods, { progress = progress }) end)
end

function TestProgress:test_progress_rises_to_the_total_while_an_integral_is_refined()
  local auto = { radius_pd = 0.2, radius_pd_n = "auto" }
  check_rises(function(progress) self.model:eval_many(self.grid, { auto, auto }, { progress = progress }) end)
end

function TestProgress:test_returning_false_cancels_at_once()
  for stop_at = 1, 3 do
    local calls = 0
    raises("cancelled", function()
      self:eval(function()
        calls = calls + 1
        return calls < stop_at
      end)
    end)
    lu.assertEquals(calls, stop_at)
    self:check_unharmed()
  end
end

function TestProgress:test_an_error_in_the_callback_comes_through_unchanged()
  local problem = {}
  lu.assertIs(select(2, pcall(self.eval, self, function() error(problem) end)), problem)
  self:check_unharmed()
end

function TestProgress:test_the_callback_cannot_close_or_reuse_what_is_in_use()
  raises("in use", function() self:eval(function() self.model:close() end) end)
  raises("in use", function() self:eval(function() self.grid:close() end) end)
  raises("callback", function() self:eval(function() self:eval() end) end)
  raises("callback", function() self:eval(function() halo.model("sphere"):eval(self.grid) end) end)
  raises("yield", coroutine.wrap(function() self:eval(coroutine.yield) end))
  self:check_unharmed()
end

function TestProgress:test_the_callback_may_collect_garbage_and_evaluate_another_model()
  local values = halo.host:buffer("f64", { 10, 20, 30 })
  local pars = { radius_pd_type = "array", radius_pd_values = values, radius_pd_weights = { 1, 2, 1 } }
  local want = alone("cylinder", grids.line, pars)
  same(self.model:eval(halo.grid(grids.line), pars, { progress = function()
    values:close()
    pars.radius_pd_weights = nil
    alone("cylinder", grids.pinhole, { length = 50 })
    collectgarbage()
  end }), want)
end

local function cancel_at_third_report(model, fields, pars)
  local calls = 0
  raises("cancelled", function()
    model:eval(halo.grid(fields), pars, { progress = function()
      calls = calls + 1
      return calls < 3
    end })
  end)
end

function TestProgress.test_one_point_of_a_sharp_lattice_can_be_cancelled()
  local model <close> = halo.model "fcc_paracrystal"
  cancel_at_third_report(model, { q = { 1 } }, { d_factor = 0.001 })
end

function TestProgress.test_a_huge_mesh_can_be_cancelled_before_it_reaches_the_device()
  for name, names in pairs { ellipsoid = { "radius_polar", "radius_equatorial" }, cylinder = { "theta", "phi" } } do
    local model <close>, pars = halo.model(name), {}
    for _, p in ipairs(names) do pars[p .. "_pd"], pars[p .. "_pd_n"] = 0.1, 4096 end
    local before = model.device:bytes_in_use()
    cancel_at_third_report(model, grids.plane, pars)
    lu.assertTrue(model.device:bytes_in_use() < before + 1e6) -- the table would be 400 MB or more
  end
end

function TestProgress:test_cancelling_among_huge_gauss_rules_leaves_no_trace()
  self:check_unharmed()
  cancel_at_third_report(self.model, { q = { 0.99 } }, { length = 1e6 })
  self:check_unharmed()
end

TestLargeMesh = {}

function TestLargeMesh.test_a_mesh_of_a_million_points_has_the_moments_of_its_sides()
  -- Such a mesh is prepared in several launches. At q = 0, I is the product over the sides of <x^2>/<x>.
  local pars, want = { sld = 1, sld_solvent = 0, background = 0 }, 1e-4
  for side, length in pairs { length_a = 10, length_b = 20, length_c = 30 } do
    pars[side], pars[side .. "_pd"], pars[side .. "_pd_n"], pars[side .. "_pd_type"] = length, 0.5, 101, "uniform"
    want = want * length * (1 + 0.5 ^ 2 * 102 / 300) -- n even points over a half range h vary by h^2 (n + 1)/3 (n - 1)
  end
  local got = halo.model "parallelepiped":eval_many(halo.grid { q = { 0 } }, { {}, pars })
  support.near(got[2][1], want, 1e-11, 0) -- only rounding
  support.near(got[1][1], 9e-4 * 35 * 75 * 400 + 0.001, 1e-13, 0)
end
