-- The public interface.
local core = require "halo.core"

---@class halo
local halo = {
  version = core.version,
  clock = core.clock,
  device = core.device,
  devices = core.devices,
  host = core.host,
  grid = require "halo.grid",
}

local catalogue = require "halo.catalogue"
halo.model, halo.models = catalogue.model, catalogue.names

local data = require "halo.data"
halo.data, halo.load, halo.load_all = data.new, data.load, data.load_all

halo.fit = require "halo.fit"

return halo
