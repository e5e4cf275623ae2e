-- Fits with no starts, and rankings, on the simulated curves of the reference inputs.
local common = require "common"

local path = (os.getenv "HALO_BENCH_DATA" or "../shared/data") .. "/../check/search.lua"
if not require "halo.core".file_stamp(path) then
  return print(("Skipped the searches: there is no %s (HALO_BENCH_DATA)."):format(path))
end

common.header("search", "found", "of", "median, s")
for _, part in ipairs { { "starts", 2 }, { "identify", 1 } } do
  local output = common.run(("%s %s %s --each %d"):format(common.quote(arg[-1]), common.quote(path), part[1], part[2]))
  common.row(part[1], output:match ": (%d+) of (%d+), in a median (%S+) s")
end
