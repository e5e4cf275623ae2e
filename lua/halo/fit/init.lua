-- halo.fit: least squares, with uncertainties. The steps are in fit/: objective, search, descend and result.
local descend = require "halo.fit.descend"
local objectives = require "halo.fit.objective"
local search = require "halo.fit.search"

local fit = {}

---One data set and its model. At the top of a simultaneous fit, each field holds for the parts that do not have it.
---@class halo.FitFields
---@field data? halo.Data from `halo.load` or `halo.data`
---@field model? string|table|halo.Model an expression, a plug-in's table, or a model that is already made
---@field members? table<string, string|table> names for the members of a sum or product, as for `halo.model`
---@field qmin? number the least q to fit, or in 2D the least |q|, in 1/Å
---@field qmax? number the greatest
---@field fixed? table<string, any> settings, as for `model:eval`
---@field free? table<string, number|halo.Range> by parameter, a start or a range; by default, the usual ones
---@field variables? table<string, number|halo.Range> free, and no parameter of the model
---@field tied? table<string, string|fun(p: table<string, any>): number> a formula or function of the other values
---@field derived? table<string, string|fun(p: table<string, any>): number> likewise, of values that are only reported
---@field resolution? boolean|halo.FitResolution in place of the data's; false for none
---@field errors? {relative?: number, absolute?: number, counting?: number} as dI: of |I|, 1, √|I|, in quadrature
---@field sector? halo.Sector says that 1D data are a cut through the 2D pattern
---@field cutoff? number leaves out the points of a dispersion mesh with less weight; 0 by default
---@field multiple_scattering? number|halo.MultipleScattering as for `model:eval`; a number is the probability
---@field device? halo.Device|string|integer with an expression, as for `halo.model`
---@field precision? "f64"|"f32" with an expression; "f64" by default
---@field tolerance? number with an expression, the relative error of integrals; 1e-6 by default

---A pinhole or a slit, the same for every row.
---@class halo.FitResolution
---@field dq_over_q? number one standard deviation, as a share of q
---@field dq? number in 1/Å; it adds to the other in quadrature
---@field slit_length? number in 1/Å
---@field slit_width? number in 1/Å

---@class halo.FitPart: halo.FitFields
---@field name? string by which ties and results know it; "part1", "part2" and so on by default
---@field weight? number multiplies its chi2; 1 by default

---@class halo.FitSpec: halo.FitFields, halo.SearchOptions
---@field parts? halo.FitPart[] data sets to fit at once

---@param spec halo.FitSpec
---@return halo.Fit
function fit.one(spec) return search.one(objectives.prepare(spec, "halo.fit")) end

---Local fits that advance together, and so share launches. Each gives a result, or the message of its error.
---@param specs halo.FitSpec[]
---@param alike? boolean they have no parts, and differ only in their data
---@param starts? table<string, number> in place of their own
---@param found? table<string, number> for the values that still have none
---@return (halo.Fit|string)[]
function fit.many(specs, alike, starts, found)
  local first
  return descend.many(#specs, function(k)
    if first and alike then return objectives.with_data(first, 1, specs[k].data) end
    first = objectives.prepare(specs[k], "halo.fit")
    first = starts and objectives.with_starts(first, starts) or first
    first = found and objectives.with_starts(first, found, true) or first
    return first
  end)
end

return fit
