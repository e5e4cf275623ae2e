-- halo fit FILE... MODEL [NAME=SPEC...]: one fit, a simultaneous fit, or a series.
local check = require "halo.util.check"
local halo = require "halo"
local output = require "halo.commands.output"
local fit_spec = require "halo.commands.fit_spec"
local words = require "halo.commands.fit_words"

---@param spec halo.FitSpec
---@param args table
---@return halo.Outcome
local function fit_once(spec, args)
  local fit, sets = halo.fit(spec), {}
  for k, part in ipairs(spec.parts or { spec }) do sets[k] = part.data end
  local json, text = fit:totable(), output.text(fit, sets)
  local posterior = args.sample and not fit.interrupted and fit:sample { seed = args.seed }
  if posterior then json.posterior, text = posterior:totable(), text .. "\n\n" .. output.text(posterior, { fit }) end
  return {
    json = json, text = function() return text end, plot = fit,
    status = fit.converged and (not posterior or posterior.converged) and 0 or 1,
    save = function()
      local options = { overwrite = args.force }
      for _, path in ipairs(args.save) do fit:save(path, options) end
      if posterior and args.draws then posterior:save(args.draws, options) end
      if posterior and args.corner then halo.plot(posterior, { file = args.corner, overwrite = args.force }) end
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
  own.overwrite, own.columns, own.wavelength = args.force, args.columns, args.wavelength
  own.meta = args.meta[1] and require "halo.commands.settings".collect(args.meta)
  local series = halo.fit_all(own)
  local text, status = output.text(series), 0
  for _, row in ipairs(series.rows) do status = row.converged and not row.error and status or 1 end
  return {
    json = series:totable(), status = status,
    plot = args.trend and function() return series:trend(args.trend:match "^[^:]*", args.trend:match ":(.*)") end
    or series,
    text = function() return args.table and text or (require "halo.fit.series.columns".csv(series):gsub("\n$", "")) end,
    save = args.table and function()
      series:save(args.table, { overwrite = args.force })
      if not args.checkpoint then os.remove(own.checkpoint) end
    end,
  }
end

---@type halo.Command
return {
  summary = "Fit a model to measured curves: one, several at once, or each of a series. "
    .. "The exit status is 1 if a fit does not converge.",
  computes = true,
  curves = true,
  starts_small = true,
  declare = words.declare,
  check = words.sort_out,
  saves = words.saves,
  run = function(args)
    local spec = fit_spec.of(args)
    return (args.series and fit_series or fit_once)(spec, args)
  end,
}
