-- The pages of models, for help, `halo models` and the manual.
local catalogue = require "halo.catalogue"
local check = require "halo.check"
local page = require "halo.manual.page"

local models = {}

local MEANINGS = {
  scale = "multiplies the curve",
  background = "added last, after resolution",
  structure_factor_mode = "0: P S; 1: the beta approximation; 2: the local monodisperse one",
  radius_effective_mode = "which radius S takes; 0 is radius_effective",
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

---@param model halo.Model
---@return halo.manual.Model
local function describe(model)
  local about = { name = model.name, parameters = model.parameters, requires = {}, radius_modes = {}, references = {} }
  local built_in, rows, titles, helps = {}, {}, {}, {}
  for _, name in ipairs(catalogue.names()) do built_in[name] = true end
  for name in model.name:gmatch "[%w_./]+" do
    local entry = built_in[name] and catalogue.find(name) or { parameters = {} }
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
    p.description = row[6] or p.description or MEANINGS[p.name] or MEANINGS[p.name:match "_(.*)"] or ""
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
  local parts = { p.description }
  for k, choice in ipairs(p.choices or {}) do parts[k + 1] = ("%d: %s"):format(k - 1, choice) end
  parts[#parts + 1] = p.control and p.control .. " counts those in use"
  return table.concat(parts, "; ")
end

---A row for each parameter, and one for all of a vector.
---@param parameters halo.manual.Parameter[]
---@return string[][] rows
---@return string[] dispersed the names that take dispersion
local function parameter_rows(parameters)
  local rows, dispersed, vectors = {}, {}, {}
  for _, p in ipairs(parameters) do
    if vectors[p.vector] then
      vectors[p.vector][1] = p.vector .. "1.." .. p.name:match "%d+$"
    else
      rows[#rows + 1] = { p.name, ("%g"):format(p.default), p.units, limits_text(p.limits), meaning(p) }
      if p.vector then vectors[p.vector] = rows[#rows] end
      if p.kind == "volume" or p.kind == "orientation" then dispersed[#dispersed + 1] = rows[#rows] end
    end
  end
  for k, row in ipairs(dispersed) do dispersed[k] = row[1] end
  return rows, dispersed
end

---@param about halo.manual.Model
---@return halo.manual.Page
function models.page(about)
  local blocks, modes = { title = about.name .. (about.title ~= "" and ": " .. about.title or "") }, {}
  local rows, dispersed = parameter_rows(about.parameters)
  page.add(blocks, { code = about.help })
  local header = { "Parameter", "Default", "Units", "Limits", "Meaning" }
  page.add(blocks, { header = header, show_header = true, rows = rows })
  page.add(blocks, { text = dispersed[1] and "Dispersion (`NAME_pd`): " .. table.concat(dispersed, ", ") .. "." })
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
  local list = {}
  for k, name in ipairs(catalogue.names()) do
    local entry = catalogue.find(name)
    list[k] = { name = name, title = entry.title, group = group_of(entry) }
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
