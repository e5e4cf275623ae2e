---@meta
-- A fit in numbers: src/bind/fit/objective.c and src/bind/fit/fit.c.

---@class halo.core
local core = {}

---@class halo.core.Measured
---@field object? userdata of the rows; absent if the data serve as they are
---@field relative number the share of I in dI, as given or as assumed; or 0
---@field absolute number the constant in it
---@field unweighted integer rows left out because their dI is 0
---@field shadowed integer fitted rows in the shadow of the beam stop
---@field q_least number of the rows' |q| above 0, or for SESANS of 1/(2 xi); 0 if there is none
---@field q_most number

---The rows that a fit uses. The selection has the fields of `halo_selection` (src/sas/fit/measurement.h).
---@param data halo.Data
---@param selection table<string, any>
---@return halo.core.Measured
function core.measure(data, selection) end

---@class halo.core.Part
---@field model halo.Model
---@field data halo.Data
---@field fitted halo.Data
---@field fixed halo.Pars
---@field settings (string|false)[] the name that each unknown sets, or false
---@field weight? number
---@field cutoff? number
---@field multiple_scattering? number|halo.MultipleScattering

---@class halo.core.Objective
---@field count integer of unknowns, and so of the numbers in each list
---@field start number[]
---@field min number[]
---@field max number[]
---@field prior_mean number[]
---@field prior_sigma number[] infinite for none
---@field linear? number[] 1 for a scale or background to solve for at each trial, and else 0
---@field growth? number[] the factor by which a step may change each, or 0 for any (src/optimise/lm/lm.h)
---@field small? number[] below which that does not hold
---@field rough? number curves are rough, and each may take so much work (src/sas/engine/job.h)
---@field parts halo.core.Part[]
---@field tie? fun(unknowns: number[]): table<string, number>[] gives each part's tied values

---@class halo.core.Residuals
---@field curve halo.Buffer the parts', end to end
---@field residuals halo.Buffer likewise, without weights
---@field chi2 number[] of each part, without its weight
---@field chi2_priors number

---At the objective's start.
---@param objective halo.core.Objective
---@return halo.core.Residuals
function core.residuals(objective) end

---@class halo.core.Solution: halo.core.Residuals
---@field outcome "converged"|"steps"|"stalled"|"blocked"|"interrupted"|"no start"
---@field refusal string what the model refused, if that ended the fit
---@field best number[] a value for each unknown
---@field covariance number[] row after row
---@field idle boolean[] the unknown moves no residual
---@field steps integer
---@field evaluations integer
---@field work number of its rough curves
---@field runs {count: integer, expected: number, chance: number}[] of each part's residuals (src/optimise/goodness.h)
---@field integrated? {chi2: number, distance: number, shift: number, unknown: integer} (src/sas/fit/fitting.h)

---The chance that noise alone gives so high a chi2.
---@param chi2 number
---@param freedom number
---@return number
function core.chi2_chance(chi2, freedom) end

---The chi2 of many points, each at its best scales, backgrounds and amplitudes; NaN where one is refused.
---@param objective halo.core.Objective
---@param options {count: integer, points: number[], amplitudes?: number[]} the points end to end
---@return number[] chi2
---@return number[] points as they were moved
---@return number work
function core.judge(objective, options) end

---With options, one fit that shows its progress and keeps its best point. Without, any number.
---@param list {objective: halo.core.Objective, max_steps: integer}[]
---@param options? {progress?: function, max_steps: integer}
---@return halo.core.Solution[]
function core.fit(list, options) end
