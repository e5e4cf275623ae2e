---@meta
-- Diffraction patterns: src/bind/bloch/bloch.c.

---Structure factors in 1/Å², from u[1]: a buffer, or a list of numbers or of `{re, im}`.
---@alias halo.Factors halo.Buffer|(number|number[])[]

---One tilt of n beams, of which there may be 4096.
---@class halo.Tilt
---@field index integer[][]|halo.Buffer n rows of n: which structure factor couples two beams, or 0 for none
---@field diagonal number[]|halo.Buffer of the structure matrix, in 1/Å²
---@field intensities? number[]|halo.Buffer as observed; zeros by default, and a negative one is taken as 0
---@field weights? number[]|halo.Buffer ones by default

---@class halo.PatternFields
---@field tilts halo.Tilt[] they may differ in their beams, but those with equal `index` are much faster
---@field ug? halo.Factors
---@field kV? number the voltage, which thicknesses in Å and tilts in mrad need
---@field device? halo.DeviceChoice
---@field precision? "f64"|"f32"

---A crystal as a pattern sees it. A beam's misfit is weight × (observed − scale × intensity − offset).
---@class halo.CrystalState
---@field ug halo.Factors real ones make residuals and intensities faster
---@field t number|number[]|halo.Buffer π × wavelength × thickness in Å², or one for each tilt
---@field scale? number 1 by default
---@field offset? number 0 by default
---@field incident? integer the incident beam; 1 by default
---@field zigmoid? number c: each weight is divided by 1 + exp(4π c observed), which mutes strong beams
---@field shift? number[]|halo.Buffer added to the diagonals: the beams of tilt 1, then those of tilt 2, and so on

---The residuals, and the derivatives of `square`. Each buffer is on the host.
---@class halo.PatternGradient
---@field square number
---@field absolute number
---@field ug halo.Buffer by the real and by the imaginary part of each
---@field t number|halo.Buffer as the state's is
---@field scale number
---@field offset number
---@field shift? halo.Buffer if the state has one

---The intensities of a crystal's beams at many tilts, on a device. `#pattern` counts the tilts. It has those of
---the optional fields that its folder or its crystal gives.
---@class halo.Pattern
---@field device halo.Device
---@field precision "f64"|"f32"
---@field factors integer the number of structure factors
---@field ug? halo.Buffer the structure factors that it came with
---@field kV? number
---@field wavelength? number in Å
---@field thickness? number in Å
---@field t? number π × wavelength × thickness
---@field scale? number the share of the electrons that the mean absorption leaves
---@field seed? integer repeats the noise of a simulation
---@field u0? [number, number] the structure factor of 000
---@field beams? integer[][] the hkl of each beam
---@field reflections? integer[][] the hkl of each structure factor
---@field g? number[][] the x and y of each structure factor, in 1/Å
---@field tilts? number[][] x and y, in mrad
---@field warnings string[]
---@operator len: integer
local Pattern = {}

---The sum of the squares of the beams' misfits, and that of their absolute values.
---@param state halo.CrystalState
---@param options? {progress?: fun(done: integer, total: integer): boolean?}
---@return number square
---@return number absolute
function Pattern:residual(state, options) end

---|ψ|² of each beam, with no scale or offset, on the host.
---@param state halo.CrystalState
---@param tilt? integer by default all of them, one after another
---@param options? {progress?: fun(done: integer, total: integer): boolean?}
---@return halo.Buffer
function Pattern:intensities(state, tilt, options) end

---The exact gradient of the square residual, for about three times its cost.
---@param state halo.CrystalState
---@param options? {progress?: fun(done: integer, total: integer): boolean?}
---@return halo.PatternGradient
function Pattern:gradient(state, options) end

---Releases its memory now.
function Pattern:close() end

---@class halo.core
---@field pattern_methods table
---@field pattern_metatable table
local core = {}

---@param fields halo.PatternFields
---@return halo.Pattern
function core.pattern(fields) end
