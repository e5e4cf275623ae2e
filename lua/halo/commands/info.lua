-- halo info FILE...: what a file holds, and what its curve says with no model.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local curves = require "halo.commands.curves"
local halo = require "halo"
local result = require "halo.analysis.result"

-- Each method, and the values of it that go in a table, with their headings there.
local METHODS = {
  { "guinier", rg = "rg", I0 = "I0" },
  { "pair_distribution", dmax = "dmax", rg = "rg_pr", I0 = "I0_pr" },
  { "porod", power = "power", background = "background" },
  { "invariant", invariant = "invariant", porod_volume = "porod_volume" },
  { "kratky" },
}

---@param data halo.Data
---@return table
local function contents(data)
  local axis, about = data.q or data.xi, { kind = data.kind, title = data.title, points = #data, columns = {} }
  for _, name in ipairs(core.data_columns) do
    about.columns[#about.columns + 1] = check.class_of(data[name]) == "halo.Buffer" and name or nil
  end
  about.meta, about.shape, about.file = next(data.meta) and data.meta, data.shape, data.file
  about.range = axis and { core.figure_span(axis, nil, false) }
  return about
end

local Summary = {}
local meta = { __index = Summary }

---@return table
function Summary:totable()
  local fields = contents(self.data)
  for name, found in pairs(self.found) do fields[name] = found:totable() end
  fields.warnings, fields.lacking = self.warnings, next(self.lacking) and self.lacking
  return fields
end

---@param summary table
---@return string
function meta.__tostring(summary)
  local about, lines = contents(summary.data), { tostring(summary.data) }
  lines[2] = "  columns: " .. table.concat(about.columns, ", ")
  for _, name in ipairs(check.sorted_keys(about.meta or {})) do
    lines[#lines + 1] = ("  %s: %s"):format(name, about.meta[name]):gsub("%c", " ")
  end
  local blocks = { table.concat(lines, "\n") }
  for _, method in ipairs(METHODS) do
    local name = method[1]
    blocks[#blocks + 1] = name ~= "kratky" and (summary.found[name] and tostring(summary.found[name]):gsub("\n\n", "\n")
      or summary.lacking[name] and ("No %s: %s."):format(name:gsub("_", " "), summary.lacking[name])) or nil
  end
  return table.concat(blocks, "\n\n")
end

---@param summary table
---@param script halo.plot.Script
---@param options halo.PlotOptions
function meta.__plot(summary, script, options)
  local panels = { { require "halo.plot.gather" (summary.data), summary.data.title } }
  if panels[1][1][1].z then return require "halo.plot.maps" (script, panels[1][1], options, panels[1][2]) end
  for _, name in ipairs { "guinier", "kratky", "porod", "pair_distribution" } do
    local found = summary.found[name]
    local series = found and result.kind_of(found).series(found)
    if series then series.residuals, panels[#panels + 1] = nil, { { series }, result.kind_of(found).title } end
  end
  script:page(#panels, function(k) require "halo.plot.curves" (script, panels[k][1], options, panels[k][2]) end)
end

---A method that does not apply leaves its reason.
---@param data halo.Data
---@param options halo.AnalysisOptions
---@return table
local function summarise(data, options)
  local summary = { data = data, found = {}, lacking = {}, values = {}, sigma = {}, n = #data, warnings = {} }
  ---@type table<string, true>
  local said = {}
  for k, warning in ipairs(data.warnings) do summary.warnings[k], said[warning] = warning, true end
  for _, method in ipairs(METHODS) do
    local name = method[1]
    local done, found = core.try(halo[name] --[[@as function]], data, options)
    local why = not done and blame.reason(found)
    summary.found[name], summary.lacking[name] = done and found or nil, why and not said[why] and why or nil
    said[why or ""] = true
    for _, value in ipairs { "rg", "I0", "dmax", "power", "background", "invariant", "porod_volume" } do
      local heading = method[value]
      summary.values[#summary.values + 1] = heading and { heading }
      if done and heading then summary[heading], summary.sigma[heading] = found[value], found.sigma[value] end
    end
    for _, warning in ipairs(done and found.warnings or {}) do
      summary.warnings[#summary.warnings + 1] = not said[warning] and name:gsub("_", " ") .. ": " .. warning or nil
      said[warning] = true
    end
    if done then found.warnings = {} end
  end
  return setmetatable(summary, meta)
end

---@type halo.Command
return {
  summary = "Tell what a file holds, and what its curve says with no model. Several give a table.",
  draws = true,
  declare = function(parser)
    parser:argument("files", "Data files, where FILE#2 is a file's second data set."):args "+"
    curves.declare(parser)
  end,
  run = function(args) return curves.run(args, function(data) return summarise(data, curves.options(args)) end) end,
}
