-- Repeats a job, and sees that memory stays flat. It runs in any Lua; build/tests/faults counts every byte.
-- luacheck: read globals faults
local halo = require "halo"
local jobs = require "faults.jobs"

local soak = {}

local function in_use()
  local now = { lua = collectgarbage "count" * 1024, device = halo.device():bytes_in_use() }
  if faults then now.host, now.objects = select(2, faults.alive()) end
  return now
end

local function settled()
  for _ = 1, 3 do collectgarbage() end -- a finalizer may let go of more
  if faults then faults.empty_pool(halo.device()) end -- which has a limit of its own
  return in_use()
end

local function resident()
  local file <close> = assert(io.open "/proc/self/status")
  return 1024 * file:read "a":match "VmRSS:%s*(%d+)"
end

-- What more may be held after a collection: Lua's stack changes size, and the measurements take room.
local SLACK = { lua = 4096, host = 4096, device = 0, objects = 0 }

-- Before a collection: dropped objects wait for the collector, which must keep up with them.
local MOST_WAITING = 32 << 20

---Runs a job `count` times, on the same objects or on `fresh` ones. With `resident`, the whole process is measured too.
function soak.job(name, count, options)
  local kept = jobs[name]()
  local function run(times)
    local peak = 0
    for k = 1, times do
      (options.fresh and jobs[name]() or kept)()
      local now = k % 16 == 0 and in_use()
      peak = now and math.max(peak, now.host or now.lua, now.device) or peak
    end
    return peak
  end
  run(math.min(count // 4, 1000))
  local before, process = settled(), resident()
  local peak = run(count)
  local growth, after = resident() - process, settled()
  assert(peak - (before.host or 0) < MOST_WAITING, ("%s holds %d bytes at its peak"):format(name, peak))
  assert(not options.resident or growth < MOST_WAITING / 4, ("%s grows the process by %d bytes"):format(name, growth))
  for what, bytes in pairs(after) do
    assert(bytes - before[what] <= SLACK[what], ("%s: %s rises from %d to %d"):format(name, what, before[what], bytes))
  end
end

return soak
