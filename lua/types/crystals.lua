---@meta
-- Pattern folders, crystals and refinement: src/bind/bloch/crystals.c and refine.c, and the tables of lua/halo/bloch.

---@class halo.BlochLoadOptions
---@field ug? string|false a file of structure factors, in place of the folder's; false for none
---@field kV? number the voltage, which thicknesses in Å and tilts in mrad need
---@field device? halo.DeviceChoice
---@field precision? "f64"|"f32"

---@class halo.Crystal
---@field cell number[] a, b and c in Å, and perhaps α, β and γ in degrees
---@field atoms any[][] each `{element, x, y, z}` in fractions of the cell, and perhaps B in Å² and occupancy
---@field kV number
---@field gmax number the beams are the zone's reflections up to this, in 1/Å
---@field thickness number in Å
---@field zone? integer[] [uvw]; by default {0, 0, 1}
---@field x? integer[] the reflection along the x axis; by default the first beam after 000
---@field tilts? number[][]|{radius: number, step: number} each `{x, y}`, or a grid within a circle; in mrad
---@field scattering? table<string, {a: number[], b: number[]}> Gaussians, in place of an element's built-in ones
---@field absorption? number|"thermal" a share of the potential, or the thermal diffuse scattering that B implies
---@field electrons? number for each tilt; the intensities then have counting noise
---@field seed? integer of that noise; by default it is drawn by `math.random`
---@field device? halo.DeviceChoice
---@field precision? "f64"|"f32"
---@field progress? fun(done: integer, total: integer): boolean?

---A tilt `a` becomes R(rotation) (gain a + offset).
---@class halo.Calibration
---@field gain_x? number
---@field gain_y? number
---@field offset_x? number in mrad
---@field offset_y? number
---@field rotation? number in degrees

---`ug` to `corrections` are where the search starts. It runs on the pattern's device, in its precision.
---@class halo.RefineOptions
---@field pattern halo.Pattern
---@field ug? halo.Factors by default the kinematic amplitudes
---@field t? number|number[] by default the pattern's, or 10; a list has one for each tilt
---@field thickness? number in Å, in place of `t`
---@field scale? number by default the pattern's, or 1; or for counts, the mean sum of a tilt's
---@field offset? number by default 0
---@field calibration? boolean|halo.Calibration true refines it from no change
---@field corrections? boolean|number[][] `{x, y}` in mrad for each tilt; true refines them from 0
---@field fixed? table<string, any> holds any of those at a value, or with `true` at its start
---@field t_per_tilt? boolean refines a `t` for each tilt; false refines one
---@field scan? number[] starting values of `t`. Each is refined, and the best is kept.
---@field start? halo.Refinement|table|string a result, its table or its file, which gives the defaults
---@field constraint? "none"|"hermitian"|"real" by default "hermitian"
---@field ridge? number adds this times the sum of |u|²
---@field kinematic? number adds this times the sum of (|u| − amplitude)²
---@field amplitudes? number[] for `kinematic`; by default the kinematic ones at the starting `scale` and first `t`
---@field friedel? number adds this times the sum over pairs of |u(g) − conj u(−g)|²
---@field zigmoid? number as in a state
---@field incident? integer as in a state
---@field max_steps? integer from each start; by default 1000
---@field progress? fun(done: integer, total: integer): boolean? false stops the search at its best point

---The standard error that each refined value would have if all the others were known, estimated to about a quarter.
---@class halo.LeastErrors
---@field ug? number[]
---@field t? number|number[]
---@field thickness? number
---@field scale? number
---@field offset? number
---@field calibration? halo.Calibration
---@field corrections? number[] x and y of each tilt in turn

---The result of `halo.bloch.refine`. It prints as a report, `halo.plot` draws its discs, and the pattern's methods
---take it as a state.
---@class halo.Refinement: halo.CrystalState
---@field pattern halo.Pattern
---@field objective number `square` and the penalties
---@field square number
---@field unexplained number `square`, as a share of the data's own sum of squares
---@field ug halo.Buffer
---@field t number|number[]
---@field kV? number as the pattern has it
---@field thickness? number|number[] in Å, if the voltage is known
---@field scale number
---@field offset number
---@field calibration? halo.Calibration
---@field corrections? number[][]
---@field shift? halo.Buffer what the last two add to the diagonals
---@field reflections? integer[][] as the pattern has them
---@field amplitudes? number[] those of the kinematic penalty
---@field fixed string[] the names of what was held
---@field scan? {start: number, t: number, objective: number, converged: boolean}[]
---@field least_error? halo.LeastErrors absent after an interruption
---@field weak integer[] the structure factors that are within two least errors of 0
---@field undetermined string[] sentences on what the data leave open
---@field converged boolean
---@field interrupted boolean
---@field steps integer
---@field evaluations integer
---@field warnings string[]
---@field constraint string as it was given, like the next three
---@field ridge number
---@field kinematic number
---@field friedel number

---@class halo.RockingOptions
---@field reflections? integer[] the beams, each by the j of its u[j], or 0 for 000; by default three of the strongest
---@field angle? number of the line from the x axis, in degrees

---@class halo.bloch.Form
---@field count? integer of values, however they are spread over lines
---@field columns? integer
---@field square? boolean
---@field indices? integer every value is a whole number below this
---@field reason? string ends a message about `count` or `indices`

---@class halo.bloch.Zone
---@field hkl halo.Buffer a row for each reflection, from 000
---@field g halo.Buffer
---@field u halo.Buffer
---@field index halo.Buffer
---@field diagonals halo.Buffer a row for each tilt

---@class halo.core
local core = {}

---@param text string
---@param name string
---@param form halo.bloch.Form
---@return halo.Buffer # on the host: u32 for indices, and otherwise f64
function core.parse_matrix(text, name, form) end

---@param values halo.Buffer|number[]
---@param columns integer
---@return string
function core.format_matrix(values, columns) end

---@param crystal table the fields of `halo_crystal`, and tilts
---@return halo.bloch.Zone
function core.crystal_zone(crystal) end

---@param kV number
---@return number # in Å
function core.wavelength(kV) end

---Scaled intensities, with counting noise if there is a number of electrons.
---@param intensities halo.Buffer
---@param scale number
---@param electrons? number
---@param seed? integer
---@return halo.Buffer
function core.expose(intensities, scale, electrons, seed) end

---Copies of a tilt's arrays. `index` is left out if the tilt before has the same.
---@param pattern halo.Pattern
---@param k integer
---@return {index?: halo.Buffer, diagonal: halo.Buffer, intensities: halo.Buffer, weights?: halo.Buffer}
function core.pattern_tilt(pattern, k) end

---@param pattern halo.Pattern
---@param problem table a state, with the fields of `halo_refinement`
---@return table<string, halo.Buffer> best by part
---@return "converged"|"interrupted"|"blocked"|"out of steps" outcome
---@return integer steps
---@return integer evaluations
function core.bloch_refine(pattern, problem) end

---@param pattern halo.Pattern
---@param problem table
---@return number objective
---@return number square
---@return table<string, halo.Buffer> gradient by part
---@return halo.Buffer? shift of the diagonals
function core.bloch_objective(pattern, problem) end

---@param pattern halo.Pattern
---@param problem table
---@return table<string, halo.Buffer>? sums by part: see `halo_sensitivity`; nothing if it is interrupted
---@return integer unknowns
---@return integer observations
function core.bloch_sensitivity(pattern, problem) end

---@param pattern halo.Pattern
---@return number # the mean sum of a tilt's intensities
function core.bloch_brightness(pattern) end

---@param pattern halo.Pattern
---@param t number
---@param scale number
---@param incident integer
---@return halo.Buffer amplitudes
function core.bloch_kinematic(pattern, t, scale, incident) end

---@param pattern halo.Pattern
---@return halo.Buffer g x and y of each structure factor in turn
---@return halo.Buffer K and of each tilt
function core.bloch_geometry(pattern) end

---The Gaussians of each element's scattering factor, by its symbol.
---@return table<string, {Z: integer, a: halo.Buffer, b: halo.Buffer}>
function core.electron_factors() end
