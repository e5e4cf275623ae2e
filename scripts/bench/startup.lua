-- A whole process that prints one sphere curve. The peer's caches are warm, and the command's are empty.
local common = require "common"

local in_lua = [[
local I = halo.model("sphere"):eval(halo.grid.log(0.001, 0.5, 200), {radius = 60})
print(table.concat(I:totable(), "\n"))]]

local in_python = [[
import numpy
from sasmodels.core import load_model
from sasmodels.direct_model import call_kernel
kernel = load_model("sphere", dtype="double", platform="%s").make_kernel([numpy.geomspace(0.001, 0.5, 200)])
print(*call_kernel(kernel, {"radius": 60}), sep="\n")]]

---@param command string
---@return number
local function time(command) return common.median(function() common.run(command .. " 2>/dev/null") end, 9) end

local empty = common.run "mktemp -d":match "[^\n]+"
local ours = time(("HALO_DEVICE= XDG_CACHE_HOME=%s %s eval sphere radius=60"):format(common.quote(empty), common.halo))
assert(os.remove(empty))
common.header("process", "ms", "against the command")
common.row('halo -e "x=1"', common.digits(1e3 * time(common.halo .. " -e x=1")), "")
common.row("halo, only finding the devices", common.digits(1e3 * time(common.halo .. " -e 'halo.devices()'")), "")
common.row("halo, a script", common.digits(1e3 * time(common.halo .. " -e " .. common.quote(in_lua))), "")
common.row("halo eval sphere", common.digits(1e3 * ours), "")
for _, platform in ipairs { "dll", "ocl" } do
  local theirs = time(common.python .. " -c " .. common.quote(in_python:format(platform)))
  common.row("sasmodels (" .. platform .. "), one curve", common.digits(1e3 * theirs), common.digits(theirs / ours))
end
