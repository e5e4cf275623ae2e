-- Differential evolution, which finds a start for Levenberg-Marquardt.
local check = require "halo.util.check"
local core = require "halo.core"
local search_options = require "halo.fit.search_options"

---@class halo.fit.Evolved
---@field x number[] the best point
---@field seed integer
---@field evaluations integer
---@field interrupted boolean
---@field warnings string[]

---A background lies below every point, and may be as far below 0.
---@param prepared halo.fit.Prepared
---@param j integer
---@return number
local function reach_of_background(prepared, j)
  local least = math.huge
  for _, part in ipairs(prepared.parts) do
    if part.unknown_of.background == j then
      least = math.min(least, (part.fitted.I:abs() + 3 * part.fitted.dI):min())
    end
  end
  return least
end

---Where to look for a value that lacks a bound, if that can be told. Only the search keeps to it, and not the fit.
---@param prepared halo.fit.Prepared
---@param j integer
---@return number min
---@return number max
local function natural_range(prepared, j)
  local u = prepared.unknowns[j]
  local own = not u.variable and u.name:match "[^.]*$" or ""
  if u.prior then return u.prior.mean - 5 * u.prior.sigma, u.prior.mean + 5 * u.prior.sigma end
  if own == "background" then
    local reach = reach_of_background(prepared, j)
    return -reach, reach
  end
  if own ~= "scale" and not own:find "_scale$" then return u.min, u.max end
  local middle = u.start > 0 and u.start or 1
  return 1e-6 * middle, 1e6 * middle
end

---@param prepared halo.fit.Prepared
---@return number[] min
---@return number[] max
local function box_of(prepared)
  local min, max, lacking = {}, {}, {}
  for j, u in ipairs(prepared.unknowns) do
    min[j], max[j] = u.min, u.max
    if u.max - u.min == math.huge then
      local low, high = natural_range(prepared, j)
      low, high = math.max(math.min(low, u.start), u.min), math.min(math.max(high, u.start), u.max)
      if low == high then low, high = math.max(low - math.abs(low), u.min), math.min(high + math.abs(high), u.max) end
      min[j], max[j] = low, high
    end
    local low, high = min[j] == -math.huge, max[j] == math.huge
    if low or high then
      lacking[#lacking + 1] = ("%s has no %s"):format(u.name, low and high and "min or max" or low and "min" or "max")
    end
  end
  if lacking[1] then
    check.fail('%s; expected finite bounds, within which method = "de" searches; or method = "lm"',
      table.concat(lacking, ", "))
  end
  return min, max
end

---@param prepared halo.fit.Prepared
---@param linear? number[] as in an objective
---@param progress? function
---@return halo.fit.Evolved
return function(prepared, linear, progress)
  local min, max = box_of(prepared)
  local objective = check.copy(prepared.objective)
  objective.linear = linear
  local spec = prepared.spec
  local generations, seed = spec.generations or 1000, search_options.seed(spec.seed)
  local found = core.evolve(objective, {
    population = spec.population or math.max(20 * #prepared.unknowns, 80), max_steps = generations, seed = seed,
    min = min, max = max, progress = progress,
  })
  local warnings = {}
  if not (found.settled or found.interrupted) then
    warnings[1] = ("Differential evolution had not settled by generation %d, so there may be a deeper minimum; "
      .. "raise generations, or narrow the bounds."):format(generations)
  end
  return {
    x = found.x, seed = seed, evaluations = found.evaluations, interrupted = found.interrupted, warnings = warnings,
  }
end
