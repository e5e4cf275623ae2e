-- A value as the REPL prints it: tables are spelt out, but never at length.
local layout = require "halo.util.layout"

local COLUMNS, DEPTH = 80, 3
local MOST_ENTRIES = { 100, 12, 6 } -- by depth

---@param value any
---@return boolean
local function is_plain_table(value)
  return type(value) == "table" and not rawget(debug.getmetatable(value) or {}, "__tostring")
end

---@param value any
---@return string # one short line
local function brief(value)
  if type(value) == "function" then return "function" end
  local text = tostring(value)
  local line = type(value) == "string" and text:sub(1, 200) or text:match "[^\n]*"
  line = line:sub(1, 120) .. line:match("^[\128-\191]*", math.min(#line, 120) + 1) -- in whole characters
  local cut = #line < #text and "..." or ""
  return (type(value) == "string" and ("%q"):format(line):gsub("\\\n", "\\n") or line) .. cut
end

---The keys outside the list, in order, and the length of the list.
---@param t table
---@return any[]
---@return integer listed
local function keys_of(t)
  local listed, others = 0, {}
  while rawget(t, listed + 1) ~= nil do listed = listed + 1 end
  for key in next, t do
    if math.type(key) ~= "integer" or key < 1 or key > listed then others[#others + 1] = key end
  end
  table.sort(others, function(a, b)
    if type(a) ~= type(b) then return type(a) < type(b) end
    return (type(a) == "string" or type(a) == "number") and a < b
  end)
  return others, listed
end

---@param value any
---@param depth integer
---@param open table<table, boolean> the tables that hold this value
---@return string
local function spell(value, depth, open)
  if not is_plain_table(value) then return brief(value) end
  if next(value) == nil then return "{}" end
  if depth > DEPTH or open[value] then return "{...}" end
  open[value] = true
  local others, listed = keys_of(value)
  local count, entries, short = listed + #others, {}, #others == 0
  local most = (is_plain_table(rawget(value, 1)) or count > 100) and math.min(MOST_ENTRIES[depth], 20)
    or MOST_ENTRIES[depth]
  local below = #others > 20 and DEPTH + 1 or depth + 1 -- a wide table, such as _G, only names its tables
  for k = 1, math.min(count, most) do
    local key = k <= listed and k or others[k - listed]
    local name = type(key) == "string" and key:match "^[%a_][%w_]*$" or "[" .. brief(key) .. "]"
    local entry = rawget(value, key)
    entries[k] = (k <= listed and "" or name .. " = ") .. spell(entry, below, open) .. ","
    short = short and type(entry) ~= "table" and type(entry) ~= "userdata"
  end
  if count > most then entries[#entries + 1] = ("... %d more"):format(count - most) end
  open[value] = nil
  local line = "{" .. table.concat(entries, " "):gsub(",$", "") .. "}"
  if layout.width(line) <= COLUMNS + 10 * (depth - 1) and not line:find "\n" then return line end
  local body = table.concat(short and layout.fill(entries, COLUMNS - 2 * depth) or entries, "\n")
  return "{\n  " .. body:gsub("\n", "\n  ") .. "\n}"
end

---@param value any
---@return string
return function(value) return is_plain_table(value) and spell(value, 1, {}) or tostring(value) end
