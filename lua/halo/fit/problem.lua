-- halo.problem: a fit that is kept, to be asked again with other values or other data.
local check = require "halo.util.check"
local core = require "halo.core"
local objectives = require "halo.fit.objective"
local search = require "halo.fit.search"
local search_options = require "halo.fit.search_options"

---The table of `halo.fit`, with its models made and its data ready on the device.
---@class halo.Problem
local Problem = {}

---@type table<halo.Problem, halo.fit.Prepared>
local kept = setmetatable({}, { __mode = "k" })

---@param problem halo.Problem
---@return halo.fit.Prepared
local function prepared_of(problem)
  return kept[problem] or core.expected(problem, "the problem", "one from halo.problem, with a colon before the method")
end

---@generic T: table
---@param list T[]
---@return T[]
local function copies(list)
  local result = {}
  for k, item in ipairs(list) do result[k] = check.copy(item) end
  return result
end

---Gives a value to the unknown of that name, or else to a setting in each part that the name speaks of.
---@param parts halo.fit.Part[]
---@param unknowns halo.fit.Unknown[]
---@param name string
---@param value any
local function assign(parts, unknowns, name, value)
  local owner, own = name:match "^(.*)%.([^.]*)$"
  local used = false
  own = own or name
  for _, part in ipairs(parts) do
    if owner and owner ~= part.name then goto next end
    if part.unknown_of[own] then
      unknowns[part.unknown_of[own]].start, used = check.number(value, name), true
    elseif part.names:has(own) then
      part.fixed[own], part.ties[own], used = value, nil, true
    end
    ::next::
  end
  if used then return end
  local known = check.copy(parts[1].names.of) --[[@as table<string, any>]]
  for _, u in ipairs(unknowns) do known[u.name] = u end
  core.choose(name, "parameter", check.sorted_keys(known))
end

---@param prepared halo.fit.Prepared
---@param pars any
---@return halo.fit.Prepared
local function with_values(prepared, pars)
  if not check.is_table(pars) then core.expected(pars, "the parameter set", "a table of values by name") end
  local parts, unknowns = copies(prepared.parts), copies(prepared.unknowns)
  for _, part in ipairs(parts) do part.fixed, part.ties = check.copy(part.fixed), check.copy(part.ties) end
  local names = check.sorted_keys(pars, "the parameter set")
  for _, of_a_part in ipairs { false, true } do
    for _, name in ipairs(names) do
      if (name:find ".%." ~= nil) == of_a_part then assign(parts, unknowns, name, pars[name]) end
    end
  end
  return objectives.join(prepared.spec, parts, unknowns)
end

---chi2, with the parts' weights. A free value that is not given stays at its start, and a fixed or tied one that is
---given is replaced, so a fit's `best` or `pars` serves.
---@param pars? table<string, any>
---@return number chi2
---@return number priors what the priors add to it
function Problem:chi2(pars)
  local prepared = prepared_of(self)
  local found, chi2 = core.residuals((pars ~= nil and with_values(prepared, pars) or prepared).objective), 0
  for k, part in ipairs(prepared.parts) do chi2 = chi2 + (part.spec.weight or 1) * found.chi2[k] end
  return chi2, found.chi2_priors
end

---Replaces the data. The range of q, and what replaces errors and resolution, hold as before.
---@param data halo.Data
---@param part? string|integer which part of a simultaneous fit, by name or number
function Problem:set_data(data, part)
  local prepared = prepared_of(self)
  local parts, chosen = prepared.parts, nil
  for k, each in ipairs(parts) do
    if part == k or part == each.name or part == nil and #parts == 1 then chosen = k end
  end
  if not chosen then core.expected(part, "the part", ("a part's name, or a number from 1 to %d"):format(#parts)) end
  kept[self] = objectives.with_data(prepared, chosen --[[@as integer]], data)
end

local OPTIONS = check.copy(search_options.TYPES)
OPTIONS.start = "table"

---@class halo.RefitOptions: halo.SearchOptions
---@field start? table<string, number> in place of the starts, such as an earlier fit's `best`

---Fits, as `halo.fit` does, but searches only for a value with no start. The options replace those of the problem's
---table, for this call.
---@param options? halo.RefitOptions
---@return halo.Fit
function Problem:fit(options)
  local prepared = prepared_of(self)
  options = check.options(options, OPTIONS)
  local spec, unknowns, by_name = check.copy(prepared.spec), copies(prepared.unknowns), {}
  for name in pairs(search_options.TYPES) do spec[name] = options[name] or spec[name] end
  search_options.check(spec)
  for _, u in ipairs(unknowns) do by_name[u.name] = u end
  for _, name in ipairs(check.sorted_keys(options.start or {}, "start")) do
    local u, start = by_name[name], check.number(options.start[name], "the start of " .. name)
    if not u then core.choose(name, "free value", check.sorted_keys(by_name)) end
    check.start(name, start, u.min, u.max)
    u.start, u.open = start, false
  end
  return search.one(objectives.join(spec, prepared.parts, unknowns), true)
end

---@param problem halo.Problem
---@return string
local function describe(problem)
  local prepared, parts, names = prepared_of(problem), {}, {}
  for k, part in ipairs(prepared.parts) do parts[k] = ("%s on %d points"):format(part.model.name, #part.fitted) end
  for j, u in ipairs(prepared.unknowns) do names[j] = u.name end
  return ("problem: %s; free: %s"):format(table.concat(parts, ", "), names[1] and table.concat(names, ", ") or "none")
end

local META = { __name = "halo.Problem", __index = Problem, __tostring = describe }

---What a checkpoint knows it by.
---@param problem halo.Problem
---@return table
function META.__contents(problem) return { prepared_of(problem) } end

---@param spec halo.FitSpec
---@return halo.Problem
return function(spec)
  local problem = setmetatable({}, META)
  kept[problem] = objectives.prepare(spec, "halo.problem")
  return problem
end
