-- The free values of a fit: their order, starts and bounds.
local check = require "halo.check"
local core = require "halo.core"

---@class halo.Range
---@field start? number by default the value in `fixed`, or else the model's
---@field min? number the model's limits bound it too
---@field max? number likewise

---@class halo.Unknown
---@field name string
---@field start number
---@field min number
---@field max number
---@field variable boolean it is no parameter of the model

---What may be free or tied: each parameter, followed by its width if it takes one.
---@param model halo.Model
---@return halo.Parameter[]
local function fittable(model)
  local list = {}
  for _, p in ipairs(model.parameters) do
    list[#list + 1] = p
    if p.kind == "volume" or p.kind == "orientation" then
      list[#list + 1] = { name = p.name .. "_pd", default = 0, limits = { 0, math.huge } }
    end
  end
  return list
end

---@param name string
---@param given number|halo.Range
---@param limits number[]
---@param default? number nil for a variable
---@return halo.Unknown
local function unknown(name, given, limits, default)
  if type(given) == "number" then given = { start = check.number(given, name) } end
  if type(given) ~= "table" then core.expected(given, name, "a start, or a table of start, min and max") end
  local range = check.options(given --[[@as halo.Range]], { start = "number", min = "number", max = "number" }, name)
  local start = check.number(range.start or default, "the start of " .. name)
  local min, max = math.max(range.min or -math.huge, limits[1]), math.min(range.max or math.huge, limits[2])
  if min >= max then check.fail("%s has min %g and max %g; expected min < max", name, min, max) end
  if start < min or start > max or math.abs(start) == math.huge then
    check.fail("%s starts at %g; expected a finite value within its bounds, %g to %g", name, start, min, max)
  end
  return { name = name, start = start, min = min, max = max, variable = default == nil }
end

---The free parameters in the model's order, then the variables by name.
---@param model halo.Model
---@param spec halo.FitSpec
---@return halo.Unknown[]
return function(model, spec)
  local free, fixed, tied, variables = spec.free or {}, spec.fixed or {}, spec.tied or {}, spec.variables or {}
  local list, names = {}, {}
  for _, p in ipairs(fittable(model)) do
    names[#names + 1] = p.name
    if free[p.name] ~= nil then
      list[#list + 1] = unknown(p.name, free[p.name], p.limits, fixed[p.name] or p.default)
    end
    if variables[p.name] then check.fail("variable %s is a parameter of the model; expected it in free", p.name) end
  end
  for _, name in ipairs(check.sorted_keys(free)) do core.choose(name, "parameter to fit,", names) end
  for _, name in ipairs(check.sorted_keys(tied)) do
    core.choose(name, "parameter to tie,", names)
    if free[name] then check.fail("%s is both free and tied; expected one", name) end
    if type(tied[name]) ~= "function" then core.expected(tied[name], "tied." .. name, "a function") end
  end
  for _, name in ipairs(check.sorted_keys(variables)) do
    list[#list + 1] = unknown(name, variables[name], { -math.huge, math.huge })
  end
  if #list == 0 then core.fail "the fit has nothing free; expected at least one free parameter" end
  return list
end
