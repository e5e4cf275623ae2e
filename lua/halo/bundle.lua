-- Files of one folder that belong together, such as a pattern's. All the new ones are written before any old one goes.
local check = require "halo.check"
local core = require "halo.core"

local bundle = {}

-- The new files are written in the first. It becomes the second once they are complete, for the moment that they move.
local DRAFT, COMPLETE = ".halo-draft", ".halo-new"

---@param folder string
local function discard(folder)
  for name in pairs(core.list_folder(folder)) do os.remove(folder .. "/" .. name) end
  os.remove(folder)
end

---@param from string
---@param to string
local function move(from, to)
  local moved, why = os.rename(from, to)
  if not moved then check.fail("cannot write %s: %s", to, why) end
end

---@param folder string which is made if need be
---@param write fun(draft: string) writes the files into that folder
---@param outdated? fun(name: string): any whether an old file goes, although no new one has its name
function bundle.write(folder, write, outdated)
  local draft, complete = folder .. "/" .. DRAFT, folder .. "/" .. COMPLETE
  core.make_folder(folder)
  discard(draft) -- a kill left it
  local _ <close> = setmetatable({}, { __close = function() discard(draft) end })
  core.make_folder(draft)
  write(draft)
  local new = core.list_folder(draft)
  for name in pairs(core.list_folder(complete)) do os.remove(complete .. "/" .. name) end
  move(draft, complete)
  for name in pairs(core.list_folder(folder)) do
    if outdated and not new[name] and outdated(name) then os.remove(folder .. "/" .. name) end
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
