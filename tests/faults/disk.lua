-- Spoils a write in every way, over the files of an earlier one. It runs in build/tests/faults.
-- luacheck: read globals faults
local core = require "halo.core"
local support = require "support"
local sweep = require "faults.sweep"
local writers = require "faults.writers"

local disk = {}

local function files_in(folder)
  local files = {}
  for name in pairs(core.list_folder(folder)) do
    files[name] = support.read(folder .. "/" .. name) or "a folder"
  end
  return files
end

---An HDF5 file holds the time of its writing, and so is known by its size.
local function same(name, a, b) return a == b or name:find "%.h5$" and #a == #b end

function disk.writer(name, most)
  local folder, write = support.folder(name), writers[name](2)
  writers[name](1)(folder)
  local old = files_in(folder)
  write(folder)
  local new, largest = files_in(folder), 0
  for _, text in pairs(new) do largest = math.max(largest, #text) end

  ---`attempt` calls its argument, and says if that returned. Each file is then new or, if it did not, may be as it was.
  local function check(attempt, leaves_draft)
    for file, text in pairs(old) do support.write(name .. "/" .. file, text) end
    local written, why = attempt(function() write(folder) end)
    local found = files_in(folder)
    for file, text in pairs(new) do
      assert(same(file, found[file], text) or not written and found[file] == old[file], file .. " is damaged")
      found[file] = nil
    end
    for file in pairs(found) do
      assert(leaves_draft and file:find "^%.halo%-", file .. " is left behind")
      support.run { "rm", "-r", folder .. "/" .. file }
    end
    return written, why
  end

  for _, bytes in ipairs { 0, largest // 2, largest - 1 } do
    local written, why = check(function(fn) return faults.with_room(bytes, fn) end)
    assert(not written and (why:find "File too large" or name == "plot"), why or "a full disk is not reported")
    assert(not check(function(fn) return not faults.killed(bytes, fn) end, true), "the write was not killed")
  end
  for _, kind in ipairs { "disk", "memory", "lua" } do
    sweep.each(kind, kind == "lua" and most // 4 or most, function(first, count)
      local calls
      local written = check(function(fn)
        local outcome = table.pack(faults.call(kind, first, count, fn))
        calls = outcome[1]
        return outcome[2]
      end, (name == "pattern" or name == "docking") and kind ~= "disk") -- Lua needs memory to remove a folder
      assert(kind ~= "disk" or written == (first > calls), "a failed sync or rename is not reported")
      assert(kind ~= "disk" or not written or calls >= 2, "the file is not both synced and renamed")
      return calls
    end)
  end
end

return disk
