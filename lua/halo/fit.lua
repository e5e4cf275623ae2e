-- halo.fit: least squares, with uncertainties.
local catalogue = require "halo.catalogue"
local check = require "halo.check"
local core = require "halo.core"
local list_unknowns = require "halo.unknowns"

---@class halo.FitSpec
---@field data halo.Data from `halo.load` or `halo.data`
---@field model string|table|halo.Model an expression, a plug-in's table, or a model that is already made
---@field members? table<string, string|table> names for the members of a sum or product, as for `halo.model`
---@field qmin? number the least q to fit, or in 2D the least |q|, in 1/Å
---@field qmax? number the greatest
---@field fixed? table<string, any> settings, as for `model:eval`
---@field free? table<string, number|halo.Range> by parameter, a start or a range; not a count, a choice or a mode
---@field variables? table<string, number|halo.Range> free, and no parameter of the model
---@field tied? table<string, fun(p: table<string, number>): number> by parameter, its value from all the others
---@field resolution? false|{dq_over_q: number} in place of the data's
---@field errors? {relative: number} in place of the data's
---@field cutoff? number leaves out the points of a dispersion mesh with less weight; 0 by default
---@field multiple_scattering? number|halo.MultipleScattering as for `model:eval`; a number is the probability
---@field max_steps? integer 200 by default
---@field progress? fun(done: integer, total: integer): boolean? is given the steps and max_steps; false cancels
---@field device? halo.Device|string|integer with an expression, as for `halo.model`
---@field precision? "f64"|"f32" with an expression; "f64" by default
---@field tolerance? number with an expression, the relative error of integrals; 1e-6 by default

---@class halo.Fit
---@field model halo.Model the model that was fitted
---@field data halo.Data the rows that were fitted, with the errors and resolution that were used
---@field names string[] the free values, in order
---@field best table<string, number> the free values at the minimum
---@field sigma table<string, number> their standard deviations, not scaled by chi2; infinite if undetermined
---@field covariance table<string, table<string, number>> by two names
---@field correlation table<string, table<string, number>> by two names, from -1 to 1
---@field pars table<string, any> every setting, ready for `model:eval`
---@field curve halo.Buffer the model at each row that was fitted
---@field residuals halo.Buffer (curve - I)/dI
---@field chi2 number the sum of the squared residuals
---@field chi2_reduced number chi2/(n - the number of free values)
---@field n integer the rows that were fitted
---@field evaluations integer the curves that were computed
---@field converged boolean if false, `warnings` says why
---@field warnings string[] sentences on what to distrust, such as a value on its bound

local fields = {
  data = "any", model = "any", qmin = "number", qmax = "number", fixed = "table", free = "table",
  variables = "table", tied = "table", resolution = "table|boolean", errors = "table", cutoff = "number",
  max_steps = "number", progress = "function", device = "any", precision = "string", tolerance = "number",
  members = "table", multiple_scattering = "number|table",
}

local Fit = { __name = "halo.Fit", __tostring = function(fit) return require("halo.report").fit(fit) end }

---@param value any
---@return string?
local function class_of(value)
  local meta = debug.getmetatable(value)
  return meta and meta.__name
end

---@param spec halo.FitSpec
---@return halo.Model
local function model_of(spec)
  local model = spec.model
  local options = {
    device = spec.device, precision = spec.precision, tolerance = spec.tolerance, members = spec.members,
  }
  if type(model) == "string" or type(model) == "table" then
    return catalogue.model(model --[[@as string|halo.ModelTable]], options)
  end
  if class_of(model) ~= "halo.Model" then core.expected(model, "model", "a name or a halo.Model") end
  if next(options) then
    check.fail("%s is given with a model that is already made; expected it in halo.model", (next(options)))
  end
  return model
end

---The one positive number in an option such as `errors = {relative = 0.02}`.
---@param option any
---@param what string
---@param name string
---@return number?
local function share(option, what, name)
  if type(option) ~= "table" then return nil end
  local value = check.options(option, { [name] = "number" }, what)[name]
  if not value or value <= 0 or value == math.huge then core.expected(value, what .. "." .. name, "a number > 0") end
  return value
end

---Every setting and variable at a point. A tie is computed when it is first read, so it may read another.
---@param model halo.Model
---@param spec halo.FitSpec
---@param unknowns halo.Unknown[]
---@return fun(x: number[]): table<string, any>
local function resolver(model, spec, unknowns)
  local base, tied = {}, spec.tied or {}
  for _, p in ipairs(model.parameters) do base[p.name] = p.default end
  for name, value in pairs(spec.fixed or {}) do base[name] = value end
  return function(x)
    local values, started = {}, {}
    for name, value in pairs(base) do values[name] = not tied[name] and value or nil end
    for k, unknown in ipairs(unknowns) do values[unknown.name] = x[k] end
    setmetatable(values, {
      __index = function(_, name)
        if not tied[name] then core.choose(name, "value in a tie,", check.sorted_keys(values)) end
        if started[name] then check.fail("the tie of %s depends on itself", name) end
        started[name] = true
        local value = tied[name](values)
        if type(value) ~= "number" then core.expected(value, "what the tie of " .. name .. " returns", "a number") end
        values[name] = value
        return value
      end,
    })
    for name in pairs(tied) do values[name] = values[name] end
    return setmetatable(values, nil)
  end
end

---@param fit halo.Fit
---@param raw table from core.fit
---@param unknowns halo.Unknown[]
---@return string[]
local function warnings_of(fit, raw, unknowns)
  local list, loose = {}, {}
  ---@param format string
  ---@param ... any
  local function add(format, ...) list[#list + 1] = format:format(...) end
  if raw.obstacle then
    add("The fit stopped where the model has no curve: %s.", raw.obstacle)
  elseif not fit.converged then
    add "The fit ran out of steps before it converged; start again from its result, or raise max_steps."
  end
  for _, u in ipairs(unknowns) do
    local best = fit.best[u.name]
    if best <= u.min or best >= u.max then
      add("%s ended on its %s bound, %g, so its uncertainty does not hold.", u.name,
        best <= u.min and "lower" or "upper", best)
    end
    if fit.sigma[u.name] == math.huge then loose[#loose + 1] = u.name end
  end
  if #loose > 0 then add("The data do not determine %s; fix one and fit again.", table.concat(loose, ", ")) end
  if raw.unweighted > 0 then add("Rows left out because dI is not above 0: %d.", raw.unweighted) end
  if raw.shadowed > 0 then add("Rows in the shadow of the beam stop: %d; consider a larger qmin.", raw.shadowed) end
  return list
end

---@param fit halo.Fit
---@param raw table from core.fit
local function name_uncertainties(fit, raw)
  local n = #fit.names
  for j, name in ipairs(fit.names) do
    fit.best[name], fit.sigma[name] = raw.best[j], math.sqrt(raw.covariance[(j - 1) * n + j])
  end
  for j, a in ipairs(fit.names) do
    fit.covariance[a], fit.correlation[a] = {}, {}
    for k, b in ipairs(fit.names) do
      fit.covariance[a][b] = raw.covariance[(j - 1) * n + k]
      fit.correlation[a][b] = j == k and 1 or fit.covariance[a][b] / (fit.sigma[a] * fit.sigma[b])
    end
  end
end

---@param spec halo.FitSpec
---@param model halo.Model
---@param unknowns halo.Unknown[]
---@return table
local function problem_of(spec, model, unknowns)
  local data = spec.data
  local problem = {
    model = model, data = data, I = data.I, dI = data.dI, shadow = data.shadow, qmin = spec.qmin, qmax = spec.qmax,
    relative_error = share(spec.errors, "errors", "relative"),
    dq_over_q = spec.resolution == false and 0 or share(spec.resolution, "resolution", "dq_over_q"),
    fixed = spec.fixed, cutoff = spec.cutoff, max_steps = math.tointeger(spec.max_steps or 200),
    multiple_scattering = spec.multiple_scattering, progress = spec.progress,
    settings = {}, start = {}, min = {}, max = {},
  }
  if not problem.max_steps or problem.max_steps < 0 then
    core.expected(spec.max_steps, "max_steps", "a whole number >= 0")
  end
  if not data.dI and not problem.relative_error then
    core.fail "the data have no dI; expected errors = {relative = 0.02} (--errors 0.02) or the like, to weigh them"
  end
  for k, u in ipairs(unknowns) do
    problem.settings[k] = not u.variable and u.name
    problem.start[k], problem.min[k], problem.max[k] = u.start, u.min, u.max
  end
  return problem
end

---Fits a model to a data set by bounded Levenberg-Marquardt.
---@param spec halo.FitSpec
---@return halo.Fit
return function(spec)
  spec = check.options(spec, fields, type(spec) ~= "table" and "the argument of halo.fit" or nil)
  if class_of(spec.data) ~= "halo.Data" then core.expected(spec.data, "data", "one from halo.load or halo.data") end
  local model = model_of(spec)
  core.check_pars(model, spec.fixed)
  local unknowns = list_unknowns(model, spec)
  local problem, resolve = problem_of(spec, model, unknowns), resolver(model, spec, unknowns)
  problem.tie = spec.tied and function(x)
    local values, tied = resolve(x), {}
    for name in pairs(spec.tied) do tied[name] = values[name] end
    return tied
  end
  local raw = core.fit(problem)

  raw.rows.title = spec.data.title
  local n = #raw.curve
  ---@type halo.Fit
  local fit = {
    model = model, data = require("halo.data").new(raw.rows), pars = resolve(raw.best),
    names = {}, best = {}, sigma = {}, covariance = {}, correlation = {}, warnings = {},
    curve = raw.curve, residuals = raw.residuals, n = n, evaluations = raw.evaluations, converged = raw.converged,
    chi2 = raw.chi2, chi2_reduced = raw.chi2 / math.max(n - #unknowns, 1),
  }
  for k, u in ipairs(unknowns) do
    fit.names[k] = u.name
    if u.variable then fit.pars[u.name] = nil end
  end
  name_uncertainties(fit, raw)
  fit.warnings = warnings_of(fit, raw, unknowns)
  return setmetatable(fit, Fit)
end
