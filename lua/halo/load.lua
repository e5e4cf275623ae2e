-- halo.load: the data sets of a file.
local check = require "halo.check"
local core = require "halo.core"
local data = require "halo.data"

local files = {}

---Text from a file, fit to print and to put in JSON.
---@param text string
---@return string
local function printable(text)
  return (text:gsub(utf8.len(text) and "%c" or "[%c\128-\255]", function(c) return c == "\t" and " " or "?" end))
end

---@param text string
---@return string # without comment marks, padding or the empty cells of a spreadsheet
local function trim(text)
  return printable(text:sub(1, 500)):match("^[%s#%%\",;]*(.*)"):match('^.*[^%s",;]') or ""
end

---The title is the value of a key that says so, or else the first line of free text.
---@param header string
---@return string title
---@return table<string, string> meta
local function read_header(header)
  local meta, named, first = {}, nil, nil
  for raw in header:gmatch("[^\n]+") do
    local line = trim(raw)
    local key, value = line:match("^(%a[^:=]*)[:=](.*)")
    if key and not (key:find("%d$") and value:find("^%d%d")) then -- that colon is in a time of day
      key, value = trim(key), trim(value)
      if value ~= "" and key ~= "sep" then
        meta[key] = meta[key] or value
        local word = key:lower()
        if word == "title" or word == "subtitle" or word == "label" then named = named or value end
      end
    elseif line:find("%w") then
      first = first or line
    end
  end
  return named or first or "", meta
end

---@param path string
---@param q_unit? string
---@return halo.Data[]
local function read(path, q_unit)
  local sets, checksum = core.load(path, q_unit)
  for number, fields in ipairs(sets) do
    if fields.fault then check.fail("%s", fields.fault) end
    local title, meta = read_header(fields.header or "")
    for k = #fields.notes - 1, 1, -2 do meta[fields.notes[k]] = trim(fields.notes[k + 1]) end
    fields.title, fields.meta, fields.header, fields.notes = meta.title or title, meta, nil, nil
    fields.file, fields.dataset, fields.q_unit, fields.checksum = path, number, q_unit, ("crc32:%08x"):format(checksum)
    for k, warning in ipairs(fields.warnings) do fields.warnings[k] = printable(warning) end
    local ok, grid = pcall(core.grid, data.grid_fields(fields))
    if not ok then check.fail("%s: %s", path, (tostring(grid):gsub("^.-:%d+: ", ""))) end
    sets[number] = data.seal(fields, grid)
  end
  return sets
end

---@param set halo.Data
---@return halo.Data
local function announce(set)
  for _, warning in ipairs(set.warnings) do warn(warning) end
  return set
end

---Every data set of a file.
---@param path string
---@param options? {q_unit?: string} `q_unit`, such as "1/nm", overrides the file's
---@return halo.Data[]
function files.load_all(path, options)
  local sets = read(path, check.options(options, { q_unit = "string" }).q_unit)
  for _, set in ipairs(sets) do announce(set) end
  return sets
end

---One data set of a file: the first, unless `dataset` says otherwise.
---@param path string
---@param options? {dataset?: integer, q_unit?: string}
---@return halo.Data
function files.load(path, options)
  options = check.options(options, { dataset = "number", q_unit = "string" })
  local sets = read(path, options.q_unit)
  local set = sets[options.dataset or 1]
  if not set then core.expected(options.dataset, "dataset", ("1, since %s holds one data set"):format(path)) end
  return announce(set)
end

return files
