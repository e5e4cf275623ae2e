-- Curves and measured points, with a panel of residuals below if any is a fit.
local axis = require "halo.plot.axis"
local core = require "halo.core"
local gnuplot = require "halo.plot.gnuplot"

local format = gnuplot.format

-- Okabe and Ito's colours, which the colour-blind can tell apart.
local COLOURS = { "0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "000000" }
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
---@return string
local function emptiest_corner(list, x, y)
  local best, most = "top right", 0.0
  for _, side in ipairs { { "right", 0.6, 1 }, { "left", 0, 0.4 } } do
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

---A colour thinned with white. Unlike a transparent one, it stays pale where error bars crowd.
---@param colour string
---@param strength number
---@return string
local function tint(colour, strength)
  return (colour:gsub("..", function(hex) return ("%02X"):format(255 - (255 - tonumber(hex, 16)) * strength // 1) end))
end

---How the `k`th series looks, as the words after gnuplot's `with`.
---@param script halo.plot.Script
---@param k integer
---@param count integer its points
---@return {line: string, marks: string, bars: string?, below: string?}
local function style_of(script, k, count)
  if not script.format then
    local letter = (k - 1) % #LETTERS + 1
    return { line = "lines linetype " .. k, marks = ("points pointtype '%s'"):format(LETTERS:sub(letter, letter)) }
  end
  local colour = COLOURS[(k - 1) % #COLOURS + 1]
  local paint, size = (" linecolor rgb '#%s'"):format(colour), count > 300 and 0.3 or count > 60 and 0.5 or 0.7
  local style = { line = format("lines linewidth 1.4 dashtype %s", (k - 1) // #COLOURS % 5 + 1) .. paint }
  if count > CROWDED then
    style.marks = "dots" .. paint
  else
    style.marks = format("points pointtype %s pointsize %s", MARKS[(k - 1) % #MARKS + 1], size) .. paint
    style.bars = ("vectors nohead linewidth 0.6 linecolor rgb '#%s'"):format(tint(colour, count > 100 and 0.3 or 0.6))
    style.below = "points pointtype 10 pointsize 0.7 linewidth 0.6" .. paint
  end
  return style
end

---Adds the clauses of `plot` for one series, whose source has the columns x, y, dy, fitted and residuals.
---@param segments string[]
---@param script halo.plot.Script
---@param list halo.plot.Series[]
---@param k integer
---@param source string
---@param y halo.plot.Axis
local function add_clauses(segments, script, list, k, source, y)
  local series = list[k]
  local style = style_of(script, k, #series.x)
  ---@param value string
  ---@param with string
  ---@param label? string
  local function add(value, with, label)
    local title = label and "title " .. script:quoted(label) .. " noenhanced" or "notitle"
    segments[#segments + 1] = format("%s using 1:%s with %s %s", source, value, with, title)
  end
  local function send_behind() table.insert(segments, 1, table.remove(segments)) end
  ---@param column string
  ---@return string
  local function shown(column) return format(y.log and "(%s > 0 ? %s : NaN)" or "(%s)", column, column) end
  if series.dy and style.bars then -- a bar that crosses 0 runs to the foot of a log axis
    local foot = format("($2 - $3 > %s ? $2 - $3 : %s)", y.min, y.min)
    add(format("%s:(0):($2 + $3 > %s ? $2 + $3 - %s : NaN)", foot, y.min, foot), style.bars)
    send_behind()
  end
  if series.measured and y.log and style.below then
    add(format("($2 <= 0 ? %s : NaN)", axis.at(y, 0.02)), style.below)
  end
  if series.marked and script.format and #series.x <= 100 or #series.x == 1 then add(shown "$2", style.marks) end
  local lone_fit = series.fitted and #list == 1
  add(shown "$2", series.measured and style.marks or style.line, series.label or lone_fit and "data" or nil)
  if series.fitted then
    add(shown "$4", lone_fit and style_of(script, 2, 0).line or style.line, lone_fit and "fit" or nil)
    if not script.format then send_behind() end -- a line of text would hide the points
  end
end

---@param script halo.plot.Script
---@param list halo.plot.Series[]
---@param sources string[]
---@param x halo.plot.Axis
local function draw_residuals(script, list, sources, x)
  local segments, spans = { script.format and "0 with lines linewidth 0.6 linecolor rgb '#888888'" or nil }, {}
  for k, series in ipairs(list) do
    if series.residuals then
      spans[#spans + 1] = { core.figure_span(series.residuals, nil, false, series.x, x.min, x.max) }
      segments[#segments + 1] = format("%s using 1:5 with %s", sources[k], style_of(script, k, #series.x).marks)
    end
  end
  local y = axis.residuals(spans)
  axis.set(script, "x", x)
  axis.set(script, "y", y, 3)
  script:title("", y.text)
  script:add(script.format and "set tmargin at screen 0.33; set bmargin at screen 0.13"
    or "set size 1,0.42; set origin 0,0")
  script:add("unset key; plot %s", table.concat(segments, ", "))
end

---@param script halo.plot.Script
---@param list halo.plot.Series[]
---@param options halo.PlotOptions
---@param title string
return function(script, list, options, title)
  local sources, segments, fits = {}, {}, false
  for k, series in ipairs(list) do
    local bytes, columns = core.figure_records(series.x, series.y, series.dy, series.fitted, series.residuals)
    sources[k], fits = script:source(bytes, "record=" .. #bytes // (8 * columns), columns), fits or series.residuals
  end
  local x, y = axes_of(list, options)
  for k = 1, #list do add_clauses(segments, script, list, k, sources[k], y) end
  script:begin(369, fits and 341 or 284)
  axis.set(script, "x", x)
  axis.set(script, "y", y)
  script:title(title, y.text)
  script:add("set key %s %s", emptiest_corner(list, x, y), script.format and "Left reverse samplen 2 spacing 1.2" or "")
  if fits then
    script:add "set multiplot; unset xlabel; set format x ''"
    script:add(script.format and "set lmargin at screen 0.19; set rmargin at screen 0.96; set bmargin at screen 0.35"
      or "set size 1,0.62; set origin 0,0.38; set lmargin 10")
  end
  script:add("plot %s", table.concat(segments, ", "))
  if fits then
    draw_residuals(script, list, sources, x)
    script:add "unset multiplot"
  end
end
