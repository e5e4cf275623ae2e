-- The words and options of halo fit, and which of them go together.
local core = require "halo.core"
local data_list = require "halo.fit.data_list"
local document = require "halo.util.document"
local output = require "halo.commands.output"
local result = require "halo.fit.result"
local settings = require "halo.commands.settings"

local words = {}

---A converter of "A:B" to a table with those two names.
---@param first string
---@param second string
---@return fun(text: string): table?, string?
local function pair_of(first, second)
  return function(text)
    local a, b = text:match "^(.*):(.*)$"
    if tonumber(a) and tonumber(b) then return { [first] = tonumber(a), [second] = tonumber(b) } end
    return nil, ("%q is not two numbers; expected %s:%s"):format(text, first:upper(), second:upper())
  end
end

---A converter of "NAME=TEXT", whose text `convert` takes.
---@param convert fun(text: string, word: string): any, string?
---@return fun(word: string): halo.Word?, string?
local function named(convert)
  return function(word)
    local name, text = word:match "^([%w_.]+)=(.+)$"
    if not name then return nil, ("%q has no name; expected NAME=..."):format(word) end
    local value, why = convert(text, word)
    return value and { name = name, value = value }, why
  end
end

---@param text string
---@param word string
---@return halo.Range|number?
---@return string?
local function range(text, word)
  local parsed, why = settings.fixed_or_free(word)
  return parsed and (parsed.range or tonumber(text)), why or ("%q is no start or range"):format(text)
end

---@param text string
---@return (string|number)[]
local function list(text)
  local values = {}
  for k, item in ipairs(settings.split(text, ",")) do values[k] = tonumber(item) or item end
  return values
end

---The options that choose the rows, their errors and their resolution.
---@param parser any
---@param ... any more for the same group
function words.declare_rows(parser, ...)
  parser:group("Data",
    settings.numeric(parser, "--qmin", "The least q to fit, in 1/Ang."),
    settings.numeric(parser, "--qmax", "The greatest q to fit, in 1/Ang."),
    settings.numeric(parser, "--errors", "Take dI as this share of I, in place of the file's."),
    settings.numeric(parser, "--dq-over-q", "Take a pinhole of this share of q, in place of the file's."),
    settings.numeric(parser, "--dq", "Take a pinhole of this width, in 1/Ang."),
    settings.numeric(parser, "--slit-length", "Take a slit of this half length, in 1/Ang."),
    settings.numeric(parser, "--slit-width", "Take a slit of this half width, in 1/Ang."),
    parser:flag("--no-resolution", "Ignore the file's resolution."),
    table.unpack(table.move({ ... }, 1, select("#", ...), 4, { settings.declare_reading(parser) })))
end

---@param path string
---@return halo.FileKind
function words.saves(path) return path:lower():find "%.json$" and "a fit" or "a fitted curve" end

---@param args table
---@return string? # what is wrong with those options, or with --save
function words.sort_out_rows(args)
  args.resolution = document.unless_empty {
    dq_over_q = args.dq_over_q, dq = args.dq, slit_length = args.slit_length, slit_width = args.slit_width,
  }
  for _, path in ipairs(args.save) do
    if not result.can_save(path) then return ("--save is %q; expected %s"):format(path, result.EXTENSIONS) end
  end
  return args.no_resolution and args.resolution and "--no-resolution is given with a resolution" or nil
end

---@param parser any
function words.declare(parser)
  parser:usage("Usage: halo fit FILE... MODEL [NAME=SPEC...] [options]\n"
    .. "       halo fit [FILE...] --from SAVED [NAME=SPEC...] [options]")
  parser:argument("words", "Data files, where FILE#2 is a file's second data set; the model; and settings. "
    .. "NAME=VALUE is fixed; NAME=START:MIN:MAX is free, with any of the three left out. With none free, the usual "
      .. "ones are."):args "*"
  settings.declare_model(parser)
  parser:option("--from", "A saved fit, or SasView's parameters, page or project, in place of the model. "
    .. "FILE#2 is its second page."):argname "<file>"
  parser:option("--save", "Save the fit as .json, or its curve as .txt, .csv, .xml or .h5. It may be repeated. "
    .. "In a series, it has a * for the name of the data."):argname "<file>":count "*"
  words.declare_rows(parser, parser:option("--sector",
    "The data are this cut through the 2D pattern, in degrees."):argname "<angle:width>"
    :convert(pair_of("angle", "width")))
  parser:group("Values",
    parser:option("--variable", "A free value for ties to use."):argname "<name=spec>":count "*":convert(named(range)),
    parser:option("--tie", "As sld_solvent=-0.56+6.92*d2o."):argname "<name=formula>":count "*"
    :convert(named(tostring)),
    parser:option("--derive", "A value to report, as outer=radius+thickness."):argname "<name=formula>":count "*"
    :convert(named(tostring)),
    parser:option("--prior", "A Gaussian prior on a free value."):argname "<name=mean:sigma>":count "*"
    :convert(named(pair_of("mean", "sigma"))))
  parser:group("Search",
    parser:option("--method", "lm never looks beyond the start; de finds one by differential evolution.")
    :choices { "lm", "de" },
    settings.numeric(parser, "--max-steps", "Default: 200."),
    settings.numeric(parser, "--seed", "Repeats --method de and --sample."),
    parser:flag("--sample", "Go on to credible intervals, by MCMC."),
    parser:option("--corner", "Sample, and draw the corner plot."):argname "<file>":convert(output.picture),
    parser:option("--draws", "Sample, and save the draws as .csv or .npy."):argname "<file>")
  parser:group("Several files",
    parser:flag("--joint", "Fit them at once. part2.NAME=SPEC is for the second alone."),
    parser:option("--each", "With --joint, the free values that each has for itself."):argname "<name,...>":count "*",
    parser:option("--table", "Without it, write the series' table here, as .csv or .json; a killed run resumes.")
    :argname "<file>",
    parser:option("--meta", "A column of your own in a series, with a value for each file."):argname "<name=a,b,...>"
    :count "*":convert(named(list)),
    parser:option("--trend", "What --plot draws of a series, as radius:temperature."):argname "<value[:against]>",
    parser:flag("--chain", "Start each fit of a series from the last."),
    parser:option("--checkpoint", "Keep a series' rows here as they come."):argname "<file>")
end

---@param args table
---@return string? # what is wrong with them for a series
function words.unfit_for_series(args)
  return not args.files[1] and "a series needs data files"
    or args.sample and "a series cannot be sampled; expected one data file, or --joint"
    or (args.save[2] or args.save[1] and not args.save[1]:find "%*")
    and "a series takes one --save, with a * for the name of the data, as 'fits/*.txt'"
    or nil
end

---Tells files, model and settings apart, and refuses what does not go together before any work.
---@param args table
---@return string? # what is wrong
function words.sort_out(args)
  args.files, args.settings = {}, {}
  for _, word in ipairs(args.words) do
    local is_setting = word:find "^[%w_.]+=" and not core.file_stamp((data_list.split(word)))
    local parsed, why = settings.fixed_or_free(word)
    if is_setting and not parsed then return why end
    table.insert(is_setting and args.settings or args.files, is_setting and parsed or word)
  end
  local distinct, why = core.try(settings.collect, args.settings)
  if not distinct then return why end
  if not args.from and #args.files < 2 then
    return "expected at least one data file, and then a model; `halo identify FILE` suggests one"
  end
  args.model = not args.from and table.remove(args.files) or nil
  args.sample = args.sample or args.corner or args.draws
  args.for_series = args.table or args.chain or args.checkpoint or args.trend or args.meta[1]
  args.series = args.for_series or (#args.files > 1 or (args.save[1] or ""):find "%*") and not args.joint
  return words.sort_out_rows(args) or args.joint and args.for_series
    and "--joint makes one fit; expected no --table, --chain, --checkpoint, --meta or --trend"
    or args.trend and not args.plot and "--trend says what to draw; expected --plot too"
    or (args.for_series or args.series and not args.from) and words.unfit_for_series(args) -- --from may have parts
    or args.each[1] and not args.joint and "--each is for --joint"
    or args.from and args.member[1] and "--member is given with --from, which has its own model"
    or args.draws and not (args.draws:lower():find "%.csv$" or args.draws:lower():find "%.npy$")
    and "--draws needs .csv or .npy"
    or nil
end

return words
