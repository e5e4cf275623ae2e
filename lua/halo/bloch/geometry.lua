-- Where a pattern's reflections and tilts lie in the plane: as it was told, or as its diagonals imply.
local core = require "halo.core"

---@class halo.bloch.Geometry
---@field g number[][] of each u, in 1/Å
---@field K number[][] of each tilt, in 1/Å
---@field tilts? number[][] in mrad, if the wavelength is known

---Turns and perhaps mirrors a geometry, so that K lies as nearly as it can along the stated tilts.
---@param geometry halo.bloch.Geometry
---@param tilts number[][]
local function align(geometry, tilts)
  local xx, xy, yx, yy = 0, 0, 0, 0
  for k, K in ipairs(geometry.K) do
    local x, y = tilts[k][1], tilts[k][2]
    xx, xy, yx, yy = xx + K[1] * x, xy + K[1] * y, yx + K[2] * x, yy + K[2] * y
  end
  local mirror = xx * yy < xy * yx and -1 or 1
  local angle = math.atan(xy - mirror * yx, xx + mirror * yy)
  local cos, sin = math.cos(angle), math.sin(angle)
  for _, points in ipairs { geometry.g, geometry.K } do
    for _, p in ipairs(points) do p[1], p[2] = cos * p[1] - sin * mirror * p[2], sin * p[1] + cos * mirror * p[2] end
  end
end

---@param points number[][]
---@param fn fun(value: number): number
---@return number[][]
local function map(points, fn)
  local mapped = {}
  for k, p in ipairs(points) do mapped[k] = { fn(p[1]), fn(p[2]) } end
  return mapped
end

---@param pattern halo.Pattern
---@return halo.bloch.Geometry
return function(pattern)
  local wavelength = pattern.wavelength
  if pattern.g and pattern.tilts and wavelength then
    local K = map(pattern.tilts, function(angle) return math.sin(angle / 1000) / wavelength end)
    return { g = pattern.g, K = K, tilts = pattern.tilts }
  end
  local g, K = core.bloch_geometry(pattern)
  local geometry = { g = g:reshape(-1, 2):totable(), K = K:reshape(-1, 2):totable() }
  if pattern.tilts then align(geometry, pattern.tilts) end
  geometry.tilts = wavelength and map(geometry.K, function(k) return 1000 * math.asin(k * wavelength) end)
  return geometry
end
