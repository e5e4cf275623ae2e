-- The result of a fit: the core's numbers, by name.
local check = require "halo.util.check"
local core = require "halo.core"
local derived = require "halo.fit.derived"
local guard = require "halo.util.guard"
local ties = require "halo.fit.ties"

local result = {}

---What a fit found for one data set. It plots, as does the whole.
---@class halo.FitValues
---@field model halo.Model the model that was fitted
---@field data halo.Data the rows that were fitted, with the errors and resolution that were used
---@field names string[] the free values and variables, in order
---@field best table<string, number> those at the minimum
---@field tied string[] the tied values, which are in `pars`
---@field derived table<string, number> the values that `derived` asked for
---@field sigma table<string, number> of free, tied and derived values; not scaled by chi2, and infinite if undetermined
---@field covariance table<string, table<string, number>> by two names
---@field correlation table<string, table<string, number>> by two names, from -1 to 1
---@field pars table<string, any> every setting, ready for `model:eval`
---@field curve halo.Buffer the model at each row that was fitted
---@field residuals halo.Buffer (curve - I)/dI
---@field chi2 number the sum of the squared residuals
---@field chi2_reduced number chi2/(n - the number of free values)
---@field n integer the rows that were fitted
---@field left_out integer the rows of the data set that were not

---One part of a simultaneous fit. Its `names` are the shared values that act in it, and its own.
---@class halo.FittedPart: halo.FitValues
---@field name string
---@field weight number which its `chi2` does not include

---In a simultaneous fit, a part's own values have names such as "core.scale"; `curve` and `residuals` are the parts',
---end to end; `chi2` includes the weights; and `model`, `data` and the tied values are only in the parts.
---@class halo.Fit: halo.FitValues
---@field parts? halo.FittedPart[]
---@field chi2_priors number what the priors add to `chi2` in the sum that is minimised
---@field others {best: table<string, number>, chi2: number}[] minima about as deep that a search met, the deepest first
---@field steps integer of Levenberg-Marquardt
---@field seed? integer with `method = "de"`, repeats the search
---@field evaluations integer the points at which chi2 was computed
---@field converged boolean if false, `warnings` says why
---@field interrupted boolean Ctrl-C or `progress` stopped it, at its best point so far
---@field warnings string[] sentences on what to distrust, such as a value on its bound
local Fit = {}

---What a fit was made from, and what it found, whatever is done to its tables since.
---@class halo.fit.Origin
---@field prepared halo.fit.Prepared
---@field solution halo.core.Solution
---@field pars table<string, any>[] of each part
---@field followers halo.fit.Follower[]
---@field misfit? boolean another minimum might serve better
---@field is_off? boolean the residuals are more than noise

---@type table<halo.Fit, halo.fit.Origin>
local origins = setmetatable({}, { __mode = "k" })

---@param fit halo.Fit
---@return halo.fit.Origin
function result.origin(fit)
  return origins[fit] or core.expected(fit, "the fit", "one from halo.fit, with a colon before the method")
end

---Draws from the posterior by Markov chains that start about the best values.
---@param options? halo.SampleOptions
---@return halo.Posterior
function Fit:sample(options)
  local origin = result.origin(self)
  return require "halo.fit.sample" (origin.prepared, self, options, origin.followers)
end

result.EXTENSIONS = ".json, .txt, .dat, .csv, .xml or .h5"

---Whether `Fit:save` knows the extension.
---@param path string
---@return boolean
function result.can_save(path)
  return path:lower():find "%.json$" ~= nil or require "halo.data.write".format_of(path) ~= nil
end

---Writes the whole fit as `.json`; or its data, curve and residuals in the format of another extension.
---@param path string
---@param options? halo.WriteOptions
function Fit:save(path, options)
  result.origin(self)
  if type(path) == "string" and path:lower():find "%.json$" then
    guard.output(path, "a fit", guard.overwrite(options))
    return require "halo.fit.saved".save(self, path)
  end
  return require "halo.data.write".fit(self, path, options)
end

local PLAIN = "name weight names tied chi2 chi2_reduced chi2_priors n left_out converged interrupted steps evaluations "
  .. "seed warnings others"

---@param fit halo.Fit|halo.FittedPart
---@return table
local function summary(fit)
  local fields, model = { parts = fit.parts and {} }, fit.model
  for name in PLAIN:gmatch "%S+" do fields[name] = fit[name] end
  for name in ("best derived sigma covariance correlation pars"):gmatch "%S+" do
    fields[name] = next(fit[name]) and fit[name] -- JSON would make a list of an empty one
  end
  for k, part in ipairs(fit.parts or {}) do fields.parts[k] = summary(part) end
  if model then fields.model, fields.device, fields.precision = model.name, model.device.name, model.precision end
  return fields
end

---Everything but the data and the curves, as plain values, which `halo fit --json` prints. The model is given by
---its name, with its `device` and `precision`.
---@return table
function Fit:totable()
  result.origin(self)
  return require "halo.util.plain" (summary(self))
end

---@param fit halo.Fit|halo.FittedPart
---@return string
local function describe(fit) return require "halo.fit.report" (fit) end

local OF_FIT = { __name = "halo.Fit", __index = Fit, __tostring = describe }
local OF_PART = { __name = "halo.FittedPart", __tostring = describe }

---@param into table
---@param solution halo.core.Solution
---@param unknown_of table<string, integer> of the names among the unknowns
local function name_values(into, solution, unknown_of)
  local n, names, matrix = #solution.best, {}, solution.covariance
  local best, sigma, covariance, correlation = {}, {}, {}, {}
  for name, j in pairs(unknown_of) do
    names[#names + 1], best[name], sigma[name] = name, solution.best[j], math.sqrt(matrix[(j - 1) * n + j])
  end
  table.sort(names, function(a, b) return unknown_of[a] < unknown_of[b] end)
  for a, j in pairs(unknown_of) do
    covariance[a], correlation[a] = {}, {}
    for b, k in pairs(unknown_of) do
      covariance[a][b] = matrix[(j - 1) * n + k]
      correlation[a][b] = j == k and 1 or covariance[a][b] / (sigma[a] * sigma[b])
    end
  end
  into.names, into.best, into.sigma, into.covariance, into.correlation = names, best, sigma, covariance, correlation
end

---@param part halo.fit.Part
---@param solution halo.core.Solution
---@param chi2 number
---@param tied table<string, number>
---@param tied_sigmas table<string, number>
---@return table
local function values_of(part, solution, chi2, tied, tied_sigmas)
  local n, pars = #part.fitted, check.copy(part.names.defaults)
  local values = {
    model = part.model, data = part.fitted, pars = pars, tied = check.sorted_keys(part.ties), derived = {},
    chi2 = chi2, n = n,
    left_out = #part.data - n, curve = solution.curve, residuals = solution.residuals,
  }
  name_values(values, solution, part.unknown_of)
  values.chi2_reduced = chi2 / math.max(n - #values.names, 1)
  for name, value in pairs(part.fixed) do pars[name] = value end
  for name, value in pairs(values.best) do pars[name] = part.names.of[name] and value end
  for name, value in pairs(tied) do
    (part.derived[name] and values.derived or pars)[name], values.sigma[name] = value, tied_sigmas[name]
  end
  return values
end

---@param prepared halo.fit.Prepared
---@param solution halo.core.Solution
---@param parts table[]
---@return table
local function joined(prepared, solution, parts)
  local fit, unknown_of = { parts = parts, tied = {}, derived = {}, chi2 = 0, n = 0, left_out = 0 }, {}
  for j, u in ipairs(prepared.unknowns) do unknown_of[u.name] = j end
  name_values(fit, solution, unknown_of)
  fit.curve, fit.residuals, fit.pars = solution.curve, solution.residuals, check.copy(prepared.spec.fixed or {})
  for name in pairs(prepared.spec.free or {}) do fit.pars[name] = fit.best[name] end
  for k, part in ipairs(parts) do
    part.name, part.weight = prepared.parts[k].name, prepared.parts[k].spec.weight or 1
    part.curve = fit.curve:slice(fit.n + 1, fit.n + part.n)
    part.residuals = fit.residuals:slice(fit.n + 1, fit.n + part.n)
    fit.chi2, fit.n, fit.left_out = fit.chi2 + part.weight * part.chi2, fit.n + part.n, fit.left_out + part.left_out
    setmetatable(part, OF_PART)
  end
  fit.chi2_reduced = fit.chi2 / math.max(fit.n - #fit.names, 1)
  return fit
end

---@param prepared halo.fit.Prepared
---@param solution halo.core.Solution
---@return halo.Fit # which is not yet judged
function result.new(prepared, solution)
  local parts, pars, tied, sigmas = {}, {}, {}, {}
  if prepared.objective.tie or derived.any(prepared.parts) then
    local all = derived.as_ties(prepared.parts)
    tied, sigmas = ties.at(all, solution.best), ties.sigmas(all, prepared.unknowns, solution.best, solution.covariance)
  end
  for k, part in ipairs(prepared.parts) do
    parts[k] = values_of(part, solution, solution.chi2[k], tied[k] or {}, sigmas[k])
    pars[k] = check.copy(parts[k].pars)
  end
  local fit = prepared.spec.parts and joined(prepared, solution, parts) or parts[1]
  fit.chi2_priors, fit.steps, fit.evaluations = solution.chi2_priors, solution.steps, solution.evaluations
  fit.interrupted, fit.others = solution.outcome == "interrupted", {}
  local followers = tied[1] and derived.followers(prepared.parts, tied) or {}
  for _, f in ipairs(followers) do
    if f.is_derived then fit.derived[f.name], fit.sigma[f.name] = tied[f.part][f.own], sigmas[f.part][f.own] end
  end
  origins[fit] = { prepared = prepared, solution = solution, pars = pars, followers = followers }
  return setmetatable(fit, OF_FIT)
end

return result
