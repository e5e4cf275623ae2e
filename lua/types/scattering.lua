---@meta
-- Grids and models: src/bind/grid.c, model.c and definition.c.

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

---@class halo.ModelOptions
---@field device? halo.DeviceChoice by default `$HALO_DEVICE`, else the fastest that has the precision
---@field precision? halo.Dtype "f64" by default
---@field tolerance? number the relative error of integrals; 1e-6 by default
---@field fast? boolean relaxes the arithmetic

---@class halo.EvalOptions
---@field cutoff? number leaves out the points of a dispersion mesh with less weight; 0 by default
---@field progress? fun(done: integer, total: integer): boolean? cancels by returning false

---Values by name: `radius`, `radius_pd`, `radius_pd_type` and so on. The rest take their defaults.
---@alias halo.Pars table<string, number|string|number[]|halo.Buffer>

---@alias halo.ParameterKind "plain"|"sld"|"volume"|"orientation"

---@class halo.Parameter
---@field name string
---@field units string
---@field default number
---@field limits [number, number] bound fits and dispersion
---@field kind halo.ParameterKind

---@class halo.Model: halo.Closable
---@field name string the expression that it was made from
---@field precision halo.Dtype
---@field device halo.Device reading this opens the device
---@field parameters halo.Parameter[]
local Model = {}

---The intensity (1/cm) at each point.
---@param grid halo.Grid|halo.Data
---@param pars? halo.Pars
---@param options? halo.EvalOptions
---@return halo.Buffer
function Model:eval(grid, pars, options) end

---The intensities of several parameter sets, a row for each.
---@param grid halo.Grid|halo.Data
---@param sets halo.Pars[]
---@param options? halo.EvalOptions
---@return halo.Buffer
function Model:eval_many(grid, sets, options) end

---Name, units, default, limits, kind and description.
---@alias halo.ParameterRow [string, string, number, [number, number], halo.ParameterKind, string]

---What models/NAME.lua returns. The physics is in models/NAME.cl.
---@class halo.ModelTable
---@field title string one line
---@field help string
---@field parameters halo.ParameterRow[]
---@field requires? string what the physics' `valid` tests, in words
---@field factors? string[] the functions whose products, summed over the terms, are the amplitude
---@field terms? integer how many such products there are; 1 by default
---@field constants? integer how many values the physics' `prepare` works out
---@field radius_modes? string[] the meanings of `radius_effective_mode`, from 1
---@field structure_factor? boolean whether the model is an S(q), to stand after `@`
---@field references string[]
---@field tests {q: number, I: number, rtol: number?}[] reference values at the defaults, with no background
