-- halo.plot: checks the options, and hands the series to what draws their kind.
local check = require "halo.util.check"
local gather = require "halo.plot.gather"
local gnuplot = require "halo.plot.gnuplot"

---The z axis is the colour bar of a pattern or an image.
---@class halo.PlotOptions: halo.SaveOptions
---@field file? string ends in .png, .svg or .pdf; without it, the plot is printed as text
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

local OPTIONS = { file = "string", title = "string", overwrite = "boolean" }
for axis in ("xyz"):gmatch "." do
  OPTIONS[axis .. "label"], OPTIONS[axis .. "log"], OPTIONS[axis .. "range"] = "string", "boolean", "table"
end

---@param what any
---@return fun(what: any, script: any, options: halo.PlotOptions)
local function drawer_of(what)
  local own = (debug.getmetatable(what) or {}).__plot -- a result with a figure of its own
  if own then return own end
  local series = gather(what)
  local draw = series[1].z and require "halo.plot.maps" or require "halo.plot.curves"
  return function(_, script, options)
    draw(script, series, options, options.title or #series == 1 and series[1].title or "")
  end
end

---@param what any
---@param options? halo.PlotOptions
return function(what, options)
  local draw = drawer_of(what)
  options = check.options(options, OPTIONS)
  local script = gnuplot.new(options.file)
  draw(what, script, options)
  script:run(options.overwrite)
end
