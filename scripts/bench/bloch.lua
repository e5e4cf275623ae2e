-- Bloch waves of the measured SrTiO3 set, beside a dense matrix exponential for each tilt.
local common = require "common"

local data = os.getenv "HALO_BENCH_DATA"
local archive = (data and data .. "/.." or "../shared") .. "/diffraction/srtio3_1009.tar.xz"
local found <close> = io.open(archive)
if not found then return print(("Diffraction is skipped: %s is absent."):format(archive)) end

local scratch = common.run "mktemp -d":match "[^\n]+"
local _ <close> = setmetatable({}, { __close = function() common.run("rm -r " .. common.quote(scratch)) end })
common.run(("tar -xJf %s -C %s"):format(common.quote(archive), common.quote(scratch)))
local folder = scratch .. "/srtio3_1009"

---@param peer string
---@param threads? integer of its BLAS
---@return table<string, {seconds: number, square: number}>
local function peer_times(peer, threads)
  local times = {}
  local output = common.run(("%s %s %s %s %s"):format(threads and "OPENBLAS_NUM_THREADS=" .. threads or "",
    common.python, common.quote(common.folder .. "/peer_bloch.py"), common.quote(folder), peer))
  for name, seconds, square in output:gmatch "(%a+) (%S+) (%S+)" do
    times[name] = { seconds = tonumber(seconds), square = tonumber(square) }
  end
  return times
end

local device = halo.device()
local held = device:bytes_in_use()
local load = common.median(function() halo.bloch.load(folder):close() end)
local pattern <close> = halo.bloch.load(folder)
local complex, real = { ug = pattern.ug, t = 13 }, { ug = {}, t = 13 }
for j, u in ipairs(pattern.ug:totable()) do real.ug[j] = u[1] end

---@param call fun()
---@return number
local function timed(call) return common.median(call, 7) end

local residual = timed(function() pattern:residual(complex) end)
local gradient = timed(function() pattern:gradient(complex) end)
local memory = device:bytes_in_use() - held

-- SciPy gets whichever suits it: one thread, or two.
local scipy, threaded = peer_times("scipy", 1).residual, peer_times("scipy", 2).residual
if threaded.seconds < scipy.seconds then scipy = threaded end
local torch = device.kind == "gpu" and peer_times "torch" or {}
for _, peer in ipairs { scipy, torch.residual } do
  assert(math.abs(pattern:residual(complex) / peer.square - 1) < 1e-8, "halo and its peer disagree")
end

---@param name string
---@param seconds number
---@param expm? {seconds: number}
---@param matrix_exp? {seconds: number}
local function row(name, seconds, expm, matrix_exp)
  local function beside(peer)
    return peer and ("%s (%s ms)"):format(common.digits(peer.seconds / seconds), common.digits(1e3 * peer.seconds))
        or ""
  end
  common.row(name, common.digits(1e3 * seconds), common.digits(seconds / residual), beside(expm), beside(matrix_exp))
end

common.header("1009 tilts of 121 beams", "halo, ms", "residuals", "times SciPy's expm", "times PyTorch's matrix_exp")
row("residual", residual, scipy, torch.residual)
row("with its gradient", gradient, nil, torch.gradient)
row("residual, real u", timed(function() pattern:residual(real) end))
do
  local single <close> = halo.bloch.load(folder, { precision = "f32" })
  row("residual, f32", timed(function() single:residual(complex) end))
  row("with its gradient, f32", timed(function() single:gradient(complex) end))
end
row("loading the folder", load)
local start = halo.clock()
halo.bloch.refine { pattern = pattern, t = 10, constraint = "real", ridge = 100 }
row("refining real u with a ridge", halo.clock() - start)

local status <close> = assert(io.open "/proc/self/status")
print(("\nThe pattern and its gradient take %.0f MB on the device. The process has peaked at %.0f MB."):format(
  memory / 1e6, status:read "a":match "VmHWM:%s*(%d+)" * 1024 / 1e6))
