-- Finds models: the built-in ones, of which models/NAME.lua is a table and models/NAME.cl the physics, and users' own.
local check = require "halo.util.check"
local core = require "halo.core"
local shelves = require "halo.model.shelf"

---@class halo.Catalogue
---@field given table<string, {entry: halo.ModelTable, physics: string}> in a sandbox, the models of its program
local catalogue = { given = {} }

---The options that are for a structure, with their types.
catalogue.OF_STRUCTURE = { radiation = "string", model = "number|string", location = "string",
  assembly = "number|string|boolean", hetero = "boolean", waters = "boolean" }

---How a model was made.
---@class halo.Recipe
---@field options table<string, any> where a member that was given as a table is the path on the shelf
---@field shelf halo.Shelf
---@field members {entry: halo.ModelTable, physics: string, location?: function}[] in the order of the expression

---@type table<halo.Model, halo.Recipe>
local recipes = setmetatable({}, { __mode = "k" })

---The names of the models, in order: those that are built in, and those on `HALO_MODEL_PATH`.
---@return string[]
function catalogue.names()
  local known = shelves.on_path()
  for name in pairs(catalogue.given) do known[name] = name end
  for _, path in ipairs(core.embedded_paths()) do
    local name = path:match "^models/(.*)%.lua$"
    if name then known[name] = path end
  end
  return check.sorted_keys(known)
end

---@param name string a name or a path
---@param shelf? halo.Shelf
---@param depth? integer how many models stand on this one as their base
---@return halo.ModelTable
---@return string physics
---@return (fun(keys: halo.plugin.Keys): string)? # where a field of a plug-in stands
function catalogue.find(name, shelf, depth)
  if catalogue.given[name] then return catalogue.given[name].entry, catalogue.given[name].physics end
  shelf, depth = shelf or shelves.new(), depth or 0
  if shelves.is_structure(name) and depth == 0 then return require "halo.atoms.structure".member(shelf, name) end
  local path, built_in = shelf:locate(name), core.embedded("models/" .. name .. ".lua")
  if path and built_in then
    check.fail("%s has the name of the built-in model %s; expected another name, or a folder that is not on "
      .. "HALO_MODEL_PATH", path, name)
  elseif depth > 8 then
    check.fail("%s is its own base, or lies too deep; expected at most 8 bases in a row", name)
  elseif path then
    return require "halo.model.plugin.load" (shelf, path,
      function(base) return catalogue.find(base, shelf, depth + 1) end)
  elseif not built_in then
    core.choose(name, "model", catalogue.names())
    check.fail("the saved model lacks the file of %s", name)
  end
  local chunk = assert(load(built_in --[[@as string]], "=" .. name .. ".lua", "t", { inf = math.huge }))
  return chunk(), assert(core.embedded("models/" .. name .. ".cl"))
end

---A copy, in which each member that is a table is its path on the shelf.
---@param members table<string, any>
---@param shelf halo.Shelf
---@return table<string, any>
local function shelved(members, shelf)
  local paths = {}
  for name, member in pairs(members) do
    paths[name] = check.is_table(member) and shelf:give(tostring(name), member) or member
  end
  return paths
end

---@param expression string|halo.ModelTable
---@param options? halo.ModelOptions
---@param shelf halo.Shelf
---@param trusting? boolean takes a plug-in at its word, as if it were built in
---@return halo.Model
function catalogue.make(expression, options, shelf, trusting)
  if check.is_table(expression) then
    shelf.found.custom = shelf:give("custom", expression --[[@as table]])
    expression = "custom"
  end
  for _ = 1, 8 do -- SasView's editor writes a sum as a plug-in, which may name another
    local path = type(expression) == "string" and (expression:match "^[^+*@]*%.py$" or expression:find "^[%w_-]+$"
      and not (catalogue.given[expression] or core.embedded("models/" .. expression .. ".lua"))
        and shelf:locate(expression))
    local meant = path and path:find "%.py$" and require "halo.model.sasmodels".expression(shelf, path)
    if not meant then break end
    expression = meant
  end
  if options and check.is_table(options) then
    options = check.copy(options)
    if check.is_table(options.members) then options.members = shelved(options.members, shelf) end
  end
  local members, of_structure = {}, nil
  shelf.options = check.is_table(options) and options or {}
  for name, kind in pairs(catalogue.OF_STRUCTURE) do
    if shelf.options[name] ~= nil then
      of_structure = next(check.options({ [name] = shelf.options[name] }, { [name] = kind }))
    end
  end
  local model = core.model(expression --[[@as string]], options, function(name)
    local entry, physics, location = catalogue.find(name, shelf)
    entry.own_physics = entry.own_physics and not trusting
    members[#members + 1] = { entry = entry, physics = physics, location = location }
    return entry, physics
  end)
  recipes[model] = { options = options or {}, shelf = shelf, members = members }
  if of_structure and not catalogue.molecule(model) then
    check.fail("%s is given, but the model has no structure; expected a .pdb, .cif or .xyz file in it", of_structure)
  end
  return model
end

---That of its first structure.
---@param model halo.Model
---@return halo.Molecule?
function catalogue.molecule(model)
  for _, member in ipairs(recipes[model].members) do
    if member.entry.molecule then return member.entry.molecule end
  end
end

---@param model halo.Model
---@return halo.Recipe
function catalogue.recipe(model)
  return recipes[model] or core.expected(model, "the model", "one from halo.model, with a colon before the method")
end

---A model by name, or names joined by `+`, `*` and `@`, as in "cylinder@hardsphere+power_law".
---In a sum or product, each member's parameters take a prefix: `A_radius`, `B_power`.
---A model of your own is the path of its `.lua` file or of sasmodels' `.py`, its name on `HALO_MODEL_PATH`, or its
---table.
---A structure is the path of its `.pdb`, `.cif` or `.xyz` file.
---@param expression string|halo.ModelTable
---@param options? halo.ModelOptions
---@return halo.Model
function catalogue.model(expression, options)
  local model = catalogue.make(expression, options, shelves.new())
  for _, warning in ipairs(catalogue.warnings(model)) do warn(warning) end
  return model
end

---Those of its structures.
---@param model halo.Model
---@return string[]
function catalogue.warnings(model)
  local list = {}
  for _, member in ipairs(recipes[model].members) do
    local own = member.entry.molecule and member.entry.molecule.warnings or {}
    table.move(own, 1, #own, #list + 1, list)
  end
  return list
end

return catalogue
