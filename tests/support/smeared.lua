-- The definitions of resolution, as sums on even panels over a model's bare curve. They share no node with the engine.
local halo = require "halo"
local oracle = require "oracle"

local smeared = {}

local MOST_NODES = 2 ^ 26

---Nodes and weights from one number to another, as columns.
local function rule(from, to, panels)
  local x, w, device = {}, {}, halo.device()
  for panel = 1, panels do
    for k, node in ipairs(oracle.nodes) do
      x[#x + 1], w[#w + 1] = from + (to - from) * (panel - 0.5 + node / 2) / panels, oracle.weights[k]
    end
  end
  return device:buffer("f64", x):reshape(#x, 1), device:buffer("f64", w):reshape(#w, 1) * (to - from) / panels
end

local function row(column) return column:reshape(1, column.size) end
local function flat(buffer) return buffer:reshape(buffer.size) end

-- Each gives the fields of a bare grid, and their weights.

local function pinhole(point, panels)
  local band, q, w = 0.02 * point.q, {}, {}
  local from, to = point.q - 2.5 * point.dq, point.q + 3 * point.dq
  for _, span in ipairs { { from, -band }, { math.max(from, band), to } } do
    if span[2] > span[1] then
      local x, weights = rule(span[1], span[2], panels)
      q[#q + 1], w[#w + 1] = flat(halo.abs(x)), flat(weights * halo.exp(-((x - point.q) / point.dq) ^ 2 / 2))
    end
  end
  return { q = halo.concatenate(q) }, halo.concatenate(w)
end

---Along the slit, u = q sinh(t), which follows a steep curve.
local function slit(point, panels)
  local reach = point.slit_length / point.q
  local t, w = rule(0, math.log(reach + math.sqrt(reach ^ 2 + 1)), panels)
  local grown = halo.exp(t)
  local u, q = point.q * (grown - 1 / grown) / 2, point.q
  w = w * (grown + 1 / grown)
  if (point.slit_width or 0) > 0 then
    local v, across = rule(q - point.slit_width, q + point.slit_width, panels // 9 + 1)
    q, w = row(v), w * row(across)
  end
  return { q = flat(halo.sqrt(q * q + u * u)) }, flat(w)
end

local function pixel(point, panels)
  local r, w = rule(0, 3, panels)
  local angle = row(halo.device():arange("f64", 0.3, 64 * panels, 1) * (2 * math.pi / (64 * panels)))
  local azimuth, cosine = math.atan(point.qy, point.qx), halo.cos(angle):copy()
  local u, v = r * cosine * point.dq, r * halo.sin(angle):copy() * (point.dq_perp or point.dq)
  local qx = point.qx + u * math.cos(azimuth) - v * math.sin(azimuth)
  local qy = point.qy + u * math.sin(azimuth) + v * math.cos(azimuth)
  return { qx = flat(qx), qy = flat(qy) }, flat(w * r * halo.exp(-r * r / 2) + 0 * cosine)
end

---I at one point, which has the fields of a grid as numbers. The panels are doubled until three sums agree.
function smeared.dense(model, pars, point, tolerance)
  local nodes, sums = point.qx and pixel or point.dq and pinhole or slit, {}
  local panels = (point.qx and 1 or 4) * (model.name:find "peak" and 8 or 1) -- lest a narrow one fall between the nodes
  while true do
    local fields, weights = nodes(point, panels)
    local grid <close> = halo.grid(fields)
    local values <close> = model:eval(grid, pars)
    table.insert(sums, 1, values:dot(weights) / weights:sum())
    local allowed = tolerance * math.abs(sums[1]) + 1e-280
    if sums[3] and math.abs(sums[1] - sums[2]) <= allowed and math.abs(sums[2] - sums[3]) <= 16 * allowed then
      return sums[1]
    end
    assert(4 * #weights <= MOST_NODES, ("the dense sum does not converge: %.10g, %.10g"):format(sums[1], sums[2] or 0))
    panels = 2 * panels + 1 -- with new edges, as a corner can hide beside one
  end
end

return smeared
