-- Makes each call of one kind fail in turn during a job. It runs in build/tests/faults.
-- luacheck: read globals faults
local core = require "halo.core"
local jobs = require "faults.jobs"
local pack = require "halo.jobs.pack"

local sweep = {}

local NEVER = 1 << 40

---So many calls fail in a row: one, and then all. Lua tries twice for its memory.
local COUNTS = { lua = { 2, NEVER }, memory = { 1, NEVER }, opencl = { 1, NEVER }, disk = { 1 } }

---Calls `trial(first, count)`, which gives the number of calls that were made, with each of those as the first to fail;
---or with about `most` of them, evenly spread.
function sweep.each(kind, most, trial)
  local calls = trial(NEVER, 1)
  local step = math.max(calls // math.max(most, 1), 1)
  for k, count in ipairs(COUNTS[kind]) do
    for first = 1 + (k - 1) * step // 2, calls, step do
      local passed, why = pcall(trial, first, count)
      local which = count == NEVER and "all" or count
      assert(passed, ("as %s %s calls fail from number %d of %d, %s"):format(which, kind, first, calls, why))
    end
  end
end

local function digest(value) return core.crc32(pack.key(value, "the result")) end

function sweep.expected(name) return digest(jobs[name]()()) end

---Either the job gets round the failures, or it raises an error that is known for a fault. Then it works again.
function sweep.trial(name, kind, first, count, expected)
  local run = jobs[name]()
  if kind == "opencl" then
    collectgarbage()
    faults.empty_pool(halo.device())
  end
  local fine, result
  local calls, returned = faults.call(kind, first, count, function() fine, result = core.try(run) end)
  assert(not returned or fine, ("it blames its input: %s"):format(result))
  assert(not returned or digest(result) == expected, "it gives another result")
  fine, result = pcall(run)
  assert(fine and digest(result) == expected, ("the next run is spoilt: %s"):format(result))
  return calls
end

---Calls a function of this module in a new host, which must leave nothing behind unless it is `first`: libraries keep
---some memory from their first use.
local function in_host(first, name, ...)
  local arguments = table.concat(require "oracle".map({ ... }, function(value) return ("%q"):format(value) end), ",")
  local blocks, objects, result = faults.host(
    ("package.path = %q; warn '@off'; result = require 'faults.sweep'.%s(%s)"):format(package.path, name, arguments))
  assert(math.type(result), result)
  assert(first or blocks <= 0 and objects == 0, ("%d blocks and %d OpenCL objects leak"):format(blocks, objects))
  return result
end

function sweep.kind(name, kind, most)
  local expected = sweep.expected(name)
  sweep.each(kind, most, function(first, count) return sweep.trial(name, kind, first, count, expected) end)
end

function sweep.job(name, most)
  for _ = 1, 2 do in_host(true, "expected", name) end
  for _, kind in ipairs { "opencl", "memory", "lua", "disk" } do
    in_host(false, "kind", name, kind, kind == "lua" and most // 4 or most)
  end
end

---Each trial has a new host, and so also opens the device and loads its programs.
function sweep.first_use(name, most)
  local expected = in_host(true, "expected", name)
  for _, kind in ipairs { "opencl", "memory" } do
    sweep.each(kind, most, function(first, count)
      return in_host(false, "trial", name, kind, first, count, expected)
    end)
  end
end

function sweep.new_host(most)
  sweep.each("memory", most, function(first, count)
    local blocks, _, result
    local calls = faults.call("memory", first, count, function() blocks, _, result = faults.host "result = 1" end)
    assert(not blocks or blocks == 0, ("%s blocks leak"):format(blocks))
    assert(not result or result == 1 or result:find "memory", result)
    return calls
  end)
end

return sweep
