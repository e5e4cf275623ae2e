-- What a fit says of itself: everything that a reader of its numbers should know.
local of_misfit = require "halo.fit.misfit"
local sizes = require "halo.fit.sizes"

local warnings = {}

local ENDINGS = {
  interrupted = "The fit was interrupted. These are the best values so far, and their sigma is unknown.",
  steps = "The fit ran out of steps before it converged; start again from its result, or raise max_steps.",
  stalled = 'Rounding in f32 stopped the fit short of its minimum; start again from its result in precision "f64".',
}

-- In sigma. A value that moves by less leaves its 68 % interval holding over 66 %.
local MEANINGFUL_SHIFT = 0.25

---@alias halo.fit.Add fun(format: string, ...: any)

---@param add halo.fit.Add
---@param fit halo.Fit
---@param list halo.fit.Size[]
---@return table<string, string> fates by name
---@return boolean lost
local function of_sizes(add, fit, list)
  local fates, lost = {}, false
  for _, size in ipairs(list) do
    local part = fit.parts and fit.parts[size.part] or fit
    local value = size.part and part.pars[size.parameter] or fit.best[size.name]
    local fate = sizes.fate(size, value, part.sigma[size.parameter or size.name])
    fates[size.name] = fate
    if fate and fate ~= "loose" then
      lost = true
      add("%s %s to %.3g, where the data's range of q cannot tell it, so the fit has not converged. "
        .. "Start elsewhere, fix it, or give it a %s.", size.name, fate, value, fate == "collapsed" and "min" or "max")
    end
  end
  return fates, lost
end

---@param add halo.fit.Add
---@param fit halo.Fit
---@param lead halo.fit.Lead
---@param idle boolean[]
---@param fates table<string, string>
local function of_values(add, fit, lead, idle, fates)
  local without_effect, entangled = {}, {}
  for j, u in ipairs(lead.prepared.unknowns) do
    local best, sigma, fate = fit.best[u.name], fit.sigma[u.name], fates[u.name]
    if fate and fate ~= "loose" then goto said end
    if best <= u.min or best >= u.max then
      add("%s ended on its %s bound, %g, so its uncertainty does not hold.", u.name,
        best <= u.min and "lower" or "upper", best)
    elseif sigma < math.huge and (fate or sigma > u.max - u.min) then
      add("The data hardly constrain %s: its sigma is %s.", u.name,
        sigma > u.max - u.min and "wider than its bounds" or "larger than its value")
    end
    ::said::
    if sigma == math.huge then table.insert(idle[j] and without_effect or entangled, u.name) end
  end
  if #entangled > 0 then
    add("The data cannot tell these apart: %s. Fix one, or give it a prior, and fit again.",
      table.concat(entangled, ", "))
  end
  if #without_effect > 0 then
    add("These do not change the curve, so the data do not determine them: %s.", table.concat(without_effect, ", "))
  end
end

---@param add halo.fit.Add
---@param part halo.fit.Part
---@param chi2_reduced number
local function of_rows(add, part, chi2_reduced)
  local measured, whose = part.measured, part.name and " of " .. part.name or ""
  if not part.data.dI and not part.spec.errors then
    local kind = measured.relative > 0 and "relative" or "absolute"
    add("The data%s have no dI, so it was taken as %s, and sigma is only as good as that. "
      .. "The scatter about the curve suggests errors = {%s = %.2g}.", whose,
      measured.relative > 0 and ("%g %% of I"):format(100 * measured.relative) or ("%.3g"):format(measured.absolute),
      kind, measured[kind] * math.sqrt(chi2_reduced))
  end
  if measured.unweighted > 0 then
    add("Rows%s left out because dI is not above 0: %d.", whose, measured.unweighted)
  end
  if measured.shadowed > 0 then
    add("Rows%s in the shadow of the beam stop: %d; consider a larger qmin.", whose, measured.shadowed)
  end
end

---The shift is to first order, which fails where the sums leave false fringes; but then the curves are far apart.
---@param add halo.fit.Add
---@param prepared halo.fit.Prepared
---@param solution halo.core.Solution
local function of_sums(add, prepared, solution)
  local found, chi2 = solution.integrated, solution.chi2_priors
  if not found then return end
  for k, part in ipairs(prepared.parts) do chi2 = chi2 + (part.spec.weight or 1) * solution.chi2[k] end
  local effect = found.chi2 ~= found.chi2 and "the model has no curve here, so the result is not checked"
    or found.shift > MEANINGFUL_SHIFT
    and ("%s would move by about %.2g sigma"):format(prepared.unknowns[found.unknown].name, found.shift)
    or found.distance > 1 and ("chi2 here is %.4g, not %.4g"):format(found.chi2, chi2)
  if effect then
    add("The result depends on the number of points of a distribution: on the integral, %s. "
      .. 'Leave out _pd_n, or set it to "auto".', effect)
  end
end

---Sets the fit's `converged` and `warnings`.
---@param fit halo.Fit
---@param lead halo.fit.Lead
---@param solution halo.core.Solution
---@return boolean misfit another minimum might serve better
---@return boolean is_off the residuals are more than noise
function warnings.judge(fit, lead, solution)
  local prepared, list, said = lead.prepared, { ENDINGS[solution.outcome] }, {}
  ---@type halo.fit.Add
  local function add(format, ...)
    local sentence = format:format(...)
    if not said[sentence] then list[#list + 1], said[sentence] = sentence, true end
  end
  local fates, lost = of_sizes(add, fit, fit.interrupted and {} or lead.sizes)
  if solution.outcome == "blocked" and not lost then
    add("The fit stopped where the model has no curve: %s.", solution.refusal)
  end
  fit.converged, fit.warnings = solution.outcome == "converged" and not lost, list
  of_values(add, fit, lead, solution.idle, fates)
  for k, part in ipairs(prepared.parts) do
    for _, sentence in ipairs(part.data.warnings) do add("%s", sentence) end
    for _, sentence in ipairs(require "halo.model.catalogue".warnings(part.model)) do add("%s", sentence) end
    of_rows(add, part, (fit.parts and fit.parts[k] or fit).chi2_reduced)
  end
  of_sums(add, prepared, solution)
  local outcome = solution.outcome
  local is_off = not fit.interrupted and of_misfit(outcome == "converged" and add or string.format, fit, prepared,
    solution)
  local is_over = outcome == "converged" or outcome == "blocked" or outcome == "steps" and not prepared.spec.max_steps
  return is_over and (is_off or lost), is_off
end

return warnings
