-- Patterns and images, with a colour bar. A fit is three of them: data, model and residuals.
local axis = require "halo.plot.axis"
local core = require "halo.core"
local gnuplot = require "halo.plot.gnuplot"
local recast = require "halo.plot.recast"

local format = gnuplot.format

local VIRIDIS = "0 '#440154', 1 '#472d7b', 2 '#3b528b', 3 '#2c728e', 4 '#21918c', 5 '#28ae80', 6 '#5ec962', "
  .. "7 '#addc30', 8 '#fde725'"
local BLUE_TO_RED = "0 '#2166ac', 1 '#92c5de', 2 '#f0f0f0', 3 '#f4a582', 4 '#b2182b'"
local SHADES = ".:-=+*#%@"
local GAP, BAR = 18, 92 -- points between two panels, and for a colour bar
local DECADES = 7 -- of a log colour bar at most, lest a deep minimum take all the colours

---@class halo.plot.Image
---@field source string
---@field cell string the column of its values
---@field left number
---@field right number
---@field bottom number
---@field top number

---@param script halo.plot.Script
---@param series halo.plot.Series
---@param z any
---@return halo.plot.Image
local function image_of(script, series, z)
  local bytes, nx, ny, x, y, cell
  if series.x then
    local side = script.format and math.min(math.max(3 * math.floor(math.sqrt(#series.x)), 400), 1000) or 60
    bytes, nx, ny, x, y, cell = core.figure_raster(series.x, series.y, z, side)
  else
    bytes, nx, ny, x, y, cell = core.figure_records(z), z.shape[2], z.shape[1], 1, 1, 1
  end
  local source, column = script:image(bytes, nx, x, y, cell)
  return {
    source = source, cell = column,
    left = x - cell / 2, right = x + (nx - 0.5) * cell, bottom = y - cell / 2, top = y + (ny - 0.5) * cell,
  }
end

---As text, a cell is a character that darkens with its value.
---@param script halo.plot.Script
---@param image halo.plot.Image
---@param z halo.plot.Axis
---@param title string
local function plot_image(script, image, z, title)
  axis.set(script, "cb", z)
  script:title(title, ("%s from %.3g %s %.3g"):format(z.text, z.min, SHADES, z.max))
  local cell = image.cell
  local value = z.log and format("(%s <= %s ? %s : %s)", cell, z.min, z.min, cell) -- 0 and below are not masked
    or format("(%s)", cell)
  if script.format then return script:add("plot %s%s with image", image.source, value) end
  local share = z.log and format("log(%s / %s) / %s", value, z.min, math.log(z.max / z.min))
    or format("(%s - %s) / %s", cell, z.min, z.max - z.min)
  script:add("shade(v) = v != v ? '' : (k = v < 0 ? 1 : v >= 1 ? 9 : 1 + int(9 * v), '%s'[k:k])", SHADES)
  script:add("plot %s(shade(%s)) with labels", image.source, share)
end

---Data, fit and residuals: side by side, or as text one below another.
---@param script halo.plot.Script
---@param series halo.plot.Series
---@param data halo.plot.Image
---@param z halo.plot.Axis
---@param title string
---@param left number the room that the y axis needs
local function plot_fit(script, series, data, z, title, left)
  local kind, width = script.look.residuals, script.frame.width
  local count = kind == false and 2 or 3
  local side = (width - left - GAP - (count - 1) * BAR) / count
  ---@param from number
  ---@param settings string
  local function panel_at(from, settings)
    if not script.format then return end
    script:add("%s", settings)
    script:margins(from, width - from - side, 48, 48)
  end
  local whole, frame = script.whole, script.frame
  panel_at(left, format("unset colorbox; set label 1 %s noenhanced center at screen %s,%s", script:quoted(title),
    (frame.x + width / 2) / whole.width, (frame.y + frame.height - 12) / whole.height))
  plot_image(script, data, z, script.format and "Data" or title .. "\nData")
  panel_at(left + side + GAP, "unset label 1; set colorbox; unset ylabel; set format y ''")
  plot_image(script, image_of(script, series, series.fitted), z, "Fit")
  if kind == false then return end
  panel_at(left + 2 * side + GAP + BAR, format("set palette defined (%s)", BLUE_TO_RED))
  local values = recast.residuals(series, kind)
  plot_image(script, image_of(script, series, values),
    axis.residuals({ { core.figure_span(values, nil, false) } }, kind),
    "Residuals")
end

---@param script halo.plot.Script
---@param list halo.plot.Series[] only one
---@param options halo.PlotOptions
---@param title string
return function(script, list, options, title)
  if options.xlog or options.ylog then
    core.expected(true, options.xlog and "xlog" or "ylog", "linear axes for a pattern, whose colours take zlog")
  end
  if options.axes then core.expected(options.axes, "axes", "a curve for them, and no pattern") end
  local series = list[1]
  local image = image_of(script, series, series.z)
  local z = axis.new("z", series.axes[3], options, function(log)
    local min, max = core.figure_span(series.z, nil, log)
    return log and math.max(min, max / 10 ^ DECADES) or min, max
  end, 0)
  local x = axis.new("x", series.axes[1], options, function() return image.left, image.right end, 0)
  local y = axis.new("y", series.axes[2], options, function() return image.bottom, image.top end, 0)
  local aspect, ticks = (y.max - y.min) / (x.max - x.min), series.fitted and 3 or 4
  script:begin(series.fitted and (options.residuals == false and 500 or 740) or 395, series.fitted and 256 or 312)
  axis.set(script, "x", x, math.max(ticks * math.min(1 / aspect, 1), 2))
  axis.set(script, "y", y, math.max(ticks * math.min(aspect, 1), 2))
  script:add("set palette defined (%s); set tics out nomirror scale 0.6,0.3", VIRIDIS)
  if aspect > 0.25 and aspect < 4 then script:add("set size ratio %s", aspect) end
  if not series.x then script:add("set yrange [%s:%s]", y.max, y.min) end -- as a matrix is written
  local left = axis.room(y) + 6 -- its ticks point outwards
  if series.fitted and not script.format then return plot_fit(script, series, image, z, title, left) end
  if series.fitted then return script:panels(function() plot_fit(script, series, image, z, title, left) end) end
  if script.format then script:margins(left, BAR, 48, title == "" and 12 or 32) end
  plot_image(script, image, z, title)
end
