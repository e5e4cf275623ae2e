-- halo refine FOLDER
local halo = require "halo"
local results = require "halo.bloch.result"
local settings = require "halo.commands.settings"

---FIRST:LAST:COUNT, or numbers with commas between.
---@param text string
---@return number[]?
---@return string?
local function scan(text)
  local wrong = ("--scan is %q; expected FIRST:LAST:COUNT, or numbers with commas between"):format(text)
  local spaced, list = text:find ":", {}
  for k, part in ipairs(settings.split(text, spaced and ":" or ",")) do
    list[k] = tonumber(part)
    if not list[k] then return nil, wrong end
  end
  if not spaced then return list end
  local first, last, count = list[1], list[2], #list == 3 and math.tointeger(list[3])
  if not count or count < 2 or count > 1000 then return nil, wrong end
  list = {}
  for k = 1, count do list[k] = first + (last - first) * (k - 1) / (count - 1) end
  return list
end

---@param args table
---@return halo.RefineOptions
local function spec_of(args)
  local options = { ug = args.ug, kV = args.kV, device = args.device, precision = args.precision }
  local pattern = halo.bloch.load(args.folder, options)
  for _, warning in ipairs(pattern.warnings) do warn(warning) end
  local spec = { pattern = pattern, start = args.continue, fixed = args.fix[1] and {} }
  local names = "t thickness scale offset scan t_per_tilt constraint ridge kinematic friedel zigmoid incident "
      .. "calibration corrections max_steps"
  for name in names:gmatch "%S+" do spec[name] = args[name] end
  spec.ug = args.from_ug and (pattern.ug or error("the folder has no structure factors; expected --ug FILE", 0)) or nil
  local defaults = { ug = pattern.ug, t = pattern.t, scale = 1, offset = 0 }
  for _, name in ipairs(args.fix) do
    local given = name == "t" and args.thickness and "thickness" or name
    spec.fixed[given] = spec[given] or defaults[name]
    if not spec.fixed[given] then error(("--fix %s has no value; expected --%s too"):format(name, name), 0) end
  end
  for name in pairs(spec.fixed or {}) do spec[name] = nil end
  return spec
end

---@type halo.Command
return {
  summary = "Refine structure factors and thickness from a LARBED pattern. "
      .. "The exit status is 1 if that does not converge.",
  computes = true,
  declare = function(parser)
    parser:argument("folder", "Ar_k.txt, Diag_k.txt and Intensities_k.txt for each tilt k from 0.")
    parser:option("--kV", "The voltage, for thicknesses in Ang and tilts in mrad."):convert(tonumber)
    parser:mutex(
      parser:option("--t", "The starting pi * wavelength * thickness, in Ang^2. Default: 10."):convert(tonumber),
      parser:option("--thickness", "The same as a thickness in Ang."):convert(tonumber),
      parser:option("--scan", "Several starting t, as 8,12,16 or FIRST:LAST:COUNT."):convert(scan))
    parser:option("--scale", "The starting scale. Default: 1."):convert(tonumber)
    parser:option("--offset", "The starting background. Default: 0."):convert(tonumber)
    parser:option("--ug", "A file of structure factors, in place of the folder's."):argname "<file>"
    parser:flag("--from-ug", "Start from those structure factors, not from the kinematic ones.")
    parser:option("--fix", "Hold this as it is given. It may be repeated.")
      :choices { "ug", "t", "scale", "offset" }:count "*"
    parser:option("--constraint", "On u(g) and u(-g). Default: hermitian."):choices { "none", "hermitian", "real" }
    parser:option("--ridge", "Add this times the sum of |u|^2."):convert(tonumber)
    parser:option("--kinematic", "Add this times the sum of (|u| - kinematic |u|)^2."):convert(tonumber)
    parser:option("--friedel", "Add this times the sum of |u(g) - conj u(-g)|^2."):convert(tonumber)
    parser:option("--zigmoid", "Divide each weight by 1 + exp(4 pi c I)."):argname "<c>":convert(tonumber)
    parser:option("--incident", "The incident beam, from 1. Default: 1."):convert(tonumber)
    parser:flag("--t-per-tilt", "Refine a thickness for each tilt.")
    parser:flag("--calibration", "Refine the gains, offsets and rotation of the tilts.")
    parser:flag("--corrections", "Refine a correction to each tilt.")
    parser:option("--max-steps", "From each start. Default: 1000."):convert(tonumber)
    parser:option("--save", "Also save the result, in a .json file."):argname "<file>"
    parser:option("--continue", "Start from a saved result, with its settings."):argname "<file>"
    parser:flag("--rocking", "Have --plot draw rocking curves, not discs.")
  end,
  run = function(args)
    local result = halo.bloch.refine(spec_of(args))
    local json, warnings = results.plain(result), result.warnings
    json.warnings, json.device, json.precision = warnings, result.pattern.device.name, result.pattern.precision
    local saved, why = true, nil
    if args.save then saved, why = pcall(result.save, result, args.save) end
    if not saved then warn(tostring(why)) end -- the result is still printed
    for _, warning in ipairs(warnings) do warn(warning) end
    result.warnings = {} -- they have gone to standard error
    return {
      json = json, text = function() return tostring(result) end, status = saved and result.converged and 0 or 1,
      plot = args.plot and args.rocking and result:rocking_curves() or result,
    }
  end,
}
