-- The integral over a distribution as a dense sum, for the type "array". The densities are those of docs/scattering.md.
local oracle = require "oracle"

local dispersed = {}

local exp, log, sqrt = math.exp, math.log, math.sqrt

-- Of t = (x - c)/sigma and the relative width s: the density in x, and how far it counts on each side.
local TYPES = {
  gaussian = function() return function(t) return exp(-t * t / 2) end, -9, 9 end,
  boltzmann = function() return function(t) return exp(-math.abs(t)) end, -36, 40 end,
  uniform = function() return function() return 1 end, -1, 1 end,
  rectangle = function() return function() return 1 end, -sqrt(3), sqrt(3) end,
  lognormal = function(s)
    return function(t) return exp(-(log(1 + s * t) / s) ^ 2 / 2) / (1 + s * t) end,
      (exp(-8 * s) - 1) / s, (exp(s * (6.5 + 6 * s)) - 1) / s
  end,
  schulz = function(s)
    return function(t) return exp((1 / s ^ 2 - 1) * log(1 + s * t) - t / s) end, math.max(-9, -1 / s), 8 + 32 * s
  end,
}

dispersed.types = { "gaussian", "lognormal", "schulz", "boltzmann", "uniform", "rectangle" }

---The density of a parameter in x, and the least and largest x.
function dispersed.density(parameter, pars)
  local name = parameter.name
  local angle, width = parameter.kind == "orientation", pars[name .. "_pd"]
  local centre = angle and 0 or pars[name] or parameter.default
  local sigma, most = angle and width or width * math.abs(centre), pars[name .. "_pd_nsigma"] or math.huge
  local type = pars[name .. "_pd_type"] or "gaussian"
  local density, low, high = TYPES[type](width)
  if name == "fuzziness" and high > 2 then low = -1 / width end -- at high q, the sharpest spheres outshine all others
  most = type == "uniform" and 1 or most
  return function(x) return density((x - centre) / sigma) end,
    math.max(centre + sigma * math.max(low, -most), parameter.limits[1]),
    math.min(centre + sigma * math.min(high, most), parameter.limits[2]), centre
end

---`pars`, with a parameter's distribution as an array. Between two cuts there are about `panels` panels of 16 points
---for the whole range, in an angle that crowds them towards both ends. A count has one point for each of its steps.
function dispersed.as_array(parameter, pars, panels, cuts, steps_at)
  local density, low, high, centre = dispersed.density(parameter, pars)
  local edges, values, weights = { low, high }, {}, {}
  cuts = { centre, table.unpack(cuts or {}) }
  for step = math.floor(low), steps_at and math.ceil(high) or -math.huge do cuts[#cuts + 1] = step + steps_at end
  for _, cut in ipairs(cuts) do edges[#edges + 1] = cut > low and cut < high and cut or nil end
  table.sort(edges)
  for e = 2, #edges do
    local from, length = edges[e - 1], edges[e] - edges[e - 1]
    local count, first = math.ceil(panels * math.max(length / (high - low), 0.4) ^ 0.5), #values + 1
    for panel = 1, count do
      for k, node in ipairs(oracle.nodes) do
        local angle = math.pi / 2 * (panel - 0.5 + node / 2) / count
        local x = from + length * math.sin(angle) ^ 2
        values[#values + 1] = x
        weights[#values] = oracle.weights[k] * math.sin(2 * angle) * length / count * density(x)
      end
    end
    while steps_at and #values > first do
      local x, weight = table.remove(values), table.remove(weights)
      weights[first] = weights[first] + weight
      values[first] = values[first] + (x - values[first]) * weight / weights[first]
    end
  end
  local name = parameter.name
  local out = oracle.merged(pars, { [name .. "_pd_type"] = "array", [name .. "_pd_values"] = values,
    [name .. "_pd_weights"] = weights })
  out[name .. "_pd"], out[name .. "_pd_nsigma"] = nil, nil
  return out
end

return dispersed
