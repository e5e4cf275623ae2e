-- Draws a 2D pattern and fits a simulated curve: halo scripts/demo.lua [PICTURE.png]
local picture = arg[1] or "demo.png"

local capped, detector = halo.model "capped_cylinder", halo.grid.square(0.25, 256)
local rods = {
  radius = 30, radius_pd = 0.08, radius_pd_n = 9, radius_cap = 45, length = 150, length_pd = 0.1, length_pd_n = 15,
  theta = 80, theta_pd = 5, theta_pd_n = 5, phi = 30, phi_pd = 5, phi_pd_n = 11,
}
local title = "Capped cylinders, dispersed in size and orientation"
halo.plot({ detector, capped:eval(detector, rods) }, { file = picture, title = title })
print("Device: " .. tostring(capped.device))
print("Pattern: " .. picture .. "\n")

-- A measurement: the true curve with 3 % Gaussian noise.
local truth = { scale = 0.02, background = 0.01, radius = 25, radius_pd = 0.12, length = 180 }
local grid = halo.grid.log(0.004, 0.35, 120, { dq = 0.001 })
local I, dI = halo.model("cylinder"):eval(grid, truth):totable(), {}
math.randomseed(1)
for k, value in ipairs(I) do
  dI[k] = 0.03 * value
  I[k] = value + dI[k] * math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
end

local fit = halo.fit {
  data = halo.data { q = grid.q, dq = grid.dq, I = I, dI = dI },
  model = "cylinder",
  free = { scale = 0.01, background = 0.001, radius = 20, radius_pd = 0.2, length = 300 },
}
print(fit)
io.write "\nSimulated with:"
for _, name in ipairs(fit.names) do io.write(" ", name, "=", truth[name]) end
print()
assert(fit.converged, "the fit did not converge")
