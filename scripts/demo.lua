-- Draws a 2D pattern and fits a simulated curve: halo scripts/demo.lua [PICTURE.png]
local picture = arg[1] or "demo.png"

---Runs gnuplot on a square pattern.
---@param pattern halo.Buffer
---@param n integer
---@param qmax number
local function draw(pattern, n, qmax)
  local script = os.tmpname()
  local file = assert(io.open(script, "w"))
  local q = ("(-%g + %%s * %g)"):format(qmax, 2 * qmax / (n - 1))
  file:write("$I << END\n", table.concat(pattern:totable(), "\n"), "\nEND\n", [[
set terminal pngcairo size 900,780 font ",13"
set encoding utf8
set title "Capped cylinders, dispersed in size and orientation"
set xlabel "q_x (1/Å)"; set ylabel "q_y (1/Å)"; set cblabel "I (1/cm)" offset 1,0
set logscale cb; set format cb "10^{%T}"; set size square; set autoscale xfix; set autoscale yfix; set tics out
set palette defined (0 "#440154", 1 "#3b528b", 2 "#21918c", 3 "#5ec962", 4 "#fde725")
]], ("plot $I using %s:%s:1 with image notitle\n"):format(
    q:format(("(int($0) %% %d)"):format(n)), q:format(("(int($0) / %d)"):format(n))))
  file:close()
  local drawn = os.execute(("gnuplot %s > '%s'"):format(script, (picture:gsub("'", [['\'']]))))
  os.remove(script)
  assert(drawn, "gnuplot could not draw " .. picture)
end

local capped, detector = halo.model "capped_cylinder", halo.grid.square(0.25, 256)
local rods = {
  radius = 30, radius_pd = 0.08, radius_pd_n = 9, radius_cap = 45, length = 150, length_pd = 0.1, length_pd_n = 15,
  theta = 80, theta_pd = 5, theta_pd_n = 5, phi = 30, phi_pd = 5, phi_pd_n = 11,
}
draw(capped:eval(detector, rods), 256, 0.25)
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
