-- The sandbox option of a host, as a script meets it.
local lu = require "luaunit"
local support = require "support"

local function outcomes(scripts, env)
  local program = support.build .. "/tests/sandbox"
  local status, output, errors = support.run({ program, table.unpack(scripts) }, { env = env })
  lu.assertEquals({ status, errors }, { 0, "" })
  return output
end

local function all_fail(words, scripts, env)
  local k = 0
  for line in outcomes(scripts, env):gmatch "[^\n]+" do
    k = k + 1
    lu.assertStrContains(line, words, false, scripts[k])
  end
  lu.assertEquals(k, #scripts)
end

local function all_run(scripts) lu.assertEquals(outcomes(scripts), ("ok\n"):rep(#scripts)) end

TestSandbox = {}

function TestSandbox.test_models_fits_and_arrays_work()
  all_run {
    "grid = halo.grid.log(0.005, 0.07, 30, {dq = 0.001}); I = halo.model('sphere'):eval(grid, {radius = 60})",
    [[local data = halo.data {q = grid.q, dq = grid.dq, I = I}
      local fit = halo.fit {data = data, model = "sphere", errors = {relative = 0.02}, variables = {d = 110},
        tied = {radius = function(p) return p.d / 2 end}}
      assert(math.abs(fit.best.d - 120) < 1e-3 and tostring(fit):find "120")
      assert(tostring(fit:sample {steps = 50}):find "R%-hat")]],
    [[local model = halo.model("a+b", {members = {a = "sphere@hardsphere", b = "sphere"}})
      assert(model:eval_many(grid, {{}, {}}).shape[1] == 2 and model:parts(grid))
      assert(model:distribution("b_radius", {b_radius_pd = 0.1}))]],
    "assert(halo.check_model 'sphere')",
    "local d = halo.data {q = {1, 2}, I = {1, 3}}; assert(d:merge(d):scale(2):subtract(d):rebin {bins = 1}.I[1] == 2)",
    [[local x <close> = halo.device():linspace("f64", 1, 4, 4)
      assert(halo.maximum(x * x, 2):sum() == 31 and x:cumsum()[4] == 10 and x:fft()[1][1] == 10)
      assert(x:reshape(2, 2):transpose():to(halo.host):totable()[1][2] == 3)]],
    "assert(require 'halo' == halo and load 'return grid' () == grid and load('return x', 'n', 't', {x = 1})() == 1)",
    "assert(select(2, xpcall(error, string.upper, 'a')) == 'A' and coroutine.wrap(coroutine.yield)(3) == 3)",
  }
  support.contains(outcomes { "halo.help 'sphere' halo.help(halo.fit)" }, { "radius", "Levenberg", "\nok\n" })
end

function TestSandbox.test_no_file_is_read_or_written()
  local data, array = support.write("sandbox.txt", "0.1 2\n0.2 1\n0.3 1\n"), support.path "sandbox.npy"
  local folder, kernel = support.folder "sandboxed", support.write("sandbox.cl", "kernel void k() {}")
  local model = support.write("sandboxed_model.lua", "error 'it was read'")
  halo.host:zeros("f64", 2):save(array)
  local saved = support.path "sandboxed.json"
  halo.model "sphere":save(saved)
  all_fail("unknown model", { "halo.model 'sandboxed_model'" }, { HALO_MODEL_PATH = support.path "" })
  all_fail("is closed", {
    ("halo.load %q"):format(data), ("halo.load_all %q"):format(data), ("halo.load_npy %q"):format(array),
    ("halo.host:zeros('f64', 2):save %q"):format(folder .. "/b.npy"),
    ("halo.plot({{1, 2}, {3, 4}}, {file = %q})"):format(folder .. "/c.svg"), "halo.plot {{1, 2}, {3, 4}}",
    ("halo.model %q"):format(model), ("halo.load_model %q"):format(saved),
    ("halo.model 'sphere':save %q"):format(folder .. "/d.json"),
    ("halo.data {q = {1}, I = {1}}:save %q"):format(folder .. "/e.h5"),
    ("halo.device():program_file %q"):format(kernel), ("halo.model('a', {members = {a = %q}})"):format(model),
  })
  lu.assertEquals(select(2, support.run { "ls", "-A", folder }), "")
end

function TestSandbox.test_no_source_of_the_script_is_built()
  all_fail("is closed", {
    "halo.device():program 'kernel void k() {}'", "halo.elementwise('x', 'x + 1')", "halo.reduction('a + b', 0)",
    "halo.model {name = 'mine'}", "halo.model('a', {members = {a = {name = 'mine'}}})",
    "halo.check_model {name = 'mine'}", "halo.device():image {}",
  })
end

function TestSandbox.test_nothing_leads_to_the_system_or_into_halo()
  all_fail("is closed", {
    "require 'halo.core'", "require 'halo.model.catalogue'", "require 'io'", "require 'debug'", "require 'lfs'",
    "setmetatable({}, {__gc = print})",
  })
  all_run {
    "assert(not (io or os or debug or package or dofile or loadfile or string.dump or (''):rep(1).dump))",
    "assert(load 'return _G' () == _G and not load 'return io or debug' ())",
    "assert(select(2, load('\\27Lua', 'binary', 'b')):find 'binary chunk')",
    "assert(not (getmetatable '' or getmetatable(halo.device()) or getmetatable(halo.model 'sphere')))",
    "string.format, table.concat, type = error, error, error; assert(tostring(halo.data {q = {1}, I = {1}}))",
  }
end
