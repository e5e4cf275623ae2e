-- The command line of halo fit, as the table of halo.fit.
local check = require "halo.util.check"
local core = require "halo.core"
local data_list = require "halo.fit.data_list"
local document = require "halo.util.document"
local reading = require "halo.data.reading"
local settings = require "halo.commands.settings"
local words = require "halo.commands.fit_words"

local fit_spec = {}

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
  if own == "width" then check.fail("%s is SasView's name; expected %s_pd", name, owner) end
  check.fail("%s speaks of a part that the fit lacks; expected part1, part2 and so on, with --joint", name)
  return spec, name
end

---Says one thing of a name, in place of whatever a saved fit said. A range keeps the start, bounds and prior that
---were there, unless it has its own, or its bounds leave that start out.
---@param spec halo.FitSpec
---@param kind string
---@param name string
---@param value any
local function set(spec, kind, name, value)
  local level, own = level_of(spec, name)
  local is_range = kind == "free" or kind == "variables"
  for _, other in ipairs { level, table.unpack(level.parts or {}) } do
    for _, each in ipairs(KINDS) do other[each] = other[each] or {} end
    local before = is_range and (other[kind][own] or { start = other.fixed[own] }) or {}
    for field, old in pairs(before) do
      local outside = field == "start" and tonumber(old) and (old < (value.min or old) or old > (value.max or old))
      if not outside then value[field] = value[field] or old end
    end
    for _, each in ipairs(KINDS) do other[each][own] = nil end
  end
  level[kind][own] = value
end

---@param spec halo.FitSpec
---@param args table
local function take_values(spec, args)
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
  for _, word in ipairs(args.derive) do
    local level, own = level_of(spec, word.name)
    level.derived = level.derived or {}
    level.derived[own] = word.value
  end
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

---What the options say of the rows, their errors and their resolution.
---@param args table
---@return table
function fit_spec.rows(args)
  local options = { qmin = args.qmin, qmax = args.qmax, sector = args.sector, resolution = args.resolution }
  options.errors = args.errors and { relative = args.errors }
  if args.no_resolution then options.resolution = false end
  return options
end

---@param spec halo.FitSpec
---@param args table
local function take_options(spec, args)
  local options = fit_spec.rows(args)
  for name, value in pairs(settings.curve_options(args)) do options[name] = value end
  for name, value in pairs(options) do
    spec[name] = value
    for _, part in ipairs(spec.parts or {}) do part[name] = nil end
  end
  spec.method, spec.seed, spec.max_steps = args.method or spec.method or args.from and "lm" or nil, args.seed
    or spec.seed, args.max_steps
end

---@param args table
---@return halo.FitSpec
---@return table? # the contents of a saved fit
---@return function? # SasView's resolution, if it depends on the data
local function first_spec(args)
  if not args.from then
    local model, pars, options = settings.open_model(args)
    return { model = model, fixed = pars, cutoff = options.cutoff, multiple_scattering = options.multiple_scattering }
  end
  local saved = require "halo.fit.saved"
  local own = not args.files[1] and reading.of(args) or nil
  local spec, file, resolution = saved.read(args.from, settings.model_options(args), nil, own)
  if not own or (spec.parts and spec.parts[1] or spec).data then return spec, file, resolution end
  if not file then check.fail("%s names no data; expected a data file", args.from) end
  ---@cast file table
  for _, part in ipairs(file.parts) do
    for name, value in pairs(own) do part.data[name] = value end
  end
  local missing = saved.add_data(spec, file, args.from)
  if missing then check.fail("the data of %s are not to be found (%s); expected a data file", args.from, missing) end
  return spec, file
end

---The command's own options, or else those with which a saved fit read its data.
---@param args table
---@param file? table the saved fit
---@param k integer its part
---@return halo.Reading
local function reading_of(args, file, k)
  local own, before = reading.of(args), file and file.parts[k] and require "halo.fit.saved".reading(file, k) or {}
  if before.q_unit and not own.q_unit then
    warn(("q is read in %s, as it was for %s; --q-unit gives another."):format(before.q_unit, args.from))
  end
  for _, name in ipairs { "columns", "wavelength" } do
    if before[name] and not own[name] then warn(("--%s is as it was for %s."):format(name, args.from)) end
  end
  for name, value in pairs(own) do before[name] = value end
  return before
end

---The reader's warnings come at once, as they may explain why the fit fails.
---@param data halo.Data|string one of a file's data sets, or why it cannot be used
---@return halo.Data
local function usable(data)
  if type(data) == "string" then core.fail(data) end
  ---@cast data halo.Data
  for _, warning in ipairs(data.warnings) do warn(warning) end
  return data
end

---@param file string a path, perhaps with #N for its Nth data set
---@param options halo.Reading
---@return halo.Data
function fit_spec.one_data_set(file, options)
  local sets = data_list.loader()(file, options)
  if #sets > 1 then
    warn(("%s holds %d data sets, and the first is fitted; %s#2 is the second, and --table fits each.")
      :format(file, #sets, file))
  end
  return usable(sets[1])
end

---Gives each part a data set of the files; where there are no parts yet, it makes them.
---@param spec halo.FitSpec
---@param args table
---@param saved? table a saved fit
local function add_parts(spec, args, saved)
  local sets, load = {}, data_list.loader()
  for _, file in ipairs(args.files) do
    local options = reading_of(args, saved, spec.parts and #sets + 1 or 1)
    for _, data in ipairs(load(file, options)) do table.insert(sets, usable(data)) end
  end
  if spec.parts and #sets ~= #spec.parts then
    check.fail("%s has %d parts; expected as many data sets, not %d", args.from, #spec.parts, #sets)
  end
  spec.parts, spec.data = spec.parts or {}, nil
  for k, data in ipairs(sets) do
    spec.parts[k] = spec.parts[k] or {}
    spec.parts[k].data = data
  end
end

---@param spec halo.FitSpec
---@param args table
---@param saved? table a saved fit
local function add_data(spec, args, saved)
  if spec.parts and args.for_series then core.fail "a simultaneous fit cannot be the start of a series" end
  args.series = args.series and not spec.parts
  if args.series then
    local why = words.unfit_for_series(args)
    if why then core.fail(why) end
    for name, value in pairs(reading_of(args, saved, 1)) do args[name] = value end
  elseif not args.files[1] then
    if args.joint and not spec.parts then check.fail("%s has no parts; expected files for --joint", args.from) end
  elseif args.joint or spec.parts then
    add_parts(spec, args, saved)
  else
    spec.data = fit_spec.one_data_set(args.files[1], reading_of(args, saved, 1))
  end
end

---It settles `args.series` and how its files are read too.
---@param args table
---@return halo.FitSpec # with its data, unless it is for a series
function fit_spec.of(args)
  local spec, file, resolution = first_spec(args)
  add_data(spec, args, file)
  if resolution then spec.resolution = resolution(not args.series and spec.data or nil) end
  take_values(spec, args)
  for name in table.concat(args.each, ","):gmatch "[^,]+" do give_to_each(spec, name) end
  take_options(spec, args)
  for _, level in ipairs { spec, table.unpack(spec.parts or {}) } do
    level.free, level.variables = document.unless_empty(level.free), document.unless_empty(level.variables)
  end
  return spec
end

return fit_spec
