-- halo.pair_distribution
local core = require "halo.core"
local result = require "halo.analysis.result"
local rows = require "halo.analysis.rows"

---@class halo.PairOptions: halo.AnalysisOptions
---@field dmax? number holds it, in Å

---I = 4π times the integral of p(r) sin(qr)/qr, and the background.
---@class halo.PairDistribution: halo.CurveAnalysis
---@field r halo.Buffer in Å
---@field p halo.Buffer in 1/(cm Å)
---@field dp halo.Buffer one standard deviation
---@field dmax number the largest distance, in Å
---@field rg? number there is none where contrasts of both signs make its square negative
---@field I0 number

local PAIR = result.define {
  class = "halo.PairDistribution", name = "pair_distribution", title = "The pair distribution",
  values = { { "dmax", "Ang" }, { "rg", "Ang" }, { "I0", "1/cm" }, { "background", "1/cm" } },
  columns = function(found) return { { "r (A)", found.r }, { "p (1/(cm A))", found.p }, { "dp", found.dp } } end,
  series = function(found)
    local axes = { { name = "r", units = "Ang" }, { name = "p(r)", units = "1/cm/Ang" } }
    return { axes = axes, x = found.r, y = found.p, dy = found.dp }
  end,
}

local DECISIVE = 25 -- in -2 log(evidence)
local LONGEST = 5   -- Dmax over rg; a needle has 4.5

---@param found table
local function judge_tail(found)
  local p, dp = found.p:totable(), found.dp:totable()
  local peak, dips = 0, false
  for k = 1, #p do -- after the highest peak, since contrasts of both signs make dips before it
    peak, dips = math.max(peak, p[k]), p[k] < peak and (dips or p[k] < -3 * dp[k] and p[k] < -0.01 * peak)
  end
  if dips then
    result.warn(found, "p(r) falls below 0, as repulsion between particles makes it, or contrasts of both signs.")
  elseif found.rg and found.dmax > LONGEST * found.rg then
    result.warn(found, "p(r) has a long tail, as aggregates give it; rg and I0 are then too high.")
  end
  if not found.rg then result.warn(found, "There is no rg, as its square is negative.") end
end

---@param data halo.Data
---@param options? halo.PairOptions
---@return halo.PairDistribution
return function(data, options)
  local own = rows.options(options, { dmax = "number" })
  rows.positive(own, "dmax")
  local used = rows.of(data, own)
  local reach = own.dmax and own.dmax * used.q[#used] or 1
  if reach < 1 or reach > 1000 then core.expected(own.dmax, "dmax", "from 1 to 1000 over the greatest q") end
  local found = result.of_rows(core.pair_distribution(used, own), used, data)
  if own.dmax then
    local has_own, free = core.try(core.pair_distribution, used, { background = own.background })
    if has_own and free.dmax > own.dmax and found.surprise > free.surprise + DECISIVE then
      result.warn(found, "Dmax is held too small: the data ask for about %.3g Ang.", free.dmax)
    end
  end
  if found.dmax * found.qmin > math.pi then
    result.warn(found, "Dmax is beyond pi/qmin, %.3g Ang, so the data do not tell the longest distances.",
      math.pi / found.qmin)
  end
  found.surprise = nil
  judge_tail(found)
  return setmetatable(found, PAIR)
end
