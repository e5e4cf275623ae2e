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
  local source = json:gsub("%[", "{"):gsub("%]", "}"):gsub('("[%w_]+"):', "[%1] =")
  return assert(load("return " .. source, "json", "t", { null = "null" }))()
end

local function spheres_file(name)
  local lines = { "q I dI" }
  for k = 1, 50 do
    local I = 0.01 * 25 * oracle.sphere(0.004 * k, 40) + 0.05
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

function TestCommands.test_a_fits_warnings_go_to_standard_error_unless_quiet()
  local args = { "fit", spheres_file "bound.txt", "sphere", "radius=36::38", "scale=0.01:", "background=0.05" }
  support.contains(select(2, succeeds(args)), "upper bound")
  args[#args + 1] = "--quiet"
  lu.assertEquals(select(2, succeeds(args)), "")
end

function TestCommands.test_a_fit_that_does_not_converge_fails()
  local status, output = support.halo { "fit", spheres_file "short.txt", "sphere", "scale=1:", "--max-steps", "0" }
  lu.assertEquals(status, 1)
  support.contains(output, "NOT converged")
end

function TestCommands.test_wrong_usage_gives_2_and_a_failure_1()
  fails(2, "model", { "eval" })
  fails(2, { "radius", "NAME=VALUE" }, { "eval", "sphere", "radius" })
  fails(2, "log:QMIN:QMAX:N", { "eval", "sphere", "--q", "log:1:2" })
  fails(2, "START:MIN:MAX", { "fit", "a.txt", "sphere", "radius=1:x:3" })
  fails(2, "--precision", { "eval", "sphere", "--precison", "f32" })
  fails(1, { "spere", '"sphere"' }, { "eval", "spere" })
  fails(1, 'radius is "1,5"', { "eval", "sphere", "radius=1,5" })
  fails(1, "given twice", { "eval", "sphere", "radius=1", "radius=2" })
  fails(1, "no-such-file.txt", { "fit", "no-such-file.txt", "sphere", "radius=40:" })
end
