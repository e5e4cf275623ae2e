-- Runs the LuaUnit suite. From the repository root: build/halo tests/run.lua [FILE] [LuaUnit arguments]
-- That file is loaded, or else every tests/test_*.lua. Each defines global tables named TestSomething.
package.path = "tests/?.lua;" .. package.path

local lu = require "luaunit"
local support = require "support"

warn("@off")

local listing = assert(io.popen("ls tests/test_*.lua"))
local files = arg[1] and arg[1]:find "%.lua$" and table.remove(arg, 1) or listing:read("a")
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
