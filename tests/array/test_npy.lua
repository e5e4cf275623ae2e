-- .npy files. NumPy wrote those of tests/reference/npy, by make.py there.
local lu = require "luaunit"
local halo = require "halo"
local support = require "support"

TestNpy = {}

local function sample(name) return "tests/reference/npy/" .. name .. ".npy" end

local function holds(buffer, dtype, values)
  lu.assertEquals({ buffer.device, buffer.dtype, buffer:totable() }, { halo.host, dtype, values })
end

-- A file of version 1.0 with this header and these bytes.
local function handmade(header, data)
  return support.write("handmade.npy", "\x93NUMPY\1\0" .. string.pack("<s2", header) .. (data or ""))
end

local function header(descr, shape, fortran)
  return ("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n"):format(descr, fortran or "False", shape)
end

local function refused(words, path)
  support.raises(path, function() halo.load_npy(path) end)
  support.raises(words, function() halo.load_npy(path) end)
end

local function ramp(least, most) return { { least, 1, 2 }, { 3, 4, most } } end
local floats = { { -2.5, -1.5, -0.5 }, { 0.5, 1.5, 2.5 } }
local complexes = { { { -2.5, 0 }, { -1.5, 1 }, { -0.5, 2 } }, { { 0.5, 3 }, { 1.5, 4 }, { 2.5, 5 } } }
local own = {
  f2 = { "f16", floats }, f4 = { "f32", floats }, f8 = { "f64", floats },
  c8 = { "c64", complexes }, c16 = { "c128", complexes },
  u1 = { "u8", ramp(0, 255) }, u4 = { "u32", ramp(0, (1 << 32) - 1) },
  i4 = { "i32", ramp(-(1 << 31), (1 << 31) - 1) }, i8 = { "i64", ramp(math.mininteger, math.maxinteger) },
}
local widened = {
  b1 = { "u8", { { 0, 1, 0 }, { 1, 0, 1 } } }, i1 = { "i8", ramp(-128, 127) }, i2 = { "i16", ramp(-32768, 32767) },
  u2 = { "u16", ramp(0, 65535) }, u8 = { "i64", ramp(0, math.maxinteger) },
}

function TestNpy.test_every_numeric_dtype_loads()
  for _, cases in ipairs { own, widened } do
    for code, case in pairs(cases) do holds(halo.load_npy(sample(code)), table.unpack(case)) end
  end
end

function TestNpy.test_big_endian_files_load()
  for _, code in ipairs { "f2", "c16", "i2", "u8" } do
    holds(halo.load_npy(sample(code .. "_big")), table.unpack(own[code] or widened[code]))
  end
end

function TestNpy.test_later_versions_one_number_and_no_numbers_load()
  holds(halo.load_npy(sample "version_2"), "f64", floats)
  holds(halo.load_npy(sample "version_3"), "f64", floats)
  holds(halo.load_npy(sample "scalar"), "f64", { 2.5 })
  lu.assertEquals(halo.load_npy(sample "empty").shape, { 0, 3 })
end

function TestNpy.test_fortran_order_keeps_each_element_at_its_indices()
  local cube = halo.load_npy(sample "fortran")
  lu.assertEquals(cube.shape, { 2, 3, 4 })
  for i, value in ipairs(cube:reshape(24):totable()) do lu.assertEquals(value, i - 1) end

  local rows, columns, data = 101, 103, {} -- more than is converted at a time
  for k = 0, rows * columns - 1 do data[k + 1] = string.pack(">d", k % rows * columns + k // rows) end
  local large = halo.load_npy(handmade(header(">f8", "(101, 103)", "True"), table.concat(data)))
  for i, value in ipairs(large:reshape(rows * columns):totable()) do lu.assertEquals(value, i - 1) end
end

function TestNpy.test_other_writers_headers_load()
  for _, text in ipairs {
    "{'descr':'<i4','fortran_order':False,'shape':(1,2)}",
    '{"shape": (1L, 2L), "fortran_order": True, "descr": "<i4"}    \n',
    "{ 'descr' : '<i4' ,\r\n\t'fortran_order' : False , 'shape' : ( 1 , 2 , ) , }\0\0\0",
  } do
    holds(halo.load_npy(handmade(text, string.pack("<i4i4", 7, -8))), "i32", { { 7, -8 } })
  end
end

---NumPy's file, with the blank by which halo knows its own.
local function marked(path) return (support.read(path):gsub(", } ", ",  }", 1)) end

function TestNpy.test_a_saved_file_has_the_bytes_that_numpy_writes_but_for_a_blank()
  local path = support.path "saved.npy"
  for code, case in pairs(own) do
    for _, place in ipairs { halo.host, halo.device() } do
      place:buffer(table.unpack(case)):save(path)
      lu.assertEquals(support.read(path), marked(sample(code)))
    end
  end
  halo.host:buffer("f64", { 9, 0, 1, 2, 9 }):slice(2, 4):save(path)
  lu.assertEquals(support.read(path), marked(sample "list"))
  halo.device():zeros("f32", { 0, 3 }):save(path)
  lu.assertEquals(support.read(path), marked(sample "empty"))
end

function TestNpy.test_a_large_slice_and_an_expression_survive()
  local path, values = support.path "large.npy", halo.device():random("f32", 2500000, { seed = 1 })
  for _, buffer in ipairs { values:slice(4, #values - 1), values * 2 } do
    buffer:save(path, { overwrite = true })
    lu.assertTrue(halo.load_npy(path):tobytes() == buffer:tobytes())
  end
end

function TestNpy.test_files_need_no_device_and_may_be_pipes()
  local copy = support.command({ support.build .. "/halo", "-e", "halo.load_npy('/dev/stdin'):save('/dev/stdout')" },
    support.without_opencl())
  local function piped(source) return support.run { "sh", "-c", source .. " " .. sample "f8" .. " | " .. copy } end
  lu.assertEquals({ piped "cat" }, { 0, marked(sample "f8"), "" })
  support.contains(select(3, piped "head -c 150"), "truncated")
  support.contains(select(3, piped("cat " .. sample "f8")), "goes on after")
end

function TestNpy.test_what_is_not_an_array_of_numbers_is_refused_by_name()
  refused("pickled", sample "pickled")
  refused("structured", sample "structured")
  refused("strings ('<U1')", sample "strings")
  refused("element 2 is the uint64 9223372036854775808", sample "too_large")
  refused(".npz", "tests/reference/npy/archive.npz")
  refused("'<f16'", handmade(header("<f16", "(0,)")))
  refused("another format", support.write("text.npy", "1 2 3\n"))
  refused("is empty", support.write("nothing.npy", ""))
  refused("version is 4.0", support.write("future.npy", "\x93NUMPY\4\0"))
  refused("No such file", support.path "absent.npy")
  refused("Is a directory", support.folder "folder.npy")
end

function TestNpy.test_a_file_of_the_wrong_length_is_refused()
  local whole = support.read(sample "i2")
  for length = 6, #whole - 1 do refused("truncated", support.write("cut.npy", whole:sub(1, length))) end
  refused("goes on after", support.write("long.npy", whole .. "\0"))
end

function TestNpy.test_absurd_and_damaged_headers_are_refused()
  refused("truncated", handmade(header("<f8", "(1000000, 1000000)")))
  refused("more elements than memory", handmade(header("<f8", "(4294967296, 4294967296)")))
  refused("more elements than memory", handmade(header("<f8", "(0, 99999999999999999999999)")))
  refused("at most 8", handmade(header("<f8", "(1,1,1,1,1,1,1,1,1)")))
  refused('"-1,), }"; expected a size', handmade(header("<f8", "(-1,)")))
  refused("the end of the shape", handmade(header("<f8", "(1.5,)")))
  refused("True or False", handmade(header("<f8", "(0,)", "0")))
  refused("no fortran_order", handmade "{'descr': '<f8', 'shape': (0,)}")
  refused("damaged", handmade "{'descr': '<f8")
  refused("claims 4294967295 bytes", support.write("vast.npy", "\x93NUMPY\2\0\xff\xff\xff\xff"))
end

function TestNpy.test_a_failed_save_leaves_the_old_file_and_nothing_else()
  local folder = support.folder "full"
  local path = support.write("full/old.npy", "old")
  local save = ("halo.host:zeros('f64', 100000):save(%q, { overwrite = true })"):format(path)
  local status, _, errors = support.run { "sh", "-c",
    "trap '' XFSZ; ulimit -f 16; exec " .. support.command { support.build .. "/halo", "-e", save } }
  lu.assertEquals(status, 1)
  support.contains(errors, "cannot write " .. path)
  lu.assertEquals(support.read(path), "old")
  lu.assertEquals(select(2, support.run { "ls", "-A", folder }), "old.npy\n")
end

function TestNpy.test_saving_follows_a_link_and_keeps_permissions()
  local target, link = support.write("target.npy", "old"), support.path "link.npy"
  support.run { "chmod", "640", target }
  support.run { "ln", "-s", target, link }
  halo.load_npy(sample "list"):save(link, { overwrite = true })
  lu.assertEquals(support.read(target), marked(sample "list"))
  lu.assertEquals(select(2, support.run { "stat", "-c", "%a", target }), "640\n")
end

function TestNpy.test_bad_arguments_to_save_raise()
  local buffer = halo.host:zeros("f32", 1)
  support.raises("No such file", function() buffer:save(support.path "no/such/folder.npy") end)
  support.raises("Is a directory", function() buffer:save(support.folder "folder.npy") end)
  support.raises("the path is missing", function() buffer:save() end)
  support.raises("expected a name that ends in .npy", function() buffer:save(support.path "list.txt") end)
end
