---@meta
-- Users' programs and kernels: src/bind/program.c.

---@class halo.Program: halo.Closable
local Program = {}

---@param name string
---@return halo.Kernel
function Program:kernel(name) end

---@class halo.Kernel: halo.Closable
local Kernel = {}

---Queues a launch. The range is rounded up to whole work-groups, so the kernel must guard its index.
---@param range integer|{global: integer[], group?: integer[]} a count of work-items, or 1 to 3 sizes
---@param ... number|halo.Buffer the kernel's arguments, which are checked against its signature
function Kernel:run(range, ...) end
