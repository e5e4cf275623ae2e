---@meta
-- What lua/halo/share.lua stands on: src/bind/map.c.

---@class halo.core
---@field rank integer
---@field ranks integer
local core = {}

---@class halo.core.Map
---@field name string the same on every rank
---@field count integer of the pieces
---@field most? integer pieces in one call of `work`; 1 by default
---@field work? fun(first: integer, last: integer): string on any rank
---@field collect? fun(first: integer, last: integer, result: string): number on rank 0; gives the progress so far
---@field conclude fun(): string on rank 0, at the end
---@field keep fun(conclusion: string) then on the other ranks
---@field total number
---@field progress? fun(done: integer, total: integer): boolean?

---An error on any rank is raised on all.
---@param job halo.core.Map
function core.map(job) end

---@param bytes string
---@param so_far? integer the checksum of what comes before
---@return integer
function core.crc32(bytes, so_far) end

---The inverse of `Buffer:tobytes`, on the host.
---@param dtype string
---@param shape integer[]
---@param bytes string
---@return halo.Buffer
function core.frombytes(dtype, shape, bytes) end

---Locks an open file until it is closed. False if another has it, or `path` no longer names it.
---@param file file*
---@param path string
---@return boolean
function core.lock_file(file, path) end

---Drops all but the first `size` bytes of a file, and waits until those are on the disk.
---@param file file*
---@param size integer
---@return boolean?
---@return string? why
function core.cut_file(file, size) end
