-- halo.profile.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

TestProfile = {}

local count

-- Adds 1 to the first element of `x`, that many times.
local function bump(x, times)
  count = count or halo.device():program("kernel void bump(global int *x) { ++*x; }"):kernel "bump"
  for _ = 1, times do count:run({ global = 1, group = 1 }, x) end
end

function TestProfile.test_it_counts_every_launch_within_and_none_outside()
  local x = halo.device():buffer("i32", 1)
  bump(x, 2)
  local report = halo.profile(bump, x, 2500) -- more than it holds events for
  bump(x, 2)
  lu.assertEquals(x[1], 2504)
  lu.assertEquals(#report.kernels, 1)
  local row = report.kernels[1]
  lu.assertEquals({ row.name, row.calls }, { "bump", 2500 })
  lu.assertIs(row.device, halo.device())
  lu.assertTrue(0 < row.seconds and row.seconds < report.seconds)
  lu.assertStrMatches(tostring(report),
    ".*\n +2500 [ .%d]+ bump of tests/array/test_profile.lua\n.* 0  to a device\n.*")
end

function TestProfile.test_it_counts_the_bytes_that_move()
  local device, host = halo.device(), halo.host:buffer("f32", 1000)
  local other = device:buffer("f32", 500)
  local report = halo.profile(function()
    local there = host:to(device)
    other:copy_from(there:slice(1, 500))
    there:slice(1, 250):to(halo.host)
  end)
  lu.assertEquals({ report.to_device.bytes, report.within_device.bytes, report.from_device.bytes },
    { 4000, 2000, 1000 })
  lu.assertEquals(report.to_device.calls, 1)
end

function TestProfile.test_it_sees_halos_own_kernels()
  local x = halo.device():buffer("f32", { 1, 2 })
  local report, doubled = halo.profile(function() return x * 2 end)
  lu.assertEquals(#report.kernels, 1)
  support.near(doubled, { 2, 4 }, 0)
  report = halo.profile(function() halo.model("sphere"):eval(halo.grid { q = { 0.1 } }) end)
  support.contains(tostring(report), { "average", "sphere" })
end

function TestProfile.test_it_ends_when_the_function_raises()
  local x, fault = halo.device():buffer("i32", 1), {}
  local ok, raised = pcall(halo.profile, function()
    bump(x, 3)
    error(fault)
  end)
  lu.assertFalse(ok)
  lu.assertIs(raised, fault)
  support.raises("one at a time", function() halo.profile(halo.profile, print) end)
  support.raises("expected a function", function() halo.profile(3) end)
  lu.assertEquals(halo.profile(bump, x, 1).kernels[1].calls, 1)
  lu.assertEquals(x[1], 4)
end

function TestProfile.test_a_device_may_open_and_the_script_may_end_within_it()
  local code = [[
    print(halo.profile(function() halo.device():buffer("f32", 100000):fill(1) end).filled.bytes >= 400000)
    halo.profile(function() halo.device():buffer("f32", 100000) os.exit(0, true) end)]]
  lu.assertEquals({ support.halo({ "-e", code }, { env = { HALO_CHECK_LEAKS = "1" } }) }, { 0, "true\n", "" })
  code = "print(#halo.profile(os.time).kernels)"
  lu.assertEquals({ support.halo({ "-e", code }, { env = support.without_opencl() }) }, { 0, "0\n", "" })
end

function TestProfile.test_the_example_of_a_custom_kernel_runs()
  local status, output, errors = support.halo { "scripts/custom_kernel.lua" }
  lu.assertEquals(status, 0, errors)
  support.contains(output, { "first dark ring at 3.83", "airy" }) -- the first zero of J1 is 3.8317
end
