---@meta
-- What lua/halo/jobs/share.lua stands on: src/bind/util/map.c and pack.c.

---@class halo.core
---@field rank integer under `mpiexec`, this process's number, from 0; otherwise 0
---@field ranks integer under `mpiexec`, the number of processes; otherwise 1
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

---Plain data and buffers as bytes. Equal tables need not give equal bytes.
---@param value any
---@param what? string names it in an error
---@return string
function core.pack(value, what) end

---Buffers come back on the host.
---@param bytes string
---@return any
function core.unpack(bytes) end
