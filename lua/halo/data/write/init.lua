-- Writing data sets and fits: checks what is asked, and hands it to a format of lua/halo/data/write/.
local check = require "halo.util.check"
local core = require "halo.core"
local data = require "halo.data"
local guard = require "halo.util.guard"
local operations = require "halo.data.operations"
local spell = require "halo.util.spell"

local write = {}
local exactly = spell.lua

---@class halo.WriteOptions: halo.SaveOptions
---@field format? "columns"|"csv"|"xml"|"nxcansas"|"sesans" by default that of the extension
---@field title? string in place of the data's

---What a format writes as one data set.
---@class halo.write.Entry
---@field kind string that of a data set, or "annular"
---@field set any the data set or annulus
---@field columns table<string, any> buffers, by the names of the fields
---@field shape? integer[]
---@field title string
---@field notes string[][] the metadata: a key and a value for each, in order
---@field curve? any a fit's, in a format that has room for it beside the data
---@field residuals? any

---@class halo.write.Format
---@field name string
---@field writer string its module in lua/halo/data/write/, a function of the list of entries, the path and that name
---@field extensions string
---@field kinds string of the entries that it has a place for
---@field several? boolean it holds more than one

---@type halo.write.Format[]
local FORMATS = {
  { name = "columns", writer = "columns", extensions = ".dat .txt", kinds = "1d 2d sesans annular" },
  { name = "csv", writer = "columns", extensions = ".csv", kinds = "1d 2d sesans annular" },
  { name = "xml", writer = "cansas", extensions = ".xml", kinds = "1d", several = true },
  { name = "nxcansas", writer = "nxcansas", extensions = ".h5 .hdf .hdf5 .nxs", kinds = "1d 2d", several = true },
  { name = "sesans", writer = "sesans", extensions = ".ses", kinds = "sesans" },
}

---@param words string
---@param word string
---@return boolean
local function lists(words, word) return (" " .. words .. " "):find(" " .. word .. " ", 1, true) ~= nil end

---The format that a path's extension stands for.
---@param path string
---@return string?
function write.format_of(path)
  local extension = (path:match "%.%w+$" or "none"):lower()
  for _, format in ipairs(FORMATS) do
    if lists(format.extensions, extension) then return format.name end
  end
end

---For a message: an extension of each format that would do.
---@param kind? string
---@param several? boolean
---@return string
local function choices(kind, several)
  local found = {}
  for _, format in ipairs(FORMATS) do
    if (not kind or lists(format.kinds, kind)) and (format.several or not several) then
      found[#found + 1] = format.extensions:match "%S+"
    end
  end
  return (table.concat(found, ", "):gsub(", (%S+)$", " or %1"))
end

---One line of UTF-8 that XML allows too.
---@param text string
---@return string
local function one_line(text)
  return (spell.text(text):gsub("[\0-\31\127]+", " "):gsub("\239\191[\190\191]", "?"))
end

---@param set table a data set or an annulus
---@param title string
---@return halo.write.Entry
local function entry_of(set, title)
  local notes, sector, range = {}, set.sector, set.q_range
  if sector then
    notes[1] = { "sector", ("angle %s width %s"):format(exactly(sector.angle), exactly(sector.width)) }
  elseif range and (range[1] > 0 or range[2] < math.huge) then
    notes[1] = { "q_range", ("from %s to %s"):format(exactly(range[1]), exactly(range[2])) }
  end
  local taken = notes[1] and notes[1][1]
  for _, key in ipairs(check.sorted_keys(set.meta)) do
    local value, unit = set.meta[key], key == "temperature" and set.meta.temperature_unit
    if key ~= "title" and key ~= "temperature_unit" and key ~= taken then
      local text = type(value) == "number" and exactly(value) or tostring(value)
      notes[#notes + 1] = { one_line(key), one_line(unit and ("%s %s"):format(text, unit) or text) }
    end
  end
  return { kind = set.kind or "annular", set = set, columns = check.copy(set), shape = set.shape,
    title = one_line(title), notes = notes }
end

---@param path string
---@param options? halo.WriteOptions
---@return halo.write.Format format
---@return string? title
local function check_request(path, options)
  check.path(path)
  options = check.options(options, { format = "string", title = "string", overwrite = "boolean" })
  local name, names = options.format or write.format_of(path), {}
  if not name then core.expected(path, "the path", choices() .. " at its end, or format") end
  for k, format in ipairs(FORMATS) do
    if format.name == name then return format, options.title end
    names[k] = format.name
  end
  return core.choose(name, "format", names) --[[@as any]]
end

---@param entries halo.write.Entry[]
---@param path string
---@param format halo.write.Format
---@param options? halo.WriteOptions
local function write_entries(entries, path, format, options)
  for _, entry in ipairs(entries) do
    local kind = entry.kind
    if not lists(format.kinds, kind) then
      check.fail("%s: the format %s has no place for %s data; expected %s", path, format.name,
        kind == "annular" and kind or kind:upper(), choices(kind))
    end
  end
  if #entries > 1 and not format.several then
    check.fail("%s: the format %s holds one data set, and there are %d; expected %s, or a file for each", path,
      format.name, #entries, choices(nil, true))
  end
  guard.output(path, entries[1].curve and "a fitted curve" or "a data set", options and options.overwrite)
  require("halo.data.write." .. format.writer)(entries, path, format.name)
end

---@param sets halo.Data|halo.Data[]
---@param path string
---@param options? halo.WriteOptions
function write.data(sets, path, options)
  local format, title = check_request(path, options)
  local entries = {}
  if operations.is_data(sets) or type(sets) ~= "table" or rawlen(sets) == 0 then sets = { sets } end
  for k = 1, math.max(#sets, 1) do
    if not operations.is_data(sets[k]) then core.expected(sets[k], "what is to be saved", "one or more data sets") end
    entries[k] = entry_of(sets[k], title or sets[k].title)
  end
  write_entries(entries, path, format, options)
end

---@param ring halo.Annulus
---@param path string
---@param options? halo.WriteOptions
function write.annulus(ring, path, options)
  local format, title = check_request(path, options)
  local entry = entry_of(ring, title or ring.title)
  table.insert(entry.notes, { "ring", ("from %s to %s 1/A"):format(exactly(ring.qmin), exactly(ring.qmax)) })
  write_entries({ entry }, path, format, options)
end

---Values at the points of an entry, as an entry of their own.
---@param entry halo.write.Entry
---@param values any
---@param name string
---@return halo.write.Entry
local function companion(entry, values, name)
  local set = entry.columns
  return entry_of(data.new { q = set.q, qx = set.qx, qy = set.qy, shape = entry.shape, pixel = set.pixel, I = values },
    entry.title == "" and name or ("%s (%s)"):format(entry.title, name))
end

---A format of several data sets gets those of the parts, then their curves, and then their residuals.
---@param fit table with `data`, `curve` and `residuals`, or with `parts`, a list of such that each may have a `name`
---@param path string
---@param options? halo.WriteOptions
function write.fit(fit, path, options)
  local format, title = check_request(path, options)
  local entries, parts = {}, fit.parts or { fit }
  for k, part in ipairs(parts) do
    local entry = entry_of(part.data, #parts > 1 and part.name or title or part.data.title)
    entry.curve, entry.residuals, entries[k] = part.curve, part.residuals, entry
  end
  for k = 1, format.several and #parts or 0 do
    entries[#parts + k] = companion(entries[k], parts[k].curve, "fit")
    entries[2 * #parts + k] = companion(entries[k], parts[k].residuals, "residuals")
  end
  write_entries(entries, path, format, options)
end

return write
