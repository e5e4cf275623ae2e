-- What a Lua function does, and what it reads from outside itself, as its bytecode (that of Lua 5.4) tells.
local core = require "halo.core"

local FIRST_FUNCTION = 33 -- after the header, and the count of upvalues
local GETUPVAL, GETTABUP = 9, 11
local INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 3, 19, 4, 20

---@class halo.resume.Code
---@field sum integer of its instructions and constants, whatever lines they stand on
---@field reads table<integer, true|table<string, true>> by upvalue: all of it, or only these fields, such as globals

---@param bytes string
---@return halo.resume.Code
local function parse(bytes)
  local at, code = FIRST_FUNCTION, { sum = 0, reads = {} }

  ---@param count integer
  ---@return string
  local function take(count)
    local piece = bytes:sub(at, at + count - 1)
    at, code.sum = at + count, core.crc32(piece, code.sum)
    return piece
  end

  ---Seven bits to a byte, and the last has the eighth set.
  ---@return integer
  local function size()
    local number = 0
    repeat
      local byte = bytes:byte(at)
      at, number = at + 1, number << 7 | byte & 127
    until byte > 127
    return number
  end

  ---@param outer? table<integer, integer> for each upvalue of the function round it, that of the outermost
  local function read_function(outer)
    for _ = 1, 3 do size() end -- no source; the first and the last line
    take(3)
    local instructions, constants, own = take(4 * size()), {}, {}
    for k = 0, size() - 1 do
      local kind = take(1):byte()
      if kind == INTEGER or kind == FLOAT then take(8) end
      if kind == SHORT_STRING or kind == LONG_STRING then constants[k] = take(size() - 1) end
    end
    for k = 0, size() - 1 do
      local is_local, index = take(3):byte(1, 2)
      own[k] = not outer and k + 1 or is_local == 0 and outer and outer[index] or nil
    end
    for k = 1, #instructions, 4 do
      local word = ("I4"):unpack(instructions, k)
      local operation, upvalue = word & 127, own[word >> 16 & 255]
      if upvalue and operation == GETUPVAL then
        code.reads[upvalue] = true
      elseif upvalue and operation == GETTABUP and code.reads[upvalue] ~= true then
        code.reads[upvalue] = code.reads[upvalue] or {}
        code.reads[upvalue][constants[word >> 24]] = true
      end
    end
    for _ = 1, size() do read_function(own) end
    for _ = 1, 4 do size() end -- no lines or names
  end

  read_function()
  return code
end

---It covers the functions that are written within this one.
---@param fn function
---@return halo.resume.Code
return function(fn) return parse(string.dump(fn, true)) end
