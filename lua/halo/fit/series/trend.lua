-- The figure of one column of a series against another.
local check = require "halo.util.check"
local columns = require "halo.fit.series.columns"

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
  if type(value) == "string" then
    return tonumber(value:match "^%s*(%S*%d)%D*$" or value:match "^%s*(%S+)%s+%a" or "")
  end
  return type(value) == "number" and value or nil
end

---@param series halo.Series
---@param script halo.plot.Script
---@param options halo.PlotOptions
---@param value string
---@param against string
return function(series, script, options, value, against)
  local _, cells = columns.list(series)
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
    { name = against, units = first_date and "s" or series.units[against], whole = against == "row" },
    { name = value, units = series.units[value] },
  }
  require "halo.plot.curves" (script, { { axes = axes, x = x, y = y, dy = dy, measured = true } }, options,
    options.title or "")
end
