-- The command line of halo fit, as the table of halo.fit.
local check = require "halo.check"
local core = require "halo.core"
local settings = require "halo.commands.settings"
local sources = require "halo.fit.sources"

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

---@param parser any
function words.declare(parser)
  parser:usage("Usage: halo fit FILE... MODEL [NAME=SPEC...] [options]\n"
    .. "       halo fit [FILE...] --from SAVED [NAME=SPEC...] [options]")
  parser:argument("words", "Data files, where FILE#2 is a file's second data set; the model; and settings. "
    .. "NAME=VALUE is fixed; NAME=START:MIN:MAX and NAME=START: are free."):args "*"
  settings.declare_model(parser)
  parser:option("--from", "A saved fit, or SasView's copied parameters, in place of the model."):argname "<file>"
  parser:option("--save", "Save the fit as .json, or its curve as .txt, .csv, .xml or .h5. It may be repeated. "
    .. "In a series, it has a * for the name of the data."):argname "<file>":count "*"
  parser:group("Data",
    parser:option("--qmin", "The least q to fit, in 1/Ang."):convert(tonumber),
    parser:option("--qmax", "The greatest q to fit, in 1/Ang."):convert(tonumber),
    parser:option("--q-unit", "The unit of q in the file, as 1/nm."),
    parser:option("--errors", "Take dI as this share of I, in place of the file's."):convert(tonumber),
    parser:option("--dq-over-q", "Take a pinhole of this share of q, in place of the file's."):convert(tonumber),
    parser:option("--slit-length", "Take a slit of this half length, in 1/Ang."):convert(tonumber),
    parser:flag("--no-resolution", "Ignore the file's resolution."),
    parser:option("--sector", "The data are this cut through the 2D pattern, in degrees."):argname "<angle:width>"
    :convert(pair_of("angle", "width")))
  parser:group("Values",
    parser:option("--variable", "A free value for ties to use."):argname "<name=spec>":count "*":convert(named(range)),
    parser:option("--tie", "As sld_solvent=-0.56+6.92*d2o."):argname "<name=formula>":count "*"
    :convert(named(tostring)),
    parser:option("--prior", "A Gaussian prior on a free value."):argname "<name=mean:sigma>":count "*"
    :convert(named(pair_of("mean", "sigma"))))
  parser:group("Search",
    parser:option("--method", "de finds a start by differential evolution. Default: lm."):choices { "lm", "de" },
    parser:option("--max-steps", "Default: 200."):convert(tonumber),
    parser:option("--seed", "Repeats --method de and --sample."):convert(tonumber),
    parser:flag("--sample", "Go on to credible intervals, by MCMC."),
    parser:option("--corner", "Sample, and draw the corner plot."):argname "<file>":convert(settings.plot_file),
    parser:option("--draws", "Sample, and save the draws as .csv or .npy."):argname "<file>")
  parser:group("Several files",
    parser:flag("--joint", "Fit them at once. part2.NAME=SPEC is for the second alone."),
    parser:option("--each", "With --joint, the free values that each has for itself."):argname "<name,...>":count "*",
    parser:option("--table", "Without it, write the series' table here, as .csv or .json; a killed run resumes.")
    :argname "<file>",
    parser:flag("--chain", "Start each fit of a series from the last."),
    parser:option("--checkpoint", "Keep a series' rows here as they come."):argname "<file>")
end

---@param path string
---@return boolean
local function is_savable(path)
  return path:lower():find "%.json$" ~= nil or require "halo.write".format_of(path) ~= nil
end

---Tells files, model and settings apart, and refuses what does not go together before any work.
---@param args table
---@return string? # what is wrong
function words.sort_out(args)
  args.files, args.settings = {}, {}
  for _, word in ipairs(args.words) do
    local is_setting = word:find "^[%w_.]+=" and not core.file_stamp((sources.split(word)))
    local parsed, why = settings.fixed_or_free(word)
    if is_setting and not parsed then return why end
    table.insert(is_setting and args.settings or args.files, is_setting and parsed or word)
  end
  if not args.from and #args.files < 2 then return "expected at least one data file, and then a model" end
  args.model = not args.from and table.remove(args.files) or nil
  args.sample = args.sample or args.corner or args.draws
  args.for_series = args.table or args.chain or args.checkpoint
  args.series = args.for_series or #args.files > 1 and not args.joint
  for _, path in ipairs(args.save) do
    if not is_savable(path) then return ("--save is %q; expected .json, .txt, .dat, .csv, .xml or .h5"):format(path) end
  end
  return args.joint and args.for_series and "--joint makes one fit; expected no --table, --chain or --checkpoint"
    or args.series and not args.files[1] and "a series needs data files"
    or args.each[1] and not args.joint and "--each is for --joint"
    or args.no_resolution and (args.dq_over_q or args.slit_length) and "--no-resolution is given with a resolution"
    or args.draws and not (args.draws:find "%.csv$" or args.draws:find "%.npy$") and "--draws needs .csv or .npy"
    or nil
end

local KINDS = { "fixed", "free", "variables", "tied" }

---The table that a name such as "radius" or "part2.radius" speaks of, and the name within it.
---@param spec halo.FitSpec
---@param name string
---@return table
---@return string
local function level_of(spec, name)
  local owner, own = name:match "^(.*)%.([^.]*)$"
  if not owner then return spec, name end
  for k, part in ipairs(spec.parts or {}) do
    if owner == (part.name or ("part" .. k)) then return part, own end
  end
  check.fail("%s speaks of a part that the fit lacks; expected part1, part2 and so on, with --joint", name)
  return spec, name
end

---Says one thing of a name, in place of whatever a saved fit said. A value that was there becomes the start.
---@param spec halo.FitSpec
---@param kind string
---@param name string
---@param value any
local function set(spec, kind, name, value)
  local level, own = level_of(spec, name)
  for _, other in ipairs { level, table.unpack(level.parts or {}) } do
    for _, each in ipairs(KINDS) do
      local said = other[each] or {}
      if kind == "free" and not value.start then
        value.start = each == "fixed" and said[own] or each == "free" and said[own] and said[own].start or nil
      end
      said[own], other[each] = nil, said
    end
  end
  level[kind][own] = value
end

---@param spec halo.FitSpec
---@param args table
local function take_values(spec, args)
  settings.collect(args.settings) -- refuses a name that is given twice
  for _, of_a_part in ipairs { false, true } do
    for _, word in ipairs(args.settings) do
      if (word.name:find "%." ~= nil) == of_a_part then
        set(spec, word.range and "free" or "fixed", word.name, word.range or word.value)
      end
    end
  end
  for _, word in ipairs(args.variable) do
    set(spec, "variables", word.name, type(word.value) == "table" and word.value or { start = word.value })
  end
  for _, word in ipairs(args.tie) do set(spec, "tied", word.name, word.value) end
  for _, word in ipairs(args.prior) do
    local level, own = level_of(spec, word.name)
    local free = (level.free or {})[own] or (level.variables or {})[own]
    if not free then check.fail("%s has a prior, but is not free; expected %s=START: too", word.name, word.name) end
    free.prior = word.value
  end
end

---@param spec halo.FitSpec
---@param name string
local function give_to_each(spec, name)
  local kind = (spec.variables or {})[name] and "variables" or "free"
  local shared = (spec[kind] or {})[name]
  if not shared then check.fail("--each has %s, which is not free; expected %s=START: too", name, name) end
  spec[kind][name] = nil
  for _, part in ipairs(spec.parts) do
    local own = false
    for _, each in ipairs(KINDS) do own = own or (part[each] or {})[name] ~= nil end
    part[kind] = part[kind] or {}
    if not own then part[kind][name] = shared end
  end
end

---@param spec halo.FitSpec
---@param args table
local function take_options(spec, args)
  local options = settings.curve_options(args)
  options.qmin, options.qmax, options.sector = args.qmin, args.qmax, args.sector
  options.errors = args.errors and { relative = args.errors }
  options.resolution = (args.dq_over_q or args.slit_length)
    and { dq_over_q = args.dq_over_q, slit_length = args.slit_length }
  if args.no_resolution then options.resolution = false end
  for name, value in pairs(options) do
    spec[name] = value
    for _, part in ipairs(spec.parts or {}) do part[name] = nil end
  end
  spec.method, spec.seed, spec.max_steps = args.method, args.seed, args.max_steps
end

---@param args table
---@return halo.FitSpec
local function first_spec(args)
  if not args.from then
    local model, pars, options = settings.open_model(args)
    return { model = model, fixed = pars, cutoff = options.cutoff, multiple_scattering = options.multiple_scattering }
  end
  local saved = require "halo.fit.saved"
  local spec, file = saved.read(args.from, settings.model_options(args))
  if args.files[1] then return spec end
  if not file then check.fail("%s names no data; expected a data file", args.from) end
  local missing = saved.add_data(spec, file --[[@as table]], args.from)
  if missing then check.fail("the data of %s are not to be found (%s); expected a data file", args.from, missing) end
  return spec
end

---@param data halo.Data|string one of a file's data sets, or why it cannot be used
---@return halo.Data
function words.usable(data)
  if type(data) == "string" then core.fail(data) end
  return data --[[@as halo.Data]]
end

---For a simultaneous fit, it loads the files into `args.sets`.
---@param args table
---@return halo.FitSpec # with no data, unless they are those of a saved fit
function words.spec(args)
  local spec = first_spec(args)
  if spec.parts and args.for_series then core.fail "a simultaneous fit cannot be the start of a series" end
  args.series, args.sets = args.series and not spec.parts, {}
  if args.series and (args.sample or args.save[2]) then core.fail "a series takes one --save, and cannot be sampled" end
  for _, file in ipairs((args.joint or spec.parts) and args.files or {}) do
    for _, data in ipairs(sources.load(file, args.q_unit)) do table.insert(args.sets, words.usable(data)) end
  end
  if not spec.parts and args.sets[1] then
    spec.parts = {}
    for k = 1, #args.sets do spec.parts[k] = {} end
  elseif args.sets[1] and #args.sets ~= #spec.parts then
    check.fail("%s has %d parts; expected as many data sets, not %d", args.from, #spec.parts, #args.sets)
  end
  take_values(spec, args)
  for name in table.concat(args.each, ","):gmatch "[^,]+" do give_to_each(spec, name) end
  take_options(spec, args)
  return spec
end

return words
