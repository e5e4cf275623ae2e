-- What halo.dock returns: how it prints, plots and saves. lua/types/dock.lua has its fields.
local check = require "halo.util.check"
local core = require "halo.core"
local summary = require "halo.dock.summary"

local result = {}

---What only the summary and the log say.
---@class halo.dock.Run
---@field started integer as `os.time` gives it
---@field threads integer
---@field scoring? halo.dock.Scoring

---@type table<halo.Docking, halo.dock.Run>
local runs = setmetatable({}, { __mode = "k" })

local Docking = { __name = "halo.Docking" }
Docking.__index = Docking

---@param value any
---@return halo.Docking
local function checked(value) return check.self(value, "halo.Docking", "a Docking") end

function Docking:__tostring() return summary.whole(self, runs[self]) end

function Docking:__plot(script, options) return require "halo.dock.figure" (self, script, options) end

function Docking:save(folder, options) require "halo.dock.files".save(checked(self), runs[self], folder, options) end

function Docking:totable()
  local found = checked(self)
  local plain = check.copy(found) --[[@as table]]
  plain.device, plain.map, plain.occupancy, plain.contacts = found.device.name, nil, nil, found.contacts and {}
  plain.fit = found.fit and found.fit:totable()
  for k = found.min_level, found.contacts and #found.restraints or -1 do
    local contacts = found.contacts[k]
    table.insert(plain.contacts, { level = k, receptor = contacts.receptor, ligand = contacts.ligand })
  end
  return require "halo.util.plain" (plain)
end

---@param found halo.Docking
---@return halo.dock.Run
function result.run_of(found) return runs[found] end

---The result of a search that is about to start there.
---@param place halo.core.DockPlace
---@return halo.Docking
function result.new(place)
  local engine, threads = core.dock_engine(place)
  local found = { engine = engine, device = engine == "opencl" and place.device or core.host, warnings = {} }
  runs[found] = { started = os.time(), threads = threads }
  return setmetatable(found, Docking)
end

return result
