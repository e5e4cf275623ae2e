-- halo eval MODEL [NAME=VALUE...]
local halo = require "halo"
local settings = require "halo.commands.settings"

---@param text string
---@return (fun(widths: halo.Widths): halo.Grid)?
---@return string?
local function parse_grid(text)
  local kind, rest = text:match "^(%a+):(.*)$"
  local parts, numbers = settings.split(rest or text, kind and ":" or ","), {}
  for _, part in ipairs(parts) do numbers[#numbers + 1] = tonumber(part) end
  if #numbers ~= #parts or (kind and #numbers ~= ({ log = 3, linear = 3, square = 2 })[kind]) then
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
---@return string
local function columns(result)
  local lines = { result.q and "# q (1/Ang)      I (1/cm)" or "# qx (1/Ang)     qy (1/Ang)       I (1/cm)" }
  for k, value in ipairs(result.I) do
    lines[k + 1] = result.q and ("%-16.10g %.10g"):format(result.q[k], value)
      or ("%-16.10g %-16.10g %.10g"):format(result.qx[k], result.qy[k], value)
  end
  return table.concat(lines, "\n")
end

---@type halo.Command
return {
  summary = "Compute a curve or a 2D pattern.",
  computes = true,
  declare = function(parser)
    parser:argument("model", "A name, a plug-in's .lua file, such models joined by +, * and @, or a saved .json file.")
    settings.declare_model(parser)
    parser:option("--save", "Also save the model with its values, in a .json file."):argname "<file>"
    parser:argument("settings", "NAME=VALUE, as radius=60 radius_pd=0.1."):args("*"):convert(settings.fixed)
    parser:option("--q", "log:QMIN:QMAX:N, linear:QMIN:QMAX:N, square:QMAX:N or Q,Q,... in 1/Ang.", "log:0.001:0.5:200")
      :convert(parse_grid)
    parser:option("--dq", "Pinhole resolution: one standard deviation, in 1/Ang."):convert(tonumber)
    parser:option("--slit-length", "Slit resolution: the half length, in 1/Ang."):convert(tonumber)
    parser:option("--slit-width", "Slit resolution: the half width, in 1/Ang."):convert(tonumber)
  end,
  run = function(args)
    local model, pars, options = settings.open_model(args)
    for name, value in pairs((settings.collect(args.settings))) do pars[name] = value end
    for name, value in pairs(settings.curve_options(args)) do options[name] = value end
    local grid = args.q { dq = args.dq, slit_length = args.slit_length, slit_width = args.slit_width }
    local I = model:eval(grid, pars, options)
    local result = { I = I:totable(), model = model.name }
    result.device, result.precision = model.device.name, model.precision
    for _, axis in ipairs { "q", "qx", "qy" } do result[axis] = grid[axis] and grid[axis]:totable() end
    return {
      json = result, text = function() return columns(result) end, plot = { grid, I }, title = model.name,
      save = args.save and function() model:save(args.save, pars, options) end,
    }
  end,
}
