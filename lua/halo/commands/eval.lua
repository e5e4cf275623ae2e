-- halo eval MODEL [NAME=VALUE...]
local core = require "halo.core"
local halo = require "halo"
local output = require "halo.commands.output"
local settings = require "halo.commands.settings"

local COLUMNS = { "q", "qx", "qy", "I", "dq", "slit_length", "slit_width" }
local BESIDE_DATA = { "q", "qx", "qy", "xi", "I", "measured", "dI", "residual" }
local UNITS = { I = " (1/cm)", measured = " (1/cm)", dI = " (1/cm)", xi = " (Ang)", residual = "" }

---@param text string
---@return (fun(widths: halo.Widths): halo.Grid)?
---@return string?
local function parse_grid(text)
  local kind, rest = text:match "^(%a+):(.*)$"
  local segments, numbers = settings.split(rest or text, kind and ":" or ","), {}
  for _, segment in ipairs(segments) do numbers[#numbers + 1] = tonumber(segment) end
  if #numbers ~= #segments or (kind and #numbers ~= ({ log = 3, linear = 3, square = 2 })[kind]) then
    return nil, ("--q is %q; expected log:QMIN:QMAX:N, linear:QMIN:QMAX:N, square:QMAX:N or Q,Q,..."):format(text)
  end
  return function(widths)
    if not kind then
      return halo.grid { q = numbers, dq = widths.dq, slit_length = widths.slit_length, slit_width = widths.slit_width }
    end
    numbers[#numbers + 1] = widths
    return halo.grid[kind](table.unpack(numbers))
  end
end

---Columns that `halo.load` and a plotting program both read.
---@param result table
---@param names string[]
---@return string
local function columns(result, names)
  local headings, lists, row = {}, {}, {}
  for _, name in ipairs(names) do
    lists[#lists + 1] = result[name]
    headings[#headings + 1] = result[name] and name .. (result.xi and name ~= "xi" and "" or UNITS[name] or " (1/Ang)")
  end
  headings[1] = "# " .. headings[1]
  local lines = { (("%-16s "):rep(#lists - 1) .. "%s"):format(table.unpack(headings)) }
  local format = ("%-16.10g "):rep(#lists - 1) .. "%.10g"
  for k = 1, #result.I do
    for c = 1, #lists do row[c] = lists[c][k] end
    lines[k + 1] = format:format(table.unpack(row))
  end
  return table.concat(lines, "\n")
end

---The curve at the rows that a fit would use, with their errors and resolution.
---@param args table
---@param spec halo.FitSpec
---@param result table
---@return halo.Outcome
local function beside_data(args, spec, result)
  local fit_spec = require "halo.commands.fit_spec"
  spec.data, spec.qmin, spec.qmax = fit_spec.one_data_set(args.data, require "halo.data.reading".of(args)), args.qmin,
    args.qmax
  if args.dq or args.slit_length or args.slit_width then
    spec.resolution = { dq = args.dq, slit_length = args.slit_length, slit_width = args.slit_width }
  end
  local prepared = require "halo.fit.objective".prepare(spec, "halo eval")
  local data, found = prepared.parts[1].fitted, core.residuals(prepared.objective)
  if not spec.data.dI then warn "The data have no dI, so chi2 takes it as a fit would: 1 % of I." end
  local own = { I = found.curve, measured = data.I, residual = found.residuals }
  for _, name in ipairs(BESIDE_DATA) do
    result[name] = (own[name] or data[name]) and (own[name] or data[name]):totable()
  end
  result.chi2, result.n = found.chi2[1], #data
  local verdict = ("chi2 %.6g for %d points (%.4g each)"):format(result.chi2, #data, result.chi2 / #data)
  return {
    text = function() return ("# %s\n%s"):format(verdict, columns(result, BESIDE_DATA)) end, title = result.model
    .. ": " .. verdict,
    plot = { data = data, curve = found.curve, residuals = found.residuals, model = spec.model, pars = spec.fixed },
    json = result,
  }
end

---@param args table
---@param model halo.Model
---@param pars halo.Pars
---@param options halo.CurveOptions
---@param result table
---@return halo.Outcome
local function on_grid(args, model, pars, options, result)
  local grid = (args.q or parse_grid "log:0.001:0.5:200") { dq = args.dq, slit_length = args.slit_length,
    slit_width = args.slit_width }
  local I = model:eval(grid, pars, options)
  for _, name in ipairs(COLUMNS) do
    local values = name == "I" and I or grid[name]
    result[name] = values and values:totable()
  end
  return { json = result, text = function() return columns(result, COLUMNS) end, plot = { grid, I },
    title = model.name }
end

---@type halo.Command
return {
  summary = "Compute a curve or a 2D pattern, or lay one over data.",
  computes = true,
  curves = true,
  starts_small = true,
  declare = function(parser)
    parser:argument("model", "A name, a plug-in's .lua file, such models joined by +, * and @, or a saved .json file.")
    settings.declare_model(parser)
    parser:option("--save", "Also save the model with its values, in a .json file."):argname "<file>"
      :convert(output.json)
    parser:argument("settings", "NAME=VALUE, as radius=60 radius_pd=0.1."):args("*"):convert(settings.fixed)
    parser:option("--q", "log:QMIN:QMAX:N, linear:QMIN:QMAX:N, square:QMAX:N or Q,Q,... in 1/Ang. Default: "
      .. "log:0.001:0.5:200.")
      :convert(parse_grid)
    parser:option("--dq", "Pinhole resolution: one standard deviation, in 1/Ang."):convert(tonumber)
    parser:option("--slit-length", "Slit resolution: the half length, in 1/Ang."):convert(tonumber)
    parser:option("--slit-width", "Slit resolution: the half width, in 1/Ang."):convert(tonumber)
    parser:group("Data", parser:option("--data", "Lay the curve over this file's, and give chi2."):argname "<file>",
      settings.numeric(parser, "--qmin", "The least q to use of it, in 1/Ang."),
      settings.numeric(parser, "--qmax", "The greatest."), settings.declare_reading(parser))
  end,
  check = function(args)
    args.files = args.data and { args.data }
    return args.data and args.q and "--q is given with --data, which has its own"
      or not args.data and (args.qmin or args.qmax or args.q_unit or args.columns or args.wavelength)
      and "--qmin, --qmax and the options for reading are for --data" or nil
  end,
  saves = function() return "a model" end,
  run = function(args)
    local model, pars, options = settings.open_model(args)
    for name, value in pairs((settings.collect(args.settings))) do pars[name] = value end
    for name, value in pairs(settings.curve_options(args)) do options[name] = value end
    local result = { model = model.name, precision = model.precision }
    local outcome = not args.data and on_grid(args, model, pars, options, result) or beside_data(args, {
      model = model, fixed = pars, free = {}, cutoff = options.cutoff,
      multiple_scattering = options.multiple_scattering,
    }, result)
    result.device, outcome.save = model.device.name, args.save and function()
      ---@cast options halo.ModelSaveOptions
      options.overwrite = args.force
      model:save(args.save, pars, options)
    end
    return outcome
  end,
}
