-- The data that a series or the command is given: a list of sources, each a data set or a path such as "a.xml#2".
local check = require "halo.util.check"
local core = require "halo.core"
local files = require "halo.data.load"
local guard = require "halo.util.guard"
local pack = require "halo.jobs.pack"

local data_list = {}

---@alias halo.Source string|halo.Data

---Sorts paths so that run2 comes before run10.
---@param paths string[]
local function sort_naturally(paths)
  local keys = {}
  for _, path in ipairs(paths) do
    keys[path] = path:lower():gsub("0*(%d+)", function(digits) return ("%03d%s"):format(#digits, digits) end)
  end
  table.sort(paths, function(a, b) return keys[a] < keys[b] or keys[a] == keys[b] and a < b end)
end

---@param given any a pattern, or a list
---@param sort? boolean
---@return halo.Source[]
function data_list.new(given, sort)
  local list, only_paths = {}, true
  if type(given) == "string" then
    list, sort = core.glob(given), true
    if #list == 0 then check.fail("no file matches %s", given) end
  elseif not check.is_list(given) or #given == 0 then
    core.expected(given, "data", 'a pattern such as "runs/*.dat", or a list of one or more paths or data sets')
  else
    table.move(given, 1, #given, 1, list)
  end
  for k = 1, #list do
    local source = list[k]
    if check.class_of(source) == "halo.Data" then
      only_paths = false
    elseif type(source) ~= "string" or source:find "\0" then
      core.expected(source, ("data[%d]"):format(k), "a path or a data set")
    end
  end
  if only_paths and sort ~= false then sort_naturally(list) end
  return list
end

---The user's own columns, each a function or a list in the order of the sources.
---@param given table<string, any>
---@param data any as it was given
---@param list halo.Source[] the same, perhaps sorted
---@return table<string, any>
function data_list.columns(given, data, list)
  local columns, positions = {}, {}
  for k, source in ipairs(type(data) == "table" and data or list) do
    positions[source] = positions[source] or {}
    table.insert(positions[source], k)
  end
  local order = {}
  for k, source in ipairs(list) do order[k] = table.remove(positions[source], 1) end
  for _, name in ipairs(check.sorted_keys(given, "meta")) do
    local values = given[name]
    if type(values) ~= "function" and not (check.is_list(values) and #values == #list) then
      core.expected(values, "meta." .. name, ("a function, or a list of %d values, one for each item of data")
        :format(#list))
    end
    columns[name] = type(values) == "function" and values or {}
    for k = 1, type(values) == "table" and #list or 0 do columns[name][k] = values[order[k]] end
  end
  return columns
end

data_list.split = files.split

---A function that loads a source, and shows no warning. In place of a data set it may give why that cannot be used.
---It keeps the last file whose sets were asked for by number, and others until they are collected.
---@return function # of a source and a halo.Reading; it gives a list
function data_list.loader()
  local kept, last = setmetatable({}, { __mode = "v" }), nil
  return function(source, options)
    if type(source) ~= "string" then return { source } end
    local file, dataset = files.split(source)
    if not dataset then return files.each(file, options) end
    local key = pack.key({ file, options }, "the options")
    last = kept[key] or files.each(file, options)
    kept[key] = last
    -- files.one says why there is none.
    return { type(last[dataset]) == "table" and last[dataset] or files.one(file, dataset, options) }
  end
end

---Changes if any source does: a data set by its contents, and a file by its name and, with `stamps`, its size and time.
---@param list halo.Source[]
---@param stamps boolean
---@return integer[]
function data_list.key(list, stamps)
  local sums = {}
  for k, source in ipairs(list) do
    local stamp = stamps and type(source) == "string" and core.file_stamp((data_list.split(source)))
    sums[k] = core.crc32(pack.key({ source, stamp }, "data"))
  end
  return sums
end

---A name for what comes of a source, such as "012-run7". The number keeps it apart from any other.
---@param list halo.Source[]
---@param k integer
---@param dataset? integer|false if the source has several
---@return string
function data_list.name(list, k, dataset)
  local source = list[k]
  local path = type(source) == "string" and data_list.split(source) or source.file or ""
  local stem = path:match "[^/]*$":gsub("%.gz$", ""):gsub("%.[^.]*$", "")
  local number = ("%%0%dd"):format(#tostring(#list)):format(k)
  return number .. (stem ~= "" and "-" .. stem or "") .. (dataset and "-" .. dataset or "")
end

---Keeps any save from replacing a file of the list, even before it is loaded.
---@param list halo.Source[]
function data_list.protect(list)
  for _, source in ipairs(list) do
    if type(source) == "string" then guard.input((data_list.split(source))) end
  end
end

return data_list
