-- Sizes and widths, and what the data's range of q can tell of them.
--
-- Far outside that range a curve hardly depends on a size, so a search that strays there finds no way back; and above
-- it, the cost of a curve grows with the size. So a size that has no bound of the user's gets a wall, and a fit that
-- ends on one has lost that size.
local check = require "halo.util.check"
local ties = require "halo.fit.ties"

local sizes = {}

-- The least q·size that shows, and the greatest. At the first a form factor is within 0.2 % of 1; at the second, a
-- rod's curve is within about 2 % of an endless one's.
local LEAST_PHASE, MOST_PHASE = 0.1, 30
local POWERS = { Ang = 1, ["Ang^2"] = 2, ["1/Ang"] = -1 }
local WIDEST_SIZE, WIDEST_ANGLE = 1, 180

-- The most that a step changes a size: of 640 fits from rough starts, half as many then lost one, in a sixth fewer
-- evaluations. A width gets less, since the reach of a lognormal's tail grows as the exponential of its square.
local SIZE_GROWTH, WIDTH_GROWTH = 4, 1.5

---@class halo.fit.Size
---@field name string
---@field low number the data tell it from here
---@field high number to here
---@field min number its walls, which leave room about its start; 0 and infinity are none
---@field max number
---@field unknown? integer its position among the unknowns, if it is free
---@field part? integer if it is tied, in which part
---@field parameter? string and its name there

---A parameter whose default is 0, such as a roughness, is no size: 0 is an ordinary value of it.
---@param part halo.fit.Part
---@param name string
---@param start number
---@return number? low
---@return number high
local function range_of(part, name, start)
  local p, q_least, q_most = part.names.of[name], part.measured.q_least, part.measured.q_most
  if p and not p.kind then return 0, p.units == "" and WIDEST_SIZE or WIDEST_ANGLE end
  if not p or p.default <= 0 or q_most == 0 then return nil, 0 end
  local power = POWERS[p.units]
  if power then
    local a, b = (LEAST_PHASE / q_most) ^ power, (MOST_PHASE / q_least) ^ power
    return math.min(a, b), math.max(a, b)
  end
  if p.kind ~= "volume" or p.limits[1] < 0 then return nil, 0 end
  local span = math.max(q_most / q_least, 10) -- a ratio of two sizes
  return math.min(p.default, start) / span / 10, math.max(p.default, start) * span
end

---@param name string
---@param start number
---@param low number
---@param high number
---@return halo.fit.Size
local function new_size(name, start, low, high)
  start = math.abs(start)
  return {
    name = name, low = low, high = high, min = math.min(low, start / 10),
    max = math.max(high, start * (low > 0 and 4 or 2)),
  }
end

---@param list halo.fit.Size[]
---@param prepared halo.fit.Prepared
---@param x number[]
local function add_free(list, prepared, x)
  local lows, highs = {}, {}
  for _, part in ipairs(prepared.parts) do
    for name, j in pairs(part.unknown_of) do
      local low, high = range_of(part, name, x[j])
      if low then lows[j], highs[j] = math.min(lows[j] or low, low), math.max(highs[j] or high, high) end
    end
  end
  for j, u in ipairs(prepared.unknowns) do
    if lows[j] then
      local size = new_size(u.name, x[j], lows[j], highs[j])
      if u.max < math.huge then size.max = math.huge end
      if u.min > 0 then size.min = 0 end
      list[#list + 1], size.unknown = size, j
    end
  end
end

---@param list halo.fit.Size[]
---@param parts halo.fit.Part[]
---@param x number[]
local function add_tied(list, parts, x)
  for k, tied in ipairs(ties.at(parts, x)) do
    for _, name in ipairs(check.sorted_keys(tied)) do
      local low, high = range_of(parts[k], name, tied[name])
      if low then
        local size = new_size((parts[k].name and parts[k].name .. "." or "") .. name, tied[name], low, high)
        list[#list + 1], size.part, size.parameter, size.min = size, k, name, 0
      end
    end
  end
end

---A copy of the objective that starts at x, and keeps its sizes within their walls; and those sizes.
---@param prepared halo.fit.Prepared
---@param x number[]
---@return halo.core.Objective
---@return halo.fit.Size[]
function sizes.wall_in(prepared, x)
  local list, objective = {}, check.copy(prepared.objective)
  objective.start, objective.min, objective.max = x, check.copy(objective.min), check.copy(objective.max)
  objective.growth, objective.small = {}, {}
  for j = 1, #x do objective.growth[j], objective.small[j] = 0, 0 end
  add_free(list, prepared, x)
  for _, size in ipairs(list) do
    local j = size.unknown
    local min = objective.min[j] -- one that may be negative may pass through 0
    objective.min[j] = min == 0 and size.min or min == -math.huge and -size.max or min
    objective.max[j] = math.min(objective.max[j], size.max)
    objective.growth[j] = size.low > 0 and SIZE_GROWTH or WIDTH_GROWTH
    objective.small[j] = size.low > 0 and size.low or size.high / 5
  end
  local tie, first_tied = objective.tie, #list + 1
  if not tie then return objective, list end
  add_tied(list, prepared.parts, x)
  function objective.tie(point)
    local tied = tie(point)
    for k = first_tied, #list do
      local values, name = tied[list[k].part], list[k].parameter
      if values[name] > list[k].max then values[name] = math.huge end -- which refuses the point
    end
    return tied
  end
  return objective, list
end

---What became of a size: "collapsed" or "ran away" if it is lost, "loose" if the data hardly tell it from 0, or nil.
---A search may come to rest a step short of the lower wall, so flat is chi2 there.
---@param size halo.fit.Size
---@param value number
---@param sigma number
---@return "collapsed"|"ran away"|"loose"|nil
function sizes.fate(size, value, sigma)
  local loose, length = sigma > math.abs(value), math.abs(value)
  if length >= size.max * (size.part and 0.9 or 1) or loose and length > size.high then return "ran away" end
  if size.low == 0 then return nil end
  if length <= size.min or loose and length < 4 * size.low then return "collapsed" end
  return loose and "loose" or nil
end

return sizes
