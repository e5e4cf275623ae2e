-- Results as text for people to read.
local report = {}

---@param text string
---@return integer
local function width(text) return utf8.len(text) or #text end

---Rows of cells, in columns. `align` has an "l" or an "r" for each.
---@param rows string[][]
---@param align string
---@return string
function report.table(rows, align)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for k, cell in ipairs(row) do widths[k] = math.max(widths[k] or 0, width(cell)) end
  end
  for i, row in ipairs(rows) do
    local cells = {}
    for k, cell in ipairs(row) do
      local padding = (" "):rep(widths[k] - width(cell))
      cells[k] = align:sub(k, k) == "r" and padding .. cell or cell .. padding
    end
    lines[i] = table.concat(cells, "  "):gsub(" +$", "")
  end
  return table.concat(lines, "\n")
end

---Two digits of the uncertainty, and the value to the same place.
---@param value number
---@param sigma number
---@return string
---@return string
local function rounded(value, sigma)
  if not (sigma > 0 and sigma < math.huge) then return ("%.6g"):format(value), "undetermined" end
  local place = math.floor(math.log(sigma, 10)) - 1
  if place < -9 or place > 3 or math.abs(value) >= 1e9 then
    local digits = math.floor(math.log(math.max(math.abs(value), sigma), 10)) - place
    return ("%%.%de"):format(math.min(digits, 15)):format(value), ("%.1e"):format(sigma)
  end
  local format = ("%%.%df"):format(math.min(math.max(-place, math.abs(value) < 1000 and 2 or 0), 9))
  return format:format(value), format:format(sigma)
end

---@param fit halo.Fit
---@return string
local function correlations(fit)
  local rows = { { "correlation", table.unpack(fit.names, 1, #fit.names - 1) } }
  for j = 2, #fit.names do
    rows[j] = { fit.names[j] }
    for k = 1, j - 1 do
      local value = fit.correlation[fit.names[j]][fit.names[k]]
      rows[j][k + 1] = value == value and ("%.3f"):format(value) or "-"
    end
  end
  return report.table(rows, "l" .. ("r"):rep(#fit.names))
end

---@param fit halo.Fit
---@return string
function report.fit(fit)
  local units, rows = {}, { { "parameter", "value", "", "sigma", "units" } }
  for _, p in ipairs(fit.model.parameters) do units[p.name] = p.units end
  for _, name in ipairs(fit.names) do
    local value, sigma = rounded(fit.best[name], fit.sigma[name])
    rows[#rows + 1] = { name, value, "±", sigma, units[name] or "" }
  end
  local blocks = {
    ("%s fitted to %d points: chi2 %s (reduced %.4g), %s after %d evaluations"):format(
      fit.model.name, fit.n, (fit.chi2 >= 10 and fit.chi2 < 1e9 and "%.2f" or "%.4g"):format(fit.chi2),
      fit.chi2_reduced, fit.converged and "converged" or "NOT converged", fit.evaluations),
    report.table(rows, "lrlll"),
  }
  if #fit.names > 1 then blocks[#blocks + 1] = correlations(fit) end
  if #fit.warnings > 0 then blocks[#blocks + 1] = table.concat(fit.warnings, "\n") end
  return table.concat(blocks, "\n\n")
end

return report
