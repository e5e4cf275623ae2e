---@meta
-- Models: src/bind/model.c.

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
