-- halo devices [--check]
local core = require "halo.core"
local report = require "halo.util.report"

---@return halo.Outcome
local function list()
  local listed, rows = {}, { { "", "name", "kind", "units", "memory", "f64", "platform" } }
  for k, dev in ipairs(core.devices()) do
    listed[k] = {
      index = k, name = dev.name, kind = dev.kind, compute_units = dev.compute_units, memory = dev.memory,
      f64 = dev:supports "f64", platform = dev.platform,
    }
    rows[k + 1] = {
      tostring(k), dev.name, dev.kind, tostring(dev.compute_units), ("%.1f GB"):format(dev.memory / 1e9),
      listed[k].f64 and "yes" or "no", dev.platform,
    }
  end
  return { json = listed, text = function() return report.table(rows, "rllrrll") end }
end

---@param probe halo.Probe
---@param device halo.Device
---@return {name: string, verdict: "right"|"WRONG"|"FAILS"|"skipped", error?: number, why?: string}
local function try(probe, device)
  if not probe.suits(device) then return { name = probe.name, verdict = "skipped" } end
  local worst = 0
  local ran, why = pcall(probe.run, device, function(got, want)
    local off = math.abs(got - want) / math.max(math.abs(want), probe.floor or 0)
    worst = off == off and math.max(worst, off) or math.huge
  end)
  if not ran then return { name = probe.name, verdict = "FAILS", why = tostring(why) } end
  return { name = probe.name, verdict = worst <= probe.tolerance and "right" or "WRONG", error = worst }
end

---@param device halo.Device
---@return halo.Outcome
local function check(device)
  local results, rows, faults = {}, {}, 0
  for k, probe in ipairs(require "halo.commands.probes") do
    local result = try(probe, device)
    results[k], faults = result, faults + ((result.verdict == "WRONG" or result.verdict == "FAILS") and 1 or 0)
    rows[k] = { result.name, result.verdict, result.error and ("to %.0e"):format(result.error) or result.why or "" }
  end
  local verdict = faults == 0 and "It gives the known values."
    or ("%d of these went wrong. Use another device, or a newer driver."):format(faults)
  return {
    json = { device = device.name, platform = device.platform, passed = faults == 0, checks = results },
    text = function() return ("%s\n%s\n%s"):format(device, report.table(rows, "lll"), verdict) end,
    status = faults == 0 and 0 or 1,
  }
end

---@type halo.Command
return {
  summary = "List the devices, the fastest first, or hold one to known values.",
  declare = function(parser)
    parser:flag("--check", "Test a device and its driver. The exit status is 1 if it fails.")
    parser:option("--device", "For --check. Default: $HALO_DEVICE, or the first that is listed.")
  end,
  check = function(args) return args.device and not args.check and "--device is for --check" or nil end,
  run = function(args)
    if not args.check then return list() end
    return check(core.device(args.device or (os.getenv "HALO_DEVICE" or "") == "" and 1 or nil))
  end,
}
