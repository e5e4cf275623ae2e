-- What halo fit takes over from a saved fit, and what it refuses. test_commands.lua has its ordinary use.
local core = require "halo.core"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

-- Spheres of radius 40, with q in 1/nm.
local function in_nanometres(name)
  local lines = {}
  for k = 1, 30 do
    local I = 0.25 * oracle.sphere(0.004 * k, 40) + 0.001
    lines[k] = ("%.17g %.17g %.17g"):format(0.04 * k, I, 0.02 * I)
  end
  return support.write(name, table.concat(lines, "\n"))
end

local function fitted(args)
  local status, output, errors = support.halo { "fit", "--json", table.unpack(args) }
  lu.assertEquals(status, 0, errors)
  return core.parse_json(output, "the output"), errors
end

local function refused(status, words, args)
  local got, _, errors = support.halo { "fit", table.unpack(args) }
  lu.assertEquals(got, status, errors)
  support.contains(errors, words)
end

TestFitCommand = {}

function TestFitCommand.test_a_saved_fit_keeps_its_unit_bounds_and_prior()
  local a, b, first = in_nanometres "a.dat", in_nanometres "b.dat", support.path "first.json"
  fitted { a, "sphere", "radius=39:10:90", "scale=1:", "--prior", "radius=40:5", "--q-unit", "1/nm", "--save", first }
  local fit, errors = fitted { b, "--from", first, "radius=41::80", "--save", support.path "second.json" }
  support.contains(errors, "q is read in 1/nm")
  lu.assertEquals(halo.load_fit(support.path "second.json").free.radius,
    { start = fit.best.radius, min = 10, max = 80, prior = { mean = 40, sigma = 5 } })
  support.near({
    fit.best.radius, fitted { a, b, "--from", first }.rows[2].best.radius,
    fitted { a, b, "--from", first, "--joint" }.best.radius,
  }, { 40, 40, 40 }, 1e-6, 0)
  refused(1, "expected files for --joint", { "--from", first, "--joint", "--each", "scale" })
  refused(1, "--force", { "--from", first, "--save", a })
end

function TestFitCommand.test_new_bounds_may_leave_out_the_saved_start()
  local a, saved = in_nanometres "bounds.dat", support.path "bounds.json"
  fitted { a, "sphere", "radius=4:", "scale=1:", "--save", saved }
  local fit = fitted { a, "--from", saved, "--q-unit", "1/nm", "radius=:20:90", "--method", "de", "--seed", "1" }
  support.near(fit.best.radius, 40, 1e-6, 0)
end

function TestFitCommand.test_the_readers_warnings_reach_every_output_once()
  local function doubtful(name)
    return support.write(name, support.read(in_nanometres("plain_" .. name)) .. "\n1.3 0.001 -0.5\n")
  end
  local a, b, saved = doubtful "c.dat", doubtful "d.dat", support.path "warned.json"
  local function once(args, ...)
    local result, errors = fitted(args)
    for _, path in ipairs { ... } do
      local said = halo.load(path).warnings[1]
      support.contains(table.concat(result.warnings), said)
      lu.assertEquals(select(2, errors:gsub(said:gsub("%p", "%%%0"), "")), 1, errors)
    end
    return result
  end
  local fit = once({ a, "sphere", "radius=4:", "scale=1:", "--save", saved, "--sample", "--seed", "1" }, a)
  lu.assertEquals({ fit.posterior.warnings, select(2, halo.load_fit(saved)).warnings }, { fit.warnings, fit.warnings })
  once({ "--from", saved }, a)
  once({ b .. "#1", "--from", saved }, b)
  once({ a, b, "--from", saved, "--joint" }, a, b)
  local series = once({ a, b, "--from", saved }, a)
  support.contains(series.warnings[2], "and 1 more like it")
  lu.assertEquals(series.rows[2].warnings, halo.load(b).warnings)
end

function TestFitCommand.test_the_data_are_never_overwritten()
  local a, b = in_nanometres "a.csv", in_nanometres "b.csv"
  refused(1, "this run has loaded", { a, "sphere", "radius=4:", "--save", support.path "./a.csv" })
  refused(1, "this run has loaded", { a, b .. "#1", "sphere", "radius=4:", "--table", b })
end

function TestFitCommand.test_wrong_usage_is_named()
  refused(2, "one --save, with a *", { "a", "b", "sphere", "--save", "one.json" })
  refused(2, "cannot be sampled", { "a", "b", "sphere", "--sample" })
  refused(2, "given twice", { "a", "sphere", "radius=1", "radius=2:" })
  refused(2, '--errors is "2%"', { "a", "sphere", "--errors", "2%" })
end
