-- What a save may replace.
local core = require "halo.core"
local halo = require "halo"
local lu = require "luaunit"
local recognise = require "halo.data.write.recognise"
local support = require "support"
local writers = dofile "tests/faults/writers.lua"

TestOverwrite = {}

local FORCE = { overwrite = true }
local Q = { 0.01, 0.02, 0.03, 0.045, 0.06 }

local function curve(first) return halo.data { q = Q, I = { first or 9.5, 7, 1 / 3, -0.0, 1e-5 }, dI = 1 } end
local function fit_of(data) return halo.fit { model = "sphere", data = data, free = { scale = 1 } } end

local function keeps(path, words, save)
  local before = support.read(path)
  support.raises({ words, "overwrite", "--force" }, save)
  lu.assertEquals(support.read(path), before)
end

function TestOverwrite.test_every_writer_replaces_its_own_files_and_no_others()
  for name, writer in pairs(writers) do
    local folder, write = support.folder("writer-" .. name), writer(1)
    write(folder)
    write(folder)
    local names = core.list_folder(folder)
    for file in pairs(names) do core.write_text(folder .. "/" .. file, "0.01 5 1\n0.02 3 1\n") end
    keeps(folder .. "/" .. next(names), "that halo wrote", function() write(folder) end)
  end
end

function TestOverwrite.test_data_and_a_fitted_curve_do_not_replace_each_other()
  local image = halo.grid.square(0.1, 4)
  for _, case in ipairs {
    { curve(), "dat csv xml h5" },
    { halo.data { qx = image.qx, qy = image.qy, shape = { 4, 4 }, I = image.qx * 0 + 2, dI = 1 }, "dat csv h5" },
    { halo.data { xi = { 90, 200 }, I = { -1, -2 }, dI = 1, q_accept = 1, title = 'a, "b"' }, "dat csv ses" },
  } do
    local data, fit = case[1], fit_of(case[1])
    for extension in case[2]:gmatch "%S+" do
      local path = support.path(data.kind .. "." .. extension)
      data:save(path)
      data:save(path)
      keeps(path, "holds a data set, and not a fitted curve", function() fit:save(path) end)
      fit:save(path, FORCE)
      fit:save(path)
      keeps(path, "holds a fitted curve, and not a data set", function() data:save(path) end)
    end
  end
end

function TestOverwrite.test_what_was_loaded_is_kept_under_any_name()
  local path = support.path "loaded.dat"
  curve():save(path)
  local data = halo.load(path)
  lu.assertEquals(support.run { "ln", path, support.path "hard.dat" }, 0)
  lu.assertEquals(support.run { "ln", "-s", path, support.path "soft.dat" }, 0)
  for _, name in ipairs { "loaded.dat", "./loaded.dat", "hard.dat", "soft.dat" } do
    keeps(path, "this run has loaded", function() data:save(support.path(name)) end)
  end
  curve(4):save(path, FORCE)
  lu.assertEquals(halo.load(path).I[1], 4)
  local array = support.path "loaded.npy"
  data.I:save(array)
  keeps(array, "this run has loaded", function() halo.load_npy(array):save(array) end)
end

function TestOverwrite.test_the_files_of_release_1_are_known_and_those_of_others_are_not()
  for name, kind in pairs {
    ["saved_fit.json"] = "a fit", ["saved_model.json"] = "a model", ["series_1.json"] = "a table",
    ["refinement.json"] = "a refinement", ["pattern/pattern.json"] = "a pattern",
  } do
    lu.assertEquals(recognise("tests/reference/" .. name), kind)
  end
  for _, folder in ipairs { "tests/reference/npy", "tests/reference/nxcansas" } do
    for name in pairs(core.list_folder(folder)) do lu.assertNil(recognise(folder .. "/" .. name), name) end
  end
  for _, text in ipairs {
    "# q (1/A)\tI (1/cm)\n1.000e-02\t5.0\n", "q (1/A),I (1/cm)\r\n0.01,5\r\n", "q,I\n0.01,5\n", "radius,chi2\n0.1,5\n",
    "Data columns are Qx - Qy - I(Qx,Qy)\n\nASCII data\n\n0.01  0.02  5\n", '{"format": 1}', "{", "%PDF-1.5\n",
  } do
    lu.assertNil(recognise(support.write("foreign", text)), text)
  end
end

function TestOverwrite.test_a_plot_is_drawn_again_in_every_format()
  for _, extension in ipairs { "png", "pdf" } do
    local path = support.path("plot." .. extension)
    halo.plot(curve(), { file = path })
    lu.assertEquals(recognise(path), "a plot")
  end
end

function TestOverwrite.test_an_empty_file_and_a_device_hold_nothing()
  local path = support.write("empty.dat", "")
  curve():save(path)
  lu.assertEquals(#halo.load(path), #Q)
  curve():save("/dev/null", { format = "csv" })
end

function TestOverwrite.test_a_command_refuses_before_the_work_and_force_overrules_it()
  local one, two, saved = support.path "run1.dat", support.path "run2.dat", support.path "FIT.JSON"
  curve():save(one)
  curve():save(two)
  local function fit(...) return support.halo { "fit", two, "sphere", "scale=1:", ... } end
  local before, new = support.read(one), support.path "new.csv"
  for words, options in pairs {
    ["holds a data set"] = { "--save", one }, ["has loaded"] = { "--table", two },
    ["both name"] = { "--save", new, "--draws", support.path "./new.csv" },
    ["--table and --checkpoint"] = { "--table", new, "--checkpoint", new },
  } do
    local status, output, errors = fit(table.unpack(options))
    lu.assertEquals({ status, output, support.read(one), support.read(two) }, { 1, "", before, before })
    support.contains(errors, { words, "--force" })
  end
  lu.assertEquals(fit("--save", one, "--save", saved, "--force"), 0)
  lu.assertEquals(recognise(one), "a fitted curve")
  lu.assertEquals(support.halo { "fit", "--from", saved, "--save", saved, "--save", one }, 0)
  lu.assertEquals(support.halo { "eval", saved, "--q", "0.1" }, 0)
  support.contains(select(3, support.halo { "eval", "sphere", "--save", saved }), "holds a fit, and not a model")
end
