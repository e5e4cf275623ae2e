-- The one way to share long work among MPI ranks, and to resume it after a kill.
--
--   local sum = 0
--   share.run(100,
--     function(k) return ("<d"):pack(slow(k)) end,                 -- work: on any rank, in any order
--     function(k, bytes) sum = sum + ("<d"):unpack(bytes) end,     -- collect: on rank 0, for k = 1, 2, 3...
--     { checkpoint = "sum.halo", key = "all that the results depend on", progress = nil,
--       save = function() return ("<d"):pack(sum) end,             -- optional: what has been collected, merged
--       restore = function(bytes) sum = ("<d"):unpack(bytes) end })
--
-- Every rank makes the same call. The pieces, and so the count, must not depend on the rank, the number of ranks or
-- the device; then neither does what is collected. An error, Ctrl-C or a `progress` that returns false, on any rank,
-- raises on all of them. Within `work`, another run stays on that rank.
--
-- With `save` and `restore`, a checkpoint stays within a few times the size of one merged result, and at the end every
-- rank has what rank 0 collected. Without them only rank 0 has it; `share.once` can pass it on. halo.pack turns
-- tables and buffers into bytes and back. C code finds its share of the cores in halo_ranks_standing (core/ranks.h).
local check = require "halo.util.check"
local core = require "halo.core"
local files = require "halo.jobs.resume.files"
local pack = require "halo.jobs.pack"

local share = {}

local MOST_ITEMS = 10000000

---Raises if a user's list is too long to share.
---@param list any
---@param what string
function share.check_length(list, what)
  if type(list) == "table" and #list > MOST_ITEMS then
    check.fail("%s has %d items; expected at most %d", what, #list, MOST_ITEMS)
  end
end

-- A journal is merged when it has grown to so many times its size after the last merge, and by so many bytes.
local GROWTH, LEAST_GROWTH = 4, 1 << 20

local INPUTS = math.mininteger -- the number of a record of checksums, of variables or of files

---@class halo.ShareOptions
---@field progress? fun(done: integer, total: integer): boolean? called on rank 0; by default the command line's bar
---@field weight? fun(k: integer): integer what piece k counts for in the progress; 1 by default
---@field batch? integer `work` takes a list of up to so many pieces, a second's worth, and gives a list of results
---@field checkpoint? string a file of the finished pieces, which are then not done again. It stays at the end.
---@field key? string tells this job from any other; needed with `checkpoint`
---@field inputs? table<string, any> what the results depend on, by name. A checkpoint is then known by these, by the
---variables that their functions read and the files that `work` loads; `key` serves only for ranks and version 1.
---@field ignore? string[] variables that do not count
---@field loads? string[] the files that the pieces in a checkpoint of version 1 may have loaded
---@field save? fun(): string all that has been collected
---@field restore? fun(bytes: string) takes that in place of those pieces, before any other is collected

local OPTIONS = {
  progress = "function", weight = "function", checkpoint = "string", key = "string", save = "function",
  restore = "function", batch = "number", inputs = "table", ignore = "table", loads = "table",
}

---Calls `fn` on rank 0 only, and gives every rank its result, which is plain data, or raises its error.
---@param fn function
---@return any
function share.once(fn)
  local result
  core.map {
    name = "once", count = 0, total = 0,
    conclude = function()
      result = fn()
      return core.ranks > 1 and pack.encode(result) or ""
    end,
    keep = function(bytes) result = pack.decode(bytes) end,
  }
  return result
end

---Rank 0's side of a run: it puts the results in order, and keeps the journal.
---@class halo.Collector
---@field collect fun(k: integer, bytes: string)
---@field options halo.ShareOptions
---@field collected integer so many pieces, from the first
---@field early table<integer, string> results that came before their turn
---@field journal? halo.Journal
---@field survey? halo.resume.Survey
---@field inputs {variables?: table<string, integer>, files: halo.resume.Files} as the journal has them
---@field merged_size integer the journal's size after the last merge
---@field broken? boolean it raised part of the way through a result, and may take no other
local Collector = {}
Collector.__index = Collector

function Collector:__close()
  local _ <close> = self.survey
  local _ <close> = self.journal
end

function Collector:advance()
  while self.early[self.collected + 1] do
    local k = self.collected + 1
    self.collect(k, self.early[k])
    self.collected, self.early[k] = k, nil
  end
end

---@param path string
---@param change? string
local function refuse_if(path, change)
  if not change then return end
  check.fail("%s is the checkpoint of another job, as %s; name another file, or remove it to start afresh", path,
    change)
end

---@param path string
---@param bytes string
function Collector:take_inputs(path, bytes)
  local stored = check.options(pack.decode(bytes), { variables = "table", files = "table" }, path)
  if stored.variables then
    local sums = self.survey and self.survey.sums or {}
    refuse_if(path, require "halo.jobs.resume.variables".change(stored.variables, sums, self.options.ignore or {}))
  end
  self.inputs.variables = self.inputs.variables or stored.variables
  files.merge(self.inputs.files, stored.files or {})
end

---@param found halo.resume.Files
function Collector:add_files(found)
  local new = files.merge(self.inputs.files, found)
  if self.broken or not next(new) then return end
  self.broken = true
  self.journal:add(INPUTS, pack.encode { files = new })
  self.broken = false
end

---@param path string
---@param count integer
function Collector:resume(path, count)
  local options = self.options
  local key = options.key --[[@as string]]
  self.journal = require "halo.jobs.journal" (path, options.inputs and "inputs" or key, key)
  self.survey = options.inputs and require "halo.jobs.resume.variables".survey(options.inputs)
  self.journal:replay(function(number, bytes)
    if number == INPUTS then
      self:take_inputs(path, bytes)
    elseif number > count or number < (self.options.restore and -count or 0) then
      check.fail("the checkpoint %s has the record %d, which this job cannot have written; remove it", path, number)
    elseif number < 0 then
      self.options.restore(bytes)
      self.collected, self.merged_size = -number, #bytes
    else
      self.early[number] = bytes
    end
    self:advance()
  end)
  refuse_if(path, files.change(self.inputs.files))
  if not self.survey or self.inputs.variables then return end
  self.inputs.variables = self.survey.sums
  if self.collected > 0 or next(self.early) then -- from version 1
    for _, file in ipairs(options.loads or {}) do self.inputs.files[file] = files.checksum(file) end
  end
  self.journal:add(INPUTS, pack.encode(self.inputs))
end

function Collector:merge()
  self.journal:replace(function(draft)
    if self.survey then draft:add(INPUTS, pack.encode(self.inputs)) end
    draft:add(-self.collected, self.options.save())
    for k, bytes in pairs(self.early) do draft:add(k, bytes) end
  end)
  self.merged_size = self.journal.size
end

---@param k integer
---@param bytes string
function Collector:take(k, bytes)
  if self.broken then return end
  self.broken = true
  local journal = self.journal
  if journal then journal:add(k, bytes) end
  self.early[k] = bytes
  self:advance()
  local grown = journal and journal.size > GROWTH * self.merged_size + LEAST_GROWTH
  if grown and self.options.save and self.collected > 0 then self:merge() end
  self.broken = false
end

---@param count integer
---@return integer[]
function Collector:missing(count)
  local list = {}
  for k = self.collected + 1, count do
    if not self.early[k] then list[#list + 1] = k end
  end
  return list
end

---@param count integer
---@param work fun(k: any): any a string for a piece; with `batch`, a list of strings for a list of pieces
---@param collect fun(k: integer, bytes: string)
---@param options? halo.ShareOptions
function share.run(count, work, collect, options)
  options = check.options(options, OPTIONS)
  for _, name in pairs(options.ignore or {}) do
    if type(name) ~= "string" then core.expected(name, "an entry of ignore", "the name of a variable") end
  end
  local collector <close> = setmetatable(
    { collect = collect, options = options, collected = 0, early = {}, merged_size = 0, inputs = { files = {} } },
    Collector)
  local todo = not options.checkpoint and collector:missing(count) or share.once(function()
    if options.checkpoint:find "\0" then core.expected(options.checkpoint, "checkpoint", "a path with no NUL in it") end
    collector:resume(options.checkpoint, count)
    return collector:missing(count)
  end)
  -- The bar counts only what is left, so that it tells the right time.
  local weight, progress = options.weight or function(_) return 1 end, options.progress
  local whole, left, done = 0, 0, 0
  for k = 1, count do whole = whole + weight(k) end
  for _, k in ipairs(todo) do left = left + weight(k) end
  if collector.journal and left < whole then
    local notice = "resuming from the checkpoint %s, where %.0f of %.0f are done"
    warn(notice:format(options.checkpoint, whole - left, whole))
  end
  ---@param first integer
  ---@param last integer
  ---@return string
  local function work_on(first, last)
    return options.batch and pack.encode(work(table.move(todo, first, last, 1, {}))) or work(todo[first])
  end
  local watches = options.checkpoint and options.inputs
  core.map {
    name = ("%d %d"):format(count, core.crc32(options.key or "")), count = #todo, most = options.batch, total = left,
    progress = progress and function() return progress(whole - left + done, whole) end,
    work = watches and function(first, last) return pack.encode { files.watch(work_on, first, last) } end or work_on,
    collect = function(first, last, bytes)
      if watches then
        local both = pack.decode(bytes)
        collector:add_files(both[2])
        bytes = both[1]
      end
      local results = options.batch and pack.decode(bytes) or { bytes }
      for i = first, last do
        collector:take(todo[i], results[i - first + 1])
        done = done + weight(todo[i])
      end
      return done
    end,
    conclude = function() return core.ranks > 1 and options.save and options.save() or "" end,
    keep = options.restore or function() end,
  }
end

return share
