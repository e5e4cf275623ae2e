-- Each workload in halo, and in the fastest double-precision back end of sasmodels.
local common = require "common"

-- The peer's OpenCL runs on halo's device. It numbers devices as platform:device.
local place = common.run(common.python .. [[ -c '
import sys, pyopencl
print(next(f"{i}:{j}" for i, p in enumerate(pyopencl.get_platforms())
           for j, d in enumerate(p.get_devices()) if d.name == sys.argv[1]), end="")
' ]] .. common.quote(halo.device().name))
local script = common.quote(common.folder .. "/peer_times.py")
local peer_times = ("SAS_OPENCL=%s %s %s"):format(place, common.python, script)

---ocl-double-76 has a fixed Gauss rule. It stands in only where ocl-double does not build.
---@param id string
---@return {seconds: number, sum: number, backend: string}
local function fastest_peer(id)
  local best, built = { seconds = math.huge }, false
  for _, backend in ipairs { "dll-double", "ocl-double", "ocl-double-76" } do
    local seconds, sum
    if not built then seconds, sum = common.time(peer_times, backend, id) end
    built = built or (backend == "ocl-double" and seconds ~= nil)
    if seconds and seconds < best.seconds then best = { seconds = seconds, sum = sum, backend = backend } end
  end
  return assert(best.sum and best, "sasmodels cannot run " .. id)
end

common.header("workload", "halo f64, ms", "sasmodels, ms", "back end", "ratio", "sums differ by", "halo f32, ms")
local product, workloads = 1, common.workloads()
for _, workload in ipairs(workloads) do
  local peer = fastest_peer(workload.id)
  local seconds, sum = common.time(common.halo_times, "f64", workload.id)
  local single = common.time(common.halo_times, "f32", workload.id)
  local difference = math.abs(sum / peer.sum - 1)
  assert(difference < 1e-6, workload.id .. ": the sums of I differ by " .. difference)
  product = product * peer.seconds / seconds
  common.row(workload.id, common.digits(1e3 * seconds), common.digits(1e3 * peer.seconds), peer.backend,
    common.digits(peer.seconds / seconds), difference < 1e-9 and "< 1e-9" or ("%.0e"):format(difference),
    common.digits(1e3 * single))
  io.flush()
end
print("\nGeometric mean of the ratios: " .. common.digits(product ^ (1 / #workloads)))
