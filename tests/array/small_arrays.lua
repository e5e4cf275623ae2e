-- Runs each array kernel on a few values, for oclgrind, which looks for overruns and data races.
local dev = require "halo".device()

local rows, columns = 3, 2500
local count = rows * columns
local x = dev:arange("f32", count):reshape(rows, columns)
local total = count * (count - 1) // 2

local cases = {
  { total, function() return x:sum() end },
  { total, function() return x:sum(1):sum() end },
  { total, function() return x:transpose():sum(1):sum() end },
  { total, function() return x:sum(2):sum() end },
  { 129, function() return dev:arange("i32", 130 * 127):reshape(127, 130):transpose()[130][1] end },
  { count, function() return x:argmax() end },
  { total, function() return x:cumsum()[count] end },
  { total, function() return x:histogram(7, { weights = x }):sum() end },
  { columns, function() return x:take({ 2, 1 })[1][1] end },
  { 7, function() return (dev:buffer("f16", { 1, 2, 3 }):slice(2, 3) * 2 + 1)[2] end },
  { 5, function() return dev:buffer("c64", { { 3, 4 } }):conj():copy():abs()[1] end },
  { 0, function()
    return halo.rotate(dev:zeros("f32", { 3, 4, 5 }), { 3, 1, 1, 1 }, { interpolation = "linear" }):sum()
  end },
  { count - 1, function() return x:flip():reshape(count):sort()[count] end },
  { columns, function() return x:flip(2):astype "i16":argsort()[2][1] end },
  { 3, function() return (-x):argsort(1)[1][7] end },
  { total, function() return x[x:gt(0)]:sum() end },
  { total, function() return halo.groups(x:astype "i32" % 2 + 1, 2)(x):sum() end },
  { 18, function() return x[1]:searchsorted(16.5) end },
  { true, function() return dev:random("i32", 9, { distribution = "poisson", mean = 50 }):gt(0):all() end },
  { true, function() return dev:random("f32", 37):lt(1):all() and dev:random("f16", 37):lt(1):all() end },
  { 2 * columns + 1, function() return x[2]:add(x[2]:slice(2, 2), { out = x[2] })[1] end }, -- changes x
}

local failed = 0
for k, case in ipairs(cases) do
  local _, got = pcall(case[2])
  if got ~= case[1] then
    failed = failed + 1
    print(("case %d gives %s; expected %s"):format(k, got, case[1]))
  end
end
print(("%d passed, %d failed"):format(#cases - failed, failed))
os.exit(failed == 0, true)
