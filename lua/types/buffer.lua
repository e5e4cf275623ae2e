---@meta
-- Buffers: src/bind/array/buffer.c and values.c.

---A number or, for a complex dtype, `{re, im}`.
---@alias halo.Element number|[number, number]

---A contiguous, row-major array. `#`, `[]` and `slice` act on the first axis, and count from 1.
---The operators work element by element, and every array function is also a method.
---@class halo.Buffer: halo.Closable, halo.Arrays
---@field dtype halo.Dtype
---@field shape integer[]
---@field size integer how many elements it has
---@field device halo.Device|halo.Host
---@field [integer] any an element, or a view of a row where there are more axes; it may be assigned to
---@field [halo.Buffer] any with a mask, `select`; or assigned to, `assign`
---@operator len: integer
---@operator unm: halo.Buffer
---@operator add(halo.Operand): halo.Buffer
---@operator sub(halo.Operand): halo.Buffer
---@operator mul(halo.Operand): halo.Buffer
---@operator div(halo.Operand): halo.Buffer
---@operator idiv(halo.Operand): halo.Buffer
---@operator mod(halo.Operand): halo.Buffer
---@operator pow(halo.Operand): halo.Buffer
---@operator band(halo.Operand): halo.Buffer
---@operator bor(halo.Operand): halo.Buffer
---@operator bxor(halo.Operand): halo.Buffer
---@operator shl(halo.Operand): halo.Buffer
---@operator shr(halo.Operand): halo.Buffer
local Buffer = {}

---The values, as lists nested by axis.
---@return any[]
function Buffer:totable() end

---The values as they lie in memory.
---@return string
function Buffer:tobytes() end

---The buffer in another place; a view, if it is there already.
---@param place halo.Device|halo.Host
---@return halo.Buffer
function Buffer:to(place) end

---The values in another dtype; a view, if they have it already. Floats become whole numbers by cutting towards 0.
---@param dtype halo.Dtype
---@return halo.Buffer
function Buffer:astype(dtype) end

---A new buffer with the same values.
---@return halo.Buffer
function Buffer:copy() end

---@class halo.SliceOptions
---@field step? integer 1 by default; a negative one goes back from `first`
---@field axis? integer by default the first

---A view of `first` to `last`, both included. With options it is a read-only copy.
---@param first integer
---@param last integer
---@param options? halo.SliceOptions
---@return halo.Buffer
function Buffer:slice(first, last, options) end

---A view with these sizes, given one by one or as a list. One may be -1, for whatever is left.
---@param ... integer|integer[]
---@return halo.Buffer
function Buffer:reshape(...) end

---Sets every element.
---@param value halo.Element
---@return halo.Buffer self
function Buffer:fill(value) end

---A block to copy. A corner is an index, or a list of them for the first axes; the others are 1.
---@class halo.Block
---@field to? integer|integer[] its first corner in the target
---@field from? integer|integer[] its first corner in the source
---@field shape? integer|integer[] by default, all of the source from that corner on

---Copies a buffer of the same dtype from any place, or lists: all of it, which must have the same shape, or a block.
---@param source halo.Buffer|any[]
---@param block? halo.Block
---@return halo.Buffer self
function Buffer:copy_from(source, block) end
