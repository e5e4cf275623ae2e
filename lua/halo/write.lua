-- Writing data sets and fits: checks what is asked, and hands it to a format of lua/halo/write/.
local check = require "halo.check"
local core = require "halo.core"
local data = require "halo.data"
local operations = require "halo.data.operations"
local spell = require "halo.spell"

local write = {}
local exactly = data.number_text

---@class halo.WriteOptions
---@field format? "columns"|"csv"|"xml"|"nxcansas"|"sesans" by default that of the extension
---@field title? string in place of the data's

---What a format writes as one data set.
---@class halo.write.Entry
---@field kind string that of a data set, or "annular"
---@field columns table<string, any> buffers, by the names of the fields
---@field shape? integer[]
---@field title string
---@field notes string[][] the metadata: a key and a value for each, in order
---@field curve? any a fit's, in a format that has room for it beside the data
---@field residuals? any

---@class halo.write.Format
---@field writer string its module
---@field kinds string
---@field several? boolean

---@type table<string, halo.write.Format>
local FORMATS = {
  columns = { writer = "columns", kinds = "1d 2d sesans annular" },
  csv = { writer = "columns", kinds = "1d 2d sesans annular" },
  sesans = { writer = "sesans", kinds = "sesans" },
  xml = { writer = "cansas", kinds = "1d", several = true },
  nxcansas = { writer = "nxcansas", kinds = "1d 2d", several = true },
}
local EXTENSIONS = { txt = "columns", dat = "columns", csv = "csv", ses = "sesans", xml = "xml", h5 = "nxcansas",
  hdf = "nxcansas", hdf5 = "nxcansas", nxs = "nxcansas" }
local CHOICES = { ["1d"] = ".txt, .dat, .csv, .xml or .h5", ["2d"] = ".dat, .csv or .h5", sesans = ".ses, .txt or .csv",
  annular = ".txt, .dat or .csv" }

---The format that a path's extension stands for.
---@param path string
---@return string?
function write.format_of(path) return EXTENSIONS[(path:match "%.(%w+)$" or ""):lower()] end

---One line of UTF-8 that XML allows too.
---@param text string
---@return string
local function one_line(text)
  return (spell.utf8(text):gsub("[\0-\31\127]+", " "):gsub("\239\191[\190\191]", "?"))
end

---In 2D, a reader takes dq for a dq_perp that is absent, so both are written or neither.
---@param set halo.Data
---@return table<string, any>
local function columns_of(set)
  local columns = operations.columns(set)
  if set.qx and (columns.dq or columns.dq_perp) then
    local zeros = core.spaced(0, 0, #set, false)
    columns.dq, columns.dq_perp = columns.dq or zeros, columns.dq_perp or zeros
  end
  return columns
end

---@param set table a data set or an annulus
---@param title string
---@return halo.write.Entry
local function entry_of(set, title)
  local notes, sector = {}, set.sector
  for _, key in ipairs(check.sorted_keys(set.meta)) do
    local value, unit = set.meta[key], key == "temperature" and set.meta.temperature_unit
    if key ~= "title" and key ~= "temperature_unit" and not (sector and key == "sector") then
      local text = type(value) == "number" and exactly(value) or tostring(value)
      notes[#notes + 1] = { one_line(key), one_line(unit and ("%s %s"):format(text, unit) or text) }
    end
  end
  if sector then
    notes[#notes + 1] = { "sector", ("angle %s width %s"):format(exactly(sector.angle), exactly(sector.width)) }
  end
  return { kind = set.kind or "annular", columns = set.kind and columns_of(set) or set, shape = set.shape,
    title = one_line(title), notes = notes }
end

---@param path string
---@param options? halo.WriteOptions
---@return string format
---@return string? title
local function check_request(path, options)
  check.path(path)
  options = check.options(options, { format = "string", title = "string" })
  local format = options.format or write.format_of(path)
  if not format then core.expected(path, "the path", ".txt, .dat, .csv, .xml, .h5 or .ses at its end, or format") end
  core.choose(format, "format", check.sorted_keys(FORMATS))
  return format --[[@as string]], options.title
end

---@param entries halo.write.Entry[]
---@param path string
---@param format string
local function write_entries(entries, path, format)
  for _, entry in ipairs(entries) do
    local kind = entry.kind
    if not FORMATS[format].kinds:find(kind, 1, true) then
      check.fail("%s: the format %s has no place for %s data; expected %s", path, format,
        kind == "annular" and kind or kind:upper(), CHOICES[kind])
    end
  end
  if #entries > 1 and not FORMATS[format].several then
    check.fail("%s: the format %s holds one data set, and there are %d; expected .xml or .h5, or a file for each", path,
      format, #entries)
  end
  require("halo.write." .. FORMATS[format].writer)(entries, path, format)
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
  write_entries(entries, path, format)
end

---@param ring halo.Annulus
---@param path string
---@param options? halo.WriteOptions
function write.annulus(ring, path, options)
  local format, title = check_request(path, options)
  local entry = entry_of(ring, title or ring.title)
  table.insert(entry.notes, { "ring", ("from %s to %s 1/A"):format(exactly(ring.qmin), exactly(ring.qmax)) })
  write_entries({ entry }, path, format)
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
  for k = 1, FORMATS[format].several and #parts or 0 do
    entries[#parts + k] = companion(entries[k], parts[k].curve, "fit")
    entries[2 * #parts + k] = companion(entries[k], parts[k].residuals, "residuals")
  end
  write_entries(entries, path, format)
end

return write
