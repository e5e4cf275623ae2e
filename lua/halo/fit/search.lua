-- Looks for the minimum of prepared fits, and names what is found.
local blame = require "halo.blame"
local check = require "halo.check"
local core = require "halo.core"
local result = require "halo.fit.result"

local search = {}

local MOST_DERIVATIVES = 1 << 28

---@param prepared halo.fit.Prepared
---@param options halo.SearchOptions
local function check_search(prepared, options)
  local n, rows = #prepared.unknowns, 0
  for _, part in ipairs(prepared.parts) do rows = rows + #part.fitted end
  for _, u in ipairs(prepared.unknowns) do rows = rows + (u.prior and 1 or 0) end
  if n == 0 then core.fail "the fit has nothing free; expected at least one free parameter" end
  if rows < n then check.fail("the fit has %d free values and %d rows; expected a row for each value", n, rows) end
  if n * rows > MOST_DERIVATIVES then
    check.fail("the fit has %d free values and %d rows; expected a product of at most %d", n, rows, MOST_DERIVATIVES)
  end
  if options.method ~= "de" and (options.population or options.generations) then
    core.fail 'population and generations are for method = "de"'
  end
end

---Where Levenberg-Marquardt takes over.
---@class halo.fit.Lead
---@field objective halo.core.Objective
---@field max_steps integer
---@field rough? halo.fit.Evolved what differential evolution found

---@param prepared halo.fit.Prepared
---@param options halo.SearchOptions
---@return halo.fit.Lead
local function lead_of(prepared, options)
  check_search(prepared, options)
  local lead = { objective = prepared.objective, max_steps = options.max_steps or 200 }
  if options.method == "de" then
    lead.rough = require "halo.fit.evolve" (prepared, {
      seed = options.seed, population = options.population, generations = options.generations,
      progress = options.progress,
    })
    lead.objective = check.copy(lead.objective)
    lead.objective.start = lead.rough.x
  end
  return lead
end

---@param objective halo.core.Objective
---@return halo.core.Solution
local function interrupted_at(objective)
  local solution = core.residuals(objective) --[[@as halo.core.Solution]]
  solution.outcome, solution.best, solution.evaluations = "interrupted", objective.start, 1
  solution.covariance, solution.idle = {}, {}
  for k = 1, objective.count * objective.count do solution.covariance[k] = 0 / 0 end
  return solution
end

---@param prepared halo.fit.Prepared
---@param lead halo.fit.Lead
---@param solution halo.core.Solution
---@return halo.Fit
local function conclude(prepared, lead, solution)
  if solution.outcome == "no start" then check.fail("the fit cannot start: %s", solution.refusal) end
  local fit = result.new(prepared, solution)
  if lead.rough then
    fit.evaluations = fit.evaluations + lead.rough.evaluations
    for _, warning in ipairs(lead.rough.warnings or {}) do table.insert(fit.warnings, warning) end
  end
  return fit
end

---@param prepared halo.fit.Prepared
---@param options halo.SearchOptions
---@return halo.Fit
function search.one(prepared, options)
  local lead = lead_of(prepared, options)
  if lead.rough and lead.rough.interrupted then return conclude(prepared, lead, interrupted_at(lead.objective)) end
  return conclude(prepared, lead, core.fit({ lead }, { progress = options.progress, max_steps = lead.max_steps })[1])
end

---Calls a function, and gives its error as a value. An interruption or a fault is no fit's own, and so goes on up.
---@param fn function
---@param ... any
---@return any
---@return string?
local function attempt(fn, ...)
  local ok, value = core.try(fn, ...)
  if ok then return value end
  local why = blame.reason(value)
  if why:find "interrupted$" then core.fail "interrupted" end
  return nil, why
end

---@param make fun(k: integer): halo.fit.Prepared
---@param k integer
---@return {prepared: halo.fit.Prepared, lead: halo.fit.Lead, place: integer}
local function begin(make, k)
  local prepared = make(k)
  local options = check.copy(prepared.spec)
  options.progress = function() end
  local lead = lead_of(prepared, options)
  if lead.rough and lead.rough.interrupted then core.fail "interrupted" end
  return { prepared = prepared, lead = lead, place = k }
end

---Advances many fits together, with no progress of their own. Each gives a result, or the message of its error.
---@param count integer
---@param make fun(k: integer): halo.fit.Prepared
---@return (halo.Fit|string)[]
function search.many(count, make)
  local results, begun, leads = {}, {}, {}
  for k = 1, count do
    local one, why = attempt(begin, make, k)
    results[k], begun[#begun + 1], leads[#leads + 1] = why, one, one and one.lead
  end
  local together = attempt(core.fit, leads)
  for k, one in ipairs(begun) do
    local fit, why = attempt(function()
      return conclude(one.prepared, one.lead, together and together[k] or core.fit { one.lead }[1])
    end)
    results[one.place] = fit or why
  end
  return results
end

return search
