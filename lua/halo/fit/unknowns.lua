-- The free values of a fit: their order, starts, bounds and priors, and which parts they act in.
local check = require "halo.util.check"
local core = require "halo.core"
local settings = require "halo.model.settings"

---@class halo.Range
---@field start? number by default the value in `fixed`, or the prior's mean; or else it is found from the data
---@field min? number the model's limits bound it too
---@field max? number likewise
---@field prior? {mean: number, sigma: number} what is known beforehand, as a Gaussian

---@class halo.fit.Unknown
---@field name string as "radius", or "core.scale" if it is a part's own
---@field start number
---@field open boolean the user gave it no start, so that is only the model's default, or the middle of the bounds
---@field min number
---@field max number
---@field prior? {mean: number, sigma: number}
---@field units string
---@field variable boolean it is no parameter of a model

local RANGE = { start = "number", min = "number", max = "number", prior = "table" }
local NONE = {}
local MOST = 2000

---@param prior table
---@param name string
---@return {mean: number, sigma: number}
local function prior_of(prior, name)
  check.options(prior, { mean = "number", sigma = "number" }, "the prior of " .. name)
  local mean, sigma = prior.mean, prior.sigma
  if not mean or math.abs(mean) == math.huge then core.expected(mean, "the prior mean of " .. name, "finite") end
  if not sigma or sigma <= 0 or sigma == math.huge then
    core.expected(sigma, "the prior sigma of " .. name, "a finite number > 0")
  end
  return { mean = mean, sigma = sigma }
end

---A start within the bounds, in place of one that they leave out.
---@param start number
---@param min number
---@param max number
---@return number
local function within(start, min, max)
  if start >= min and start <= max then return start end
  if max - min == math.huge then return math.min(math.max(start, min), max) end
  return min > 0 and math.sqrt(min) * math.sqrt(max) or (min + max) / 2
end

---@param name string
---@param given number|halo.Range
---@param parameters halo.Parameter[] that it sets; none for a variable
---@param fixed any
---@return halo.fit.Unknown
local function unknown(name, given, parameters, fixed)
  if type(given) == "number" then given = { start = check.number(given, name) } end
  if not check.is_table(given) or given[1] then
    core.expected(given, name, "a start, or a table with the fields start, min and max")
  end
  local range, first = check.options(given --[[@as halo.Range]], RANGE, name), parameters[1] or NONE
  local prior = range.prior and prior_of(range.prior, name)
  local start = range.start or fixed or prior and prior.mean or first.default
    or range.min and range.max and (range.min + range.max) / 2
  if type(start) ~= "number" then core.expected(start, "the start of " .. name, "a number") end
  local min, max = range.min or -math.huge, range.max or math.huge
  for _, p in ipairs(parameters) do
    if p.whole then
      check.fail("%s is free, but %s is a whole number, which a fit cannot vary; expected it fixed", name,
        (settings.split(p.name)))
    end
    min, max = math.max(min, p.limits[1]), math.min(max, p.limits[2])
  end
  if min >= max then check.fail("%s has min %g and max %g; expected min < max", name, min, max) end
  start = range.start or within(start, min, max)
  check.start(name, start, min, max)
  return {
    name = name, start = start, min = min, max = max, prior = prior, units = first.units or "",
    variable = first == NONE, open = not (range.start or fixed or prior),
  }
end

---What the top, or one part, makes free or tied.
---@class halo.fit.Level
---@field says halo.FitPart
---@field parts halo.fit.Part[] that it speaks for
---@field prefix string

---The parts in which the level's word on a parameter holds: those that have it, and do not say otherwise.
---@param level halo.fit.Level
---@param name string
---@param verb string
---@return halo.fit.Part[]
local function takers_of(level, name, verb)
  local takers, known = {}, false
  for _, part in ipairs(level.parts) do
    local own = part.own ~= level.says and part.own or NONE
    local overruled = (own.fixed or NONE)[name] or (own.free or NONE)[name] or (own.tied or NONE)[name]
    known = known or part.names.of[name] ~= nil
    takers[#takers + 1] = part.names.of[name] and not overruled and part or nil
  end
  if not known then
    local names = {}
    for k, p in ipairs(level.parts[1].names.list) do names[k] = p.name end
    core.choose(name, ("parameter to %s%s,"):format(verb, level.prefix ~= "" and " in " .. level.parts[1].name or ""),
      names)
  elseif #takers == 0 then
    check.fail("%s is shared, but every part has its own; expected it at the top or in the parts", name)
  end
  return takers
end

---@param list halo.fit.Unknown[]
---@param level halo.fit.Level
local function add_free(list, level)
  local free, takers = level.says.free or NONE, {}
  for _, name in ipairs(check.sorted_keys(free, "free")) do takers[name] = takers_of(level, name, "fit") end
  for _, owner in ipairs(level.parts) do
    for _, p in ipairs(owner.names.list) do
      local name = p.name
      if takers[name] then
        local parameters = {}
        for k, part in ipairs(takers[name]) do parameters[k], part.unknown_of[name] = part.names.of[name], #list + 1 end
        list[#list + 1] = unknown(level.prefix .. name, free[name], parameters, takers[name][1].fixed[name])
        takers[name] = nil
      end
    end
  end
end

---@param list halo.fit.Unknown[]
---@param level halo.fit.Level
local function add_level(list, level)
  local tied, variables = level.says.tied or NONE, level.says.variables or NONE
  add_free(list, level)
  for _, name in ipairs(check.sorted_keys(tied, "tied")) do
    local tie = tied[name] --[[@as any]]
    local formula = type(tie) == "string" and tie or nil
    tie = formula and require "halo.fit.formula" (formula, name) or tie
    for _, part in ipairs(takers_of(level, name, "tie")) do part.ties[name], part.formulas[name] = tie, formula end
    if (level.says.free or NONE)[name] then check.fail("%s is both free and tied; expected one", name) end
    if type(tie) ~= "function" then core.expected(tie, "tied." .. name, "a function, or a formula in a string") end
  end
  for _, name in ipairs(check.sorted_keys(variables, "variables")) do
    if name:find "%." then core.expected(name, "a variable's name", "one with no dot, which marks a part's own") end
    list[#list + 1] = unknown(level.prefix .. name, variables[name], NONE)
    for _, part in ipairs(level.parts) do
      if part.names:has(name) then check.fail("variable %s is a parameter of the model; expected it in free", name) end
      part.unknown_of[name] = #list
    end
  end
  if #list > MOST then check.fail("the fit has %d or more free values; expected at most %d", #list, MOST) end
end

---The shared values, then each part's own: parameters in the model's order, then variables by name. It fills in the
---parts' `unknown_of` and `ties`.
---@param top halo.FitSpec
---@param parts halo.fit.Part[]
---@return halo.fit.Unknown[]
return function(top, parts)
  local list = {}
  add_level(list, { says = top --[[@as halo.FitPart]], parts = parts, prefix = "" })
  for _, part in ipairs(top.parts and parts or NONE) do
    add_level(list, { says = part.own, parts = { part }, prefix = part.name .. "." })
  end
  return list
end
