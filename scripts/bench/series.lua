-- halo.fit_all on simulated noisy curves of polydisperse spheres, from memory and from files.
local common = require "common"

local count = math.tointeger(tonumber(os.getenv "SERIES_COUNT" or "")) or halo.device().kind == "cpu" and 1000 or 10000
local grid, sphere = halo.grid.log(0.005, 0.3, 200), halo.model "sphere"
local q, folder = grid.q:totable(), common.run "mktemp -d":match "[^\n]+"

local truths, sets, own_q = {}, {}, {}
math.randomseed(1)
for k = 1, count do
  truths[k] = {
    radius = 45 + 15 * math.random(), radius_pd = 0.08 + 0.1 * math.random(), radius_pd_n = 35,
    scale = 0.008 + 0.004 * math.random(), background = 0.01,
  }
end
for k, I in ipairs(sphere:eval_many(grid, truths):totable()) do
  local dI, lines = {}, {}
  for i = 1, #q do
    dI[i] = 0.03 * I[i]
    I[i] = I[i] + dI[i] * math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
    lines[i] = ("%.6e %.6e %.6e\n"):format(q[i], I[i], dI[i])
  end
  sets[k] = halo.data { q = grid.q, I = I, dI = dI }
  own_q[k] = halo.data { q = halo.grid.log(0.005, 0.3 * (1 + 1e-9 * k), 200).q, I = I, dI = dI }
  local file <close> = assert(io.open(("%s/run%d.dat"):format(folder, k), "w"))
  assert(file:write(table.concat(lines)))
end

---@param data any
---@param checkpoint? string
---@return halo.Series
local function fit(data, checkpoint)
  local series = halo.fit_all {
    data = data, model = sphere, checkpoint = checkpoint, fixed = { radius_pd_n = 35 },
    free = { radius = 50, radius_pd = 0.12, scale = 0.01, background = 0.02 },
  }
  series:save(folder .. "/table.csv")
  return series
end

fit { sets[1], sets[2] }
common.header(("%d curves of 200 points, 4 free"):format(count), "in all, s", "a curve, ms", "converged",
  "radius within 1 sigma")
for _, case in ipairs {
  { "from memory", sets },
  { "from memory, each with its own q", own_q },
  { "from files", folder .. "/*.dat" },
  { "from files, with a checkpoint", folder .. "/*.dat", folder .. "/checkpoint" },
} do
  local start = halo.clock()
  local series = fit(case[2], case[3])
  local seconds, converged, covered = halo.clock() - start, 0, 0
  for k, row in ipairs(series.rows) do
    converged = converged + (row.converged and 1 or 0)
    covered = covered + (row.converged and math.abs(row.best.radius - truths[k].radius) < row.sigma.radius and 1 or 0)
  end
  common.row(case[1], common.digits(seconds), common.digits(1e3 * seconds / count), tostring(converged),
    ("%.0f %%"):format(100 * covered / count))
end
common.run("rm -r " .. common.quote(folder))
