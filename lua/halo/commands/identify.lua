-- halo identify FILE [NAME=VALUE...]
local halo = require "halo"
local output = require "halo.commands.output"
local reading = require "halo.data.reading"
local settings = require "halo.commands.settings"
local fit_spec = require "halo.commands.fit_spec"
local words = require "halo.commands.fit_words"

---@type halo.Command
return {
  summary = "Fit every model that could apply to a curve, with no starts, and rank them.",
  computes = true,
  curves = true,
  starts_small = true,
  declare = function(parser)
    parser:argument("file", "A data file, where FILE#2 is its second data set.")
    parser:argument("settings", "What is known, as sld_solvent=6.36."):args "*":convert(settings.fixed)
    parser:option("--models", 'The candidates. "all" is those that are built in, the default.'):argname "<model,...>"
    parser:option("--save", "Save the first fit, as halo fit does."):argname "<file>":count "*"
    words.declare_rows(parser)
  end,
  check = function(args)
    args.files = { args.file }
    return words.sort_out_rows(args)
  end,
  saves = words.saves,
  run = function(args)
    local data, options = fit_spec.one_data_set(args.file, reading.of(args)), fit_spec.rows(args)
    options.fixed, options.models = settings.collect(args.settings), args.models and settings.split(args.models, ",")
    options.device, options.precision = args.device, args.precision
    local ranking = halo.identify(data, options)
    local json, text = ranking:totable(), output.text(ranking, { data })
    return {
      json = json, text = function() return text end, plot = ranking,
      save = function()
        for _, path in ipairs(args.save) do ranking[1]:save(path, { overwrite = args.force }) end
      end,
    }
  end,
}
