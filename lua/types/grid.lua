---@meta
-- Grids: src/bind/sas/grid.c.

---A value for each point, or one number for all of them.
---@alias halo.Values number|number[]|halo.Buffer

---The resolution of a grid, in 1/Å.
---@class halo.Widths
---@field dq? halo.Values the pinhole σ; in 2D, along q
---@field dq_perp? halo.Values in 2D, the σ across q
---@field slit_length? halo.Values
---@field slit_width? halo.Values

---A cut through the 2D pattern, in degrees. Each point is the mean over its arc.
---@class halo.Sector
---@field angle number of the middle, anticlockwise from +qx
---@field width? number the whole opening; 0 by default

---The points of a grid: `q` for a curve, `qx` and `qy` for a pattern, or `xi` for SESANS.
---@class halo.GridFields: halo.Widths
---@field q? halo.Values 1/Å
---@field qx? halo.Values
---@field qy? halo.Values
---@field xi? halo.Values spin-echo lengths in Å, at which a model gives G(ξ) − G(0) in 1/(Å² cm)
---@field q_accept? halo.Values for SESANS, the largest q that reaches the detector; no limit by default
---@field q_range? number[]|halo.Buffer for SESANS, the two ends of the integral; `{0, math.huge}` by default
---@field sector? halo.Sector makes a 1D grid a cut through the 2D pattern, for oriented or magnetic samples

---What a grid and a data set both have. Each buffer is on the host.
---@class halo.Points
---@field kind "1d"|"2d"|"sesans"
---@field q? halo.Buffer 1/Å
---@field qx? halo.Buffer
---@field qy? halo.Buffer
---@field dq? halo.Buffer one standard deviation
---@field dq_perp? halo.Buffer
---@field slit_length? halo.Buffer
---@field slit_width? halo.Buffer
---@field xi? halo.Buffer Å
---@field q_accept? halo.Buffer
---@field q_range? halo.Buffer from and to
---@field sector? halo.Sector

---Points and their resolution. A grid never changes: reading a field gives a copy.
---@class halo.Grid: halo.Points, halo.Closable
---@operator len: integer

---@class halo.core
local core = {}

---The keys of `halo.GridFields`.
---@type string[]
core.grid_fields = {}

---@param fields halo.GridFields
---@return halo.Grid
function core.grid(fields) end

---`n` values from `first` to `last`, on the host.
---@param first number
---@param last number
---@param n integer
---@param logarithmic boolean
---@return halo.Buffer
function core.spaced(first, last, n, logarithmic) end

---The pixels of an `n` by `n` detector, with qx running fastest.
---@param qmax number
---@param n integer
---@return halo.Buffer qx
---@return halo.Buffer qy
function core.square(qmax, n) end
