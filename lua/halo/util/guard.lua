-- What a save may replace: only what halo wrote as the same kind, and never what this run has loaded as data.
-- Every writer asks here first. Files are known by what they are, so that no spelling of a path gets by.
local check = require "halo.util.check"
local core = require "halo.core"
local resumed = require "halo.jobs.resume.files"

local guard = {}

---The files that were loaded: each one's path by its mark, and the reverse. One that has changed since is another file.
---@type table<string, string>, table<string, string>
local loaded, marks = {}, {}

---Notes that a file is among this run's data. A reader calls it first.
---@param path string
function guard.input(path)
  local _, mark = core.file_stamp(check.path(path))
  resumed.reading(path)
  if not mark then return end
  if loaded[marks[path]] == path then loaded[marks[path]] = nil end -- or watching a file would fill the memory
  loaded[mark], marks[path] = path, mark
end

---@param path string
---@param why string
function guard.refuse(path, why)
  check.fail("%s %s; expected another name, or overwrite = true (--force in a command) to replace it", path, why)
end

---Raises unless a file of that kind may be written at `path`.
---@param path string
---@param kind halo.FileKind
---@param overwrite? boolean anything may be replaced
---@param found? halo.FileKind|false what halo wrote it as, if another file tells that
function guard.output(path, kind, overwrite, found)
  local _, mark = core.file_stamp(check.path(path))
  resumed.writing(path)
  if overwrite or not mark then return end
  if loaded[mark] then guard.refuse(path, "holds data that this run has loaded") end
  if found == nil then found = require "halo.data.write.recognise" (path) end
  if not found then guard.refuse(path, ("exists, and is not %s that halo wrote"):format(kind)) end
  if found ~= kind then guard.refuse(path, ("holds %s, and not %s"):format(found, kind)) end
end

---@class halo.SaveOptions
---@field overwrite? boolean replace any file; by default only one that halo wrote as the same kind, and has not loaded

---The `overwrite` of a save that has no other option.
---@param options? halo.SaveOptions
---@return boolean?
function guard.overwrite(options) return check.options(options, { overwrite = "boolean" }).overwrite end

return guard
