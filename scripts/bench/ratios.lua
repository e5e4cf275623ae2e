-- Each workload in halo, and in the fastest double-precision back end of sasmodels.
local common = require "common"
local fastest_peer = require "peer"

common.header("workload", "halo f64, ms", "sasmodels, ms", "back end", "ratio", "sums differ by", "halo f32, ms")
local product, workloads = 1, common.workloads()
for _, workload in ipairs(workloads) do
  local peer = assert(fastest_peer(workload.id), "sasmodels cannot run " .. workload.id)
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
