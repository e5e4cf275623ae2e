-- A fit as a table for people to read.
local check = require "halo.util.check"
local fixed_values = require "halo.fit.fixed_values"
local names_of = require "halo.fit.names"
local report = require "halo.util.report"

-- With more values than this, only the strong correlations are listed.
local MOST_IN_MATRIX, STRONG = 8, 0.9

---@param value number
---@return string
local function correlation(value) return value == value and ("%.3f"):format(value) or "-" end

---@param fit halo.FitValues
---@return string?
local function correlations(fit)
  local names, whole = fit.names, #fit.names <= MOST_IN_MATRIX
  local rows = { whole and { "correlation", table.unpack(names, 1, #names - 1) } or { "strong correlations" } }
  for j = 2, #names do
    rows[#rows + 1] = whole and { names[j] } or nil
    for k = 1, j - 1 do
      local value = fit.correlation[names[j]][names[k]]
      if whole then
        rows[j][k + 1] = correlation(value)
      elseif math.abs(value) >= STRONG then
        rows[#rows + 1] = { names[k] .. ", " .. names[j], correlation(value) }
      end
    end
  end
  return #rows > 1 and report.table(rows, "l" .. ("r"):rep(#names)) or nil
end

---@param fit halo.Fit|halo.FittedPart
---@return string
local function values(fit)
  local rows, units = { { "parameter", "value", "", "sigma", "units" } }, {}
  ---@param name string
  ---@param value number
  ---@param sigma number
  ---@param note? string
  local function add(name, value, sigma, note)
    local shown, error_shown = report.rounded(value, sigma)
    rows[#rows + 1] = { name, shown, "±", error_shown, units[name:match "[^.]*$"] or "", note }
  end
  for _, part in ipairs(fit.parts or { fit }) do
    for name, p in pairs(names_of(part.model).of) do units[name] = p.units end
  end
  for _, name in ipairs(fit.names) do add(name, fit.best[name], fit.sigma[name]) end
  for _, part in ipairs(fit.parts or { fit }) do
    for _, name in ipairs(part.tied) do
      add(fit.parts and part.name .. "." .. name or name, part.pars[name], part.sigma[name], "tied")
    end
  end
  for _, name in ipairs(check.sorted_keys(fit.derived)) do add(name, fit.derived[name], fit.sigma[name], "derived") end
  return report.table(rows, "lrlll")
end

---@param fit halo.Fit|halo.FittedPart
---@return string?
local function fixed(fit)
  local lines = {}
  for _, part in ipairs(fit.parts or { fit }) do
    local varied = check.copy(part.best) --[[@as table]]
    for _, name in ipairs(part.tied) do varied[name] = true end
    local own = fixed_values(part.model, part.pars, varied, part.data, fit.parts and " in " .. part.name or "")
    table.move(own, 1, #own, #lines + 1, lines)
  end
  return lines[1] and table.concat(lines, "\n")
end

---@param fit halo.FitValues
---@return string
local function quality(fit)
  return ("%d points%s: chi2 %s (reduced %.4g)"):format(fit.n,
    fit.left_out > 0 and (" (%d left out)"):format(fit.left_out) or "",
    (fit.chi2 >= 10 and fit.chi2 < 1e9 and "%.2f" or "%.4g"):format(fit.chi2), fit.chi2_reduced)
end

---@param part halo.FittedPart
---@return string
local function heading_of_part(part)
  local title = part.data.title ~= "" and (' "%s"'):format(part.data.title) or ""
  return ("%s%s: %s fitted to %s%s"):format(part.name, title, part.model.name, quality(part),
    part.weight ~= 1 and (", weight %g"):format(part.weight) or "")
end

---@param fit halo.Fit
---@return string
local function heading(fit)
  local lines = {
    ("%s fitted to %s, %s after %d evaluations"):format(fit.parts and #fit.parts .. " parts" or fit.model.name,
      quality(fit), fit.converged and "converged" or "NOT converged", fit.evaluations),
  }
  if fit.chi2_priors > 0 then lines[2] = ("The priors add a further %.4g to chi2."):format(fit.chi2_priors) end
  lines[#lines + 1] = require "halo.fit.result".origin(fit).prepared.parts[1].is_usual
    and ("Nothing was given as free, so the usual values are: %s."):format(table.concat(fit.names, ", ")) or nil
  for _, part in ipairs(fit.parts or {}) do lines[#lines + 1] = "  " .. heading_of_part(part) end
  return table.concat(lines, "\n")
end

---@param fit halo.Fit|halo.FittedPart
---@return string
return function(fit)
  local blocks = { fit.weight and heading_of_part(fit --[[@as halo.FittedPart]]) or heading(fit --[[@as halo.Fit]]) }
  blocks[2] = values(fit)
  blocks[3] = fixed(fit)
  blocks[#blocks + 1] = correlations(fit)
  if fit.warnings and #fit.warnings > 0 then blocks[#blocks + 1] = table.concat(fit.warnings, "\n") end
  return table.concat(blocks, "\n\n")
end
