-- New parameters for a model. Each function of the base's physics is wrapped in one that takes the new parameters,
-- so the engine sees an ordinary model, and reads from the new signatures what still separates.
local check = require "halo.util.check"
local core = require "halo.core"
local physics = require "halo.model.plugin.physics"
local tokens = require "halo.model.plugin.tokens"

---A replaced parameter.
---@class halo.plugin.Formula
---@field code string
---@field needs string[] the parameters that it names
---@field tested? boolean it is a size, and may come out negative or not finite
---@field linear? boolean it is a sum of multiples of SLDs
---@field divisors? string[] it is sound if these are above 0, which is quicker to test

---@class halo.plugin.Derivation
---@field rows table<string, halo.ParameterRow> of both models, by name
---@field formulas table<string, halo.plugin.Formula>
---@field helpers? string
---@field helper_names? table<string, string>

-- What cannot make a negative number of positive ones. A divisor must be a plain product.
local POSITIVE = check.set_of "+ * / ( ) , sqrt cbrt fabs fmin fmax hypot"
local KNOWN = check.set_of "PI real int"
local INDEXING = { ["["] = "[(int)(", ["]"] = ")]" }

---As the engine has it: a negative value of such a parameter is refused.
---@param row halo.ParameterRow
---@return boolean
local function is_size(row) return row[4][1] >= 0 and (row[5] == "volume" or row[2] == "Ang") end

---The power of the SLDs in an expression, if all of its terms are sure to have the same.
---@param rows table<string, halo.ParameterRow>
---@param list halo.plugin.Token[]
---@param k integer its first token
---@param last integer
---@return integer?
local function sld_power(rows, list, k, last)
  local power, term, start = nil, 0, k
  while k <= last + 1 do
    local word, before = k <= last and list[k].text or "+", tokens.at(list, k - 1)
    local factor = word == "(" and (sld_power(rows, list, k + 1, list[k].partner - 1) or 2)
      or rows[word] and rows[word][5] == "sld" and 1 or 0
    if factor > 0 and before:find "^[%w_/]" or word:find "^[?<>=]$" then return nil end
    term = term + factor
    if word:find "^[+-]$" and k > start and not before:find "^[*/]$" then
      if term ~= (power or term) then return nil end
      power, term = term, 0
    end
    k = (k <= last and list[k].partner or k) + 1
  end
  return power
end

---@param d halo.plugin.Derivation
---@param name string
---@param field halo.plugin.Field
---@param line string the directive for its location
---@return halo.plugin.Formula
local function read_formula(d, name, field, line)
  field:expect(field.value:find "%S" and not field.value:find "[;{}#]", "one expression")
  local list, needs, positive, row = tokens.read(line .. field.value), {}, true, d.rows[name]
  local divisors, divisor_end, linear = {}, 0, sld_power(d.rows, list, 1, #list - 1) == 1
  for k, token in ipairs(list) do
    local word, after = token.text, tokens.at(list, k + 1)
    local divides = k <= divisor_end
    token.text = after == "(" and d.helper_names[word] or word
    if word == "/" then divisor_end = math.max(divisor_end, list[k + 1].partner or k + 1) end
    if word:find "^[%a_]" and after ~= "(" and not physics.SPELLINGS[word] and not KNOWN[word] then
      field:run(core.choose, word, "parameter", check.sorted_keys(d.rows))
      local kind = d.rows[word][5]
      field:expect(kind ~= "orientation", "no angle in it")
      field:expect(kind ~= "sld" or row[5] == "sld", "an SLD only in an SLD")
      needs[#needs + 1], token.text, positive = word, physics.variable(word), positive and is_size(d.rows[word])
      divisors[#divisors + 1] = divides and word or nil
      -- A count is an int in some of the base's functions, and a real in others.
      if kind ~= "sld" and not d.rows[word].length then token.text = "((real)" .. token.text .. ")" end
    elseif word ~= "" and not word:find "^%.?%d" and word ~= "M_PI" and word ~= "PI" then
      positive = positive and (divides and word:find "^[*/()]$" ~= nil or not divides and POSITIVE[word])
    end
  end
  physics.convert(list, false)
  for _, token in ipairs(list) do token.text = INDEXING[token.text] or token.text end
  local rounding = row.whole == "floor" and "floor" or row.whole and "round_count" or ""
  local code = ("%s(\n%s\n)"):format(rounding, tokens.write(list))
  local tested = is_size(row) and (not positive or divisors[1] ~= nil)
  return { code = code, needs = needs, tested = tested, linear = linear, divisors = positive and divisors or nil }
end

---Splits what is needed for `names` into the parameters to take, and the formulas in an order that works.
---@param d halo.plugin.Derivation
---@param names string[]
---@return string[] taken
---@return string[] computed
---@return string? circular a name that needs itself
local function resolve(d, names)
  local taken, computed, state, circular = {}, {}, {}, nil
  ---@param name string
  local function visit(name)
    circular = state[name] == "open" and name or circular
    if state[name] then return end
    state[name] = "open"
    for _, need in ipairs(d.formulas[name] and d.formulas[name].needs or {}) do visit(need) end
    state[name] = "done"
    table.insert(d.formulas[name] and computed or taken, name)
  end
  for _, name in ipairs(names) do visit(name) end
  return taken, computed, circular
end

---@param name string
---@return string
local function is_sound(name) return (("x >= 0 && x < INFINITY"):gsub("x", physics.variable(name))) end

---A function to write, which has the name of the one that it calls.
---@class halo.plugin.Wrapper
---@field fn halo.plugin.Function of the base
---@field call? string its new name, unless the base lacks it
---@field of_q boolean
---@field names string[] what its terms need, besides the arguments of the call
---@field terms string[] conditions that come before the call

---@param d halo.plugin.Derivation
---@param w halo.plugin.Wrapper
---@return string
local function write_wrapper(d, w)
  local names, terms, passed, head, body = w.names, w.terms, {}, {}, {}
  local declared = { constants = w.of_q and "global const real *constants" or "global real *constants" }
  for k, argument in ipairs(w.fn.arguments) do
    local name = argument.name:gsub("_$", "")
    names[#names + 1], passed[k] = name, physics.variable(name)
    declared[name] = argument.declaration:gsub("%f[%w_]" .. argument.name .. "%f[^%w_]", passed[k])
  end
  ---@param name string
  ---@return string
  local function declaration(name)
    local row = d.rows[name]
    local kind = w.of_q and row[5] == "sld" and "realv" or "real"
    return (row.length and "const %s *%s" or "%s %s"):format(kind, physics.variable(name))
  end
  local taken, computed = resolve(d, names)
  for k, name in ipairs(taken) do head[k] = declared[name] or declaration(name) end
  for k, name in ipairs(computed) do
    body[k] = ("%s = %s;"):format(declaration(name), d.formulas[name].code)
    if w.of_q and d.formulas[name].tested then -- a factor may run before valid() is tested
      body[k] = ("%s if (!(%s)) %s = 0;"):format(body[k], is_sound(name), physics.variable(name))
    end
  end
  terms[#terms + 1] = w.call and ("%s(%s)"):format(w.call, table.concat(passed, ", "))
  return ("%s %s(%s) { %s %s %s; }\n"):format(w.fn.result, w.fn.name, head[1] and table.concat(head, ", ") or "void",
    table.concat(body, " "), w.fn.result:find "void" and "" or "return", table.concat(terms, " && "))
end

---A model that does not separate works its formulas out once for each mesh point, among its constants.
---An SLD stays out of them, since magnetism varies it.
---@param d halo.plugin.Derivation
---@param entry halo.ModelTable
---@param prepare halo.plugin.Wrapper
---@return halo.plugin.Derivation # for the functions of q
local function store_formulas(d, entry, prepare)
  if entry.factors or entry.intensity_factors then return d end
  local stored = { rows = d.rows, formulas = {} }
  for _, name in ipairs(check.sorted_keys(d.formulas)) do
    stored.formulas[name] = d.formulas[name]
    if d.rows[name][5] ~= "sld" then
      local slot = ("constants[%d]"):format(entry.constants or 0)
      stored.formulas[name], entry.constants = { code = slot, needs = { "constants" } }, (entry.constants or 0) + 1
      table.insert(prepare.terms, ("(%s = %s, true)"):format(slot, physics.variable(name)))
      table.move({ name, "constants" }, 1, 2, #prepare.names + 1, prepare.names)
    end
  end
  return stored
end

---@param d halo.plugin.Derivation
---@param entry halo.ModelTable the new model
---@param text string the base's physics
---@param line string the directive for the location of the wrappers
---@param tested string[] the sizes that must be sound
---@return string
local function wrap_physics(d, entry, text, line, tested)
  local list, wrappers, segments = tokens.read(text), {}, {}
  local functions, names, first_of_q = tokens.outline(list), physics.entry_points(entry)
  for k, name in ipairs(names) do
    local fn, call = functions[name], functions[name] and name
    while call and text:find("%f[%w_]" .. call .. "%f[^%w_]") do call = "base_" .. call end
    fn = fn or { name = name, result = "bool", arguments = {} }
    wrappers[name] = { fn = fn, call = call, of_q = k >= first_of_q, names = {}, terms = {} }
  end
  for _, size in ipairs(tested) do
    for _, name in ipairs(d.formulas[size].divisors or { size }) do
      table.insert(wrappers.valid.names, name)
      table.insert(wrappers.valid.terms, name == size and is_sound(name) or physics.variable(name) .. " > 0")
    end
  end
  local stored = store_formulas(d, entry, wrappers.prepare)
  for _, name in ipairs(names) do
    local w = wrappers[name]
    if w.call or w.terms[1] then segments[#segments + 1] = line .. write_wrapper(w.of_q and stored or d, w) end
  end
  for k, token in ipairs(list) do
    token.text = tokens.at(list, k + 1) == "(" and wrappers[token.text] and wrappers[token.text].call or token.text
  end
  return tokens.write(list) .. "\n" .. table.concat(segments)
end

---A row for each name in `replace` that the base has not, and another expression uses. One that comes of an SLD is an
---SLD.
---@param replace table<string, string>
---@param rows table<string, halo.ParameterRow> of the base
---@param new halo.ParameterRow[]
---@return table<string, halo.ParameterRow>
local function intermediates(replace, rows, new)
  local found, slds = {}, {}
  for _, list in ipairs { rows, new } do
    for _, row in pairs(list) do slds[row[1]] = row[5] == "sld" end
  end
  for _ in pairs(replace) do
    for name, formula in pairs(replace) do
      for word in formula:gmatch "[%a_][%w_]*" do
        slds[name] = slds[name] or not rows[name] and slds[word]
        found[word] = replace[word] and not rows[word] and { word, "", 0, { -math.huge, math.huge }, slds[word]
          and "sld" or "plain", "" } or nil
      end
    end
  end
  return found
end

---The user's own functions, for the expressions to call. They take a prefix, since the base may have their names.
---@param text string with the directive for its location
---@return string code
---@return table<string, string> names as they now are
local function helpers_of(text)
  local list, names, renamed = tokens.read(text), {}, {}
  for k, fn in ipairs((tokens.outline(list))) do
    names[k], renamed[fn.name] = "helper_" .. fn.name, "helper_" .. fn.name
  end
  for _, token in ipairs(list) do token.text = renamed[token.text] or token.text end
  return names[1] and "\n" .. physics.translate(tokens.write(list), { parameters = {}, factors = names }, "helper")
    or "", renamed
end

---@param field halo.plugin.Field the new model's table
---@param base halo.ModelTable
---@param line_of fun(keys: halo.plugin.Keys): string
---@return halo.plugin.Derivation
local function read_derivation(field, base, line_of)
  local d, replace, counts = { rows = {}, formulas = {} }, field:at "replace", {}
  d.helpers, d.helper_names = helpers_of(line_of { "physics" } .. (field.value.physics or ""))
  for _, row in ipairs(base.parameters) do d.rows[row[1]], counts[row.control or ""] = row, true end
  local replaced, used, of_base = check.sorted_keys(replace.value), {}, check.sorted_keys(d.rows)
  local between = intermediates(replace.value, d.rows, field.value.parameters)
  for _, name in ipairs(replaced) do
    if not between[name] then replace:at(name):run(core.choose, name, "parameter of " .. field.value.base, of_base) end
    d.rows[name] = d.rows[name] or between[name]
    local row = d.rows[name]
    replace:at(name):expect(not (row.length or row.choices or counts[name] or row[5] == "orientation"),
      "no expression for an angle, a choice, a vector or its count")
  end
  for k, row in ipairs(field.value.parameters) do
    field:at "parameters":at(k):at(1):expect(not d.rows[row[1]], "one that the base has not", "a parameter's name")
    d.rows[row[1]] = row
  end
  for _, name in ipairs(replaced) do
    d.formulas[name] = read_formula(d, name, replace:at(name), line_of { "replace", name })
  end
  local taken, _, circular = resolve(d, replaced)
  if circular then replace:at(circular):expect(false, "an expression that does not depend on itself") end
  for _, name in ipairs(taken) do used[name] = true end
  for k, row in ipairs(field.value.parameters) do
    field:at "parameters":at(k):at(1):expect(used[row[1]], "it in one of the expressions", "a new parameter")
  end
  return d
end

---The new parameters stand where the first replaced one did.
---@param field halo.plugin.Field the new model's table
---@param base halo.ModelTable
---@param text string the base's physics
---@param line_of fun(keys: halo.plugin.Keys): string gives the `#line` directive for a field
---@return halo.ModelTable
---@return string physics
return function(field, base, text, line_of)
  local given, d = field.value, read_derivation(field, base, line_of)
  local entry, rows, tested, help, requires = {}, {}, {}, {}, { base.requires }
  for _, row in ipairs(base.parameters) do
    local name = row[1]
    local added = not d.formulas[name] and { row } or help[1] and {} or given.parameters
    table.move(added, 1, #added, #rows + 1, rows)
    help[#help + 1] = d.formulas[name] and name .. " = " .. given.replace[name]
    tested[#tested + 1] = d.formulas[name] and d.formulas[name].tested and name or nil
  end
  requires[#requires + 1] = tested[1] and "a finite " .. table.concat(tested, ", ") .. " >= 0"
  help[#help + 1] = base.help
  for key, value in pairs(base) do entry[key] = value end
  for name, formula in pairs(d.formulas) do -- what is added to an SLD would scatter in the spin-flip channels too
    entry.nuclear_only = entry.nuclear_only or d.rows[name][5] == "sld" and not formula.linear
  end
  entry.parameters, entry.tests, entry.needs_f64 = rows, given.tests, given.needs_f64 or base.needs_f64
  entry.stretch = nil -- the base's do not hold for sizes that now move others
  entry.title = given.title or (base.title or given.base) .. ", with new parameters"
  entry.help, entry.references = given.help or table.concat(help, "\n"), given.references or base.references
  entry.requires = requires[1] and table.concat(requires, ", and "):sub(1, 150)
  return entry, wrap_physics(d, entry, text .. d.helpers, line_of { "replace" }, tested)
end
