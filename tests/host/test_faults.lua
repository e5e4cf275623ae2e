-- What happens when memory, the device or the disk fails, and that long runs keep memory flat. tests/faults/ has the
-- checks, and tests/c/faults.c the program that they run in. HALO_FAULTS=N runs every job, and in a long one fails
-- about N calls of each kind. Without it, only a few run, which need no more kernels than a sphere's.
local lu = require "luaunit"
local support = require "support"

local FULL = os.getenv "HALO_FAULTS" ~= nil
local MOST = math.tointeger(os.getenv "HALO_FAULTS" or 16)

local SANITIZED = support.build:find "sanitize"

local program

local function passes(code, env, interpreter)
  if not program then -- it finds the adapter beside itself
    for _, file in ipairs { "tests/faults", "halo-hdf5.so", "halo-hdf5-reader" } do
      support.run { "cp", support.build .. "/" .. file, support.folder "faults" }
    end
    program = support.path "faults/faults"
  end
  env = env or {}
  env.TMPDIR = support.folder "scratch"
  local words = interpreter or { program }
  words[#words + 1] = "package.path = 'tests/?.lua;tests/support/?.lua;' .. package.path; warn '@off'; " .. code
  lu.assertEquals({ support.run(words, { env = env }) }, { 0, "", "" })
end

---Adds a test for each of the `quick` names, and in a full run for the `others` too. It calls a function of a module
---with the name, and with the number of calls to fail.
local function for_each(suite, check, most, quick, others)
  for name in (quick .. (FULL and " " .. others or "")):gmatch "%S+" do
    suite["test_" .. name] = function() passes(("require %s(%q, %d)"):format(check, name, most)) end
  end
end

TestFailingCalls = {}

local JOB, ALL = "'faults.sweep'.job", 1 << 20

for_each(TestFailingCalls, JOB, ALL, "evaluation pinhole load_xml merging", [[plane product arrays load_columns
  load_isis load_nist load_pdh load_plane load_sesans load_npy]])
for_each(TestFailingCalls, JOB, MOST, "joint_fit checkpoint", [[slit sesans structure local_structure objects fit
  evolution series sampling docking gradient simulation load_pattern load_nxcansas load_fit]])
for_each(TestFailingCalls, JOB, MOST // 8, "", "multiple refinement program analysis")
for_each(TestFailingCalls, JOB, MOST, "", "debye structures order hosted ranking")

if FULL then
  function TestFailingCalls.test_docking_on_a_device()
    passes(("require 'faults.sweep'.job('docking', %d // 2)"):format(MOST), { HALO_DOCK_ENGINE = "opencl" })
  end
end

function TestFailingCalls.test_the_first_use_of_a_device()
  passes(("require 'faults.sweep'.first_use('evaluation', %d)"):format(FULL and MOST or 4))
end

function TestFailingCalls.test_a_new_host() passes "require 'faults.sweep'.new_host(20)" end

TestFailingWrites = {}

for_each(TestFailingWrites, "'faults.disk'.writer", MOST, "columns npy fit plot docking",
  "xml nxcansas sesans model fit_curve draws table json_table pattern")

function TestFailingWrites.test_a_full_device_is_reported()
  local data = halo.data { q = { 0.1 }, I = { 1 } }
  support.raises("/dev/full: No space left", function() data:save("/dev/full", { format = "columns" }) end)
  support.raises("/dev/full: No space left", function() data.I:save "/dev/full" end)
end

TestKernelCache = {}

local function listing(folder) return (select(2, support.run { "ls", "-At", folder .. "/halo" })) end

function TestKernelCache.test_it_drops_what_was_used_longest_ago_and_whatever_could_not_be_written()
  local folder = support.folder "cache/halo":match "(.*)/"
  for age, name in ipairs { "00000001.bin", "00000002.bin", ".halo-0000000000000003", "00000004.bin", "notes" } do
    support.run { "truncate", "-s", "100M", folder .. "/halo/" .. name }
    support.run { "touch", "-d", age .. " days ago", folder .. "/halo/" .. name }
  end
  passes("assert(select(2, faults.call('disk', 1, 1, require 'faults.jobs'.evaluation())))", support.cache_in(folder))
  lu.assertEquals(listing(folder), "00000001.bin\n00000002.bin\nnotes\n")
end

TestLongRuns = {}

---Each entry is a job, and how often to run it on kept objects and on fresh ones.
local function soak(list)
  local calls = {}
  for name, kept, fresh in list:gmatch "(%S+) (%d+) (%d+)" do
    for count, options in pairs { [kept] = "", [fresh] = "fresh = true, " } do
      calls[#calls + 1] = ("require 'faults.soak'.job(%q, %s, { %sresident = %s })"):format(name, count, options,
        FULL and not SANITIZED)
    end
  end
  return table.concat(calls, "\n")
end

function TestLongRuns.test_memory_stays_flat()
  passes(soak(FULL and "evaluation 100000 1000, fit 1000 400, load_xml 1000 400, docking 200 100, gradient 1000 200"
    or "evaluation 2000 80, fit 40 20, load_xml 80 40, docking 20 16"))
end

function TestLongRuns.test_memory_stays_flat_in_a_stock_lua()
  lu.skipIf(SANITIZED, "a sanitized module needs a sanitized interpreter")
  local env = { LUA_CPATH = support.build .. "/?.so", LUA_CPATH_5_4 = support.build .. "/?.so" }
  passes(soak(FULL and "evaluation 10000 1000, fit 300 200" or "evaluation 1000 80"), env, { "lua5.4", "-e" })
end
