-- A search in pieces, for the ranks of MPI to share and for a checkpoint to keep.
--
-- Packing the sums takes as long as hundreds of rotations on a GPU, so most pieces have an empty result, and a later
-- one carries the sums of all, with their numbers. A kill may lose that one and keep the empty ones before it. So only
-- pieces that some sums have named count as done, and any others are searched at the end.
local core = require "halo.core"
local pack = require "halo.pack"
local share = require "halo.share"

local VERSION = 1 -- of what a checkpoint holds

-- A lone process searches for so many times as long as it packs. A rank cannot wait, since it may get no more work.
local PATIENCE = 20

---Rotations in a piece. It depends on nothing else, so that a checkpoint resumes on any devices and ranks.
---@param rotations integer
---@return integer
local function piece_size(rotations) return math.min(math.max(rotations // 256, 8), 1024) end

---@param open fun(): halo.core.Search makes one with empty sums
---@param rotations integer
---@param place halo.core.DockPlace
---@param checkpoint string?
---@return halo.core.Search # with the sums of all rotations, on every rank
return function(open, rotations, place, checkpoint)
  local size = piece_size(rotations)
  local count = (rotations + size - 1) // size
  local silently = { device = place.device, threads = place.threads, progress = function() end }

  ---Neighbours go in one call, which fills a device better.
  ---@param search halo.core.Search
  ---@param pieces integer[]
  local function add(search, pieces)
    local first
    for i, k in ipairs(pieces) do
      first = first or k
      if pieces[i + 1] ~= k + 1 then
        search:run((first - 1) * size + 1, math.min(k * size, rotations), silently)
        first = nil
      end
    end
  end

  local part <close>, held, due = open(), {}, 0
  ---@param pieces integer[]
  ---@return string[]
  local function work(pieces)
    add(part, pieces)
    local results, now = {}, core.clock()
    for i, k in ipairs(pieces) do results[i], held[#held + 1] = "", k end
    if now >= due or core.ranks > 1 or held[#held] == count then
      results[#pieces] = pack.encode { held, part:pack() }
      part:clear()
      held, due = {}, now + PATIENCE * (core.clock() - now)
    end
    return results
  end

  local whole, summed = nil, {} ---@type halo.core.Search?, integer[]
  ---@param bytes string
  local function take(bytes)
    if bytes == "" then return end
    local pieces, sums = table.unpack(pack.decode(bytes))
    whole = whole or open()
    whole:merge(sums)
    table.move(pieces, 1, #pieces, #summed + 1, summed)
  end

  share.run(count, work, function(_, bytes) take(bytes) end, {
    batch = count, progress = place.progress, checkpoint = checkpoint,
    key = ("dock %d: %d rotations of problem %08x"):format(VERSION, rotations, part:about().digest),
    weight = function(k) return math.min(k * size, rotations) - (k - 1) * size end,
    save = function() return whole and pack.encode { summed, whole:pack() } or "" end,
    restore = take,
  })

  local done, lost = {}, {}
  for _, k in ipairs(summed) do done[k] = true end
  for k = 1, count do
    if not done[k] then lost[#lost + 1] = k end
  end
  whole = whole or open()
  add(whole, lost)
  return whole
end
