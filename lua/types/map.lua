---@meta
-- What lua/halo/share.lua stands on: src/bind/map.c, pack.c and files.c.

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

---A file's size and the time of its last change, as text; nothing if there is no such file.
---@param path string
---@return string?
function core.file_stamp(path) end

---Makes a folder and those above it, and raises unless files can be written there.
---@param path string
function core.make_folder(path) end

---The paths that match a pattern of the shell's, in no order.
---@param pattern string
---@return string[]
function core.glob(pattern) end
