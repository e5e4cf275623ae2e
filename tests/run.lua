-- Runs the LuaUnit suite. From the repository root: build/halo tests/run.lua [FILE...] [LuaUnit arguments]
-- Those files are loaded, or else every tests/*/test_*.lua. Each defines global tables named TestSomething.
package.path = "tests/?.lua;tests/support/?.lua;" .. package.path

local lu = require "luaunit"
local support = require "support"

warn("@off")

local listing = assert(io.popen("ls tests/*/test_*.lua"))
local files = ""
while arg[1] and arg[1]:find "%.lua$" do files = files .. table.remove(arg, 1) .. "\n" end
if files == "" then files = listing:read("a") end
listing:close()
for path in files:gmatch("[^\n]+") do
  dofile(path)
end

local runner = lu.LuaUnit.new()
runner:runSuite(table.unpack(arg))
support.clean()

local passed, failed, skipped = runner.result.successCount, runner.result.notSuccessCount, runner.result.skippedCount
print(("%d passed, %d failed%s"):format(passed, failed, skipped > 0 and (", %d skipped"):format(skipped) or ""))
os.exit(failed == 0 and passed + skipped > 0, true)
