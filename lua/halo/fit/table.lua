-- The result of halo.fit_all: a table with a row for each data set, which prints, plots and saves.
local check = require "halo.check"
local core = require "halo.core"
local report = require "halo.report"
local spell = require "halo.spell"

---A data set that could not be read or fitted has `error`, and no values.
---@class halo.SeriesRow
---@field file? string
---@field dataset? integer its number in the file
---@field title? string
---@field run? string
---@field temperature? number in °C, if the file gave a unit
---@field time? string
---@field best table<string, number> the free and the tied values
---@field sigma table<string, number> their standard deviations
---@field chi2? number
---@field chi2_reduced? number
---@field n? integer the points that were fitted
---@field converged boolean
---@field curve? string the file that its curve was saved in
---@field warnings string[]
---@field error? string

---It prints as a table, and plots its first value against the row.
---@class halo.Series
---@field model string the model's name
---@field names string[] the free values, and then the tied
---@field units table<string, string> by name
---@field rows halo.SeriesRow[]
---@field warnings string[] how many rows failed, did not converge, or have warnings of their own
local Series = {}

local BEFORE = { "file", "dataset", "title", "run", "temperature", "time" }
local AFTER = { "chi2", "chi2_reduced", "n", "converged", "curve", "warnings", "error" }
local MOST_PRINTED = 40 -- rows

---@param series any
---@return halo.Series
local function checked(series) return check.self(series, "halo.Series", "a series") end

---@alias halo.SeriesCell fun(row: halo.SeriesRow, k: integer): any

---The columns of the table, in order, and how to read each from a row.
---@param series halo.Series
---@return string[]
---@return table<string, halo.SeriesCell>
local function columns_of(series)
  local order, cells = { "row" }, { row = function(_, k) return k end }
  for _, list in ipairs { BEFORE, AFTER } do
    for _, name in ipairs(list) do cells[name] = function(row) return row[name] end end
  end
  cells.warnings = function(row) return row.warnings[1] and table.concat(row.warnings, " ") end
  table.move(BEFORE, 1, #BEFORE, 2, order)
  for _, name in ipairs(series.names) do
    local heading = name -- a model may have a temperature of its own, or an n
    while cells[heading] or cells[heading .. "_sigma"] do heading = heading .. "_fit" end
    cells[heading] = function(row) return row.best[name] end
    cells[heading .. "_sigma"] = function(row) return row.sigma[name] end
    table.move({ heading, heading .. "_sigma" }, 1, 2, #order + 1, order)
  end
  return table.move(AFTER, 1, #AFTER, #order + 1, order), cells
end

---A spreadsheet would run text that begins like a formula, and make a number or a date of a name such as 007 or 1-2.
---An apostrophe before it prevents both.
---@param text string
---@param is_name boolean
---@return string
local function quoted(text, is_name)
  local formula = text:find "^%s*[=+%-@]" and not (not is_name and tonumber(text)) or text:find "^[\t\r]"
  local numeric = is_name and text:find "^[%s.(]*%d[%d%s.,:/%%eE()+-]*$"
  return ('"%s%s"'):format((formula or numeric) and "'" or "", (text:gsub('"', '""')))
end

---@param value any
---@param column string
---@return string
local function csv_cell(value, column)
  if value == nil or value ~= value or value == "" then return "" end
  if type(value) == "string" then return quoted(value, column == "file" or column == "title") end
  if math.type(value) == "float" then return (("%.10g"):format(value):gsub(",", ".")) end
  return tostring(value)
end

---The table as CSV, with a line of headings. Numbers have ten digits.
---@return string
function Series:csv()
  local order, cells = columns_of(checked(self))
  local lines, line = {}, {}
  for j, column in ipairs(order) do line[j] = column:find "^[%a_][%w_.]*$" and column or quoted(column, true) end
  lines[1] = table.concat(line, ",")
  for k, row in ipairs(self.rows) do
    for j, column in ipairs(order) do line[j] = csv_cell(cells[column](row, k), column) end
    lines[k + 1] = table.concat(line, ",")
  end
  return table.concat(lines, "\n") .. "\n"
end

---Writes the table as CSV or, if the name ends in .json, as JSON with every digit.
---@param path string
function Series:save(path)
  checked(self)
  local json = check.path(path):lower():find "%.json$"
  core.write_text(path, json and core.json(getmetatable(self).__json(self)) .. "\n" or self:csv())
end

local MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"

---The seconds, from some day long ago, of 2024-03-01T12:30:00 or of 01-Mar-2024 12:30.
---@param text any
---@return number?
local function seconds_of(text)
  if type(text) ~= "string" then return nil end
  local year, month, day, hour, minute, second = text:match "^(%d+)-(%w+)-(%d+)[T%s]+(%d+):(%d%d):?([%d.]*)"
  local named = month and #month == 3 and MONTHS:find(month:lower(), 1, true)
  if named then year, month, day = day, named // 4 + 1, year end
  if not tonumber(month) then return nil end
  local months = 12 * year + month - 3 -- since a March, so that a leap day ends its year
  local years = months // 12
  local days = 365 * years + years // 4 - years // 100 + years // 400 + (153 * (months % 12) + 2) // 5 + day
  return ((days * 24 + hour) * 60 + minute) * 60 + (tonumber(second) or 0)
end

---A cell's number, which may have a unit after it.
---@param value any
---@return number?
local function as_number(value)
  if type(value) == "string" then return tonumber(value:match "^%s*(%S*%d)%D*$" or "") end
  return type(value) == "number" and value or nil
end

---@param series halo.Series
---@param script halo.plot.Script
---@param options halo.PlotOptions
---@param value string
---@param against string
local function draw(series, script, options, value, against)
  local _, cells = columns_of(series)
  local sigma_of, x, y, dy = cells[value .. "_sigma"], {}, {}, {}
  local first_date
  for k, row in ipairs(series.rows) do
    local along, height = cells[against](row, k), as_number(cells[value](row, k))
    local date, sigma = seconds_of(along), sigma_of and sigma_of(row, k) or 0
    first_date = first_date or date
    local at = date and date - first_date or as_number(along)
    if at and height then x[#x + 1], y[#y + 1], dy[#dy + 1] = at, height, sigma < math.huge and sigma or 0 end
  end
  if #x == 0 then check.fail("no row has a number for both %s and %s", value, against) end
  local axes = {
    { name = against, units = first_date and "s" or series.units[against] },
    { name = value, units = series.units[value] },
  }
  require "halo.plot.curves" (script, { { axes = axes, x = x, y = y, dy = dy, measured = true } }, options,
    options.title or "")
end

---What `halo.plot` draws as one column against another, with error bars. Rows that lack either are left out.
---@param value string a column, such as "radius" or "chi2_reduced"
---@param against? string a column, such as "temperature" or "time"; "row" by default
---@return table
function Series:trend(value, against)
  local order = columns_of(checked(self))
  if against == nil then against = "row" end
  core.choose(value, "column", order)
  core.choose(against, "column", order)
  return setmetatable({}, {
    __name = "halo.Figure",
    __tostring = function() return ("%s against %s, for halo.plot"):format(value, against) end,
    __plot = function(_, script, options) draw(self, script, options, value, against) end,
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
  return table.concat({
    ("%s fitted to %d data set%s"):format(series.model, count, count == 1 and "" or "s"),
    report.table(lines, "rl" .. ("r"):rep(#series.names + 1)),
    series.warnings[1] and table.concat(series.warnings, "\n"),
  }, "\n\n")
end

---@param series halo.Series
---@param script halo.plot.Script
---@param options halo.PlotOptions
function meta.__plot(series, script, options)
  local order, shown = columns_of(series), "chi2_reduced"
  for j, name in ipairs(series.names) do -- scale and background come first, but say least
    shown = order[#BEFORE + 2 * j]
    if name ~= "scale" and name ~= "background" then break end
  end
  draw(series, script, options, shown, "row")
end

---JSON holds only UTF-8, and the name of a file may be any bytes.
---@param value any
---@return any
local function as_utf8(value)
  if type(value) == "string" then return spell.utf8(value) end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do copy[key] = as_utf8(item) end
  return copy
end

---The result as plain data, for core.json.
---@param series halo.Series
---@return table
function meta.__json(series)
  local plain = as_utf8(series)
  plain.format, plain.version, plain.written_by = "halo series", 1, "halo " .. core.version
  for _, row in ipairs(plain.rows) do
    if not row.chi2 then row.best, row.sigma = nil, nil end -- they would be written as lists
  end
  return plain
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
  return warnings
end

---@param model halo.Model
---@param names string[]
---@param rows halo.SeriesRow[]
---@return halo.Series
return function(model, names, rows)
  local units, known = {}, {}
  for _, p in ipairs(model.parameters) do known[p.name] = p.units end
  for _, name in ipairs(names) do units[name] = known[name] or "" end
  local series = { model = model.name, names = names, units = units, rows = rows, warnings = warnings_of(rows) }
  return setmetatable(series, meta)
end
