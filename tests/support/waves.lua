-- Small patterns of Bloch waves, and what they should give, in plain Lua.
local support = require "support"

local waves = {}

-- A systematic row: beam r is the reflection r - 1, and u[2 g - 1] and u[2 g] are those of g and -g.
-- counts has the number of beams of each tilt.
function waves.tilts(counts)
  local tilts = {}
  for k, n in ipairs(counts) do
    local tilt = { index = {}, diagonal = {}, intensities = {}, weights = {} }
    for r = 1, n do
      tilt.index[r] = {}
      for c = 1, n do tilt.index[r][c] = r > c and 2 * (r - c) - 1 or 2 * (c - r) end
      tilt.diagonal[r] = (r - 1) * (2 * math.sin(k) - 1.5 * (r - 1) / n) / n
      tilt.intensities[r], tilt.weights[r] = (1.2 + math.sin(k * r)) / (n + r), 1 + math.cos(k + r) / 2
    end
    tilts[k] = tilt
  end
  return tilts
end

-- For n beams. A phase of 0 makes them real, and a skew of 0 Hermitian.
function waves.factors(n, phase, skew)
  local ug = {}
  for g = 1, n - 1 do
    local re, im = 0.2 / g * math.cos(phase * g), 0.2 / g * math.sin(phase * g)
    ug[2 * g - 1], ug[2 * g] = { re, im + skew / g }, { re * (1 + skew), skew / g - im }
  end
  return ug
end

local function product(a, b, scale)
  local out = {}
  for r = 1, #a do
    out[r] = {}
    for c = 1, #a do
      local re, im = 0, 0
      for j, x in ipairs(a[r]) do
        local y = b[j][c]
        re, im = re + x[1] * y[1] - x[2] * y[2], im + x[1] * y[2] + x[2] * y[1]
      end
      out[r][c] = { re * scale, im * scale }
    end
  end
  return out
end

-- From the whole of exp(i t A), by Taylor's series and squaring.
function waves.intensities(tilt, ug, t, incident)
  local n, squarings = #tilt.diagonal, math.ceil(math.log(1 + 32 * t, 2))
  local a, power, h = {}, {}, t / 2 ^ squarings
  for r = 1, n do
    a[r], power[r] = {}, {}
    for c = 1, n do
      local u = r == c and { tilt.diagonal[r], 0 } or ug[tilt.index[r][c]]
      a[r][c], power[r][c] = { -h * u[2], h * u[1] }, { r == c and 1 or 0, 0 }
    end
  end
  for k = 12, 1, -1 do
    power = product(a, power, 1 / k)
    for r = 1, n do power[r][r][1] = power[r][r][1] + 1 end
  end
  for _ = 1, squarings do power = product(power, power, 1) end
  local out = {}
  for r, row in ipairs(power) do out[r] = row[incident or 1][1] ^ 2 + row[incident or 1][2] ^ 2 end
  return out
end

-- Holds the derivative by holder[key] to a difference of fourth order. With this step, that errs by about
-- (t step)^4, and by the series' 1e-11 over the step.
function waves.check_slope(pattern, state, holder, key, got, label)
  local start, step = holder[key], 2e-3 / (type(state.t) == "number" and state.t or state.t[1])
  local function at(steps)
    holder[key] = start + steps * step
    return (pattern:residual(state))
  end
  local want = (8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * step)
  holder[key] = start
  support.near(got, want, 1e-6, 1e-9 / step, label)
end

return waves
