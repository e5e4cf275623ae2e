---@meta
-- The searches by a population, and the loops over their draws: src/bind/fit/samplers.c and draws.c.

---@class halo.core
local core = {}

---The options are min and max, which are finite; and seed, population, max_steps and progress.
---@param objective halo.core.Objective
---@param options table
---@return {x: number[], settled: boolean, evaluations: integer, interrupted: boolean}
function core.evolve(objective, options) end

---@class halo.core.Run
---@field draws halo.Buffer flat; by step, then walker, then unknown
---@field chi2 halo.Buffer of each draw
---@field chi2_start number
---@field acceptance number
---@field steps integer
---@field every integer the steps from one draw of a walker to the next
---@field evaluations integer
---@field runaway integer the unknown whose flight ended the run, or 0
---@field interrupted boolean
---@field warning? string the model's first

---The options are seed, walkers, start, covariance (flat), far, progress, and either steps or max_steps.
---@param objective halo.core.Objective
---@param options table
---@return halo.core.Run
function core.sample(objective, options) end

---@param draws halo.Buffer
---@param width integer
---@param k integer
---@return halo.Buffer
function core.draws_column(draws, width, k) end

---@param column halo.Buffer
---@param walkers integer
---@return number mean
---@return number sigma
---@return number rhat
---@return number ess
---@return boolean converged
function core.draws_summary(column, walkers) end

---@param column halo.Buffer
---@param ... number shares from 0 to 1
---@return number ...
function core.draws_quantiles(column, ...) end

---The mean of the values whose key is from `min` to `max`.
---@param values halo.Buffer
---@param keys halo.Buffer
---@param min number
---@param max number
---@return number
function core.draws_mean_where(values, keys, min, max) end

---@param column halo.Buffer
---@param min number
---@param max number
---@param bins integer
---@return string bytes doubles, of which the greatest is 1
function core.draws_histogram(column, min, max, bins) end

---The density of two values, on the sheared grid of src/optimise/mcmc/marginal_density.h.
---@param x halo.Buffer
---@param y halo.Buffer
---@param inner number a share of the draws
---@param outer number another
---@return string bytes doubles
---@return integer side
---@return number[] grid x0, dx, y0, dy and shear
---@return number inner the density whose contour encloses that share
---@return number outer
function core.draws_density(x, y, inner, outer) end

---Writes the header as it is, and then rows with commas.
---@param path string
---@param header string
---@param draws halo.Buffer
---@param chi2 halo.Buffer the last column
function core.draws_save(path, header, draws, chi2) end
