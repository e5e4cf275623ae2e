-- Saving a model with its settings.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local near, raises = support.near, support.raises
local SAMPLE, GRID = "tests/reference/saved_model.json", halo.grid { q = { 0.01, 0.1 } }

TestSavedModels = {}

function TestSavedModels.test_the_sample_of_version_1_opens()
  local model, pars, options = halo.load_model(SAMPLE)
  local expected = oracle.map({ 0.01, 0.1 }, function(q)
    local small, large = oracle.ball_volume(30), 3 * oracle.ball_volume(40)
    return 25 * (small * oracle.sphere(q, 30) + large * oracle.sphere(q, 40)) / (small + large) + 0.1 * q + 0.001
  end)
  near(model:eval(GRID, pars, options), expected, 1e-12)
  lu.assertEquals(options, { cutoff = 1e-5 })
end

local function widths_of(pars)
  local widths = {}
  for name, value in pairs(pars) do widths[name] = name:find "_pd" and value or nil end
  return widths
end

-- What the two samples of widths both say.
local WIDTHS = {
  radius_pd = 0.2, radius_pd_type = "lognormal", thickness_pd = 0.3, thickness_pd_nsigma = 2, length_pd = 0.1,
  length_pd_n = "auto", length_pd_nsigma = 1, theta_pd = 0, phi_pd = 10, phi_pd_n = 7,
}

function TestSavedModels.test_version_1_keeps_the_points_that_it_was_computed_with()
  local model, pars = halo.load_model "tests/reference/saved_model_widths_1.json"
  local expected = oracle.merged(WIDTHS, { radius_pd_n = 80, thickness_pd_n = 35 })
  expected.length_pd_nsigma = nil
  lu.assertEquals(widths_of(pars), expected)
  near(model:eval(halo.grid { q = { 0.01, 0.2 } }, pars), { 536.176720592253, 0.241591049575933 }, 2e-6) -- of 1.0.0
  model:save(support.path "migrated.json", pars)
  lu.assertEquals(select(2, halo.load_model(support.path "migrated.json")), pars)
end

function TestSavedModels.test_the_sample_of_version_2_opens_as_it_stands()
  lu.assertEquals(widths_of(select(2, halo.load_model "tests/reference/saved_model_2.json")), WIDTHS)
end

function TestSavedModels.test_saving_again_gives_the_same_text()
  local model, pars, options = halo.load_model(SAMPLE)
  model:save(support.path "again.json", pars, options)
  local first = support.read(support.path "again.json")
  model, pars, options = halo.load_model(support.path "again.json")
  model:save(support.path "again.json", pars, options)
  lu.assertEquals(support.read(support.path "again.json"), first)
  support.contains(first, { '"format": "halo model"', '"version": 2,', '"background": 0.001,' })
end

function TestSavedModels.test_every_digit_is_kept_under_a_locale_with_commas()
  local script = [[assert(os.setlocale "de_DE.UTF-8")
    local line = { parameters = { { "slope", "", 0.1 + 0.2 } }, physics = "double intensity(double q) { return 0.5; }" }
    halo.model("sphere+line", { members = { line = line } }):save(%q, { A_radius = math.pi, scale = 5e-324 })]]
  local path = support.path "german.json"
  lu.assertEquals({ support.halo({ "-e", script:format(path) }, { env = support.with_german() }) }, { 0, "", "" })
  local _, pars = halo.load_model(path)
  lu.assertTrue(pars.A_radius == math.pi and pars.scale == 5e-324 and pars.line_slope == 0.1 + 0.2)
end

function TestSavedModels.test_it_opens_in_another_process_when_its_files_are_gone()
  local folder, path = support.folder "passing", support.path "fitted.json"
  support.write("passing/ball.lua", support.read "docs/models.md":match "```lua ball.lua\n(.-)```")
  local status, first = support.halo({
    "eval", "a+ball", "--member", "a=" .. folder .. "/ball.lua", "a_radius=31.7", "B_radius_pd=0.1", "--q", "0.02,0.1",
    "--cutoff", "0.01", "--json", "--save", path,
  }, { env = { HALO_MODEL_PATH = folder } })
  lu.assertEquals(status, 0)
  os.remove(folder .. "/ball.lua")
  lu.assertEquals(select(2, support.halo { "eval", path, "--q", "0.02,0.1", "--json" }), first)
  support.contains(select(2, support.halo { "eval", path, "scale=0", "background=7", "--q", "0.1" }), " 7\n")
  lu.assertEquals(support.halo { "eval", path, "--save", path .. ".txt" }, 2)
end

function TestSavedModels.test_options_and_buffers_are_kept_and_may_be_overridden()
  local path = support.path "options.json"
  local values = halo.host:buffer("f64", { 30, 40.5 })
  halo.model("sphere", { precision = "f32" }):save(path, { radius_pd_type = "array", radius_pd_values = values })
  local model, pars = halo.load_model(path)
  lu.assertEquals({ model.precision, pars.radius_pd_values }, { "f32", { 30, 40.5 } })
  lu.assertEquals(halo.load_model(path, { precision = "f64" }).precision, "f64")
end

function TestSavedModels.test_multiple_scattering_is_kept()
  local path = support.path "multiple.json"
  halo.model "sphere":save(path, nil, { multiple_scattering = { probability = 0.25, q_limit = math.huge } })
  lu.assertEquals(select(3, halo.load_model(path)), { multiple_scattering = { probability = 0.25 } })
end

function TestSavedModels.test_a_failed_save_leaves_the_old_file()
  local path = support.write("kept.json", "old")
  raises('did you mean "radius"', function() halo.model "sphere":save(path, { radios = 1 }) end)
  lu.assertEquals(support.read(path), "old")
  raises("cannot write", function() halo.model "sphere":save(support.path "no/folder.json") end)
end

function TestSavedModels.test_a_newer_or_damaged_file_is_refused()
  local text = support.read(SAMPLE)
  local function refused(old, new, words)
    local path = support.write("damaged.json", (text:gsub(old, new, 1)))
    raises({ path, words }, function() halo.load_model(path) end)
  end
  refused('"version": 1', '"version": 3, "more": 1', "a newer halo")
  refused('"files".*', "", "the JSON is damaged")
  refused(".*", "[1]", "no saved model")
  refused('"parameters"', '"parameter"', 'did you mean "parameters"')
  refused('"scale": 1.0', '"scale": null', "scale is false")
  refused('"scale": 1', '"scale": 1, "scale": 2', "duplicate")
  refused('"sphere"', '"models/sphere.lua"', "lacks its file models/sphere.lua")
  refused('"return {', '"os.exit() return {', "os is not known")
end
