-- What halo.dock returns: how it prints, plots and saves. lua/types/dock.lua has its fields.
local core = require "halo.core"

local Docking = { __name = "halo.Docking" }
Docking.__index = Docking

function Docking:__tostring() return require "halo.dock.summary".whole(self) end

function Docking:__plot(script, options) return require "halo.dock.figure" (self, script, options) end

function Docking:save(folder)
  if getmetatable(self) ~= Docking then
    core.fail "a method of a Docking is called without one; expected a colon before its name"
  end
  require "halo.dock.files" (self, folder)
end

return Docking
