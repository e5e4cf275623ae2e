-- halo.map and what it stands on: exact results, checkpoints, and MPI ranks.
local lu = require "luaunit"
local ranks = require "ranks"
local support = require "support"
local halo = require "halo"
local pack = require "halo.jobs.pack"
local share = require "halo.jobs.share"

local function range(n)
  local list = {}
  for k = 1, n do list[k] = k end
  return list
end

TestMap = {}

function TestMap:test_results_come_back_exactly_and_in_order()
  local values = { 0.1, -0.0, math.huge, -math.huge, 5e-324, math.mininteger, 3, 3.0, "a\0b", true, false, {},
    { 1, 2, nil, 4, x = { y = 1 }, [1.5] = 2, [true] = 3, [-1] = 4 } }
  local results = halo.map(values, function(value) return value end)
  lu.assertEquals(results, values)
  lu.assertEquals({ 1 / results[2], math.type(results[7]), math.type(results[8]) }, { -math.huge, "integer", "float" })
  lu.assertIsNaN(halo.map({ 0 }, function() return 0 / 0 end)[1])
  lu.assertEquals(halo.map({ "a", "b" }, function(item, k) return k == 2 and item or nil end), { [2] = "b" })
  lu.assertEquals(halo.map({}, error), {})
end

function TestMap:test_a_buffer_keeps_its_type_and_shape()
  for _, dtype in ipairs { "f16", "f64", "i64", "u8" } do
    local got = halo.map({ dtype }, function() return halo.host:buffer(dtype, { { 1, 2, 3 }, { 4, 5, 6 } }) end)[1]
    lu.assertEquals({ got.dtype, got:totable() }, { dtype, { { 1, 2, 3 }, { 4, 5, 6 } } })
  end
  lu.assertEquals(#pack.decode(pack.encode(halo.host:buffer("f32", 0))), 0)
end

function TestMap:test_stored_bytes_are_read_and_damage_is_refused()
  local stored = ("<c1i8 c1s8 c1d c1i8 c1c1s8i8i8c2"):pack(
    "T", 2, "s", "x", "d", 0.1, "i", 1, "b", "s", "u8", 1, 2, "\7\9")
  local value = pack.decode(stored)
  lu.assertEquals({ value.x, value[1]:totable() }, { 0.1, { 7, 9 } })
  for size = 0, #stored - 1 do
    support.raises("damaged", function() pack.decode(stored:sub(1, size)) end)
    pcall(pack.decode, stored:sub(1, size) .. "\255" .. stored:sub(size + 2))
  end
end

function TestMap:test_what_is_not_plain_is_named()
  support.raises("the result for item 1.a[2] is a function", function()
    halo.map({ 1 }, function() return { a = { 1, print } } end)
  end)
  local loop = {}
  loop[1] = loop
  support.raises("holds itself", function() halo.map({ 1 }, function() return loop end) end)
  support.raises("is a halo.Data", function() halo.map({ { q = { 1 }, I = { 1 } } }, halo.data) end)
  support.raises("the list is", function() halo.map(nil, print) end)
  support.raises("fn is", function() halo.map({}, 3) end)
  support.raises("checkpoint", function() halo.map({}, print, { chekpoint = "a" }) end)
end

function TestMap:test_an_error_keeps_its_value_and_progress_cancels()
  local thrown = {}
  lu.assertIs(select(2, pcall(halo.map, { 1 }, function() error(thrown) end)), thrown)
  local seen = {}
  support.raises("cancelled", function()
    halo.map(range(5), math.abs, { progress = function(done, total)
      seen[#seen + 1] = { done, total }
      return done < 2
    end })
  end)
  lu.assertEquals(seen, { { 1, 5 }, { 2, 5 } })
end

function TestMap:test_batches_of_quick_pieces_grow_to_their_limit()
  local largest, all = 0, {}
  share.run(200, function(pieces)
    largest = math.max(largest, #pieces)
    return halo.map(pieces, tostring)
  end, function(k, bytes) all[k] = tonumber(bytes) end, { batch = 20 })
  lu.assertEquals({ largest, all }, { 20, range(200) })
end

TestCheckpoint = {}

function TestCheckpoint:setUp()
  self.path = support.path "checkpoint"
  os.remove(self.path)
end

-- The pieces that were worked on, and all of the results, joined.
function TestCheckpoint:run(count, options)
  local worked, all = {}, {}
  options = options or {}
  options.checkpoint, options.key = self.path, options.key or "squares"
  share.run(count, function(k)
    worked[#worked + 1] = k
    return tostring(k * k)
  end, function(k, bytes) all[k] = bytes end, options)
  return worked, table.concat(all, " ")
end

function TestCheckpoint:test_a_file_cut_at_any_byte_resumes()
  self:run(3)
  local whole = support.read(self.path)
  local ends = { #whole - 42, #whole - 21, #whole } -- each record has 20 bytes and a digit
  for size = 0, #whole do
    support.write("checkpoint", whole:sub(1, size))
    local missing = {}
    for k = 1, 3 do missing[#missing + 1] = size < ends[k] and k or nil end
    lu.assertEquals({ self:run(3) }, { missing, "1 4 9" })
    lu.assertEquals(support.read(self.path), whole)
  end
end

function TestCheckpoint:test_a_damaged_record_is_done_again()
  self:run(3)
  local whole = support.read(self.path)
  support.write("checkpoint", whole:sub(1, -6) .. "8" .. whole:sub(-4))
  lu.assertEquals({ self:run(3) }, { { 3 }, "1 4 9" })
end

-- The sample was written by Python's struct and zlib: pieces 1 and 2 merged, and then piece 4.
function TestCheckpoint:test_version_1_is_read()
  support.write("checkpoint", support.read "tests/reference/checkpoint_1.halo")
  local text, worked, seen = "", {}, {}
  share.run(5, function(k)
    worked[#worked + 1] = k
    return tostring(k * k)
  end, function(_, bytes) text = text .. " " .. bytes end, {
    checkpoint = self.path, key = "squares", save = function() return text end,
    restore = function(bytes) text = bytes end, progress = function(done, total) seen[done] = total end,
  })
  lu.assertEquals({ text, worked, seen }, { "1 4 9 16 25", { 3, 5 }, { [4] = 5, [5] = 5 } })
end

function TestCheckpoint:test_another_file_is_refused_and_kept()
  self:run(2)
  local cases = { ["of another job"] = support.read(self.path), ["not a checkpoint"] = "q I\n",
    ["version 3"] = "halo checkpoint 3\n" }
  for words, text in pairs(cases) do
    support.write("checkpoint", text)
    support.raises({ self.path, words }, function() self:run(2, { key = "cubes" }) end)
    lu.assertEquals(support.read(self.path), text)
  end
end

function TestCheckpoint:test_a_map_knows_its_list_its_code_and_its_key()
  local function twice(x) return 2 * x end
  lu.assertEquals(halo.map({ 1, 2 }, twice, { checkpoint = self.path }), { 2, 4 })
  lu.assertEquals(halo.map({ 1, 2 }, twice, { checkpoint = self.path, progress = error }), { 2, 4 })
  support.raises("another job", function() halo.map({ 1, 3 }, twice, { checkpoint = self.path }) end)
  support.raises("another job", function() halo.map({ 1, 2 }, twice, { checkpoint = self.path, key = 1 }) end)
  support.raises("another job", function()
    halo.map({ 1, 2 }, function(x) return 3 * x end, { checkpoint = self.path })
  end)
end

function TestCheckpoint:test_large_results_merge_and_the_file_stays_locked()
  local sum, padding = 0, ("x"):rep(400000)
  local function run(work)
    sum = 0
    share.run(40, work, function(_, bytes) sum = sum + tonumber(bytes:match "^%d+") end, {
      checkpoint = self.path, key = "sum", save = function() return sum .. padding end,
      restore = function(bytes) sum = tonumber(bytes:match "^%d+") end,
    })
  end
  support.raises("in use by another run", function()
    run(function(k) return k == 30 and run(error) or k .. padding end)
  end)
  run(function(k) return k >= 30 and k .. padding or error "repeated" end)
  lu.assertEquals(sum, 40 * 41 // 2)
  lu.assertTrue(#support.read(self.path) < 8 * #padding)
end

function TestCheckpoint:test_a_killed_run_repeats_nothing()
  local script = support.write("killed.lua", [[
    print(table.concat(halo.map({ 1, 2, 3, 4 }, function(k)
      if k == tonumber(os.getenv "KILL") then os.execute "kill -9 $PPID" end
      io.stderr:write(k)
      return k * k
    end, { checkpoint = arg[1] }), " "))]])
  local status, _, first = support.halo({ script, self.path }, { env = { KILL = 3 } })
  lu.assertEquals({ status, first:match "^%d*" }, { 137, "12" })
  local notice = ("halo: resuming from the checkpoint %s, where 2 of 4 are done\n"):format(self.path)
  lu.assertEquals({ support.halo { script, self.path } }, { 0, "1 4 9 16\n", notice .. "34" })
end

function TestCheckpoint:test_work_that_caught_an_interruption_is_not_kept()
  local script = support.write("caught.lua", [[
    print(halo.map({ 1 }, function()
      return pcall(function()
        if os.getenv "STOP" then io.popen "kill -INT $PPID":close() end
        while os.getenv "STOP" do end
      end)
    end, { checkpoint = arg[1] })[1])]])
  lu.assertEquals(support.halo({ script, self.path }, { env = { STOP = 1 } }), 130)
  lu.assertEquals({ support.halo { script, self.path } }, { 0, "true\n", "" })
end

TestRanks = { setUp = ranks.skip_without_mpi }

-- One launch serves all that leaves the ranks alive.
function TestRanks:test_work_and_errors_are_shared()
  local script = support.write("ranks.lua", [[
    warn "@off"
    local function fails(words, ...)
      local ok, why = pcall(...)
      assert(not ok and why:find(words, 1, true), why)
    end
    local function wait_for(path)
      while not os.rename(path, path) do os.execute "sleep 0.01" end
    end
    local list = {}
    for k = 1, 30 do list[k] = k end
    -- Rank 0 is held in its first piece until another has done the last.
    local results = halo.map(list, function(k)
      if k == 30 then io.open(arg[1] .. ".last", "w"):close() elseif halo.rank == 0 then wait_for(arg[1] .. ".last") end
      return { k / 3, halo.map({ k }, function(x) return -x end)[1], ("x"):rep(100000) }
    end)
    for k = 1, 30 do assert(results[k][1] == k / 3 and results[k][2] == -k and #results[k][3] == 100000) end

    local broken = true
    local function fragile(k)
      if broken and halo.rank == 2 then
        io.open(arg[1] .. ".broke", "w"):close()
        error "boom"
      end
      wait_for(arg[1] .. ".broke")
      return k
    end
    fails("rank 2: " .. arg[0] .. ":22: boom", halo.map, list, fragile, { checkpoint = arg[1] })
    broken = false
    assert(table.concat(halo.map(list, fragile, { checkpoint = arg[1], ignore = { "broken" } })) == table.concat(list))
    fails("another job", halo.map, list, math.abs, { checkpoint = arg[1] })
    fails("has other work", halo.map, { halo.rank }, math.abs)
    fails("cancelled", halo.map, list, math.abs, { progress = function() return false end })
    local child = io.popen(arg[-1] .. " -e 'io.write(halo.ranks)'"):read "a"
    io.write(("%d/%d %s\n"):format(halo.rank, halo.ranks, child))]])
  local status, output, errors = ranks.halo(script, support.path "ranks.halo")
  lu.assertEquals({ status, errors }, { 0, "" })
  support.contains(output, { "0/3 1\n", "1/3 1\n", "2/3 1\n" })
end

function TestRanks:test_a_rank_that_ends_hangs_nobody_and_is_reported_once()
  for code, words in pairs {
    ["if halo.rank == 0 then error 'boom' end"] = "boom",
    ["if halo.rank == 1 then io.popen 'kill -INT $PPID':close() while true do end end"] = "interrupted",
  } do
    local status, _, errors = ranks.halo("-e", code .. " halo.map({ 1, 2, 3 }, math.abs)")
    lu.assertFalse(status == 0 or status == 124)
    lu.assertEquals(select(2, errors:gsub(words, "")), 1, errors)
  end
end

function TestRanks:test_the_ranks_of_a_node_divide_its_cores()
  lu.skipIf(not pcall(halo.device, "Portable"), "PoCL is not installed")
  local _, cores = support.run { "nproc" }
  local _, output = ranks.halo("-e", "if halo.rank == 1 then print(halo.device 'Portable'.compute_units) end")
  lu.assertEquals(tonumber(output), tonumber(os.getenv "POCL_MAX_PTHREAD_COUNT") or math.max(cores // 3, 1))
end

function TestRanks:test_a_command_prints_once()
  lu.assertEquals({ ranks.halo("models", "sphere") }, { support.halo { "models", "sphere" } })
end

function TestRanks:test_a_launcher_that_mpi_does_not_know_is_refused()
  local env = { SLURM_STEP_NUM_TASKS = 4, SLURM_PROCID = 1, HWLOC_PLUGINS_BLACKLIST = "hwloc_pci" }
  local status, output, errors = support.halo({ "-e", "print(1)" }, { env = env })
  lu.assertEquals({ status, output }, { 1, "" })
  support.contains(errors, { "4 processes were launched", "HALO_MPI=0" })
  env.HALO_MPI = 0
  lu.assertEquals(support.halo({ "-e", "" }, { env = env }), 0)
end

function TestRanks:test_a_lone_shell_under_slurm_works_alone()
  local env = { SLURM_STEP_NUM_TASKS = 4, SLURM_PROCID = 0, HWLOC_PLUGINS_BLACKLIST = "hwloc_pci" }
  lu.assertEquals({ support.halo({ "-e", "print(halo.ranks)" }, { env = env }) }, { 0, "1\n", "" })
  -- As under --mpi=pmi2, where MPI would wait for the other three. script gives it a terminal.
  env.SLURM_PTY_PORT, env.PMI_SIZE, env.PMI_RANK, env.PMI_FD = 4321, 4, 0, 9
  local command = support.quote(support.build .. "/halo") .. " -e 'print(halo.ranks)'"
  lu.assertEquals({ support.run({ "script", "-qec", command, "/dev/null" }, { env = env }) }, { 0, "1\r\n", "" })
end
