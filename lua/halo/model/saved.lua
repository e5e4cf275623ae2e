-- A model with its settings, as a JSON file that needs no other. tests/reference/saved_model_2.json is a sample.
local blame = require "halo.util.blame"
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local core = require "halo.core"
local document = require "halo.util.document"
local guard = require "halo.util.guard"
local shelves = require "halo.model.shelf"
local settings = require "halo.model.settings"
local spell = require "halo.util.spell"

local saved = {}

local FORMAT = "halo model"
local FIELDS = {
  model = "string", members = "table", options = "table", evaluation = "table", parameters = "table", plugins = "table",
  files = "table",
}
local OPTIONS = { precision = "string", tolerance = "number", fast = "boolean" }
for name, kind in pairs(catalogue.OF_STRUCTURE) do OPTIONS[name] = kind end
local EVALUATION = { cutoff = "number", multiple_scattering = "number|table" }
local SAVING = { cutoff = "number", multiple_scattering = "number|table", progress = "function", overwrite = "boolean" }

---Every parameter, so that the file does not depend on defaults, and the settings that are given.
---@param model halo.Model
---@param pars table<string, any>
---@return table<string, any>
local function complete(model, pars)
  local values = {}
  for _, p in ipairs(model.parameters) do values[p.name] = p.default end
  for name, value in pairs(pars) do
    values[name] = type(value) == "userdata" and value:astype "f64":reshape(value.size):totable() or value
  end
  return values
end

---The options that `types` names. An infinite limit is the default, and JSON has no word for it.
---@param options table<string, any>
---@param types? table<string, string> by default, all of them
---@return table<string, any>
local function chosen(options, types)
  local kept = {}
  for name in pairs(types or options) do
    local value = options[name]
    if value ~= math.huge then kept[name] = type(value) == "table" and chosen(value) or value end
  end
  return kept
end

local unless_empty = document.unless_empty

---@param model halo.Model
---@param pars? halo.Pars
---@param options? halo.CurveOptions
---@return table
function saved.describe(model, pars, options)
  local recipe, files = catalogue.recipe(model), {}
  options = check.options(options, { cutoff = "number", multiple_scattering = "number|table", progress = "function" })
  core.check_pars(model, pars, options)
  if next(recipe.shelf.live) then
    core.fail "the model has a function on the host, which a file cannot keep; expected its physics in C"
  end
  for file, text in pairs(recipe.shelf.files) do
    files[file] = {}
    for line in (spell.text(text):gsub("\r\n?", "\n"):gsub("\n$", "") .. "\n"):gmatch "(.-)\n" do
      table.insert(files[file], line)
    end
  end
  local made = chosen(recipe.options, OPTIONS)
  made.precision, made.tolerance = model.precision, made.tolerance or 1e-6
  return document.new(FORMAT, {
    model = model.name, members = unless_empty(recipe.options.members), options = made,
    evaluation = unless_empty(chosen(options, EVALUATION)), parameters = complete(model, pars or {}),
    plugins = unless_empty(recipe.shelf.found), files = unless_empty(files),
  })
end

---@param model halo.Model
---@param path string
---@param pars? halo.Pars
---@param options? halo.ModelSaveOptions
function saved.save(model, path, pars, options)
  local rest = check.copy(check.options(options, SAVING))
  rest.overwrite = nil
  local file = saved.describe(model, pars, rest)
  guard.output(path, "a model", options and options.overwrite)
  document.write(path, file)
end

---@param file table
---@return halo.Shelf
local function shelf_of(file)
  local texts = {}
  for path, lines in pairs(file.files or {}) do
    local ok, text = pcall(table.concat, lines, "\n")
    texts[path] = ok and text .. "\n" or core.expected(lines, "the file " .. path, "a list of its lines")
  end
  for name, path in pairs(file.plugins or {}) do
    if not texts[path] then core.expected(path, "the plug-in " .. name, "the path of one of the files") end
  end
  return shelves.new(texts, file.plugins)
end

---In version 1, a width with no `_pd_n` was a sum over 35 or 80 points, and "auto" took no notice of `_pd_nsigma`.
---@param model halo.Model
---@param stored table<string, any>
---@param varied table<string, any> the names that a fit frees or ties, which may have ended at 0
---@return table<string, any>
local function from_version_1(model, stored, varied)
  local pars = check.copy(stored)
  for _, p in ipairs(model.parameters) do
    local width, count = settings.name(p.name, "width"), settings.name(p.name, "count")
    local kind = pars[settings.name(p.name, "type")]
    if not settings.disperses(p) or kind == "array" then goto next end
    if pars[count] == "auto" then
      pars[settings.name(p.name, "nsigma")] = nil
    elseif not pars[count] and (varied[width] or (pars[width] or 0) > 0) then
      pars[count] = (kind == "lognormal" or kind == "schulz") and 80 or 35
    end
    ::next::
  end
  return pars
end

---@param file any
---@param overrides halo.ModelOptions
---@param made? halo.Model of an earlier file that differs only in its values
---@param varied? table<string, any> the names that a fit frees or ties
---@return halo.Model
---@return halo.Pars
---@return halo.CurveOptions
function saved.open(file, overrides, made, varied)
  document.check(file, FORMAT, FIELDS)
  check.options(file.evaluation, EVALUATION, "evaluation")
  if not file.parameters then core.expected(nil, "parameters", "values by name") end
  local options = check.copy(check.options(file.options, OPTIONS, "options"))
  for name, value in pairs(overrides) do options[name] = value end
  for name, member in pairs(file.members or {}) do
    if type(member) ~= "string" then core.expected(member, "member " .. name, "a string") end
  end
  options.members = file.members
  local model = made or catalogue.make(file.model, options, shelf_of(file))
  core.check_pars(model, file.parameters)
  local pars = file.version == 1 and from_version_1(model, file.parameters, varied or {}) or file.parameters
  return model, pars, file.evaluation or {}
end

---@param options? halo.ModelOptions
---@return halo.ModelOptions
function saved.overrides(options)
  local types = check.copy(OPTIONS)
  types.device = "any"
  return check.options(options, types)
end

---@param text string
---@param path string
---@param options halo.ModelOptions
---@param page? integer
---@return table # what `saved.open` returns
local function read(text, path, options, page)
  local sasview = require "halo.fit.sasview"
  if sasview.recognises(text) then
    local spec = sasview.read(text, path, options, page)
    if spec.parts then check.fail("%s is a fit of %d pages; expected one, as %s#1", path, #spec.parts, path) end
    return { spec.model, spec.fixed, {} }
  end
  local file = core.parse_json(text, path)
  if type(file) == "table" and file.format == "halo fit" and type(file.parts) == "table" then
    if #file.parts ~= 1 then check.fail("%s is a fit of %d parts; expected one model", path, #file.parts) end
    file = type(file.parts[1]) == "table" and file.parts[1].model
  end
  return blame.within(path .. ": ", function() return { saved.open(file, options) } end)
end

---@param path string
---@param options? halo.ModelOptions
---@return halo.Model
---@return halo.Pars
---@return halo.CurveOptions
function saved.load(path, options)
  local file, page = require "halo.data.load".split(path)
  local opened = read(shelves.read(file), file, saved.overrides(options), page)
  return opened[1], opened[2], opened[3]
end

return saved
