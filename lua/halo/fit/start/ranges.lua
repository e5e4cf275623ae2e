-- Where each free value may lie: by its bounds, the model's table, and what the data's q can tell.
local usual = require "halo.fit.usual"

---@class halo.fit.Spread
---@field low number
---@field high number
---@field scale "even"|"log"|"contrast" how values are spaced from one to the other
---@field centre? number of a contrast, which is even in the arc tangent of (value - centre)/unit
---@field unit? number
---@field is_length? boolean

local ranges = {}

-- q·size at the greatest q, for the least size that is drawn; and at the knee, for the greatest. A rod's curve has
-- halved at 5.5. Levenberg-Marquardt finds its own way beyond either, where the curve has no fringes.
local LEAST_PHASE, MOST_PHASE = 1, 10
local POWERS = { Ang = 1, ["Ang^2"] = 2 }
local WIDEST_CONTRAST = 8 -- times the largest of those that are held

---The least q by which the curve has halved or doubled. No particle is much larger than that shows.
---@param part halo.fit.Part with few rows
---@return number
local function knee_of(part)
  local set, least = part.fitted, part.measured.q_least
  if set.kind ~= "1d" or #set < 12 then return set.kind == "sesans" and 5 * least or least end
  local q, I, dI, order = set.q:totable(), set.I:totable(), set.dI:totable(), {}
  for k = 1, #q do order[k] = k end
  table.sort(order, function(a, b) return q[a] < q[b] or q[a] == q[b] and a < b end)
  local first, first_error
  for k = 3, #order do
    local a, b, c = order[k - 2], order[k - 1], order[k]
    local sum, error = I[a] + I[b] + I[c], math.sqrt(dI[a] ^ 2 + dI[b] ^ 2 + dI[c] ^ 2)
    first, first_error = first or sum, first_error or error
    if first < 5 * first_error then break end
    if sum < first / 2 or sum > 2 * first then return math.max(q[a], least) end
  end
  return least
end

---@type table<halo.Data, number>
local knees = setmetatable({}, { __mode = "k" })

---@param low number
---@param high number
---@return halo.fit.Spread
local function between(low, high)
  return { low = low, high = high, scale = low > 0 and high >= 8 * low and "log" or "even" }
end

---@param part halo.fit.Part
---@param p halo.Parameter
---@return halo.fit.Spread
local function of_sld(part, p)
  local list, solvent = usual.slds(part, part.names.member[p.name])
  local centre, unit = part.fixed[solvent and solvent.name] or solvent and solvent.default or 0, 0
  for _, other in ipairs(p ~= solvent and list or {}) do
    local held = not (part.unknown_of[other.name] or part.ties[other.name])
    if held then unit = math.max(unit, math.abs((part.fixed[other.name] or other.default) - centre)) end
  end
  unit = unit > 0 and unit or 3
  return { low = centre - WIDEST_CONTRAST * unit, high = centre + WIDEST_CONTRAST * unit, scale = "contrast",
    centre = centre, unit = unit }
end

---@param part halo.fit.Part
---@param p halo.Parameter
---@return halo.fit.Spread
local function of_parameter(part, p)
  local row, q_least, q_most = part.names.rows[p.name], part.measured.q_least, part.measured.q_most
  if row and type(row.fit) == "table" then return between(row.fit[1], row.fit[2]) end
  if not p.kind then return p.units == "" and between(0.02, 0.3) or between(3, 60) end
  if p.kind == "sld" then return of_sld(part, p) end
  if p.units == "degrees" then return p.name:find "theta$" and between(0, 180) or between(-90, 90) end
  if POWERS[p.units] and q_most > 0 then
    knees[part.fitted] = knees[part.fitted] or knee_of(part)
    local spread = between((LEAST_PHASE / q_most) ^ POWERS[p.units],
      (MOST_PHASE / knees[part.fitted]) ^ POWERS[p.units])
    spread.is_length = true
    return spread
  end
  if p.units == "1/Ang" and q_most > 0 then return between(q_least / 2, q_most) end
  if p.limits[2] - p.limits[1] < math.huge then return between(p.limits[1], p.limits[2]) end
  if p.default > 0 then return between(p.default / 8, p.default * 8) end
  local reach = p.default < 0 and -3 * p.default or 1
  return between(p.default - reach, p.default + reach)
end

---@param prepared halo.fit.Prepared
---@param j integer
---@return halo.fit.Spread
local function natural(prepared, j)
  local u, whole = prepared.unknowns[j], nil
  if u.prior then
    return { low = u.prior.mean - 3 * u.prior.sigma, high = u.prior.mean + 3 * u.prior.sigma, scale = "even" }
  end
  for _, part in ipairs(u.variable and {} or prepared.parts) do
    local name = u.name:match "[^.]*$"
    if part.unknown_of[name] == j then
      local own = of_parameter(part, part.names.of[name])
      whole = whole or own
      whole.low, whole.high = math.min(whole.low, own.low), math.max(whole.high, own.high)
    end
  end
  if whole then return whole end
  if u.max - u.min < math.huge then return between(u.min, u.max) end
  return u.start > 0 and between(u.start / 8, u.start * 8) or between(2 * u.start - 1, 1)
end

---Bounds that leave little of the natural range take its place.
---@param prepared halo.fit.Prepared with few rows
---@param j integer an unknown
---@return halo.fit.Spread
function ranges.of(prepared, j)
  local u, spread = prepared.unknowns[j], natural(prepared, j)
  local low, high = math.max(spread.low, u.min), math.min(spread.high, u.max)
  if low >= high and u.max - u.min < math.huge then return between(u.min, u.max) end
  if low >= high then
    return low == u.min and between(low, low + 3 * math.abs(low)) or between(high - math.abs(high), high)
  end
  spread.low, spread.high = low, high
  return spread
end

---@param spread halo.fit.Spread
---@param value number
---@return number
local function straightened(spread, value)
  if spread.scale == "contrast" then return math.atan((value - spread.centre) / spread.unit) end
  return spread.scale == "log" and math.log(math.max(value, 1e-3 * spread.low)) or value
end

---@param spread halo.fit.Spread
---@param share number from 0 to 1
---@return number
function ranges.value(spread, share)
  local low = straightened(spread, spread.low)
  local t = low + share * (straightened(spread, spread.high) - low)
  return spread.scale == "contrast" and spread.centre + spread.unit * math.tan(t) or spread.scale == "log"
    and math.exp(t)
    or t
end

---The inverse of that, also beyond the range.
---@param spread halo.fit.Spread
---@param value number
---@return number
function ranges.share(spread, value)
  local low = straightened(spread, spread.low)
  return (straightened(spread, value) - low) / (straightened(spread, spread.high) - low)
end

return ranges
