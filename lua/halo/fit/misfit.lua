-- Whether a fit's residuals are more than noise.
local core = require "halo.core"

-- How often each of the two tests may fail on noise alone. The parts of a simultaneous fit share that chance.
local CHANCE = 0.005

-- Below this mean square, residuals are far within dI and their shape is no matter: it may be only rounding.
local NEGLIGIBLE = 1e-4

---A value with a prior may cost the data no degree of freedom, and to one part, neither may a value that it shares.
---@param prepared halo.fit.Prepared
---@param solution halo.core.Solution
---@return integer[] # the parts whose own chi2 is too high
---@return boolean # whether that of all together is
local function judge_chi2(prepared, solution)
  local parts, high, chi2, freedom, counted = prepared.parts, {}, 0, 0, {}
  local chance = #parts > 1 and CHANCE / 2 or CHANCE
  for k, part in ipairs(parts) do
    if part.data.dI or part.spec.errors then
      local own = #part.fitted
      chi2, freedom = chi2 + solution.chi2[k], freedom + own
      for name, j in pairs(part.unknown_of) do
        local u = prepared.unknowns[j]
        if not (u.prior or counted[j]) then freedom, counted[j] = freedom - 1, true end
        if not u.prior and u.name ~= name then own = own - 1 end
      end
      local judged = #parts > 1 and own > 0
      if judged and core.chi2_chance(solution.chi2[k], own) < chance / #parts then high[#high + 1] = k end
    end
  end
  return high, freedom > 0 and core.chi2_chance(chi2, freedom) < chance
end

---@param add halo.fit.Add
---@param fit halo.Fit
---@param prepared halo.fit.Prepared
---@param solution halo.core.Solution
---@return boolean # whether they are
return function(add, fit, prepared, solution)
  local high, in_all = judge_chi2(prepared, solution)
  local reduced, few = {}, {}
  for j, k in ipairs(high) do reduced[j] = ("%.3g in %s"):format(fit.parts[k].chi2_reduced, fit.parts[k].name) end
  if high[1] or in_all then
    add("The reduced chi2 is %s, which is too high for chance, so sigma is too small. "
      .. "The model is wrong, or dI is too small, or this is not the deepest minimum.",
      high[1] and table.concat(reduced, ", ") or ("%.3g"):format(fit.chi2_reduced))
  end
  for k, part in ipairs(prepared.parts) do
    local runs = solution.runs[k]
    if runs.chance < CHANCE / #prepared.parts and solution.chi2[k] > NEGLIGIBLE * #part.fitted then
      local whose = part.name and " in " .. part.name or ""
      few[#few + 1] = ("%d%s, where chance gives about %.0f"):format(runs.count, whose, runs.expected)
    end
  end
  if few[1] then
    add("The residuals are not noise, as they have too few runs of one sign: %s. "
      .. "The model misses the data's shape, or this is not the deepest minimum.", table.concat(few, "; "))
  end
  return (high[1] or few[1]) ~= nil or in_all
end
