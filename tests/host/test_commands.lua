local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local function succeeds(args)
  local status, output, errors = support.halo(args)
  lu.assertEquals(status, 0, errors)
  return output, errors
end

local function fails(expected, words, args)
  local status, output, errors = support.halo(args)
  lu.assertEquals({ status, output }, { expected, "" }, errors)
  support.contains(errors, words)
end

-- Enough of JSON for what the commands write.
local function decode(json)
  local source = json:gsub("%[", "{"):gsub("%]", "}"):gsub('("[%w_.]+"):', "[%1] =")
  return assert(load("return " .. source, "json", "t", { null = "null" }))()
end

local function spheres_file(name, radius, scale)
  local lines = { "q I dI" }
  for k = 1, 50 do
    local I = (scale or 0.01) * 25 * oracle.sphere(0.004 * k, radius or 40) + 0.05
    lines[k + 1] = ("%.17g %.17g %.17g"):format(0.004 * k, I, 0.02 * I)
  end
  return support.write(name, table.concat(lines, "\n"))
end

TestCommands = {}

function TestCommands.test_devices_lists_what_scripts_see()
  local first = halo.devices()[1]
  support.contains(succeeds { "devices" }, { first.name, first.platform })
  local list = decode(succeeds { "devices", "--json" })
  lu.assertEquals({ #list, list[1].name, list[1].kind }, { #halo.devices(), first.name, first.kind })
end

function TestCommands.test_models_needs_no_device()
  local status, output = support.halo({ "models", "cylinder@hardsphere" }, { env = support.without_opencl() })
  lu.assertEquals(status, 0)
  support.contains(output, { "length", "Ang", "volfraction", "half diagonal", "Pedersen" })
  support.contains(succeeds { "models" }, halo.models())
  local radius = decode(succeeds { "models", "sphere", "--json" }).parameters[5]
  lu.assertEquals({ radius.name, radius.default, radius.limits }, { "radius", 50, { 0, "null" } })
end

function TestCommands.test_eval_writes_columns_that_load_again()
  local output = succeeds { "eval", "sphere", "radius=40", "background=0", "--q", "linear:0.01:0.05:5" }
  local data = halo.load(support.write("curve.txt", output))
  local expected = oracle.map({ 0.01, 0.02, 0.03, 0.04, 0.05 }, function(q) return 25 * oracle.sphere(q, 40) end)
  support.near(data.I, expected, 1e-9, 0) -- ten digits are written
  output = succeeds { "eval", "sphere", "--q", "0.01,0.02", "--dq", "0.002" }
  support.near(halo.load(support.write("smeared.txt", output)).dq, { 0.002, 0.002 }, 0, 0)
end

function TestCommands.test_eval_takes_lists_and_words()
  local result = decode(succeeds {
    "eval", "sphere", "--q", "0.01,0.07", "radius_pd_type=array", "radius_pd_values=30,30", "radius_pd_weights=1,2",
    "--json", "--quiet",
  })
  support.near(result.I[2], 25 * oracle.sphere(0.07, 30) + 0.001, 1e-13, 0)
  lu.assertEquals(#decode(succeeds { "eval", "cylinder", "--q", "square:0.1:3", "--json" }).qy, 9)
end

function TestCommands.test_fit_reports_as_a_table_and_as_json()
  local args = { "fit", spheres_file "it's #2", "sphere", "radius=36:10:100", "scale=0.02:", "background=0.05" }
  support.contains(succeeds(args), { "50 points", "converged", "40.0", "correlation" })
  args[#args + 1] = "--json"
  local result = decode(succeeds(args))
  support.near({ result.best.radius, result.best.scale, result.pars.background }, { 40, 0.01, 0.05 }, 1e-8, 0)
  lu.assertEquals(result.warnings, {})
end

function TestCommands.test_a_fit_takes_members_and_a_saved_fit_starts_another()
  local data, saved = spheres_file "members.txt", support.path "best.json"
  succeeds {
    "fit", data, "ball+bg", "--member", "ball=sphere", "--member", "bg=guinier", "ball_radius=36:", "ball_scale=0.01",
    "bg_rg=0", "bg_scale=0.049", "--save", saved,
  }
  support.near(decode(succeeds { "fit", data, saved, "ball_scale=0.02:", "--json" }).best.ball_scale, 0.01, 1e-7, 0)
  fails(2, "NAME=MODEL", { "eval", "a", "--member", "sphere" })
end

function TestCommands.test_files_are_fitted_together()
  local a, b, saved = spheres_file "thin.txt", spheres_file("thick.txt", 40, 0.12), support.path "joint.json"
  local result = decode(succeeds {
    "fit", a, b, "sphere", "radius=38:", "scale=1:", "background=0.05", "part2.sld=-4", "--joint", "--each", "scale",
    "--json", "--save", saved,
  })
  support.near({ result.best.radius, result.best["part1.scale"], result.parts[2].best.scale }, { 40, 0.01, 0.03 }, 1e-8)
  result = decode(succeeds { "fit", a, a, "--from", saved, "radius=40", "--json" })
  support.near({ #result.names, result.best["part2.scale"] }, { 2, 0.0025 }, 1e-8, 0)
  fails(1, "2 parts", { "fit", a, "--from", saved })
end

function TestCommands.test_a_saved_fit_runs_again_or_on_a_series()
  local first, saved, table_ = spheres_file "run2.txt", support.path "first.json", support.path "runs.csv"
  succeeds {
    "fit", first, "sphere", "--variable", "size=78:", "--tie", "radius=size/2", "scale=1:", "background=0.05",
    "--prior", "size=80:100", "--save", saved, "--save", support.path "first.xml",
  }
  lu.assertEquals(#halo.load(support.path "first.xml"), 50)
  support.near(decode(succeeds { "fit", "--from", saved, "--json" }).pars.radius, 40, 1e-8, 0)
  local args = { "fit", spheres_file("run10.txt", 42), support.write("run3.txt", "nothing"), first, "--from", saved }
  local status, csv = support.halo(args)
  lu.assertEquals(status, 1)
  lu.assertStrMatches(csv, "row,[^\n]*size[^\n]*\n1,[^\n]*run2[^\n]*\n2,[^\n]*run3[^\n]*\n3,[^\n]*run10[^\n]*\n")
  table.move({ "--table", table_ }, 1, 2, #args + 1, args)
  support.contains(select(2, support.halo(args)), "3 data sets")
  lu.assertEquals({ support.read(table_), (io.open(table_ .. ".checkpoint")) }, { csv })
  spheres_file("run2.txt", 41)
  support.contains(select(2, succeeds { "fit", "--from", saved }), "has changed")
end

function TestCommands.test_a_rough_start_and_intervals_repeat_for_a_seed()
  local args = {
    "fit", spheres_file "rough.txt", "sphere", "radius=300:5:500", "scale=1:1e-4:1", "background=0.05",
    "--method", "de", "--sample", "--seed", "4", "--json",
  }
  local output = succeeds(args)
  local result = decode(output)
  support.near(result.best.radius, 40, 1e-7, 0)
  support.near(result.posterior.sigma.radius, result.sigma.radius, 0.15, 0) -- 400 draws know a sigma to 4 %
  lu.assertEquals(succeeds(args), output)
end

function TestCommands.test_a_fits_warnings_go_to_standard_error_unless_quiet()
  local args = { "fit", spheres_file "bound.txt", "sphere", "radius=36::38", "scale=0.01:", "background=0.05" }
  support.contains(select(2, succeeds(args)), "upper bound")
  args[#args + 1] = "--quiet"
  lu.assertEquals(select(2, succeeds(args)), "")
end

function TestCommands.test_a_fit_that_does_not_converge_fails()
  local status, output = support.halo { "fit", spheres_file "short.txt", "sphere", "radius=30:", "--max-steps", "0" }
  lu.assertEquals(status, 1)
  support.contains(output, "NOT converged")
end

function TestCommands.test_wrong_usage_gives_2_and_a_failure_1()
  fails(2, "model", { "eval" })
  fails(2, { "radius", "NAME=VALUE" }, { "eval", "sphere", "radius" })
  fails(2, "log:QMIN:QMAX:N", { "eval", "sphere", "--q", "log:1:2" })
  fails(2, "START:MIN:MAX", { "fit", "a.txt", "sphere", "radius=1:x:3" })
  fails(2, "and then a model", { "fit", "sphere", "radius=40:" })
  fails(2, "--each is for --joint", { "fit", "a.txt", "sphere", "--each", "scale" })
  fails(2, "--save is", { "fit", "a.txt", "sphere", "--save", "fit.doc" })
  fails(2, "--precision", { "eval", "sphere", "--precison", "f32" })
  fails(1, { "spere", '"sphere"' }, { "eval", "spere" })
  fails(1, 'radius is "1,5"', { "eval", "sphere", "radius=1,5" })
  fails(1, "given twice", { "eval", "sphere", "radius=1", "radius=2" })
  fails(1, "no-such-file.txt", { "fit", "no-such-file.txt", "sphere", "radius=40:" })
end
