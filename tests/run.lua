-- Runs the LuaUnit suite. From the repository root: build/halo tests/run.lua [LuaUnit arguments]
-- Every tests/test_*.lua is loaded, and defines global tables named TestSomething.
package.path = "tests/?.lua;" .. package.path

local lu = require "luaunit"
local support = require "support"

warn("@off")

local listing = assert(io.popen("ls tests/test_*.lua"))
local files = listing:read("a")
listing:close()
for path in files:gmatch("[^\n]+") do
  dofile(path)
end

local runner = lu.LuaUnit.new()
runner:runSuite(table.unpack(arg))
support.clean()

local passed, failed = runner.result.successCount, runner.result.notSuccessCount
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0, true)
