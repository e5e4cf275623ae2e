-- The fastest double-precision back end of sasmodels on a workload.
local common = require "common"

local peer_times = require "peer_python" .. " " .. common.quote(common.folder .. "/peer_times.py")

---ocl-double-76 has a fixed Gauss rule. It stands in only where ocl-double does not build.
---@param id string
---@param workloads? string their file
---@return {seconds: number, sum: number, backend: string}? nil if sasmodels cannot run it
return function(id, workloads)
  local best, built = { seconds = math.huge }, false
  for _, backend in ipairs { "dll-double", "ocl-double", "ocl-double-76" } do
    local seconds, sum
    if not built then seconds, sum = common.time(peer_times, backend, id, workloads) end
    built = built or (backend == "ocl-double" and seconds ~= nil)
    if seconds and seconds < best.seconds then best = { seconds = seconds, sum = sum, backend = backend } end
  end
  return best.sum and best
end
