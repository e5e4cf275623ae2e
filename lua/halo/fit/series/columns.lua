-- A series as a table of named columns.
local csv = require "halo.fit.csv"

local columns = {}

local BEFORE = { "file", "dataset", "title", "run", "temperature", "time" }
local AFTER = { "chi2", "chi2_reduced", "n", "converged", "curve", "warnings", "error" }

---@alias halo.SeriesCell fun(row: halo.SeriesRow, k: integer): any

---The columns of the table, in order, and how to read each from a row.
---@param series halo.Series
---@return string[]
---@return table<string, halo.SeriesCell>
---@return table<string, string> # the column of each free or tied value
function columns.list(series)
  local order, cells, headings = { "row" }, { row = function(_, k) return k end }, {}
  for _, list in ipairs { BEFORE, AFTER } do
    for _, name in ipairs(list) do cells[name] = function(row) return row[name] end end
  end
  cells.warnings = function(row) return row.warnings[1] and table.concat(row.warnings, " ") end
  table.move(BEFORE, 1, #BEFORE, 2, order)
  for _, name in ipairs(series.names) do
    local heading = name -- a model may have a temperature of its own, or an n
    while cells[heading] or cells[heading .. "_sigma"] do heading = heading .. "_fit" end
    headings[name], cells[heading] = heading, function(row) return row.best[name] end
    cells[heading .. "_sigma"] = function(row) return row.sigma[name] end
    table.move({ heading, heading .. "_sigma" }, 1, 2, #order + 1, order)
  end
  table.move(AFTER, 1, #AFTER, #order + 1, order)
  local keys = {}
  for _, row in ipairs(series.rows) do
    for key in pairs(row.meta or {}) do keys[key] = true end
  end
  for _, key in ipairs(require "halo.util.check".sorted_keys(keys)) do
    local heading = key
    while cells[heading] do heading = heading .. "_meta" end
    order[#order + 1], cells[heading] = heading, function(row) return row.meta and row.meta[key] end
  end
  return order, cells, headings
end

---@param series halo.Series
---@return string
function columns.csv(series)
  local order, cells = columns.list(series)
  local lines, line = { csv.heading(order) }, {}
  for k, row in ipairs(series.rows) do
    for j, column in ipairs(order) do
      line[j] = csv.cell(cells[column](row, k), column == "file" or column == "title")
    end
    lines[k + 1] = table.concat(line, ",") .. "\n"
  end
  return table.concat(lines)
end

return columns
