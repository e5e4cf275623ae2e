---@meta
-- Grids: src/bind/grid.c.

---A value for each point, or one number for all of them.
---@alias halo.Values number|number[]|halo.Buffer

---The resolution of a grid, in 1/Å.
---@class halo.Widths
---@field dq? halo.Values the pinhole σ; in 2D, along q
---@field dq_perp? halo.Values in 2D, the σ across q
---@field slit_length? halo.Values
---@field slit_width? halo.Values

---The points of a grid, in 1/Å: `q` for a curve, or `qx` and `qy` for a pattern.
---@class halo.GridFields: halo.Widths
---@field q? halo.Values
---@field qx? halo.Values
---@field qy? halo.Values

---Points and their resolution. A grid never changes: reading a field gives a copy on the host.
---@class halo.Grid: halo.Closable
---@field kind "1d"|"2d"
---@field q? halo.Buffer
---@field qx? halo.Buffer
---@field qy? halo.Buffer
---@field dq? halo.Buffer
---@field dq_perp? halo.Buffer
---@field slit_length? halo.Buffer
---@field slit_width? halo.Buffer
---@operator len: integer
