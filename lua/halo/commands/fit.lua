-- halo fit FILE... MODEL [NAME=SPEC...]: one fit, a simultaneous fit, or a series.
local check = require "halo.check"
local halo = require "halo"
local sources = require "halo.fit.sources"
local words = require "halo.commands.fit_words"

---@param file string a path, perhaps with #N for its Nth data set
---@param q_unit? string
---@return halo.Data
local function one_data_set(file, q_unit)
  local sets = sources.load(file, q_unit)
  if #sets > 1 then
    warn(("%s holds %d data sets, and the first is fitted; %s#2 is the second, and --table fits each.")
      :format(file, #sets, file))
  end
  return words.usable(sets[1])
end

---@param spec halo.FitSpec
---@param args table
local function add_data(spec, args)
  if not spec.parts then
    spec.data = one_data_set(args.files[1], args.q_unit)
    return
  end
  for k, part in ipairs(spec.parts) do part.data = args.sets[k] end
end

---@param fit halo.Fit|halo.FittedPart
---@return table
local function plain(fit)
  local result = {}
  for key in ("name weight names best tied sigma covariance correlation pars chi2 chi2_reduced chi2_priors n left_out "
    .. "converged interrupted warnings"):gmatch "%S+" do
    result[key] = fit[key]
  end
  for k, part in ipairs(fit.parts or {}) do
    result.parts = result.parts or {}
    result.parts[k] = plain(part)
  end
  if fit.model then
    result.model, result.device, result.precision = fit.model.name, fit.model.device.name, fit.model.precision
  end
  return result
end

---Sends a result's warnings to standard error, and gives its text without them.
---@param result halo.Fit|halo.Posterior|halo.Series
---@return string
local function text_of(result)
  local warnings = result.warnings
  for _, warning in ipairs(warnings) do warn(warning) end
  result.warnings = {}
  local text = tostring(result)
  result.warnings = warnings
  return text
end

---@param spec halo.FitSpec
---@param args table
---@return halo.Outcome
local function fit_once(spec, args)
  if args.files[1] then add_data(spec, args) end
  local fit = halo.fit(spec)
  local json, text = plain(fit), text_of(fit)
  local posterior = args.sample and not fit.interrupted and fit:sample { seed = args.seed }
  if posterior then json.posterior, text = posterior:totable(), text .. "\n\n" .. text_of(posterior) end
  return {
    json = json, text = function() return text end, plot = fit,
    status = fit.converged and (not posterior or posterior.converged) and 0 or 1,
    save = function()
      for _, path in ipairs(args.save) do fit:save(path) end
      if posterior and args.draws then posterior:save(args.draws) end
      if posterior and args.corner then halo.plot(posterior, { file = args.corner }) end
    end,
  }
end

---With a table to write, a checkpoint stands beside it until it is complete.
---@param spec halo.FitSpec
---@param args table
---@return halo.Outcome
local function fit_series(spec, args)
  local own = check.copy(spec) --[[@as halo.SeriesSpec]]
  own.data, own.q_unit, own.chain, own.curves = args.files, args.q_unit, args.chain, args.save[1]
  own.checkpoint = args.checkpoint or args.table and args.table .. ".checkpoint"
  local series = halo.fit_all(own)
  local text, status = text_of(series), 0
  for _, row in ipairs(series.rows) do status = row.converged and not row.error and status or 1 end
  return {
    json = getmetatable(series).__json(series), plot = series, status = status,
    text = function() return args.table and text or (series:csv():gsub("\n$", "")) end,
    save = args.table and function()
      series:save(args.table)
      if not args.checkpoint then os.remove(own.checkpoint) end
    end,
  }
end

---@type halo.Command
return {
  summary = "Fit a model to measured curves: one, several at once, or each of a series. "
    .. "The exit status is 1 if a fit does not converge.",
  computes = true,
  declare = words.declare,
  check = words.sort_out,
  run = function(args)
    local spec = words.spec(args)
    return (args.series and fit_series or fit_once)(spec, args)
  end,
}
