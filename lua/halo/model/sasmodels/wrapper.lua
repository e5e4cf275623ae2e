-- A sasmodels plug-in's C as halo's physics. It is left as it is, and called by position from functions that take the
-- parameters by name. In 1D it does its own average.
local check = require "halo.util.check"
local core = require "halo.core"
local library = require "halo.model.sasmodels.library"
local physics = require "halo.model.plugin.physics"
local tokens = require "halo.model.plugin.tokens"

local at = tokens.at
local wrapper = {}

local OF_ENGINE = check.set_of(table.concat(core.model_words.functions, " ") .. " intensity amplitude realv PLANAR")
local SPELLINGS = { pconstant = "constant", pglobal = "", powr = "pow", abs = "whole_abs", printf = "(void)",
  restrict = "" }
for name in ("sin cos tan exp log sqrt pow fabs"):gmatch "%S+" do
  SPELLINGS[name .. "f"], SPELLINGS[name .. "l"] = name, name
end

---What each function takes before the parameters, and which of those follow.
---@type table<string, {first: string[], kinds: table<string, true>}>
wrapper.FUNCTIONS = {}
for name, first in pairs { Iq = "q", Fq = "q F1 F2", Iqac = "qab qc", Iqabc = "qa qb qc", Iqxy = "qx qy", form_volume =
  "",
  shell_volume = "", radius_effective = "mode" } do
  local kinds = name:find "^.q" and "plain sld volume" .. (name == "Iqxy" and " orientation" or "") or "volume"
  wrapper.FUNCTIONS[name] = { first = {}, kinds = check.set_of(kinds) }
  for word in first:gmatch "%S+" do table.insert(wrapper.FUNCTIONS[name].first, word) end
end

---The parameters that a function of sasmodels takes, in order. Angles come last.
---@param rows halo.sasmodels.Row[]
---@param name string
---@return halo.sasmodels.Row[]
function wrapper.taken(rows, name)
  local list = {}
  for _, angles in ipairs { false, true } do
    for _, row in ipairs(rows) do
      list[#list + 1] = wrapper.FUNCTIONS[name].kinds[row.kind] and (row.kind == "orientation") == angles and row or nil
    end
  end
  return list
end

---@param first string[]
---@param rows halo.sasmodels.Row[]
---@param qualifier string of a vector
---@return string
local function declared(first, rows, qualifier)
  local list = {}
  for k, name in ipairs(first) do
    list[k] = (name == "mode" and "int " or name == "term" and "double *" or "double ") .. name
  end
  for _, row in ipairs(rows) do list[#list + 1] = (row.length and qualifier .. "double *" or "double ") .. row.name end
  return list[1] and table.concat(list, ", ") or "void"
end

---The whole of a function whose body the plug-in gives as a string.
---@param name string
---@param rows halo.sasmodels.Row[]
---@param body string with its `#line`
---@return string
function wrapper.around(name, rows, body)
  return ("double %s(%s) {\n%s\n}\n"):format(name, declared(wrapper.FUNCTIONS[name].first, wrapper.taken(rows, name),
    ""), body)
end

---@param list halo.plugin.Token[]
local function respell(list)
  local functions, macros = tokens.outline(list), tokens.macros(list)
  for k, token in ipairs(list) do
    local name = token.text
    if name == "_Complex" or name == "complex" and (tokens.REALS[at(list, k - 1)] or tokens.REALS[at(list, k + 1)]) then
      check.fail("%s: OpenCL has no complex numbers; expected their real and imaginary parts", token.location)
    end
    local is_space = name == "global" and (tokens.REALS[at(list, k + 1)] or at(list, k + 1) == "const")
    token.text = OF_ENGINE[name] and "own_" .. name or is_space and ""
      or not (functions[name] or macros[name]) and SPELLINGS[name] or name
  end
end

---@class halo.sasmodels.Caller
---@field rows halo.sasmodels.Row[]
---@field functions table<integer|string, halo.plugin.Function>

---@param c halo.sasmodels.Caller
---@param name string
---@param first? string[] in place of what it takes first
---@return string
local function call(c, name, first)
  local fn, list = c.functions[OF_ENGINE[name] and "own_" .. name or name], check.copy(first
    or wrapper.FUNCTIONS[name].first)
  for _, row in ipairs(wrapper.taken(c.rows, name)) do
    list[#list + 1] = (row.length and "(double *)" or "") .. row.name
  end
  if #fn.arguments ~= #list then
    check.fail("%s: %s() takes %d arguments; expected %d, as in %s(%s)", fn.location, name, #fn.arguments, #list, name,
      declared(wrapper.FUNCTIONS[name].first, wrapper.taken(c.rows, name), ""))
  end
  return ("%s(%s)"):format(fn.name, table.concat(list, ", "))
end

---@param c halo.sasmodels.Caller
---@param entry halo.ModelTable
---@return string
local function write_intensity(c, entry)
  local planar = c.functions.Iqxy and "Iqxy"
  for _, row in ipairs(c.rows) do
    if row.kind == "orientation" then
      planar = c.functions.Iqabc and "Iqabc" or c.functions.Iqac and "Iqac" or planar
    end
  end
  for k, row in ipairs(c.rows) do -- only Iqxy takes its angles, and so leaves halo no way to disperse them
    if row.kind == "orientation" and (planar or "Iqxy") == "Iqxy" then entry.parameters[k][5] = "plain" end
  end
  entry.own_average = planar and planar ~= "Iqxy" or nil
  local first = { "q", table.unpack(planar and wrapper.FUNCTIONS[planar].first or {}) }
  first[#first + 1] = entry.with_mean and "term" or nil
  local curve = entry.with_mean and call(c, "Fq", { "q", "term + 1", "term" }) .. ";" or ("return %s;")
    :format(call(c, "Iq"))
  local pattern = planar and (entry.with_mean and "{ term[1] = 0; term[0] = %s; }" or "return %s;")
    :format(call(c, planar))
  return ("%s intensity(%s) { %s }\n"):format(entry.with_mean and "void" or "double",
    declared(first, wrapper.taken(c.rows, planar == "Iqxy" and planar or "Iq"), "const "),
    pattern and ("if (PLANAR) %s else %s"):format(pattern, curve) or curve)
end

---@param c halo.sasmodels.Caller
---@param condition string
---@return string
local function write_valid(c, condition)
  local named = {}
  for _, row in ipairs(wrapper.taken(c.rows, "Iq")) do
    named[#named + 1] = condition:find("%f[%w_]" .. row.name .. "%f[^%w_]") and row or nil
  end
  return ("bool valid(%s) { return (\n%s\n); }\n"):format(declared({}, named, "const "), condition)
end

---The condition of a plug-in from before there was `valid`.
---@param macro? halo.plugin.Macro
---@return string?
local function from_invalid(macro)
  local argument = macro and macro.body[1] == "(" and macro.body[2]
  return macro and argument and ("!(%s)"):format((table.concat(macro.body, "", 4):gsub("%f[%w_]" .. argument .. "%.",
    ""))) or nil
end

---@param source string all of its C, with `#line` directives
---@param plugin halo.sasmodels.Plugin
---@param entry halo.ModelTable which it completes
---@return string
function wrapper.physics(source, plugin, entry)
  local list = tokens.read(source)
  local macros, segments = tokens.macros(list), { "" }
  for _, name in ipairs(check.sorted_keys(library.MACROS)) do
    segments[1] = segments[1] .. (macros[name] and "" or ("#define %s%s\n"):format(name, library.MACROS[name]))
  end
  respell(list)
  local c = { rows = plugin.rows, functions = tokens.outline(list) }
  local needed = entry.with_mean and "Fq" or "Iq"
  if not c.functions[needed] then
    check.fail("%s: the plug-in has no function %s(); expected it in its source, or as a string", plugin.path, needed)
  end
  segments[2] = tokens.write(list) .. "\n" .. tokens.line(plugin.path, 1) .. write_intensity(c, entry)
  local sizes = wrapper.taken(c.rows, "form_volume")
  for own, theirs in pairs { volume = "form_volume", shell_volume = "shell_volume", effective_radius =
    "radius_effective" } do
    local is_wanted = own == "effective_radius" and entry.radius_modes or own ~= "effective_radius" and sizes[1]
    if is_wanted and c.functions[OF_ENGINE[theirs] and "own_" .. theirs or theirs] and not entry.structure_factor then
      segments[#segments + 1] = ("double %s(%s) { return %s; }\n"):format(own,
        declared(wrapper.FUNCTIONS[theirs].first, sizes, "const "), call(c, theirs))
    end
  end
  local tail = table.move(segments, 3, #segments, 1, {})
  table.sort(tail)
  local valid = plugin.values.valid or from_invalid(macros.INVALID)
  entry.requires = valid and valid:gsub("%s+", " "):sub(1, 120) or nil
  tail[#tail + 1] = valid and write_valid(c, valid) or nil
  return physics.translate(segments[1] .. segments[2] .. table.concat(tail), entry, "foreign")
end

return wrapper
