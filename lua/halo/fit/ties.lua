-- Tied values. Each is computed when it is first read, so it may read another, in any part.
local check = require "halo.util.check"
local core = require "halo.core"

local ties = {}

---@param part halo.fit.Part
---@param parts halo.fit.Part[]
---@param name any
local function refuse(part, parts, name)
  local known = check.copy(part.unknown_of)
  for other in pairs(part.names.of) do known[other] = 0 end
  for _, other in ipairs(part.name and parts or {}) do known[other.name] = 0 end
  core.choose(name, "value in a tie,", check.sorted_keys(known))
end

---@param parts halo.fit.Part[]
---@param x number[] the unknowns
---@return table<string|integer, table> views all that a tie can read in each part, by its name or number
---@return table<string, number>[] tied what has been read of the tied values
function ties.views(parts, x)
  local views, tied = {}, {}
  for k, part in ipairs(parts) do
    local values, started = {}, {}
    tied[k], views[part.name or k] = values, setmetatable({}, {
      __index = function(view, name)
        local tie = part.ties[name]
        if not tie then
          local default = part.names.of[name] and part.names.of[name].default
          return x[part.unknown_of[name]] or part.fixed[name] or default or part.name and views[name]
            or refuse(part, parts, name)
        elseif not values[name] then
          if started[name] then check.fail("the tie of %s depends on itself", name) end
          started[name] = true
          local value = tie(view)
          if type(value) ~= "number" then core.expected(value, "what the tie of " .. name .. " returns", "a number") end
          values[name] = value
        end
        return values[name]
      end,
    })
  end
  return views, tied
end

---The tied values of each part, by name.
---@param parts halo.fit.Part[]
---@param x number[] the unknowns
---@return table<string, number>[]
function ties.at(parts, x)
  local views, tied = ties.views(parts, x)
  for k, part in ipairs(parts) do
    for name in pairs(part.ties) do tied[k][name] = views[part.name or k][name] end
  end
  return tied
end

---The unknowns that the ties read at x, as a set of their positions.
---@param parts halo.fit.Part[]
---@param x number[]
---@return table<integer, true>
function ties.inputs(parts, x)
  local read = {}
  ties.at(parts, setmetatable({}, {
    __index = function(_, j)
      if j then read[j] = true end
      return x[j]
    end,
  }))
  return read
end

---The slope of every tied value in each unknown, by central differences within the bounds.
---@param parts halo.fit.Part[]
---@param unknowns halo.fit.Unknown[]
---@param x number[]
---@param sigmas number[]
---@return table<string, number>[][] # by unknown, part and name
local function slopes_at(parts, unknowns, x, sigmas)
  local slopes, moved = {}, table.move(x, 1, #x, 1, {})
  for j, u in ipairs(unknowns) do
    local step = math.max(sigmas[j] < math.huge and 1e-3 * sigmas[j] or 1e-6, 1e-6 * math.abs(x[j]))
    local from, to = math.max(x[j] - step, u.min), math.min(x[j] + step, u.max)
    moved[j] = from
    local below = ties.at(parts, moved)
    moved[j] = to
    slopes[j] = ties.at(parts, moved)
    moved[j] = x[j]
    for k, above in ipairs(slopes[j]) do
      for name, value in pairs(above) do above[name] = (value - below[k][name]) / (to - from) end
    end
  end
  return slopes
end

---The standard deviation of each tied value, to first order. It is infinite if an undetermined value enters it.
---@param parts halo.fit.Part[]
---@param unknowns halo.fit.Unknown[]
---@param x number[]
---@param covariance number[] row after row
---@return table<string, number>[]
function ties.sigmas(parts, unknowns, x, covariance)
  local n, own, result = #x, {}, {}
  for j = 1, n do own[j] = math.sqrt(covariance[(j - 1) * n + j]) end
  local slopes = slopes_at(parts, unknowns, x, own)
  for k, part in ipairs(parts) do
    result[k] = {}
    for name in pairs(part.ties) do
      local variance, loose = 0, false
      for i = 1, n do
        local a = slopes[i][k][name]
        loose = loose or a ~= 0 and own[i] == math.huge
        for j = 1, a ~= 0 and n or 0 do
          local b = slopes[j][k][name]
          variance = variance + (b ~= 0 and a * b * covariance[(i - 1) * n + j] or 0)
        end
      end
      result[k][name] = loose and math.huge or math.sqrt(math.abs(variance))
    end
  end
  return result
end

return ties
