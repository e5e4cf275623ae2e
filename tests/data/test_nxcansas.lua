-- Reading NXcanSAS. tests/reference/nxcansas.py made the files, with h5py.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local FOLDER = "tests/reference/nxcansas/"

local function near(got, want) support.near(got, want, 1e-14) end

TestNxcansas = {}

function TestNxcansas:setUp() warn "@off" end

function TestNxcansas:tearDown() warn "@on" end

function TestNxcansas:test_only_sasdata_groups_count_and_in_name_order()
  local sets = halo.load_all(FOLDER .. "curves.h5")
  lu.assertEquals({ #sets, sets[1].title, sets[2].title }, { 2, "silica", "" })
end

function TestNxcansas:test_a_scaling_factor_a_filter_and_a_missing_unit_are_heeded()
  local function load(k) return halo.load(FOLDER .. "extras.h5", { dataset = k }) end
  near({ load(1).I, load(1).dI, load(2).I:sum() }, { { 15, 10, 5 }, { 1.5, 1, 0.5 }, 700 })
  support.raises("the filter 399", function() load(3) end)
  support.contains(load(4).warnings[1], "no unit")
  support.raises("q_unit", function() load(5) end)
end

function TestNxcansas:test_a_file_of_a_later_library_is_told_from_a_damaged_one()
  local file <close> = assert(io.open(FOLDER .. "extras.h5", "rb"))
  local bytes = file:read "a"
  local path = support.write("later.h5", bytes:sub(1, 8) .. "\9" .. bytes:sub(10)) -- the superblock's version
  support.raises({ "too new for HDF5 ", "version" }, function() halo.load(path) end)
end

function TestNxcansas:test_older_names_and_other_units_are_understood()
  local data = halo.load(FOLDER .. "curves.h5")
  near({ data.q, data.I, data.dI, data.dq },
    { { 0.1, 0.2, 0.3 }, { 3, 2, 1 }, { 0.3, 0.2, 0.1 }, { 0.01, 0.02, 0.03 } })
  lu.assertEquals({ data.dropped, data.meta.run, data.meta.time, data.meta.temperature },
    { 1, "42", "2020-02-03T04:05:06", 25 })
end

function TestNxcansas:test_a_slit_and_a_mask()
  local data = halo.load(FOLDER .. "curves.h5", { dataset = 2 })
  near({ data.q, data.dI, data.slit_length, data.slit_width },
    { { 0.1, 0.3 }, { 3, 1 }, { 0.117, 0.117 }, { 1e-3, 1e-3 } })
  lu.assertEquals({ data.dropped, data.dq }, { 1 })
end

function TestNxcansas:test_each_frame_of_a_series_is_a_data_set_with_its_own_metadata()
  local sets = halo.load_all(FOLDER .. "series.h5")
  lu.assertEquals(#sets, 4)
  near({ sets[1].I, sets[2].q, sets[2].I, sets[2].dI, sets[2].dq },
    { { 30, 20, 10 }, { 0.2, 0.3 }, { 40, 20 }, { 4, 2 }, { 0.01, 0.01 } })
  near({ sets[3].q, sets[4].q }, { { 0.1, 0.2, 0.3 }, { 0.2, 0.4, 0.6 } })
  lu.assertEquals({ sets[2].title, sets[2].meta.time, sets[2].meta.temperature, sets[3].meta.time },
    { "kinetics", "1.5 s", 25, "noon" })
end

function TestNxcansas:test_a_pattern_has_its_widths_turned_along_and_across_q()
  local data = halo.load(FOLDER .. "patterns.h5")
  near({ data.I, data.pixel, data.shape }, { { 2, 4, 5 }, { 2, 4, 5 }, { 2, 3 } })
  near({ data.dq, data.dq_perp }, { { 0.002, 0.001, math.sqrt(2.08e-6) }, { 0.001, 0.002, math.sqrt(2.92e-6) } })
end

function TestNxcansas:test_a_pattern_may_have_a_vector_for_q_or_several_frames()
  local sets = halo.load_all(FOLDER .. "patterns.h5")
  lu.assertEquals(#sets, 4)
  for k = 2, 4 do
    near({ sets[k].qx, sets[k].qy }, { { 1, 1.03, 1.04, 1, 1.03, 1.04 }, { 0, 0, 0, 0.04, 0.04, 0.04 } })
  end
  near({ sets[4].I, sets[4].shape }, { { 6, 7, 8, 9, 10, 11 }, { 2, 3 } })
end

-- Eight groups lead to another file, declare 8 TB, or have the wrong shape, type or unit.
function TestNxcansas:test_a_group_that_is_unsafe_or_unsound_is_left_out()
  local sets = halo.load_all(FOLDER .. "faults.h5")
  lu.assertEquals(#sets, 1)
  support.contains(sets[1].warnings[1], "names lost")
  for k, words in ipairs { "links to other files", "stored in other files", "stored in other files",
    "1099511627776 values", "has the shape (3)", "no array of numbers", '"degree"', "links to other files" } do
    support.raises(words, function() halo.load(FOLDER .. "faults.h5", { dataset = k + 1 }) end)
  end
end

function TestNxcansas:test_a_file_that_is_cut_short_gets_one_message()
  local path = support.write("cut.h5", support.read(FOLDER .. "series.h5"):sub(1, 3000))
  local status, _, errors = support.halo { "-e", ("halo.load(%q)"):format(path) }
  lu.assertEquals(status, 1)
  support.contains(errors, "damaged or cut short")
  lu.assertNotStrContains(errors, "HDF5-DIAG")
end

-- These three bytes make HDF5 1.10.8 crash. 1.14 reads past them.
function TestNxcansas:test_a_damaged_file_gets_an_error_and_the_next_is_read()
  local bytes = support.read(FOLDER .. "series.h5")
  for at, byte in pairs { [9004] = 45, [6191] = 132, [6174] = 170 } do
    bytes = bytes:sub(1, at - 1) .. string.char(byte) .. bytes:sub(at + 1)
  end
  local path = support.write("damaged.h5", bytes)
  for _ = 1, 2 do
    local read, result = pcall(halo.load_all, path)
    if read then near(result[1].I, { 30, 20, 10 }) else support.contains(tostring(result), { path, "damaged" }) end
    near(halo.load(FOLDER .. "series.h5").I, { 30, 20, 10 })
  end
end

function TestNxcansas:test_threads_may_load_at_once_and_nothing_is_printed()
  local folder = support.folder "threads" -- a program finds the adapter beside itself
  for _, file in ipairs { "tests/hdf5_threads", "halo-hdf5.so", "halo-hdf5-reader" } do
    support.run { "cp", support.build .. "/" .. file, folder }
  end
  lu.assertEquals({ support.run { folder .. "/hdf5_threads", FOLDER .. "series.h5" } }, { 0, "160\n", "" })
end
