-- The schema of a model's table. It checks a user's, and says at which line of its file a mistake is.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local hosted = require "halo.model.plugin.hosted"

local fields = {}

local WORDS = core.model_words
local MOST = WORDS.most_parameters

---The keys that lead from a table to one of its values.
---@alias halo.plugin.Keys (string|integer)[]

---Lua text with its comments and strings blanked out.
---@param text string
---@return string
local function skeleton(text)
  local segments, at = {}, 1
  while at <= #text do
    local blank = text:match("^(%-%-%[(=*)%[.-%]%2%])", at) or text:match("^(%[(=*)%[.-%]%2%])", at)
      or text:match("^%-%-[^\n]*", at) or text:match("^(([\"'])%2)", at) or text:match("^(([\"']).-[^\\]%2)", at)
    local piece = blank or text:match("^.[^-[\"']*", at)
    segments[#segments + 1] = blank and blank:gsub("[^\n]", blank:find "^%-" and " " or "$") or piece
    at = at + #piece
  end
  return table.concat(segments)
end

---Where the entry for a key starts, and where its value does, in the table constructor at `open`.
---@param code string
---@param open integer
---@param key string|integer
---@return integer?
---@return integer?
local function find_entry(code, open, key)
  local inside = (code:match("^%b{}", open) or "{}"):sub(2, -2) .. ","
  local flat, count = inside:gsub("%b{}", function(inner) return ("$"):rep(#inner) end), 0
  for start, entry in flat:gmatch "%s*()([^,;]*)[,;]" do
    local name, value = entry:match "^([%w_]+)%s*=%s*()"
    count = count + (name and 0 or 1)
    if key == (name or count) then return open + start, open + start + (value or 1) - 1 end
  end
end

---The line of a value in a file that returns a table; or of the nearest thing round it that is written out there.
---@param text string
---@param keys halo.plugin.Keys
---@return integer
function fields.line(text, keys)
  local code = skeleton(text)
  local open = code:match ".*%f[%w]return%s*(){" or code:match "=%s*()%b{}%s*return" or 1
  local found = open
  for _, key in ipairs(keys) do
    local start, value = find_entry(code, open, key)
    if not start then break end
    found, open = start, value
  end
  return select(2, code:sub(1, found):gsub("\n", "")) + 1
end

---@param keys halo.plugin.Keys
---@return string # such as "parameters[2].length"
local function path_of(keys)
  local segments = {}
  for k, key in ipairs(keys) do segments[k] = (type(key) == "string" and ".%s" or "[%d]"):format(key) end
  return segments[1] and table.concat(segments):sub(2) or "what the file returns"
end

---A value in the table, with what is needed to refuse it.
---@class halo.plugin.Field
---@field value any
---@field keys halo.plugin.Keys
---@field location fun(keys: halo.plugin.Keys): string gives "FILE:LINE: "
local Field = {}
Field.__index = Field

---@param key string|integer
---@return halo.plugin.Field
function Field:at(key)
  local keys = { table.unpack(self.keys) }
  keys[#keys + 1] = key
  return setmetatable({ value = self.value[key], keys = keys, location = self.location }, Field)
end

---Calls one of the core's checks, and puts the field's location into its message.
---@param checker function
---@param ... any
function Field:run(checker, ...)
  local ok, why = core.try(checker, ...)
  if not ok then core.fail(self.location(self.keys) .. blame.reason(why), why) end
end

---@param holds any
---@param expected string
---@param what? string in place of its path
function Field:expect(holds, expected, what)
  if not holds then self:run(core.expected, self.value, what or path_of(self.keys), expected) end
end

---@alias halo.plugin.Rule fun(field: halo.plugin.Field)

---@param most integer
---@return halo.plugin.Rule
local function text(most)
  return function(field)
    field:expect(type(field.value) == "string" and not field.value:find "%z", "a string")
    field:expect(#field.value <= most, ("at most %d characters"):format(most))
  end
end

---@param least integer
---@param most integer
---@return halo.plugin.Rule
local function count(least, most)
  return function(field)
    local n = type(field.value) == "number" and math.tointeger(field.value)
    field:expect(n and n >= least and n <= most, ("a whole number from %d to %d"):format(least, most))
  end
end

---@param rule halo.plugin.Rule
---@param most integer
---@return halo.plugin.Rule
local function list_of(rule, most)
  return function(field)
    field:expect(type(field.value) == "table" and #field.value <= most, ("a list of at most %d"):format(most))
    for key in pairs(field.value) do
      field:expect(math.type(key) == "integer" and key >= 1 and key <= #field.value, "a list, with no gaps or names")
    end
    for k = 1, #field.value do rule(field:at(k)) end
  end
end

---@param rules table<string, halo.plugin.Rule>
---@param locations? integer it may also have so many values without a name
---@return halo.plugin.Rule
local function record(rules, locations)
  return function(field)
    field:expect(type(field.value) == "table", "a table")
    for key in pairs(field.value) do
      if type(key) == "string" then
        field:at(key):run(core.choose, key, "field", check.sorted_keys(rules))
        rules[key](field:at(key))
      else
        field:expect(math.type(key) == "integer" and key >= 1 and key <= (locations or 0),
          locations and ("at most %d values without a name"):format(locations) or "only values with a name")
      end
    end
  end
end

---@param value any
---@return boolean
local function is_finite(value) return type(value) == "number" and math.abs(value) < math.huge end

---@type halo.plugin.Rule, halo.plugin.Rule, halo.plugin.Rule
local finite, flag, identifier =
  function(field) field:expect(is_finite(field.value), "a finite number") end,
  function(field) field:expect(type(field.value) == "boolean", "true or false") end,
  function(field)
    local name = field.value
    field:expect(type(name) == "string" and #name <= 40 and name:find "^%a[%w_]*$" and not name:find "_$",
      "a name of up to 40 letters, digits and inner underscores")
  end

local prose = text(1 << 24)
local RESERVED = (" scale background %s "):format(table.concat(WORDS.inputs, " "))

local row_fields = record({
  length = count(1, MOST), control = identifier, choices = list_of(text(100), 64),
  whole = function(field)
    if type(field.value) ~= "boolean" then field:run(core.choose, field.value, "whole", { "round", "floor" }) end
  end,
  fit = function(field)
    local value = field.value
    field:expect(type(value) == "boolean" or value == "amplitude" or type(value) == "table" and #value == 2
      and is_finite(value[1]) and is_finite(value[2]) and value[1] < value[2],
        'true, false, "amplitude" or {least, most}')
  end,
}, 6)

---Fills in the kind and the limits, where they are left out.
---@type halo.plugin.Rule
local function parameter(field)
  row_fields(field)
  identifier(field:at(1))
  local row, name = field.value, field.value[1]
  field:at(1):expect(not RESERVED:find(" " .. name .. " "), "a name that halo does not use", "a parameter's name")
  field:at(2):expect(type(row[2]) == "string" and #row[2] < 48, 'a short string, such as "Ang"', "the unit of " .. name)
  field:at(3):expect(is_finite(row[3]), "a finite number", "the default of " .. name)
  row[5] = (row[5] == nil or row[5] == "") and "plain" or row[5]
  field:at(5):run(core.choose, row[5], "kind of parameter", WORDS.kinds)
  if row[5] == "orientation" then field:at(1):run(core.choose, name, "angle", { "theta", "phi", "psi" }) end
  if row[4] == nil then row[4] = { row[5] == "volume" and 0 or -math.huge, math.huge } end
  local low, high = table.unpack(type(row[4]) == "table" and #row[4] == 2 and row[4] or {})
  field:at(4):expect(type(low) == "number" and type(high) == "number" and low <= high,
    "{least, most}, such as {0, inf}, or in a script {0, math.huge}", "the range of " .. name)
  field:at(3):expect(row[3] >= low and row[3] <= high, "one within its limits", "the default of " .. name)
  field:at "choices":expect(#table.concat(row.choices or {}, "\n") + 1 < WORDS.choices_size, "fewer or shorter labels")
  field:at(6):expect(row[6] == nil or type(row[6]) == "string", "a string", "the description of " .. name)
end

---@type halo.plugin.Rule
local function parameters(field)
  list_of(parameter, MOST)(field)
  local seen, total = {}, 0
  for k, row in ipairs(field.value) do
    field:at(k):at(1):expect(not seen[row[1]], "each name once", "a parameter's name")
    field:at(k):at "control":expect(not row.control or row.length and seen[row.control],
      "the name of an earlier parameter, in a row that has a length")
    seen[row[1]], total = true, total + (row.length or 1)
  end
  field:expect(total <= MOST, ("at most %d parameters, with every entry of a vector"):format(MOST))
end

local test_fields = record {
  q = finite, qx = finite, qy = finite, I = finite, rtol = finite,
  pars = function(field) field:expect(type(field.value) == "table", "a table of values by name") end,
}

---@type halo.plugin.Rule
local function test(field)
  test_fields(field)
  finite(field:at "I")
  local given = field.value
  field:expect(not given.q ~= not given.qx and not given.qx == not given.qy, "either q, or qx and qy")
end

---@type table<string, halo.plugin.Rule>
local SHARED = {
  title = prose, help = prose, references = list_of(prose, 1000), tests = list_of(test, 10000), parameters = parameters,
  needs_f64 = flag,
}

---@param rules table<string, halo.plugin.Rule>
---@return halo.plugin.Rule
local function model(rules)
  for key, rule in pairs(SHARED) do rules[key] = rule end
  return record(rules)
end

local with_physics = model {
  physics = prose, requires = text(120), radius_modes = list_of(prose, 64), structure_factor = flag, own_average = flag,
  with_mean = flag,
  factors = list_of(identifier, WORDS.most_factors), intensity_factors = list_of(identifier, WORDS.most_factors),
  terms = count(1, WORDS.most_terms), constants = count(0, 1024),
  stretch = function(field)
    field:expect(type(field.value) == "table", "a table by the names of sizes")
    for key, value in pairs(field.value) do
      field:expect(type(key) == "string", "a table by the names of sizes")
      field:at(key):expect(is_finite(value) or type(value) == "string", 'a number, or text such as "2 * axis_ratio"')
    end
  end,
}

local of_host = { radius_modes = list_of(prose, 64), structure_factor = flag, with_mean = flag, requires = text(120) }
for _, name in ipairs(hosted.FUNCTIONS) do
  of_host[name] = function(field) field:expect(type(field.value) == "function", "a function") end
end
local on_host = model(of_host)

local with_base = model {
  base = prose, physics = prose,
  replace = function(field)
    field:expect(type(field.value) == "table" and next(field.value), "expressions by the names of parameters")
    for key in pairs(field.value) do
      field:expect(type(key) == "string", "expressions by the names of parameters")
      prose(field:at(key))
    end
  end,
}

---Raises unless `entry` is a model's table.
---@param entry any
---@param location fun(keys: halo.plugin.Keys): string
---@return halo.plugin.Field # the whole table
function fields.check(entry, location)
  local field = setmetatable({ value = entry, keys = {}, location = location }, Field)
  local derived = type(entry) == "table" and (entry.base or entry.replace)
  ;(derived and with_base or hosted.is_one(entry) and on_host or with_physics)(field)
  if derived then
    field:at "base":expect(entry.base, "the model whose parameters are replaced")
    field:at "replace":expect(entry.replace, "expressions for some parameters of the base")
  end
  field:at "factors":expect(not (entry.factors and entry.intensity_factors), "it or intensity_factors, not both")
  entry.parameters = entry.parameters or {}
  return field
end

return fields
