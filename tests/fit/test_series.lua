-- halo.fit_all. The curves are made from the closed form of a sphere, with no noise, so each fit has a known answer.
local core = require "halo.core"
local lu = require "luaunit"
local ranks = require "ranks"
local support = require "support"
local halo = require "halo"

local function columns(radius, header)
  local lines = { header }
  for i = 1, 40 do
    local q = 0.002 * i
    local x = q * radius
    local I = 1e-4 * 25 * 4 / 3 * math.pi * radius ^ 3 * (3 * (math.sin(x) - x * math.cos(x)) / x ^ 3) ^ 2 + 0.001
    lines[#lines + 1] = ("%.17g %.17g %.17g"):format(q, I, 0.01 * I + 1)
  end
  return table.concat(lines, "\n") .. "\n"
end

-- run1.dat to run12.dat have the radii 31 to 42, and run7.dat is broken.
local function runs()
  local folder = support.folder "runs"
  for k = 1, 12 do
    support.write(("runs/run%d.dat"):format(k),
      k == 7 and "no numbers" or columns(30 + k, ("# title: sample %d\n# temperature: %d C"):format(k, 20 + k)))
  end
  return folder
end

-- canSAS XML with a data set for each radius; one of 0 has no rows.
local function xml(name, radii)
  local entries = {}
  for k, radius in ipairs(radii) do
    local rows = radius == 0 and "" or columns(radius, ""):gsub("(%S+) (%S+) (%S+)",
      '<Idata><Q unit="1/A">%1</Q><I unit="1/cm">%2</I><Idev unit="1/cm">%3</Idev></Idata>')
    entries[k] = ("<SASentry><Title>r%d</Title><Run>%d</Run><SASdata>%s</SASdata></SASentry>"):format(radius, k, rows)
  end
  local root = '<SASroot version="1.1" xmlns="urn:cansas1d:1.1">%s</SASroot>'
  return support.write(name, root:format(table.concat(entries)))
end

local function parsed(path) return core.parse_json(support.read(path), path) end

local sphere

local function fit_all(spec)
  sphere = sphere or halo.model "sphere"
  spec.model, spec.free = sphere, spec.free or { radius = 35 }
  return halo.fit_all(spec)
end

TestSeries = {}

function TestSeries:test_rows_are_in_natural_order_and_a_bad_file_has_one()
  local folder = runs()
  local series = fit_all { data = folder .. "/*.dat" }
  lu.assertEquals({ #series.rows, series.names, series.warnings }, { 12, { "radius" }, { "1 of 12 failed: row 7." } })
  for k, row in ipairs(series.rows) do
    lu.assertEquals({ row.file, row.converged }, { ("%s/run%d.dat"):format(folder, k), k ~= 7 })
    if k ~= 7 then support.near({ row.best.radius, row.temperature }, { 30 + k, 20 + k }, 1e-6) end
  end
  support.contains(series.rows[7].error, "run7.dat")
  local alone = halo.fit { data = halo.load(folder .. "/run3.dat"), model = sphere, free = { radius = 35 } }
  lu.assertEquals({ series.rows[3].best, series.rows[3].sigma }, { alone.best, alone.sigma })
  support.contains(tostring(series), { "sphere fitted to 12 data sets", "33.00", "1 of 12 failed" })
  local paths = { folder .. "/run10.dat", folder .. "/run2.dat#1", folder .. "/missing.dat" }
  lu.assertEquals(fit_all { data = paths }.rows[2].title, "sample 2")
  lu.assertEquals(fit_all { data = paths, sort = false }.rows[1].title, "sample 10")
end

function TestSeries:test_each_data_set_of_a_file_has_a_row_and_a_curve_of_its_own()
  local path, fits = xml("pair.xml", { 33, 37 }), support.path "fits"
  local data = { path, path .. "#2", support.write("pair.dat", columns(34)) }
  local series = fit_all { data = data, curves = fits .. "/*.txt" }
  for k, case in ipairs { { "1-pair", 1, 34 }, { "2-pair-1", 1, 33 }, { "2-pair-2", 2, 37 }, { "3-pair", 2, 37 } } do
    local row = series.rows[k]
    lu.assertEquals({ row.curve, row.dataset }, { ("%s/%s.txt"):format(fits, case[1]), case[2] })
    support.near(row.best.radius, case[3], 1e-6)
    support.near(halo.load(row.curve).I, halo.load(row.file, { dataset = row.dataset }).I, 1e-9)
  end
  lu.assertEquals({ #series.rows, series.rows[3].run, series.rows[3].title }, { 4, "2", "r37" })
end

function TestSeries:test_a_data_set_with_no_points_has_a_row_with_its_error()
  local series = fit_all { data = { xml("gaps.xml", { 0, 33, 0 }) } }
  lu.assertEquals({ series.warnings, series.rows[3].dataset }, { { "2 of 3 failed: rows 1, 3." }, 3 })
end

function TestSeries:test_settings_may_depend_on_the_data_set()
  local series = fit_all {
    data = runs() .. "/run[1-3].dat",
    qmax = function(data) return data.title == "sample 2" and error "no range" or 0.0411 end,
    fixed = { sld = function(data) return data.title == "sample 3" and 3.5 or 1 end }, -- half of the contrast
    free = { radius = 35, scale = 1.1 }, tied = { background = function(p) return p.radius * 0 + 0.001 end },
  }
  local rows = series.rows
  lu.assertEquals(series.names, { "scale", "radius", "background" })
  lu.assertEquals({ rows[1].n, rows[1].best.background }, { 20, 0.001 })
  support.near({ rows[1].best.scale, rows[3].best.scale }, { 1, 4 }, 1e-5)
  support.contains(rows[2].error, "no range")
end

function TestSeries:test_a_chain_starts_from_the_last_result_across_a_bad_file_and_a_checkpoint()
  local starts = {}
  local function note_start(data)
    return { background = function(p)
      starts[data.title] = starts[data.title] or p.radius
      return 0.001
    end }
  end
  local spec = { data = runs() .. "/*.dat", chain = true, free = { radius = { start = 35 } }, tied = note_start }
  local whole = fit_all(spec)
  support.near({ starts["sample 1"], starts["sample 2"], starts["sample 8"] }, { 35, 31, 36 }, 1e-6)
  spec.checkpoint, spec.progress = support.path "chain.halo", function(done) return done < 7 end
  support.raises("cancelled", function() fit_all(spec) end)
  spec.progress = nil
  lu.assertEquals(fit_all(spec).rows, whole.rows)
  support.write("runs/run1.dat", columns(30, "# edited"))
  support.raises("another job", function() fit_all(spec) end)
end

function TestSeries:test_names_stay_text_in_a_spreadsheet()
  local data, sets = halo.load(runs() .. "/run1.dat"), {}
  for k, title in ipairs { "=1+1", "-2", "@a", "007", "1-2", 'a "b", c', "5 nm" } do
    sets[k] = halo.data { q = data.q, I = data.I, dI = data.dI, title = title }
  end
  local path = support.path "table.csv"
  fit_all { data = sets, variables = { n = { start = 1, prior = { mean = 1, sigma = 0.5 } } } }:save(path)
  support.contains(support.read(path), {
    "row,file,dataset,title,run,temperature,time,radius,radius_sigma,n_fit,n_fit_sigma,chi2,chi2_reduced,n,converged,"
    .. "curve,warnings,error\n", [[1,,,"'=1+1",,,,31,]], [["'-2"]], [["'@a"]], [["'007"]], [["'1-2"]],
    [[,"a ""b"", c",]], [[,"5 nm",]], ",1,0.5,", ",40,true,,,\n",
  })
end

-- The sample is a fit of a constant to two points of 1 ± 0.5, and a missing file.
function TestSeries.test_its_json_is_that_of_the_sample_of_version_1()
  local data = halo.data { q = { 0.01, 0.02 }, I = { 1, 1 }, dI = 0.5, title = "flat", meta = { temperature = 25 } }
  local series = fit_all { data = { data, "missing.dat" }, fixed = { scale = 0 }, free = { background = 1 } }
  series:save(support.path "table.json")
  local saved, sample = parsed(support.path "table.json"), parsed "tests/reference/series_1.json"
  support.near(saved.rows[1].sigma.background, sample.rows[1].sigma.background, 1e-6, 0)
  saved.written_by, saved.rows[1].sigma, saved.rows[2].error = sample.written_by, sample.rows[1].sigma, "no file"
  sample.rows[2].error = "no file"
  lu.assertEquals(saved, sample)
  local plain = series:totable()
  lu.assertEquals({ series.model, plain.model, plain.rows[1] }, { sphere, "sphere", series.rows[1] })
end

function TestSeries:test_it_plots_one_column_against_another()
  local series, path = fit_all { data = runs() .. "/*.dat" }, support.path "trend.svg"
  halo.plot(series:trend("radius", "temperature"), { file = path })
  support.contains(support.read(path), { "radius", "temperature" })
  support.raises('"radius"', function() series:trend "radios" end)
  support.raises("no row has a number", function() halo.plot(series:trend("radius", "time")) end)
end

function TestSeries:test_times_are_drawn_in_seconds()
  local paths = {}
  for k, time in ipairs { "2024-02-28T23:59:30", "01-Mar-2024 00:00", "2024-02-29 12:00:00" } do
    paths[k] = support.write(("timed%d.dat"):format(k), columns(35, "# time: " .. time))
  end
  local trend, script = fit_all { data = paths }:trend("radius", "time"), require "halo.plot.gnuplot".new {}
  getmetatable(trend).__plot(trend, script, {})
  local x, step = {}, #script.data[1] // 3
  for k = 1, 3 do x[k] = ("d"):unpack(script.data[1], 1 + (k - 1) * step) end
  lu.assertEquals(x, { 0, 30 + 86400, 30 + 43200 })
end

function TestSeries:test_a_mistake_in_the_call_raises_at_once()
  local data = runs() .. "/*.dat"
  support.raises("radius", function() fit_all { data = data, free = { radios = 30 } } end)
  support.raises("chain", function() fit_all { data = data, chian = true } end)
  support.raises("no file matches", function() fit_all { data = data .. "x" } end)
  support.raises("data[2] is 3", function() fit_all { data = { "a", 3 } } end)
  support.raises("data is", function() fit_all { data = {} } end)
  support.raises("data is", function() fit_all { data = { "a", nil, "c" } } end)
  support.raises("ends in .json", function() fit_all { data = data, curves = "*.doc" } end)
  support.raises("one *", function() fit_all { data = data, curves = "fit.txt" } end)
end

function TestSeries:test_ranks_and_a_killed_run_give_the_table_of_one_process()
  ranks.skip_without_mpi()
  local folder = runs()
  local script = support.write("series.lua", [[
    local series = halo.fit_all {
      data = arg[1] .. "/*.dat", model = "sphere", free = { radius = 35 }, checkpoint = arg[1] .. "/series.halo",
      ignore = { "arg" },
      fixed = { radius_pd = 0.05, radius_pd_n = 150 },
      qmin = function(data)
        if arg[2] == "kill" and data.title == "sample 12" then os.execute "kill -9 $PPID" end
        assert(arg[2] == "kill" or data.title ~= "sample 1", "it is repeated")
      end,
    }
    if halo.rank == halo.ranks - 1 then series:save(arg[1] .. "/shared.csv") end]])
  lu.assertEquals(support.halo { script, folder, "kill" }, 137)
  lu.assertEquals(ranks.halo(script, folder), 0)
  local alone = fit_all { data = folder .. "/*.dat", fixed = { radius_pd = 0.05, radius_pd_n = 150 } }
  alone:save(folder .. "/alone.csv")
  lu.assertEquals(support.read(folder .. "/shared.csv"), support.read(folder .. "/alone.csv"))
end

function TestSeries.test_a_setting_of_nil_fails_its_row_and_a_checkpoint_knows_the_metadata()
  local function rows(meta)
    return halo.fit_all {
      data = { halo.data { q = { 0.01, 0.02 }, I = { 1, 1 }, dI = 0.5, meta = meta } }, model = "sphere",
      fixed = { scale = function(data) return data.meta.scale end }, free = { background = 0 },
      checkpoint = support.path "meta.halo",
    }.rows
  end
  support.contains(rows {}[1].error, "the function for scale gives nil")
  support.raises("another job", function() rows { scale = 0 } end)
end

function TestSeries.test_no_curve_or_table_takes_the_place_of_data()
  local folder = support.folder "overwritten"
  local first = support.write("overwritten/a.dat", columns(35))
  local second = support.write("overwritten/2-a.dat", columns(36))
  support.contains(fit_all { data = { first, second }, curves = folder .. "/*.dat" }.rows[2].error, "has loaded")
  local status, _, errors = support.halo { "fit", "--table", second, first, "sphere", "radius=35:" }
  lu.assertEquals(status, 1)
  support.contains(errors, "is not a table that halo wrote")
  lu.assertEquals(support.read(second), columns(36))
end

-- The sample holds the first of these rows, with another title, which only a resumed run shows.
function TestSeries.test_a_checkpoint_of_version_1_is_resumed()
  local sets = {}
  for k = 1, 3 do sets[k] = halo.data { q = { 0.01, 0.02 }, I = { k, k }, dI = 0.5, title = "fresh" } end
  local path = support.write("sample.halo", support.read "tests/reference/series_checkpoint_1.halo")
  local rows = halo.fit_all {
    data = sets, model = "sphere", fixed = { scale = 0 }, free = { background = 0 }, checkpoint = path,
  }.rows
  lu.assertEquals({ rows[1].title, rows[2].title }, { "saved", "fresh" })
  support.near({ rows[1].best.background, rows[1].sigma.background }, { 1, 0.125 ^ 0.5 }, 1e-6, 0)
  support.near(rows[3].best.background, 3, 1e-6, 0)
end

function TestSeries.test_rows_of_version_1_that_were_sums_are_marked()
  local spec = {
    data = { halo.data { q = { 0.01, 0.02 }, I = { 1, 1 }, dI = 0.5 } }, model = "sphere", free = { background = 0 },
    fixed = { scale = 0, radius_pd = 0.1 }, checkpoint = support.path "new_widths.halo",
  }
  for _ = 1, 2 do lu.assertEquals(halo.fit_all(spec).rows[1].warnings, {}) end
  spec.checkpoint = support.write("widths.halo", support.read "tests/reference/series_checkpoint_widths_1.halo")
  for _ = 1, 2 do support.contains(table.concat(halo.fit_all(spec).rows[1].warnings), "radius_pd was a sum") end
end

function TestSeries.test_a_record_that_holds_no_sound_rows_is_refused()
  local spec = { data = { support.write("kept.dat", columns(35)) }, checkpoint = support.path "damaged.halo" }
  fit_all(spec)
  local whole = support.read(spec.checkpoint)
  local last = 18 -- of the heading, and then of each record before the rows
  while ("<i8"):unpack(whole, last + 1) < 1 do last = last + 20 + ("<i8"):unpack(whole, last + 9) end
  for _, damage in ipairs {
    function(rows) rows[1] = nil end,
    function(rows) rows[1].best.radius = "35" end,
    function(rows) rows[1].sigma.radius = nil end,
    function(rows) rows[1].names = {} end,
    function(rows) rows[1].chi2_reduced = nil end,
    function(rows) rows[1].warnings = { {} } end,
  } do
    local rows = core.unpack(whole:sub(last + 17, -5))
    damage(rows)
    local record = ("<i8s8"):pack(1, core.pack(rows))
    support.write("damaged.halo", whole:sub(1, last) .. record .. ("<I4"):pack(core.crc32(record)))
    support.raises("damaged.halo is damaged at item 1", function() fit_all(spec) end)
  end
end
