-- fit:sample beside bumps' DREAM with sasmodels, on the apoferritin fit. Both start at the best point.
local common = require "common"

local folder = os.getenv "HALO_BENCH_DATA" or "../shared/data"
local cases = loadfile(folder .. "/fits.lua")
if not cases then
  return print(("Sampling is skipped: there is no %s/fits.lua. HALO_BENCH_DATA names its folder."):format(folder))
end

local case
for _, each in ipairs(cases()) do case = each.id == "apoferritin_shell" and each or case end
local fit = halo.fit {
  data = halo.load(folder .. "/" .. case.file), model = case.model, qmin = case.qmin, qmax = case.qmax,
  fixed = case.fixed, free = case.free,
}

---@return number evaluations a second
---@return table<string, number[]> points by name, the ends of the intervals and the median, in rising order
local function dream()
  local path, rows, data = os.tmpname(), {}, fit.data
  for i = 1, fit.n do rows[i] = ("%.17g %.17g %.17g %.17g\n"):format(data.q[i], data.I[i], data.dI[i], data.dq[i]) end
  assert(assert(io.open(path, "w")):write(table.concat(rows))):close()
  local words = { common.python, common.quote(common.folder .. "/peer_sampling.py"), case.model, path }
  for name, value in pairs(case.fixed) do words[#words + 1] = ("%s=%.17g"):format(name, value) end
  for name, range in pairs(case.free) do
    words[#words + 1] = ("%s=%.17g:%.17g:%.17g"):format(name, fit.best[name], range.min, range.max)
  end
  local output, points = common.run(table.concat(words, " ")), {}
  os.remove(path)
  for name, numbers in output:gmatch "\n([%a_]+) ([^\n]+)" do
    points[name] = {}
    for word in numbers:gmatch "%S+" do table.insert(points[name], tonumber(word)) end
  end
  local evaluations, seconds = output:match "^(%d+) (%S+)"
  return tonumber(evaluations) / tonumber(seconds), points
end

local peer_rate, points = dream()
local long, brief -- as many proposals as DREAM's 60,000; and by default
local rate = 1 / common.median(function() long = fit:sample { seed = 1, steps = 1875 } end) * long.evaluations
local seconds = common.median(function(seed) brief = fit:sample { seed = seed } end, 9)

common.header("Apoferritin, MCMC", "halo", "DREAM", "ratio")
common.row("evaluations a second", common.digits(rate), common.digits(peer_rate), common.digits(rate / peer_rate))
print(("\nBy default it %s in %s s.\n"):format(brief.converged and "converges" or "gives up", common.digits(seconds)))
common.header("Value", "the fit", "halo's 68 %", "DREAM's 68 %", "halo's 95 %", "DREAM's 95 %")
for _, name in ipairs(fit.names) do
  local span, peer = "%.4g to %.4g", points[name]
  common.row(name, ("%.4g ± %.2g"):format(fit.best[name], fit.sigma[name]),
    span:format(table.unpack(long.interval68[name])), span:format(peer[2], peer[4]),
    span:format(table.unpack(long.interval95[name])), span:format(peer[1], peer[5]))
end
