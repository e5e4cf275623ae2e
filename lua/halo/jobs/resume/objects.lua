-- What halo's own objects and functions count as in a checkpoint: the same in every process, and on every device.
local check = require "halo.util.check"
local core = require "halo.core"
local pack = require "halo.jobs.pack"

local objects = {}

local CHUNK = 1 << 20 -- elements of a buffer that are read at once
local LIBRARIES = { "halo", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }
local OF_HALO = { rank = true, ranks = true, version = true, grid = true, dock = true, bloch = true }

---@param fn function
---@return boolean # Lua or halo brought it
function objects.is_built_in(fn)
  local about = debug.getinfo(fn, "S")
  return about.what == "C" or about.source:find "^=halo:" ~= nil
end

---The libraries, and the functions that are built in, each with a name.
---@return table<any, string>
function objects.names()
  local names = {}
  ---@param library table
  ---@param prefix string
  local function add(library, prefix)
    for key, value in next, library do
      local is_named = type(key) == "string" and type(value) == "function" and objects.is_built_in(value)
      if is_named and (library ~= _G or not debug.getupvalue(value, 1)) then -- with upvalues, the script made it
        local name = prefix .. "." .. key
        if not names[value] or name < names[value] then names[value] = name end
      end
    end
  end
  for _, name in ipairs(LIBRARIES) do
    local library = package.loaded[name] or {}
    names[library] = name
    add(library, name)
  end
  add(require "halo.grid" --[[@as table]], "halo.grid")
  add(require "halo.bloch", "halo.bloch")
  add(_G, "~") -- the last in order, for a script may have put any of the others there
  return names
end

---@param buffer halo.Buffer
---@return integer
local function checksum(buffer)
  local sum, size = core.crc32(buffer.dtype .. table.concat(buffer.shape, " ")), buffer.size
  for first = 1, size, CHUNK do
    local flat <close> = buffer:reshape(size)
    local chunk <close> = flat:slice(first, math.min(first + CHUNK - 1, size))
    sum = core.crc32(chunk:tobytes(), sum)
  end
  return sum
end

---@type table<string, fun(object: any): table>
local CONTENTS = {
  ["halo.Buffer"] = function(buffer) return { checksum(buffer) } end,
  ["halo.Image"] = function(image) return { checksum(image:tobuffer()), image.channels } end,
  ["halo.Device"] = function() return {} end,
  ["halo.Model"] = function(model) return { pack.key(model, "a model") } end,
  ["halo.Grid"] = function(grid) return { pack.key(grid, "a grid") } end,
  ["halo.Data"] = function(data) return { pack.key(data, "a data set") } end,
  ["halo.Kernel"] = function(kernel) return { kernel.name, (debug.getuservalue(kernel, 1)) } end,
  ["halo.Program"] = function(program)
    return { program.precision, (core.program_source(program):gsub("#line [^\n]*", "")) }
  end,
  ["halo.Operation"] = function(op) return { (debug.getuservalue(op, 1):gsub("#line [^\n]*", "")) } end,
  ["halo.Pattern"] = function(pattern)
    local contents = { pattern.precision, pattern.ug or false, (debug.getuservalue(pattern, 1)) }
    for k = 1, #pattern do contents[k + 3] = pack.key(core.pattern_tilt(pattern, k), "a pattern") end
    return contents
  end,
}

---What a function of halo's was made with, such as the expression of `halo.elementwise`.
---@param fn function
---@return table
local function made_with(fn)
  local contents = {}
  for k = 1, debug.getinfo(fn, "u").nups do
    local _, value = debug.getupvalue(fn, k)
    local is_own = type(value) == "table" or type(value) == "function" and debug.getinfo(value, "S").what ~= "C"
    if not is_own then contents[k] = value end
  end
  return contents
end

---A new table of the values that anything but a script's function holds. An object that keeps them elsewhere gives
---them by the metamethod `__contents`.
---@param object any
---@param name? string if it is a library or in one
---@return table
function objects.contents(object, name)
  local class, meta = check.class_of(object), debug.getmetatable(object)
  local read = CONTENTS[class] or class and meta.__contents
  if read then
    local open, contents, closed = core.try(read, object)
    if not (open or closed) then error(contents, 0) end
    return open and contents or { "closed" }
  end
  if type(object) == "function" then return name and {} or made_with(object) end
  if type(object) ~= "table" then return { (tostring(object):gsub("0x%x+", "")) } end
  local contents, is_arguments = {}, rawequal(object, rawget(_G, "arg"))
  for key, value in next, (name == "package" or object == core.host) and {} or object do
    local idle = name and type(value) == "function" and objects.is_built_in(value)
      or name == "halo" and OF_HALO[key]
      or class and (key == "seconds" or key == "engine") or is_arguments and math.type(key) and key < 1
    if not idle then contents[key] = value end
  end
  return contents
end

return objects
