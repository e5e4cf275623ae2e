-- A search in pieces, for the ranks of MPI to share and for a checkpoint to keep.
--
-- Packing the sums takes as long as hundreds of rotations on a GPU, so most pieces have an empty result, and a later
-- one carries the sums of all. A kill may lose that one and keep the empty ones before it. So only the rotations that
-- some sums hold count as done, and any others are searched at the end.
local check = require "halo.util.check"
local core = require "halo.core"
local share = require "halo.jobs.share"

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
---@param with_poses boolean they then follow the sums
---@return halo.core.Search # with the sums of all rotations, on every rank
---@return string poses
return function(open, rotations, place, checkpoint, with_poses)
  ---@param sums string
  ---@param poses string
  ---@return string
  local function packed(sums, poses) return with_poses and ("<s8"):pack(sums) .. poses or sums end
  local size = piece_size(rotations)
  local count = (rotations + size - 1) // size
  local silently = { device = place.device, threads = place.threads, progress = function() end }

  local search <close>, due = open(), 0
  ---@param pieces integer[]
  ---@return string[]
  local function work(pieces)
    local results, first = {}, nil
    for i, k in ipairs(pieces) do
      results[i], first = "", first or k
      if pieces[i + 1] ~= k + 1 then -- neighbours go in one call, which fills a device better
        search:run((first - 1) * size + 1, math.min(k * size, rotations), silently)
        first = nil
      end
    end
    local now = core.clock()
    if now >= due or core.ranks > 1 or pieces[#pieces] == count then
      results[#pieces] = packed(search:pack(), search:poses())
      search:clear()
      due = now + PATIENCE * (core.clock() - now)
    end
    return results
  end

  local whole, poses = open(), {}
  ---@param bytes string
  local function take(bytes)
    if with_poses and #bytes >= 8 then
      local after = 9 + math.max(math.min(("<i8"):unpack(bytes), #bytes), 0)
      bytes, poses[#poses + 1] = bytes:sub(9, after - 1), bytes:sub(after)
    end
    local why = bytes ~= "" and whole:merge(bytes)
    if why then check.fail("cannot resume from the checkpoint %s: %s; remove it to start afresh", checkpoint, why) end
  end

  share.run(count, work, function(_, bytes) take(bytes) end, {
    batch = count, progress = place.progress, checkpoint = checkpoint,
    key = ("dock: %d rotations of problem %08x%s"):format(rotations, search:about().digest, with_poses
      and ", with poses" or ""),
    weight = function(k) return math.min(k * size, rotations) - (k - 1) * size end,
    save = function() return packed(whole:pack(), table.concat(poses)) end,
    restore = take,
  })
  for first, after in whole:done():gmatch "()\0+()" do -- each stretch that is lost
    whole:run(first --[[@as integer]], after - 1, silently)
  end
  return whole, table.concat(poses) .. whole:poses()
end
