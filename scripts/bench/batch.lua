-- eval_many, and what `fast` gains and loses where arithmetic dominates.
local common = require "common"

local sphere, curve, sets = halo.model "sphere", halo.grid.log(0.001, 0.5, 1000), {}
for j = 1, 1000 do sets[j] = { radius = 0, radius_pd = 0.15, radius_pd_n = 80 } end
local seconds = common.median(function(k)
  for j, set in ipairs(sets) do set.radius = 60 * (1 + (j + k) / 10000) end
  sphere:eval_many(curve, sets):to(halo.host)
end)
print(("eval_many, 1,000 sets of sphere-1d, in host memory: %s ms\n"):format(common.digits(1e3 * seconds)))

local large = {
  ellipsoid = { halo.grid.log(0.001, 0.5, 2000), {
    radius_polar = 30, radius_equatorial = 120, radius_polar_pd = 0.1, radius_equatorial_pd = 0.1, background = 0 } },
  cylinder = { halo.grid.square(0.2, 128), {
    radius_pd = 0.1, length_pd = 0.1, theta_pd = 10, theta_pd_n = 15, phi_pd = 10, phi_pd_n = 15, background = 0 } },
}
common.header("large job", "f64, ms", "f32, ms", "its worst error", "fast f32, ms", "its worst error")
for _, name in ipairs { "ellipsoid", "cylinder" } do
  local grid, pars = table.unpack(large[name])
  local cells, exact = { ("%s, %d points"):format(name, #grid) }, nil
  for _, options in ipairs { {}, { precision = "f32" }, { precision = "f32", fast = true } } do
    local model <close> = halo.model(name, options)
    cells[#cells + 1] = common.digits(1e3 * common.median(function() model:eval(grid, pars):to(halo.host) end))
    local values, worst = model:eval(grid, pars):totable(), 0
    for k, value in ipairs(exact or {}) do worst = math.max(worst, math.abs(values[k] / value - 1)) end
    cells[#cells + 1] = exact and ("%.0e"):format(worst)
    exact = exact or values
  end
  common.row(table.unpack(cells))
end
