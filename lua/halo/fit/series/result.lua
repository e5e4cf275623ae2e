-- The result of halo.fit_all: a table with a row for each data set, which prints, plots and saves.
local check = require "halo.util.check"
local columns = require "halo.fit.series.columns"
local core = require "halo.core"
local document = require "halo.util.document"
local fixed_values = require "halo.fit.fixed_values"
local guard = require "halo.util.guard"
local names_of = require "halo.fit.names"
local report = require "halo.util.report"

---It prints as a table, and plots its first value against the row.
---@class halo.Series
---@field model halo.Model the model that was fitted
---@field names string[] the free values, then the tied, and then the derived
---@field units table<string, string> by name
---@field rows halo.SeriesRow[]
---@field warnings string[] how many rows failed, did not converge, or have warnings; and what the reader said
local Series = {}

local MOST_PRINTED = 40 -- rows
local MOST_OF_READER = 20 -- warnings

---The `fixed` of each series, unless all of that was a function of the data set.
---@type table<halo.Series, table<string, any>>
local settings = setmetatable({}, { __mode = "k" })

---@param series any
---@return halo.Series
local function checked(series) return check.self(series, "halo.Series", "a series") end

---As plain values, which `halo fit --json` prints. The model is given by its name and `precision`.
---@return table
function Series:totable()
  local fields = check.copy(checked(self)) --[[@as table]]
  fields.model, fields.precision = self.model.name, self.model.precision
  local plain = require "halo.util.plain" (fields)
  plain.units = document.unless_empty(plain.units)
  for _, row in ipairs(plain.rows) do
    row.best, row.sigma = document.unless_empty(row.best), document.unless_empty(row.sigma)
  end
  return plain
end

---Writes the table as CSV, with ten digits; or, if the name ends in .json, as JSON with all of them.
---@param path string
---@param options? halo.SaveOptions
function Series:save(path, options)
  checked(self)
  guard.output(path, "a table", guard.overwrite(options))
  if not path:lower():find "%.json$" then return core.write_text(path, columns.csv(self)) end
  document.write(path, document.new("halo series", self:totable()))
end

---What `halo.plot` draws as one column against another, with error bars. Rows that lack either are left out.
---@param value string a column, such as "radius" or "chi2_reduced"
---@param against? string a column, such as "temperature" or "time"; "row" by default
---@return table
function Series:trend(value, against)
  local order = columns.list(checked(self))
  if against == nil then against = "row" end
  core.choose(value, "column", order)
  core.choose(against, "column", order)
  return setmetatable({}, {
    __name = "halo.Figure",
    __tostring = function() return ("%s against %s, for halo.plot"):format(value, against) end,
    __plot = function(_, script, options) require "halo.fit.series.trend" (self, script, options, value, against) end,
  })
end

---@param series halo.Series
---@param k integer
---@return string[]
local function printed_row(series, k)
  local row = series.rows[k]
  local name = row.file and row.file .. ((row.dataset or 1) > 1 and "#" .. row.dataset or "") or row.title or ""
  local line = { tostring(k), (name:gsub("%c", "?")) }
  for _, value in ipairs(series.names) do
    local best, sigma = row.best[value], row.sigma[value]
    line[#line + 1] = best and ("%s ± %s"):format(report.rounded(best, sigma)) or ""
  end
  line[#line + 1] = row.chi2 and ("%.4g"):format(row.chi2_reduced) or ""
  line[#line + 1] = row.error or not row.converged and "NOT converged" or row.warnings[1] or ""
  return line
end

local meta = { __name = "halo.Series", __index = Series }

---@param series halo.Series
---@return string
function meta.__tostring(series)
  local count, lines = #series.rows, { { "row", "data", table.unpack(series.names) } }
  table.insert(lines[1], "reduced chi2")
  for k = 1, count do
    if count <= MOST_PRINTED or k <= MOST_PRINTED // 2 or k > count - MOST_PRINTED // 2 then
      lines[#lines + 1] = printed_row(series, k)
    elseif k == MOST_PRINTED // 2 + 1 then
      lines[#lines + 1] = { "..." }
    end
  end
  local varied = {}
  for _, name in ipairs(series.names) do varied[name] = true end
  local given = series.names[1] and settings[series]
  local fixed = given and fixed_values(series.model, given, varied, nil, "") or {}
  local blocks = {
    ("%s fitted to %d data set%s"):format(series.model.name, count, count == 1 and "" or "s"),
    report.table(lines, "rl" .. ("r"):rep(#series.names + 1)),
    fixed[1] and table.concat(fixed, "\n"),
  }
  blocks[#blocks + 1] = series.warnings[1] and table.concat(series.warnings, "\n")
  return table.concat(blocks, "\n\n")
end

---@param series halo.Series
---@param script halo.plot.Script
---@param options halo.PlotOptions
function meta.__plot(series, script, options)
  local shown, headings = "chi2_reduced", select(3, columns.list(series))
  for _, name in ipairs(series.names) do -- scale and background come first, but say least
    shown = headings[name]
    if name ~= "scale" and name ~= "background" then break end
  end
  require "halo.fit.series.trend" (series, script, options, shown, "row")
end

---The reader's warnings, which open with the file's name. One that many files draw is given once.
---@param warnings string[]
---@param rows halo.SeriesRow[]
local function add_those_of_reader(warnings, rows)
  local firsts, counts = {}, {}
  for _, row in ipairs(rows) do
    for _, warning in ipairs(row.file and row.warnings or {}) do
      if warning:sub(1, #row.file) == row.file then
        local kind = warning:sub(#row.file + 1):gsub("%d+", "")
        firsts[#firsts + 1] = not counts[kind] and { warning, kind } or nil
        counts[kind] = (counts[kind] or 0) + 1
      end
    end
  end
  for k = 1, math.min(#firsts, MOST_OF_READER) do
    local more = counts[firsts[k][2]] - 1
    warnings[#warnings + 1] = firsts[k][1] .. (more > 0 and (" (and %d more like it)"):format(more) or "")
  end
end

---@param rows halo.SeriesRow[]
---@return string[]
local function warnings_of(rows)
  local warnings = {}
  for _, kind in ipairs {
    { "failed", function(row) return row.error end },
    { "did not converge", function(row) return not row.error and not row.converged end },
    { "converged with warnings", function(row) return row.converged and row.warnings[1] end },
  } do
    local found = {}
    for k, row in ipairs(rows) do found[#found + 1] = kind[2](row) and k or nil end
    if #found > 0 then
      warnings[#warnings + 1] = ("%d of %d %s: row%s %s%s"):format(#found, #rows, kind[1], #found > 1 and "s" or "",
        table.concat(found, ", ", 1, math.min(#found, 10)), #found > 10 and "..." or ".")
    end
  end
  add_those_of_reader(warnings, rows)
  return warnings
end

---@param model halo.Model
---@param names string[]
---@param rows halo.SeriesRow[]
---@param fixed? table<string, any>|function
---@return halo.Series
return function(model, names, rows, fixed)
  local units, known = {}, names_of(model).of
  for _, name in ipairs(names) do units[name] = known[name] and known[name].units or "" end
  local series = { model = model, names = names, units = units, rows = rows, warnings = warnings_of(rows) }
  if type(fixed) ~= "function" then settings[series] = check.copy(fixed or {}) end
  return setmetatable(series, meta)
end
