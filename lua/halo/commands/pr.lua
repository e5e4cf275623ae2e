-- halo pr FILE...
local curves = require "halo.commands.curves"
local halo = require "halo"
local settings = require "halo.commands.settings"

---@type halo.Command
return {
  summary = "Find the pair distribution p(r) of a curve. Several give a table.",
  draws = true,
  declare = function(parser)
    parser:argument("files", "Data files, where FILE#2 is a file's second data set."):args "+"
    settings.numeric(parser, "--dmax", "Hold the largest distance at this, in Ang.")
    parser:option("--save", "Save it all as .json, or p(r) as .txt or .csv."):argname "<file>"
    curves.declare(parser)
  end,
  saves = function() return "an analysis" end,
  run = function(args)
    local options = curves.options(args) --[[@as halo.PairOptions]]
    options.dmax = args.dmax
    return curves.run(args, function(data) return halo.pair_distribution(data, options) end)
  end,
}
