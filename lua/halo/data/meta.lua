-- The title and metadata of a data set, from a reader's notes and the free text of a header.
local spell = require "halo.util.spell"

local meta = {}

local LONGEST = 500 -- bytes of a line or a value that count

---What files call the keys that are the same in every format, the best first; in lower case, without punctuation.
local UNIFORM = {
  title = { "title", "subtitle", "label" },
  run = { "run", "runnumber", "runno", "numor", "foreground", "file", "corfiles" },
  time = { "timestamp", "starttime", "start", "datetime", "date", "time", "created" },
  temperature = { "temperature", "sampletemperature", "temp", "sampletemp" },
}

---Zero of a scale of temperature in °C, and the size of its degree.
local SCALES = {
  c = { 0, 1 },
  celsius = { 0, 1 },
  centigrade = { 0, 1 },
  k = { -273.15, 1 },
  kelvin = { -273.15, 1 },
  mk = { -273.15, 1e-3 },
  f = { -160 / 9, 5 / 9 },
  fahrenheit = { -160 / 9, 5 / 9 },
}

---Bytes from a file as one line to print.
---@param bytes string
---@return string
function meta.printable(bytes)
  if bytes:find "^[ -~]*$" then return bytes end
  return (spell.text(bytes):gsub("[%z\1-\31\127]", function(c) return c == "\t" and " " or "?" end))
end

---@param text string
---@return string # without padding or the empty cells of a spreadsheet
local function trim(text) return text:match('^.*[^%s",;]', text:find '[^%s",;]' or 1) or "" end

---For a key as a file has it: the same, tidied; and as in UNIFORM. The files of a series repeat their keys.
---@type table<string, [string, string]>
local spellings = setmetatable({}, {
  __mode = "v",
  __index = function(known, key)
    local word = trim(key):lower():match "^[^(%[/]*":gsub("_[ck]$", ""):gsub("%A", "")
    local pair = { meta.printable(trim(key)), word }
    known[key] = pair
    return pair
  end,
})

---Adds each `key: value` of a line. A wide gap or a semicolon sets one apart from the next.
---@param line string
---@param add fun(key: string, value: string)
---@return string? # the line, if it does not open with a key
local function read_line(line, add)
  local key, rest = line:match "^(%a[^:=]*)[:=](.*)"
  if not key or key:find "%d$" and rest:find "^%d%d" then return line end -- that colon is in a time of day
  while key do
    if key == "title" or not (rest:find(":", 1, true) or rest:find("=", 1, true)) then return add(key, rest) end
    local at, next_key, after = rest:match "()[ ;] +(%a[%a_]* ?%a*) ?[:=]()"
    add(key, rest:sub(1, (at or 0) - 1))
    key, rest = next_key, rest:sub(after or 1)
  end
end

---@param header string
---@param add fun(key: string, value: string)
---@return string? # the first line of free text
local function read_header(header, add)
  local first
  for raw in header:gmatch "[^\n]+" do
    local line = raw:sub(1, LONGEST):gsub("\t", "  ")
    local free = read_line(line:sub(line:find '[^%s#%%",;]' or #line + 1), add)
    if not first and free and free:find "%w" then
      first = trim(free)
      add("time", free:match "%d+%-%a%a%a%-%d%d%d%d[ ,;]%d+:[%d:]+" or "") -- these are how ISIS has them
      add("run", free:match "SAMPLE:[ ,;]*(%d+)" or free:match "Workspace:[ ,;]*(%d+)" or "")
    end
  end
  return first
end

---@param text string such as "298.15 K"
---@param unit string the unit, if the text has none
---@return number? degrees
---@return string? unit "C", or nil if the number is as the file has it
local function temperature(text, unit)
  local digits, rest = text:match "^([-+]?[%d.,]+[eE][-+]?%d+)(.*)"
  if not digits then digits, rest = text:match "^([-+]?[%d.,]+)(.*)" end
  digits = digits and digits:gsub(",$", "")
  if digits and digits:find "^[1-9]%d?%d?,%d%d%d$" then return end -- that comma may separate thousands
  local number = digits and tonumber((digits:gsub(",", digits:find "%." and "" or ".")))
  if not number or math.abs(number) == math.huge then return end
  local scale = SCALES[(rest:find "%a" and rest or unit):lower():gsub("deg[re]*s?", ""):match "%a+"]
  if not scale then return number end
  return (scale[1] + scale[2] * number + 5e-10) * 1e9 // 1 / 1e9, "C" -- rounded, so that 298.15 K is 25
end

---@param notes string[] keys and values in turn, which come before those of the header
---@param header string
---@return string title
---@return table<string, string|number> meta
function meta.read(notes, header)
  local found, by_word = {}, {} ---@type table<string, any>, table<string, [string, string]>
  local function add(key, value)
    if value == "" then return end
    local word
    key, word = table.unpack(spellings[key])
    value = meta.printable(trim(value))
    if value == "" or key == "sep" or found[key] then return end
    found[key], by_word[word] = value, by_word[word] or { key, value }
  end
  for k = 1, #notes, 2 do add(notes[k], notes[k + 1]:sub(1, LONGEST)) end
  local first = read_header(header, add)

  local best = {} ---@type table<string, [string, string]>
  for name, words in pairs(UNIFORM) do
    for _, word in ipairs(words) do best[name] = best[name] or by_word[word] end
  end
  found.title = nil
  found.run = best.run and (best.run == by_word.foreground and best.run[2]:match "^%w+" or best.run[2])
  found.time = best.time and best.time[2]
  if best.time and best.time == by_word.date and by_word.time and by_word.time[2]:find "^%d+:%d%d" then
    found.time = best.time[2] .. " " .. by_word.time[2]
  end
  if best.temperature then
    local key, text = table.unpack(best.temperature)
    local unit = by_word.temperatureunit and by_word.temperatureunit[2] or key:match "^.*[(%[/_](.*)" or ""
    found.temperature, found.temperature_unit = temperature(text, unit)
  end
  return best.title and best.title[2] or meta.printable(first or ""), found
end

return meta
