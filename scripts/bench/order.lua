-- Sorts beside NumPy on a CPU and pyopencl on a GPU, a frame's integration beside pyFAI, and what is bound by memory.
local common = require "common"

local device, count, side = halo.device(), 1 << 24, 2048
local peers = {}
local script = common.quote(common.folder .. "/peer_order.py")
for name, peer, seconds in common.run(("%s %s %s"):format(common.python, script,
  common.quote(device.name))):gmatch "([^\t\n]+)\t([^\t]+)\t(%S+)" do
  peers[name] = { peer, tonumber(seconds) }
end

local x, target = device:random("f32", count, { seed = 1 }), device:buffer("f32", count)
local mask, complex = x:lt(0.5):copy(), x:astype "c64":copy()
local integrate = assert(loadfile(common.folder .. "/../integrate.lua")) "integrate"
local curve_of = integrate.integrator({ distance = 2, poni1 = 0.08, poni2 = 0.07, rot1 = 0, rot2 = 0, pixel1 = 75e-6,
  pixel2 = 75e-6, wavelength = 1e-10 }, { side, side }, 1000)
local frame = device:random("u16", { side, side }, { distribution = "poisson", mean = 50,
  seed = 1 }):to(halo.host):copy()
local copy = common.waited(function() return target:copy_from(x) end)
peers.rfft = { "halo's fft", common.waited(function() return complex:reshape(-1, 4096):fft() end) }

common.header("2^24 f32", "halo, ms", "of a copy's bandwidth, %", "peer", "its ms", "ratio")
for _, case in ipairs {
  { "sort", function() return x:sort() end }, { "argsort", function() return x:argsort() end },
  { "selection of half", function() return x[mask] end, 7 },
  { "transpose", function() return x:reshape(-1, 4096):transpose() end, 8 },
  { "sums of rows of 4", function() return x:reshape(-1, 4):sum(2) end, 5 },
  { "rfft", function() return x:reshape(-1, 4096):rfft() end },
  { "a frame of 2048 x 2048", function() return curve_of(frame) end },
} do
  local seconds, bytes, peer = common.waited(case[2]), case[3], peers[case[1]]
  common.row(case[1], common.digits(1e3 * seconds), bytes and common.digits(100 * bytes / 8 * copy / seconds) or "",
    peer and peer[1] or "", peer and common.digits(1e3 * peer[2]) or "", peer and common.digits(peer[2] / seconds)
      or "")
end
print()
