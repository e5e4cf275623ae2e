-- halo models [NAME]
local catalogue = require "halo.catalogue"
local report = require "halo.report"

local meanings = {
  scale = "multiplies the curve; without a structure factor, the volume fraction",
  background = "added last, after resolution",
  structure_factor_mode = "0: P S; 1: the beta approximation",
  radius_effective_mode = "which radius S takes; 0 is radius_effective",
}

---@return table
---@return fun(): string
local function list_all()
  local list, rows = {}, {}
  for k, name in ipairs(catalogue.names()) do
    local entry = catalogue.find(name)
    list[k] = { name = name, title = entry.title, structure_factor = entry.structure_factor or false }
    rows[k] = { name, entry.title }
  end
  return list, function() return report.table(rows, "ll") end
end

---@param about table
---@return string
local function describe(about)
  local rows = { { "parameter", "default", "units", "limits", "kind", "" } }
  for k, p in ipairs(about.parameters) do
    rows[k + 1] = {
      p.name, ("%g"):format(p.default), p.units, ("%g to %g"):format(p.limits[1], p.limits[2]), p.kind, p.description,
    }
  end
  local blocks = { about.name .. ": " .. about.title, about.help, report.table(rows, "lrllll") }
  if #about.radius_modes > 0 then
    local modes = { "Effective radii, for radius_effective_mode:" }
    for k, mode in ipairs(about.radius_modes) do modes[k + 1] = ("  %d  %s"):format(k, mode) end
    blocks[#blocks + 1] = table.concat(modes, "\n")
  end
  blocks[#blocks + 1] = "References:\n  " .. table.concat(about.references, "\n  ")
  return table.concat(blocks, "\n\n")
end

---@param expression string
---@return table
---@return fun(): string
local function show(expression)
  local model <close> = catalogue.model(expression)
  local about, titles, helps, descriptions = { name = model.name, references = {} }, {}, {}, {}
  for name in model.name:gmatch "[^@]+" do
    local entry = catalogue.find(name)
    titles[#titles + 1], helps[#helps + 1] = entry.title, entry.help
    about.radius_modes = about.radius_modes or entry.radius_modes or {}
    table.move(entry.references, 1, #entry.references, #about.references + 1, about.references)
    for _, row in ipairs(entry.parameters) do descriptions[row[1]] = row[6] end
  end
  about.title, about.help, about.parameters = table.concat(titles, ". "), table.concat(helps, "\n"), {}
  for k, p in ipairs(model.parameters) do
    about.parameters[k] = p
    about.parameters[k].description = descriptions[p.name] or meanings[p.name]
  end
  return about, function() return describe(about) end
end

---@type halo.Command
return {
  summary = "List the models, or describe one.",
  declare = function(parser) parser:argument("name", "A model, or FORM@STRUCTURE."):args "?" end,
  run = function(args)
    if args.name then return show(args.name) end
    return list_all()
  end,
}
