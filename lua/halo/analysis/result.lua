-- What the results of model-free analysis share: they print, plot and save.
local check = require "halo.util.check"
local core = require "halo.core"
local document = require "halo.util.document"
local guard = require "halo.util.guard"
local report = require "halo.util.report"
local spell = require "halo.util.spell"

local result = {}

---A result that needs no model. It prints, and `halo.plot` draws it.
---@class halo.Analysis
---@field warnings string[] sentences on what to distrust
---@field sigma table<string, number> one standard deviation of each value that was not held
local Analysis = {}

---One that was made from a measured curve.
---@class halo.CurveAnalysis: halo.Analysis
---@field data halo.Data the rows that were used
---@field n integer how many
---@field qmin number their range
---@field qmax number
---@field background number as held or fitted
---@field curve? halo.Buffer the fit at those rows, with their resolution
---@field residuals? halo.Buffer (curve - I)/dI
---@field chi2? number the sum of their squares
---@field chi2_reduced? number over the degrees of freedom

---@class halo.analysis.Kind
---@field class string
---@field name string as the function is called
---@field title string
---@field values [string, string][] the name and units of each number that is shown
---@field columns fun(found: table): [string, halo.Buffer][] a heading and the values of each column that is saved
---@field series fun(found: table): halo.plot.Series

---@type table<table, halo.analysis.Kind>
local kinds = {}

---@param found any
---@return halo.analysis.Kind
function result.kind_of(found)
  return kinds[debug.getmetatable(found) or false]
    or core.expected(found, "the result", "one of an analysis, with a colon before the method")
end

---As plain values, which `--json` prints: all but the data.
---@return table
function Analysis:totable()
  local kind, fields = result.kind_of(self), check.copy(self) --[[@as table]]
  fields.analysis, fields.q, fields.data = kind.name, fields.data and fields.data.q, nil
  fields.sigma = document.unless_empty(fields.sigma)
  return require "halo.util.plain" (fields)
end

---@param found table
---@param separator string
---@return string
local function as_columns(found, separator)
  local kind = result.kind_of(found)
  local lines, headings, lists = { "# halo analysis 1: " .. kind.name }, {}, {}
  for _, value in ipairs(kind.values) do
    local name, sigma = value[1], found.sigma[value[1]]
    lines[#lines + 1] = found[name] and ("# %s: %s%s %s"):format(name, spell.lua(found[name]),
      sigma and " +- " .. spell.lua(sigma) or "", value[2]):gsub(" $", "")
  end
  for k, column in ipairs(kind.columns(found)) do headings[k], lists[k] = column[1], column[2]:totable() end
  lines[#lines + 1] = (separator == "," and "" or "# ") .. table.concat(headings, separator)
  for row = 1, #lists[1] do
    local cells = {}
    for k, list in ipairs(lists) do cells[k] = spell.lua(list[row]) end
    lines[#lines + 1] = table.concat(cells, separator)
  end
  return table.concat(lines, "\n") .. "\n"
end

---Writes all of `totable` if the name ends in .json; or the values and the main curve, as .csv, .txt or .dat.
---@param path string
---@param options? halo.SaveOptions
function Analysis:save(path, options)
  result.kind_of(self)
  local extension = check.path(path):lower():match "%.(%a+)$"
  local separator = ({ csv = ",", txt = "\t", dat = "\t", json = "" })[extension]
  if not separator then core.expected(path, "the path", "a name that ends in .json, .csv, .txt or .dat") end
  guard.output(path, "an analysis", guard.overwrite(options))
  if extension == "json" then return document.write(path, document.new("halo analysis", self:totable())) end
  core.write_text(path, as_columns(self, separator))
end

---@param found table
---@return string
local function describe(found)
  local kind, lines = result.kind_of(found), {}
  for _, value in ipairs(kind.values) do
    local number, sigma = found[value[1]], found.sigma[value[1]]
    local shown = { number and ("%.5g"):format(number), "" }
    if sigma then shown = { report.rounded(number, sigma) } end
    lines[#lines + 1] = number and { value[1], shown[1], sigma and "±" or "", shown[2], value[2] }
  end
  local title = kind.title .. (found.formula and " of " .. found.formula or "")
    .. (found.n and (" from %d points, q = %.3g to %.3g"):format(found.n, found.qmin, found.qmax) or "")
    .. (found.chi2 and (": reduced chi2 %.3g"):format(found.chi2_reduced) or "")
  local blocks = { title, report.table(lines, "lrlll"), found.warnings[1] and table.concat(found.warnings, "\n") }
  return table.concat(blocks, "\n\n")
end

---@param found table
---@param script halo.plot.Script
---@param options halo.PlotOptions
local function draw(found, script, options)
  local kind = result.kind_of(found)
  require "halo.plot.curves" (script, { kind.series(found) }, options, options.title or kind.title)
end

---@param kind halo.analysis.Kind
---@return table # the metatable of such results
function result.define(kind)
  local meta = { __name = kind.class, __index = Analysis, __tostring = describe, __plot = draw }
  kinds[meta] = kind
  return meta
end

---@param found {warnings: string[]}
---@param format string
---@param ... any
function result.warn(found, format, ...) table.insert(found.warnings, format:format(...)) end

---Completes what the core found in those rows of the data.
---@param found table
---@param used halo.Data
---@param given halo.Data
---@return table
function result.of_rows(found, used, given)
  found.data = require "halo.analysis.rows".within(used, found.qmin, found.qmax)
  found.n, found.warnings = #found.data, check.copy(given.warnings)
  local freedom = found.freedom and math.max(found.freedom, 1)
  found.chi2, found.chi2_reduced, found.freedom = freedom and found.chi2, freedom and found.chi2 / freedom, nil
  if freedom and core.chi2_chance(found.chi2, freedom) < 0.001 then
    result.warn(found, "The reduced chi2 is %.3g, which is too high for chance: the curve does not follow the "
      .. "method's assumptions over this range, or dI is too small.", found.chi2_reduced)
  end
  return found
end

---The data and the fit, as columns.
---@param found halo.CurveAnalysis
---@return [string, halo.Buffer][]
function result.fit_columns(found)
  local data = found.data
  return { { "q (1/A)", data.q }, { "I (1/cm)", data.I }, { "dI (1/cm)", data.dI }, { "fit (1/cm)", found.curve } }
end

---The same, to plot.
---@param found halo.CurveAnalysis
---@return halo.plot.Series
function result.fit_series(found)
  local series = require "halo.plot.gather" (found.data)[1]
  series.fitted, series.residuals = found.curve, found.residuals
  return series
end

return result
