-- The parts of a fit: for each, a model, the rows that it is fitted to, and what is fixed. A plain fit has one.
local blame = require "halo.util.blame"
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local core = require "halo.core"
local names_of = require "halo.fit.names"

local parts = {}

---@class halo.fit.Part
---@field name? string only in a simultaneous fit
---@field own halo.FitPart what the part itself says; empty in a plain fit
---@field spec halo.FitPart the same, with what it takes from the top
---@field model halo.Model
---@field names halo.fit.Names
---@field fixed table<string, any>
---@field ties table<string, function>
---@field derived table<string, function>
---@field formulas table<string, string> of the ties and derived values that were given as text
---@field unknown_of table<string, integer> among the unknowns, of each free value and variable that it sees
---@field is_usual? boolean halo chose what is free
---@field data halo.Data as it was given
---@field fitted halo.Data the rows that are fitted
---@field measured halo.core.Measured

local MOST_PARTS = 1000

---What a part may say, and so may the top.
parts.FIELDS = {
  data = "any", qmin = "number", qmax = "number", resolution = "table|boolean", errors = "table", sector = "table",
  model = "any", members = "table", device = "any", precision = "string", tolerance = "number",
  cutoff = "number", multiple_scattering = "number|table",
  fixed = "table", free = "table", variables = "table", tied = "table", derived = "table",
}
local PART_FIELDS = { name = "string", weight = "number" }
for name, kind in pairs(parts.FIELDS) do PART_FIELDS[name] = kind end

local RESOLUTION = { dq_over_q = "number", dq = "number", slit_length = "number", slit_width = "number" }
local ERRORS = { relative = "number", absolute = "number", counting = "number" }

local class_of = check.class_of

---Copies the numbers of an option such as `errors = {relative = 0.02}`.
---@param selection table<string, any>
---@param option any
---@param types table<string, string>
---@param what string
local function take_sizes(selection, option, types, what)
  if type(option) ~= "table" then return end
  local sum = 0
  for name, value in pairs(check.options(option, types, what)) do
    if value < 0 or value == math.huge then core.expected(value, what .. "." .. name, "a finite number >= 0") end
    selection[name], sum = value, sum + value
  end
  if sum == 0 then
    check.fail("%s gives nothing; expected one of %s above 0", what, table.concat(check.sorted_keys(types), ", "))
  end
end

---Gives the part its data.
---@param part halo.fit.Part
---@param data any
function parts.measure(part, data)
  if class_of(data) ~= "halo.Data" then core.expected(data, "data", "one from halo.load or halo.data") end
  local spec = part.spec
  local selection = {
    qmin = spec.qmin, qmax = spec.qmax, sector = spec.sector,
    replaces_resolution = spec.resolution ~= nil and spec.resolution ~= true,
  }
  take_sizes(selection, spec.errors, ERRORS, "errors")
  take_sizes(selection, spec.resolution, RESOLUTION, "resolution")
  local measured = core.measure(data, selection)
  part.data, part.measured = data, measured
  part.fitted = measured.object and require "halo.data".derived(measured.object, data) or data
end

---@param spec halo.FitPart
---@return halo.Model
local function model_of(spec)
  local model = spec.model
  local options = {
    device = spec.device, precision = spec.precision, tolerance = spec.tolerance, members = spec.members,
  }
  if type(model) == "string" or check.is_table(model) then
    return catalogue.model(model --[[@as string|halo.ModelTable]], options)
  end
  if class_of(model) ~= "halo.Model" then core.expected(model, "model", "a name or a halo.Model") end
  if next(options) then
    check.fail("%s is given with a model that is already made; expected it in halo.model", (next(options)))
  end
  return model --[[@as halo.Model]]
end

---Parts that ask for the same model share it, and so share a launch.
---@param list halo.fit.Part[]
---@param spec halo.FitPart
---@return halo.Model
local function shared_model(list, spec)
  for _, other in ipairs(list) do
    local same = true
    for name in ("model members device precision tolerance"):gmatch "%S+" do
      same = same and other.spec[name] == spec[name]
    end
    if same then return other.model end
  end
  return model_of(spec)
end

---@param list halo.fit.Part[] those before it
---@param top halo.FitSpec
---@param own halo.FitPart
---@return halo.fit.Part
local function new_part(list, top, own)
  local spec = (top.parts and setmetatable(check.copy(own), { __index = top }) or top) --[[@as halo.FitPart]]
  local weight = spec.weight or 1
  if weight <= 0 or weight == math.huge then core.expected(weight, "weight", "a finite number > 0") end
  local model = shared_model(list, spec)
  if model.precision == "f16" then
    core.fail 'precision is "f16", which is too coarse for a fit; expected "f32" or "f64"'
  end
  local part = {
    own = own, spec = spec, model = model, names = names_of(model), fixed = {}, ties = {}, formulas = {},
    derived = {}, unknown_of = {},
  }
  for name, value in pairs(top.fixed or {}) do
    if not top.parts or part.names:has(name) then part.fixed[name] = value end
  end
  for name, value in pairs(own.fixed or {}) do part.fixed[name] = value end
  core.check_pars(model, part.fixed, spec)
  parts.measure(part, spec.data)
  return part
end

---A tie reads a part by its name, so that must be no other value's.
---@param list halo.fit.Part[]
---@param top halo.FitSpec
local function check_names(list, top)
  local taken = {}
  for _, part in ipairs(list) do
    if taken[part.name] then check.fail("two parts are named %q; expected a name for each", part.name) end
    taken[part.name] = true
  end
  for _, part in ipairs(list) do
    for _, names in ipairs { part.names.of, top.variables or {}, part.own.variables or {} } do
      for name in pairs(names) do
        if taken[name] then
          check.fail("a part is named %q, as a parameter or variable is; expected another name", name)
        end
      end
    end
  end
  for name, value in pairs(top.fixed or {}) do
    local used = false
    for _, part in ipairs(list) do used = used or part.names:has(name) end
    if not used then core.check_pars(list[1].model, { [name] = value }) end
  end
end

---@param top halo.FitSpec
---@return halo.fit.Part[]
function parts.list(top)
  local list, given = {}, top.parts
  if not given then return { new_part(list, top, {}) } end
  if not check.is_list(given) then core.expected(given, "parts", "a list, with no gap and no named field") end
  if #given == 0 or #given > MOST_PARTS then
    check.fail("parts has %d entries; expected a list of 1 to %d tables", #given, MOST_PARTS)
  end
  for k = 1, #given do
    if type(given[k]) ~= "table" then core.expected(given[k], ("parts[%d]"):format(k), "a table") end
    local own = check.options(given[k], PART_FIELDS, ("parts[%d]"):format(k))
    local name = own.name or ("part" .. k)
    list[k] = blame.within(name .. ": ", new_part, list, top, own)
    list[k].name = name
  end
  check_names(list, top)
  return list
end

return parts
