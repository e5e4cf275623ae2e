-- The benchmark, as Markdown tables. run.sh starts it. Its arguments name the sections to run.
package.path = arg[0]:gsub("main%.lua$", "?.lua;") .. package.path
warn "@off"

local common = require "common"
local sections = {
  "ratios", "dispersion", "limits", "batch", "startup", "growth", "tenfold", "arrays", "order", "models", "patterns",
  "loading", "python", "fits", "search", "series", "analysis", "sampling", "atoms", "dock", "bloch",
}

local processor = common.run "sed -n 's/^model name[^:]*: //p' /proc/cpuinfo":match "[^\n]*"
print(("halo %s on %s; the host is %s, %s cores"):format(halo.version, halo.device(), processor,
  common.run "nproc":match "%d+"))
for _, name in ipairs(#arg > 0 and arg or sections) do
  print()
  require(name)
  io.flush()
end
