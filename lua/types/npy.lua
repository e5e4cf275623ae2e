---@meta
-- NumPy's .npy files: src/bind/array/npy.c.

---@class halo.core
---@field load_npy fun(path: string): halo.Buffer
---@field save_npy fun(path: string, buffer: halo.Buffer)

---@class halo
local halo = {}

---@class halo.Buffer
local Buffer = {}

---Reads a NumPy .npy file into a host buffer, and opens no device.
---
---bool becomes u8; int8, int16 and uint16 become i32; uint64 becomes i64, if it fits. A single number becomes a list
---of one. Pickled, structured and string arrays are refused.
---@param path string
---@return halo.Buffer
function halo.load_npy(path) end

---Writes the buffer as a NumPy .npy file. An old file is replaced only once the new one is complete.
---@param path string whose extension, if it has one, is .npy
---@param options? halo.SaveOptions
function Buffer:save(path, options) end
