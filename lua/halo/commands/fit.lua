-- halo fit FILE MODEL [NAME=SPEC...]
local halo = require "halo"
local settings = require "halo.commands.settings"

---@param file string a path, perhaps with #N for its Nth data set
---@param q_unit? string
---@return halo.Data
local function load_data(file, q_unit)
  local path, number = file:match "^(.+)#(%d+)$"
  local as_named <close> = io.open(file)
  if as_named or not path then path, number = file, "1" end
  return halo.load(path, { dataset = math.tointeger(tonumber(number)), q_unit = q_unit })
end

---@type halo.Command
return {
  summary = "Fit a model to a measured curve. The exit status is 1 if the fit does not converge.",
  computes = true,
  declare = function(parser)
    parser:argument("file", "Columns of q, I, dI and dq.")
    settings.declare_model(parser)
    parser:argument("settings", "NAME=VALUE is fixed; NAME=START:MIN:MAX and NAME=START: are free.")
      :args("*"):convert(settings.fixed_or_free)
    parser:option("--qmin", "The least q to fit, in 1/Ang."):convert(tonumber)
    parser:option("--qmax", "The greatest q to fit, in 1/Ang."):convert(tonumber)
    parser:option("--q-unit", "The unit of q in the file, as 1/nm. Default: 1/Ang.")
    parser:option("--errors", "Take dI as this share of I, in place of the file's."):convert(tonumber)
    parser:mutex(
      parser:option("--dq-over-q", "Take a pinhole of this share of q, in place of the file's."):convert(tonumber),
      parser:flag("--no-resolution", "Ignore the file's resolution."))
    parser:option("--max-steps", "Default: 200."):convert(tonumber)
  end,
  run = function(args)
    local model, fixed, free, options = settings.open_model(args)
    local spec = {
      data = load_data(args.file, args.q_unit), model = model, qmin = args.qmin, qmax = args.qmax,
      fixed = fixed, free = free, max_steps = args.max_steps,
      errors = args.errors and { relative = args.errors },
      resolution = args.dq_over_q and { dq_over_q = args.dq_over_q },
    }
    for name, value in pairs(options) do spec[name] = value end
    if args.no_resolution then spec.resolution = false end
    local fit = halo.fit(spec)
    if args.save then model:save(args.save, fit.pars, options) end
    local result = { model = fit.model.name, device = fit.model.device.name, precision = fit.model.precision }
    for key in ("names best sigma covariance correlation pars chi2 chi2_reduced n converged warnings"):gmatch "%S+" do
      result[key] = fit[key]
    end
    for _, warning in ipairs(fit.warnings) do warn(warning) end
    fit.warnings = {} -- they have gone to standard error
    return { json = result, text = function() return tostring(fit) end, status = fit.converged and 0 or 1, plot = fit }
  end,
}
