-- Dynamical electron diffraction. Each part is loaded when it is first called.

---@class halo.bloch
local bloch = {}

---@class halo.BlochLoadOptions
---@field ug? string|false a file of structure factors, in place of the folder's; false for none
---@field kV? number the voltage, which gives thicknesses in Å and tilts in mrad
---@field device? halo.DeviceChoice
---@field precision? "f64"|"f32"

---Reads a folder of `Ar_k.txt`, `Diag_k.txt` and `Intensities_k.txt`.
---@param folder string
---@param options? halo.BlochLoadOptions
---@return halo.Pattern
function bloch.load(folder, options) return require "halo.bloch.folder".load(folder, options) end

function bloch.pattern(spec) return require "halo.bloch.pattern" (spec) end

return bloch
