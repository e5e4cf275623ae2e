-- Values as bytes: `encode` and `decode` for plain data and buffers, exactly, and `key` to tell one job from another.
local check = require "halo.check"
local core = require "halo.core"

local pack = { encode = core.pack, decode = core.unpack }

---@param value any
---@param what string
---@param open table<table, integer> the depth of each table that this value lies within
---@param depth integer
---@return string
local function key_of(value, what, open, depth)
  local kind = type(value)
  if kind == "function" then return debug.getinfo(value, "S").what == "C" and "C" or string.dump(value, true) end
  if kind == "thread" or kind == "userdata" and (debug.getmetatable(value) or {}).__name ~= "halo.Buffer" then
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
---and an object other than a buffer by how it prints.
---@param value any
---@param what string names it in an error
---@return string
function pack.key(value, what) return key_of(value, what, {}, 1) end

return pack
