-- Users' own models: finding them, plain C, and what is said of a mistake.
local lu = require "luaunit"
local catalogue = require "halo.model.catalogue"
local core = require "halo.core"
local oracle = require "oracle"
local support = require "support"

local near, raises = support.near, support.raises
local Q = { 0, 0.001, 0.03, 0.2 }

local function at(model, pars, points)
  return model:eval(halo.grid(points or { q = Q }), oracle.merged({ background = 0 }, pars or {}))
end

local function spheres(radius) return oracle.map(Q, function(q) return 25 * oracle.sphere(q, radius) end) end

local BALL = support.read "docs/models.md":match "```lua ball.lua\n(.-)```"

TestPlugins = {}

function TestPlugins.test_the_first_model_of_the_manual_is_short_and_right()
  lu.assertTrue(select(2, BALL:gsub("\n", "")) < 25)
  local path = support.write("ball.lua", BALL)
  near(at(halo.model(path), { radius = 60 }), spheres(60), 1e-10)
  local status, output = support.halo { "models", "--check", path }
  lu.assertEquals(status, 0, output)
  support.contains(output, { "ball.lua passes", "I(0) = 1309" })
end

function TestPlugins.test_it_has_dispersion_resolution_a_structure_factor_and_fits()
  local path = support.write("ball.lua", BALL)
  local grid = halo.grid.log(0.005, 0.2, 30, { dq = 0.002 })
  local pars = { radius = 45, radius_pd = 0.1, volfraction = 0.25, structure_factor_mode = 1 }
  local I = halo.model "sphere@hardsphere":eval(grid, oracle.merged(pars, { radius_effective_mode = 0 }))
  near(halo.model(path .. "@hardsphere"):eval(grid, pars), I, 2e-6) -- twice the tolerance
  local data = halo.data { q = grid.q, dq = 0.002, I = I, dI = I:to(halo.host):totable() }
  local fit = halo.fit { data = data, model = path .. "@hardsphere", fixed = pars, free = { radius = 42 } }
  near(fit.best.radius, 45, 1e-5)
end

function TestPlugins.test_it_has_magnetism()
  local pars, pixel = { sld_M0 = 2, sld_mtheta = 40, up_frac_i = 0.3 }, { qx = { 0.03 }, qy = { -0.02 } }
  near(at(halo.model(support.write("ball.lua", BALL)), pars, pixel), at(halo.model "sphere", pars, pixel), 1e-12)
end

-- As an editor on Windows saves it, in the words of someone who has never heard of OpenCL.
local ROD_TABLE = [[
return { parameters = {
  { "contrast", "", 3 }, { "radius", "Ang", 20, nil, "volume" }, { "length", "Ang", 400, nil, "volume" },
  { "constant", "", 0.5 },
  { "theta", "degrees", 60, { -180, 180 }, "orientation" }, { "phi", "degrees", 60, { -360, 360 }, "orientation" },
} }]]
local ROD_PHYSICS = [[
#include <math.h>
#include "my helpers.h" /* in 1e-6/]] .. "\xc5" .. [[^2
#include "gone.h" */
#define GROUP \
    2
#define TIMES(a, b) ((a) * (b))
#if 0
double extent(double length, double radius) { {
#endif
typedef struct { double x; } Vector;
static const double WEIGHTS[] = {0.25f, 7.5e-1}, PI = 3.14159265358979323846;
double volume(double, double);
// double extent(double radius) { return 0; }
static inline double volume(double radius, double length) { return PI * square(radius) * length; }
inline double extent(double radius, double length) { return hypot(GROUP * radius, fmax(length, 0)) * sqrt(1); }
double
amplitude(double qab, /* across, and */ double qc, // along the axis)
          const double radius, float length, double contrast, double constant)
{
    double half = constant * qc * length, x = TIMES(qab, radius), sum = 0;
    for (int k = 0; k < 2; k++)
        sum += WEIGHTS[k] * sin(half) / half;
    if (x > 0)
        sum *= 2 * j1(x) / x;
    return contrast * volume(radius, length) * sum * M_PI_2 / atan2(1, 0);
}]]

local function rod()
  support.folder "my c++ models"
  support.write("my c++ models/my helpers.h", "#pragma once\ndouble square(double x) { return pow(x, 2); }")
  support.write("my c++ models/rod.cl", "\u{feff}" .. ROD_PHYSICS:gsub("\xc5", "Å"):gsub("\n", "\r\n"))
  return support.write("my c++ models/rod.lua", "-- \xc5\r\n" .. ROD_TABLE:gsub("\n", "\r\n"))
end

function TestPlugins.test_plain_c_as_it_is_really_saved_gives_the_built_in_curve()
  local model, cylinder = halo.model(rod()), halo.model "cylinder"
  near(at(model, { length_pd = 0.1 }), at(cylinder, { length_pd = 0.1 }), 2e-6)
  local pixels, upright = { qx = { 0, 0.1, 0.02 }, qy = { 0.1, 0, -0.05 } }, { theta = 90, phi = 0 }
  near(at(model, upright, pixels), at(cylinder, upright, pixels), 1e-10)
end

-- Each expression's value at q = 4, by the rules of C.
local MEANINGS = {
  { "pow(q, 10) + pow(q, 3.00) + pow(q, 2.) + pow(q, 0) + pow(q, 1.5)", 4 ^ 10 + 64 + 16 + 1 + 8 },
  { "abs(0.25 - q) + (abs(-3) - 5) + abs(1u - 3u) + abs(count++)", 3.75 - 2 + 2 + 1 },
  { "1 / (double)sin(q) / q + 1 / -sin(q) / q + 1 / SINC(q)", 1 / math.sin(4) / 4 },
  { "sin(TWICE) / TWICE", math.sin(8) / 2 },
  { "2 - sin(zero) / zero + 3 * sin(2 * zero) / (2 * zero)", 4 },
  { "started_late(q)", 5 + 8 - 3 },
  { "M_SQRT2 + PLANAR", math.sqrt(2) },
  { "scaled(3) + N + 'N'", 6 + 4 + 78 },
  { "CUBE(q) + fmax(q, DBL_MIN)", 68 },
  { "1 + 1e17 * (tenth * tenth - square(q / 40))", 1 },
  { "jn(10, q / 4e6) / pow(q / 4e6, 10)", 1 / 2 ^ 10 / 3628800 },
}

function TestPlugins.test_plain_c_keeps_its_meaning()
  local cases = {}
  for k, case in ipairs(MEANINGS) do cases[k] = ("if (which == %d) return %s;"):format(k, case[1]) end
  local model = halo.model { parameters = { { "which", "", 1 } }, physics = [[
    #ifndef PLANAR
    #define PLANAR 7
    #endif
    #ifndef M_SQRT2
    #define M_SQRT2 1.41
    #endif
    #define SINC(x) sin(x) / x
    #define TWICE q * 2
    #define CUBE(R) (1.0 * R * R * R)
    #define N 4
    static const double kappa = 2;
    double scaled(double kappa_) { static const int one = 1; return one * kappa * kappa_; }
    #define START c = 1
    #define SET(x) x = 2
    double started_late(double q) {
      double a, b, c;
      for (int k = 0; k < 2; k++) if (k) a += q; else a = 1;
      SET(b); START;
      b *= q; c -= q;
      return a + b + c;
    }
    double intensity(double q, double which) {
      int count = -1;
      double zero = q - 4, tenth = q / 40;
      ]] .. table.concat(cases, "\n") .. "}" }
  for k, case in ipairs(MEANINGS) do near(at(model, { which = k }, { q = { 4 } }), { case[2] }, 1e-13, 0, case[1]) end
end

function TestPlugins.test_a_path_with_no_return_gives_no_curve()
  local model = halo.model { parameters = { { "size", "Ang", 1 } }, physics = [[
    double intensity(double q) { if (q < 0.05) return 1; }
    double extent(double size) { if (size < 2) return size; }]] }
  raises("not finite", function() at(model) end)
  raises("inf Ang across", function() at(model, { size = 3 }, { q = 0.01, dq = 0.001 }) end)
end

function TestPlugins.test_plain_c_leaves_no_double_for_a_device_without_them()
  local _, physics = catalogue.find(rod())
  physics = physics:gsub("/%*.-%*/", ""):gsub("//[^\n]*", ""):gsub("#line[^\n]*", ""):gsub("R%b()", "")
  for _, stray in ipairs { "double", "M_PI", "%d%.%d" } do lu.assertNil(physics:match(stray)) end
  local code = "print(halo.model(%q, {precision = 'f32'}):eval(halo.grid{q = {0.03}}, {background = 0})[1])"
  local _, output, errors = support.run { support.build .. "/tests/pretend", "single", code:format(rod()) }
  near(tonumber(output) or errors, at(halo.model "cylinder")[3], 1e-4)
end

function TestPlugins.test_every_built_in_model_is_a_valid_plug_in()
  for _, name in ipairs(halo.models()) do
    lu.assertEquals(halo.model("models/" .. name .. ".lua").parameters, halo.model(name).parameters, name)
  end
  near(at(halo.model "models/sphere.lua"), spheres(50), 1e-12)
end

function TestPlugins.test_an_edited_file_is_read_again()
  local path = support.write("edited.lua", 'return { physics = "double intensity(double q) { return 1; }" }')
  local before = halo.model(path)
  support.write("edited.lua", 'return { physics = "double intensity(double q) { return 2; }" }')
  lu.assertEquals({ at(before)[1], at(halo.model(path))[1] }, { 1, 2 })
end

function TestPlugins.test_a_table_serves_as_a_model_and_as_a_member()
  local flat = { parameters = { { "level", "", 2 } }, physics = "double intensity(double level) { return level; }" }
  lu.assertEquals(at(halo.model(flat))[2], 2)
  near(at(halo.model("sphere*f", { members = { f = flat } }), { f_level = 3 })[3], 3 * spheres(50)[3], 1e-12)
  lu.assertEquals(flat.parameters, { { "level", "", 2 } })
end

function TestPlugins.test_a_name_is_found_on_the_path_and_shadows_nothing()
  local env = { HALO_MODEL_PATH = "/no/such/folder::" .. support.folder "first" .. ":" .. support.folder "second" }
  support.write("first/ball.lua", BALL)
  support.write("second/ball.lua", "broken")
  support.write("second/guinier.lua", BALL)
  local function says(words, ...)
    support.contains(table.concat({ support.halo({ ... }, { env = env }) }, " "), words)
  end
  says("1308.99", "eval", "ball", "--q", "0")
  says('did you mean "ball"', "eval", "bal")
  says({ "second/guinier.lua", "built-in" }, "eval", "guinier")
end

TestPluginMistakes = {}

-- Changes the manual's model, and expects the error at the line of the change.
local function mistake(old, new, words, evaluate)
  local start, last = assert(BALL:find(old, 1, true))
  local path = support.write("wrong.lua", BALL:sub(1, start - 1) .. new .. BALL:sub(last + 1))
  local line = select(2, BALL:sub(1, start):gsub("\n", "")) + 1
  raises({ path .. ":" .. line .. ":", words }, function()
    local model = halo.model(path)
    if evaluate then at(model) end
  end)
end

function TestPluginMistakes.test_in_the_table()
  mistake("title", "titel", 'did you mean "title"')
  mistake('sphere",', 'sphere" +,', "unexpected symbol")
  mistake('"volume" }', '"volum" }', 'did you mean "volume"')
  mistake('"volume" }', '"volume", lenght = 3 }', 'did you mean "length"')
  mistake("{ 0, inf }", "{ 0, math.huge }", "math is not known")
  mistake("{ 0, inf }", "{ 60, inf }", "the default of radius is 50")
  mistake("{ 0, inf }", "{ 0 }", "the range of radius")
  mistake('"Ang", 50', "50", "the unit of radius is 50")
  mistake('"sld_solvent",', '"sld",', "each name once")
  mistake('"radius",', '"scale",', "a name that halo does not use")
  mistake('"radius",', '"radius; }",', "letters, digits")
  mistake("I = 1308", "i = 1308", 'did you mean "I"')
  mistake('"A uniform sphere"', "function() end", "title is a function")
end

function TestPluginMistakes.test_in_a_signature()
  mistake("double sld_solvent)", "double sld_solvnet)", 'did you mean "sld_solvent"')
  mistake("volume(double radius)", "volume(int radius)", "not whole")
  mistake("volume(double radius)", "volume(double *radius)", "not a pointer")
  mistake("volume(double radius)", "volume(double q, double radius)", "cannot take q")
  mistake("double volume", "double volume(void) { return 1; } double volume", "expected it once")
  mistake("double amplitude", "int amplitude", "returns the wrong type")
  mistake("double amplitude", "double amplitdue", 'did you mean "amplitude"')
  mistake("double amplitude", "double Iq", 'did you mean "intensity"')
  mistake("amplitude(double q,", "amplitude(double q, double qab, double qc,", "needs a function extent")
end

function TestPluginMistakes.test_in_the_code()
  mistake("4.0 / 3", "4 / 3", "expected 4.0/3")
  mistake("{ return 4.0", "{ 4.0", "has no return")
  mistake("double x =", "static int calls; double x =", "expected static const")
  mistake("double x = q * radius;", "double y = f(1, 2), x; x += q * radius;", "x has no value yet")
  mistake("double x = q * radius;", "double x; for (int k = 0; k < 2; k++) x = x + q;", "x has no value yet")
  mistake("{ return 4.0", "{ return radius < 0 ? volume(-radius) : 4.0", "within itself")
  mistake("q * radius;", "(q * radius;", "meets a }")
  mistake("double x =", "/* double x =", "does not end")
  mistake("double x =", '#include "gone.h"\ndouble x =', "gone.h")
  mistake("q * radius;", "q * radus;", "radus", true)
end

function TestPluginMistakes.test_physics_in_a_script_is_blamed_at_the_scripts_line()
  local line = debug.getinfo(1, "l").currentline + 3
  raises("test_plugins.lua:" .. line .. ": unknown argument", function()
    halo.model { physics = [[
      double intensity(double Q) { return Q; }]] }
  end)
end

function TestPluginMistakes.test_a_table_is_plain_data_of_bounded_size()
  for words, text in pairs {
    ["os is not known"] = "os.exit(1)",
    ["index a string"] = "return ('x'):rep(1e10)",
    ["16 MB"] = "local s = 'x' while true do s = s .. s end",
    ["endless"] = "local t = {} t.t = t return t",
    ["table.lua:2: this does not end"] = "\nwhile true do end",
    ["what the file returns is missing"] = "",
    ["binary chunk"] = "\27Lua",
    ["table.cl"] = "return {}",
  } do
    raises(words, function() halo.model(support.write("table.lua", text)) end)
  end
  raises("gone.lua", function() halo.model "./gone.lua" end)
  raises("a .lua, .py, .pdb", function() halo.model "ball.cl" end)
end

TestModelCheck = {}

local function failures(model)
  local result, failed = halo.check_model(model), {}
  for _, test in ipairs(result.tests) do failed[#failed + 1] = test.outcome == "FAILED" and test.name or nil end
  lu.assertEquals(result.passed, #failed == 0)
  return failed, tostring(result)
end

function TestModelCheck.test_a_sound_model_passes()
  lu.assertEquals(failures "cylinder", {})
end

function TestModelCheck.test_a_size_is_tried_even_behind_a_long_vector()
  lu.assertEquals(failures {
    parameters = {
      { "n", "", 1 }, { "gap", "Ang", 5, nil, "volume", length = 10, control = "n" },
      { "span", "Ang", 100, nil, "volume" },
    },
    needs_f64 = true,
    physics = [[double extent(double *gap) { return 100 + gap[0]; }
      double intensity(double qc, double span) { return pow(sinc(qc * span / 2), 2); }]],
  }, { "extent" })
end

function TestModelCheck.test_a_form_that_cancels_fails()
  local path = support.write("naive.lua", (BALL:gsub("x < 0.1", "0"):gsub("q = 0,", "q = 1e-3,"):gsub("50", "5")))
  local failed, report = failures(path)
  lu.assertEquals(failed, { "stated values", "small q", "f32 against f64" })
  support.contains(report, "naive.lua:8: test 1 gives")
  lu.assertEquals(support.halo { "models", "--check", path }, 1)
end

function TestModelCheck.test_too_small_an_extent_fails()
  local entry = core.plain_data(core.embedded "models/cylinder.lua", "cylinder")
  entry.tests, entry.needs_f64 = nil, true
  entry.physics = core.embedded "models/cylinder.cl":gsub("cylinder_diagonal%b()", "2 * radius")
  lu.assertEquals(failures(entry), { "extent", "1D against 2D" })
end
