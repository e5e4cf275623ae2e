-- What a fit says of itself: everything that a reader of its numbers should know.

local ENDINGS = {
  interrupted = "The fit was interrupted. These are the best values so far, and their sigma is unknown.",
  steps = "The fit ran out of steps before it converged; start again from its result, or raise max_steps.",
  stalled = 'Rounding in f32 stopped the fit short of its minimum; start again from its result in precision "f64".',
}

-- Beyond this, the usual sigma understates by over three times.
local POOR_CHI2_REDUCED = 10

---@alias halo.fit.Add fun(format: string, ...: any)

---@param add halo.fit.Add
---@param fit halo.Fit
---@param unknowns halo.fit.Unknown[]
---@param idle boolean[]
local function of_values(add, fit, unknowns, idle)
  local without_effect, entangled = {}, {}
  for j, u in ipairs(unknowns) do
    local best, sigma = fit.best[u.name], fit.sigma[u.name]
    if best <= u.min or best >= u.max then
      add("%s ended on its %s bound, %g, so its uncertainty does not hold.", u.name,
        best <= u.min and "lower" or "upper", best)
    elseif sigma > u.max - u.min and sigma < math.huge then
      add("The data hardly constrain %s: its sigma is wider than its bounds.", u.name)
    end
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
  if part.data.dropped > 0 then
    add("Rows%s left out when the file was read: %d.", whose, part.data.dropped)
  end
  if measured.shadowed > 0 then
    add("Rows%s in the shadow of the beam stop: %d; consider a larger qmin.", whose, measured.shadowed)
  end
end

---@param fit halo.Fit
---@param prepared halo.fit.Prepared
---@param solution halo.core.Solution
---@return string[]
return function(fit, prepared, solution)
  local list = { ENDINGS[solution.outcome] }
  ---@type halo.fit.Add
  local function add(format, ...) list[#list + 1] = format:format(...) end
  if solution.outcome == "blocked" then add("The fit stopped where the model has no curve: %s.", solution.refusal) end
  of_values(add, fit, prepared.unknowns, solution.idle)
  local errors_known = true
  for k, part in ipairs(prepared.parts) do
    of_rows(add, part, (fit.parts and fit.parts[k] or fit).chi2_reduced)
    errors_known = errors_known and (part.data.dI or part.spec.errors) ~= nil
  end
  if fit.converged and errors_known and fit.chi2_reduced > POOR_CHI2_REDUCED then
    add("The reduced chi2 is %.3g, so the model misses the data by far more than dI, and sigma is too small.",
      fit.chi2_reduced)
  end
  return list
end
