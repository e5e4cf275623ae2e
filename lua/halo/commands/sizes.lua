-- halo sizes FILE... [MODEL] [NAME=VALUE...]
local core = require "halo.core"
local curves = require "halo.commands.curves"
local halo = require "halo"
local settings = require "halo.commands.settings"
local split = require "halo.fit.data_list".split

---A word that is no file is a setting if it has "=", and otherwise the model, which cannot come first.
---@param args table
---@return string?
local function sort_out(args)
  args.files, args.settings = {}, {}
  for k, word in ipairs(args.words) do
    local is_file = core.file_stamp((split(word))) and not word:find "%.lua$"
    if not is_file and word:find "=" then
      local setting, why = settings.fixed(word)
      if not setting then return why end
      table.insert(args.settings, setting)
    elseif k > 1 and not is_file and not args.model and (word:find "%.lua$" or not word:find "[./]") then
      args.model = word
    else
      table.insert(args.files, word)
    end
  end
  if not args.files[1] then return "there is no data file; expected FILE... [MODEL] [NAME=VALUE...]" end
end

---@type halo.Command
return {
  summary = "Find a distribution of sizes that is free of form. Several curves give a table.",
  computes = true,
  starts_small = true,
  declare = function(parser)
    parser:usage "Usage: halo sizes FILE... [MODEL] [NAME=VALUE...] [options]"
    parser:argument("words", "Data files; a form factor, by default sphere; and its settings, as sld=3."):args "+"
    parser:option("--parameter", "The size that is distributed. Default: the model's first.")
    settings.numeric(parser, "--min", "The least size. Default: pi/qmax.")
    settings.numeric(parser, "--max", "The greatest. Default: pi/qmin.")
    parser:option("--save", "Save it all as .json, or the bins as .txt or .csv."):argname "<file>"
    curves.declare(parser)
  end,
  check = sort_out,
  saves = function() return "an analysis" end,
  run = function(args)
    local spec = curves.options(args) --[[@as halo.SizeSpec]]
    spec.model = halo.model(args.model or "sphere",
      { device = args.device, precision = args.precision, tolerance = 1e-4 })
    spec.parameter, spec.min, spec.max, spec.fixed = args.parameter, args.min, args.max, settings.collect(args.settings)
    return curves.run(args, function(data)
      spec.data = data
      return halo.size_distribution(spec)
    end)
  end,
}
