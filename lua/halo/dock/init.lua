---Tries a rigid ligand at every rotation and translation round a receptor, and counts the complexes by how many of
---the distance restraints each meets. docs/docking.md is the guide.
---@param spec halo.DockSpec
---@return halo.Docking
return function(spec) return require "halo.dock.search" (spec) end
