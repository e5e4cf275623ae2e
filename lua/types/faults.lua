---@meta
-- Telling the machine's faults from the input's: src/bind/base/check.c.

---@class halo.core
local core = {}

---As `pcall`, but only for errors that the input may have caused. Running out of memory or disk, a failure of the
---device and an interruption go on up.
---@param fn function
---@param ... any
---@return boolean
---@return any ...
function core.try(fn, ...) end
