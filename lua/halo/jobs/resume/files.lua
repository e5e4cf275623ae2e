-- The files that halo loads in the course of a job's work, by their contents.
local check = require "halo.util.check"
local core = require "halo.core"

local files = {}

---@alias halo.resume.Files table<string, string|false> by path: a checksum, or false if it is the work's own scratch

local NONE = "none"

---@type halo.resume.Files?
local watched

---@param path string
---@return string
function files.checksum(path)
  local file <close> = select(2, core.file_stamp(path)) and check.open(path)
  if not file then return NONE end
  local sum = 0
  for bytes in file:lines(1 << 16) do sum = core.crc32(bytes, sum) end
  return ("%d %08x"):format(file:seek(), sum)
end

---A file that changes as the work goes on is scratch.
---@param into halo.resume.Files
---@param found halo.resume.Files
---@return halo.resume.Files # what was new
function files.merge(into, found)
  local new = {}
  for path, sum in pairs(found) do
    if into[path] ~= sum and into[path] ~= false then
      into[path] = into[path] == nil and sum
      new[path] = into[path]
    end
  end
  return new
end

---@param path string which need not be there
function files.reading(path)
  if watched then files.merge(watched, { [path] = files.checksum(path) }) end
end

---@param path string
function files.writing(path)
  if watched then watched[path] = false end
end

---Calls `work`, and gives its result and the files that it read.
---@generic T
---@param work fun(...): T
---@param ... any
---@return T
---@return halo.resume.Files
function files.watch(work, ...)
  local outer, found = watched, {}
  local _ <close> = setmetatable({}, { __close = function() watched = outer end })
  watched = found
  local result = work(...)
  if outer then files.merge(outer, found) end
  return result, found
end

---A file that has gone does not count: its results are still the latest.
---@param stored halo.resume.Files
---@return string? # in words
function files.change(stored)
  for _, path in ipairs(check.sorted_keys(stored)) do
    local sum = stored[path] and files.checksum(path)
    if sum ~= stored[path] and sum ~= NONE then return ("the file %s has changed"):format(path) end
  end
end

return files
