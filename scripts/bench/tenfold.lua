-- Time and peak memory at a usual size and at ten times that, each in a process of its own.
local common = require "common"

local FRAME = [[
warn "@off"
local n = %d
local function curve()
  local grid = halo.grid.log(0.004, 0.3, n, { dq = 0.0005 })
  local I = halo.model "sphere":eval(grid, { radius = 40, radius_pd = 0.15, scale = 0.01 })
  local noise = halo.device():random("f64", n, { seed = 1, distribution = "normal" })
  return halo.data { q = grid.q, dq = grid.dq, I = I * (1 + 0.02 * noise), dI = 0.02 * I }
end
local path = os.tmpname()
local function frames(count, atoms) -- of gold, at its own density
  local file <close>, side = io.open(path .. ".xyz", "w"), math.ceil(atoms ^ (1 / 3))
  for frame = 1, count do
    file:write(atoms, "\n\n")
    for k = 0, atoms - 1 do
      file:write(("Au %%g %%g %%g\n"):format(k %% side * (2.6 + frame / count), k // side %% side * 2.6,
        k // side ^ 2 * 2.6))
    end
  end
  return path .. ".xyz"
end
local input = %s
local function work() %s end
work()
local start = halo.clock()
work()
io.write(halo.clock() - start, " ", io.open("/proc/self/status"):read("a"):match "VmHWM:%%s*(%%d+)" / 1e3)
os.remove(path)
os.remove(path .. ".xyz")]]

local SPHERES = "{ q = halo.grid.linear(0.01, 0.4, 100).q, I = halo.grid.linear(0.01, 0.4, 100).q ^ -2, dI = 1 }"

common.header("work", "size", "ms", "MB", "at 10 x: ms", "MB")
for _, case in ipairs {
  { "Guinier and the invariant, points", 200, "curve()", "halo.guinier(input) halo.invariant(input)" },
  { "p(r), points", 200, "curve()", "halo.pair_distribution(input)" },
  { "A size distribution, points", 200, "curve()", "halo.size_distribution { data = input }" },
  { "A fit with no starts, points", 200, "curve()", "halo.fit { data = input, model = 'sphere' }" },
  { "A ranking, points", 150, "curve()", "halo.identify(input)" },
  { "A structure from its file, atoms", 20000, "frames(1, n)",
    "halo.model(input):eval(halo.grid.log(0.01, 0.5, 200))" },
  { "A mixture, structures", 100, "frames(n, 500)",
    "halo.mixture { structures = input, data = halo.data " .. SPHERES .. ", states = 2 }" },
  { "A median, values", 1 << 22, "halo.device():random('f32', n, { seed = 1 })", "input:median()" },
  { "A save as text, rows", 100000, "halo.data { q = halo.grid.log(0.01, 1, n).q, I = halo.grid.log(1, 9, n).q }",
    "input:save(path, { format = 'columns', overwrite = true })" },
} do
  local cells = { case[1], tostring(case[2]) }
  for _, size in ipairs { case[2], 10 * case[2] } do
    local output = common.run(common.halo .. " -e " .. common.quote(FRAME:format(size, case[3], case[4])))
    local seconds, megabytes = output:match "(%S+) (%S+)"
    table.move({ common.digits(1e3 * seconds), ("%.0f"):format(megabytes) }, 1, 2, #cells + 1, cells)
  end
  common.row(table.unpack(cells))
end
