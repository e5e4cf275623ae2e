-- What halo.dock returns: how it prints, plots and saves. lua/types/dock.lua has its fields.
local check = require "halo.check"

local Docking = { __name = "halo.Docking" }
Docking.__index = Docking

function Docking:__tostring() return require "halo.dock.summary".whole(self) end

function Docking:__plot(script, options) return require "halo.dock.figure" (self, script, options) end

function Docking:save(folder) require "halo.dock.files" (check.self(self, "halo.Docking", "a Docking"), folder) end

return Docking
