-- Plain data and buffers as bytes, and back, exactly. Equal values give equal bytes.
--
-- A value is a letter and then, little-endian: nothing for nil (n), true (t) and false (f); 8 bytes for an integer (i)
-- or a float (d); a length and the text for a string (s); the dtype, shape and contents for a buffer (b); and for a
-- table (T) the length of its list, the number of its other keys, the list, and then each key and its value.
local check = require "halo.check"
local core = require "halo.core"

local pack = {}

local DEEPEST = 100
local KEY_ORDER = { boolean = 1, number = 2, string = 3 }

---@param a any
---@param b any
---@return boolean
local function before(a, b)
  if type(a) ~= type(b) then return KEY_ORDER[type(a)] < KEY_ORDER[type(b)] end
  if type(a) == "boolean" then return b and not a end
  return a < b
end

---@param value any
---@param what string
---@param plain? fun(value: any): any
---@return string
local function encode(value, what, plain)
  local out, path = {}, {}
  ---@param item any
  ---@param depth integer
  local function put(item, depth)
    local kind, meta = math.type(item) or type(item), debug.getmetatable(item)
    if kind == "float" then
      out[#out + 1] = ("<c1d"):pack("d", item)
    elseif kind == "integer" then
      out[#out + 1] = ("<c1i8"):pack("i", item)
    elseif kind == "string" then
      out[#out + 1] = ("<c1s8"):pack("s", item)
    elseif kind == "nil" or kind == "boolean" then
      out[#out + 1] = item and "t" or item == nil and "n" or "f"
    elseif kind == "userdata" and meta and meta.__name == "halo.Buffer" then
      out[#out + 1] = "b"
      put(item.dtype, depth)
      put(item.shape, depth)
      put(item:tobytes(), depth)
    elseif kind == "table" and not meta then
      if depth > DEEPEST then check.fail("%s holds itself, or tables more than %d deep", what, DEEPEST) end
      local length, keys = 0, {}
      while item[length + 1] ~= nil do length = length + 1 end
      for key in next, item do
        if not KEY_ORDER[type(key)] then core.expected(key, "a key in " .. what, "a string, a number or a boolean") end
        if math.type(key) ~= "integer" or key < 1 or key > length then keys[#keys + 1] = key end
      end
      table.sort(keys, before)
      out[#out + 1] = ("<c1i8i8"):pack("T", length, #keys)
      for k = 1, length + #keys do
        path[depth] = k <= length and k or keys[k - length]
        if k > length then put(path[depth], depth) end
        put(item[path[depth]], depth + 1)
      end
    elseif plain then
      put(plain(item), depth)
    else
      for k = 1, depth - 1 do what = (type(path[k]) == "string" and "%s.%s" or "%s[%s]"):format(what, path[k]) end
      core.expected(item, what, "a number, a string, a boolean, a buffer, or a table of these with no metatable")
    end
  end
  put(value, 1)
  return table.concat(out)
end

---@param value any
---@param what? string names it in an error
---@return string
function pack.encode(value, what) return encode(value, what or "the result") end

---What stands for a function or an object in a key.
---@param value any
---@return any
local function likeness(value)
  if type(value) == "function" then return debug.getinfo(value, "S").what == "C" or string.dump(value, true) end
  if type(value) ~= "table" then return (tostring(value):gsub("0x%x+", "")) end
  local copy = {}
  for key, field in pairs(value) do copy[key] = field end
  return copy
end

---Bytes that tell any value from another, and are the same in every process. A function counts by its code.
---@param value any
---@param what string names it in an error
---@return string
function pack.key(value, what) return encode(value, what, likeness) end

local FORMATS = { d = "<d", i = "<i8", s = "<s8" }

---@param bytes string
---@param at integer
---@param depth integer
---@return any
---@return integer next
local function get(bytes, at, depth)
  local letter = bytes:sub(at, at)
  if FORMATS[letter] then return FORMATS[letter]:unpack(bytes, at + 1) end
  if letter == "n" then return nil, at + 1 end
  if letter == "t" or letter == "f" then return letter == "t", at + 1 end
  if letter ~= "b" and letter ~= "T" or depth > DEEPEST + 2 then core.fail "a stored result is damaged" end
  local items, length, keys = {}, 3, 0
  at = at + 1
  if letter == "T" then length, keys, at = ("<i8i8"):unpack(bytes, at) end
  for k = 1, length do items[k], at = get(bytes, at, depth + 1) end
  for _ = 1, keys do
    local key, after = get(bytes, at, depth + 1)
    items[key], at = get(bytes, after, depth + 1)
  end
  return letter == "T" and items or core.frombytes(table.unpack(items, 1, 3)), at
end

---Buffers come back on the host.
---@param bytes string
---@return any
function pack.decode(bytes) return (get(bytes, 1, 1)) end

return pack
