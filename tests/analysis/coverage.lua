-- How often each sigma of model-free analysis holds the truth, over seeded noisy curves of random shapes.
-- From the root: build/halo tests/analysis/coverage.lua [COUNT]
warn "@off"
local count, tallies, names = tonumber(arg[1]) or 200, {}, {}
local models = setmetatable({}, { __index = function(made, name)
  made[name] = halo.model(name, { device = "cpu" })
  return made[name]
end })

local function between(low, high) return low * (high / low) ^ math.random() end
local function normal() return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random()) end

---A third of the curves have a pinhole. The noise is 1 % at q = 0, and goes as counts over a background.
local function measured(curve, qmin, qmax, background, log)
  local q = halo.grid[log and "log" or "linear"](qmin, qmax, 250).q:totable()
  local dq = math.random(3) == 1 and {} or nil
  for k = 1, dq and #q or 0 do dq[k] = math.sqrt((0.05 * q[k]) ^ 2 + (qmin / 8) ^ 2) end
  local I, dI = curve(halo.grid { q = q, dq = dq }):totable(), {}
  local top = math.max(table.unpack(I))
  for k = 1, #q do
    dI[k] = 0.01 * (log and I[k] + background or math.sqrt(top * (I[k] + 0.003 * top)))
    I[k] = I[k] + background + dI[k] * normal()
  end
  return halo.data { q = q, I = I, dI = dI, dq = dq }
end

local function tally(method, truths, ...)
  local done, found = pcall(halo[method], ...)
  for name, truth in pairs(truths) do
    local key = method .. " " .. name
    if not tallies[key] then tallies[key], names[#names + 1] = { inside = 0, refused = 0, squares = 0 }, key end
    local t, miss = tallies[key], done and found[name] and found[name] - truth
    t.refused, t.squares = t.refused + (miss and 0 or 1), t.squares + (miss and (miss / truth) ^ 2 or 0)
    t.inside = t.inside + (miss and math.abs(miss) < found.sigma[name] and 1 or 0)
  end
end

local function particle()
  local a, ratio = between(20, 60), between(0.3, 4)
  local pars = { radius_equatorial = a, radius_polar = a * ratio, sld = 1, sld_solvent = 0, background = 0 }
  local rg, I0 = a * math.sqrt((2 + ratio ^ 2) / 5), 1e-4 * 4 / 3 * math.pi * a ^ 3 * ratio
  local function curve(grid) return models.ellipsoid:eval(grid, pars) end
  tally("guinier", { rg = rg, I0 = I0 }, measured(curve, 0.2 / rg, 10 / rg, 0))
  local truths = { rg = rg, I0 = I0, dmax = 2 * a * math.max(ratio, 1), background = 0.01 * I0 }
  tally("pair_distribution", truths, measured(curve, 0.2 / rg, 10 / rg, 0.01 * I0))
end

local function porous()
  local length, power = between(30, 300), between(2.5, 4)
  local function curve(grid) return models.dab:eval(grid, { cor_length = length, scale = 1, background = 0 }) end
  local background = length ^ 3 * between(1e-6, 1e-5)
  local truths = { invariant = math.pi / 4, porod_constant = 1 / length, porod_volume = 8 * math.pi * length ^ 3 }
  tally("invariant", truths, measured(curve, 0.15 / length, 40 / length, background, true))
  local function law(grid) return models.power_law:eval(grid, { power = power, scale = 1e-5, background = 0 }) end
  truths = { power = power, constant = 1e-5, background = 0.01 }
  tally("porod", truths, measured(law, 0.005, 0.3, 0.01, true))
end

local function powder()
  local median, width = between(30, 100), between(0.08, 0.3)
  local fixed = { sld = 5, sld_solvent = 0 }
  local pars = {
    sld = 5, sld_solvent = 0, radius = median, radius_pd = width, radius_pd_type = "lognormal", scale = 0.01,
    background = 0,
  }
  local data = measured(function(grid) return models.sphere:eval(grid, pars) end, 0.003, 0.4, 0.01, true)
  local truths = { volfraction = 0.01, volume_mean = median * math.exp(3.5 * width ^ 2), background = 0.01 }
  tally("size_distribution", truths, { data = data, min = 10, max = 500, fixed = fixed, device = "cpu" })
end

math.randomseed(1)
for _ = 1, count do
  particle()
  porous()
  powder()
end
table.sort(names)
print "| Value | Within one sigma | Rms error | Refused |\n|---|--:|--:|--:|"
for _, name in ipairs(names) do
  local t = tallies[name]
  print(("| %s | %.0f %% | %.2g %% | %d |"):format(name, 100 * t.inside / (count - t.refused),
    100 * math.sqrt(t.squares / (count - t.refused)), t.refused))
end
