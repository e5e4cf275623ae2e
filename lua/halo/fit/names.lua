-- What a fit needs to know of a model's parameters, worked out once for each model.
local catalogue = require "halo.model.catalogue"
local core = require "halo.core"
local settings = require "halo.model.settings"

---@class halo.fit.Names
---@field list halo.Parameter[] what may be free or tied: each parameter, followed by its width if it takes one
---@field of table<string, halo.Parameter> the same by name
---@field defaults table<string, number> of the parameters alone
---@field rows table<string, halo.ParameterRow> in a member's table, of those that have one
---@field member table<string, integer> and that member
---@field directed boolean the particle is not round
local Names = {}
Names.__index = Names

---Whether the model has a setting of that name, such as `radius` or `radius_pd_n`.
---@param name any
---@return boolean
function Names:has(name)
  if type(name) ~= "string" then return false end
  local parameter, what = settings.split(name)
  return self.of[name] ~= nil or what ~= nil and self.of[settings.name(parameter, "width")] ~= nil
end

---A volume fraction that a form factor shares with its structure factor is the latter's.
---@param names halo.fit.Names
---@param model halo.Model
local function add_rows(names, model)
  local members, own, directed = catalogue.recipe(model).members, core.member_names(model)
  names.directed = directed
  for m, name_of in ipairs(own) do
    for _, row in ipairs(members[m].entry.parameters) do
      for entry = 1, row.length or 1 do
        local name = name_of[row[1] .. (row.length and entry or "")]
        names.rows[name], names.member[name] = row, m
      end
    end
  end
end

---@type table<halo.Model, halo.fit.Names>
local known = setmetatable({}, { __mode = "k" })

---@param model halo.Model
---@return halo.fit.Names
return function(model)
  if known[model] then return known[model] end
  local names = setmetatable({ list = {}, of = {}, defaults = {}, rows = {}, member = {} }, Names)
  for _, p in ipairs(model.parameters) do
    table.insert(names.list, p)
    names.defaults[p.name] = p.default
    if settings.disperses(p) then
      local units = p.kind == "orientation" and p.units or ""
      table.insert(names.list, { name = settings.name(p.name, "width"), default = 0, limits = { 0, math.huge },
        units = units, whole = p.whole })
    end
  end
  for _, p in ipairs(names.list) do names.of[p.name] = p end
  add_rows(names, model)
  known[model] = names
  return names
end
