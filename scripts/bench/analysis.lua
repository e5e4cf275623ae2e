-- Model-free analysis beside freesas and SasView, whose times are of one thread.
local common = require "common"

local folder = (os.getenv "HALO_BENCH_DATA" or "../shared/data") .. "/../analysis"
if not require "halo.core".file_stamp(folder .. "/peer_times.py") then
  return print(("Skipped the analysis: there is no %s (HALO_BENCH_DATA)."):format(folder))
end

---@param data halo.Data
local function sizes(data)
  halo.size_distribution { data = data, min = 10, max = 500, fixed = { sld = 5, sld_solvent = 0 }, device = "cpu" }
end

common.header("case", "halo, ms", "peer", "ms", "ratio")
for _, case in ipairs {
  { "guinier/sphere", "sphere", "freesas", halo.guinier },
  { "guinier/prolate", "prolate", "freesas", halo.guinier },
  { "pair/sphere", "sphere", "freesas", halo.pair_distribution },
  { "pair/prolate", "prolate", "freesas", halo.pair_distribution },
  { "sizes/bimodal", "bimodal", "sasview", sizes },
} do
  local data = halo.load(("%s/files/%s.txt"):format(folder, case[2]))
  local own = common.median(function() case[4](data) end)
  local theirs = tonumber(common.run(("%s %s %s %s %s 2>/dev/null"):format(common.python,
    common.quote(folder .. "/peer_times.py"), common.quote(folder .. "/files"), case[3],
      case[1])):match "%S+ %S+ (%S+)")
  common.row(case[1], common.digits(1e3 * own), case[3], theirs and common.digits(1e3 * theirs) or "not installed",
    theirs and common.digits(theirs / own) or "")
end
