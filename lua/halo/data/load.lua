-- halo.load: the data sets of a file.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local data = require "halo.data"
local guard = require "halo.util.guard"

local files = {}

---Takes a note that halo wrote out of the metadata.
---@param meta table
---@param key string
---@param pattern string with two captures
---@return number?, number? # its two numbers
local function take_note(meta, key, pattern)
  local a, b = (meta[key] or ""):match(pattern)
  a, b = tonumber(a), b and require "halo.util.spell".number(b)
  if not (a and b) then return end
  meta[key] = nil
  return a, b
end

---Takes what halo wrote of the grid out of the metadata.
---@param object any
---@param meta table
local function complete(object, meta)
  if meta.sector and object.kind == "1d" then
    local angle, width = take_note(meta, "sector", "^angle (%S+) width (%S+)$")
    core.data_complete(object, { sector = angle and { angle = angle, width = width } })
  elseif meta.q_range and object.kind == "sesans" then
    local from, to = take_note(meta, "q_range", "^from (%S+) to (%S+)$")
    core.data_complete(object, { q_range = from and { from, to } })
  elseif meta.image_shape and object.shape then
    take_note(meta, "image_shape", "^(%d+) x (%d+)$")
  end
end

---Makes a data set of one entry of what `core.load` gives.
---@param fields table
---@param number integer
---@param path string
---@param q_unit? string
---@param checksum integer
---@return halo.Data
local function finish(fields, number, path, q_unit, checksum)
  local meta = require "halo.data.meta"
  fields.title, fields.meta = meta.read(fields.notes, fields.header or "")
  local object = fields.object
  fields.object, fields.notes, fields.header = nil, nil, nil
  fields.file, fields.dataset, fields.q_unit, fields.checksum = path, number, q_unit, ("crc32:%08x"):format(checksum)
  blame.within(path .. ": ", complete, object, fields.meta)
  for k, warning in ipairs(fields.warnings) do fields.warnings[k] = meta.printable(warning) end
  return data.seal(object, fields)
end

---@param set halo.Data
---@return halo.Data
local function announce(set)
  for _, warning in ipairs(set.warnings) do warn(warning) end
  return set
end

---Each data set of a file or, in its place, why it cannot be used. It shows no warning.
---@param path string
---@param q_unit? string
---@return (halo.Data|string)[]
function files.each(path, q_unit)
  guard.input(path)
  local sets, checksum = core.load(path, q_unit)
  for number, set in ipairs(sets) do
    if type(set) == "table" then sets[number] = finish(set, number, path, q_unit, checksum) end
  end
  return sets
end

---Every data set of a file, whose format is told from its content. One that has no usable row is
---left out with a warning; the others keep their number in `dataset`.
---@param path string
---@param options? {q_unit?: string} `q_unit`, such as "1/nm", overrides the file's
---@return halo.Data[]
function files.load_all(path, options)
  local list = {}
  for _, set in ipairs(files.each(path, check.options(options, { q_unit = "string" }).q_unit)) do
    if type(set) == "string" then warn(set, "; it is left out") else list[#list + 1] = announce(set) end
  end
  return list
end

---One data set of a file: the first, unless `dataset` says otherwise. The content tells the format:
---columns, ISIS text, NIST ABS or 2D, Anton Paar PDH, SESANS, canSAS XML or NXcanSAS.
---@param path string
---@param options? {dataset?: integer, q_unit?: string} `q_unit`, such as "1/nm", overrides the file's
---@return halo.Data
function files.load(path, options)
  options = check.options(options, { dataset = "number", q_unit = "string" })
  local chosen = check.path(path):match "#(%d+)$"
  if chosen and not core.file_stamp(path) then
    check.fail("there is no file %s; expected its path alone, and the option {dataset = %s}", path, chosen)
  end
  guard.input(path)
  local sets, checksum = core.load(path, options.q_unit)
  local number = math.tointeger(options.dataset or 1) or 0
  if not sets[number] then
    local range = #sets == 1 and "1, since %s holds one data set" or "1 to " .. #sets .. ", the data sets of %s"
    core.expected(options.dataset, "dataset", range:format(path))
  end
  if type(sets[number]) == "string" then check.fail("%s", sets[number]) end
  return announce(finish(sets[number] --[[@as table]], number, path, options.q_unit, checksum))
end

return files
