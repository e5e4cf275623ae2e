-- The models that halo.identify tries, and each one's fit: with or without a width, and a structure factor.
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local core = require "halo.core"
local names_of = require "halo.fit.names"
local objectives = require "halo.fit.objective"
local usual = require "halo.fit.usual"

local candidates = {}

-- One curve cannot name these, whose many values come from the chemistry or the field; and a line names nothing.
local LEFT_OUT = check.set_of "rpa micromagnetic_FF_3D line"
local MOST = 1000

---@class halo.identify.Form
---@field given string|halo.ModelTable
---@field model halo.Model
---@field takes_structure boolean
---@field size number the plain and cheap ones go first

---@param given? (string|halo.ModelTable)[]
---@return (string|halo.ModelTable)[]
local function expanded(given)
  local list, seen = {}, {}
  if given ~= nil and not (check.is_list(given) and #given > 0 and #given <= MOST) then
    core.expected(given, "models", ('a list of 1 to %d models, in which "all" is those that are built in'):format(MOST))
  end
  for _, item in ipairs(given or { "all" }) do
    if type(item) ~= "string" and not check.is_table(item) then
      core.expected(item, "an item of models", "a name or a table")
    end
    for _, name in ipairs(item == "all" and catalogue.names() or { item }) do
      local wanted = item ~= "all" or core.embedded("models/" .. name .. ".lua") and not LEFT_OUT[name]
      list[#list + 1], seen[name] = wanted and not seen[name] and name or nil, wanted or seen[name]
    end
  end
  return list
end

---@param expression string|halo.ModelTable
---@param options halo.IdentifyOptions
---@return halo.Model
function candidates.model(expression, options)
  return catalogue.model(expression, { device = options.device, precision = options.precision,
    tolerance = options.tolerance })
end

---@param options halo.IdentifyOptions
---@return halo.identify.Form[] forms
---@return string[] structures
function candidates.list(options)
  local forms, structures, known = {}, {}, {}
  for _, given in ipairs(expanded(options.models)) do
    local model = require "halo.util.blame".within("in models: ", candidates.model, given, options)
    local members, names = catalogue.recipe(model).members, names_of(model)
    local entry = not members[2] and type(given) == "string" and members[1].entry or {}
    if entry.structure_factor then
      structures[#structures + 1] = given
    else
      forms[#forms + 1] = { given = given, model = model, takes_structure = entry.radius_modes ~= nil,
 size = #(entry.parameters or {}) + (names.directed and 2 or 0) + #forms / MOST / 2 }
    end
    for _, p in ipairs(names.list) do known[p.name] = true end
    for name in pairs(options.fixed or {}) do known[name] = known[name] or names:has(name) or nil end
  end
  table.sort(forms, function(a, b) return a.size < b.size end)
  if not forms[1] then core.fail "models has only structure factors; expected a form factor too" end
  known.radius_effective_mode, known.structure_factor_mode = structures[1], structures[1]
  for _, name in ipairs(check.sorted_keys(options.fixed or {}, "fixed")) do
    if not known[name] then core.choose(name, "parameter of any candidate,", check.sorted_keys(known)) end
  end
  return forms, structures
end

---The fit of the values that one usually fits, with no width.
---@param model halo.Model
---@param base halo.fit.Prepared of any model, which has the data
---@param known table<string, any>
---@return halo.fit.Prepared
function candidates.plain(model, base, known)
  local spec, part = check.copy(base.spec) --[[@as table]], check.copy(base.parts[1])
  part.model, part.names, part.spec, part.fixed, part.unknown_of = model, names_of(model), spec, {}, {}
  for name, value in pairs(known) do part.fixed[name] = part.names:has(name) and value or nil end
  if model.name:find "^core_multi_shell" and not part.fixed.n then part.fixed.n = 2 end -- one is core_shell_sphere
  core.check_pars(model, part.fixed)
  spec.model, spec.fixed, spec.free = model, part.fixed, usual.values(part, part.fixed)
  return objectives.of_parts(spec, { part })
end

---The same with a width, if it has a size to take one.
---@param plain halo.fit.Prepared
---@param values? table<string, number> of its best fit
---@return halo.fit.Prepared?
---@return boolean round
function candidates.dispersed(plain, values)
  local spec, part = check.copy(plain.spec) --[[@as table]], check.copy(plain.parts[1])
  local width, round = usual.width(part, spec.free, values)
  if not width then return nil, false end
  spec.free, part.spec, part.unknown_of = check.copy(spec.free), spec, {}
  spec.free[width] = {}
  return objectives.of_parts(spec, { part }), round
end

return candidates
