-- From the user's table to the objective that the core minimises: parts, unknowns, priors and ties.
local check = require "halo.util.check"
local core = require "halo.core"
local derived = require "halo.fit.derived"
local list_parts = require "halo.fit.parts"
local list_unknowns = require "halo.fit.unknowns"
local search_options = require "halo.fit.search_options"
local ties = require "halo.fit.ties"
local usual = require "halo.fit.usual"

local objectives = {}

---@class halo.fit.Prepared
---@field spec halo.FitSpec a copy of the top of the user's table
---@field parts halo.fit.Part[]
---@field unknowns halo.fit.Unknown[]
---@field objective halo.core.Objective

local FIELDS = check.copy(list_parts.FIELDS)
FIELDS.parts = "table"
for name, kind in pairs(search_options.TYPES) do FIELDS[name] = kind end

---@param part halo.fit.Part
---@param count integer of unknowns
---@return halo.core.Part
local function core_part(part, count)
  local settings, spec = {}, part.spec
  for j = 1, count do settings[j] = false end
  for name, j in pairs(part.unknown_of) do settings[j] = part.names.of[name] ~= nil and name end
  return {
    model = part.model, data = part.data, fitted = part.fitted, fixed = part.fixed,
    settings = settings, weight = spec.weight, cutoff = spec.cutoff, multiple_scattering = spec.multiple_scattering,
  }
end

---@param spec halo.FitSpec
---@param parts halo.fit.Part[]
---@param unknowns halo.fit.Unknown[]
---@return halo.fit.Prepared
function objectives.join(spec, parts, unknowns)
  local objective = { count = #unknowns, start = {}, min = {}, max = {}, prior_mean = {}, prior_sigma = {}, parts = {} }
  for j, u in ipairs(unknowns) do
    objective.start[j], objective.min[j], objective.max[j] = u.start, u.min, u.max
    objective.prior_mean[j] = u.prior and u.prior.mean or 0
    objective.prior_sigma[j] = u.prior and u.prior.sigma or math.huge
  end
  for k, part in ipairs(parts) do
    objective.parts[k] = core_part(part, #unknowns)
    if next(part.ties) then objective.tie = function(x) return ties.at(parts, x) end end
  end
  return { spec = spec, parts = parts, unknowns = unknowns, objective = objective }
end

---@param spec halo.FitSpec
---@param parts halo.fit.Part[] with no unknowns yet
---@return halo.fit.Prepared
function objectives.of_parts(spec, parts)
  local prepared = objectives.join(spec, parts, list_unknowns(spec, parts))
  derived.add(spec, parts, prepared.objective.start)
  return prepared
end

---@param spec halo.FitSpec
---@param what string the function that was called
---@return halo.fit.Prepared
function objectives.prepare(spec, what)
  if not check.is_table(spec) then core.expected(spec, "the argument of " .. what, "a table") end
  spec = check.copy(check.options(spec, FIELDS))
  search_options.check(spec)
  local parts = list_parts.list(spec)
  if usual.is_wanted(spec) then usual.free(spec, parts) end
  return objectives.of_parts(spec, parts)
end

---The same fit, from other starts.
---@param prepared halo.fit.Prepared
---@param starts table<string, number> by name; one beyond a bound is moved onto it
---@param only_open? boolean a value that has a start keeps it
---@return halo.fit.Prepared
function objectives.with_starts(prepared, starts, only_open)
  local unknowns = check.copy(prepared.unknowns)
  for j, u in ipairs(unknowns) do
    if starts[u.name] and (u.open or not only_open) then
      unknowns[j] = check.copy(u)
      unknowns[j].start, unknowns[j].open = math.min(math.max(starts[u.name], u.min), u.max), false
    end
  end
  return objectives.join(prepared.spec, prepared.parts, unknowns)
end

---The same fit, with other data in one of its parts.
---@param prepared halo.fit.Prepared
---@param k integer that part
---@param data halo.Data
---@return halo.fit.Prepared
function objectives.with_data(prepared, k, data)
  local parts = check.copy(prepared.parts)
  parts[k] = check.copy(parts[k])
  list_parts.measure(parts[k], data)
  return objectives.join(prepared.spec, parts, prepared.unknowns)
end

return objectives
