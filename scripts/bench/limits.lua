-- How far each workload is from what the device could do: its arithmetic at the measured peak rate,
-- the copy of its result to the host, or the round trip of one empty kernel, whichever takes longest.
local common = require "common"
local dev = halo.device()

local program <close> = dev:program([[
kernel void peak(global real *out, real a, uint rounds) {
    realv x[10], sum = 0;
    for (int k = 0; k < 10; k++)
        x[k] = load_lanes(out + k * LANES);
    for (uint i = 0; i < rounds; i++) {
#pragma unroll
        for (int k = 0; k < 10; k++)
            x[k] = x[k] * a + a;
    }
    for (int k = 0; k < 10; k++)
        sum += x[k];
    if (max_lane(sum) < 0) /* never; it keeps the loop */
        out[1] = 0;
    if (get_global_id(0) == 0)
        out[255] = LANES;
}]], { lanes = "native" })
local peak, cell = program:kernel "peak", dev:buffer("f64", 256)
local gpu = dev.kind ~= "cpu"
local range, rounds = { global = { dev.compute_units * (gpu and 4096 or 64) }, group = { gpu and 256 or 1 } }, 20000
local rate = range.global[1] * rounds * 10 / common.median(function()
  peak:run(range, cell, 0.5, rounds)
  dev:finish()
end) * cell[256]
local round_trip = not gpu and 0 or common.median(function() -- a CPU needs no driver
  peak:run({ global = { 1 }, group = range.group }, cell, 0.5, 0)
  cell:to(halo.host)
end)

-- Arithmetic instructions in each function of kernels/math; a division or a root counts as one.
local sinc, sin_cos, sum = 17, 24, 3
---@param x number
local function ball(x) return x < 1 and 9 or 29 end
---@param x number
local function disc(x) return x < 8 and 18 or 44 end

---rule_count of kernels/sas/layout.h, at the default tolerance.
---@param degree number
local function nodes(degree) return (degree + 7.25 * (0.47 * math.sqrt(degree) + 0.67) + 2) // 4 + 1 end

-- Instructions for one point. 1.3 sizes is the largest of a mesh, and 0.8 q a typical qab.
---@type table<string, fun(q: number): number>
local work = {
  ["sphere-1d"] = function(q) return 80 * (ball(60 * q) + sum) end,
  ["charged-1d"] = function(q) return 35 * (ball(25 * q) + sum) + 100 end,
  ["cylinder-1d"] = function(q) return nodes(523 * q) * 35 * (disc(16 * q) + sinc + 2 * sum) end,
  ["coreshell-1d"] = function(q) return nodes(438 * q) * 100 * (disc(16 * q) + disc(28 * q) + 2 * sinc + 5 * sum) end,
  ["ellipsoid-1d"] = function(q) return nodes(312 * q) * 625 * (ball(100 * q) + 7 + sum) end,
  ["box-1d"] = function(q) return nodes(281 * q) * (4 + 8 * nodes(86 * q)) * (sinc + sum) end,
  ["capped-1d"] = function(q)
    return nodes(285 * q) * (22 * (nodes(10.4 * q) * (2 * disc(12 * q) + sin_cos + 6) + disc(16 * q) + sin_cos + 18)
      + 5 * (sin_cos + 14))
  end,
  ["plain-2d"] = function(q) return disc(16 * q) + sinc + 9 + 2 * sum end,
  ["cylinder-2d"] = function(q) return 49 * (8 * (disc(16 * q) + sinc + 2 * sum) + 9) end,
  ["capped-2d"] = function(q)
    return 9 * (9 * (nodes(10.4 * q) * (2 * disc(12 * q) + sin_cos + 6) + disc(16 * q) + sin_cos + 18)
      + 3 * (sin_cos + 14))
  end,
}

print(("Peak: %s G multiply-adds a second in f64. Round trip: %.2g ms.\n"):format(common.digits(rate / 1e9),
  1e3 * round_trip))
common.header("workload", "halo, ms", "arithmetic, ms", "transfer, ms", "limit", "halo / limit")
for _, workload in ipairs(common.workloads()) do
  local grid, instructions = workload.grid, 0
  local x, y = (grid.q or grid.qx):totable(), grid.qy and grid.qy:totable() or {}
  for k, q in ipairs(x) do instructions = instructions + work[workload.id](math.sqrt(q ^ 2 + (y[k] or 0) ^ 2)) end
  local result <close> = dev:buffer("f64", #grid)
  local transfer = gpu and common.median(function() result:to(halo.host):close() end) or 0 -- a CPU copies nothing
  local seconds = common.time(common.halo_times, "f64", workload.id)
  local limit = math.max(instructions / rate, transfer, round_trip)
  common.row(workload.id, common.digits(1e3 * seconds), ("%.2g"):format(1e3 * instructions / rate),
    ("%.2g"):format(1e3 * transfer),
    limit == round_trip and "round trip" or limit == transfer and "transfer" or "arithmetic",
    ("%.1f"):format(seconds / limit))
end
