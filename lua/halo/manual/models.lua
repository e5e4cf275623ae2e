-- The pages of models, for help, `halo models` and the manual.
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local page = require "halo.manual.page"

local models = {}

local MEANINGS = {
  scale = "multiplies the curve",
  background = "added last, after resolution",
  structure_factor_mode = "0: P S; 1: the beta approximation; 2: the local monodisperse one",
  radius_effective_mode = "which radius S takes; 0 is radius_effective",
  up_frac_i = "fraction of spins that are up before the sample",
  up_frac_f = "the same after the analyser; 0.5 if there is none",
  up_theta = "angle from the beam to its polarisation",
  up_phi = "azimuth of the polarisation on the detector",
}

local MOMENT_MEANINGS = {
  M0 = "magnetic scattering length density of %s",
  mtheta = "angle from the beam to the moment of %s",
  mphi = "azimuth of the moment of %s on the detector",
}

---@class halo.manual.Parameter: halo.Parameter
---@field description string
---@field choices? string[]
---@field vector? string the name that the entries of a vector share
---@field control? string the parameter that counts them

---All that is known of a model. `halo models NAME --json` writes it.
---@class halo.manual.Model
---@field name string
---@field title string
---@field help string
---@field parameters halo.manual.Parameter[]
---@field requires string[]
---@field radius_modes string[]
---@field references string[]

---Takes, from the rows that are left, the first that a parameter comes from. Its name may have gained a prefix.
---@param rows {name: string, row: table}[]
---@param name string
---@return table?
local function take_row(rows, name)
  for k, entry in ipairs(rows) do
    if name == entry.name or name:sub(-#entry.name - 1) == "_" .. entry.name then
      return table.remove(rows, k).row
    end
  end
end

---The meaning of a parameter that no table has.
---@param name string
---@return string
local function added_meaning(name)
  local head, last = name:match "^(.*)_(.*)$"
  if MOMENT_MEANINGS[last] then return MOMENT_MEANINGS[last]:format(head) end
  return MEANINGS[name] or MEANINGS[name:match "_(.*)"] or ""
end

---@param model halo.Model
---@return halo.manual.Model
local function describe(model)
  local about = { name = model.name, parameters = model.parameters, requires = {}, radius_modes = {}, references = {} }
  local rows, titles, helps = {}, {}, {}
  for _, member in ipairs(catalogue.recipe(model).members) do
    local entry = member.entry
    titles[#titles + 1], helps[#helps + 1] = entry.title, entry.help
    about.requires[#about.requires + 1] = entry.requires
    about.radius_modes = about.radius_modes[1] and about.radius_modes or entry.radius_modes or {}
    for _, reference in ipairs(entry.references or {}) do table.insert(about.references, reference) end
    for _, row in ipairs(entry.parameters) do
      for k = 1, row.length or 1 do rows[#rows + 1] = { name = row[1] .. (row.length and k or ""), row = row } end
    end
  end
  about.title, about.help = table.concat(titles, ". "), table.concat(helps, "\n")
  for _, p in ipairs(about.parameters --[=[@as halo.manual.Parameter[]]=]) do
    local row = take_row(rows, p.name) or {}
    p.description = row[6] or p.description or added_meaning(p.name)
    p.choices, p.control, p.vector = row.choices, row.control, row.length and p.name:match "^(.-)%d+$"
  end
  return about
end

---@param model halo.Model|string
---@return halo.manual.Model
function models.about(model)
  if type(model) ~= "string" then return describe(model) end
  local made <close> = catalogue.model(model)
  return describe(made)
end

---@param limits [number, number]
---@return string
local function limits_text(limits)
  local low, high = limits[1], limits[2]
  if high < math.huge then return (low > -math.huge and ("%g to "):format(low) or "<= ") .. ("%g"):format(high) end
  return low > -math.huge and (">= %g"):format(low) or ""
end

---@param p halo.manual.Parameter
---@return string
local function meaning(p)
  local segments = { p.description }
  for k, choice in ipairs(p.choices or {}) do segments[k + 1] = ("%d: %s"):format(k - 1, choice) end
  segments[#segments + 1] = p.control and p.control .. " counts those in use"
  return table.concat(segments, "; ")
end

---A row for each parameter, and one for all of a vector. The magnetic ones have none.
---@param parameters halo.manual.Parameter[]
---@return string[][] rows
---@return string[] dispersed the names that take dispersion
---@return string[] slds
local function parameter_rows(parameters)
  local rows, dispersed, slds, vectors = {}, {}, {}, {}
  for _, p in ipairs(parameters) do
    if vectors[p.vector] then
      vectors[p.vector][1] = p.vector .. "1.." .. p.name:match "%d+$"
    elseif p.kind ~= "magnetic" then
      rows[#rows + 1] = { p.name, ("%g"):format(p.default), p.units, limits_text(p.limits), meaning(p) }
      if p.vector then vectors[p.vector] = rows[#rows] end
      if p.kind == "volume" or p.kind == "orientation" then dispersed[#dispersed + 1] = rows[#rows] end
      if p.kind == "sld" then slds[#slds + 1] = rows[#rows] end
    end
  end
  for k, row in ipairs(dispersed) do dispersed[k] = row[1] end
  for k, row in ipairs(slds) do slds[k] = row[1] end
  return rows, dispersed, slds
end

---@param about halo.manual.Model
---@return halo.manual.Page
function models.page(about)
  local blocks, modes = { title = about.name .. (about.title ~= "" and ": " .. about.title or "") }, {}
  local rows, dispersed, slds = parameter_rows(about.parameters)
  page.add(blocks, { code = about.help })
  local header = { "Parameter", "Default", "Units", "Limits", "Meaning" }
  page.add(blocks, { header = header, show_header = true, rows = rows })
  page.add(blocks, { text = dispersed[1] and "Dispersion (`NAME_pd`): " .. table.concat(dispersed, ", ") .. "." })
  page.add(blocks, { text = slds[1] and "Magnetism in 2D (`NAME_M0`, `NAME_mtheta`, `NAME_mphi`): "
    .. table.concat(slds, ", ") .. ". The beam has up_frac_i, up_frac_f, up_theta and up_phi." })
  page.add(blocks, { label = "Requires", list = about.requires })
  for k, mode in ipairs(about.radius_modes) do modes[k] = { tostring(k), mode } end
  page.add(blocks, { label = "Radii for radius_effective_mode", header = { "Mode", "Radius" }, rows = modes })
  page.add(blocks, { label = "References", list = about.references })
  return blocks
end

---@param entry halo.ModelTable
---@return string
local function group_of(entry)
  if entry.structure_factor then return "Structure factors, for FORM@STRUCTURE" end
  for _, row in ipairs(entry.parameters) do
    if row[5] == "orientation" then return "Oriented particles" end
  end
  return "Isotropic models"
end

---@return {name: string, title: string, group: string, structure_factor: boolean}[]
function models.list()
  local list, on_path = {}, require "halo.model.shelf".on_path()
  for k, name in ipairs(catalogue.names()) do
    local found, entry = pcall(catalogue.find, name)
    if not found then entry = { title = "Cannot be used: " .. tostring(entry), parameters = {} } end
    local group = on_path[name] and "Your own, on HALO_MODEL_PATH" or group_of(entry)
    list[k] = { name = name, title = entry.title or on_path[name], group = group }
    list[k].structure_factor = entry.structure_factor or false
  end
  return list
end

---@param list {name: string, title: string, group: string}[]
---@return halo.manual.Page
function models.index(list)
  local blocks, groups = { title = ("%d models"):format(#list) }, {}
  for _, model in ipairs(list) do
    groups[model.group] = groups[model.group] or {}
    table.insert(groups[model.group], { model.name, model.title })
  end
  for k, label in ipairs(check.sorted_keys(groups)) do
    blocks[k] = { label = label, header = { "Model", "Title" }, rows = groups[label] }
  end
  return blocks
end

return models
