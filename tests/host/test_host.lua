-- The halo program, its cache on disk, the module for a stock Lua, and the C interface.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local quote = support.quote

local function succeeds(status, output, errors)
  lu.assertEquals(status, 0, errors)
  return output, errors
end

local function fails(expected, words, status, _, errors)
  lu.assertEquals(status, expected, errors)
  support.contains(errors, words)
end

local function shell(script) return support.run { "sh", "-c", script } end

local program = support.build .. "/halo"

local one_point = [[
  local pars = { sld = 1, sld_solvent = 0, background = 0 }
  print(("%.17g"):format(require("halo").model("sphere"):eval(require("halo").grid { q = { 0.03 } }, pars)[1]))]]

local function check_point(output) support.near(tonumber(output), oracle.sphere(0.03, 50), 1e-12) end

TestProgram = {}

function TestProgram.test_a_script_gets_its_arguments()
  local script = support.write("args.lua", "#!/usr/bin/env halo\nprint(arg[0], #arg, ...)")
  lu.assertEquals(succeeds(support.halo { script, "a b", "-e", "" }), script .. "\t3\ta b\t-e\t\n")
end

function TestProgram.test_code_runs_in_order_before_the_script()
  local script = support.write("show.lua", "print(x, halo == require 'halo')")
  lu.assertEquals(succeeds(support.halo { "-e", "x = 2", "-e", "x = x * 3", script }), "6\ttrue\n")
  lu.assertEquals(succeeds(support.halo({ "-", "7" }, { stdin = "print(...)" })), "7\n")
end

function TestProgram.test_it_runs_from_any_folder()
  local script = 'halo=$(realpath %s) && cd %s && exec "$halo" -e %s'
  check_point((succeeds(shell(script:format(quote(program), quote(support.folder "elsewhere"), quote(one_point))))))
end

function TestProgram.test_the_exit_status_says_what_went_wrong()
  local script = support.write("bad.lua", "local x = 1\nhalo.model 'spere'")
  fails(1, { "bad.lua:2:", "spere" }, support.halo { script })
  fails(1, "near", support.halo { "-e", "x = = 1" })
  fails(1, "table", support.halo { "-e", "error {}" })
  fails(1, "absent.lua", support.halo { support.path "absent.lua" })
  fails(2, { "--bogus", "usage" }, support.halo { "--bogus" })
  fails(2, "usage", support.halo { "-e" })
  lu.assertEquals(support.halo { "-e", "os.exit(7, true)" }, 7)
  support.contains(succeeds(support.halo { "--help" }), "usage")
end

function TestProgram.test_output_that_cannot_be_written_is_a_failure()
  fails(1, "output", shell(quote(program) .. " -e 'print(1)' >/dev/full"))
end

function TestProgram.test_no_device_is_needed_until_something_is_computed()
  local code = "x = 1; halo.grid.log(0.1, 1, 5); assert(halo.model('sphere').parameters); halo.host:buffer('f64', 3)"
  local _, errors = succeeds(support.halo({ "-e", code }, { env = support.without_opencl() }))
  lu.assertEquals(errors, "")
end

function TestProgram.test_no_opencl_object_outlives_a_script()
  local code = "model = halo.model 'sphere'; grid = halo.grid { q = { 0.1 }, dq = 0.01 }; I = model:eval(grid)"
  succeeds(support.halo({ "-e", code }, { env = { HALO_CHECK_LEAKS = "1" } }))
  fails(1, "stop", support.halo({ "-e", code, "-e", "error 'stop'" }, { env = { HALO_CHECK_LEAKS = "1" } }))
end

-- Sends Ctrl-C once the code has called ready(). `timeout` ends a process that ignores it.
local function interrupted(code)
  local script = support.write("endless.lua", "local function ready() print 'ready'; io.flush() end\n" .. code)
  local inner = ("echo $$; exec %s %s 2>%s"):format(quote(program), quote(script), quote(support.path "endless.err"))
  local pipe = assert(io.popen("timeout -s KILL 60 sh -c " .. quote(inner)))
  local pid = pipe:read "l"
  lu.assertEquals(pipe:read "l", "ready")
  os.execute("sleep 0.05; kill -INT " .. pid)
  local rest = pipe:read "a"
  return select(3, pipe:close()), rest, support.read(support.path "endless.err")
end

function TestProgram.test_ctrl_c_stops_a_long_save_and_keeps_the_old_file()
  local made = { dat = "halo.data { q = halo.grid.log(0.01, 1, 2e6).q, I = halo.host:zeros('f64', 2e6) }",
    npy = "halo.host:zeros('u8', 6e8)" }
  for kind, value in pairs(made) do
    local path = support.write("long." .. kind, "old")
    fails(130, "interrupted", interrupted(("x = %s ready() x:save(%q, { overwrite = true })"):format(value, path)))
    lu.assertEquals(support.read(path), "old")
  end
end

function TestProgram.test_ctrl_c_stops_a_long_evaluation()
  fails(130, "interrupted", interrupted [[
    local model, grid = halo.model "cylinder", halo.grid.square(0.3, 512)
    model:eval(grid)
    ready()
    model:eval(grid, { theta_pd = 9, theta_pd_n = 300, phi_pd = 9, phi_pd_n = 300, radius_pd = 0.1, radius_pd_n = 500 })
  ]])
end

function TestProgram.test_ctrl_c_leaves_a_script_its_best_fit_but_starts_no_other()
  local status, output, errors = interrupted [[
    local calls = 0
    local function slow(p)
      calls = calls + 1
      if calls == 5 then ready() while true do end end
      return p.size / 2
    end
    local spec = { model = "sphere", data = halo.data { q = { 0.01 }, I = { 900 }, dI = 1 }, variables = { size = 90 } }
    spec.tied = { radius = slow }
    local fit = halo.fit(spec)
    print(fit.interrupted, fit.best.size < 90) -- 45 Ang give 916
    halo.fit(spec)
    print "a second fit"]]
  lu.assertEquals({ status, output }, { 130, "true\ttrue\n" })
  support.contains(errors, "interrupted")
end

function TestProgram.test_ctrl_c_stops_a_loop_in_lua()
  fails(130, "interrupted", interrupted "ready() while true do end")
  fails(130, "interrupted", interrupted "coroutine.wrap(function() ready() while true do end end)()")
end

function TestProgram.test_ctrl_c_gets_past_pcall_and_lets_a_scope_close()
  local status, output = interrupted [[
    local _ <close> = setmetatable({}, { __close = function() print "closed" end })
    ready() while true do end]]
  lu.assertEquals({ status, output }, { 130, "closed\n" })
  fails(130, "interrupted", interrupted "ready() while true do pcall(function() while true do end end) end")
end

TestCache = {}

local function compiles(folder)
  local output, errors = succeeds(support.halo({ "-e", one_point }, { env = support.cache_in(folder) }))
  check_point(output)
  return errors:find "compiling" ~= nil
end

local function entries(folder)
  local paths = {}
  for name in succeeds(support.run { "ls", "-A", folder .. "/halo" }):gmatch "[^\n]+" do
    paths[#paths + 1] = folder .. "/halo/" .. name
  end
  return paths
end

function TestCache.test_only_the_first_run_compiles()
  local folder = support.path "first/not yet made"
  lu.assertTrue(compiles(folder))
  lu.assertFalse(compiles(folder))
end

function TestCache.test_a_damaged_entry_is_compiled_again_and_replaced()
  local folder = support.folder "damaged"
  compiles(folder)
  for _, damage in ipairs {
    function(bytes) return bytes:sub(1, #bytes - 100) end,
    function(bytes) return bytes:sub(1, 5) end,
    function(bytes) return bytes:sub(1, -201) .. string.char(bytes:byte(-200) ~ 1) .. bytes:sub(-199) end,
  } do
    for _, path in ipairs(entries(folder)) do
      local bytes = damage(support.read(path))
      local file <close> = assert(io.open(path, "wb"))
      file:write(bytes)
    end
    lu.assertTrue(compiles(folder))
  end
  lu.assertFalse(compiles(folder))
end

function TestCache.test_eight_processes_fill_it_at_once()
  local folder = support.folder "crowded"
  local command = support.command({ program, "-e", one_point }, support.cache_in(folder))
  local pipes = {}
  for k = 1, 8 do pipes[k] = assert(io.popen(command .. " 2>/dev/null")) end
  local results = oracle.map(pipes, function(pipe) return { output = pipe:read "a", ok = pipe:close() } end)
  for _, result in ipairs(results) do
    lu.assertTrue(result.ok)
    check_point(result.output)
  end
  lu.assertFalse(compiles(folder))
  for _, path in ipairs(entries(folder)) do lu.assertStrMatches(path, ".*%.bin") end -- nothing half written is left
end

function TestCache.test_a_folder_that_cannot_be_written_only_costs_time()
  local folder = support.folder "blocked"
  support.write("blocked/halo", "a file")
  lu.assertTrue(compiles(folder))
  lu.assertEquals(support.read(folder .. "/halo"), "a file")
end

TestEmbedding = {}

function TestEmbedding.test_a_stock_lua_loads_the_module()
  lu.skipIf(support.build:find "sanitize", "a sanitized module needs a sanitized interpreter")
  local env = { LUA_CPATH = support.build .. "/?.so", LUA_CPATH_5_4 = support.build .. "/?.so" }
  check_point((succeeds(support.run({ "lua5.4", "-e", one_point }, { env = env }))))
end

-- The library prints nothing, and nor does a C test that passes.
local function passes(name, argument, env)
  lu.assertEquals({ support.run({ support.build .. "/tests/" .. name, argument }, { env = env }) }, { 0, "", "" })
end

function TestEmbedding.test_values_and_calls_go_both_ways() passes "embed" end

function TestEmbedding.test_c_evaluates_models()
  local folder = support.folder "facility"
  support.write("facility/facility.lua", support.read "docs/models.md":match "```lua ball.lua\n(.-)```")
  passes("curves", folder, support.cache_in(support.folder "no-cache"))
end

function TestEmbedding.test_a_queue_and_buffers_are_shared_both_ways() passes "sharing" end

function TestEmbedding.test_another_thread_cancels() passes("guest", "cancel") end

function TestEmbedding.test_a_host_outlives_its_memory_limit() passes("guest", "memory") end

function TestEmbedding.test_eight_threads_each_have_a_host() passes("guest", "threads") end

function TestEmbedding.test_a_thousand_hosts_leak_nothing()
  passes("guest", "leaks", { GLIBC_TUNABLES = "glibc.malloc.tcache_count=0" }) -- else freed blocks count as in use
end

function TestEmbedding.test_signal_handlers_stay_and_no_script_exits() passes("guest", "signals") end

function TestEmbedding.test_a_decimal_comma_changes_nothing()
  local folder = support.folder "locales"
  succeeds(support.run { "localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder .. "/de_DE" })
  passes("guest", "comma", { LOCPATH = folder, LC_ALL = "de_DE" })
end

function TestEmbedding.test_the_example_of_the_manual_runs_as_c_and_as_cpp()
  lu.assertTrue(select(2, support.read(support.build .. "/tests/example.c"):gsub("\n", "")) < 60)
  for _, name in ipairs { "example", "example++" } do
    support.contains(succeeds(support.run { support.build .. "/tests/" .. name }), "radius 60.00 +- ")
  end
  local grid, path = halo.grid.log(0.005, 0.05, 20), support.path "ball.dat"
  halo.data { q = grid.q, I = halo.model "sphere":eval(grid, { radius = 60 }), dI = 1 }:save(path)
  support.contains(succeeds(support.run { support.build .. "/tests/fit_file", path }), "radius 60.00 +- ")
end
