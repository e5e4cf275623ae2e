-- Files of one folder that belong together, such as a pattern's. All the new ones are written before any old one goes.
local check = require "halo.util.check"
local core = require "halo.core"
local guard = require "halo.util.guard"

local bundle = {}

-- The new files are written in the first. It becomes the second once they are complete, for the moment that they move.
local DRAFT, COMPLETE = ".halo-draft", ".halo-new"
local LOCK = ".halo-lock"

---@class halo.Bundle
---@field kind halo.FileKind
---@field witness string the name of the file that tells who wrote them all
---@field belongs fun(name: string): any whether a file of that name belongs to them

---@param folder string
local function discard(folder)
  for name in pairs(core.list_folder(folder)) do os.remove(folder .. "/" .. name) end
  os.remove(folder)
end

---@param from string
---@param to string
local function move(from, to)
  local moved, why, code = os.rename(from, to)
  if not moved then core.fail(("cannot write %s: %s"):format(to, why), code) end
end

---Waits until no other save is under way in the folder, and keeps others out until the result is closed.
---@param folder string
---@return table
local function lock(folder)
  local path = folder .. "/" .. LOCK
  while true do
    local file, why, code = io.open(path, "ab")
    if not file then core.fail("cannot write " .. why, code) end ---@cast file file*
    if core.lock_file(file, path, true) then
      return setmetatable({}, { __close = function()
        os.remove(path)
        file:close()
      end })
    end
    file:close()
  end
end

---@param folder string
---@param form halo.Bundle
---@param overwrite? boolean
local function check_old(folder, form, overwrite)
  local witness = ("%s/%s/%s"):format(folder, COMPLETE, form.witness) -- where a save that was cut short leaves it
  if not core.file_stamp(witness) then witness = folder .. "/" .. form.witness end
  local found = require "halo.data.write.recognise" (witness) or false
  for _, name in ipairs(check.sorted_keys(core.list_folder(folder))) do
    if form.belongs(name) then guard.output(folder .. "/" .. name, form.kind, overwrite, found) end
  end
end

---Makes the folder, and raises unless such files may be written there.
---@param folder string
---@param form halo.Bundle
---@param overwrite? boolean
function bundle.prepare(folder, form, overwrite)
  core.make_folder(folder)
  local _ <close> = lock(folder)
  check_old(folder, form, overwrite)
end

---Puts new files in place of all the old parts.
---@param folder string which is made if need be
---@param form halo.Bundle
---@param write fun(draft: string) writes the files into that folder
---@param overwrite? boolean
function bundle.write(folder, form, write, overwrite)
  local draft, complete = folder .. "/" .. DRAFT, folder .. "/" .. COMPLETE
  core.make_folder(folder)
  local _ <close> = lock(folder)
  check_old(folder, form, overwrite)
  discard(draft) -- a kill left it
  local _ <close> = setmetatable({}, { __close = function() discard(draft) end })
  core.make_folder(draft)
  write(draft)
  local new = core.list_folder(draft)
  for name in pairs(core.list_folder(complete)) do os.remove(complete .. "/" .. name) end
  move(draft, complete)
  for name in pairs(core.list_folder(folder)) do
    if not new[name] and form.belongs(name) then os.remove(folder .. "/" .. name) end
  end
  for name in pairs(new) do move(complete .. "/" .. name, folder .. "/" .. name) end
  os.remove(complete)
end

---The names in a folder. Raises if old and new files may be mixed there.
---@param folder string
---@return table<string, true>
function bundle.names(folder)
  local names = core.list_folder(folder)
  if names[COMPLETE] then
    check.fail("%s holds old and new files, since a save was cut short; save again, or move the rest out of %s/%s and "
      .. "remove that folder", folder, folder, COMPLETE)
  end
  return names
end

return bundle
