-- Checking arguments. An error names the value and what was expected, at the user's own line.
local core = require "halo.core"

local check = {}

---The class of one of halo's objects, such as "halo.Data".
---@param value any
---@return string?
function check.class_of(value)
  local meta = debug.getmetatable(value)
  local name = meta and meta.__name
  return type(name) == "string" and name:find "^halo%." and name or nil
end

---What a method was called on.
---@generic T
---@param value T
---@param class string
---@param noun string such as "a data set"
---@return T
function check.self(value, class, noun)
  if check.class_of(value) ~= class then
    check.fail("a method of %s is called without one; expected a colon before its name", noun)
  end
  return value
end

---@param map table<string, any>
---@param what? string what the table is
---@return string[]
function check.sorted_keys(map, what)
  local keys = {}
  for key in pairs(map) do
    if type(key) ~= "string" then
      check.fail("a value in %s has no name; expected {name = value}", what or "a table")
    end
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---Where a free value starts.
---@param name string
---@param start number
---@param min number
---@param max number
function check.start(name, start, min, max)
  if start < min or start > max or math.abs(start) == math.huge then
    check.fail("%s starts at %g; expected a finite value within its bounds, %g to %g", name, start, min, max)
  end
end

---A copy of a table's own fields.
---@generic T: table
---@param map T
---@return T
function check.copy(map)
  local copy = {}
  for key, value in pairs(map) do copy[key] = value end
  return copy
end

---@param format string
---@param ... any
function check.fail(format, ...) core.fail(format:format(...)) end

---A number other than NaN.
---@param value any
---@param what string
---@return number
function check.number(value, what)
  if type(value) ~= "number" or value ~= value then core.expected(value, what, "a number") end
  return value
end

---@param value any
---@param what string
---@return number
function check.finite(value, what)
  if math.abs(check.number(value, what)) == math.huge then core.expected(value, what, "a finite number") end
  return value
end

---@param value any
---@param what string
---@param least integer
---@param most integer
---@return integer
function check.whole(value, what, least, most)
  local whole = type(value) == "number" and math.tointeger(value)
  if not whole or whole < least or whole > most then
    core.expected(value, what, ("a whole number from %d to %d"):format(least, most))
  end
  return whole --[[@as integer]]
end

---@param value any
---@return string
function check.path(value)
  if type(value) ~= "string" then core.expected(value, "the path", "a string") end
  if value:find "\0" then core.expected(value, "the path", "a string with no NUL in it") end
  return value
end

---Whether it is a table, and no object such as a data set.
---@param value any
---@return boolean
function check.is_table(value) return type(value) == "table" and not check.class_of(value) end

---Whether it is such a table, with no gap and no named field.
---@param value any
---@return boolean
function check.is_list(value)
  if not check.is_table(value) then return false end
  local count = #value
  for key in pairs(value) do
    if math.type(key) ~= "integer" or key < 1 or key > count then return false end
    if key > 1 and value[key - 1] == nil then return false end
  end
  return true
end

---@param value any
---@param wanted string
---@return boolean
local function fits(value, wanted)
  local kind = type(value) == "table" and check.class_of(value) or type(value)
  return value == value and (wanted == kind or wanted == "any" or wanted:find(kind, 1, true) ~= nil)
end

---The usual case, which needs no sorting.
---@param options table
---@param types table<string, string>
---@return boolean
local function all_fit(options, types)
  for name, value in pairs(options) do
    if not (types[name] and fits(value, types[name])) then return false end
  end
  return true
end

---Raises unless `options` is nil, or a table with no other keys than those of `types`, each of its
---type: a Lua type or the class of a table, several joined by "|", or "any".
---@generic T: table
---@param options T?
---@param types table<string, string>
---@param what? string what the table is
---@return T
function check.options(options, types, what)
  if options == nil then return {} end
  if not check.is_table(options) then core.expected(options, what or "the argument for options", "a table") end
  if all_fit(options, types) then return options end
  for _, name in ipairs(check.sorted_keys(options, what or "the options")) do
    local value, wanted = options[name], types[name]
    if not wanted then core.choose(name, what and "field of " .. what .. ":" or "option", check.sorted_keys(types)) end
    if not fits(value, wanted) then
      core.expected(value, what and what .. "." .. name or name, "a " .. wanted:gsub("|", " or a "))
    end
  end
  return options
end

---Raises for a path whose last name has no value, with the nearest that has.
---@param path string
---@param holder any
function check.absent(path, holder)
  local names = {}
  for name in pairs(type(holder) == "table" and holder or {}) do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  table.sort(names)
  local meant = core.nearest(path:match "[^.]*$", names)
  check.fail("%s has no value%s", path, meant and ("; did you mean %q?"):format(meant) or "")
end

---@param words string
---@return table<string, true>
function check.set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do set[word] = true end
  return set
end

---Opens a file to read, or gives nil. A lack of memory says nothing of the file, and raises.
---@param path string
---@return file*?
function check.open(path)
  local file, _, code = io.open(path, "rb")
  if code == 12 then error("not enough memory", 0) end -- ENOMEM
  return file
end

return check
