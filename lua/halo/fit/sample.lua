-- fit:sample: runs the walkers, and says what to distrust in their draws.
local check = require "halo.util.check"
local core = require "halo.core"
local new_posterior = require "halo.fit.posterior"
local search_options = require "halo.fit.search_options"
local sizes = require "halo.fit.sizes"

---@class halo.SampleOptions
---@field seed? integer the same seed gives the same draws on one device; by default it is drawn by `math.random`
---@field walkers? integer chains that move together, in one launch; 32 by default
---@field max_steps? integer where to give up, if they have not converged; 20000 by default
---@field steps? integer takes just so many, converged or not
---@field progress? fun(done: integer, total: integer): boolean? is given steps; false stops it with the draws so far

local OPTIONS = { seed = "number", walkers = "number", max_steps = "number", steps = "number", progress = "function" }
local MOST_VALUES = 2 ^ 16 -- walkers times unknowns, at which the history takes 1 GB

---The fit's sigma, within reason. The walkers soon correct it, and narrow it sooner than they widen it.
---@param u halo.fit.Unknown
---@param fit halo.Fit
---@return number
local function first_width(u, fit)
  local sigma, size = fit.sigma[u.name], math.max(math.abs(fit.best[u.name]), math.abs(u.start))
  if not (sigma > 0 and sigma < math.huge) then sigma = size > 0 and size / 10 or 1 end
  return math.min(sigma, (u.max - u.min) / 4)
end

---@param unknowns halo.fit.Unknown[]
---@param fit halo.Fit
---@return number[] start
---@return number[] covariance
local function first_guess(unknowns, fit)
  local start, covariance = {}, {}
  for j, a in ipairs(unknowns) do
    start[j] = fit.best[a.name]
    for _, b in ipairs(unknowns) do
      local correlation = fit.correlation[a.name][b.name]
      if correlation ~= correlation then correlation = 0 end -- one of the two is undetermined
      table.insert(covariance, correlation * first_width(a, fit) * first_width(b, fit))
    end
  end
  return start, covariance
end

---Sizes keep their upper walls, and a walker that nears one has run away; so has one that goes beyond a lost size.
---A small size costs nothing, so there is no lower wall to change the prior.
---@param prepared halo.fit.Prepared
---@param fit halo.Fit
---@param best number[]
---@return halo.core.Objective
---@return number[] far
local function walled(prepared, fit, best)
  local objective, list = sizes.wall_in(prepared, best)
  local far = {}
  for j = 1, #best do far[j] = math.huge end
  for _, size in ipairs(list) do
    local j = size.unknown
    if j and size.max < math.huge then
      far[j] = not fit.converged and best[j] >= size.high and best[j] or 0.9 * size.max
    end
  end
  objective.min = prepared.objective.min
  return objective, far
end

---Where the draws end for no reason that chi2 or a bound gives. Walkers can agree on the part of a thin ridge that they
---have reached, so R-hat does not show this. Over the outer 1 % of a Gaussian, chi2 is 6.2 above its mean.
---@param posterior halo.Posterior
---@param unknowns halo.fit.Unknown[]
---@param fit halo.Fit
---@return string[]
---@return boolean on_ridge one is of a value that the fit cannot tell from another
local function open_ends(posterior, unknowns, fit)
  local ends, on_ridge, mean, scatter = {}, false, core.draws_summary(posterior.chi2, posterior.walkers)
  for _, u in ipairs(unknowns) do
    local column, level = posterior:column(u.name), mean + 5 - 3 * scatter / math.sqrt(posterior.ess[u.name] / 100)
    local least, low, high, most = core.draws_quantiles(column, 0, 0.01, 0.99, 1)
    local margin, before = (high - low) / 20, #ends
    if least - margin > u.min and core.draws_mean_where(posterior.chi2, column, least, low) < level then
      ends[#ends + 1] = ("%s below %.4g"):format(u.name, low)
    end
    if most + margin < u.max and core.draws_mean_where(posterior.chi2, column, high, most) < level then
      ends[#ends + 1] = ("%s above %.4g"):format(u.name, high)
    end
    on_ridge = on_ridge or #ends > before and fit.sigma[u.name] == math.huge
  end
  return ends, on_ridge
end

---@param posterior halo.Posterior
---@param unsettled halo.fit.Unknown[]
---@param run halo.core.Run
---@param runaway? halo.fit.Unknown
---@param fit halo.Fit
local function add_warnings(posterior, unsettled, run, runaway, fit)
  ---@param format string
  ---@param ... any
  local function add(format, ...) table.insert(posterior.warnings, format:format(...)) end
  local names, suspects = {}, {}
  for k, u in ipairs(unsettled) do
    names[k] = u.name
    local wanders = fit.sigma[u.name] == math.huge or posterior.sigma[u.name] > 10 * fit.sigma[u.name]
    suspects[#suspects + 1] = wanders and u.max - u.min == math.huge and not u.prior and u.name or nil
  end
  if runaway then
    add("%s runs away: the data do not hold it, so the posterior is improper and no interval means anything. "
      .. "Give it a min and a max, or a prior.", runaway.name)
  elseif run.interrupted then
    add("The sampling was interrupted after %d steps, %s it had converged.", run.steps, names[1] and "before" or "when")
  elseif names[1] then
    add("After %d steps the walkers have not converged in %s, so the intervals may be wrong. "
      .. "Take more steps, or look at posterior:traces().", run.steps, table.concat(names, ", "))
    if suspects[1] then
      add("The posterior may be improper; give bounds or a prior to %s.", table.concat(suspects, ", "))
    end
  end
  local least = core.draws_quantiles(run.chi2, 0)
  if least < run.chi2_start - 1 then
    add("The walkers found chi2 = %.6g, below the fit's %.6g, so the fit is not at the deepest minimum.", least,
      run.chi2_start)
  end
  if run.warning then add("At some of the points that were tried, %s.", run.warning) end
end

---@param prepared halo.fit.Prepared
---@param fit halo.Fit
---@param options? halo.SampleOptions
---@param followers halo.fit.Follower[]
---@return halo.Posterior
return function(prepared, fit, options, followers)
  options = check.options(options, OPTIONS)
  if options.steps and options.max_steps then core.fail "both steps and max_steps are given; expected one" end
  local unknowns = prepared.unknowns
  local most_walkers = math.min(search_options.MOST_MEMBERS, math.floor(MOST_VALUES / #unknowns))
  local settings = {
    walkers = search_options.count(options.walkers, "walkers", 4, most_walkers) or 32,
    steps = search_options.count(options.steps, "steps", 1, search_options.MOST_STEPS),
    max_steps = search_options.count(options.max_steps, "max_steps", 1, search_options.MOST_STEPS),
    seed = search_options.seed(options.seed), progress = options.progress,
  }
  if not (settings.steps or settings.max_steps) then settings.max_steps = 20000 end
  settings.start, settings.covariance = first_guess(unknowns, fit)
  local objective
  objective, settings.far = walled(prepared, fit, settings.start)
  local run = core.sample(objective, settings)
  local posterior, unsettled = new_posterior(prepared, run, settings.walkers, settings.seed, followers)
  add_warnings(posterior, unsettled, run, unknowns[run.runaway], fit)
  local ends, on_ridge = {}, false
  if posterior.converged then ends, on_ridge = open_ends(posterior, unknowns, fit) end
  posterior.converged = posterior.converged and not on_ridge
  if ends[1] then
    table.insert(posterior.warnings, ("The data do not rule out %s. The intervals end there only for the priors, or "
      .. "because the walkers got no further."):format(table.concat(ends, ", ")))
  end
  table.move(fit.warnings, 1, #fit.warnings, #posterior.warnings + 1, posterior.warnings)
  return posterior
end
