-- Writing data sets and fits.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"
local write = require "halo.write"

local COLUMNS = { "q", "qx", "qy", "xi", "I", "dI", "dq", "dq_perp", "slit_length", "slit_width", "shadow", "q_mean",
  "dxi", "q_accept" }
local Q, I = { 0.1, 1 / 3, 0.7 }, { math.pi * 1e20, -1e-300, 0.1 + 0.2 }

local function same(got, want, label)
  for _, name in ipairs(COLUMNS) do -- the wavelength of a .ses file stands between two roundings of q_accept
    support.near(got[name] or {}, want[name] or {}, name == "q_accept" and 1e-15 or 0, 0, label .. ": " .. name)
  end
end

local function round_trip(data, extension)
  local path = support.path("saved." .. extension)
  data:save(path)
  return halo.load(path)
end

local function survives(fields, extensions)
  fields.I = fields.I or I
  local data = halo.data(fields)
  for extension in extensions:gmatch "%S+" do same(round_trip(data, extension), data, extension) end
end

TestWrite = {}

function TestWrite:setUp() warn "@off" end

function TestWrite:tearDown() warn "@on" end

function TestWrite:test_a_curve_reads_back_bit_for_bit()
  for _, fields in ipairs { {}, { dI = Q }, { dq = 0.01 }, { dI = 1, dq = 0.01, shadow = Q, q_mean = Q },
    { slit_length = 0.117 }, { slit_width = 0.01 }, { dq = { 0, 0.01, 0 }, slit_length = { 0.1, 0, 0.1 } } } do
    fields.q = Q
    survives(fields, "txt csv xml h5")
  end
end

function TestWrite:test_a_pattern_reads_back_bit_for_bit()
  for _, fields in ipairs { {}, { dI = 1, dq = 0.01, dq_perp = 0.02, shadow = Q },
    { shape = { 2, 2 }, pixel = { 1, 2, 4 } } } do
    fields.qx, fields.qy = { -0.1, 1 / 3, 1 / 3 }, { -0.2, -0.2, 0.2 }
    survives(fields, "dat csv h5")
  end
  local image = round_trip(halo.data { qx = Q, qy = Q, I = I, shape = { 2, 3 }, pixel = { 1, 3, 5 } }, "h5")
  support.near({ image.shape, image.pixel }, { { 2, 3 }, { 1, 3, 5 } })
end

function TestWrite:test_sesans_reads_back_with_its_acceptance()
  local xi = { 100, 200, 300 }
  survives({ xi = xi, dI = 0.1, dxi = 5, q_accept = { 0.05, 0.04, 0.03 } }, "ses txt csv")
  local path = support.path "echo.ses"
  halo.data { xi = xi, I = xi, q_accept = math.pi / 2, meta = { Theta_zmax = "30 degrees" } }:save(path)
  support.near(tonumber(support.read(path):match "(%S+)\n$"), 2, 1e-15) -- λ = 2π sin θ / q
end

function TestWrite:test_columns_are_plain()
  local path = support.path "plain.out"
  halo.data { q = { 0.1, 0.25 }, I = { 5, 1e-7 }, dq = 0.01, meta = { run = "7" } }
    :save(path, { format = "csv", title = "a" })
  lu.assertEquals(support.read(path),
    "# title: a\n# run: 7\nq (1/A),I (1/cm),dI (1/cm),dq (1/A)\n0.1,5,0,0.01\n0.25,1e-07,0,0.01\n")
end

function TestWrite:test_the_metadata_and_the_sector_read_back()
  local meta = { run = "7", time = "2020-02-03T04:05:06", temperature = 25.5, temperature_unit = "C" }
  local data = halo.data { q = Q, I = I, meta = meta, sector = { angle = -1 / 3, width = 20 } }
  for extension in ("txt csv xml h5"):gmatch "%S+" do
    local back = round_trip(data, extension)
    lu.assertEquals({ back.sector, back.meta.sector }, { data.sector })
    support.contains(tostring(back), "in a sector") -- so says its grid, which a model is given
    for key, value in pairs(meta) do lu.assertEquals(back.meta[key], value, extension) end
  end
end

function TestWrite:test_a_title_stays_text()
  for _, title in ipairs { "1 2 3", "a <b> & 'c' ]]> 100%", "=1+1, =2+2; @3", "q (1/nm) Å", "ASCII data",
    "x\n1 2\n3 4" } do
    local data = halo.data { q = Q, I = I, title = title, meta = { [title] = title } }
    for extension in ("txt csv xml h5"):gmatch "%S+" do
      local back = round_trip(data, extension)
      same(back, data, extension)
      lu.assertEquals(back.title, (title:gsub("\n", " ")))
    end
  end
  local path = support.path "cell.csv"
  halo.data { q = Q, I = I, title = 'a",=1+1' }:save(path)
  lu.assertEquals(support.read(path):match "[^\n]*", [["# title: a',=1+1"]])
end

function TestWrite:test_several_data_sets_keep_their_order()
  local sets = {}
  for k = 1, 101 do sets[k] = halo.data { q = Q, I = { k, k, k } } end
  for extension in ("xml h5"):gmatch "%S+" do
    local path = support.path("many." .. extension)
    halo.save(path, sets)
    local back = halo.load_all(path)
    for k = 1, 101 do lu.assertEquals(back[k].I[1], k) end
  end
end

function TestWrite:test_a_fit_loads_as_its_data()
  for _, case in ipairs { { { q = Q }, "txt csv xml h5" }, { { q = Q, dI = 1, slit_length = 0.1 }, "txt xml h5" },
    { { qx = Q, qy = Q, dI = 1 }, "dat h5" }, { { xi = Q, dI = 1, q_accept = 1 }, "ses csv" } } do
    case[1].I = I
    local fit = { data = halo.data(case[1]), curve = { 0.25, 0.5, 0.75 }, residuals = { 0.125, 0.25, 0.375 } }
    for extension in case[2]:gmatch "%S+" do
      local path = support.path("fit." .. extension)
      write.fit(fit, path)
      local sets = halo.load_all(path)
      same(sets[1], fit.data, extension)
      if #sets == 1 then
        lu.assertStrMatches(support.read(path), ".*%s?0%.75[%s,]0%.375\n")
      else
        support.near({ sets[2].I, sets[3].I }, { fit.curve, fit.residuals })
      end
    end
  end
end

function TestWrite:test_the_parts_of_a_fit_come_first_and_have_their_names()
  local data, path, titles = halo.data { q = Q, I = I }, support.path "joint.xml", {}
  write.fit({ parts = { { name = "a", data = data, curve = Q, residuals = Q },
    { name = "b", data = data, curve = Q, residuals = Q } } }, path)
  for k, set in ipairs(halo.load_all(path)) do titles[k] = set.title end
  lu.assertEquals(titles, { "a", "b", "a (fit)", "b (fit)", "a (residuals)", "b (residuals)" })
end

function TestWrite:test_a_refusal_leaves_the_old_file()
  local curve, pattern = halo.data { q = Q, I = I }, halo.data { qx = Q, qy = Q, I = I }
  local function refuses(words, name, ...)
    local path, arguments = support.write(name, "old"), { ... }
    support.raises(words, function() halo.save(path, table.unpack(arguments)) end)
    lu.assertEquals(support.read(path), "old")
  end
  refuses("no place for 2D data; expected .dat", "old.xml", { curve, pattern })
  refuses("holds one data set, and there are 2", "old.txt", { curve, curve })
  refuses("needs an acceptance", "old.ses", halo.data { xi = Q, I = I })
  refuses("or format", "old.doc", curve)
  refuses('did you mean "xml"', "old.txt", curve, { format = "xmk" })
  refuses("what is to be saved is 5", "old.h5", { curve, 5 })
  support.raises("cannot write", function() curve:save(support.path "none/new.h5") end)
end
