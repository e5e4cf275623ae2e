-- The definitions, in slow and plain Lua that shares nothing with the engine.
local oracle = {}

local sin, cos, exp, sqrt, pi = math.sin, math.cos, math.exp, math.sqrt, math.pi

function oracle.map(list, fn)
  local out = {}
  for i = 1, #list do out[i] = fn(list[i], i) end
  return out
end

---A new table with the fields of all the arguments, the later ones winning.
function oracle.merged(...)
  local out = {}
  for _, fields in ipairs { ... } do
    for key, value in pairs(fields) do out[key] = value end
  end
  return out
end

---A seeded source of numbers from `low` to `high`, uniform in their logarithm.
function oracle.random(seed)
  math.randomseed(seed)
  return function(low, high) return low * (high / low) ^ math.random() end
end

local ORDER = 16
local nodes, weights = {}, {}
for k = 1, ORDER do
  local x, slope = cos(pi * (k - 0.25) / (ORDER + 0.5)), nil
  for _ = 1, 8 do
    local before, now = 1, x
    for n = 2, ORDER do before, now = now, ((2 * n - 1) * x * now - (n - 1) * before) / n end
    slope = ORDER * (x * now - before) / (x * x - 1)
    x = x - now / slope
  end
  nodes[k], weights[k] = x, 2 / ((1 - x * x) * slope * slope)
end
oracle.nodes, oracle.weights = nodes, weights

---The integral of `fn`, by 16-point Gauss rules on equal panels: exact to rounding with a fringe or two in each.
function oracle.integral(fn, from, to, panels)
  local sum, half = 0, (to - from) / (2 * panels)
  for panel = 1, panels do
    local middle = from + (2 * panel - 1) * half
    for k = 1, ORDER do sum = sum + weights[k] * fn(middle + half * nodes[k]) end
  end
  return sum * half
end

function oracle.sinc(x) return x == 0 and 1 or sin(x) / x end

---3 j1(x)/x
function oracle.ball(x)
  local z = x * x
  if z < 0.04 then return 1 - z / 10 * (1 - z / 28 * (1 - z / 54 * (1 - z / 88))) end
  return 3 * (sin(x) - x * cos(x)) / (x * z)
end

---2 J1(x)/x, from Poisson's integral, for which the trapezoidal rule converges geometrically.
function oracle.disc(x)
  local sum, n = 0, math.ceil(math.abs(x)) + 16
  for k = 1, n - 1 do sum = sum + cos(x * cos(k * pi / n)) * sin(k * pi / n) ^ 2 end
  return 2 * sum / n
end

function oracle.ball_volume(radius) return 4 / 3 * pi * radius ^ 3 end

---The parameters that the intensities below stand for: unit contrast, and no background.
oracle.unit = { sld = 1, sld_solvent = 0, background = 0 }

function oracle.sphere(q, radius) return 1e-4 * oracle.ball_volume(radius) * oracle.ball(q * radius) ^ 2 end

---The Percus-Yevick structure factor, from the transform of its direct correlation function.
function oracle.hardsphere(q, radius, eta)
  local a, b = (1 + 2 * eta) ^ 2 / (1 - eta) ^ 4, -6 * eta * (1 + eta / 2) ^ 2 / (1 - eta) ^ 4
  local k = 2 * q * radius
  local function integrand(r) return (a + b * r + eta * a * r ^ 3 / 2) * r * r * oracle.sinc(k * r) end
  return 1 / (1 + 24 * eta * oracle.integral(integrand, 0, 1, math.floor(k / 10) + 1))
end

---Gaussian dispersion: a list of { x, weight } over 3 sigma, without the points below `least`.
function oracle.gaussian(centre, sigma, n, least)
  local points, total = {}, 0
  for k = 0, n - 1 do
    local t = 3 * (2 * k / (n - 1) - 1)
    if centre + t * sigma >= (least or -math.huge) then
      points[#points + 1] = { centre + t * sigma, exp(-t * t / 2) }
      total = total + exp(-t * t / 2)
    end
  end
  for _, point in ipairs(points) do point[2] = point[2] / total end
  return points
end

---Calls `visit(values, weight)` at each point of the product of `axes`, a list of { name, points }.
function oracle.each_mesh_point(axes, visit)
  local values = {}
  local function descend(depth, weight)
    if depth > #axes then return visit(values, weight) end
    for _, point in ipairs(axes[depth][2]) do
      values[axes[depth][1]] = point[1]
      descend(depth + 1, weight * point[2])
    end
  end
  descend(1, 1)
end

---(qa, qb, qc) for the frame Rz(phi) Ry(theta) Rz(psi) Rx(dphi) Ry(dtheta) Rz(dpsi), in degrees.
function oracle.in_particle_frame(qx, qy, angles)
  local function undo(u, v, name)
    local angle = math.rad(angles[name] or 0)
    return cos(angle) * u + sin(angle) * v, cos(angle) * v - sin(angle) * u
  end
  local x, y, z = qx, qy, 0
  x, y = undo(x, y, "phi")
  z, x = undo(z, x, "theta")
  x, y = undo(x, y, "psi")
  y, z = undo(y, z, "dphi")
  z, x = undo(z, x, "dtheta")
  x, y = undo(x, y, "dpsi")
  return x, y, z
end

---The amplitude over the volume, and the volume, of a cylinder at unit contrast.
function oracle.cylinder(qa, qb, qc, p)
  return oracle.disc(sqrt(qa * qa + qb * qb) * p.radius) * oracle.sinc(qc * p.length / 2), pi * p.radius ^ 2 * p.length
end

---The same for a box.
function oracle.parallelepiped(qa, qb, qc, p)
  return oracle.sinc(qa * p.length_a / 2) * oracle.sinc(qb * p.length_b / 2) * oracle.sinc(qc * p.length_c / 2),
    p.length_a * p.length_b * p.length_c
end

---The mean of `curve` over a pinhole's window, from -2.5 to 3 sigma, without the band |q'| < 0.02 `least_q`.
function oracle.pinhole(curve, q, sigma, panels)
  if sigma == 0 then return curve(q) end
  local band, sum, total = 0.02 * q, 0, 0
  local function weight(t) return exp(-t * t / 2) end
  for _, span in ipairs { { -2.5, (-band - q) / sigma }, { math.max(-2.5, (band - q) / sigma), 3 } } do
    if span[2] > span[1] then
      local function weighted(t) return weight(t) * curve(math.abs(q + t * sigma)) end
      sum = sum + oracle.integral(weighted, span[1], span[2], panels)
      total = total + oracle.integral(weight, span[1], span[2], panels)
    end
  end
  return sum / total
end

---The mean of `curve` over a slit's rectangle.
function oracle.slit(curve, q, length, width, panels)
  local function along(v)
    if length == 0 then return curve(math.abs(q + v)) end
    return oracle.integral(function(u) return curve(sqrt((q + v) ^ 2 + u * u)) end, 0, length, panels) / length
  end
  return width == 0 and along(0) or oracle.integral(along, -width, width, panels) / (2 * width)
end

---The mean of `pattern(qx, qy)` over a pixel's 3 sigma ellipse.
function oracle.pixel(pattern, qx, qy, radial, across)
  local azimuth, spokes = math.atan(qy, qx), 64
  local function ring(r)
    local sum = 0
    for k = 1, spokes do
      local u, v = r * radial * cos(2 * pi * k / spokes), r * across * sin(2 * pi * k / spokes)
      sum = sum + pattern(qx + u * cos(azimuth) - v * sin(azimuth), qy + u * sin(azimuth) + v * cos(azimuth))
    end
    return r * exp(-r * r / 2) * sum / spokes
  end
  return oracle.integral(ring, 0, 3, 3) / (1 - exp(-4.5))
end

return oracle
