-- Differential evolution, which finds a start for Levenberg-Marquardt.
local check = require "halo.check"
local core = require "halo.core"
local search_options = require "halo.fit.search_options"

---@class halo.fit.Evolved
---@field x number[] the best point
---@field seed integer
---@field evaluations integer
---@field interrupted boolean
---@field warnings string[]

---@param unknowns halo.fit.Unknown[]
local function check_bounds(unknowns)
  local lacking = {}
  for _, u in ipairs(unknowns) do
    local low, high = u.min == -math.huge, u.max == math.huge
    if low or high then
      lacking[#lacking + 1] = ("%s has no %s"):format(u.name, low and high and "min or max" or low and "min" or "max")
    end
  end
  if lacking[1] then
    check.fail('%s; expected finite bounds, within which method = "de" searches; or method = "lm"',
      table.concat(lacking, ", "))
  end
end

---@param prepared halo.fit.Prepared
---@param progress? function
---@return halo.fit.Evolved
return function(prepared, progress)
  check_bounds(prepared.unknowns)
  local spec = prepared.spec
  local generations, seed = spec.generations or 1000, search_options.seed(spec.seed)
  local found = core.evolve(prepared.objective, {
    population = spec.population or math.max(20 * #prepared.unknowns, 80), max_steps = generations, seed = seed,
    progress = progress,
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
