-- The plots of a pattern, and of a model beside it: discs, and rocking curves.
local check = require "halo.util.check"
local core = require "halo.core"
local geometry_of = require "halo.bloch.geometry"
local lists = require "halo.bloch.lists"

local figures = {}

local length = lists.length

local DISCS, CURVES = 37, 3 -- about how many beams each plot shows
local INTENSITY = { name = "intensity", log = true }

---Visits the beams that are wanted, tilt by tilt. Beam 0 is the first of each tilt, and beam j that of u[j].
---@param pattern halo.Pattern
---@param state? halo.CrystalState
---@param visit fun(tilt: integer, j: integer, measured: number, calculated: number?)
local function each_beam(pattern, state, visit)
  local model, at, reflections = state and pattern:intensities(state):totable(), 0, {}
  for k = 1, #pattern do
    local tilt = core.pattern_tilt(pattern, k)
    for r, measured in ipairs(tilt.intensities:totable()) do
      if tilt.index then reflections[r] = r > 1 and tilt.index[r][1] or 0 end
      at = at + 1
      visit(k, reflections[r], measured, state and model and state.scale * model[at] + state.offset)
    end
  end
end

---A unit for differences, which is never 0.
---@param square number
---@param count integer
---@return number
local function rms(square, count) return math.max(math.sqrt(square / count), 1e-300) end

---@param points number[][]
---@return number
---@return number[] # the farthest point
local function reach_of(points)
  local farthest = points[1]
  for _, p in ipairs(points) do farthest = length(p) > length(farthest) and p or farthest end
  return math.max(length(farthest), 1e-9), farthest
end

---Each beam's disc lies at its g, and has the tilts shrunk so that the discs do not touch.
---@param pattern halo.Pattern
---@param state? halo.CrystalState
---@param script halo.plot.Script
---@param options halo.PlotOptions
function figures.discs(pattern, state, script, options)
  local geometry, lengths = geometry_of(pattern), {}
  for _, g in ipairs(geometry.g) do lengths[#lengths + 1] = length(g) > 0 and length(g) or nil end
  table.sort(lengths)
  local limit, shrink = lengths[math.min(DISCS - 1, #lengths)] * 1.05, 0.46 * lengths[1] / reach_of(geometry.K)
  if options.xrange or options.yrange then limit = math.huge end
  local x, y, z, fitted, square = {}, {}, {}, state and {}, 0
  each_beam(pattern, state, function(k, j, measured, calculated)
    local g, K, n = geometry.g[j] or { 0, 0 }, geometry.K[k], #x + 1
    if length(g) > limit then return end
    x[n], y[n], z[n] = g[1] + shrink * K[1], g[2] + shrink * K[2], measured
    if fitted then fitted[n], square = calculated, square + (calculated - measured) ^ 2 end
  end)
  local residuals, sigma = fitted and {}, rms(square, #z)
  for n, value in ipairs(fitted or {}) do residuals[n] = (value - z[n]) / sigma end
  local axes = {
    { name = "gx", symbol = "{/:Italic g_x}", units = "1/Ang" },
    { name = "gy", symbol = "{/:Italic g_y}", units = "1/Ang" },
    INTENSITY,
  }
  local series = { axes = axes, x = x, y = y, z = z, fitted = fitted, residuals = residuals }
  local title = options.title or state and ("σ = %.2g, the rms difference"):format(sigma) or ""
  require "halo.plot.maps" (script, { series }, options, title)
end

---The tilts within half a spacing of a line through the zone axis, in order, with their positions along it.
---@param points number[][]
---@param angle number in radians
---@return {tilt: integer, position: number}[]
local function along(points, angle)
  local line, cos, sin, band = {}, math.cos(angle), math.sin(angle), 0.85 * reach_of(points) / math.sqrt(#points)
  for k, p in ipairs(points) do
    local position, across = cos * p[1] + sin * p[2], cos * p[2] - sin * p[1]
    if math.abs(across) <= band then line[#line + 1] = { tilt = k, position = position } end
  end
  table.sort(line, function(a, b) return a.position < b.position end)
  return line
end

---@param points number[][]
---@param degrees? number
---@return {tilt: integer, position: number}[]
local function line_of(points, degrees)
  local line, _, farthest = along(points, math.rad(degrees or 0)), reach_of(points)
  local other = along(points, math.atan(farthest[2], farthest[1])) -- for tilts that lie in one line
  line = not degrees and #other > 2 * #line and other or line
  if not line[1] then check.fail("no tilt is near the line at %g degrees; expected another angle", degrees) end
  return line
end

---The strongest beams, less those so like the last that they are probably its mirror image.
---@param totals table<integer, number>
---@return integer[]
local function strongest(totals)
  local beams, chosen = {}, {}
  for j in pairs(totals) do beams[#beams + 1] = j end
  table.sort(beams, function(a, b) return totals[a] > totals[b] or totals[a] == totals[b] and a < b end)
  for _, j in ipairs(beams) do
    if not chosen[1] or #chosen < CURVES and totals[j] < 0.95 * totals[chosen[#chosen]] then chosen[#chosen + 1] = j end
  end
  return chosen
end

---@param pattern halo.Pattern
---@param state? halo.CrystalState
---@param options? halo.RockingOptions
---@return table
function figures.rocking(pattern, state, options)
  options = check.options(options, { reflections = "table", angle = "number" })
  local geometry, values, totals = geometry_of(pattern), {}, {}
  local line = line_of(geometry.tilts or geometry.K, options.angle)
  for _, point in ipairs(line) do values[point.tilt] = {} end
  local square, count = 0, 0
  each_beam(pattern, state, function(k, j, measured, calculated)
    square, count = square + ((calculated or 0) - measured) ^ 2, count + 1
    if values[k] then values[k][j], totals[j] = { measured, calculated }, (totals[j] or 0) + measured end
  end)
  local beams = options.reflections and lists.numbers(options.reflections, "reflections", 1, 100)
      or strongest(totals)
  local list, x = {}, geometry.tilts and { name = "tilt", units = "mrad" } or { name = "K", units = "1/Ang" }
  local sigma = rms(square, count)
  for n, j in ipairs(beams) do
    if not totals[j] then core.expected(j, ("reflections[%d]"):format(n), "the j of a u[j] that is a beam, or 0") end
    local hkl = pattern.reflections and (pattern.reflections[j] or { 0, 0, 0 })
    local series = { axes = { x, INTENSITY }, x = {}, y = {}, measured = state ~= nil, marked = not state }
    series.label = hkl and table.concat(hkl, " ") or ("u[%d]"):format(j)
    series.fitted, series.residuals = state and {}, state and {}
    for _, point in ipairs(line) do
      local pair, i = values[point.tilt][j], #series.x + 1
      if pair then series.x[i], series.y[i] = point.position, pair[1] end
      if pair and state then series.fitted[i], series.residuals[i] = pair[2], (pair[2] - pair[1]) / sigma end
    end
    list[n] = series
  end
  return setmetatable({}, {
    __name = "halo.Figure",
    __tostring = function() return ("%d rocking curves of %d tilts, for halo.plot"):format(#list, #line) end,
    __plot = function(_, script, given) require "halo.plot.curves" (script, list, given, given.title or "") end,
  })
end

return figures
