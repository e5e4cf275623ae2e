-- Writing data sets and fits.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"
local write = require "halo.data.write"

local COLUMNS = { "q", "qx", "qy", "xi", "I", "dI", "dq", "dq_perp", "slit_length", "slit_width", "shadow", "q_mean",
  "dxi", "q_accept", "q_range" }
local Q, I = { 0.1, 1 / 3, 0.7 }, { math.pi * 1e20, -1e-300, 0.1 + 0.2 }

local function same(got, want, label)
  for _, name in ipairs(COLUMNS) do -- the wavelength of a .ses file stands between two roundings of q_accept
    support.near(got[name] or {}, want[name] or {}, name == "q_accept" and 1e-15 or 0, 0, label .. ": " .. name)
  end
end

local function round_trip(data, extension)
  local path = support.path("saved." .. extension)
  os.remove(path) -- or the write would wait for the disk
  data:save(path)
  return halo.load(path)
end

local function pick(...) return (select(math.random(select("#", ...)), ...)) end

local function values(count, make)
  local list = {}
  for k = 1, count do list[k] = make(k) end
  return list
end

local function positive()
  return pick(math.random(9), math.random(9999) / 1000, math.random() * 10.0 ^ -math.random(9))
end

local function signed() return pick(-1, 1) * positive() end
local function rising(count) return values(count, function(k) return k + pick(0, math.random()) end) end

-- Absent, or with some zeros.
local function widths(count) return pick(nil, values(count, function() return pick(0, positive(), positive()) end)) end

-- Each gives the fields of a random data set of its kind, and the extensions that take it.
local RANDOM = {
  function(count)
    local fields = { q = rising(count), dq = widths(count), q_mean = pick(nil, rising(count)),
      shadow = pick(nil, values(count, positive)) }
    local function slit(k) return (fields.dq and fields.dq[k] or 0) == 0 and positive() or 0 end
    fields.slit_length, fields.slit_width = pick(nil, values(count, slit)), pick(nil, values(count, slit))
    if not (fields.slit_length or fields.slit_width) then
      fields.sector = pick(nil, { angle = signed(), width = positive() })
    end
    return fields, "txt csv xml h5"
  end,
  function(count)
    local fields = { qx = values(count, signed), qy = values(count, signed), dq = widths(count) }
    fields.dq_perp = pick(widths(count), 0)
    if fields.dq or fields.dq_perp ~= 0 or pick(true, false) then fields.shadow = values(count, positive) end
    if pick(true, false) then
      fields.shape, fields.pixel = { 2, count }, values(count, function(k) return 2 * k - pick(0, 1) end)
    end
    return fields, "dat csv h5"
  end,
  function(count)
    local fields = { xi = values(count, positive), dxi = widths(count), q_range = pick(nil, { 0.1, pick(2, 1 / 0) }) }
    if pick(true, false) then
      fields.q_accept = values(count, positive)
      return fields, "ses txt csv"
    end
    fields.q_accept = pick(nil, values(count, function() return pick(1 / 0, positive()) end))
    return fields, "txt csv"
  end,
}

TestWrite = {}

function TestWrite:setUp() warn "@off" end

function TestWrite:tearDown() warn "@on" end

function TestWrite:test_whatever_is_written_reads_back_bit_for_bit()
  math.randomseed(11)
  for trial = 1, 150 do
    local count = pick(1, 2, 3, 12)
    local fields, extensions = pick(table.unpack(RANDOM))(count)
    fields.I = values(count, function() return pick(0, signed(), signed() * 10.0 ^ math.random(-300, 300)) end)
    fields.dI, fields.title = widths(count), pick("", "Silica; pH: 7", "1 2 3")
    fields.meta = pick({}, { run = "7", name = "a", ["sample.thickness"] = "1 mm", ["process.name"] = "Mantid" },
      { time = "2020-02-03T04:05:06", temperature = pick(25.5, 1e-5), temperature_unit = "C" }, { temperature = 300 })
    local data = halo.data(fields)
    for extension in extensions:gmatch "%S+" do
      local back, label = round_trip(data, extension), ("trial %d, .%s"):format(trial, extension)
      same(back, data, label)
      lu.assertEquals({ back.title, back.sector, back.meta.sector, back.meta.image_shape }, { data.title, data.sector },
        label)
      for key, value in pairs(data.meta) do lu.assertEquals(back.meta[key], value, label) end
      if data.shape then support.near({ back.shape, back.pixel }, { data.shape, data.pixel }, 0, 0, label) end
      if data.sector then support.contains(tostring(back), "in a sector") end -- so says the grid, which models use
    end
  end
end

function TestWrite:test_sesans_states_its_acceptance_by_the_angle_in_the_metadata()
  local path = support.path "echo.ses"
  halo.data { xi = Q, I = Q, q_accept = math.pi / 2, meta = { Theta_zmax = "30 degrees" } }:save(path)
  support.near(tonumber(support.read(path):match "(%S+)\n$"), 2, 1e-15) -- λ = 2π sin θ / q
end

function TestWrite:test_columns_are_plain()
  local path = support.path "plain.out"
  halo.data { q = { 0.1, 0.25 }, I = { 5, 1e-7 }, dq = 0.01, meta = { run = "7" } }
    :save(path, { format = "csv", title = "a" })
  lu.assertEquals(support.read(path),
    "# title: a\n# run: 7\nq (1/A),I (1/cm),dI (1/cm),dq (1/A)\n0.1,5,0,0.01\n0.25,1e-07,0,0.01\n")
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
      write.fit(fit, path, { overwrite = true })
      local sets = halo.load_all(path)
      same(sets[1], fit.data, extension)
      lu.assertEquals(sets[1].warnings, {})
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
    local path, sets, options = support.write(name, "old"), ...
    options = options or {}
    options.overwrite = true
    support.raises(words, function() halo.save(path, sets, options) end)
    lu.assertEquals(support.read(path), "old")
  end
  refuses("no place for 2D data; expected .dat", "old.xml", { curve, pattern })
  refuses("holds one data set, and there are 2", "old.txt", { curve, curve })
  refuses("needs an acceptance", "old.ses", halo.data { xi = Q, I = I })
  refuses("q_accept < inf", "old.ses", halo.data { xi = Q, I = I, q_accept = math.huge })
  refuses("or format", "old.doc", curve)
  refuses('did you mean "xml"', "old.txt", curve, { format = "xmk" })
  refuses("what is to be saved is 5", "old.h5", { curve, 5 })
  support.raises("cannot write", function() curve:save(support.path "none/new.h5") end)
end
