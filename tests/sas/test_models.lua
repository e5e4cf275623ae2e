-- What holds for every built-in model.
local lu = require "luaunit"
local catalogue = require "halo.model.catalogue"
local core = require "halo.core"
local support = require "support"

local merged, near = require("oracle").merged, support.near

-- Each model costs a compilation, so all of them are tried only on request.
local sample = os.getenv "HALO_ALL_MODELS" == "1" and halo.models()
  or { "spherical_sld", "micromagnetic_FF_3D", "fcc_paracrystal", "prism", table.unpack(support.models) }

TestEveryModel = {}

function TestEveryModel.test_it_passes_the_tests_in_its_table()
  for _, name in ipairs(sample) do
    local tests = catalogue.find(name).tests
    lu.assertTrue(#tests > 0, name)
    local model <close> = halo.model(name)
    for _, test in ipairs(tests) do
      local grid = halo.grid(test.q and { q = { test.q } } or { qx = { test.qx }, qy = { test.qy } })
      near(model:eval(grid, merged({ background = 0 }, test.pars or {})), { test.I }, test.rtol or 1e-6, 0, name)
    end
  end
end

function TestEveryModel.test_its_radii_have_names_of_their_own()
  for _, name in ipairs(halo.models()) do
    local seen = {}
    for _, mode in ipairs(catalogue.find(name).radius_modes or {}) do
      lu.assertNil(seen[mode], name)
      seen[mode] = true
    end
  end
end

TestContract = {}

local INF = math.huge

local function size(name, default) return { name, "Ang", default, { 0, INF }, "volume", "" } end

local function define(entry, physics, options)
  return core.model("trial", options, function() return entry, physics end)
end

local function at(model, points, pars) return model:eval(halo.grid(points), merged({ background = 0 }, pars or {})) end

local function layers()
  return define({
    parameters = {
      { "n", "", 2, { 0, 3 }, "volume", "" },
      { "sld", "", 2, { -INF, INF }, "sld", "", length = 3, control = "n" },
      { "depth", "Ang", 10, { 0, INF }, "volume", "", length = 3, control = "n" },
      { "way", "", 0, { 0, 1 }, "plain", "", choices = { "once", "twice" } },
      { "steps", "", 0, { 0, INF }, "plain", "", whole = "floor" },
    },
  }, [[realv intensity(realv q, int n, const realv *sld, const real *depth, int way, real steps) {
    realv sum = steps * q;
    for (int k = 0; k < n; k++)
        sum += sld[k] * depth[k] * depth[k];
    return (way + 1) * sum;
  }]])
end

function TestContract.test_a_vector_is_set_and_dispersed_by_its_entries()
  local model <close>, names = layers(), {}
  for k, p in ipairs(model.parameters) do names[k] = p.name end
  lu.assertEquals(table.concat(names, " ", 1, 11), "scale background n sld1 sld2 sld3 depth1 depth2 depth3 way steps")
  near(at(model, { q = { 1 } }, { sld2 = 3, depth1 = 5, depth3 = 1000 }), { 2 * 25 + 3 * 100 }, 1e-14)
  near(at(model, { q = { 1 } }, { depth2_pd = 0.5, depth2_pd_n = 3, depth2_pd_type = "uniform" }),
    { 200 + 2 * (25 + 100 + 225) / 3 }, 1e-14)
end

function TestContract.test_counts_and_choices_are_whole()
  local model <close> = layers()
  near(at(model, { q = { 1 } }, { n = 2.5 }), { 600 }, 1e-14)
  near(at(model, { q = { 1 } }, { n = 0.49, way = 0.5, steps = 7.9 }), { 14 }, 1e-14)
end

function TestContract.test_a_count_or_choice_out_of_range_is_refused()
  local model <close> = layers()
  for key, value in pairs { n = 3.5, way = -1 } do
    support.raises({ key .. " = " .. value, "n from 0 to 3, and way from 0 to 1" },
      function() at(model, { q = { 1 } }, { [key] = value }) end)
  end
  support.raises("n = 1e+30", function() at(model, { q = { 1 } }, { n = 1e30 }) end)
end

-- The core copies a table as it is, and a built-in one skips the check that a plug-in gets.
function TestContract.test_each_built_in_table_keeps_to_the_schema()
  for _, name in ipairs(halo.models()) do
    local entry = require "halo.model.catalogue".find(name)
    lu.assertIs(require "halo.model.plugin.fields".check(entry, function() return name .. ": " end).value, entry)
  end
end

function TestContract.test_a_bad_vector_is_refused()
  local function with(row) return function() define({ parameters = { row } }, "") end end
  support.raises({ "control", "count" }, with { "x", "", 1, { 0, 1 }, "plain", "", length = 2, control = "count" })
  support.raises({ "too many parameters", "64" }, with { "x", "", 1, { 0, 1 }, "plain", "", length = 65 })
end

function TestContract.test_physics_may_take_the_detector_and_know_the_grid()
  local model <close> = define({ parameters = {} },
    "realv intensity(realv qx, realv qy) { return qx + 10 * qy + (PLANAR ? 100 : 0); }")
  near(at(model, { q = { 2 } }), { 2 }, 1e-14)
  near(at(model, { qx = { 2 }, qy = { -3 } }), { 72 }, 1e-14)
end

function TestContract.test_an_intensity_may_have_factors_and_its_own_average()
  local model <close> = define({
    parameters = { size("a", 2), size("b", 3), { "theta", "degrees", 30, { -180, 180 }, "orientation", "" } },
    intensity_factors = { "first", "second" }, terms = 2, own_average = true,
  }, [[void first(realv qc, real a, realv *term) { term[0] = a * a * qc; term[1] = -1; }
       realv second(real b) { return b; }]])
  local spread = { a_pd = 0.5, a_pd_n = 2, a_pd_type = "uniform" }
  near(at(model, { q = { 2 } }, spread), { (5 * 2 - 1) * 3 }, 1e-14)
  near(at(model, { qx = { 2 }, qy = { 0 } }, spread), { (5 * 1 - 1) * 3 }, 1e-14)
end

function TestContract.test_a_particle_without_angles_is_averaged_in_2d_too()
  local model <close> = define({ parameters = { size("span", 300) } }, [[real extent(real span) { return span; }
    realv intensity(realv qa, realv qb, real span) { return cos(qa * (0.6 * span)) * cos(qb * (0.8 * span)); }]])
  near(at(model, { q = { 0.5 } }), { math.sin(150) / 150 }, 0, 1e-8)
  near(at(model, { qx = { 0.3 }, qy = { -0.4 } }), { math.sin(150) / 150 }, 0, 1e-8)
end
