-- Curves and measured points, with a panel of residuals below if any is a fit.
local axis = require "halo.plot.axis"
local check = require "halo.util.check"
local core = require "halo.core"
local gnuplot = require "halo.plot.gnuplot"
local layout = require "halo.util.layout"
local recast = require "halo.plot.recast"

local format = gnuplot.format

-- Okabe and Ito's colours, which the colour-blind can tell apart.
local COLOURS = { "0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "000000" }
local NAMED = {
  black = "000000", grey = "808080", gray = "808080", red = "D62728", green = "2CA02C", blue = "1F77B4",
  orange = "FF7F0E", purple = "9467BD", brown = "8C564B",
}
local MARKS, LETTERS = { 7, 5, 9, 13, 11 }, "ox+=@"
local CROWDED = 5000 -- points, beyond which error bars would only blacken the picture

---@param list halo.plot.Series[]
---@param reach fun(series: halo.plot.Series, log: boolean): number, number
---@return halo.plot.Span
local function span_of(list, reach)
  return function(log)
    local min, max = math.huge, -math.huge
    for _, series in ipairs(list) do
      local low, high = reach(series, log)
      min, max = math.min(min, low), math.max(max, high)
    end
    return min, max
  end
end

---@param list halo.plot.Series[]
---@param options halo.PlotOptions
---@return halo.plot.Axis x
---@return halo.plot.Axis y
local function axes_of(list, options)
  local quantities = list[1].axes
  for k = #list, 1, -1 do
    if list[k].axes[1].units then quantities = list[k].axes end
  end
  local x = axis.new("x", quantities[1], options, span_of(list, function(series, log)
    return core.figure_span(series.x, nil, log)
  end), 0.02)
  local y = axis.new("y", quantities[2], options, span_of(list, function(series, log)
    if series.follows and not series.spans then return math.huge, -math.huge end
    local min, max = core.figure_span(series.y, series.dy, log, series.x, x.min, x.max)
    local low, high = core.figure_span(series.fitted or series.y, nil, log, series.x, x.min, x.max)
    return math.min(min, low, series.marked and not log and 0 or low), math.max(max, high)
  end), 0.05)
  return x, y
end

---The corner with the most room for the key.
---@param list halo.plot.Series[]
---@param x halo.plot.Axis
---@param y halo.plot.Axis
---@param width number the key's share of the axes
---@return string
local function emptiest_corner(list, x, y, width)
  local best, most = "top right", 0.0
  for _, side in ipairs { { "right", 1 - width, 1 }, { "left", 0, width } } do
    local min, max = span_of(list, function(series, log)
      return core.figure_span(series.y, nil, log, series.x, axis.at(x, side[2]), axis.at(x, side[3]))
    end)(y.log)
    if min > max then return "top " .. side[1] end
    for _, room in ipairs { { "top ", 1 - axis.share(y, max) }, { "bottom ", axis.share(y, min) } } do
      if room[2] > most and most < 0.08 * (#list + 2) then best, most = room[1] .. side[1], room[2] end
    end
  end
  return best
end

---A size of font at which the longest label stays within the axes.
---@param script halo.plot.Script
---@param list halo.plot.Series[]
---@return integer
---@return number # the share of their width that the key then takes
local function key_size(script, list)
  local longest = 1
  for _, series in ipairs(list) do longest = math.max(longest, layout.width(series.label or series.fit_label or "")) end
  local size = math.max(math.min(math.floor(1.6 * (script.frame.width - 150) / longest), #list > 3 and 9 or 11), 5)
  return size, math.max(math.min((0.6 * size * longest + 40) / (script.frame.width - 85), 1), 0.4)
end

---A colour mixed with white or black. Unlike a transparent one, it stays pale where error bars crowd.
---@param colour string
---@param strength number
---@param base? integer 255, or 0 for black
---@return string # the words that paint with it
local function paint(colour, strength, base)
  base = base or 255
  return (" linecolor rgb '#%s'"):format(
    colour:gsub("..", function(hex) return ("%02X"):format((base + (tonumber(hex, 16) - base) * strength) // 1) end))
end

---@param given any
---@return string
local function colour_of(given)
  return NAMED[given] or type(given) == "string" and given:match "^#(%x%x%x%x%x%x)$"
    or core.expected(given, "a colour", 'one such as "#0072B2", or ' .. table.concat(check.sorted_keys(NAMED), ", "))
end

---@class halo.plot.Style
---@field line string the words after gnuplot's `with`
---@field fit string a line over the marks
---@field marks string
---@field bars? string
---@field below? string

---@param script halo.plot.Script
---@param k integer its place among the colours
---@param series halo.plot.Series
---@param pale? boolean its own fit is to stand out over it
---@return halo.plot.Style
local function style_of(script, k, series, pale)
  if not script.format then
    local letter, line = (k - 1) % #LETTERS + 1, "lines linetype " .. k + (series.dash or 0)
    return { line = line, fit = line, marks = ("points pointtype '%s'"):format(LETTERS:sub(letter, letter)) }
  end
  local given, count = script.look.colours or {}, #series.x
  local chosen = series.colour or given[1] and given[(k - 1) % #given + 1]
  local colour = chosen and colour_of(chosen) or COLOURS[(k - 1) % #COLOURS + 1]
  local ink, size = paint(colour, pale and 0.55 or 1), count > 300 and 0.3 or count > 60 and 0.5 or 0.7
  local line = format("lines linewidth %s dashtype %s", series.dash and 1 or 1.4,
    (series.dash or (k - 1) // #COLOURS) % 5 + 1)
  local style = { line = line .. paint(colour, 1), fit = line .. paint(colour, pale and 0.6 or 1, 0) }
  if count > CROWDED then
    style.marks = "dots" .. ink
  else
    style.marks = format("points pointtype %s pointsize %s", MARKS[(k - 1) % #MARKS + 1], size) .. ink
    style.bars = "vectors nohead linewidth 0.6" .. paint(colour, count > 100 and 0.3 or pale and 0.45 or 0.6)
    style.below = "points pointtype 10 pointsize 0.7 linewidth 0.6" .. ink
  end
  return style
end

---The clauses of `plot`, in layers from the back.
---@class halo.plot.Layers
---@field bars string[]
---@field marks string[]
---@field lines string[]

---@param script halo.plot.Script
---@param ... any columns
---@return string
local function source_of(script, ...) return script:source(core.figure_records(...)) end

---@param layers halo.plot.Layers
---@param script halo.plot.Script
---@param list halo.plot.Series[]
---@param k integer
---@param y halo.plot.Axis
local function add_clauses(layers, script, list, k, y)
  local series = list[k]
  local lone_fit = series.fitted and (not list[2] or list[2].follows or list[2].bare) or series.bare
  local style = style_of(script, series.follows or k, series, series.fitted and not lone_fit)
  local source = source_of(script, series.x, series.y, series.dy)
  local shown = y.log and "($2 > 0 ? $2 : NaN)" or "2"
  ---@param layer string[]
  ---@param from string
  ---@param value string
  ---@param with string
  ---@param label? string
  local function add(layer, from, value, with, label)
    local title = label and "title " .. script:quoted(label) .. " noenhanced" or "notitle"
    layer[#layer + 1] = format("%s using 1:%s with %s %s", from, value, with, title)
  end
  ---@param values any
  ---@param with string
  ---@param label? string
  local function add_line(values, with, label)
    for n, run in ipairs(recast.runs(series, values)) do
      add(layers.lines, source_of(script, run.x, run.y), shown, with, n == 1 and label or nil)
    end
  end
  if series.dy and style.bars and not series.bare then -- a bar that crosses 0 runs to the foot of a log axis
    local foot = format("($2 - $3 > %s ? $2 - $3 : %s)", y.min, y.min)
    add(layers.bars, source, format("%s:(0):($2 + $3 > %s ? $2 + $3 - %s : NaN)", foot, y.min, foot), style.bars)
  end
  if series.measured and y.log and style.below and not series.bare then
    add(layers.marks, source, format("($2 <= 0 ? %s : NaN)", axis.at(y, 0.02)), style.below)
  end
  if series.marked and script.format and #series.x <= 100 or #series.x == 1 then
    add(layers.marks, source, shown, style.marks)
  end
  if series.measured and not series.bare then
    add(layers.marks, source, shown, style.marks, series.label or lone_fit and "data" or nil)
  elseif not series.measured then
    add_line(series.y, series.follows and style_of(script, series.follows + 1, series).line or style.line, series.label)
  end
  if series.fitted then
    local over = lone_fit and style_of(script, k + 1, { x = series.x, axes = series.axes }).line or style.fit
    add_line(series.fitted, over, series.fit_label or lone_fit and "fit" or nil)
  end
end

---@param script halo.plot.Script
---@param list halo.plot.Series[]
---@param x halo.plot.Axis
---@param y halo.plot.Axis
local function draw_residuals(script, list, x, y)
  local segments = { script.format and "0 with lines linewidth 0.6 linecolor rgb '#888888'" or nil }
  local rivals = list[2] and list[2].bare -- of which the first is to lie on top
  for k = rivals and #list or 1, rivals and 1 or #list, rivals and -1 or 1 do
    local series, place = list[k], rivals and k + 1 or k
    segments[#segments + 1] = series.residuals
      and format("%s with %s", source_of(script, series.x, series.residuals), style_of(script, place, series).marks)
  end
  axis.set(script, "x", x)
  axis.set(script, "y", y, 3)
  script:title("", y.text)
  script:add("unset key; plot %s", table.concat(segments, ", "))
end

---@param script halo.plot.Script
---@param list halo.plot.Series[]
---@param options halo.PlotOptions
---@param title string
return function(script, list, options, title)
  list, options = recast.all(list, options)
  for _, series in ipairs(list) do core.figure_span(series.x, series.y, false) end -- it refuses unequal lengths
  local x, y = axes_of(list, options)
  local layers, spans = { bars = {}, marks = {}, lines = {} }, {}
  for k, series in ipairs(list) do
    add_clauses(layers, script, list, k, y)
    spans[#spans + 1] = series.residuals and { core.figure_span(series.residuals, nil, false, series.x, x.min, x.max) }
  end
  local clauses = layers.bars
  for _, layer in ipairs(script.format and { layers.marks, layers.lines } or { layers.lines, layers.marks }) do
    table.move(layer, 1, #layer, #clauses + 1, clauses) -- a line of text would hide the points
  end
  script:begin(369, spans[1] and 341 or 284)
  axis.set(script, "x", x)
  axis.set(script, "y", y)
  script:title(title, y.text)
  local size, width = 11, 0.4
  if script.format then size, width = key_size(script, list) end
  script:add("set key %s %s", emptiest_corner(list, x, y, width),
    script.format and format("Left reverse samplen 2 spacing 1.2 font ',%s'", size) or "")
  if not spans[1] then return script:add("plot %s", table.concat(clauses, ", ")) end
  local below = axis.residuals(spans, options.residuals)
  local height = script.frame.height
  local split = 44 + 0.24 * (height - 58)
  script:panels(function()
    script:add "unset xlabel; set format x ''"
    if script.format then
      script:margins(math.max(axis.room(y), axis.room(below), 70), 15, split + 7, title == "" and 12 or 30)
    else
      script:add "set size 1,0.62; set origin 0,0.38; set lmargin 10"
    end
    script:add("plot %s", table.concat(clauses, ", "))
    if script.format then
      script:margins(nil, nil, 44, height - split) else script:add "set size 1,0.42; set origin 0,0"
    end
    draw_residuals(script, list, x, below)
  end)
end
