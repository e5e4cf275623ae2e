-- halo.load: the data sets of a file.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local data = require "halo.data"
local guard = require "halo.util.guard"
local reading = require "halo.data.reading"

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
---@param options halo.Reading
---@param checksum integer
---@return halo.Data
local function finish(fields, number, path, options, checksum)
  local meta = require "halo.data.meta"
  fields.title, fields.meta = meta.read(fields.notes, fields.header or "")
  local object = fields.object
  fields.object, fields.notes, fields.header = nil, nil, nil
  fields.file, fields.dataset, fields.checksum = path, number, ("crc32:%08x"):format(checksum)
  for name in pairs(reading.TYPES) do fields[name] = options[name] or fields[name] end
  blame.within(path .. ": ", complete, object, fields.meta)
  for k, warning in ipairs(fields.warnings) do fields.warnings[k] = meta.printable(warning) end
  return data.seal(object, fields)
end

---Shows what the reader warned of.
---@param set halo.Data
---@return halo.Data
function files.announce(set)
  for _, warning in ipairs(set.warnings) do warn(warning) end
  return set
end

---Each data set of a file or, in its place, why it cannot be used. It shows no warning.
---@param path string
---@param options? halo.Reading that have been checked
---@return (halo.Data|string)[]
function files.each(path, options)
  guard.input(path)
  local sets, checksum = core.load(path, options)
  for number, set in ipairs(sets) do
    if type(set) == "table" then sets[number] = finish(set, number, path, options or {}, checksum) end
  end
  return sets
end

---"run.xml#2" is the second of what run.xml holds, unless a file has that very name.
---@param path string
---@return string file
---@return integer? number
function files.split(path)
  local file, number = check.path(path):match "^(.+)#(%d+)$"
  if file and not core.file_stamp(path) then return file, math.tointeger(tonumber(number)) or 0 end
  return path, nil
end

---One data set, by its number. It shows no warning.
---@param path string
---@param dataset? number
---@param options halo.Reading that have been checked
---@return halo.Data
function files.one(path, dataset, options)
  guard.input(path)
  local sets, checksum = core.load(path, options)
  local number = math.tointeger(dataset or 1) or 0
  if not sets[number] then
    local range = #sets == 1 and "1, since %s holds one data set" or "1 to " .. #sets .. ", the data sets of %s"
    core.expected(dataset, "dataset", range:format(path))
  end
  if type(sets[number]) == "string" then check.fail("%s", sets[number]) end
  return finish(sets[number] --[[@as table]], number, path, options, checksum)
end

---Every data set of a file, whose format is told from its content. One that has no usable row is
---left out with a warning; the others keep their number in `dataset`.
---@param path string
---@param options? halo.Reading
---@return halo.Data[]
function files.load_all(path, options)
  local list = {}
  for _, set in ipairs(files.each(path, reading.of(check.options(options, reading.TYPES)))) do
    if type(set) == "string" then warn(set, "; it is left out") else list[#list + 1] = files.announce(set) end
  end
  return list
end

---@class halo.LoadOptions: halo.Reading
---@field dataset? integer the number of the data set in the file; by default 1
---@field page? integer|string in a project of SasView, the fit page whose data are wanted, by its number or name

local LOAD_TYPES = reading.with { dataset = "number", page = "number|string" }

---One data set of a file; `"a.xml#2"` is its second. The content tells the format: columns, canSAS XML, NXcanSAS,
---SESANS, a SasView project, or the text of ATSAS, RAW, ESRF, pyFAI, FIT2D, ISIS, NIST, ORNL, Anton Paar,
---Rigaku or Bruker.
---@param path string
---@param options? halo.LoadOptions
---@return halo.Data
function files.load(path, options)
  options = check.options(options, LOAD_TYPES)
  local file, number = files.split(path)
  if (number and 1 or 0) + (options.dataset and 1 or 0) + (options.page and 1 or 0) > 1 then
    check.fail("the data set of %s is chosen twice; expected one of #NUMBER, dataset and page", file)
  end
  if options.page then
    return require "halo.fit.sasview".data(require "halo.model.shelf".read(file), file, options.page,
      reading.of(options))
  end
  return files.announce(files.one(file, number or options.dataset, reading.of(options)))
end

return files
