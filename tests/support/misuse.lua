-- Spoils a valid call of a public function, one value at a time, and judges what comes of it by the annotations.
local annotations = require "halo.manual.annotations"
local check = require "halo.util.check"
local reference = require "halo.manual.reference"

local misuse = { OF_LUA = "an error of Lua's own" }

---Every public function, by a name such as "halo.fit" or "Model:eval", with its `params` and, unless it is a method,
---its `fn`.
function misuse.public()
  local found = {}
  for _, entry in ipairs(reference.entries) do
    found[entry.path] = entry.item.params and { params = entry.item.params, fn = entry.value }
  end
  for _, class in ipairs(reference.public_types()) do
    for _, item in ipairs(annotations.members(class)) do
      if item.method and not item.name:find "^__" then
        local params = { { name = "self", type = class }, table.unpack(item.params) }
        found[reference.member_name(class, item)] = { params = params, method = item.name }
      end
    end
  end
  return found
end

-- The parts of `text` between the marks that are not within brackets.
local function split(text, mark)
  local parts, depth, from = {}, 0, 1
  for at, c in (text .. mark):gmatch "()([][(){}<>|,])" do
    depth = depth + (c:find "[[({<]" and 1 or c:find "[])}>]" and -1 or 0)
    if c == mark and depth == 0 then parts[#parts + 1], from = text:sub(from, at - 1):match "^%s*(.*)", at + 1 end
  end
  return parts
end

-- What a declared type admits: the set `kinds`, and within a table its `fields`, a list's `item` and a map's `entry`.
local function shape_of(declared, shape)
  shape = shape or { kinds = {}, fields = {} }
  local function widen(part, type)
    shape[part], shape.kinds.table = shape[part] and shape[part] .. "|" .. type or type, true
  end
  for _, name in ipairs(declared:find "^fun%(" and { declared } or split(declared, "|")) do
    local class = annotations.types[name]
    if name:find "^fun%(" then
      shape.kinds["function"] = true
    elseif name:find "%[%]$" then
      widen("item", name:match "^%((.*)%)%[%]$" or name:sub(1, -3))
    elseif name:find "^%[" then
      widen("item", name:match "%w+")
    elseif name:find "^table<" then
      widen("entry", split(name:sub(7, -2), ",")[2])
    elseif name:find "^{" then
      shape.kinds.table = true
      for _, field in ipairs(split(name:sub(2, -2), ",")) do
        local key, optional, type = field:match "^([%w_]+)(%??): (.*)"
        table.insert(shape.fields, { name = key, optional = optional ~= "", type = type })
      end
    elseif class and class.alias then
      shape_of(class.alias, shape)
    elseif class and reference.is_written(name) then
      shape.kinds.table = true
      for _, field in ipairs(annotations.members(name)) do table.insert(shape.fields, field) end
    else
      shape.kinds[name:find '^"' and "choice" or name] = true
    end
  end
  return shape
end

local function is_plain(value) return type(value) == "table" and not getmetatable(value) end

-- Adds the slot at `keys`, and those within its value. A slot goes by the `names` on the way to it.
local function add_slots(slots, item, value, keys, names)
  local shape = shape_of(item.type or "any")
  shape.kinds["nil"] = item.optional
  slots[#slots + 1] = { keys = keys, names = names, kinds = shape.kinds }
  if value == nil and #keys == 1 then value = {} end
  if not is_plain(value) then return end
  local function enter(key, inner)
    local inner_keys, inner_names = check.copy(keys), check.copy(names)
    inner_keys[#keys + 1], inner_names[#names + 1] = key, type(key) == "string" and key or nil
    add_slots(slots, inner, value[key], inner_keys, inner_names)
  end
  if shape.item and value[1] ~= nil then return enter(#value, { type = shape.item, optional = true }) end
  for _, field in ipairs(shape.fields) do enter(tonumber(field.name:match "^%[(%d)%]$") or field.name, field) end
  for _, key in ipairs(shape.entry and check.sorted_keys(value) or {}) do
    enter(key, { type = shape.entry, optional = true })
  end
end

---The places in a call that take a value: its arguments, each field that their types declare, and a list's last entry.
function misuse.slots(params, args)
  local slots = {}
  for k, param in ipairs(params) do add_slots(slots, param, args[k], { k }, { param.name }) end
  return slots
end

---A copy of `args` with `value` in the slot.
function misuse.spoiled(args, slot, value, depth)
  depth = depth or 1
  local copy, key = is_plain(args) and check.copy(args) or {}, slot.keys[depth]
  if depth < #slot.keys then value = misuse.spoiled(copy[key], slot, value, depth + 1) end
  copy[key] = value
  return copy
end

---Whether the slot's type admits a value of these kinds.
function misuse.admits(slot, kinds)
  for kind in kinds:gmatch "%S+" do
    if slot.kinds[kind] then return true end
  end
  return slot.kinds.any
end

-- It is no tail call, so that an error has this line to point at.
local function call(fn, args, count)
  local result = fn(table.unpack(args, 1, count))
  return type(result) == "table" and tostring(result)
end

local POSITION = "^" .. debug.getinfo(call, "S").short_src:gsub("%p", "%%%0") .. ":%d+: "
local NOT_HALOS = { "attempt to", "bad argument", "halo:lua", "stack overflow", "not enough memory", "has no integer" }

---Makes the call. Gives nothing if it succeeds, or else the message, and what is wrong with that as one of halo's.
function misuse.try(fn, args, count)
  local ok, message = pcall(call, fn, args, count)
  if ok then return nil end
  message = tostring(message)
  for _, words in ipairs(NOT_HALOS) do
    if message:find(words, 1, true) then return message, misuse.OF_LUA end
  end
  return message:gsub(POSITION, ""), not message:find(POSITION) and "not at the caller's line" or nil
end

return misuse
