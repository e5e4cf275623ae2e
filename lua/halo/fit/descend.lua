-- Takes prepared fits from their starts down to a minimum, and names what is found.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local result = require "halo.fit.result"
local sizes = require "halo.fit.sizes"
local ties = require "halo.fit.ties"
local warnings = require "halo.fit.warnings"

local descend = {}

local MOST_DERIVATIVES = 1 << 28

---@param prepared halo.fit.Prepared
function descend.check(prepared)
  local spec, n, rows = prepared.spec, #prepared.unknowns, 0
  for _, part in ipairs(prepared.parts) do rows = rows + #part.fitted end
  for _, u in ipairs(prepared.unknowns) do rows = rows + (u.prior and 1 or 0) end
  if n == 0 then core.fail "the fit has nothing free; expected at least one free parameter" end
  if rows < n then check.fail("the fit has %d free values and %d rows; expected a row for each value", n, rows) end
  if n * rows > MOST_DERIVATIVES then
    check.fail("the fit has %d free values and %d rows; expected a product of at most %d", n, rows, MOST_DERIVATIVES)
  end
  if spec.method ~= "de" and (spec.population or spec.generations) then
    core.fail 'population and generations are for method = "de"'
  end
end

---The scales and backgrounds that the core can solve for: those with no prior, which no tie reads.
---@param prepared halo.fit.Prepared
---@return number[]? # nil if there is none
function descend.linear(prepared)
  local linear, any, read = {}, false, nil
  for j, u in ipairs(prepared.unknowns) do
    local own = not (u.variable or u.prior) and u.name:match "[^.]*$"
    linear[j] = 0
    if own == "scale" or own == "background" then
      read = read or prepared.objective.tie and ties.inputs(prepared.parts, prepared.objective.start)
      if not (read and read[j]) then linear[j], any = 1, true end
    end
  end
  return any and linear or nil
end

---Where Levenberg-Marquardt takes over.
---@class halo.fit.Lead
---@field prepared halo.fit.Prepared
---@field objective halo.core.Objective
---@field max_steps integer
---@field sizes halo.fit.Size[]
---@field rough? halo.fit.Evolved what differential evolution found

---@param prepared halo.fit.Prepared
---@param progress? function
---@return halo.fit.Lead
local function lead_of(prepared, progress)
  descend.check(prepared)
  local linear = descend.linear(prepared)
  local rough = prepared.spec.method == "de" and require "halo.fit.evolve" (prepared, linear, progress) or nil
  local objective, list = sizes.wall_in(prepared, rough and rough.x or prepared.objective.start)
  objective.linear = linear
  return {
    prepared = prepared, objective = objective, sizes = list, max_steps = prepared.spec.max_steps or 200, rough = rough,
  }
end

---@param objective halo.core.Objective
---@return halo.core.Solution
local function interrupted_at(objective)
  local solution = core.residuals(objective) --[[@as halo.core.Solution]]
  solution.outcome, solution.best, solution.steps, solution.evaluations = "interrupted", objective.start, 0, 1
  solution.covariance, solution.idle = {}, {}
  for k = 1, objective.count * objective.count do solution.covariance[k] = 0 / 0 end
  return solution
end

---@param lead halo.fit.Lead
---@param solution halo.core.Solution
---@return halo.Fit
local function conclude(lead, solution)
  if solution.outcome == "no start" then check.fail("the fit cannot start: %s", solution.refusal) end
  local fit, rough = result.new(lead.prepared, solution), lead.rough
  local origin = result.origin(fit)
  origin.misfit, origin.is_off = warnings.judge(fit, lead, solution)
  if rough then
    fit.seed, fit.evaluations = rough.seed, fit.evaluations + rough.evaluations
    table.move(rough.warnings, 1, #rough.warnings, #fit.warnings + 1, fit.warnings)
  end
  return fit
end

---@param prepared halo.fit.Prepared
---@return halo.Fit
function descend.one(prepared)
  local progress = prepared.spec.progress
  local lead = lead_of(prepared, progress)
  if lead.rough and lead.rough.interrupted then return conclude(lead, interrupted_at(lead.objective)) end
  return conclude(lead, core.fit({ lead }, { progress = progress, max_steps = lead.max_steps })[1])
end

---The fit at its start, for a search that was stopped there.
---@param prepared halo.fit.Prepared
---@return halo.Fit
function descend.none(prepared)
  local lead = lead_of(prepared)
  return conclude(lead, interrupted_at(lead.objective))
end

---@param make fun(k: integer): halo.fit.Prepared
---@param k integer
---@return halo.fit.Lead
local function begin(make, k)
  local lead = lead_of(make(k), function() end)
  if lead.rough and lead.rough.interrupted then core.fail "interrupted" end
  return lead
end

---Advances many fits together, with no progress of their own. Each gives a result, or the message of its error; an
---interruption or a fault is no fit's own, and raises.
---@param count integer
---@param make fun(k: integer): halo.fit.Prepared
---@param steps? integer in place of each one's own
---@return (halo.Fit|string)[]
function descend.many(count, make, steps)
  local results, leads, positions = {}, {}, {}
  for k = 1, count do
    local begun, lead = core.try(begin, make, k)
    if begun and steps then lead.max_steps = steps end
    if begun then leads[#leads + 1], positions[#positions + 1] = lead, k else results[k] = blame.reason(lead) end
  end
  local together, solutions = core.try(core.fit, leads) -- one tie that raises ends them all; each then goes alone
  for j, lead in ipairs(leads) do
    local done, fit = core.try(function() return conclude(lead, together and solutions[j] or core.fit { lead }[1]) end)
    results[positions[j]] = done and fit or blame.reason(fit)
  end
  return results
end

return descend
