-- The files that one model is made from. They are read afresh for each model, and kept so that it can be saved.
local check = require "halo.util.check"
local core = require "halo.core"
local resumed = require "halo.jobs.resume.files"
local spell = require "halo.util.spell"

---@class halo.Shelves
---@field own_path? string folders that the program which embeds halo has named; they go before HALO_MODEL_PATH
local shelf = {}

local GIVEN = "(table)/"

---@class halo.Shelf
---@field files table<string, string> the text of each, by its path
---@field found table<string, string> the paths of the models that were asked for by name
---@field live table<string, halo.ModelTable> the tables that have functions, which no text can hold
---@field options halo.ModelOptions those of the model that is being made
---@field sealed? boolean it was saved, and holds all that there is
local Shelf = {}
Shelf.__index = Shelf

---@param files? table<string, string> those of a saved model
---@param found? table<string, string>
---@return halo.Shelf
function shelf.new(files, found)
  return setmetatable({ files = files or {}, found = found or {}, live = {}, options = {}, sealed = files ~= nil },
    Shelf)
end

---The models on HALO_MODEL_PATH. The first of a name counts, and NAME.lua comes before NAME.py.
---@return table<string, string> # paths by name
function shelf.on_path()
  local paths, getenv = {}, rawget(os, "getenv") -- a sandbox has none
  for folder in ((shelf.own_path or "") .. ":" .. (getenv and getenv "HALO_MODEL_PATH" or "")):gmatch "[^:]+" do
    for _, file in ipairs(check.sorted_keys(core.list_folder(folder))) do
      local name = file:match "^([%w_-]+)%.lua$" or file:match "^(%w[%w_-]*)%.py$"
      if name and not paths[name] then paths[name] = folder:gsub("/$", "") .. "/" .. file end
    end
  end
  return paths
end

---@param path string
---@param file string
---@return string # the path as seen from that file
function shelf.beside(path, file) return path:find "^/" and path or (file:match "^.*/" or "") .. path end

---A text file as editors save them, in UTF-8 with plain ends of lines.
---@param path string
---@param context? string stands before an error
---@return string
function shelf.read(path, context)
  local text, why = core.read_text(path)
  if not text then check.fail("%s%s", context or "", why) end ---@cast text string
  resumed.reading(path)
  if text:find "%z" then check.fail("%s has a NUL in it; expected text, in UTF-8", path) end
  return (spell.text(text):gsub("^\u{feff}", ""):gsub("\r\n?", "\n"))
end

---@param path string
---@param context? string
---@return string
function Shelf:read(path, context)
  if self.sealed and not self.files[path] then check.fail("the saved model lacks its file %s", path) end
  self.files[path] = self.files[path] or shelf.read(path, context)
  return self.files[path]
end

---A structure's file, whose reader takes it as it is.
---@param path string
---@return string
function Shelf:read_raw(path)
  if self.sealed or self.files[path] then return self:read(path) end
  local text, why = core.read_text(check.path(path), true)
  if not text then core.fail(why or "", 2) end -- ENOENT
  require "halo.util.guard".input(path)
  self.files[path] = text
  return text --[[@as string]]
end

local STRUCTURES = check.set_of "pdb ent cif xyz"

---@param name string
---@return boolean
function shelf.is_structure(name) return STRUCTURES[name:lower():gsub("%.gz$", ""):match "%.(%a+)%d*$"] or false end

---@param path string
---@return boolean
function Shelf:has(path) return self.files[path] ~= nil or not self.sealed and core.file_stamp(path) ~= nil end

---C with the user's includes in place, so that the compiler reads no file. C's own headers are not needed.
---@param text string
---@param file string
---@param first integer the line of that file on which the text begins
---@param seen? table<string, true> a file is included once
---@return string
function Shelf:with_includes(text, file, first, seen)
  local included = seen or {}
  return core.expand_includes(text, require "halo.model.plugin.tokens".name(file), first, function(name, line)
    local path = shelf.beside(name, file)
    if included[path] then return "" end
    included[path] = true
    return self:with_includes(self:read(path, ("%s:%d: "):format(file, line)), path, 1, included)
  end)
end

---The file of a user's model, or nil.
---@param name string a name or a path
---@return string?
function Shelf:locate(name)
  if name:find "%.lua$" or name:find "%.py$" then return name end
  if name:find "[/.]" then
    core.expected(name, "the model", "a name, or the path of a .lua, .py, .pdb, .cif or .xyz file")
  end
  self.found[name] = self.found[name] or not self.sealed and shelf.on_path()[name] or nil
  return self.found[name]
end

---Keeps a table that a script gives as if it were a file, and returns the path.
---@param name string
---@param entry table
---@return string
function Shelf:give(name, entry)
  local path = GIVEN .. name .. ".lua"
  if entry.intensity ~= nil then
    self.live[path] = entry
    return path
  end
  self.files[path] = "return " .. spell.lua(entry) .. "\n"
  core.plain_data(self.files[path], name) -- one that is too large, or in a sandbox, is refused here
  return path
end

---@param path string
---@return boolean # it was given as a table
function Shelf.is_table(path) return path:sub(1, #GIVEN) == GIVEN end

---Whether lines of that file would mean nothing to the user.
---@param path string
---@return boolean
function Shelf:is_given(path) return not self.sealed and self.is_table(path) end

return shelf
