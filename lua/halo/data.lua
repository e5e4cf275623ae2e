-- halo.data and halo.load: measured intensities with their grid.
local check = require "halo.check"
local core = require "halo.core"

local data = {}

---@class halo.DataFields: halo.GridFields
---@field I number[]|halo.Buffer 1/cm; for SESANS, ln(P/P0)/(thickness λ²) in 1/(Å² cm)
---@field dI? halo.Values
---@field title? string

---A data set, which is read-only and serves wherever a grid does. Its buffers are f64, on the host.
---@class halo.Data: halo.Points
---@field title string
---@field meta table<string, string> the `key: value` lines of the file's header
---@field I halo.Buffer
---@field dI? halo.Buffer one standard deviation
---@field shadow? halo.Buffer 1 where the beam stop hides nothing
---@field q_mean? halo.Buffer the centre of the resolution function
---@field dropped integer rows of the file that were left out
---@field warnings string[]
---@operator len: integer

local FIELD_TYPES = { I = "any", dI = "any", title = "string" }
for _, name in ipairs(core.grid_fields) do FIELD_TYPES[name] = "any" end

---@param fields table
---@return halo.GridFields
local function grid_fields(fields)
  local chosen = {}
  for _, name in ipairs(core.grid_fields) do chosen[name] = fields[name] end
  return chosen
end

---@param fields table
---@param grid halo.Grid
---@return halo.Data
local function seal(fields, grid)
  fields.kind = grid.kind
  return setmetatable({}, {
    __name = "halo.Data",
    grid = grid,
    __index = fields,
    __newindex = function(_, key)
      check.fail("cannot set %s: a data set is read-only; make another with halo.data", tostring(key))
    end,
    __pairs = function() return function(_, key) return next(fields, key) end end,
    __len = function() return #grid end,
    __tostring = function()
      local title = fields.title == "" and "" or (' "%s"'):format(fields.title)
      return ("data%s %s dI on a %s"):format(title, fields.dI and "with" or "without", tostring(grid))
    end,
  })
end

---A data set from memory. The values are copied, and keep their order.
---@param given halo.DataFields
---@return halo.Data
function data.new(given)
  if type(given) ~= "table" then core.expected(given, "the argument of halo.data", "a table with q and I") end
  check.options(given, FIELD_TYPES, "halo.data")
  local grid = core.grid(grid_fields(given))
  local fields = grid_fields(grid --[[@as table]]) --[[@as table<string, any>]]
  fields.I = core.column(given.I, "I", #grid, false)
  if given.dI ~= nil then fields.dI = core.column(given.dI, "dI", #grid, true) end
  fields.title, fields.meta, fields.dropped, fields.warnings = given.title or "", {}, 0, {}
  return seal(fields, grid)
end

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
  local fields, header = core.load(path, q_unit)
  local title, meta = read_header(header)
  fields.title, fields.meta = fields.title and trim(fields.title) or title, meta
  for k, warning in ipairs(fields.warnings) do fields.warnings[k] = printable(warning) end
  local ok, grid = pcall(core.grid, grid_fields(fields))
  if not ok then check.fail("%s: %s", path, (tostring(grid):gsub("^.-:%d+: ", ""))) end
  return { seal(fields, grid) }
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
function data.load_all(path, options)
  local sets = read(path, check.options(options, { q_unit = "string" }).q_unit)
  for _, set in ipairs(sets) do announce(set) end
  return sets
end

---One data set of a file: the first, unless `dataset` says otherwise.
---@param path string
---@param options? {dataset?: integer, q_unit?: string}
---@return halo.Data
function data.load(path, options)
  options = check.options(options, { dataset = "number", q_unit = "string" })
  local sets = read(path, options.q_unit)
  local set = sets[options.dataset or 1]
  if not set then core.expected(options.dataset, "dataset", ("1, since %s holds one data set"):format(path)) end
  return announce(set)
end

return data
