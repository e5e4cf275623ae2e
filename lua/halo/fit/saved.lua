-- A fit as a JSON file, from which it can be run again. tests/reference/saved_fit_2.json is a sample.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local document = require "halo.util.document"
local files = require "halo.data.load"
local reading = require "halo.data.reading"
local result = require "halo.fit.result"
local sasview = require "halo.fit.sasview"
local saved_model = require "halo.model.saved"
local shelves = require "halo.model.shelf"

local saved = {}

---@class halo.LoadFitOptions: halo.ModelOptions
---@field page? integer|string one page of a SasView project, by its number or name

local FORMAT = "halo fit"
local FIELDS = {
  converged = "boolean", interrupted = "boolean", chi2 = "number", chi2_reduced = "number", chi2_priors = "number",
  n = "number", steps = "number", evaluations = "number", warnings = "table", method = "string", seed = "number",
  others = "table", values = "table", covariance = "table", parts = "table",
}
local VALUE = {
  name = "string", best = "number", sigma = "number|boolean", start = "number", min = "number", max = "number",
  prior = "table", variable = "boolean",
}
local SELECTION = { qmin = "number", qmax = "number", errors = "table", resolution = "table|boolean", sector = "table" }
local PART = { name = "string", weight = "number", data = "table", rows = "table", chi2 = "number", n = "number",
  shares = "table", tied = "table", derived = "table", model = "table" }
local SOURCE = reading.with { file = "string", dataset = "number", title = "string", checksum = "string" }

---@param value any
---@return any
local function finite(value) return (type(value) ~= "number" or value - value == 0) and value or nil end

local unless_empty = document.unless_empty

---That of the file; for data from memory, that of their points and values as doubles.
---@param data halo.Data
---@return string
local function checksum_of(data)
  if data.checksum then return data.checksum end
  local sum = 0
  for name in ("q qx qy xi I dI"):gmatch "%S+" do
    if data[name] then sum = core.crc32(data[name]:tobytes(), sum) end
  end
  return ("values:%08x"):format(sum)
end

---@param part halo.fit.Part
---@param found halo.FitValues
---@param pars table<string, any>
---@param unknowns halo.fit.Unknown[]
---@return table
local function describe_part(part, found, pars, unknowns)
  local data, spec, rows, tied, derived, shares = part.data, part.spec, {}, {}, {}, {}
  for _, name in ipairs(part.name and found.names or {}) do
    shares[#shares + 1] = unknowns[part.unknown_of[name]].name == name and name or nil
  end
  for name in pairs(SELECTION) do rows[name] = finite(spec[name]) end
  if spec.resolution == false then rows.resolution = false end
  for _, name in ipairs(found.tied) do
    tied[name] = { formula = part.formulas[name], sigma = found.sigma[name] }
  end
  for name, value in pairs(found.derived) do
    derived[name] = { formula = part.formulas[name], value = value, sigma = found.sigma[name] }
  end
  return {
    name = part.name, weight = spec.weight, chi2 = found.chi2, n = found.n, rows = unless_empty(rows),
    data = {
      file = data.file, dataset = data.dataset, q_unit = data.q_unit, title = data.title, checksum = checksum_of(data),
      columns = data.columns, wavelength = data.wavelength,
    },
    shares = unless_empty(shares), tied = unless_empty(tied), derived = unless_empty(derived),
    model = saved_model.describe(part.model, pars,
      { cutoff = spec.cutoff, multiple_scattering = spec.multiple_scattering }),
  }
end

---@param fit halo.Fit
---@param path string
function saved.save(fit, path)
  local origin, file = result.origin(fit), { values = {}, covariance = {}, parts = {} }
  local prepared, best, covariance = origin.prepared, origin.solution.best, origin.solution.covariance
  for name in ("converged interrupted chi2 chi2_reduced chi2_priors n steps evaluations seed"):gmatch "%S+" do
    file[name] = fit[name]
  end
  file.warnings, file.method = unless_empty(fit.warnings), prepared.spec.method or "lm"
  file.others = unless_empty(fit.others)
  for j, u in ipairs(prepared.unknowns) do
    file.covariance[j] = table.move(covariance, (j - 1) * #best + 1, j * #best, 1, {})
    file.values[j] = {
      name = u.name, best = best[j], sigma = math.sqrt(file.covariance[j][j]), start = u.start, min = finite(u.min),
      max = finite(u.max), prior = u.prior, variable = u.variable or nil,
    }
  end
  for k, part in ipairs(prepared.parts) do
    file.parts[k] = describe_part(part, fit.parts and fit.parts[k] or fit, origin.pars[k], prepared.unknowns)
  end
  document.write(path, document.new(FORMAT, file))
end

---@param list any
---@param what string
---@param types table<string, string>
---@return table[]
local function checked_list(list, what, types)
  if type(list) ~= "table" or not list[1] then core.expected(list, what, "a list") end
  for k, item in ipairs(list) do check.options(item, types, ("%s[%d]"):format(what, k)) end
  return list
end

---@param name string
---@return function
local function lost_tie(name)
  return function()
    check.fail("the tie of %s was a Lua function, which a file cannot keep; expected it again, or a formula", name)
  end
end

---The names that are free or tied in a part.
---@param stored table
---@param values table[]
---@return table<string, any>
local function varied_in(stored, values)
  local varied = check.copy(stored.tied or {})
  for _, name in ipairs(stored.shares or {}) do varied[name] = true end
  for _, value in ipairs(values) do
    local owner, own = (value.name or ""):match "^(.*)%.([^.]*)$"
    if owner == stored.name then varied[own or value.name or ""] = true end
  end
  return varied
end

---Parts with the same model share it.
---@param stored table
---@param values table[]
---@param options halo.ModelOptions
---@param models table<string, halo.Model>
---@return halo.FitPart
local function open_part(stored, values, options, models)
  local bare = check.copy(stored.model or core.expected(nil, "a part's model", "a saved model"))
  bare.parameters, bare.evaluation = {}, nil
  local key = document.json(bare)
  local model, pars, evaluation = saved_model.open(stored.model, options, models[key], varied_in(stored, values))
  local part = check.copy(check.options(stored.rows, SELECTION, "rows"))
  models[key], part.model, part.fixed = model, model, check.copy(pars)
  part.name, part.weight = stored.name, stored.weight
  part.cutoff, part.multiple_scattering = evaluation.cutoff, evaluation.multiple_scattering
  part.free, part.variables, part.tied = {}, {}, {}
  for name, tie in pairs(stored.tied or {}) do
    check.options(tie, { formula = "string", sigma = "number|boolean" }, name)
    part.tied[name] = tie.formula or lost_tie(name)
  end
  for name, rule in pairs(stored.derived or {}) do -- a function is not kept, but nothing depends on it
    part.derived = part.derived or {}
    part.derived[name] = check.options(rule, { formula = "string", value = "number|boolean",
      sigma = "number|boolean" }, name).formula
  end
  check.options(stored.data or core.expected(nil, "a part's data", "its file or title"), SOURCE, "data")
  return part
end

---@param file table
---@param options halo.ModelOptions
---@return halo.FitSpec
local function open(file, options)
  document.check(file, FORMAT, FIELDS)
  local parts, by_name, models, values = {}, {}, {}, checked_list(file.values, "values", VALUE)
  for k, stored in ipairs(checked_list(file.parts, "parts", PART)) do
    parts[k] = open_part(stored, values, options, models)
    by_name[stored.name or ""] = parts[k]
  end
  local spec = (parts[1].name or parts[2]) and { parts = parts, free = {}, variables = {} } or parts[1]
  for _, value in ipairs(values) do
    local name = value.name or core.expected(nil, "a value's name", "a string")
    local owner, own = name:match "^(.*)%.([^.]*)$"
    local level = spec.parts and by_name[owner] or spec
    own = level == spec and name or own
    level[value.variable and "variables" or "free"][own] =
      { start = value.best, min = value.min, max = value.max, prior = value.prior }
  end
  spec.method, spec.seed = file.method, file.seed
  for k, part in ipairs(spec.parts or {}) do -- a value of its own would overrule the shared one
    for _, name in ipairs(file.parts[k].shares or {}) do part.fixed[name] = nil end
  end
  return spec
end

---The table of `halo.fit`. Only SasView's pages give it data.
---@param given string a path, perhaps with #N for a page
---@param options halo.ModelOptions
---@param page? integer|string
---@param own? halo.Reading for a page's data
---@return halo.FitSpec
---@return table? # the contents of a saved fit
---@return (fun(data?: halo.Data): halo.FitResolution|boolean?)? # SasView's resolution, if it depends on the data
function saved.read(given, options, page, own)
  local path, number = files.split(given)
  local text = shelves.read(path)
  if sasview.recognises(text) then
    local spec, resolution = sasview.read(text, path, options, page or number, own)
    return spec, nil, resolution
  end
  if not text:find "^%s*{" then
    check.fail("%s is neither a saved fit nor SasView's; expected JSON, its parameters, a page or a project", path)
  end
  if page or number then check.fail("%s is a saved fit; expected no page", path) end
  local file = core.parse_json(text, path)
  return blame.within(path .. ": ", open, file, options), file
end

---How a part of a saved fit read its data. Version 1 took q in 1/Å wherever a file gave no unit.
---@param file table
---@param k integer
---@return halo.Reading
function saved.reading(file, k)
  local options = reading.of(file.parts[k].data) --[[@as table]]
  options.implies_angstrom = file.version == 1 or nil
  return options
end

---Looks where the path leads from here, and from the saved fit's folder, and beside the saved fit.
---@param source table
---@param options halo.Reading
---@param path string of the saved fit
---@return halo.Data?
local function find_data(source, options, path)
  local file, folder, changed = source.file, path:match "^.*/" or "", nil
  for _, candidate in ipairs(file and { file, folder .. file, folder .. file:gsub("^.*/", "") } or {}) do
    local data = core.file_stamp(candidate) and files.announce(files.one(candidate, source.dataset, options))
    if data and data.checksum == source.checksum then return data end
    changed = changed or data
  end
  if changed then warn(("%s has changed since %s was saved."):format(changed.file, path)) end
  return changed
end

---Gives each part the data that it was fitted to, where they can be found.
---@param spec halo.FitSpec
---@param file table
---@param path string
---@return string? # the name of data that cannot
function saved.add_data(spec, file, path)
  local missing
  for k, part in ipairs(spec.parts or { spec }) do
    local source = file.parts[k].data
    part.data = find_data(source, saved.reading(file, k), path)
    missing = missing or not part.data and (source.file or ("%q, from memory"):format(source.title or "")) or nil
  end
  return missing
end

---@param path string
---@param options? halo.LoadFitOptions
---@return halo.FitSpec
---@return table?
function saved.load(path, options)
  local page = check.is_table(options) and options and options.page or nil
  if page then
    options = check.copy(options --[[@as table]])
    options.page = nil
  end
  local spec, file, resolution = saved.read(path, saved_model.overrides(options), page)
  if resolution then spec.resolution = resolution() end
  local missing = file and saved.add_data(spec, file, path)
  if missing then warn(("The data of %s are not to be found (%s); set data."):format(path, missing)) end
  return spec, file
end

return saved
