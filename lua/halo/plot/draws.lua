-- A posterior's two figures: the corner plot, and the walkers' traces.
local axis = require "halo.plot.axis"
local check = require "halo.util.check"
local core = require "halo.core"
local gnuplot = require "halo.plot.gnuplot"
local layout = require "halo.util.layout"

local format = gnuplot.format

local draws = {}

local MOST_VALUES, BINS, DOTS = 16, 40, 1500
local TRACED = { "0072B2", "D55E00", "009E73", "CC79A7" } -- walkers, in colour over the rest
local OF_FIGURE = check.set_of "file title overwrite width height font font_size"
local INK, PALE = "linecolor rgb '#0072B2'", "linecolor rgb '#B3D5E8'"

---@class halo.plot.Value
---@field name string
---@field column halo.Buffer
---@field axis halo.plot.Axis

---@param posterior halo.Posterior
---@param names string[]
---@param options halo.PlotOptions
---@param outside number the share of the draws that an axis may leave out at each end
---@return halo.plot.Value[]
local function values_of(posterior, names, options, outside)
  for _, name in ipairs(check.sorted_keys(options)) do
    if not OF_FIGURE[name] then
      check.fail("%s is given for a plot with an axis for each value; expected only file and title, a size or a font",
        name)
    end
  end
  if #names > MOST_VALUES then
    check.fail("there are %d values to plot; expected at most %d, as a list given to posterior:corner or :traces",
      #names, MOST_VALUES)
  end
  local values = {}
  for k, name in ipairs(names) do
    local column = posterior:column(name)
    local function span() return core.draws_quantiles(column, outside, 1 - outside) end
    local quantity = { name = name, units = posterior.units[name] }
    values[k] = { name = name, column = column, axis = axis.new("x", quantity, {}, span, 0.05) }
  end
  return values
end

---Starts a picture of several panels, and returns what places each, in a grid that fills the figure. Sizes are in
---points.
---@param script halo.plot.Script
---@param grid table<string, number> panels `across` and `down`, their `width`, `height` and `gap`; `left` and `bottom`
---@param title? string
---@return fun(column: integer, row: integer)
local function begin_panels(script, grid, title)
  local top = title and 28 or 8
  script:begin(grid.left + grid.across * grid.width + 14, grid.bottom + grid.down * grid.height + top)
  script:add("set multiplot title %s noenhanced", script:quoted(title or ""))
  script:add "set tics nomirror out scale 0.5 font ',9'"
  local frame = script.frame
  local width, height = (frame.width - grid.left - 14) / grid.across, (frame.height - grid.bottom - top) / grid.down
  return function(column, row)
    script:margins(grid.left + (column - 1) * width, 14 + (grid.across - column) * width + 6,
      grid.bottom + (grid.down - row) * height, top + (row - 1) * height + grid.gap)
  end
end

---Sets an axis. One that is inside the picture has no words.
---@param script halo.plot.Script
---@param name "x"|"y"
---@param a halo.plot.Axis
---@param outer boolean
---@param room number the points along it, within which its label must stay
local function set_axis(script, name, a, outer, room)
  axis.set(script, name, a, 3.5)
  if not outer then return script:add("unset %slabel; set format %s ''", name, name) end
  local size = math.max(math.min(math.floor(room * 1.5 / layout.width(a.text)), 11), 5)
  script:add("set %slabel font ',%s'", name, size)
end

---@param script halo.plot.Script
---@param value halo.plot.Value
---@return string # the start of a clause of `plot`
local function histogram(script, value)
  local min, max = value.axis.min, value.axis.max
  local source = script:source(core.draws_histogram(value.column, min, max, BINS), 1)
  return format("%s using (%s + %s * ($0 + 0.5)):1", source, min, (max - min) / BINS)
end

---A value's histogram, with its median and its 68 % interval.
---@param script halo.plot.Script
---@param posterior halo.Posterior
---@param value halo.plot.Value
local function plot_one(script, posterior, value)
  local interval, bars = posterior.interval68[value.name], histogram(script, value)
  for k, x in ipairs { posterior.median[value.name], interval[1], interval[2] } do
    script:add("set arrow from %s, graph 0 to %s, graph 1 nohead front linewidth 0.6 dashtype %s", x, x, math.min(k, 2))
  end
  script:add "set yrange [0:1.08]; unset ylabel; set ytics scale 0; set format y ''"
  script:add("plot %s with boxes %s fillstyle solid, %s with histeps %s", bars, PALE, bars, INK)
  script:add "unset arrow; set ytics scale 0.5"
end

---Some of the draws, under the contours that hold 68 and 95 % of them all. gnuplot finds contours only before a
---multiplot, so this goes first, and returns the command that draws.
---@param script halo.plot.Script
---@param x halo.plot.Value
---@param y halo.plot.Value
---@param block string a name for the contours
---@return string
local function prepare_pair(script, x, y, block)
  local count = math.min(#x.column, DOTS)
  local last = #x.column - count + 1
  local dots = core.figure_records(x.column:slice(last, #x.column), y.column:slice(last, #x.column))
  local source = script:source(dots, 2)
  local command = format("plot %s with points pointtype 7 pointsize 0.15 %s", source, PALE)
  local bytes, side, grid, inner, outer = core.draws_density(x.column, y.column, 0.68, 0.95)
  if inner == 0 then return command end -- the draws lie on a line
  script:add("set table %s; set contour; unset surface; set cntrparam levels discrete %s, %s", block, inner, outer)
  script:add("splot %s with lines; unset table", script.format == "gp" and script:block(bytes, side) .. " matrix"
    or script:binary(bytes, format("array=(%s,%s)", side, side), 1))
  return command .. format(", %s using (%s + %s * $1):(%s + %s * $2 + %s * $1) with lines %s", block, grid[1], grid[2],
    grid[3], grid[4], grid[5], INK)
end

---@param script halo.plot.Script
---@param posterior halo.Posterior
---@param names string[]
---@param options halo.PlotOptions
function draws.corner(script, posterior, names, options)
  local values, commands = values_of(posterior, names, options, 0.0005), {}
  if not script.format then -- text has room only for the histograms
    script:begin(369, 284)
    for k, value in ipairs(values) do
      script:title(k == 1 and options.title or "", "")
      axis.set(script, "x", value.axis)
      script:add("unset ytics; plot [] [0:1.08] %s with histeps", histogram(script, value))
    end
    return
  end
  local n = #values
  for row = 2, n do
    for k = 1, row - 1 do
      commands[row * n + k] = prepare_pair(script, values[k], values[row], "$contours" .. row * n + k)
    end
  end
  local side, room = math.max(360 // math.max(n, 2), 110), 0
  for _, value in ipairs(values) do
    side, room = math.max(side, math.min(6 * layout.width(value.axis.text), 150)), math.max(room, axis.room(value.axis))
  end
  local panel_at = begin_panels(script,
    { across = n, down = n, width = side, height = side, left = room + 6, bottom = 0.6 * room + 30, gap = 6 },
      options.title)
  side = math.min(script.frame.width - room, script.frame.height - room) / n
  for row = 1, n do
    for k = 1, row do
      panel_at(k, row)
      set_axis(script, "x", values[k].axis, row == n, side)
      script:add "set xtics rotate by 45 right"
      if k == row then
        plot_one(script, posterior, values[k])
      else
        set_axis(script, "y", values[row].axis, k == 1, side)
        script:add("%s", commands[row * n + k])
      end
    end
  end
  script:add "unset multiplot"
end

---@param script halo.plot.Script
---@param posterior halo.Posterior
---@param names string[]
---@param options halo.PlotOptions
function draws.traces(script, posterior, names, options)
  local values, walkers, every = values_of(posterior, names, options, 0), posterior.walkers, posterior.every
  local count = #values[1].column
  local last = posterior.steps // every * every
  local first = last - (count // walkers - 1) * every
  local steps = axis.new("x", { name = "step" }, {}, function() return first + 0.0, last + 0.0 end, 0)
  local panel_at = script.format and begin_panels(script,
    { across = 1, down = #values, width = 376, height = 110, left = 96, bottom = 45, gap = 14 }, options.title)
  if not panel_at then script:begin(369, 284) end
  for k, value in ipairs(values) do
    local source, lines = script:source(core.figure_records(value.column), 1), {}
    for w = panel_at and math.min(walkers, 32) or 1, 1, -1 do
      local paint = ("linewidth 0.5 linecolor rgb '#%s'"):format(TRACED[w] or "D0D0D0")
      lines[#lines + 1] = format("%s every %s::%s using (%s + %s * floor($0 / %s)):1 with lines %s", source, walkers,
        w - 1, first, every, walkers, panel_at and paint or "")
    end
    local verdict = ("R-hat %.3f"):format(posterior.rhat[value.name])
    set_axis(script, "x", steps, k == #values or not panel_at, 376)
    set_axis(script, "y", value.axis, true, 100)
    if panel_at then
      panel_at(1, k)
      script:add("set label 1 %s at graph 1, graph 1.07 right font ',9'", script:quoted(verdict))
    else
      script:title(k == 1 and options.title or "", value.axis.text .. " of one walker; " .. verdict)
    end
    script:add("plot %s", table.concat(lines, ", "))
  end
  if panel_at then script:add "unset multiplot" end
end

return draws
