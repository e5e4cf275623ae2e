-- Array operations on f32 beside pyopencl.array, and beside a copy on the device.
-- Each call makes a new result, which is left to the collector, and is waited for.
local common = require "common"

local device = halo.device()

---@type [string, integer, fun(a: halo.Buffer, b: halo.Buffer): any][] a name, the arrays that it moves, and its call
local operations = {
  { "maximum", 3, function(a, b) return halo.maximum(a, b) end },
  { "a * b + a", 3, function(a, b) return a * b + a end },
  { "sum", 1, function(a) return a:sum() end },
  { "dot", 2, function(a, b) return a:dot(b) end },
}

---@param count integer
---@param mode string
---@return table<string, number>
local function peer_times(count, mode)
  local script, times = common.quote(common.folder .. "/peer_arrays.py"), {}
  local output = common.run(("%s %s %s %d %s"):format(common.python, script, common.quote(device.name), count, mode))
  for name, seconds in output:gmatch "([^\t\n]+)\t(%S+)" do times[name] = tonumber(seconds) end
  return times
end

for _, count in ipairs { 1 << 26, 20000 } do
  local plain, pooled = peer_times(count, ""), peer_times(count, "pool")
  local a <close> = device:random("f32", count, { seed = 1 })
  local b <close> = device:random("f32", count, { seed = 2 })
  local target <close> = device:buffer("f32", count)
  local copy = 8 * count / common.waited(function() target:copy_from(a) end)
  common.header(("%d f32; a copy moves %s GB/s"):format(count, common.digits(copy / 1e9)), "halo, µs", "of a copy, %",
    "times pyopencl", "with its memory pool")
  for _, operation in ipairs(operations) do
    local name, moved, call = table.unpack(operation)
    local seconds = common.waited(function() return call(a, b) end)
    common.row(name, common.digits(1e6 * seconds), common.digits(100 * 4 * moved * count / seconds / copy),
      common.digits(plain[name] / seconds), common.digits(pooled[name] / seconds))
  end
  print()
end
