-- halo refine FOLDER
local check = require "halo.util.check"
local halo = require "halo"
local output = require "halo.commands.output"
local results = require "halo.bloch.result"
local settings = require "halo.commands.settings"

---FIRST:LAST:COUNT, or numbers with commas between.
---@param text string
---@return number[]?
---@return string?
local function scan(text)
  local wrong = ("--scan is %q; expected FIRST:LAST:COUNT, or numbers with commas between"):format(text)
  local spaced, list = text:find ":", {}
  for k, segment in ipairs(settings.split(text, spaced and ":" or ",")) do
    list[k] = tonumber(segment)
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
  local kV = args.kV or args.from and results.read(args.from).kV
  local options = { ug = args.ug, kV = kV, device = args.device, precision = args.precision }
  local pattern = halo.bloch.load(args.folder, options)
  local spec = { pattern = pattern, start = args.from, fixed = args.fix[1] and {} }
  local names = "t thickness scale offset scan t_per_tilt constraint ridge kinematic friedel zigmoid incident "
      .. "calibration corrections max_steps"
  for name in names:gmatch "%S+" do spec[name] = args[name] end
  if args.ug or args.folder_ug then
    spec.ug = pattern.ug or check.fail("%s has no ug.txt; expected --ug FILE in place of --folder-ug", args.folder)
  end
  for _, name in ipairs(args.fix) do spec.fixed[name] = true end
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
      parser:option("--t", "The starting pi * wavelength * thickness, in Ang^2. Default: the folder's, or 10.")
        :convert(tonumber),
      parser:option("--thickness", "The same as a thickness in Ang."):convert(tonumber),
      parser:option("--scan", "Several starting t, as 8,12,16 or FIRST:LAST:COUNT."):convert(scan))
    parser:option("--scale", "The starting scale. Default: the folder's, or 1, or the counts of a tilt.")
      :convert(tonumber)
    parser:option("--offset", "The starting background. Default: 0."):convert(tonumber)
    parser:mutex(
      parser:option("--ug", "Start from this file's structure factors. Default: kinematic ones."):argname "<file>",
      parser:flag("--folder-ug", "Start from the folder's structure factors."))
    parser:option("--fix", "Hold this at its start; ug and t by default at the folder's. It may be repeated.")
      :choices { "ug", "t", "scale", "offset", "calibration", "corrections" }:count "*"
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
    parser:option("--save", "Also save the result, in a .json file."):argname "<file>":convert(output.json)
    parser:option("--from", "Start from a saved result, with its settings."):argname "<file>"
    parser:flag("--rocking", "Have --plot draw rocking curves, not discs.")
  end,
  check = function(args)
    if args.rocking and not args.plot then return "--rocking is a kind of plot; expected --plot FILE too" end
  end,
  saves = function() return "a refinement" end,
  run = function(args)
    local result = halo.bloch.refine(spec_of(args))
    local text = output.text(result)
    return {
      json = result:totable(), text = function() return text end, status = result.converged and 0 or 1,
      save = args.save and function() result:save(args.save, { overwrite = args.force }) end,
      plot = args.plot and args.rocking and result:rocking_curves() or result,
    }
  end,
}
