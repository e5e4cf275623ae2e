-- halo.bloch, and the methods of a pattern that are in Lua. Each part is loaded when it is first called.
local check = require "halo.util.check"
local core = require "halo.core"

---Dynamical electron diffraction by Bloch waves: simulates rocking-beam patterns, and refines structure factors.
---@class halo.bloch
local bloch = {}

---Reads a folder with `Ar_k.txt`, `Diag_k.txt` and `Intensities_k.txt` for each tilt k from 0.
---@param folder string
---@param options? halo.BlochLoadOptions
---@return halo.Pattern
function bloch.load(folder, options) return require "halo.bloch.folder".load(folder, options) end

---A pattern from lists or buffers.
---@param spec halo.PatternFields
---@return halo.Pattern
function bloch.pattern(spec)
  if type(spec) ~= "table" then core.expected(spec, "the argument of halo.bloch.pattern", "a table with tilts") end
  check.options(spec, { tilts = "table", ug = "any", kV = "number", device = "any", precision = "string" })
  local pattern = core.pattern(spec)
  pattern.kV, pattern.wavelength, pattern.warnings = spec.kV, spec.kV and core.wavelength(spec.kV), {}
  return pattern
end

---The pattern that a crystal gives, with its `beams`, `ug` and `t`.
---@param crystal halo.Crystal
---@return halo.Pattern
function bloch.simulate(crystal) return require "halo.bloch.simulate" (crystal) end

---Fits structure factors, thickness, scale and offset to a pattern's intensities.
---@param options halo.RefineOptions
---@return halo.Refinement
function bloch.refine(options) return require "halo.bloch.refine" (options) end

---@class halo.Pattern
local Pattern = core.pattern_methods

---@param pattern any
---@return halo.Pattern
local function checked(pattern) return check.self(pattern, "halo.Pattern", "a Pattern") end

---Writes a folder that `halo.bloch.load` reads. It replaces only a pattern that halo wrote.
---@param folder string
---@param options? halo.SaveOptions
function Pattern:save(folder, options) require "halo.bloch.folder".save(checked(self), folder, options) end

---The intensities along a line of tilts, as a figure that `halo.plot` draws by itself.
---@param options? halo.RockingOptions
---@return table
function Pattern:rocking_curves(options) return require "halo.bloch.figures".rocking(checked(self), nil, options) end

---@param pattern halo.Pattern
---@param script halo.plot.Script
---@param options halo.PlotOptions
function core.pattern_metatable.__plot(pattern, script, options)
  require "halo.bloch.figures".discs(pattern, nil, script, options)
end

return bloch
