-- The result of fit:sample: the draws, and what they say of each value.
local check = require "halo.util.check"
local core = require "halo.core"
local derived = require "halo.fit.derived"
local guard = require "halo.util.guard"
local report = require "halo.util.report"
local ties = require "halo.fit.ties"

---Draws from exp(-chi2/2) within the bounds, with any Gaussian priors in chi2. It prints as a table, and plots as a
---corner plot.
---@class halo.Posterior
---@field names string[] the free values and variables, in order
---@field derived string[] the tied and derived values, which `column` and every table by name has too
---@field units table<string, string> by name
---@field median table<string, number> by name
---@field mean table<string, number> by name
---@field sigma table<string, number> the standard deviation of the draws
---@field interval68 table<string, [number, number]> holds 68.27 % of the draws, as ±1 sigma does of a Gaussian
---@field interval95 table<string, [number, number]> holds 95 %
---@field rhat table<string, number> split R-hat, which falls to 1 as the walkers come to agree
---@field ess table<string, number> the effective sample size: how many independent draws they are worth
---@field draws halo.Buffer on the host, a row for each draw and a column for each name; by step, then by walker
---@field chi2 halo.Buffer of each draw, with the priors
---@field walkers integer the number of chains
---@field steps integer of each walker. The first half is warm-up, and gives no draws.
---@field every integer the steps between a walker's draws; 1 below 2048 steps
---@field seed integer repeats the run
---@field acceptance number the share of the proposals that were taken, after warm-up
---@field evaluations integer the points at which chi2 was computed
---@field converged boolean every R-hat is below 1.01, every effective sample size is 400 or more, and no ridge is cut
---@field interrupted boolean Ctrl-C or `progress` stopped it
---@field warnings string[] sentences on what to distrust
local Posterior = {}

local meta = { __name = "halo.Posterior", __index = Posterior }

local ONE_SIGMA = 0.6826894921370859
local VALUE = "value of the posterior"

---Each one's `draws`, with a further column for each tied and derived value.
---@type table<halo.Posterior, halo.Buffer>
local following = setmetatable({}, { __mode = "k" })

---@param posterior halo.Posterior
---@return string[]
local function all_names(posterior)
  return table.move(posterior.derived, 1, #posterior.derived, #posterior.names + 1, check.copy(posterior.names))
end

---@param posterior any
---@return halo.Posterior
local function checked(posterior) return check.self(posterior, "halo.Posterior", "a posterior") end

---The draws of one value. Sums and products of such columns are draws of the sum or product.
---@param name string
---@return halo.Buffer
function Posterior:column(name)
  local names, k = all_names(checked(self)), 1
  core.choose(name, VALUE, names)
  while names[k] ~= name do k = k + 1 end
  if k > #self.names then return core.draws_column(following[self], #names, k) end
  return core.draws_column(self.draws, #self.names, k)
end

---The ends of the credible interval that leaves out as many draws below as above.
---@param name string
---@param level number the share that it holds, such as 0.99
---@return number low
---@return number high
function Posterior:interval(name, level)
  local column = checked(self):column(name)
  if not (type(level) == "number" and level > 0 and level < 1) then
    core.expected(level, "level", "a share between 0 and 1, such as 0.95")
  end
  return core.draws_quantiles(column, (1 - level) / 2, (1 + level) / 2)
end

---@param posterior halo.Posterior
---@param kind "corner"|"traces"
---@param names? string[]
---@return table
local function figure(posterior, kind, names)
  names = names == nil and posterior.names or names
  if not check.is_list(names) or #names == 0 then core.expected(names, "names", "a list of one name or more") end
  for _, name in ipairs(names --[[@as table]]) do core.choose(name, VALUE, all_names(posterior)) end
  return setmetatable({}, {
    __name = "halo.Figure",
    __tostring = function() return ("the %s of a posterior, for halo.plot"):format(kind) end,
    __plot = function(_, script, options) require "halo.plot.draws"[kind](script, posterior, names, options) end,
  })
end

---For `halo.plot`: the histogram of each value, and the 68 and 95 % contours of each pair.
---@param names? string[] all by default; at most 16
---@return table
function Posterior:corner(names) return figure(checked(self), "corner", names) end

---For `halo.plot`: each value against the step. Walkers that have converged fill one level band.
---@param names? string[] all by default; at most 16
---@return table
function Posterior:traces(names) return figure(checked(self), "traces", names) end

---Writes the draws: as `.csv`, under their names and with a last column of chi2; or as `.npy`, the buffer `draws`.
---@param path string
---@param options? halo.SaveOptions
function Posterior:save(path, options)
  checked(self)
  local extension = type(path) == "string" and path:lower():match "%.(%a+)$"
  if extension == "npy" then return self.draws:save(path, options) end
  if extension ~= "csv" then core.expected(path, "the path", "a name that ends in .csv or .npy") end
  guard.output(path, "a set of draws", guard.overwrite(options))
  local headings = all_names(self)
  table.insert(headings, "chi2")
  core.draws_save(path, require "halo.fit.csv".heading(headings), following[self] or self.draws, self.chi2)
end

---Everything but the draws, as plain values, which `halo fit --json` prints.
---@return table
function Posterior:totable()
  local fields = check.copy(checked(self)) --[[@as table]]
  fields.draws, fields.chi2 = nil, nil
  return require "halo.util.plain" (fields)
end

---@param posterior halo.Posterior
---@param script halo.plot.Script
---@param options halo.PlotOptions
function meta.__plot(posterior, script, options)
  require "halo.plot.draws".corner(script, posterior, posterior.names, options)
end

---@param p halo.Posterior
---@return string
function meta.__tostring(p)
  local rows = { { "parameter", "median", "68 % interval", "95 % interval", "units", "R-hat", "ESS" } }
  for k, name in ipairs(all_names(p)) do
    local inner, outer = p.interval68[name], p.interval95[name]
    ---@param value number
    ---@return string
    local function shown(value) return (report.rounded(value, (inner[2] - inner[1]) / 2)) end
    rows[k + 1] = {
      name, shown(p.median[name]), shown(inner[1]) .. " to " .. shown(inner[2]),
      shown(outer[1]) .. " to " .. shown(outer[2]), p.units[name], ("%.3f"):format(p.rhat[name]),
      ("%.0f"):format(p.ess[name]),
    }
  end
  return table.concat({
    ("%d draws from %d walkers (%.0f %% accepted), %s after %d steps and %d evaluations"):format(#p.chi2, p.walkers,
      100 * p.acceptance, p.converged and "converged" or "NOT converged", p.steps, p.evaluations),
    report.table(rows, "lrrrlrr"), p.warnings[1] and table.concat(p.warnings, "\n"),
  }, "\n\n")
end

---@param prepared halo.fit.Prepared
---@param draws halo.Buffer
---@param followers halo.fit.Follower[]
---@return halo.Buffer
local function with_followers(prepared, draws, followers)
  local parts, n, given, rows = derived.as_ties(prepared.parts), #prepared.unknowns, draws:totable(), {}
  for first = 1, #given, n do
    local x = table.move(given, first, first + n - 1, 1, {})
    local values = ties.at(parts, x)
    table.move(x, 1, n, #rows + 1, rows)
    for _, f in ipairs(followers) do rows[#rows + 1] = values[f.part][f.own] end
  end
  return core.draws_column(rows, 1, 1)
end

---@param prepared halo.fit.Prepared
---@param run halo.core.Run
---@param walkers integer
---@param seed integer
---@param followers halo.fit.Follower[]
---@return halo.Posterior # with no warnings yet
---@return halo.fit.Unknown[] unsettled those that have not converged
return function(prepared, run, walkers, seed, followers)
  local unknowns, unsettled = prepared.unknowns, {}
  local p = setmetatable({
    names = {}, derived = {}, units = {}, median = {}, mean = {}, sigma = {}, interval68 = {}, interval95 = {},
    rhat = {},
    ess = {}, draws = run.draws:reshape(-1, #unknowns), chi2 = run.chi2, walkers = walkers, steps = run.steps,
    every = run.every, seed = seed, acceptance = run.acceptance, evaluations = run.evaluations,
    interrupted = run.interrupted, warnings = {},
  }, meta)
  for k, u in ipairs(unknowns) do p.names[k], p.units[u.name] = u.name, u.units end
  for k, f in ipairs(followers) do
    local parameter = prepared.parts[f.part].names.of[f.own]
    p.derived[k], p.units[f.name] = f.name, parameter and parameter.units or ""
  end
  following[p] = followers[1] and with_followers(prepared, run.draws, followers)
  for k, name in ipairs(all_names(p)) do
    local column = p:column(name)
    local mean, sigma, rhat, ess, converged = core.draws_summary(column, walkers)
    local at = { core.draws_quantiles(column, 0.5, (1 - ONE_SIGMA) / 2, (1 + ONE_SIGMA) / 2, 0.025, 0.975) }
    p.median[name], p.interval68[name], p.interval95[name] = at[1], { at[2], at[3] }, { at[4], at[5] }
    p.mean[name], p.sigma[name], p.rhat[name], p.ess[name] = mean, sigma, rhat, ess
    unsettled[#unsettled + 1] = not converged and unknowns[k] or nil
  end
  p.converged = #unsettled == 0 and run.runaway == 0
  return p, unsettled
end
