-- Reads a user's model: a file, or a table that a script gives. A user's physics enters halo only here.
local blame = require "halo.util.blame"
local core = require "halo.core"
local fields = require "halo.model.plugin.fields"
local physics = require "halo.model.plugin.physics"
local tokens = require "halo.model.plugin.tokens"

---@param path string
---@param file string
---@return string # the path as seen from that file
local function beside(path, file) return path:find "^/" and path or (file:match "^.*/" or "") .. path end

---The line of `text` on which `segment` begins, if it stands there as it is.
---@param text string
---@param segment string
---@return integer?
local function line_within(text, segment)
  local start = text:find(segment, 1, true)
  return start and select(2, text:sub(1, start - 1):gsub("\n", "")) + 1
end

---Puts the user's includes in place, so that the compiler reads no file. C's own headers are not needed.
---@param shelf halo.Shelf
---@param text string
---@param file string
---@param first integer the line of that file on which the text begins
---@param seen table<string, true> a file is included once
---@return string
local function expanded(shelf, text, file, first, seen)
  return core.expand_includes(text, tokens.name(file), first, function(name, line)
    local path = beside(name, file)
    if seen[path] then return "" end
    seen[path] = true
    return expanded(shelf, shelf:read(path, ("%s:%d: "):format(file, line)), path, 1, seen)
  end)
end

---The script that holds physics which was given in a table, and its line there.
---@param text string
---@return string?
---@return integer?
local function find_in_callers(text)
  for level = 2, 24 do
    local frame = debug.getinfo(level, "S")
    if not frame then break end
    local path = frame.source:match "^@([^\0]*%.lua)$"
    local script = path and core.read_text(path) or frame.source:match "^[^=].*" or ""
    local line = line_within(script:gsub("\r\n", "\n"), text)
    if line then return path or frame.short_src, line end
  end
end

---A model's physics, and the file and line at which it begins.
---@param shelf halo.Shelf
---@param path string
---@param field halo.plugin.Field its table
---@return string
---@return string file
---@return integer line
local function physics_of(shelf, path, field)
  local source, text = field.value.physics, shelf:read(path)
  if shelf:is_given(path) then
    field:at "physics":expect(source and source:find "%S", "the model's functions in C, or a base")
    local script, line = find_in_callers(source)
    return source, script or "physics", line or 1
  elseif source then
    return source, path, line_within(text, source) or fields.line(text, { "physics" })
  end
  local file = path:gsub("%.lua$", ".cl")
  return shelf:read(file, field.location {} .. "the table has no physics, and halo "), file, 1
end

---@param shelf halo.Shelf
---@param path string
---@param find fun(name: string): halo.ModelTable, string finds its base
---@return halo.ModelTable
---@return string physics
---@return fun(keys: halo.plugin.Keys): string location
return function(shelf, path, find)
  local text, given = shelf:read(path), shelf:is_given(path)
  local function location(keys) return given and "" or ("%s:%d: "):format(path, fields.line(text, keys)) end
  local function directive(keys)
    return given and tokens.line(table.concat(keys, "."), 1) or tokens.line(path, fields.line(text, keys))
  end
  local field = fields.check(core.plain_data(text, path), location)
  local entry = field.value
  local source
  if entry.base then
    local name = entry.base --[[@as string]]
    if name:find "%.lua$" and not shelf.is_table(path) then name = beside(name, path) end
    local base = blame.within(location { "base" }, function() return { find(name) } end)
    entry, source = require "halo.model.plugin.derive" (field, base[1], base[2], directive)
  else
    local own, file, line = physics_of(shelf, path, field)
    source = physics.translate(expanded(shelf, own:gsub("\r\n?", "\n"), file, line, {}), entry)
    entry.own_physics = true
  end
  return entry, '#include "halo/sas/plain.cl"\n' .. source .. tokens.line("halo's calls of the physics", 1), location
end
