-- halo.grid: the points of a curve or pattern, with their resolution.
local check = require "halo.util.check"
local core = require "halo.core"

---A grid of any points, with their resolution.
---@class halo.GridConstructors
---@overload fun(fields: halo.GridFields): halo.Grid
local grid = setmetatable({}, { __call = function(_, fields) return core.grid(fields) end })

---@param points halo.GridFields
---@param widths? halo.Widths
---@return halo.Grid
local function with_widths(points, widths)
  local types = { dq = "any", dq_perp = "any", slit_length = "any", slit_width = "any" }
  for name, value in pairs(check.options(widths, types)) do points[name] = value end
  return core.grid(points)
end

---@param qmin number
---@param qmax number
---@param n integer
---@param logarithmic boolean
---@return halo.Buffer
local function spaced(qmin, qmax, n, logarithmic)
  if check.number(qmin, "qmin") < 0 or (logarithmic and qmin == 0) then
    core.expected(qmin, "qmin", logarithmic and "> 0" or ">= 0")
  end
  if check.number(qmax, "qmax") < qmin or qmax == math.huge then
    core.expected(qmax, "qmax", "a finite number, no less than qmin")
  end
  return core.spaced(qmin, qmax, n, logarithmic)
end

---`n` values of q from `qmin` to `qmax` (1/Å), evenly spaced in log q.
---@param qmin number
---@param qmax number
---@param n integer
---@param widths? halo.Widths
---@return halo.Grid
function grid.log(qmin, qmax, n, widths) return with_widths({ q = spaced(qmin, qmax, n, true) }, widths) end

---`n` values of q from `qmin` to `qmax` (1/Å), evenly spaced.
---@param qmin number
---@param qmax number
---@param n integer
---@param widths? halo.Widths
---@return halo.Grid
function grid.linear(qmin, qmax, n, widths) return with_widths({ q = spaced(qmin, qmax, n, false) }, widths) end

---An `n` by `n` detector from `-qmax` to `qmax` (1/Å) each way, with qx running fastest.
---@param qmax number
---@param n integer
---@param widths? halo.Widths
---@return halo.Grid
function grid.square(qmax, n, widths)
  if check.number(qmax, "qmax") <= 0 or qmax == math.huge then core.expected(qmax, "qmax", "a finite number > 0") end
  local qx <close>, qy = core.square(qmax, n)
  local _ <close> = qy
  return with_widths({ qx = qx, qy = qy }, widths)
end

return grid
