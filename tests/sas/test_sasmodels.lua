-- Plug-ins of sasmodels with no Python at hand, and functions as models. tests/python holds both to sasmodels itself.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local near, raises = support.near, support.raises
local Q = { 0.001, 0.03, 0.2 }
local grid = halo.grid { q = Q }
local manual = support.read "docs/sasmodels.md"
local HEADER, SOURCE = manual:match "```python my_sphere.py\n(.-)```", manual:match "```c my_sphere.c\n(.-)```"

local function spheres(radius) return oracle.map(Q, function(q) return 25 * oracle.sphere(q, radius) + 0.001 end) end

local function plugin(header, source)
  support.write("my_sphere.c", source or SOURCE)
  return support.write("my_sphere.py", header or HEADER)
end

TestSasmodelsPlugins = {}

function TestSasmodelsPlugins.test_the_plugin_of_the_manual_is_a_sphere()
  near(halo.model(plugin()):eval(grid, { radius = 60 }), spheres(60), 1e-12)
end

function TestSasmodelsPlugins.test_it_has_resolution_dispersion_and_the_beta_approximation()
  local smeared = halo.grid.log(0.005, 0.2, 20, { dq = 0.002 })
  local pars = { radius = 45, radius_pd = 0.1, volfraction = 0.25, structure_factor_mode = 1 }
  near(halo.model(plugin() .. "@hardsphere"):eval(smeared, pars), halo.model "sphere@hardsphere":eval(smeared, pars),
    2e-6)
end

function TestSasmodelsPlugins.test_it_is_read_as_editors_save_it()
  local header = "\u{feff}# -*- coding: utf-8 -*-\n" .. HEADER:gsub("    ", "\t") .. [[
description = u"Kugel \xc5 in Å" \
  ' and more'
def random():
    parameters = 3
    return dict(radius=10**np.random.uniform(1, 3))
tests = [[{"radius": x}, 0.1, f"{x}"] for x in range(3)] ; demo = {}
if __name__ == "__main__":
    source = None
]]
  near(halo.model(plugin(header:gsub("\n", "\r\n"), (SOURCE:gsub("\n", "\r\n")))):eval(grid), spheres(50), 1e-12)
end

function TestSasmodelsPlugins.test_a_saved_model_needs_no_file()
  local path = plugin()
  halo.model(path):save(support.path "saved.json", { radius = 70 })
  assert(os.remove(path) and os.remove(support.path "my_sphere.c"))
  local model, pars = halo.load_model(support.path "saved.json")
  near(model:eval(grid, pars), spheres(70), 1e-12)
end

function TestSasmodelsPlugins.test_the_editors_sum_finds_a_plugin_on_the_path()
  local folder = plugin():match "^(.*)/"
  support.write("two.py", "from sasmodels.core import load_model_info\n"
    .. "model_info = load_model_info('custom.my_sphere+sphere')\n"
    .. "model_info.name = 'two'\nModel = make_model_from_info(model_info)\n")
  local status, output = support.halo({ "-e",
    'print(halo.model "two":eval(halo.grid {q = {0.03}}, {A_radius = 20})[1])' },
    { env = { HALO_MODEL_PATH = folder } })
  lu.assertEquals(status, 0)
  near(tonumber(output), spheres(20)[2] + spheres(50)[2] - 0.001, 1e-12)
end

function TestSasmodelsPlugins.test_what_cannot_be_read_is_refused_with_its_line()
  local line = select(2, HEADER:gsub("\n", "")) + 1
  for words, more in pairs {
    ["Iq is a Python function"] = "def Iq(q): return q",
    ["parameters is computed"] = "parameters.append(row)",
    ["source is computed"] = "if fast: source = ['other.c']",
    ["have_Fq is computed"] = "from other import have_Fq",
    ["there is no other.c"] = "source = ['other.c']",
    ["never closed"] = "source = [",
    ["does not end"] = "title = 'one",
    ["its row 1"] = "parameters = [['radius']]",
  } do
    raises({ ("my_sphere.py:%d: "):format(line), words }, function() halo.model(plugin(HEADER .. more .. "\n")) end)
  end
  raises({ "my_sphere.c:", "Fq() takes 5 arguments; expected 6" },
    function() halo.model(plugin(HEADER, (SOURCE:gsub(", double solvent", "")))) end)
  raises({ "my_sphere.c:1", "complex" }, function() halo.model(plugin(HEADER, "double complex z;\n" .. SOURCE)) end)
end

function TestSasmodelsPlugins.test_replace_takes_values_between_and_helpers()
  local model = halo.model {
    base = "sphere", parameters = { { "girth", "Ang", 100, nil, "volume" } },
    physics = "double half(double x) { return x / 2; }", replace = { diameter = "girth / M_PI",
      radius = "half(diameter)" },
  }
  near(model:eval(grid, { girth = 120 * math.pi }), spheres(60), 1e-12)
end

TestFunctionModels = {}

local function ball(more)
  return oracle.merged({
    parameters = { { "radius", "Ang", 50, nil, "volume" } }, radius_modes = { "radius" }, with_mean = true,
    volume = function(p) return 4 / 3 * math.pi * p.radius ^ 3 end,
    effective_radius = function(p) return p.radius end,
    intensity = function(q, p)
      local x = q * p.radius
      local F = 0.05 * 4 * math.pi * (halo.sin(x) - x * halo.cos(x)) / q ^ 3
      return F * F, F
    end,
  }, more or {})
end

function TestFunctionModels.test_a_function_is_a_member_like_any_other()
  near(halo.model(ball()):eval(grid, { radius = 60 }), spheres(60), 1e-10)
  local pars = { own_radius = 45, own_radius_pd = 0.1, own_structure_factor_mode = 1 }
  local function model(form) return halo.model("own@hardsphere+porod", { members = { own = form } }) end
  for _, points in ipairs { { q = Q, dq = 0.002 }, { q = Q, slit_length = 0.05 } } do
    near(model(ball()):eval(halo.grid(points), pars), model "sphere":eval(halo.grid(points), pars), 2e-6)
  end
  local plane = halo.grid { qx = Q, qy = Q, dq = 0.002 }
  near(halo.model(ball()):eval(plane), halo.model "sphere":eval(plane), 2e-6)
end

function TestFunctionModels.test_it_is_fitted()
  local q = halo.grid.log(0.005, 0.1, 30).q
  local I = oracle.map(q:totable(), function(x) return 25 * oracle.sphere(x, 83) + 0.001 end)
  near(halo.fit { data = halo.data { q = q, I = I, dI = 1 }, model = halo.model(ball()),
    free = { radius = {} } }.best.radius, 83, 1e-7)
end

function TestFunctionModels.test_its_mistakes_are_named()
  for words, intensity in pairs {
    ["has 2 values; expected 3"] = function() return { 1, 2 }, 1 end,
    ["my own"] = function() error "my own" end,
    ["not finite"] = function() return math.huge, 1 end,
  } do
    raises(words, function() halo.model(ball { intensity = intensity }):eval(grid) end)
  end
  raises("a file cannot keep", function() halo.model(ball()):save(support.path "function.json") end)
end

function TestFunctionModels.test_it_cannot_pull_its_model_from_under_itself()
  local model, own
  for _, meddle in ipairs { function() model:close() end, function() own:close() end,
    function() model:eval(grid) end } do
    own = halo.grid { q = Q, dq = 0.001 }
    model = halo.model { parameters = {}, intensity = function() return meddle() or 1 end }
    local done, result = pcall(model.eval, model, own)
    if done then near(result, { 1.001, 1.001, 1.001 }, 1e-9) else support.contains(result, "cannot") end
  end
end
