-- halo.load on columns of text. Expected values are those typed into each file.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"
local typed = require "typed"

local ROUNDING = 4e-16 -- a change of unit is one division

local Q, I, DI = { 0.01, 0.02, 0.03 }, { 1250.5, -5.25, 2 }, { 0.5, 0.25, 0.125 }
local ROWS = "0.01 1250.5 0.5\n0.02 -5.25 0.25\n0.03 2 0.125\n"
local CSV = ROWS:gsub(" ", ",")
local SHEET = ROWS:gsub(" ", ";"):gsub("%.", ",")
local NANOMETRES = "0.1 1250.5 0.5\n0.2 -5.25 0.25\n0.3 2 0.125\n"

local load, warns, refuses = typed.load, typed.warns, typed.refuses

local function assert_rows(data, label)
  support.near({ data.q, data.I, data.dI }, { Q, I, DI }, ROUNDING, 0, label)
  lu.assertNil(data.dq, label)
end

local function assert_clean(files)
  for name, text in pairs(files) do
    local data = load(text)
    assert_rows(data, name)
    lu.assertEquals(data.warnings, {}, name)
    lu.assertEquals(data.dropped, 0, name)
  end
end

TestLoad = {}

function TestLoad:test_separators_and_line_ends_do_not_matter()
  assert_clean {
    blanks = ROWS,
    commas = CSV,
    listed = ROWS:gsub(" ", ", "),
    padded = ROWS:gsub(" ", " , "),
    tabs = ROWS:gsub(" ", "\t"),
    lined_up = "0.01\t1250.5\t0.5\n0.02\t\t-5.25\t0.25\n0.03\t2\t\t0.125\n",
    trailing = CSV:gsub("\n", ",,\n"),
    leading = SHEET:gsub("[^\n]+", ";%0"),
    quoted = CSV:gsub("[^,\n]+", '"%0"'),
    mixed_ends = "\u{FEFF}0.01 1250.5 0.5\r0.02 -5.25 0.25\r\n0.03 2 0.125",
    gaps = CSV:gsub("\n", "\n\n,,\n# note\n"),
    remarks = ROWS:gsub("\n", " # fine\n"),
    counted = "3\n" .. ROWS,
  }
end

function TestLoad:test_the_spelling_of_numbers_does_not_matter()
  assert_clean {
    semicolons = SHEET,
    tabs = SHEET:gsub(";", "\t"),
    blanks = SHEET:gsub(";", " "),
    quoted = SHEET:gsub("[^;\n]+", '"%0"'):gsub(";", ","),
    fortran = "1.0D-02 1.2505d+003 .5\n2E-2 \u{2212}5.25 +0.25\n0.03\u{A0}2. 0.125\n",
    thousands = CSV:gsub("1250.5", '"1,250.5"'),
    thousands_point = SHEET:gsub("1250", "1.250"),
    thousands_blank = SHEET:gsub("1250", "1\u{202F}250"),
  }
end

function TestLoad:test_a_heading_says_which_column_is_which()
  assert_clean {
    title = "High q data\n\nQ,INTENSITY,Error\n" .. CSV,
    caption = "I vs q\n" .. ROWS,
    order = "# dI q I\n" .. ROWS:gsub("(%S+) (%S+) (%S+)", "%3 %1 %2"),
    index = "No q I dI\n1 0.01 1250.5 0.5\n2 0.02 -5.25 0.25\n3 0.03 2 0.125\n",
    pandas = ",q,I,dI\n0,0.01,1250.5,0.5\n1,0.02,-5.25,0.25\n2,0.03,2,0.125\n",
    r = '"q" "I" "dI"\n"1" 0.01 1250.5 0.5\n"2" 0.02 -5.25 0.25\n"3" 0.03 2 0.125\n',
    words = "sample,q,I,dI\n" .. CSV:gsub("[^\n]+", "silica,%0"),
    empty_column = "q,I,dI,dq\n" .. CSV:gsub("\n", ",\n"),
  }
  local data = load "q I dq\n0.01 9 0.002\n0.02 5 0.003\n"
  lu.assertNil(data.dI)
  support.near(data.dq, { 0.002, 0.003 })
end

function TestLoad:test_a_remark_is_no_heading_and_no_row_of_units()
  local files = {}
  for _, remark in ipairs {
    "q in 1/A", "Sample: A-1 buffer", "I(0) = 9.7, Rg = 20, q max = 0.04", "counts: 12345, x: 12, y: 13",
    "Sample: buffer, Q range: 0.01-0.3, I0: 12",
  } do
    files[remark], files[remark .. ", alone"] = "# q I dI\n# " .. remark .. "\n" .. ROWS, "# " .. remark .. "\n" .. ROWS
  end
  assert_clean(files)
  warns("rises as q would", "I(q), q in 1/A\n0.01 9\n0.02 8\n0.03 7\n")
end

function TestLoad:test_a_samples_name_does_not_change_a_column()
  local files = { vsans = "I VSANS,q,dI\n" .. CSV:gsub("([^,\n]+),([^,\n]+),", "%2,%1,") }
  for _, label in ipairs { "I_ferritin", "I sample_A-1", "I (N/A)", "I (M-1)", "I_LNP", "I log binned" } do
    files[label] = "q," .. label .. ",LNP_err\n" .. CSV
  end
  assert_clean(files)
  assert_rows(warns("taken to be I", "q,LNP,LNP_err\n" .. CSV))
end

function TestLoad:test_of_two_like_columns_the_right_one_is_taken()
  for _, errors in ipairs { "sigma(q),sigma(I)", "σ(q),σ(I)", "err_x,err_y", "uncertainty_q,uncertainty_I" } do
    local data = load("q,I," .. errors .. "\n0.1,5,0.01,2\n0.2,4,0.01,2\n")
    lu.assertEquals({ data.dq[1], data.dI[1] }, { 0.01, 2 }, errors)
  end
  assert_clean { one_error = "q I(q) sigma(q)\n" .. ROWS }
  assert_rows(warns("column 2 is not read", "q,I_model,I,dI\n" .. CSV:gsub("([^,\n]+)(,[^\n]+)", "%1,7%2")))
end

function TestLoad:test_units_in_the_header_are_converted()
  assert_clean {
    power = "q (nm^-1)  I (a.u.)  dI\n" .. NANOMETRES,
    superscript = "q/nm⁻¹ I dI\n" .. NANOMETRES,
    own_row = "q I dI\n1/nm 1/cm 1/cm\n" .. NANOMETRES,
    prose = "# q is in 1/nm\n" .. NANOMETRES,
    latin1 = "q \xC5-1\t\tI(q) cm-1\tSig cm-1\n" .. ROWS,
    metres = "q [1/Å],I [1/m],dI\n0.01,125050,50\n0.02,-525,25\n0.03,200,12.5\n",
  }
  local files = { converted = "# q converted from 1/nm to 1/A\n" .. ROWS }
  for _, header in ipairs {
    "q I dI\n# q in 1/nm", "q I dI\n# units: 1/nm 1/cm", "q I dI\n# I in 1/cm, q in 1/nm", "q I dI\n1/nm",
    "q I dI\nnm^-1 arb. units arb. units", "q,I,dI\nnm\\+(-1),,", "q (1/nanometers),I,dI", "q (Inverse Nanometer),I,dI",
  } do
    files[header] = header .. "\n" .. NANOMETRES
  end
  assert_clean(files)
  refuses({ "speaks of 1/nm", "q_unit" }, "# scattering vector in 1/nm\n" .. ROWS)
  refuses({ "run.dat:1:", "q_unit" }, "q(nm) I dI\n" .. NANOMETRES)
  refuses({ "run.dat:1:", "q_unit" }, "q I dI\nnm a.u. a.u.\n" .. NANOMETRES)
end

function TestLoad:test_a_width_that_is_relative_or_at_half_maximum_becomes_a_standard_deviation()
  local sigmas = 2.3548200450309494 -- in a Gaussian's full width at half maximum
  for heading, wanted in pairs {
    ["q,I,dI/I,dq/q"] = { 100, 0.05 },
    ["q (1/nm),I,rel. error,dQ/Q"] = { 100, 0.005 },
    ["q I dI (%) dq %"] = { 1, 0.0005 },
    ["q I dI dq FWHM"] = { 2, 0.1 / sigmas },
    ["q,I,dI (uncorrelated),dq/q (FWHM)"] = { 2, 0.05 / sigmas },
    ["q,I,dI,dq/inv A"] = { 2, 0.1 },
    ["q,I,error (rel. units),dq"] = { 2, 0.1 },
    ["q,I (relative),dI (relative),dq"] = { 2, 0.1 },
    ["q,I (%),dI (%),dq"] = { 2, 0.1 },
    ["q,I/I0,dI/I0,dq"] = { 2, 0.1 },
    ["q,I,dI / I,dq / q"] = { 100, 0.05 },
    ["x,y,dy/y,dx/x"] = { 100, 0.05 },
    ["q,I,Error/Intensity,FWHM"] = { 100, 0.1 / sigmas },
    ["q,I,fractional error,dq"] = { 100, 0.1 },
    ["q,I,err_pct,dq"] = { 1, 0.1 },
    ["q I % error dq"] = { 1, 0.1 },
    ["q I %err FWHM"] = { 1, 0.1 / sigmas },
    ["q,I,dI,dq\n1/A,1/cm,%,FWHM"] = { 1, 0.1 / sigmas },
    ["q,I,error (95% CI),dq"] = { 2, 0.1 },
    ["q,I,err_relaxed,dq"] = { 2, 0.1 },
    ["q,Intensity (rel. units),Error (rel.),dq"] = { 2, 0.1 },
  } do
    local data = load(heading .. "\n0.5 -50 2 0.1\n0.6 1 1 0.1\n")
    support.near({ data.dI[1], data.dq[1] }, wanted, 2 * ROUNDING, 0, heading)
  end
  warns('column 3, "dI", is not read', "q,I,dI\n0.01,5,2%\n0.02,4,2%\n")
  for _, heading in ipairs { "log q,log I", "q,ln(I)", "log10(q) I", "q,I (log)", "q,I*q^2", "q²,I", "q,1/I" } do
    refuses({ "run.dat:1:", "is a logarithm" }, heading .. "\n0.1,5\n0.2,4\n")
  end
end

function TestLoad:test_q_unit_scales_q_and_its_width()
  for _, unit in ipairs { "1/A", "1/Ang", "1/Å", "1/angstrom", "A^-1" } do
    assert_rows(load(ROWS, { q_unit = unit }), unit)
  end
  support.near(load("1 5 1 0.1\n2.5 4 1 0.2\n", { q_unit = "1/nm" }).dq, { 0.01, 0.02 }, ROUNDING)
  assert_rows(warns({ "run.dat:", "q_unit" }, "q(1/nm) I dI\n" .. ROWS, { q_unit = "1/A" }))
end

function TestLoad:test_rows_are_dropped_counted_and_sorted_stably()
  local text = "0 1 1\n0.03 -1 0\n0.02 7 1\n0.04 NaN 1\n0.02 6 1\n0.05 -1.#IND 1\n0.06 1 inf\n-0.1 1 1\n"
  local data = warns({ "run.dat:1: q is 0", "5 of 8" }, text)
  support.near({ data.q, data.I, data.dI }, { { 0.02, 0.02, 0.03 }, { 7, 6, -1 }, { 1, 1, 0 } })
  lu.assertEquals(data.dropped, 5)
end

function TestLoad:test_an_empty_cell_does_not_shift_its_neighbours()
  for _, separator in ipairs { ",", ";", "\t" } do
    local text = CSV:gsub("\n", "\n0.015,,0.3\n", 1):gsub(",", separator)
    assert_rows(warns("run.dat:2: I has no value", text))
  end
end

function TestLoad:test_gaps_in_a_spreadsheet_are_no_padding()
  refuses("dq has no value", "q\tI\tdI\tdq\n0.01\t5\t0.5\t\n0.02\t4\t\t0.002\n")
end

function TestLoad:test_a_row_that_may_be_a_title_or_a_total_is_reported()
  lu.assertEquals(#warns("run.dat:1: only this row is out of order", "0.025 1 0.5\n" .. ROWS), 4)
  assert_rows(warns({ "run.dat:1:", "taken for a title" }, "2024 01 15\n" .. ROWS))
  lu.assertEquals(#warns("run.dat:4: only this row is out of order", ROWS .. "0.02 415.75 0.29\n"), 4)
  lu.assertEquals(load(ROWS .. ROWS).warnings, {})
end

function TestLoad:test_a_column_of_zeros_is_absent()
  assert_rows(load((ROWS:gsub("\n", " 0\n"))))
end

function TestLoad:test_a_damaged_row_is_reported_and_loses_no_other()
  for _, row in ipairs { "0.015 1O.2 0.3", "0.015 7", "0.015 7 1 1", "0.015 ***** 1" } do
    local data = warns({ "run.dat:2:", row }, (ROWS:gsub("\n", "\n" .. row .. "\n", 1)))
    assert_rows(data, row)
    lu.assertEquals(data.dropped, 1)
  end
end

function TestLoad:test_whatever_is_left_unread_is_reported()
  assert_rows(warns("run.dat:4:", ROWS .. "0.04 1"))
  assert_rows(warns("run.dat:1:", "0.005 9 1\nbeam stop\n" .. ROWS))
  assert_rows(warns("run.dat:5: a second run of 2 rows", ROWS .. "second sample\n0.01 1 1\n0.02 1 1\n"))
  assert_rows(warns("column 4 is not read", "q I dI q I\n" .. ROWS:gsub("\n", " 0.5 1\n")))
  lu.assertEquals(#warns("run.dat:5: q starts again", ROWS .. "\n" .. ROWS), 6)
end

function TestLoad:test_a_doubtful_column_is_reported()
  warns("dq exceeds q", (ROWS:gsub("\n", " 25\n")))
  warns('"T", is taken to be dq', "q I dI T\n" .. ROWS:gsub("\n", " 0.001\n"))
  warns("taken to be dI", "0.01\t5\t\t0.1\n0.02\t4\t\t0.1\n")
end

function TestLoad:test_warnings_reach_standard_error()
  local code = ("halo.load(%q)"):format(support.write("cut.dat", ROWS .. "0.04 1"))
  local status, output, errors = support.halo { "-e", code }
  lu.assertEquals({ status, output }, { 0, "" })
  support.contains(errors, "cut.dat:4:")
end

function TestLoad:test_an_ambiguous_file_is_refused_at_its_line()
  refuses({ "run.dat:1:", "row number" }, "1 0.01 5\n2 0.02 4\n3 0.03 2\n")
  refuses({ "run.dat:1:", "row number" }, ",0,1\n0,0.01,5\n1,0.02,4\n2,0.03,2\n")
  refuses({ "run.dat:1:", "commas" }, "0,01,9,5\n0,02,5,25\n")
  refuses({ "run.dat:2:", "thousands" }, "0.01\t5.5\n0.02\t1,250\n")
  refuses({ "run.dat:1:", "dI or dq" }, "0.01,5,,0.001\n0.02,4,,0.001\n")
  refuses({ "run.dat:1:", "columns" }, "I q\n" .. ROWS)
end

function TestLoad:test_isis_text()
  local header = " LOQ Tue 20-FEB-2001 13:46\n Silica\n %d 0 0 0 1 3 0\n 0 0 0 0\n 3 (F12.5,2E16.6)\n"
  local data = load(header:format(3) .. ROWS:gsub("\n", " 0.001\n"))
  lu.assertEquals({ data.title, data.warnings }, { "Silica", {} })
  support.near({ data.q, data.dq }, { Q, { 0.001, 0.001, 0.001 } })
  warns("run.dat:3: the header promises 4 rows", header:format(4) .. ROWS)
end

function TestLoad:test_nist_abs_keeps_the_mean_q_and_the_shadow()
  local names = "The 6 columns are | Q (1/A) | I(Q) (1/cm) | std. dev. I(Q) (1/cm) | sigmaQ | meanQ | ShadowFactor|\n"
  for _, heading in ipairs { names, "" } do
    local data = load("LABEL: silica\nBGD: none\n" .. heading .. "0.01 5 1 0.002 0.012 0.5\n0.02 4 1 0.003 0.02 1\n")
    support.near({ data.dq, data.q_mean, data.shadow }, { { 0.002, 0.003 }, { 0.012, 0.02 }, { 0.5, 1 } })
    lu.assertEquals({ data.title, data.meta.BGD, data.warnings }, { "silica", "none", {} })
  end
end

function TestLoad:test_a_negative_fourth_column_is_a_slit_length()
  local data = load((ROWS:gsub("\n", " -0.117 -0.117 -0.117\n")))
  assert_rows(data)
  support.near(data.slit_length, { 0.117, 0.117, 0.117 })
  lu.assertNil(data.shadow or data.q_mean)
  data = load("0.001 5 1 -0.117\n0.02 4 1 0.003\n")
  support.near({ data.slit_length, data.dq }, { { 0.117, 0 }, { 0, 0.003 } })
end

function TestLoad:test_a_title_does_not_make_another_format()
  assert_clean {
    pdh = "Silica\nSAXS at 25 C\n" .. ROWS,
    columns = "# Data columns: q, I, dI\n" .. ROWS,
    ascii = "ASCII data from the beamline\nq I dI\n" .. ROWS,
  }
  refuses("halo.load_npy", "\x93NUMPY\1\0")
  refuses("UTF-16", "\xFF\xFE" .. ROWS:gsub(".", "%0\0"))
end

function TestLoad:test_a_file_without_data_is_refused()
  refuses("is empty", "")
  refuses("no rows", "q I dI\n")
  refuses({ "run.dat:2:", "two rows" }, "Silica\n0.01 5\n")
  refuses({ "run.dat:2:", "two rows" }, "q I\n0.01 5\nThe end\n")
  refuses({ "run.dat:2:", "two rows" }, "q I\n0.01 1O\n0.02 5\n")
  refuses({ "run.dat:1:", "q > 0" }, "0 1\n-0.1 2\n")
  support.raises("cannot open", function() halo.load(support.path("absent.dat")) end)
end

function TestLoad:test_a_file_beyond_the_limits_is_refused()
  local path = support.path("large.dat")
  local file <close> = assert(io.open(path, "wb"))
  assert(file:seek("set", 512 << 20) and file:write("\n") and file:flush())
  support.raises("512 MB", function() halo.load(path) end)
  support.raises("512 MB", function() halo.load "/dev/zero" end)
  refuses("10000000 lines", ("\n"):rep(10000001))
end

function TestLoad:test_options_are_checked()
  lu.assertEquals(#halo.load_all(support.write("one.dat", ROWS)), 1)
  assert_rows(load(ROWS, { dataset = 1 }))
  refuses("dataset is 2", ROWS, { dataset = 2 })
  assert_rows(halo.load(support.path "one.dat#1"))
  support.raises("chosen twice", function() halo.load(support.path "one.dat#1", { dataset = 1 }) end)
  refuses('q_unit is "nm"', ROWS, { q_unit = "nm" })
  refuses('did you mean "q_unit"', ROWS, { qunit = "1/nm" })
end

function TestLoad:test_a_comment_among_the_rows_loses_nothing()
  local rows = {}
  for k = 1, 11 do rows[k] = ("%g %g 0.1"):format(k / 100, 50 / k) end
  table.insert(rows, 7, "# second bank")
  lu.assertEquals(#load(table.concat(rows, "\n")), 11)
end

function TestLoad:test_the_name_does_not_change_the_reading()
  for _, name in ipairs { "usans.ABS", "usans.txt", "usans.xml", "usans.h5", "usans.ses" } do
    lu.assertEquals(halo.load(support.write(name, (ROWS:gsub("\n", " -0.117 -0.117 -0.117\n")))).slit_length[1], 0.117)
  end
end

function TestLoad:test_a_spreadsheet_with_a_title_and_empty_rows()
  local data = load "\u{FEFF}Probe 7\r\n\r\nq;I;dI\r\n0,01;9,5;0,2\r\n0,02;5,25;0,1\r\n;;\r\n"
  lu.assertEquals({ data.title, data.I:totable(), data.warnings }, { "Probe 7", { 9.5, 5.25 }, {} })
end

function TestLoad:test_a_first_column_in_no_order_is_reported()
  warns("may not be q", ("0.5 2\n0.7 3\n"):rep(30))
end

-- Lua reads numbers by strtod, which rounds correctly. The first few lie midway between two doubles, or nearly.
function TestLoad:test_numbers_are_correctly_rounded()
  math.randomseed(7)
  local numbers = { "1.0", "9007199254740993.0", "9007199254740993.001", "9007199254740992.999", "1e23", "4.9e-324",
    "1.7976931348623157e308", "0.000000000000000000001234567890123456789", "18446744073709551617.0", "-.5e+001" }
  for k = #numbers + 1, 20000 do
    numbers[k] = ("%%.%d%s"):format(math.random(4, 21), k % 3 == 0 and "f" or "e")
        :format((math.random() - 0.5) * 10.0 ^ math.random(-20, 20))
  end
  local rows = {}
  for k, number in ipairs(numbers) do rows[k] = k .. " " .. number end
  local text = table.concat(rows, "\n")
  for _, file in ipairs { text, (text:gsub("[ .]", { [" "] = ";", ["."] = "," })) } do
    local values = load(file, { q_unit = "1/A" }).I:totable()
    for k, number in ipairs(numbers) do
      if values[k] ~= tonumber(number) then lu.fail(("%s is read as %.17g"):format(number, values[k])) end
    end
  end
end
