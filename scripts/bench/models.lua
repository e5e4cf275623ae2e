-- Every model beside sasmodels, at 200 q values, with its first size dispersed over 35 points.
-- $BENCH_MODELS may name some of them.
local common = require "common"
local fastest_peer = require "peer"

---The seconds of a process that computes a first curve with empty caches.
---@param name string
---@return number
local function cold_start(name)
  local code = ("halo.model(%q):eval(halo.grid.log(0.001, 0.5, 200))"):format(name)
  local start = halo.clock()
  common.run(('c=$(mktemp -d); XDG_CACHE_HOME=$c POCL_CACHE_DIR=$c CUDA_CACHE_PATH=$c %s -e %s 2>&1 && rm -r "$c"')
    :format(common.halo, common.quote(code)))
  return halo.clock() - start
end

local names, workloads = {}, os.tmpname()
local wanted = os.getenv "BENCH_MODELS" or table.concat(halo.models(), " ")
for name in wanted:gmatch "[%w_]+" do names[#names + 1] = name end

common.header("model", "halo, ms", "sasmodels, ms", "back end", "ratio", "sums differ by", "cold start, s")
local logarithms, count, least, slowest = 0, 0, math.huge, 0
for _, name in ipairs(names) do
  local file = assert(io.open(workloads, "w"))
  assert(file:write(("one %s log:0.001:0.5:200 %s\n"):format(name, common.one_size(name)))):close()
  local cold, peer = cold_start(name), fastest_peer("one", workloads)
  local seconds, sum = common.time(common.halo_times, "f64", "one", workloads)
  local cells = { "", "none", "", "" }
  if peer then
    local ratio = peer.seconds / seconds
    cells = { common.digits(1e3 * peer.seconds), peer.backend, common.digits(ratio),
      ("%.0e"):format(math.abs(sum - peer.sum) / math.max(math.abs(sum), math.abs(peer.sum), 1e-300)) }
    logarithms, count, least = logarithms + math.log(ratio), count + 1, math.min(least, ratio)
  end
  slowest, cells[5] = math.max(slowest, cold), common.digits(cold)
  common.row(name, common.digits(1e3 * seconds), table.unpack(cells))
  io.flush()
end
os.remove(workloads)
if count == 0 then return end
print(("\nOver %d models, the geometric mean of the ratios is %s and the least is %s. The longest cold start is %s s.")
  :format(count, common.digits(math.exp(logarithms / count)), common.digits(least), common.digits(slowest)))
