-- Time and memory against the size of the problem, and the longest launch of a large job.
local common = require "common"
local ellipsoid = halo.model "ellipsoid"

---@param points integer
---@param mesh integer
---@return number
local function time(points, mesh)
  local grid = halo.grid.log(0.001, 0.5, points)
  local pars = { radius_polar = 30, radius_equatorial = 120, radius_polar_pd = 0.1, radius_polar_pd_n = mesh }
  return common.median(function() ellipsoid:eval(grid, pars):to(halo.host) end)
end

common.header("ellipsoid", "ms", "10 x the points", "10 x the mesh")
for _, size in ipairs { { 200, 100 }, { 2000, 1000 } } do
  local points, mesh = table.unpack(size)
  local base = time(points, mesh)
  common.row(("%d points, mesh of %d"):format(points, mesh), common.digits(1e3 * base),
    ("%.1f x"):format(time(10 * points, mesh) / base), ("%.1f x"):format(time(points, 10 * mesh) / base))
end

-- In a process of its own, so that the peak of its resident memory is this job's and not a compiler's.
ellipsoid:eval(halo.grid.square(0.3, 1024))
print("\n" .. common.run(common.halo .. " -e " .. common.quote [[
warn "@off"
local function megabytes(field) return io.open("/proc/self/status"):read("a"):match(field .. ":%s*(%d+)") / 1e3 end
local model = halo.model "ellipsoid"
local pars = { radius_polar_pd = 0.1, radius_polar_pd_n = 100, radius_equatorial_pd = 0.1 }
halo.device():buffer("f64", 1):totable()
local idle, start, longest, last = megabytes "VmRSS", halo.clock(), 0, nil
pars.radius_equatorial_pd_n = 100
model:eval(halo.grid.square(0.3, 1024), pars, { progress = function()
  longest, last = math.max(longest, last and halo.clock() - last or 0), halo.clock()
end }):to(halo.host)
io.write(("1024 x 1024 points, mesh of 10,000: %.2f s, the longest launch %.3f s, %.0f MB on the device and %.0f MB"
  .. " of host memory more than when idle"):format(halo.clock() - start, longest, halo.device():bytes_in_use() / 1e6,
  megabytes "VmHWM" - idle))]]))
