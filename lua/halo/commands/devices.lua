-- halo devices
local core = require "halo.core"
local report = require "halo.util.report"

---@type halo.Command
return {
  summary = "List the OpenCL devices of every platform, the fastest first.",
  declare = function() end,
  run = function()
    local list, rows = {}, { { "", "name", "kind", "units", "memory", "f64", "platform" } }
    for k, dev in ipairs(core.devices()) do
      list[k] = {
        index = k, name = dev.name, kind = dev.kind, compute_units = dev.compute_units, memory = dev.memory,
        f64 = dev:supports "f64", platform = dev.platform,
      }
      rows[k + 1] = {
        tostring(k), dev.name, dev.kind, tostring(dev.compute_units), ("%.1f GB"):format(dev.memory / 1e9),
        list[k].f64 and "yes" or "no", dev.platform,
      }
    end
    return { json = list, text = function() return report.table(rows, "rllrrll") end }
  end,
}
