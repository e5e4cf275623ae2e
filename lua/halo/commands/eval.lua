-- halo eval MODEL [NAME=VALUE...]
local halo = require "halo"
local output = require "halo.commands.output"
local settings = require "halo.commands.settings"

local COLUMNS = { "q", "qx", "qy", "I", "dq", "slit_length", "slit_width" }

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
---@return string
local function columns(result)
  local headings, lists, row = {}, {}, {}
  for _, name in ipairs(COLUMNS) do
    lists[#lists + 1] = result[name]
    headings[#headings + 1] = result[name] and name .. (name == "I" and " (1/cm)" or " (1/Ang)")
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

---@type halo.Command
return {
  summary = "Compute a curve or a 2D pattern.",
  computes = true,
  starts_small = true,
  declare = function(parser)
    parser:argument("model", "A name, a plug-in's .lua file, such models joined by +, * and @, or a saved .json file.")
    settings.declare_model(parser)
    parser:option("--save", "Also save the model with its values, in a .json file."):argname "<file>"
      :convert(output.json)
    parser:argument("settings", "NAME=VALUE, as radius=60 radius_pd=0.1."):args("*"):convert(settings.fixed)
    parser:option("--q", "log:QMIN:QMAX:N, linear:QMIN:QMAX:N, square:QMAX:N or Q,Q,... in 1/Ang.", "log:0.001:0.5:200")
      :convert(parse_grid)
    parser:option("--dq", "Pinhole resolution: one standard deviation, in 1/Ang."):convert(tonumber)
    parser:option("--slit-length", "Slit resolution: the half length, in 1/Ang."):convert(tonumber)
    parser:option("--slit-width", "Slit resolution: the half width, in 1/Ang."):convert(tonumber)
  end,
  saves = function() return "a model" end,
  run = function(args)
    local model, pars, options = settings.open_model(args)
    for name, value in pairs((settings.collect(args.settings))) do pars[name] = value end
    for name, value in pairs(settings.curve_options(args)) do options[name] = value end
    local grid = args.q { dq = args.dq, slit_length = args.slit_length, slit_width = args.slit_width }
    local I = model:eval(grid, pars, options)
    ---@type table<string, any>
    local result = { model = model.name, device = model.device.name, precision = model.precision }
    for _, name in ipairs(COLUMNS) do
      local values = name == "I" and I or grid[name]
      result[name] = values and values:totable()
    end
    return {
      json = result, text = function() return columns(result) end, plot = { grid, I }, title = model.name,
      save = args.save and function()
        ---@cast options halo.ModelSaveOptions
        options.overwrite = args.force
        model:save(args.save, pars, options)
      end,
    }
  end,
}
