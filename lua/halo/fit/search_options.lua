-- The options of a search for the minimum, some of which sampling shares.
local check = require "halo.util.check"
local core = require "halo.core"

local search_options = { MOST_MEMBERS = 10000, MOST_STEPS = 1000000000 }
local MOST_SEED = 1 << 53 -- which JSON keeps

---@class halo.SearchOptions
---@field method? "lm"|"de" "lm" never searches beyond the start; "de" finds one by differential evolution
---@field max_steps? integer of Levenberg-Marquardt; 200 by default
---@field seed? integer for "de"; by default it is drawn by `math.random`
---@field population? integer for "de"
---@field generations? integer for "de", at most
---@field progress? fun(done: integer, total: integer): boolean? false stops the fit at its best point so far

search_options.TYPES = {
  method = "string", max_steps = "number", seed = "number", population = "number", generations = "number",
  progress = "function",
}

---@param value? number
---@param what string
---@param least integer
---@param most integer
---@return integer?
function search_options.count(value, what, least, most) return value and check.whole(value, what, least, most) end

---@param seed? number
---@return integer
function search_options.seed(seed)
  return check.whole(seed or math.random(1e9), "seed", -MOST_SEED, MOST_SEED)
end

---@param options halo.SearchOptions
function search_options.check(options)
  if options.method then core.choose(options.method, "method", { "lm", "de" }) end
  if options.seed then search_options.seed(options.seed) end
  search_options.count(options.max_steps, "max_steps", 0, search_options.MOST_STEPS)
  search_options.count(options.generations, "generations", 1, search_options.MOST_STEPS)
  search_options.count(options.population, "population", 4, search_options.MOST_MEMBERS)
end

return search_options
