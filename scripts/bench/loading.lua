-- Loading columns of text beside NumPy's loadtxt: one file of a million rows, and many small ones.
local common = require "common"

local PEER = [[
import sys, timeit, numpy
paths = sys.argv[2:]
load = lambda: [numpy.loadtxt(path, delimiter=sys.argv[1] or None) for path in paths]
print(numpy.median(timeit.repeat(load, number=1, repeat=3)), load()[0][:, 1].sum())
]]
local HEADER = "# title: silica in D2O\n# run: 1234\n# temperature: 25 C\n# q (1/A)  I (1/cm)  dI  dq\n"

---@type [string, integer, integer, string, string][] a name, files, rows, the format of a number, and the separator
local cases = {
  { "1,000,000 rows, 7 digits", 1, 1000000, "%.6e", " " },
  { "1,000,000 rows, 4 digits, commas", 1, 1000000, "%.4g", "," },
  { "1,000,000 rows, as savetxt writes them", 1, 1000000, "%.18e", " " },
  { "each of 1,000 files of 200 rows", 1000, 200, "%.6e", " " },
}

---@param path string
---@param rows integer
---@param format string of a row
local function write(path, rows, format)
  local file <close> = assert(io.open(path, "w"))
  file:write(HEADER)
  for k = 1, rows do
    local q = 0.001 + 0.5 * k / rows
    local intensity = 100 / (1 + (60 * q) ^ 4) + 0.1 * math.random()
    file:write(format:format(q, intensity, 0.03 * intensity, 0.05 * q))
  end
end

math.randomseed(1)
local folder = common.run "mktemp -d":match "[^\n]*"
local _ <close> = setmetatable({}, { __close = function() common.run("rm -r " .. common.quote(folder)) end })
common.header("Loading four columns", "halo, ms", "loadtxt, ms", "times loadtxt")
for number, case in ipairs(cases) do
  local name, count, rows, digits, separator = table.unpack(case)
  local paths, sum = {}, 0
  for k = 1, count do
    paths[k] = ("%s/%d-%04d.dat"):format(folder, number, k)
    write(paths[k], rows, digits:rep(4, separator) .. "\n")
  end
  local seconds = common.median(function()
    for _, path in ipairs(paths) do halo.load(path) end
  end)
  local peer, peer_sum = common.run(("%s -c %s '%s' %s/%d-*"):format(common.python, common.quote(PEER),
    separator:gsub(" ", ""), common.quote(folder), number)):match "(%S+) (%S+)"
  for _, value in ipairs(halo.load(paths[1]).I:totable()) do sum = sum + value end
  assert(math.abs(sum / tonumber(peer_sum) - 1) < 1e-10, "halo and NumPy read different values")
  common.row(name, common.digits(1e3 * seconds / count), common.digits(1e3 * tonumber(peer) / count),
    common.digits(tonumber(peer) / seconds))
end
