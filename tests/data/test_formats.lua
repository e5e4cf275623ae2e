-- halo.load on the formats of instruments. Expected values are those typed into each file, or worked out by hand.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"
local typed = require "typed"

local ROUNDING = 1e-15 -- a change of unit is a few operations

local load, warns, refuses = typed.load, typed.warns, typed.refuses

local function replace(text, old, new)
  local from, to = text:find(old, 1, true)
  return text:sub(1, from - 1) .. new .. text:sub(to + 1)
end

-- A file as it is, and as spreadsheets save it once they have cut it up at its blanks.
local function through_spreadsheets(text)
  local semicolons = text:gsub("[ \t]+", ";"):gsub("(%d)%.(%d)", "%1,%2")
  return {
    original = text,
    semicolons = "\u{FEFF}" .. semicolons:gsub("\n", ";;\r\n;;;;\r\n"),
    tabs = semicolons:gsub(";", "\t"),
    quoted = text:gsub("[^ \t\n]+", '"%0"'):gsub("[ \t]+", ","),
    titled = "My sample\n\n" .. text:gsub("\n", "\r"),
  }
end

TestNist2D = {}

local NEWER = "Data columns are Qx - Qy - I(Qx,Qy) - err(I) - Qz - SigmaQ_parall - SigmaQ_perp - fSubS(shadow)\n"
local OLDER = "Data columns are Qx - Qy - I(Qx,Qy) - Qz - SigmaQx - SigmaQy - fSubS(shadow)\n"
local MARKER = "ASCII data created Tue, Mar 09, 2010\n\n"
local EIGHT = "-0.03 0.04 9.5 0.5 0.0001 0.002 0.001 1\n0.01 -0.02 -2 0.25 0.0002 0.004 0.003 0.5\n"

function TestNist2D:test_eight_columns_read_alike_after_a_spreadsheet()
  for name, text in pairs(through_spreadsheets(NEWER .. MARKER .. EIGHT)) do
    local data = load(text)
    lu.assertEquals({ data.kind, data.warnings }, { "2d", {} }, name)
    support.near({ data.qx, data.qy, data.I, data.dI, data.dq, data.dq_perp, data.shadow },
      { { -0.03, 0.01 }, { 0.04, -0.02 }, { 9.5, -2 }, { 0.5, 0.25 }, { 0.002, 0.004 }, { 0.001, 0.003 }, { 1, 0.5 } },
      0, 0, name)
  end
end

function TestNist2D:test_three_or_four_columns_keep_their_order_and_drop_the_centre()
  local data = warns("run.dat:4: |q| is 0", MARKER .. "0.02 0 1 0.5\n0 0 2 0.5\n-0.01 0 3 nan\n0 -0.01 4 0\n")
  support.near({ data.qx, data.I, data.dI }, { { 0.02, 0 }, { 1, 4 }, { 0.5, 0 } })
  lu.assertEquals(data.dropped, 2)
  data = load(MARKER .. "0.2 0.1 1\n-0.1 0.3 2\n", { q_unit = "1/nm" })
  support.near({ data.qx, data.qy }, { { 0.02, -0.01 }, { 0.01, 0.03 } }, ROUNDING)
  lu.assertNil(data.dI)
end

function TestNist2D:test_the_older_widths_are_turned_along_and_across_q()
  local rows = "0.03 0.04 7 0.0001 0.005 0.01 1\n0 -0.02 3 0.0001 0.002 0.001 1\n"
  for _, names in ipairs { OLDER, "" } do
    local data = load(names .. MARKER .. rows)
    lu.assertNil(data.dI)
    support.near({ data.dq, data.dq_perp }, { { 73e-6 ^ 0.5, 0.001 }, { 52e-6 ^ 0.5, 0.002 } }, ROUNDING)
  end
  support.near(load(OLDER .. MARKER .. rows:gsub("\n", " 1\n", 1):gsub("\n$", " 0\n")).I, { 3 })
end

function TestNist2D:test_masked_pixels_are_dropped_and_counted()
  local rows = EIGHT:gsub("1\n", "1 0\n"):gsub("5\n", "5 1\n")
  local data = warns("1 of 2 rows, which the file masks", NEWER .. MARKER .. rows)
  lu.assertEquals({ data.I:totable(), data.dropped }, { { 9.5 }, 1 })
  refuses("every row is masked", NEWER .. MARKER .. EIGHT:gsub("\n", " 1\n"))
end

function TestNist2D:test_an_empty_column_or_a_damaged_row_moves_nothing()
  local data = load(NEWER .. MARKER .. EIGHT:gsub(" ", ","):gsub(",0%.2?5,", ",,"))
  lu.assertNil(data.dI)
  support.near(data.dq, { 0.002, 0.004 })
  lu.assertEquals(#warns("run.dat:5:", MARKER .. EIGHT .. "0.01 0.02\n" .. EIGHT), 4)
end

function TestNist2D:test_a_line_of_names_sets_the_order()
  for _, top in ipairs { MARKER, "" } do
    local data = load(top .. "I,Qy (1/nm),Qx (1/nm)\n5,0.1,-0.2\n6,0.3,0.4\n")
    support.near({ data.qx, data.qy, data.I }, { { -0.02, 0.04 }, { 0.01, 0.03 }, { 5, 6 } }, ROUNDING)
  end
end

function TestNist2D:test_columns_of_another_kind_of_data_are_left()
  lu.assertEquals(warns("column 1 is not read", "q qx qy I\n0.5 0.3 0.4 1\n1.3 0.5 1.2 2\n").kind, "2d")
  lu.assertEquals(warns("column 3 is not read", "q I qx\n0.5 1 0.3\n1.3 2 0.5\n").kind, "1d")
end

function TestNist2D:test_doubtful_columns_are_refused_with_the_cause()
  refuses({ "run.dat:3:", "5 numbers", "columns" }, MARKER .. ("0.01 0.02 5 1 7\n"):rep(2))
  refuses("NIST's order", "Data columns Qy - Qx - I(Qx,Qy)\n" .. MARKER .. ("0.01 0.02 5\n"):rep(2))
  refuses("decimals and columns", MARKER .. ("0,01,0,02,5,5,0,5\n"):rep(2))
  refuses("first column is empty", NEWER .. MARKER .. EIGHT:gsub("[^ \n]+( [^\n]+)", "%1"):gsub(" ", ";"))
  refuses("qx and qy", EIGHT:rep(2))
  refuses("no rows", NEWER .. MARKER)
end

function TestNist2D:test_pixels_have_their_place_in_the_image()
  local function image(rows)
    local data = load(MARKER .. rows:gsub(";", " 1\n"))
    return { data.shape, data.pixel and data.pixel:totable() }
  end
  lu.assertEquals(image "-1 0;0 0;1 0;-1 1;0 1;1 1;", { { 2, 3 }, { 1, 3, 4, 5, 6 } }, "the centre is dropped")
  lu.assertEquals(image "1 3;1.1 2;1 1;2 3.1;2.1 2;2 0.9;", { { 3, 2 }, { 5, 3, 1, 6, 4, 2 } }, "curved, down along y")
  lu.assertEquals(image "3 2;1 1;2 2;3 1;", { { 2, 3 }, { 6, 1, 5, 3 } }, "with holes")
  lu.assertEquals(image "1 5;2 3;5 1;3 4;4 2;", {}, "scattered")
end

function TestNist2D:test_an_image_in_any_order_can_be_cut_down()
  local data = load(MARKER .. "1 2 5\n1 1 6\n2 2 7\n2 1 8\n"):select { 1, 1, 0, 1 }
  support.near({ data.pixel, data.I }, { { 3, 1, 2 }, { 5, 6, 8 } })
end

TestSesans = {}

local SESANS = [[
FileFormatVersion 1.0
DataFileTitle Latex
Date 10-Jul-2014
Thickness 0.2
Thickness_unit cm
Theta_zmax 0.05
Theta_zmax_unit radians
SpinEchoLength_unit A
Depolarisation_unit A-2 cm-1
Wavelength_unit A

BEGIN_DATA
Wavelength Wavelength_error depolarisation SpinEchoLength Depolarisation_error SpinEchoLength_error
2.5 0.1 -0.01 1500.5 0.002 50
4 0.1 -0.03 3000 0.004 60
]]
local ACCEPTED = { 2 * math.pi * math.sin(0.05) / 2.5, 2 * math.pi * math.sin(0.05) / 4 }

local function assert_sesans(data, label)
  support.near({ data.xi, data.dxi, data.I, data.dI, data.q_accept },
    { { 1500.5, 3000 }, { 50, 60 }, { -0.01, -0.03 }, { 0.002, 0.004 }, ACCEPTED }, ROUNDING, 0, label)
end

function TestSesans:test_columns_are_taken_by_name_also_after_a_spreadsheet()
  for name, text in pairs(through_spreadsheets(SESANS)) do
    local data = load(text)
    assert_sesans(data, name)
    lu.assertEquals({ data.kind, data.title, data.meta.time, data.warnings }, { "sesans", "Latex", "10-Jul-2014", {} })
  end
  lu.assertEquals(load(SESANS).meta.Thickness, "0.2 cm")
end

function TestSesans:test_units_are_converted()
  local text = SESANS:gsub("_unit A\n", "_unit nm\n"):gsub("A%-2 cm%-1", "1/(nm^2 mm)")
  local data = load(replace(replace(text, "radians", "degrees"), "0.05", "30"))
  support.near({ data.xi, data.dxi, data.I, data.dI, data.q_accept },
    { { 15005, 30000 }, { 500, 600 }, { -0.001, -0.003 }, { 0.0002, 0.0004 }, { math.pi / 25, math.pi / 40 } },
    ROUNDING)
end

function TestSesans:test_the_acceptance_reaches_the_grid()
  local model, pars = halo.model "sphere", { radius = 30 }
  local wanted = model:eval(halo.grid { xi = { 1500.5, 3000 }, q_accept = ACCEPTED }, pars)
  support.near(model:eval(load(SESANS), pars), wanted:totable(), 1e-12)
end

function TestSesans:test_what_is_missing_is_reported()
  lu.assertNil(warns("no Theta_zmax", replace(SESANS, "Theta_zmax 0.05", "")).q_accept)
  assert_sesans(warns("no Wavelength_unit", replace(SESANS, "Wavelength_unit A", "")))
  refuses({ "run.dat:13:", "named Wavelength" }, replace(SESANS, "Wavelength W", "Lambda W"))
  refuses({ "run.dat:13:", "one name for each" }, replace(SESANS, "Wavelength_error", ""))
  refuses({ "run.dat:9:", '"cm-1"' }, replace(SESANS, "A-2 ", ""))
  refuses({ "run.dat:7:", '"1/A"' }, replace(SESANS, "radians", "1/A"))
  refuses("run.dat:15: Wavelength is 0", replace(SESANS, "\n4 ", "\n0 "))
  refuses("no line names", SESANS:match ".*BEGIN_DATA")
end

function TestSesans:test_plain_columns_may_name_xi()
  local data = load "xi (nm),I,dI,dxi\n100,-0.01,0.002,5\n200,-0.03,0.004,6\n"
  support.near({ data.xi, data.dxi, data.I }, { { 1000, 2000 }, { 50, 60 }, { -0.01, -0.03 } }, ROUNDING)
end

TestPdh = {}

local PDH = [[
SAXS BOX
 2 0 0 0 0 0 0 0
 0.0E+00 2.612E+02 0.0E+00 1.0E+00 1.542E-01
 2.5E+01 1.5E+00 0.0E+00 0.0E+00 0.0E+00
 1.0E-01 9.5E+00 5.0E-01
 2.0E-01 4.0E+00 -1.0E+00
]]
local TRAILER = [[
<?xml version="1.0" encoding="utf-16"?>
<fileinfo version="3.00">
  <column key="X"><value key="unit">n_m^-1</value></column>
  <column key="Y"><value key="unit">u_m^-2</value></column>
  <parameter key="Temperature"><value key="value">25</value><value key="unit">degC</value></parameter>
</fileinfo>]]

function TestPdh:test_q_is_in_the_unit_of_the_trailer()
  for _, title in ipairs { "", "Silica" } do
    local data = load(title .. "\n" .. PDH .. TRAILER)
    support.near({ data.q, data.I, data.dI }, { { 0.01, 0.02 }, { 9.5, 4 }, { 0.5, 0 } }, ROUNDING)
    lu.assertEquals({ data.title, data.meta.temperature, data.warnings }, { title, 25, {} })
  end
  support.near(load("\n" .. PDH .. replace(TRAILER, "n_m", "A")).q, { 0.1, 0.2 })
  refuses({ '"deg"', "q_unit" }, "\n" .. PDH .. replace(TRAILER, "n_m^-1", "deg"))
end

function TestPdh:test_without_a_trailer_q_is_in_inverse_nanometres()
  for name, text in pairs(through_spreadsheets("\n" .. PDH)) do
    support.near(warns("taken to be 1/nm", text).q, { 0.01, 0.02 }, ROUNDING, 0, name)
  end
  lu.assertEquals(load("\n" .. PDH, { q_unit = "1/A" }).warnings, {})
  warns("promises 3 rows", "\n" .. replace(PDH, " 2 0", " 3 0") .. TRAILER)
end

TestCansas = {}

local function idata(q, more)
  return ('<Idata><Q unit="1/A">%s</Q><I unit="1/cm">5</I>%s</Idata>\n'):format(q, more or "")
end
local function sasdata(rows) return "<SASdata>\n" .. rows .. "</SASdata>\n" end
local function root(entry)
  return '<?xml version="1.0"?>\n<SASroot xmlns="urn:cansas1d:1.1"><SASentry>' .. entry .. "</SASentry></SASroot>"
end

function TestCansas:test_each_value_has_its_own_unit()
  local text = root(sasdata [[
    <Idata><Q unit='1/nm'> 0.3 </Q><I unit="1/m">500</I><Idev>50</Idev><Qdev>0.01</Qdev>
      <Qmean unit="1/A"><!-- none --></Qmean></Idata>
    <Idata><Q unit="1/A">0.02</Q><I unit="1/cm">7</I><Idev unit="1/m">25</Idev><Qdev unit="1/nm">0.02</Qdev></Idata>]])
  for _, xml in ipairs { text, "\u{FEFF}\n" .. text, (text:gsub("(</?)(%u)", "%1c:%2")) } do
    local data = load(xml)
    support.near({ data.q, data.I, data.dI, data.dq }, { { 0.02, 0.03 }, { 7, 5 }, { 0.25, 0.5 }, { 0.002, 0.001 } },
      ROUNDING)
    lu.assertEquals({ data.q_mean, data.warnings }, { nil, {} })
  end
  support.near(load(replace(root(sasdata(idata(1))), "1/cm", "Counts")).I, { 5 })
  local degrees = replace(root(sasdata(idata(1))), "1/A", "degree")
  refuses({ "run.dat:3:", '"degree"', "q_unit" }, degrees)
  support.near(load(degrees, { q_unit = "1/nm" }).q, { 0.1 })
end

function TestCansas:test_rows_may_have_different_elements()
  local slit = idata(0.001, "<dQl>0.1</dQl><dQw>0.01</dQw>")
  local pinhole = idata(0.02, "<Idev>1</Idev><Qdev>0.002</Qdev><Qmean>0.021</Qmean><Shadowfactor>0.5</Shadowfactor>")
  local data = warns("run.dat:5: q has no value", root(sasdata(slit .. pinhole .. idata "")))
  support.near({ data.slit_length, data.slit_width, data.dq, data.dI, data.q_mean, data.shadow },
    { { 0.1, 0 }, { 0.01, 0 }, { 0, 0.002 }, { 0, 1 }, { 0.001, 0.021 }, { 1, 0.5 } })
end

function TestCansas:test_each_sasdata_is_a_data_set_with_the_notes_of_its_entry()
  local path = support.write("sets.xml", root([[<Title>One</Title><Run name="a">11</Run><Run name="b">12</Run>
    <SASdata name="a" timestamp="2020-01-02T03:04">]] .. idata(1) .. '</SASdata><SASdata name="b">' .. idata(2) .. [[
    </SASdata><SAStransmission_spectrum><Tdata><Lambda>2</Lambda><T>1</T></Tdata></SAStransmission_spectrum>
    <SASsample><thickness unit="mm">2</thickness><temperature unit="K">298.15</temperature></SASsample>
    </SASentry><SASentry><Title>Two</Title><SASdata/>]] .. sasdata(idata(4))))
  local sets = halo.load_all(path)
  lu.assertEquals(#sets, 3)
  lu.assertEquals(sets[1].meta, { name = "a", run = "11", time = "2020-01-02T03:04", ["sample.thickness"] = "2 mm",
    temperature = 25, temperature_unit = "C" })
  lu.assertEquals({ sets[2].title, sets[2].meta.run, sets[2].q[1] }, { "One", "12", 2 })
  lu.assertEquals({ sets[3].title, sets[3].meta, sets[3].dataset }, { "Two", {}, 4 })
  lu.assertEquals(halo.load(path, { dataset = 4 }).q[1], 4)
  support.raises({ "sets.xml#3", "no rows" }, function() halo.load(path, { dataset = 3 }) end)
  support.raises("1 to 4", function() halo.load(path, { dataset = 5 }) end)
end

function TestCansas:test_faults_in_the_metadata_do_not_stop_the_load()
  for raw, title in pairs {
    ["salt & water, q < 1\1"] = "salt & water, q < 1",
    ["25 \xB0C"] = "25 \u{FFFD}C",
    ["25 °C &amp; 1 &#197;"] = "25 °C & 1 Å",
    ["<![CDATA[a & <b>]]>"] = "a & <b>",
  } do
    lu.assertEquals(load(root("<Title>" .. raw .. "</Title>" .. sasdata(idata(1)))).title, title)
  end
  lu.assertEquals(#warns("not well formed", root(sasdata(idata(1)) .. "<SASsample><ID></SASsample>")), 1)
  local warm = "<SASsample><temperature>warm</temperature></SASsample>"
  lu.assertNil(load(root(sasdata(idata(1)) .. warm)).meta.temperature)
end

function TestCansas:test_a_file_without_a_whole_data_set_is_refused()
  refuses({ "run.dat:4:", "cut short" }, root(sasdata(idata(1))):match "^(.*)</SASdata>")
  refuses("no data set", root "<Title>Nothing</Title>")
end

TestMeta = {}

local ROWS = "0.01 9 1\n0.02 5 1\n"

function TestMeta:test_run_time_and_temperature_have_the_same_keys_everywhere()
  for header, wanted in pairs {
    ["FILE: jan08002.SA2\t\t CREATED: Jan 21, 2008 1:34:58 PM"] = { "jan08002.SA2", "Jan 21, 2008 1:34:58 PM" },
    ["Start: 01-Sep-16 12:23:13   End: 01-Sep-16 12:23:18\nForeground:  93191 , Loaded"] =
    { "93191", "01-Sep-16 12:23:13" },
    [" LOQ Tue 20-FEB-2001 13:46 SAMPLE: 83404\n Wav\n 2 0 0 0 1 2 0\n 0 0 0 0\n 3 (F12.5,2E16.6)"] =
    { "83404", "20-FEB-2001 13:46" },
    ["# Run number = 7\n# Date: 2020-01-02\n# Time: 03:04\n# Temperature (K): 300"] =
    { "7", "2020-01-02 03:04", 26.85, "C" },
    ["Temp: 37,5 \xB0C;;"] = { nil, nil, 37.5, "C" },
    ["temperature: 212 degF"] = { nil, nil, 100, "C" },
    ["temperature: 300"] = { nil, nil, 300 },
  } do
    local meta = load(header .. "\n" .. ROWS).meta
    lu.assertEquals({ meta.run, meta.time, meta.temperature, meta.temperature_unit }, wanted)
  end
end

function TestMeta:test_a_data_set_says_where_it_came_from()
  local path = support.write("known.dat", ROWS)
  local data = halo.load(path, { q_unit = "1/nm" })
  -- The checksum is that of Python's zlib.crc32.
  lu.assertEquals({ data.file, data.dataset, data.q_unit, data.checksum }, { path, 1, "1/nm", "crc32:6fafa2b8" })
  lu.assertNil(halo.load(path).q_unit)
end
