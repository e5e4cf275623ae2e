-- A plug-in of sasmodels, NAME.py, as a model of halo's. Its header is read as data; only a host that has Python can
-- run it.
local check = require "halo.util.check"
local header = require "halo.model.sasmodels.header"
local library = require "halo.model.sasmodels.library"
local wrapper = require "halo.model.sasmodels.wrapper"

---@class halo.sasmodels
---@field execute? fun(path: string, text: string): table<string, any> runs a module, and gives its globals
---@field folder? string of sasmodels' own models, where a plug-in's C is sought too
local sasmodels = {}

---@class halo.sasmodels.Row
---@field name string
---@field kind halo.ParameterKind as sasmodels has it
---@field length? integer

---@class halo.sasmodels.Plugin
---@field path string
---@field values table<string, any>
---@field lines table<string, integer>
---@field rows halo.sasmodels.Row[]

local BODIES = { "form_volume", "shell_volume", "Iq", "Iqac", "Iqabc", "Iqxy" }
local NEEDED = {
  "Iq", "Fq", "parameters", "source", "c_code", "have_Fq", "radius_effective_modes", "valid", "structure_factor",
    "single",
  "Iqac", "Iqabc", "Iqxy", "form_volume", "shell_volume",
}
local INFOS = check.set_of "load_model_info reparameterize"

---@param value any
---@param depth integer
---@return boolean # whether it is plain data, but perhaps for the descriptions of parameters
local function is_literal(value, depth)
  if type(value) ~= "table" then return true end
  if check.class_of(value) or depth > 5 then return false end
  for k, item in ipairs(value) do
    if not (depth == 2 and k == 6) and not is_literal(item, depth + 1) then return false end
  end
  return true
end

---@param info any
---@return boolean
local function is_literal_info(info)
  if not (check.class_of(info) == "halo.Call" and INFOS[info.callee]) then return false end
  local base, rows, text = info[1] or info.named.base, info[2] or info.named.parameters, info[3]
    or info.named.translation
  return (type(base) == "string" or info.callee == "reparameterize" and is_literal_info(base))
    and is_literal(rows, 1) and is_literal(text, 1) and is_literal(info.named.source, 1)
end

---@param shelf halo.Shelf
---@param path string
---@return halo.sasmodels.Plugin
local function read(shelf, path)
  local text = shelf:read(path)
  local module = header.read(text, path)
  local values, computed = module.values, nil
  for name in pairs((module.functions.Iq or module.functions.Fq) and {} or module.functions) do
    values[name] = nil -- a model in C calls no Python
  end
  for _, name in ipairs(values.model_info and {} or NEEDED) do
    computed = computed or not is_literal(values[name], 1) and name or nil
  end
  computed = computed or values.model_info and not is_literal_info(values.model_info) and "model_info" or nil
  if computed and not sasmodels.execute then
    check.fail("%s:%d: %s, which only Python can run; expected %s, or to load it from Python with halosas", path,
      module.lines[computed], computed .. (module.functions[computed] and " is a Python function" or " is computed"),
      module.functions[computed] and "C in its place" or "plain values at the top level")
  end
  return { path = path, values = computed and sasmodels.execute(path, text) or values, lines = module.lines }
end

---@param plugin halo.sasmodels.Plugin
---@param name string
---@return string
local function location_of(plugin, name) return ("%s:%d: "):format(plugin.path, plugin.lines[name] or 1) end

---@param plugin halo.sasmodels.Plugin
---@param name string
---@param holds any
---@param expected string
local function expect(plugin, name, holds, expected)
  if not holds then check.fail("%s%s is wrong; expected %s", location_of(plugin, name), name, expected) end
end

---@param list any
---@return boolean
local function is_text_list(list)
  for _, item in ipairs(check.is_list(list) and list or { 0 }) do
    if type(item) ~= "string" then return false end
  end
  return true
end

---@param plugin halo.sasmodels.Plugin
---@param given any
---@return halo.ParameterRow[]
local function rows_of(plugin, given)
  local rows, by_name = {}, {}
  plugin.rows = {}
  expect(plugin, "parameters", check.is_list(given), "a list of rows")
  for k, row in ipairs(given) do
    local is_row = check.is_list(row) and #row >= 5 and type(row[1]) == "string" and check.is_list(row[4])
    expect(plugin, "parameters", is_row, ("its row %d to have a name, units, a default, limits and a type"):format(k))
    local name, count = row[1]:match "^([^[]*)%[?([^%]]*)"
    local choices = is_text_list(row[4][1]) and row[4][1] or nil
    local kind = row[5] ~= "" and row[5] or (name:find "^sld" or name:find "sld$") and "sld" or "plain"
    rows[k] = { name, row[2] or "", row[3], choices and { 0, #choices - 1 } or row[4], kind, type(row[6]) == "string"
      and row[6] or "" }
    rows[k].choices, rows[k].control, by_name[name] = choices, count ~= "" and not tonumber(count) and count or nil,
      rows[k]
    local most = tonumber(count) or by_name[count] and by_name[count][4][2]
    expect(plugin, "parameters", count == "" or math.tointeger(most), ("a count with a finite limit before %s")
      :format(row[1]))
    rows[k].length = math.tointeger(most) or nil
    plugin.rows[k] = { name = name, kind = kind, length = rows[k].length }
    local limits = rows[k][4] -- sasmodels lets a default lie beyond them
    if math.type(row[3]) and math.type(limits[1]) and math.type(limits[2]) then
      rows[k][4] = { math.min(limits[1], row[3]), math.max(limits[2], row[3]) }
    end
    if kind == "magnetic" or plugin.values.structure_factor then rows[k][5] = "plain" end
    if kind == "magnetic" then plugin.rows[k].kind = "plain" end
  end
  return rows
end

---@param shelf halo.Shelf
---@param plugin halo.sasmodels.Plugin
---@param files any
---@param chosen halo.sasmodels.Library
---@return string[] # the C of each
local function sources_of(shelf, plugin, files, chosen)
  local texts, seen, folder = {}, {}, plugin.path:match "^.*/" or ""
  expect(plugin, "source", is_text_list(files), "a list of the names of C files")
  for _, name in ipairs(files) do
    local own, path = name:match "^lib/(.*)", name:find "^/" and name or folder .. name
    local elsewhere = not own and sasmodels.folder and sasmodels.folder .. "/" .. name
    if not shelf:has(path) and elsewhere and shelf:has(elsewhere) then
      shelf.files[path] = require "halo.model.shelf".read(elsewhere)
    end
    local is_library = library.STANDARD[own] or library.PIECES[own] and not shelf:has(path)
    if not (is_library or shelf:has(path)) then
      check.fail("%sthere is no %s; expected that file beside the plug-in", location_of(plugin, "source"), name)
    end
    texts[#texts + 1] = not seen[name] and (is_library and library.add(chosen, own)
      or shelf:with_includes(shelf:read(path), path, 1)) or nil
    seen[name] = true
  end
  return texts
end

---@param shelf halo.Shelf
---@param plugin halo.sasmodels.Plugin
---@param entry halo.ModelTable
---@return string
local function physics_of(shelf, plugin, entry)
  local values, chosen = plugin.values, { ready = { '#include "halo/sas/sasmodels.cl"\n' }, has = {} }
  local texts = sources_of(shelf, plugin, values.source or {}, chosen)
  for _, name in ipairs { "c_code", "valid", table.unpack(BODIES) } do
    local text = values[name]
    expect(plugin, name, not text or type(text) == "string", "a string of C")
    text = text and name ~= "valid" and shelf:with_includes(text, plugin.path, plugin.lines[name] or 1)
    texts[#texts + 1] = text and (name == "c_code" and text or wrapper.around(name, plugin.rows, text)) or nil
  end
  return table.concat(chosen.ready) .. wrapper.physics(table.concat(texts, "\n"), plugin, entry)
end

---@param shelf halo.Shelf
---@param plugin halo.sasmodels.Plugin
---@param info halo.python.Call
---@return halo.ModelTable
local function reparameterized(shelf, plugin, info)
  local base, text = info[1] or info.named.base, info[3] or info.named.translation
  expect(plugin, "model_info", type(text) == "string", "a translation, as a string")
  local entry = { base = sasmodels.located(base[1] or base, plugin.path), replace = {} }
  entry.parameters = rows_of(plugin, info[2] or info.named.parameters)
  for line in text:gsub("#[^\n]*", ""):gsub("//[^\n]*", ""):gmatch "[^\n]*%S[^\n]*" do
    local name, formula = line:match "^%s*([%w_]+)%s*=%s*(.-)[%s;]*$"
    expect(plugin, "model_info", name, ("NAME = EXPRESSION in place of %q"):format(line))
    entry.replace[name] = formula:gsub("M_4PI_3", "(4 * M_PI / 3)"):gsub("M_PI_180", "(M_PI / 180)")
  end
  entry.physics = "#define M_4PI_3 (4 * M_PI / 3)\n#define M_PI_180 (M_PI / 180)\n"
    .. "double cube(double x) { return x * x * x; }\n"
    .. table.concat(sources_of(shelf, plugin, info.named.source or {}, { ready = {}, has = {} }), "\n")
  return entry
end

---An expression of sasmodels, with its plug-ins as paths from here.
---@param expression string
---@param path string of the file that has it
---@return string
function sasmodels.located(expression, path)
  return (expression:gsub("[^+*@]+", function(name)
    name = name:match "^%s*(.-)%s*$":gsub("^custom%.([%w_-]+)$", "%1.py")
    return name:find "^[^/].*%.py$" and (path:match "^.*/" or "") .. name or name
  end))
end

---@param shelf halo.Shelf
---@param path string
---@return string? # what the file stands for, if it is a sum or product from SasView's editor
function sasmodels.expression(shelf, path)
  local info = header.read(shelf:read(path), path).values.model_info
  return is_literal_info(info) and info.callee == "load_model_info" and sasmodels.located(info[1], path) or nil
end

---@param shelf halo.Shelf
---@param path string
---@return halo.ModelTable entry for fields.lua to check
---@return fun(keys: halo.plugin.Keys): string location
---@return (fun(entry: halo.ModelTable): string)? # writes its physics, unless it has a base or functions on the host
function sasmodels.open(shelf, path)
  local plugin = read(shelf, path)
  local values, info = plugin.values, plugin.values.model_info
  local function location() return location_of(plugin, info and "model_info" or "parameters") end
  expect(plugin, "model_info", not info or info.callee == "reparameterize", "a sum or product to be the whole model")
  if info then return reparameterized(shelf, plugin, info), location end
  local modes = values.radius_effective_modes
  local entry = {
    title = type(values.title) == "string" and values.title or nil, parameters = rows_of(plugin, values.parameters),
    help = type(values.description) == "string" and values.description or nil,
    radius_modes = is_text_list(modes) and modes[1] and modes or nil, with_mean = values.have_Fq and true or nil,
    structure_factor = values.structure_factor and true or nil, needs_f64 = values.single == false or nil,
  }
  for name, fn in pairs(values.on_host or {}) do entry[name] = fn end
  return entry, location, not values.on_host and function(checked) return physics_of(shelf, plugin, checked) end or nil
end

return sasmodels
