-- Asks for just more than each limit of docs/limits.md, and prints what was not refused in the expected words.
-- test_limits.lua runs it with little memory: "host" with no OpenCL, and "device".
package.path = "tests/?.lua;tests/support/?.lua;" .. package.path
local halo = require "halo"
local molecules = require "molecules"
local support = require "support"

local function copies(value, count)
  local list = {}
  for k = 1, count do list[k] = value end
  return list
end

-- A list that claims a length, and takes no time to make.
local function long(count) return setmetatable({ { 0, 0 } }, { __len = function() return count end }) end

local function curve(count)
  local q = halo.grid.log(0.01, 0.1, count).q
  return halo.data { q = q, I = q, dI = 1 }
end

local function fit(count, spec)
  spec.data, spec.model = spec.data or curve(count), "sphere"
  return spec
end

local function variables(count)
  local starts = {}
  for k = 1, count do starts["v" .. k] = 1 end
  return starts
end

local function crystal(spec)
  spec.cell, spec.atoms, spec.kV, spec.thickness = { 4, 4, 4 }, { { "Sr", 0, 0, 0 } }, 120, 50
  return spec
end

local function eval(name, grid, pars) halo.model(name):eval(grid, pars) end

local sphere, grid = halo.model "sphere", halo.grid.log(0.01, 0.1, 10)

-- The words of the refusal, a function and its arguments.
local CASES = {
  host = {
    { "67108864", halo.grid.log, 0.1, 1, (1 << 26) + 1 },
    { "8192", halo.grid.square, 0.1, 8193 },
    { "at most 16 models", halo.model, ("sphere+"):rep(100000) .. "sphere" },
    { "1048576", eval, "sphere", grid, { radius_pd = 0.1, radius_pd_n = (1 << 20) + 1 } },
    { "out of host memory", halo.host.zeros, halo.host, "f64", 1 << 40 },
    { "1 to 8", halo.host.zeros, halo.host, "f64", copies(1, 9) },
    { "1 to 3", halo.fft, halo.host:zeros("f32", { 2, 2, 2, 2 }) },
    { "1000000", curve(10).rebin, curve(10), { bins = 1000001 } },
    { "1 to 1000 tables", halo.fit, fit(10, { parts = copies({}, 1001) }) },
    { "at most 2000", halo.problem, fit(10, { parts = copies({ variables = variables(100) }, 1000) }) },
    { "268435456", halo.fit, fit(300000, { variables = variables(1000) }) },
    { "10000", halo.fit, fit(10, { method = "de", population = 10001 }) },
    { "1000000000", halo.fit, fit(10, { max_steps = 1000000001 }) },
    { "10000000", halo.fit_all, fit(10, { data = long(10000001), free = { scale = 1 } }) },
    { "10000000", halo.map, long(10000001), print },
    { "2048 a side", halo.dock, molecules.spec { voxel = 0.005 } },
    { "8000000", halo.dock, molecules.spec { rotations = 8000001 } },
    { "8000000", halo.dock, molecules.spec { rotations = long(8000001) } },
    { "255", halo.dock, molecules.spec { restraints = copies(molecules.links[1], 256) } },
    { "4096", halo.bloch.simulate, crystal { gmax = 50 } },
    { "1048576", halo.bloch.simulate, crystal { gmax = 1, tilts = long((1 << 20) + 1) } },
    { "67108864", halo.bloch.simulate, crystal { gmax = 8, tilts = { radius = 100, step = 0.5 } } },
    { "4096", halo.bloch.pattern, { tilts = { { diagonal = copies(0, 4097) } } } },
  },
  device = {
    { "in one buffer", function() halo.device():zeros("f64", 1 << 40) end },
    { "16777216", eval, "core_shell_sphere", grid,
      { radius_pd = 0.1, radius_pd_n = 5000, thickness_pd = 0.1, thickness_pd_n = 5000 } },
    { "1e+12", eval, "sphere", grid, { radius = 1e14 } },
    { "1572864 nodes", eval, "sphere", halo.grid.log(0.01, 0.1, 10, { dq = 0.01 }), { radius = 1e9 } },
    { "2147483647", sphere.eval_many, sphere, halo.grid.log(0.01, 1, 1e5), copies({}, 30000) },
    { "4 to 10000", function() halo.fit(fit(10, { free = { scale = 1 } })):sample { walkers = 10001 } end },
  },
}

for k, case in ipairs(CASES[arg[1]]) do
  local ok, message = pcall(table.unpack(case, 2))
  if ok or not message:find(case[1], 1, true) then print(("case %d lacks %q: %s"):format(k, case[1], message)) end
end
support.clean()
