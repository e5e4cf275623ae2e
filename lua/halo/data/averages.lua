-- The operations of a data set that average its points in bins. lua/halo/data/init.lua says what each does.
local check = require "halo.util.check"
local core = require "halo.core"
local data = require "halo.data"
local operations = require "halo.data.operations"

---@class halo.data.Averages
local averages = {}

---A pattern's intensity round a ring. It is read-only, and no data set: it plots and saves, and cannot be fitted.
---@class halo.Annulus
---@field angle halo.Buffer the mean in each bin, in degrees from +qx towards +qy, from 0 to 360
---@field dangle? halo.Buffer one standard deviation, from `dq_perp` and the spread in the bin
---@field I halo.Buffer
---@field dI? halo.Buffer
---@field qmin number
---@field qmax number
---@field title string
---@field meta table<string, string|number>
---@field warnings string[]
---@operator len: integer
local Annulus = {}

---Writes the columns angle, I, dI and dangle (.txt, .dat, .csv).
---@param path string
---@param options? halo.WriteOptions
function Annulus:save(path, options)
  require "halo.data.write".annulus(check.self(self, "halo.Annulus", "an annulus"), path, options)
end

---@param set halo.Data
---@param kind string that which the operation takes
---@param options? table
---@param types table<string, string> of the options that not every average has
---@return table # the options, for core.data_bin
local function binning(set, kind, options, types)
  if operations.checked(set).kind ~= kind then
    check.fail("the data are %s; expected %s for this average", set.kind:upper(), kind:upper())
  end
  types.bins, types.weighted = "any", "boolean"
  local bins = operations.region(set, options, types)
  if bins.weighted and not set.dI then core.fail "the data have no dI; expected it with weighted = true" end
  return bins
end

---@param set halo.Data
---@param bins table
---@param make fun(object: userdata): any
---@return any
local function average(set, bins, make)
  if bins.bins == nil and set.kind == "2d" then bins.bins = math.ceil(math.sqrt(#set / 2)) end
  local object, unknown = core.data_bin(set, bins)
  if not object then
    check.fail("the bins hold no point of the %s; expected other bins, qmin or qmax", tostring(set))
  end
  local result = make(object --[[@as userdata]])
  if unknown > 0 then
    operations.warn(result, bins.weighted and "Left out %d points with dI = 0, which have no weight."
      or "%d points with dI = 0 count in the means; if they were not measured, take data:select(data.dI) first.",
      unknown)
  end
  return result
end

---@param set halo.Data
---@param bins table
---@return halo.Data
local function curve(set, bins)
  return average(set, bins, function(object)
    core.data_complete(object, { sector = bins.width and { angle = bins.angle, width = bins.width } })
    return operations.derive(set, object)
  end)
end

---@param set halo.Data
---@param options? table
---@return halo.Data
function averages.rebin(set, options) return curve(set, binning(set, "1d", options, { log = "boolean" })) end

---@param set halo.Data
---@param options? table
---@return halo.Data
function averages.radial(set, options) return curve(set, binning(set, "2d", options, { log = "boolean" })) end

---@param set halo.Data
---@param options? table
---@return halo.Data
function averages.sector(set, options)
  local types = { log = "boolean", angle = "number", width = "number", opposite = "boolean" }
  local bins = binning(set, "2d", options, types)
  check.number(bins.angle, "angle")
  return curve(set, bins)
end

---@param set halo.Data
---@param options? table
---@return halo.Data
function averages.slab(set, options)
  local bins = binning(set, "2d", options, { log = "boolean", angle = "number", thickness = "number",
    opposite = "boolean" })
  check.number(bins.thickness, "thickness")
  return curve(set, bins)
end

local AXES = { { name = "angle", symbol = "Angle from +{/:Italic q_x}", units = "degree" },
  { name = "I", symbol = "{/:Italic I}", units = "1/cm" } }

---@param ring halo.Annulus
---@param script any
---@param options halo.PlotOptions
local function plot(ring, script, options)
  local series = { axes = AXES, x = ring.angle, y = ring.I, dy = ring.dI, measured = true }
  require "halo.plot.curves" (script, { series }, options, options.title or ring.title)
end

---@param ring halo.Annulus
---@return string
local function describe(ring)
  return ("annular average%s at %d angles, q from %g to %g 1/Ang"):format(
    ring.title == "" and "" or (' "%s"'):format(ring.title), #ring, ring.qmin, ring.qmax)
end

---@param set halo.Data
---@param options? table
---@return halo.Annulus
function averages.annular(set, options)
  local bins = binning(set, "2d", options, {})
  check.number(bins.qmin, "qmin")
  check.number(bins.qmax, "qmax")
  bins.angular, bins.bins = true, bins.bins == nil and 36 or bins.bins
  return average(set, bins, function(object)
    local means = data.derived(object, set)
    local fields = { angle = means.q, dangle = means.dq, I = means.I, dI = means.dI, qmin = bins.qmin, qmax = bins.qmax,
      title = set.title, meta = means.meta, warnings = {} }
    return data.read_only(setmetatable(operations.inherit(fields, { set }), { __index = Annulus }),
      { __name = "halo.Annulus", __plot = plot, __tostring = describe, __len = function() return #means end })
  end)
end

return averages
