-- Results as text for people to read.
local width = require "halo.util.layout".width

local report = {}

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
function report.rounded(value, sigma)
  if not (sigma > 0 and sigma < math.huge) then return ("%.6g"):format(value), "undetermined" end
  local exponent = math.floor(math.log(sigma, 10)) - 1
  if exponent < -9 or exponent > 3 or math.abs(value) >= 1e9 then
    local digits = math.floor(math.log(math.max(math.abs(value), sigma), 10)) - exponent
    return ("%%.%de"):format(math.min(digits, 15)):format(value), ("%.1e"):format(sigma)
  end
  local format = ("%%.%df"):format(math.min(math.max(-exponent, math.abs(value) < 1000 and 2 or 0), 9))
  return format:format(value), format:format(sigma)
end

return report
