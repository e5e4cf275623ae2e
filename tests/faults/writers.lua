-- Every way to write a file. Each function takes a number that shapes the contents, and gives a
-- function that writes them into a folder. None needs the device for that.
local halo = require "halo"
local oracle = require "oracle"

local writers = {}

local Q = { 0.01, 0.02, 0.03, 0.045, 0.06 }

local function data(n) return halo.data { q = Q, I = oracle.map(Q, function(q) return n / q end), dI = 1 } end

local function spec(n) return { model = "sphere", data = data(n), free = { scale = 1 } } end

local function fit(n) return halo.fit(spec(n)) end

local function saving(name, make)
  return function(n)
    local value = make(n)
    return function(folder) value:save(folder .. "/" .. name) end
  end
end

writers.columns = saving("data.txt", data)
writers.xml = saving("data.xml", data)
writers.nxcansas = saving("data.h5", data)
writers.sesans = saving("data.ses", function(n) return halo.data { xi = { 9 }, I = { -n }, dI = 1, q_accept = 1 } end)
writers.npy = saving("array.npy", function(n) return halo.host:zeros("f64", 2000 * n) end)
writers.model = saving("model.json", function(n) return halo.model("sphere", { tolerance = n * 1e-6 }) end)
writers.fit = saving("fit.json", fit)
writers.fit_curve = saving("fit.txt", fit)
writers.draws = saving("draws.csv", function(n) return fit(n):sample { seed = n, walkers = 8, steps = 8 } end)

local function series(n) return halo.fit_all(oracle.merged(spec(n), { data = { data(n) } })) end

writers.table = saving("table.csv", series)
writers.json_table = saving("table.json", series)

function writers.plot(n)
  local set = data(n)
  return function(folder) halo.plot(set, { file = folder .. "/plot.svg" }) end
end

function writers.docking(n)
  local found = halo.dock(require "molecules".spec { rotations = n, occupancy = true, min_level = 3 })
  return function(folder) found:save(folder) end
end

function writers.pattern(n)
  local pattern = halo.bloch.simulate {
    cell = { 4, 4, 4 }, atoms = { { "Sr", 0, 0, 0, n } }, kV = 120, gmax = 0.3, tilts = { { 0, 0 } }, thickness = 100,
  }
  return function(folder) pattern:save(folder) end
end

return writers
