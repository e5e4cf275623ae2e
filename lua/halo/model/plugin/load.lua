-- Reads a user's model: a file, or a table that a script gives. A user's physics enters halo only here.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local fields = require "halo.model.plugin.fields"
local hosted = require "halo.model.plugin.hosted"
local physics = require "halo.model.plugin.physics"
local shelves = require "halo.model.shelf"
local tokens = require "halo.model.plugin.tokens"

---The line of `text` on which `segment` begins, if it stands there as it is.
---@param text string
---@param segment string
---@return integer?
local function line_within(text, segment)
  local start = text:find(segment, 1, true)
  return start and select(2, text:sub(1, start - 1):gsub("\n", "")) + 1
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
---@return any entry not yet checked
---@return fun(keys: halo.plugin.Keys): string location
---@return (fun(entry: halo.ModelTable): string)? # writes its physics, if that is not halo's kind
local function open(shelf, path)
  if path:find "%.py$" then return require "halo.model.sasmodels".open(shelf, path) end
  local live = shelf.live[path] and check.copy(shelf.live[path])
  if live and check.is_list(live.parameters) then -- the check fills in its rows
    live.parameters = check.copy(live.parameters)
    for k, row in ipairs(live.parameters) do live.parameters[k] = check.is_table(row) and check.copy(row) or row end
  end
  if live then return live, function() return "" end end
  local text, given = shelf:read(path), shelf:is_given(path)
  return core.plain_data(text, path), function(keys) return given and "" or ("%s:%d: "):format(path, fields.line(text,
    keys)) end
end

---@param shelf halo.Shelf
---@param path string
---@param find fun(name: string): halo.ModelTable, string finds its base
---@return halo.ModelTable
---@return string physics
---@return fun(keys: halo.plugin.Keys): string location
return function(shelf, path, find)
  local given, location, write = open(shelf, path)
  local function directive(keys)
    local file, line = location(keys):match "^(.*):(%d+): $"
    return tokens.line(file or table.concat(keys, "."), math.tointeger(line) or 1)
  end
  local field = fields.check(given, location)
  local entry = field.value
  local source
  entry.own_physics = not entry.base or nil
  if hosted.is_one(entry) then
    return entry, hosted.complete(entry), location
  elseif entry.base then
    local name = entry.base --[[@as string]]
    if name:find "%.%a+$" and not (shelf.is_table(path) or path:find "%.py$") then name = shelves.beside(name, path) end
    local base = blame.within(location { "base" }, function() return { find(name) } end)
    field:at "base":expect(not base[1].hosted, "a model whose physics is C")
    entry, source = require "halo.model.plugin.derive" (field, base[1], base[2], directive)
  elseif write then
    source = write(entry)
  else
    local own, file, line = physics_of(shelf, path, field)
    source = physics.translate(shelf:with_includes(own:gsub("\r\n?", "\n"), file, line), entry)
  end
  return entry, '#include "halo/sas/plain.cl"\n' .. source .. tokens.line("halo's calls of the physics", 1), location
end
