-- The files of other programs, also as a spreadsheet saves them. Each sample is a seed of the fuzzer too.
-- Expected values are those typed into the samples, and q = 4 pi sin(theta) / lambda.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"
local typed = require "typed"

local load, warns, refuses = typed.load, typed.warns, typed.refuses

local function q_of(degrees, wavelength) return 4 * math.pi * math.sin(math.rad(degrees / 2)) / wavelength end

local function sample(name)
  local file <close> = assert(io.open("tests/fuzz/seeds/data/" .. name, "rb"))
  return file:read "a"
end

local function rows(format, values, count)
  local lines = {}
  for k = 1, count or 8 do lines[k] = format:format(values(k)) end
  return table.concat(lines, "\n") .. "\n"
end

---Split at blanks into cells, padded to the widest line, and quoted where need be.
local function spreadsheet(text, separator)
  local lines, widest = {}, 0
  for line in text:gmatch "(.-)\n" do
    local cells = {}
    for cell in line:gmatch(line:find "\t" and "[^\t]+" or "%S+") do
      cell = separator == ";" and tonumber(cell) and cell:gsub("%.", ",") or cell
      cells[#cells + 1] = cell:find('["' .. separator .. "]") and '"' .. cell:gsub('"', '""') .. '"' or cell
    end
    lines[#lines + 1], widest = cells, math.max(widest, #cells)
  end
  for k, cells in ipairs(lines) do
    lines[k] = table.concat(cells, separator) .. separator:rep(widest - math.max(#cells, 1))
  end
  return "\u{FEFF}" .. table.concat(lines, "\r\n") .. "\r\n"
end

-- The number of rows, and the second of each column. One that is false must be absent.
local CURVE = { 6, q = 0.02, I = 120, dI = 1.5, dq = false }
local SAMPLES = {
  ["atsas.dat"] = CURVE, ["atsas.fir"] = CURVE, ["crysol.fit"] = CURVE, ["gnom.out"] = CURVE, ["raw.dat"] = CURVE,
  ["raw_header_first.dat"] = CURVE, ["raw.ift"] = CURVE, ["esrf.dat"] = CURVE,
  ["dammin.fit"] = { 6, q = 0.02, I = 120, dI = false },
  ["fit2d.chi"] = { 6, q = 0.02, I = 120, dI = false },
  ["pyfai.dat"] = { 6, q = q_of(0.2, 1.2), I = 120, dI = 1.5 },
  ["rigaku.ras"] = { 6, q = q_of(0.2, 1.540593), I = 1200, dI = false },
  ["bruker.uxd"] = { 6, q = q_of(0.2, 1.5406), I = 120, dI = false },
  ["ornl.dat"] = { 4, qx = 0.03, qy = 0, I = 120, dI = 1.5, dq = 0.002, dq_perp = 0.004 },
  ["isis_2d.txt"] = { 6, qx = 0.015, qy = -0.005, I = 120, dI = 1.5 },
  ["early.ses"] = { 3, xi = 5000, dxi = 50, I = math.log(0.8) / (2 ^ 2 * 0.25), dI = 0.01 / 0.8, q_accept = 0.03 },
}

local function assert_sample(data, want, label)
  lu.assertEquals(#data, want[1], label)
  for name, value in pairs(want) do
    if name ~= 1 then
      support.near({ data[name] and data[name][2] }, { value or nil }, 1e-12, 1e-15, label .. " " .. name)
    end
  end
end

TestOtherPrograms = {}

function TestOtherPrograms.test_each_sample_is_read_as_written_and_after_a_spreadsheet()
  for name, want in pairs(SAMPLES) do
    local text = sample(name)
    assert_sample(load(text), want, name)
    lu.assertEquals(load(text).warnings[name:find "%.fit$" and 2 or 1], nil, name)
    for _, separator in ipairs { ",", ";", "\t" } do
      assert_sample(halo.load(support.write(name, spreadsheet(text, separator))), want, name .. " with " .. separator)
    end
  end
end

function TestOtherPrograms.test_each_scan_is_a_data_set()
  for name, wavelength in pairs { ["rigaku.ras"] = 1.540593, ["bruker.uxd"] = 1.5406 } do
    local scans = halo.load_all("tests/fuzz/seeds/data/" .. name)
    lu.assertEquals({ #scans, scans[1].title, scans[2].I:totable() }, { 2, "gel 7", { 9, 8 } })
    support.near(scans[2].q, { q_of(10, wavelength), q_of(20, wavelength) }, 1e-12)
  end
  refuses({ "Omega", "two_theta" }, (sample "rigaku.ras":gsub("TwoThetaTheta", "Omega")))
end

function TestOtherPrograms.test_an_angle_needs_a_wavelength()
  local chi = sample "fit2d.chi":gsub("Q %b()", "2-Theta Angle (Degrees)")
  refuses("wavelength", chi)
  support.near(load(chi, { wavelength = 0.7 }).q[2], q_of(0.2, 0.7), 1e-12)
  support.near(load("2theta (rad),counts\n0.1,9\n0.2,5\n", { wavelength = 1 }).q[2], q_of(math.deg(0.2), 1), 1e-12)
  support.near(load("# wavelength: 0.1 nm\n2theta I\n1 9\n2 5\n").q[2], q_of(2, 1), 1e-12)
  support.near(load("1 9\n2 5\n", { wavelength = 1.5 }).q[2], q_of(2, 1.5), 1e-12)
  support.near(load("9 1\n5 2\n", { wavelength = 1.5, columns = { I = 1, two_theta = 2 } }).q[2], q_of(2, 1.5), 1e-12)
  lu.assertEquals(warns("no effect", "q I\n0.1 9\n0.2 5\n", { wavelength = 1.5 }).q[2], 0.2)
  refuses("two_theta", "theta (deg),I\n0.1,9\n0.2,5\n", { wavelength = 1 })
  for _, name in ipairs { "r_mm", "{str(dim1_unit):>20s}" } do
    refuses("q_unit", (sample "pyfai.dat":gsub("2th_deg", name)))
  end
end

TestUnits = {}

function TestUnits.test_one_grammar_reads_the_unit_of_q()
  for label, size in pairs {
    ["q (10^9 m^-1)"] = 0.1, ["q*nm"] = 0.1, ["q*Aangstroem"] = 1, ["q / 10⁹ m⁻¹"] = 0.1, ["q [1e-3 1/A]"] = 1e-3,
    ["q (×10^-2 Å^-1)"] = 0.01, ["q_nm^-1"] = 0.1, ["q (in 1/nm)"] = 0.1, ["q (\xC5)"] = 1, ["Q ($\\AA^{-1}$)"] = 1,
    ["q (1/µm)"] = 1e-4, ["q (per nm)"] = 0.1,
  } do
    support.near(load(label .. "\tI\n1\t9\n2\t5\n").q[1], size, 1e-15, 0, label)
  end
  for _, label in ipairs { "q (1/furlong)", "q (r.l.u.)", "q × 10^3 (1/A)", "q*1000", "q (1/nm^2)", "q (2 1/nm/s)" } do
    refuses({ "run.dat:1:", "q_unit" }, label .. "\tI\n1\t9\n2\t5\n")
    lu.assertEquals(load(label .. "\tI\n1\t9\n2\t5\n", { q_unit = "1/A" }).q[1], 1)
  end
end

function TestUnits.test_the_same_grammar_reads_that_of_an_intensity()
  local function xml(unit)
    return ('<SASroot><SASdata><Idata><Q unit="1/A">1</Q><I unit="%s">1</I></Idata></SASdata></SASroot>'):format(unit)
  end
  for unit, size in pairs {
    ["1/(m sr)"] = 0.01, ["1/m/sr"] = 0.01, ["m2/m3"] = 0.01, ["m^-1 sr^-1"] = 0.01, ["1e-3 1/cm"] = 1e-3,
    ["cm²/cm³"] = 1,
    ["a.u."] = 1, ["counts/mm"] = 1, ["10^3 counts"] = 1e3, ["sample 7"] = 1, ["cm^2/g"] = 1,
  } do
    local data = load(("q\tI (%s)\tdI\n0.1\t1\t0.5\n0.2\t5\t1\n"):format(unit))
    support.near({ data.I[1], data.dI[1], load(xml(unit)).I[1] }, { size, size / 2, size }, 1e-15, 0, unit)
  end
  for _, unit in ipairs { "1/furlong", "1/cm/parsec", "x1000" } do
    local text = ("q\tI (%s)\n0.1\t1\n0.2\t5\n"):format(unit)
    refuses({ unit, "columns" }, text)
    refuses(unit, xml(unit))
    lu.assertEquals(warns("as it stands", text, { columns = { q = 1, I = 2 } }).I[1], 1)
  end
end

function TestUnits.test_a_width_becomes_one_standard_deviation()
  local data = load "q,I,dI (2σ),dq (HWHM)\n0.01,9,1,0.002\n0.02,5,1,0.002\n"
  support.near({ data.dI[1], data.dq[1] }, { 0.5, 0.002 / math.sqrt(2 * math.log(2)) }, 1e-15)
  support.near(load "q,I,dI,dq (2 sigma; 1/nm)\n0.01,9,1,0.02\n0.02,5,1,0.02\n".dq[1], 0.001, 1e-15)
end

function TestUnits.test_a_unit_of_q_that_is_in_doubt_is_asked_for()
  for _, text in ipairs { "0.1 9\n2.1 5\n", "0.1 9\n0.2 5\nbinned by 0.1 nm^-1\n" } do
    refuses("q_unit", text)
    lu.assertEquals(load(text, { q_unit = "1/nm" }).warnings, {})
  end
  lu.assertEquals(load "# wavelength 0.15 nm, 1/s\n0.1 9\n2 5\n".warnings, {})
  lu.assertEquals(load "q (1/A) I\n0.1 9\n7 5\n".warnings, {})
end

TestDoubts = {}

local function measured(k) return 0.02 * k, 0.0061 / k, 0.0002 / k, 0.006 / k end

function TestDoubts.test_what_is_no_resolution_or_error_is_left_out()
  for words, format in pairs { ["fitted curve"] = "%g %g %g %g", ["1 throughout"] = "%g %g %g 1",
    exceeds = "%g %g %g 7" } do
    local data = warns({ words, "columns" }, rows(format, measured))
    lu.assertEquals({ data.dI[1], data.dq }, { 0.0002 })
  end
  lu.assertNil(warns("fitted curve", rows("%g %g %g", function(k) return 0.02 * k, 61 / k, 60 / k end)).dI)
  lu.assertNil(warns("negative in 4 of 8", rows("%g %g %g", function(k) return 0.02 * k, 61 / k, (-1) ^ k end)).dI)
  lu.assertEquals(load(rows("%g %g %g 7", measured), { columns = { q = 1, I = 2, dq = 4 } }).dq[1], 7)
end

function TestDoubts.test_a_true_resolution_stays_where_it_meets_a_weak_intensity()
  local data = load(rows("%g %g %g %g", function(k) return 0.02 * k, 0.3 / k ^ 3, 0.002, 0.003 end, 30))
  lu.assertEquals({ data.dq[1], data.warnings }, { 0.003, {} })
end

function TestDoubts.test_a_few_negative_errors_cost_their_rows()
  local data = warns({ "run.dat:1:", "dI is -1" },
    rows("%g %g %g", function(k) return 0.02 * k, 61 / k, k < 3 and -1 or 1 end))
  lu.assertEquals({ #data, data.dropped }, { 6, 2 })
  data = load(rows("%g %g -1 -1", measured))
  lu.assertEquals({ #data, data.warnings, data.dI, data.slit_length }, { 8, {} })
end

function TestDoubts.test_a_last_number_that_was_cut_short_is_not_taken_in_silence()
  local text = rows("%.4e %.4e %.4e", measured)
  lu.assertEquals(load(text:sub(1, -2)).warnings, {})
  for cut = 3, 10 do
    local data = load(text:sub(1, -cut))
    lu.assertEquals({ #data, #data.warnings }, { 7, 1 }, cut)
  end
end

function TestDoubts.test_a_title_of_numbers_is_no_row()
  for _, title in ipairs { "293 1 5", "0.001 25 300" } do
    lu.assertEquals(#warns("title", title .. "\n" .. rows("%.4e %.4e %.4e", measured)), 8)
  end
end

TestColumns = {}

function TestColumns.test_the_option_settles_any_table()
  local text = "log(x) a b c d\n" .. rows("run %g 0 %g %g", function(k) return 240 / k, 0.02 * k, 3 / k end)
  local data = load(text, { columns = { q = 4, I = 2, dI = 5 } })
  lu.assertEquals({ data.q[1], data.I[1], data.dI[1], data.columns, data.warnings },
    { 0.02, 240, 3, { q = 4, I = 2, dI = 5 }, {} })
  refuses("1 for q", text, { columns = { q = 1, I = 2 } })
  refuses("one axis", text, { columns = { I = 2 } })
  refuses("both", text, { columns = { q = 2, I = 2 } })
  refuses('"dI"', text, { columns = { q = 4, I = 2, di = 5 } })
  lu.assertEquals(load(sample "gnom.out", { columns = { q = 1, I = 4 } }).I[2], 119)
end

function TestColumns.test_a_fit_and_a_series_keep_how_the_file_was_read()
  local path = support.write("odd.txt", rows("%.17g 0.1 %g", function(k) return 7 * math.exp(-(0.01 * k * 20) ^ 2 / 3),
    0.1 * k end))
  local saved = support.path "odd.json"
  local status = support.halo { "fit", path, "guinier", "rg=15:", "scale=5:", "background=0", "--columns",
    "q=3,I=1,dI=2",
    "--q-unit", "1/nm", "--save", saved }
  local spec = halo.load_fit(saved)
  support.near({ status, spec.data.q[1], spec.free.rg.start }, { 0, 0.01, 20 }, 1e-6)
  spec.data, spec.columns, spec.q_unit = { path }, { q = 3, I = 1, dI = 2 }, "1/nm"
  support.near(halo.fit_all(spec).rows[1].best.rg, 20, 1e-6)
end

function TestColumns.test_a_saved_fit_of_version_1_implies_angstroms()
  local path, saved = support.write("wide.txt", "1 9 1\n2 8 1\n3 7 1\n"), support.path "wide.json"
  halo.fit { data = halo.load(path, { q_unit = "1/A" }), model = "line", free = { slope = 1 } }:save(saved)
  local file <close> = assert(io.open(saved))
  local text = file:read "a":gsub('"q_unit": "1/A",', "")
  support.raises("q_unit", function() halo.load_fit(support.write("new.json", text)) end)
  local data = halo.load_fit(support.write("old.json", (text:gsub('"version": 2', '"version": 1')))).data
  lu.assertEquals({ data.q[3], data.q_unit }, { 3, "1/A" })
end

function TestColumns.test_a_series_reads_a_file_of_many_sets_once()
  local core, list, reads = require "halo.core", {}, 0
  local set = '<SASdata><Idata><Q unit="1/A">0.1</Q><I>2</I></Idata>'
    .. '<Idata><Q unit="1/A">0.2</Q><I>3</I></Idata></SASdata>'
  local path, plain = support.write("many.xml", "<SASroot>" .. set:rep(20) .. "</SASroot>"), core.load
  for k = 1, 20 do list[k] = path .. "#" .. k end
  function core.load(...)
    reads = reads + 1
    return plain(...)
  end
  local _ <close> = setmetatable({}, { __close = function() core.load = plain end })
  local series = halo.fit_all { data = list, model = "line", free = { slope = 1 } }
  lu.assertEquals({ #series.rows, series.rows[20].dataset, reads }, { 20, 20, 1 })
end
