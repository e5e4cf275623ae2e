-- Large and smeared 2D patterns. The result stays on the device.
local common = require "common"

---A 128 x 128 detector out to 0.2, with a beam stop, and the resolution of a usual SANS instrument.
---@return halo.Grid
local function detector()
  local square, qx, qy, dq = halo.grid.square(0.2, 128), {}, {}, {}
  local ys = square.qy:totable()
  for k, x in ipairs(square.qx:totable()) do
    local q = math.sqrt(x ^ 2 + ys[k] ^ 2)
    if q > 0.01 then qx[#dq + 1], qy[#dq + 1], dq[#dq + 1] = x, ys[k], math.sqrt(0.001 ^ 2 + (0.05 * q) ^ 2) end
  end
  return halo.grid { qx = qx, qy = qy, dq = dq }
end

common.header("pattern", "ms")
for _, case in ipairs {
  { "4096 x 4096, dispersed spheres", "sphere", halo.grid.square(0.3, 4096), { radius_pd = 0.1 } },
  { "128 x 128, smeared lamellar_stack_caille", "lamellar_stack_caille", detector(), { thickness_pd = 0.1 } },
  { "128 x 128, smeared bcc_paracrystal", "bcc_paracrystal", detector(), {} },
} do
  local model = halo.model(case[2])
  common.row(case[1], common.digits(1e3 * common.median(function()
    model:eval(case[3], case[4])
    model.device:finish()
  end)))
end
