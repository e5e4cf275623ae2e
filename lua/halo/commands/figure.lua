-- The options that shape a command's picture.
local settings = require "halo.commands.settings"

local figure = {}

---@param parser any
---@param of_curves boolean it draws curves of I against q
function figure.declare(parser, of_curves)
  local options = {
    parser:option("--title", "Of the picture."):argname "<text>",
    settings.numeric(parser, "--width", "In cm."):argname "<cm>",
    settings.numeric(parser, "--height", "In cm."):argname "<cm>",
    parser:option("--font", "Default: Helvetica."):argname "<name>",
    settings.numeric(parser, "--font-size", "In points. Default: 11."):argname "<pt>",
  }
  for _, option in ipairs(of_curves and {
    parser:option("--colours", "Of the curves in turn, as red,#0072B2."):argname "<colour,...>",
    settings.numeric(parser, "--offset", "Set each curve above the last, by this factor; on a linear axis, this step."),
    parser:option("--axes", "Draw on these."):choices { "guinier", "kratky", "porod" },
    parser:flag("--components", "Also draw the members of a sum, and P and S."),
    parser:option("--residuals", "What the lower panel shows."):choices { "sigma", "relative", "difference", "none" },
  } or {}) do options[#options + 1] = option end
  parser:group("Picture", table.unpack(options))
end

---@param args table
---@return halo.PlotOptions
function figure.options(args)
  local options = { file = args.plot ~= "-" and args.plot or nil, overwrite = args.force }
  for name in ("title width height font font_size offset axes components residuals"):gmatch "%S+" do
    options[name] = args[name]
  end
  if args.residuals == "none" then options.residuals = false end
  options.colours = args.colours and settings.split(args.colours, ",")
  return options
end

return figure
