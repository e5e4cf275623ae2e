-- What the integral over a distribution costs, beside the sum over 35 points.
local common = require "common"

---@param workload bench.Workload
---@param points? integer for every width; none for the integral
---@return number seconds
---@return number[] curve
local function time(workload, points)
  local model <close>, pars, size = halo.model(workload.model), {}, "~"
  for name, value in pairs(workload.pars) do
    pars[name] = value
    if name:find "_pd_n$" then pars[name] = points end
    if name:find "_pd$" and name < size then size = name end
  end
  local curve, width = model:eval(workload.grid, pars):totable(), pars[size]
  return common.median(function(k)
    pars[size] = width * (1 + k / 1e4) -- as in a fit, so that no rule is used again
    model:eval(workload.grid, pars):to(halo.host)
  end), curve
end

common.header("workload", "integral, ms", "35 points, ms", "ratio", "35 points err by")
local product, count = 1, 0
for _, workload in ipairs(common.workloads()) do
  if workload.id:find "1d$" or workload.id == "cylinder-2d" then
    local integral, exact = time(workload)
    local sum, curve = time(workload, 35)
    local worst = 0
    for k, value in ipairs(curve) do worst = math.max(worst, math.abs(value / exact[k] - 1)) end
    product, count = product * integral / sum, count + 1
    common.row(workload.id, common.digits(1e3 * integral), common.digits(1e3 * sum), common.digits(integral / sum),
      common.digits(100 * worst) .. " %")
  end
end
print("\nGeometric mean of the ratios: " .. common.digits(product ^ (1 / count)))
