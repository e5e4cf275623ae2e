---@meta
-- src/bind/util/files.c

---@class halo.core
local core = {}

---@param path string
---@param is_structure? boolean it may be as large as one
---@return string?
---@return string? # why not
function core.read_text(path, is_structure) end

---Replaces a file once the new one is complete.
---@param path string
---@param text string
function core.write_text(path, text) end

---@param path string
---@return table<string, true> # the names in it
function core.list_folder(path) end

---Locks an open file until it is closed. False if another has it, or `path` no longer names it.
---@param file file*
---@param path string
---@param wait? boolean for the other to end, or for a signal
---@return boolean
function core.lock_file(file, path, wait) end

---Drops all but the first `size` bytes of a file, and waits until those are on the disk.
---@param file file*
---@param size integer
---@return boolean?
---@return string? why
function core.cut_file(file, size) end

---A file's size and the time of its last change, as text; nothing if there is no such file.
---@param path string
---@return string?
---@return string? mark differs for another file, or after a change; nil unless it is a plain file that holds something
---@return string? place the same for two paths to one file
function core.file_stamp(path) end

---Makes a folder and those above it, and raises unless files can be written there.
---@param path string
function core.make_folder(path) end

---The paths that match a pattern of the shell's, in no order.
---@param pattern string
---@return string[]
function core.glob(pattern) end
