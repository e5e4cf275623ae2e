-- A model with its settings, as a JSON file that needs no other. tests/reference/saved_model.json is a sample.
local blame = require "halo.blame"
local catalogue = require "halo.catalogue"
local check = require "halo.check"
local core = require "halo.core"
local shelves = require "halo.shelf"
local spell = require "halo.spell"

local saved = {}

local FORMAT, VERSION = "halo model", 1
local FIELDS = {
  format = "string", version = "number", written_by = "string", model = "string", members = "table", options = "table",
  evaluation = "table", parameters = "table", plugins = "table", files = "table",
}
local ORDER = {
  "format", "version", "written_by", "model", "members", "options", "evaluation", "parameters", "plugins", "files",
}
local OPTIONS = { precision = "string", tolerance = "number", fast = "boolean" }
local EVALUATION = { cutoff = "number", multiple_scattering = "number|table" }
local SUFFIXES = { "", "_pd", "_pd_type", "_pd_n", "_pd_nsigma", "_pd_values", "_pd_weights" }

---Every parameter, so that the file does not depend on defaults, and the settings that are given.
---@param model halo.Model
---@param pars table<string, any>
---@return table<string, any>
local function complete(model, pars)
  local values, order = {}, {}
  for _, p in ipairs(model.parameters) do
    values[p.name] = p.default
    for _, suffix in ipairs(SUFFIXES) do order[#order + 1] = p.name .. suffix end
  end
  for name, value in pairs(pars) do
    values[name] = type(value) == "userdata" and value:astype "f64":reshape(value.size):totable() or value
  end
  return spell.ordered(values, order)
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

---@param map table?
---@return table?
local function unless_empty(map) return map and next(map) and map or nil end

---@param model halo.Model
---@param path string
---@param pars? halo.Pars
---@param options? halo.CurveOptions
function saved.save(model, path, pars, options)
  local recipe, files = catalogue.recipe(model), {}
  core.check_pars(model, pars)
  options = check.options(options, { cutoff = "number", multiple_scattering = "number|table", progress = "function" })
  for file, text in pairs(recipe.shelf.files) do
    files[file] = {}
    for line in (text:gsub("\n$", "") .. "\n"):gmatch "(.-)\n" do table.insert(files[file], line) end
  end
  local made = chosen(recipe.options, OPTIONS)
  made.precision, made.tolerance = model.precision, made.tolerance or 1e-6
  local text = spell.json(spell.ordered({
    format = FORMAT, version = VERSION, written_by = "halo " .. core.version, model = model.name,
    members = unless_empty(recipe.options.members), options = made,
    evaluation = unless_empty(chosen(options, EVALUATION)), parameters = complete(model, pars or {}),
    plugins = unless_empty(recipe.shelf.found), files = unless_empty(files),
  }, ORDER))
  core.parse_json(text, path) -- what cannot be read is not written
  core.write_text(path, text .. "\n")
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

---@param file any
---@param overrides halo.ModelOptions
---@return halo.Model
local function open(file, overrides)
  if type(file) ~= "table" or file.format ~= FORMAT then
    check.fail('this is no saved model; expected "format": "%s"', FORMAT)
  elseif file.version ~= VERSION then
    local newer = type(file.version) == "number" and file.version > VERSION
    core.expected(file.version, "the version of the format", VERSION .. (newer and ", or a newer halo" or ""))
  end
  check.options(file, FIELDS, "the file")
  check.options(file.evaluation, EVALUATION, "evaluation")
  if not file.parameters then core.expected(nil, "parameters", "values by name") end
  local options = check.options(file.options, OPTIONS, "options")
  for name, value in pairs(overrides) do options[name] = value end
  for name, member in pairs(file.members or {}) do
    if type(member) ~= "string" then core.expected(member, "member " .. name, "a string") end
  end
  options.members = file.members
  local model = catalogue.make(file.model, options, shelf_of(file))
  core.check_pars(model, file.parameters)
  return model
end

---@param path string
---@param options? halo.ModelOptions
---@return halo.Model
---@return halo.Pars
---@return halo.CurveOptions
function saved.load(path, options)
  options = check.options(options, { device = "any", precision = "string", tolerance = "number", fast = "boolean" })
  local file = core.parse_json(shelves.read(path), path)
  return blame.within(path .. ": ", open, file, options), file.parameters, file.evaluation or {}
end

return saved
