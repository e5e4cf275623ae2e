-- A checkpoint: the results of a job's pieces, in a file that survives a kill at any moment.
--
-- The file is the line "halo checkpoint 2", whose number is the version, and then records. A record is a number and a
-- size (8 bytes each, little-endian), that many bytes, and the CRC-32 of all three. The first has the number 0, and
-- holds the job's key. A number k > 0 holds the result of piece k, and -k the results of 1 to k, merged.
-- The least number of all holds what the results depend on; version 1 has no such record.
local check = require "halo.util.check"
local core = require "halo.core"

local HEADING, OLD_HEADING = "halo checkpoint 2\n", "halo checkpoint 1\n"
local FRAME = 20 -- a record's bytes, beside its contents

---@class halo.Journal
---@field path string
---@field start string how the file begins: the heading and the key
---@field old_start string how version 1 began for the same job
---@field file file*
---@field size integer bytes
local Journal = {}
Journal.__index = Journal

function Journal:__close() self.file:close() end

---@param number integer
---@param bytes string
---@return string
---@return string
---@return string
local function record(number, bytes)
  local head = ("<i8i8"):pack(number, #bytes)
  return head, bytes, ("<I4"):pack(core.crc32(bytes, core.crc32(head)))
end

---@param done any
---@param why? string
---@param code? integer
function Journal:confirm(done, why, code)
  if not done then core.fail(("cannot write the checkpoint %s: %s"):format(self.path, why), code) end
end

---@param number integer
---@param bytes string
function Journal:add(number, bytes)
  self:confirm(self.file:write(record(number, bytes)))
  self:confirm(self.file:flush())
  self.size = self.size + FRAME + #bytes
end

---@param size integer
function Journal:cut(size)
  self:confirm(self.file:seek("set", size))
  self:confirm(core.cut_file(self.file, size))
  self.size = size
end

---Hands over each whole record, and drops whatever follows the last.
---@param take fun(number: integer, bytes: string)
function Journal:replay(take)
  self:claim()
  local file, at = self.file, #self.start
  file:seek("set", at)
  while self.size - at >= FRAME do
    local head = assert(file:read(16))
    local number, size = ("<i8i8"):unpack(head)
    if number == 0 or size < 0 or size > self.size - at - FRAME then break end
    local bytes = assert(file:read(size))
    if file:read(4) ~= select(3, record(number, bytes)) then break end
    take(number, bytes)
    at = at + FRAME + size
  end
  self:cut(at)
end

---@param path string
---@param start string
---@param old_start? string
---@return halo.Journal
local function locked(path, start, old_start)
  local journal = setmetatable({ path = path, start = start, old_start = old_start, size = 0 }, Journal)
  local file, why, code = io.open(path, "a+b")
  if not file then core.fail("cannot open the checkpoint " .. why, code) end
  ---@cast file file*
  if not core.lock_file(file, path) then
    file:close()
    check.fail("the checkpoint %s is in use by another run; wait for that to end, or name another file", path)
  end
  journal.file, journal.size = file, file:seek "end"
  return journal
end

function Journal:begin()
  self:cut(0)
  self:confirm(self.file:write(self.start))
  self:cut(#self.start)
end

---Puts what `fill` writes in place of all the records, in one step.
---@param fill fun(draft: halo.Journal)
function Journal:replace(fill)
  local draft <close> = locked(self.path .. ".halo-draft", self.start)
  draft:begin()
  fill(draft)
  draft:cut(draft.size)
  self:confirm(os.rename(draft.path, self.path))
  self.file, draft.file, self.size = draft.file, self.file, draft.size
end

---Begins the file, unless this job has begun it, perhaps in version 1.
---Any other file is refused, and left as it is.
function Journal:claim()
  self.file:seek "set"
  if self.file:read(#self.old_start) == self.old_start then
    self:replace(function(draft)
      for bytes in self.file:lines(1 << 20) do draft:confirm(draft.file:write(bytes)) end
      draft.size = #self.start + self.size - #self.old_start
    end)
  end
  self.file:seek "set"
  local found = self.file:read(#self.start) or ""
  if found ~= self.start:sub(1, #found) then
    local version = found:match "^halo checkpoint (%d+)\n"
    check.fail("%s is %s; name another file, or remove it to start afresh", self.path,
      not version and "not a checkpoint of halo's"
      or (version == "1" or version == "2") and "the checkpoint of another job, with other inputs or settings"
      or ("a checkpoint of version %s, and this halo reads up to version 2"):format(version))
  end
  if #found < #self.start then self:begin() end
end

---Opens and locks the journal of the job that `key` stands for. The caller closes it, and replays it before all else.
---@param path string
---@param key string
---@param old_key string in version 1
---@return halo.Journal
return function(path, key, old_key)
  return locked(path, HEADING .. table.concat { record(0, key) }, OLD_HEADING .. table.concat { record(0, old_key) })
end
