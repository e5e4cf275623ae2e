local bundle = require "halo.util.bundle"
local core = require "halo.core"
local lu = require "luaunit"
local support = require "support"

TestBundle = {}

local FORM = { kind = "a docking", witness = "log", belongs = tonumber }

local function save(folder, write) bundle.write(folder, FORM, write, true) end

local function writer(text, names)
  return function(draft)
    for _, name in ipairs(names) do core.write_text(draft .. "/" .. name, text) end
  end
end

local function contents(folder)
  local files = {}
  for name in pairs(bundle.names(folder)) do files[name] = support.read(folder .. "/" .. name) end
  return files
end

function TestBundle.test_outdated_files_go_and_others_stay()
  local folder = support.path "bundle-outdated"
  save(folder, writer("old", { "1", "2", "notes" }))
  save(folder, writer("new", { "1" }))
  lu.assertEquals(contents(folder), { ["1"] = "new", notes = "old" })
end

function TestBundle.test_a_failure_leaves_the_old_files_and_nothing_else()
  local folder = support.path "bundle-failed"
  save(folder, writer("old", { "a", "b" }))
  support.raises("no/b", function() save(folder, writer("new", { "a", "no/b" })) end)
  lu.assertEquals(contents(folder), { a = "old", b = "old" })
end

function TestBundle.test_after_a_kill_at_any_rename_the_folder_is_whole_or_says_that_it_is_not()
  local script = support.write("bundle-killed.lua", [[
    local left, rename = tonumber(arg[2]), os.rename
    os.rename = function(...) left = left - 1; if left < 0 then os.exit(9) end return rename(...) end
    require "halo.util.bundle".write(arg[1], { witness = '', belongs = tonumber }, function(draft)
      for _, name in ipairs { "a", "b" } do require "halo.core".write_text(draft .. "/" .. name, "new") end
    end)]])
  local folder = support.path "bundle-killed"
  for renames = 0, 2 do
    save(folder, writer("old", { "a", "b" }))
    lu.assertEquals(contents(folder), { a = "old", b = "old" })
    lu.assertEquals(support.halo { script, folder, renames }, 9)
    if renames == 0 then
      lu.assertEquals({ bundle.names(folder).a, support.read(folder .. "/a") }, { true, "old" })
    else
      support.raises("a save was cut short", function() bundle.names(folder) end)
    end
  end
end

function TestBundle.test_saves_at_once_leave_the_files_of_one()
  local script = support.write("bundle-racing.lua", [[
    require "halo.util.bundle".write(arg[1], { witness = "", belongs = tonumber }, function(draft)
      for name = 1, 300 + arg[2] do require "halo.core".write_text(draft .. "/" .. name, arg[2]) end
    end, true)]])
  local folder = support.path "bundle-racing"
  local line = support.command { support.build .. "/halo", script, folder }
  local _, output = support.run { "sh", "-c", ("for k in 1 2 3 4; do (%s $k; echo $?) & done; wait"):format(line) }
  lu.assertEquals(output, ("0\n"):rep(4))
  local found, expected = contents(folder), {}
  for name = 1, 300 + found["1"] do expected[tostring(name)] = found["1"] end
  lu.assertEquals(found, expected)
end
