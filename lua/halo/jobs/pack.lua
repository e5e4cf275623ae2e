-- Values as bytes: `encode` and `decode` for plain data and buffers, exactly, and `key` to tell one job from another.
local check = require "halo.util.check"
local core = require "halo.core"

local pack = { encode = core.pack, decode = core.unpack }

-- A key must be the same in every later release, or checkpoints would be refused. So this list may not change.
local POINTS = "q qx qy xi dq dq_perp slit_length slit_width q_accept q_range sector I dI shadow title "
  .. "meta q_mean dxi shape pixel file dataset"

---What the user gave to make a model, a grid or a data set; any other value as it is.
---@param value any
---@return any
local function essence_of(value)
  local class, fields = check.class_of(value), {}
  if class == "halo.Model" then
    local recipe = require "halo.model.catalogue".recipe(value)
    local options = recipe.options
    return { value.name, value.precision, options.tolerance, options.fast, options.members, recipe.shelf.files,
      next(recipe.shelf.live) and recipe.shelf.live, value.molecule and { options.radiation, options.model,
        options.location, options.assembly, options.hetero, options.waters } }
  end
  if class ~= "halo.Data" and class ~= "halo.Grid" then return value end
  for name in POINTS:gmatch "%S+" do fields[name] = value[name] end
  return fields
end

---@param value any
---@param what string
---@param open table<table, integer> the depth of each table that this value lies within
---@param depth integer
---@return string
local function key_of(value, what, open, depth)
  value = essence_of(value)
  local kind = type(value)
  if kind == "function" then -- halo's own code changes with the release, and so counts as C does
    local about = debug.getinfo(value, "S")
    return (about.what == "C" or about.source:find "^=halo:") and "C" or string.dump(value, true)
  end
  if kind == "thread" or kind == "userdata" and check.class_of(value) ~= "halo.Buffer" then
    return (tostring(value):gsub("0x%x+", ""))
  end
  if kind ~= "table" then return core.pack(value) end
  if open[value] then return "^" .. open[value] end
  if depth > 100 then check.fail("%s holds tables more than 100 deep", what) end
  open[value] = depth
  local entries = {}
  for name, item in pairs(value) do
    local sum = core.crc32(key_of(name, what, open, depth + 1))
    entries[#entries + 1] = core.crc32(key_of(item, what, open, depth + 1), sum)
  end
  open[value] = nil
  table.sort(entries)
  return core.pack(entries)
end

---Checksums that change with any part of a value, and are the same in every process. A function counts by its code,
---and a device or the like by how it prints.
---@param value any
---@param what string names it in an error
---@return string
function pack.key(value, what) return key_of(value, what, {}, 1) end

return pack
