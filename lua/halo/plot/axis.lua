-- An axis: its scale, range, ticks and label.
local check = require "halo.util.check"
local gnuplot = require "halo.plot.gnuplot"

local axis = {}

local DECADES = 16 -- of a log axis at most, unless its range is given: a Gaussian falls for hundreds

---@class halo.plot.Axis
---@field min number
---@field max number
---@field log boolean
---@field whole? boolean
---@field text string the label
---@field markup? string the same as enhanced text

---The least and greatest value that an axis must show; the first is the greater if there are none.
---@alias halo.plot.Span fun(log: boolean): number, number

---"1e-6/Ang^2" gives "10^{−6} Å^{−2}".
---@param units string
---@return string?
local function units_markup(units)
  if units:find "[^%w/^ -]" then return nil end
  local segments = {}
  for slash, unit, power in units:gsub("Ang", "Å"):gmatch "(/?)([^/^ ]+)%^?(%d*)" do
    power = slash == "/" and "−" .. (power == "" and "1" or power) or power
    if unit:find "^1e" then unit, power = "10", unit:sub(3):gsub("-", "−") end
    if unit ~= "1" then segments[#segments + 1] = power == "" and unit or ("%s^{%s}"):format(unit, power) end
  end
  return table.concat(segments, " ")
end

---@param quantity halo.plot.Quantity
---@return string text
---@return string? markup
local function label_of(quantity)
  local units = quantity.units or ""
  if units == "" then return quantity.name, quantity.symbol end
  local symbol = quantity.symbol or quantity.name:find "^[%w_ ]*$" and quantity.name:gsub("_", "\\_")
  local markup = symbol and units_markup(units)
  return ("%s (%s)"):format(quantity.name, (units:gsub("Ang", "Å"))),
    markup and ("%s (%s)"):format(symbol, markup)
end

---@param range table
---@param name string
---@param log boolean
---@return number
---@return number
local function given_range(range, name, log)
  local min, max = check.number(range[1], name .. "[1]"), check.number(range[2], name .. "[2]")
  if min >= max or log and min <= 0 then
    check.fail("%s is {%g, %g}; expected two numbers that rise%s", name, min, max,
      log and ", above 0 on a log axis" or "")
  end
  return min + 0.0, max + 0.0
end

---@param min number
---@param max number
---@param log boolean
---@param margin number a share of the range, added at each end
---@return number
---@return number
local function widened(min, max, log, margin)
  local flat = max - min <= 1e-12 * math.abs(max)
  if log then
    min = math.max(min, max / 10 ^ DECADES)
    local factor = flat and 2 or math.exp((math.log(max) - math.log(min)) * margin)
    return min / factor, max * factor
  end
  local step = flat and (max == 0 and 1 or math.abs(max) / 10) or (max - min) * margin
  return min - step, max + step
end

---@param name "x"|"y"|"z"
---@param quantity halo.plot.Quantity
---@param options table
---@param span halo.plot.Span
---@param margin number
---@return halo.plot.Axis
function axis.new(name, quantity, options, span, margin)
  local log, range = options[name .. "log"], options[name .. "range"]
  if log == nil then log = quantity.log and not (range and check.number(range[1], name .. "range[1]") <= 0) or false end
  local min, max = span(log)
  if min > max and log and options[name .. "log"] == nil and not range then -- nothing is above 0
    log, min, max = false, span(false)
  end
  if range then
    min, max = given_range(range, name .. "range", log)
  elseif min > max then
    check.fail("there is nothing to plot: no %s in range is %s", name, log and "above 0, on a log axis" or "finite")
  else
    min, max = widened(min, max, log, margin)
  end
  if not (max - min < math.huge and (min > 0 or not log)) then
    check.fail("%s reaches the limits of a double; expected a %srange within them", name, name)
  end
  local text, markup = label_of(quantity)
  if options[name .. "label"] then text, markup = options[name .. "label"], nil end
  return { min = min, max = max, log = log, whole = quantity.whole, text = text, markup = markup }
end

local RESIDUALS = { sigma = "(fit − data) / σ", relative = "fit / data − 1", difference = "fit − data" }

---An axis for the residuals of fits, with 0 in its middle.
---@param spans [number, number][] the least and greatest of each
---@param kind? string|boolean
---@return halo.plot.Axis
function axis.residuals(spans, kind)
  local text = RESIDUALS[kind] or RESIDUALS.sigma
  local reach = text == RESIDUALS.sigma and 3.0 or 1e-300
  for _, span in ipairs(spans) do reach = math.max(reach, -span[1], span[2]) end
  return { min = -1.1 * reach, max = 1.1 * reach, log = false, text = text }
end

---The value at a share of the way along an axis.
---@param a halo.plot.Axis
---@param share number
---@return number
function axis.at(a, share) return a.log and a.min ^ (1 - share) * a.max ^ share or a.min + share * (a.max - a.min) end

---The share of the way along an axis at which a value lies.
---@param a halo.plot.Axis
---@param value number
---@return number
function axis.share(a, value)
  return a.log and math.log(value / a.min) / math.log(a.max / a.min) or (value - a.min) / (a.max - a.min)
end

---Ticks for a log axis too short for its decades to label it.
---@param a halo.plot.Axis
---@return string
local function short_log_ticks(a)
  local ticks = {}
  for power = math.floor(math.log(a.min, 10)), math.floor(math.log(a.max, 10)) do
    for digit = 1, 9 do
      local value = digit * 10.0 ^ power
      local major = digit == 1 or digit == 2 or digit == 5
      ticks[#ticks + 1] = gnuplot.format(major and "%s" or "'' %s 1", value)
    end
  end
  return "(" .. table.concat(ticks, ", ") .. ")"
end

---A step of 1, 2 or 5 that gives about `count` ticks.
---@param length number
---@param count number
---@return number
local function round_step(length, count)
  local power = 10.0 ^ math.floor(math.log(length / count, 10))
  local ratio = length / count / power
  return power * (ratio < 1.5 and 1 or ratio < 3.5 and 2 or ratio < 7.5 and 5 or 10)
end

---The points that a y axis needs for its numbers and its label.
---@param a halo.plot.Axis
---@return number
function axis.room(a)
  if a.log and a.max / a.min > 30 then return 66 end
  local most, step = math.max(-a.min, a.max), a.log and a.min or round_step(a.max - a.min, 5)
  if most >= 1e6 or most < 1e-3 then return 96 end
  local digits = math.max(math.floor(math.log(most, 10)), 0) + 1 + math.max(0.5 - math.floor(math.log(step, 10)), 0)
  return math.max(42 + 7.5 * (digits + (a.min < 0 and 1 or 0)), 60)
end

---Sets one of gnuplot's axes.
---@param script halo.plot.Script
---@param name "x"|"y"|"cb"
---@param a halo.plot.Axis
---@param ticks? number about how many
function axis.set(script, name, a, ticks)
  local ratio = a.log and a.max / a.min or 1
  script:add("unset logscale %s; set %srange [%s:%s]", name, name, a.min, a.max)
  if a.log then script:add("set logscale %s", name) end
  if ratio > 30 then
    script:add("set %stics autofreq; set format %s '%s'", name, name, script.format and "10^{%T}" or "%g")
  elseif ratio > 5 then
    script:add("set %stics %s; set format %s '%%h'", name, short_log_ticks(a), name)
  else
    local step = math.max(round_step(a.max - a.min, ticks or 5), a.whole and 1 or 0)
    local digits = math.max(math.ceil(math.log(math.max(-a.min, a.max) / step, 10)) + 1, 6)
    script:add("set %stics nologscale %s; set format %s '%%.%sh'", name, step, name, digits)
  end
  if script.format then
    script:add("set %slabel %s %s offset %s,0", name, script:quoted(a.markup or a.text),
      a.markup and "enhanced" or "noenhanced", name == "cb" and 1.2 or 0)
  elseif name == "x" then -- text cannot turn on its side, so the other labels belong in the title
    script:add("set xlabel %s", script:quoted(a.text))
  end
end

return axis
