-- The kernels that are built into halo: they need no driver, and agree with a driver's.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

TestNative = {}

local function driverless(args, env)
  env = env or {}
  env.OCL_ICD_VENDORS, env.HALO_DEVICE = support.without_opencl().OCL_ICD_VENDORS, ""
  return support.halo(args, { env = env })
end

local function output_of(status, output, errors)
  lu.assertEquals({ status, errors }, { 0, "" })
  return output
end

local function numbers(text)
  local list = {}
  for word in text:gmatch "%S+" do list[#list + 1] = tonumber(word) end
  return list
end

local built_in

function TestNative.setUp()
  built_in = built_in or driverless { "-e", "halo.device()" }
  lu.skipIf(built_in ~= 0, "this halo has no kernels for the processor")
end

local function spheres(name, radius)
  local lines = { "# q (1/A) I dI" }
  for k = 1, 40 do
    local I = oracle.sphere(0.003 * k, radius) + 0.001
    lines[k + 1] = ("%.17g %.17g %.17g"):format(0.003 * k, I, 0.02 * I)
  end
  return support.write(name, table.concat(lines, "\n") .. "\n")
end

function TestNative.test_the_commands_need_no_driver()
  local json = require "halo.core".parse_json
  local function command(name, ...) return json(output_of(driverless { name, "--json", ... }), "the output") end
  local curve = command("eval", "sphere", "radius=40", "sld=5", "background=0", "--q", "0.01,0.1")
  support.near(curve.I, { oracle.sphere(0.01, 40), oracle.sphere(0.1, 40) }, 1e-12)
  command("eval", "cylinder", "theta_pd=5", "--q", "square:0.1:80", "--dq", "0.002", "--plot", support.path "2d.png")
  command("eval", "cylinder", "--q", "square:0.1:16", "--multiple-scattering", "0.1", "--q-limit", "0.2")
  local a, b = spheres("a.dat", 40), spheres("b.dat", 42)
  local fit = command("fit", a, "sphere", "radius=38:", "sld=5", "scale=1:", "--sample", "--seed", "1",
    "--plot", support.path "fit.png", "--corner", support.path "corner.png")
  support.near(fit.best.radius, 40, 1e-6)
  local series = command("fit", a, b, "sphere", "radius=41:", "sld=5", "--plot", support.path "series.png")
  support.near({ series.rows[1].best.radius, series.rows[2].best.radius }, { 40, 42 }, 1e-6)
end

local CURVES = [[
  for _, case in ipairs {
    { "sphere@hardsphere", halo.grid.log(0.001, 0.5, 3000), { radius_pd = 0.1 } },
    { "cylinder", halo.grid.log(0.001, 0.5, 9, { dq = 0.001 }), { radius_pd = 0.1, length_pd = 0.1 } },
    { "ellipsoid", halo.grid.square(0.1, 40), { theta_pd = 5, theta_pd_n = 9, sld_M0 = 2 } },
  } do
    for _, I in ipairs(halo.model(case[1]):eval(case[2], case[3]):totable()) do print(("%a"):format(I)) end
  end]]

function TestNative.test_no_digit_depends_on_the_threads()
  local alone = output_of(driverless({ "-e", CURVES }, { HALO_THREADS = "1" }))
  for _, threads in ipairs { "2", "7" } do
    lu.assertTrue(output_of(driverless({ "-e", CURVES }, { HALO_THREADS = threads })) == alone, threads)
  end
  local narrow = output_of(driverless({ "-e", CURVES }, { HALO_CPU_KERNELS = "avx2" }))
  support.near(numbers(narrow), numbers(alone), 1e-6)
end

local ARRAYS = [[
  local cpu = halo.device "cpu"
  local x, k = cpu:random("f64", 50, { seed = 7 }), cpu:arange("i64", 50) - 20
  local y = cpu:random("f64", 50, { seed = 8, distribution = "normal" })
  for _, each in ipairs { x, y, (x * y - 2) / (1 + x) ^ 2, y:abs():sqrt():log(), y:exp():sin(), k % 7 // 2, -k * x } do
    for _, value in ipairs(each:totable()) do print(("%a"):format(value)) end
    print(("%a %a %a"):format(each:sum(), each:min(), each:max()))
  end]]

function TestNative.test_small_arrays_are_as_a_driver_gives_them()
  local _, through_opencl = support.halo({ "-e", ARRAYS }, { env = { HALO_CPU_KERNELS = "opencl" } })
  support.near(numbers(output_of(driverless { "-e", ARRAYS })), numbers(through_opencl), 1e-13, 1e-14)
end

function TestNative.test_a_child_of_fork_has_threads_of_its_own()
  output_of(support.run({ support.build .. "/tests/fork" }, { env = { HALO_THREADS = "3" } }))
end
