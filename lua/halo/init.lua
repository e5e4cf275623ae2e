-- The public interface.
local core = require "halo.core"

---@class halo: halo.Arrays, halo.ArrayBuilders
local halo = {
  version = core.version,
  clock = core.clock,
  profile = core.profile,
  device = core.device,
  devices = core.devices,
  host = core.host,
  grid = require "halo.grid",
}

for name, operation in pairs((require "halo.array.init")) do halo[name] = operation end

local catalogue = require "halo.catalogue"
halo.model, halo.models = catalogue.model, catalogue.names

local data = require "halo.data"
halo.data, halo.load, halo.load_all = data.new, data.load, data.load_all

halo.fit = require "halo.fit"

-- These two are loaded when they are first called.

---Draws a data set, a fit, a distribution, a buffer, `{grid, I}` or `{x, y}`; or a list of these, together.
---A pair may also have `label` and `dy`.
---@param what any
---@param options? halo.PlotOptions
function halo.plot(what, options) return require "halo.plot" (what, options) end

---Explains a function, an object or a model, or a name given as a string.
---@param topic? any
function halo.help(topic) return require "halo.help" (topic) end

return halo
