-- halo.plot: checks the options, and hands the series to what draws their kind.
local check = require "halo.util.check"
local core = require "halo.core"
local gather = require "halo.plot.gather"
local gnuplot = require "halo.plot.gnuplot"

---The z axis is the colour bar of a pattern or an image.
---@class halo.PlotOptions: halo.SaveOptions
---@field file? string ends in .png, .svg, .pdf or .gp, a script for gnuplot; without it, the plot is printed as text
---@field title? string by default that of the data
---@field xlabel? string
---@field ylabel? string
---@field zlabel? string
---@field xlog? boolean by default true for q
---@field ylog? boolean by default true for intensities
---@field zlog? boolean
---@field xrange? [number, number] by default that of the values
---@field yrange? [number, number]
---@field zrange? [number, number]
---@field width? number of the figure, in cm; given one of the two, the other keeps the shape
---@field height? number
---@field font? string "Helvetica" by default
---@field font_size? number in points; 11 by default
---@field colours? string[] of the curves in turn, each as "#0072B2" or a name such as "red"
---@field offset? number sets each curve above the last: by this factor on a log axis, and otherwise by this step
---@field axes? "guinier"|"kratky"|"porod" draws ln I against q², q² I against q, or q⁴ I against q
---@field components? boolean adds the members of a fitted sum, and P and S
---@field residuals? "sigma"|"relative"|"difference"|false what the panel below a fit shows; false for none

local OPTIONS = {
  file = "string", title = "string", overwrite = "boolean", width = "number", height = "number", font = "string",
  font_size = "number", colours = "table", offset = "number", axes = "string", components = "boolean",
  residuals = "string|boolean",
}
for axis in ("xyz"):gmatch "." do
  OPTIONS[axis .. "label"], OPTIONS[axis .. "log"], OPTIONS[axis .. "range"] = "string", "boolean", "table"
end

local MOST_MAPS = 36

---Curves share their axes, and each pattern has a picture of its own.
---@param what any
---@param script halo.plot.Script
---@param options halo.PlotOptions
local function draw(what, script, options)
  local curves, pictures, wide = {}, {}, false
  for _, series in ipairs(gather(what)) do
    if not series.z and not curves[1] then pictures[#pictures + 1] = curves end
    table.insert(series.z and pictures or curves, series.z and { series } or series)
    wide = wide or series.z ~= nil and series.fitted ~= nil and options.residuals ~= false
  end
  if #pictures > MOST_MAPS then
    check.fail("there are %d patterns to plot; expected at most %d", #pictures, MOST_MAPS)
  end
  ---@param k integer
  local function picture(k)
    local list = pictures[k]
    local own = #list == 1 and (pictures[2] and list[1].z and list[1].label or list[1].title) or ""
    require(list[1].z and "halo.plot.maps" or "halo.plot.curves")(script, list, options, k == 1 and options.title
      or own)
  end
  if not pictures[2] then return picture(1) end
  script:page(#pictures, picture, wide and { width = 740, height = curves[1] and 300 or 256, across = 1 } or nil)
end

---@param what any
---@param options? halo.PlotOptions
return function(what, options)
  local own = (debug.getmetatable(what) or {}).__plot -- a result with a figure of its own
  options = check.options(options, OPTIONS)
  if options.axes then core.choose(options.axes, "kind of axes", { "guinier", "kratky", "porod" }) end
  if options.offset then check.finite(options.offset, "offset") end
  if options.colours and not check.is_list(options.colours) then core.expected(options.colours, "colours", "a list") end
  if options.residuals == true then core.expected(true, "residuals", "their kind, or false") end
  if options.residuals then
    core.choose(options.residuals, "kind of residuals", { "sigma", "relative", "difference" })
  end
  local script = gnuplot.new(options)
  ;(own or draw)(what, script, options)
  script:run(options.overwrite)
end
