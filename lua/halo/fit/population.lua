-- The options that the searches by a population share.
local check = require "halo.check"
local core = require "halo.core"

local population = {}

population.MOST, population.MOST_STEPS = 10000, 1000000000

---@param value? number
---@param what string
---@param least integer
---@param most integer
---@return integer?
function population.count(value, what, least, most) return value and check.whole(value, what, least, most) end

---@param seed? number
---@return integer
function population.seed(seed)
  local whole = math.tointeger(seed or math.random(1e9))
  if not whole then core.expected(seed, "seed", "a whole number") end
  return whole --[[@as integer]]
end

return population
