-- halo.plot and --plot. Positions and words are read back from SVG, and images from text.
local core = require "halo.core"
local lu = require "luaunit"
local support = require "support"

local function svg(what, options)
  options = options or {}
  options.file = support.path "plot.svg"
  halo.plot(what, options)
  return support.read(options.file)
end

local function words(picture)
  return (picture:gsub("%s*<[^>]*>[\t\n]*", ""):gsub("&lt;", "<"):gsub("&amp;", "&"))
end

-- Where the marks of one of gnuplot's point types are. y runs downwards.
local function marks(picture, point_type)
  local found = {}
  for x, y in picture:gmatch("#gpPt" .. point_type - 1 .. "' transform='translate%(([%d.]+),([%d.]+)%)") do
    found[#found + 1] = { x = tonumber(x), y = tonumber(y) }
  end
  return found
end

local function as_text(code)
  local status, output, errors = support.halo({ "-e", code }, { env = support.without_opencl() })
  lu.assertEquals(status, 0, errors)
  return output
end

local data = halo.data {
  q = { 0.001, 0.01, 0.1, 0.2 }, I = { 1000, 100, 1, -0.5 }, dI = { 10, 1, 2, 1 }, title = "Run 7",
}

TestPlot = {}

function TestPlot.test_data_lie_on_log_axes_with_units()
  local picture = svg(data)
  local a, b, c, extra = table.unpack(marks(picture, 7))
  support.near({ (c.x - a.x) / (b.x - a.x), (c.y - a.y) / (b.y - a.y) }, { 2, 3 }, 1e-3) -- SVG has 0.01 of a pixel
  lu.assertNil(extra)
  support.contains(words(picture), { "Run 7", "(Å−1)", "(cm−1)" })
end

function TestPlot.test_a_negative_value_is_marked_at_the_foot_and_a_bar_through_zero_reaches_it()
  local picture = svg(data)
  local last, below = marks(picture, 7)[3], marks(picture, 10)
  lu.assertEquals(#below, 1)
  lu.assertTrue(below[1].y > last.y and below[1].x > last.x)
  local bars = 0
  for foot, top in picture:gmatch(("M%.2f,([%%d.]+) L%.2f,([%%d.]+)"):format(last.x, last.x)) do
    if tonumber(foot) > below[1].y and tonumber(top) < last.y then bars = bars + 1 end
  end
  lu.assertEquals(bars, 1)
end

function TestPlot.test_options_make_an_axis_linear_and_choose_its_range()
  local a, b, c = table.unpack(marks(svg(data, { xlog = false, ylog = false }), 7))
  support.near({ (b.x - a.x) / (c.x - a.x), (b.y - a.y) / (c.y - a.y) }, { 9 / 99, 900 / 999 }, 2e-3)
  lu.assertEquals(#marks(svg(data, { xrange = { 0.005, 0.05 } }), 7), 1)
  lu.assertEquals(#marks(svg(halo.data { q = { 1, 2 }, I = { -1, -2 } }), 7), 2) -- nothing is above 0
end

function TestPlot.test_a_fit_has_its_residuals_below()
  local fit = halo.fit { data = data, qmax = 0.1, model = "sphere", free = { scale = 1 } }
  local picture = svg(fit)
  support.contains(words(picture), { "data", "fit", "(fit − data) / σ" })
  local a, b, c = table.unpack(marks(picture, 7), 5) -- after the three points and the key
  local r = fit.residuals
  support.near((b.y - a.y) / (c.y - a.y), (r[2] - r[1]) / (r[3] - r[1]), 2e-3)
end

function TestPlot.test_series_have_labels_and_a_distribution_its_units()
  local rows = halo.host:buffer("f64", { 4, 3, 2, 1, 8, 6, 4, 2 }):reshape(2, 4)
  support.contains(words(svg { { data, label = "seen" }, { data, rows, label = { "one", "two" } } }),
    { "seen", "one", "two" })
  local sizes = { name = "radius_core", units = "Ang", points = { 40, 50, 60 }, weights = { 0.2, 0.6, 0.2 } }
  support.contains(words(svg(sizes)), { "radius_core (Å)", "weight" })
end

function TestPlot.test_sesans_is_on_linear_axes_with_its_units()
  local picture = svg(halo.data { xi = { 100, 200, 500 }, I = { -1, -2, -4 } })
  local a, b, c = table.unpack(marks(picture, 7))
  support.near({ (c.x - a.x) / (b.x - a.x), (c.y - a.y) / (b.y - a.y) }, { 4, 3 }, 1e-3)
  support.contains(words(picture), { "Spin-echo length (Å)", "(Å−2 cm−1)" })
end

function TestPlot.test_a_log_axis_stops_above_a_curve_that_underflows()
  lu.assertEquals(#marks(svg(halo.data { q = { 1, 2, 3 }, I = { 1, 1e-15, 5e-324 } }), 7), 2)
end

function TestPlot.test_each_format_is_what_its_name_says()
  local pattern = halo.grid.square(0.1, 4)
  for extension, start in pairs { png = "\137PNG", PDF = "%PDF", svg = "<?xml" } do
    local file = support.path("kind." .. extension)
    halo.plot({ pattern, pattern.qx }, { file = file })
    lu.assertEquals(support.read(file):sub(1, #start), start)
  end
end

function TestPlot.test_an_image_has_row_1_at_the_top_and_a_pattern_has_qy_upwards()
  local function corners(text)
    local rows = {}
    for row in text:gmatch "|([^\n]*[^ \n][^\n]*)|" do rows[#rows + 1] = row:gsub(" ", "") end
    return rows[1]:sub(1, 1) .. rows[1]:sub(-1) .. rows[#rows]:sub(1, 1) .. rows[#rows]:sub(-1)
  end
  lu.assertEquals(corners(as_text "halo.plot(halo.host:buffer('f64', {0, 9, 4.5, 0}):reshape(2, 2))"), ".@+.")
  local text = as_text "halo.plot({halo.grid.square(1, 2), {0, 9, 4.5, 0}}, {zlog = false})"
  lu.assertEquals(corners(text), "+..@")
  support.contains(text, { "qx (1/Å)", "I (1/cm)" })
end

function TestPlot.test_a_raster_fills_pixels_of_any_order_and_pitch_but_not_a_mask()
  local x, y, z = {}, {}, {}
  local function bank(left, pitch, n)
    for k = 0, n * n - 1 do
      local at = k * 7 % (n * n) -- a shuffle, as 7 divides neither n
      local px, py = left + (at % n + 0.5) * pitch, (at // n + 0.5) * pitch
      if math.abs(px - 20) > 3 or math.abs(py - 20) > 3 then x[#x + 1], y[#y + 1], z[#z + 1] = px, py, px + 100 * py end
    end
  end
  bank(0, 1, 40)
  bank(70, 2, 20)
  local bytes, nx, _, x0, y0, cell = core.figure_raster(x, y, z, 440)
  local function at(px, py)
    local place = math.floor((py - y0) / cell + 0.5) * nx + math.floor((px - x0) / cell + 0.5)
    return (string.unpack("d", bytes, 8 * place + 1))
  end
  lu.assertEquals({ at(3.2, 30.8), at(39.7, 0.3), at(84.3, 9.7), at(105.7, 36.3) }, { 3053.5, 89.5, 985, 3805 })
  lu.assertNaN(at(20, 20))
  lu.assertNaN(at(55, 20))
end

function TestPlot.test_words_and_file_names_stay_text()
  local folder = support.folder "names"
  local nasty = [[a_b^{2} @c &d ~e "f" 'g' `echo h` $(i) \n \101 <j> 5% ; \]]
  for _, name in ipairs { "| cat.svg", "<a.svg", "it's `b` \"c\"\n\\.svg", "-d.svg" } do
    local code = ("halo.plot({{1, 2}, {3, 4}, label = %q}, {file = %q, title = %q, xlabel = %q})"):format(
      "1" .. nasty, name, "2" .. nasty .. "\nsecond line", "3" .. nasty)
    local script = 'halo=$(realpath "$1") && cd "$2" && exec "$halo" -e "$3"'
    lu.assertEquals({ support.run { "sh", "-c", script, "sh", support.build .. "/halo", folder, code } }, { 0, "", "" })
    support.contains(words(support.read(folder .. "/" .. name)),
      { "1" .. nasty, "2" .. nasty, "second line", "3" .. nasty })
  end
  support.contains(words(svg(data, { title = "bad \255\0 bytes" })), "bad \u{FFFD}? bytes")
  support.contains(svg(data, { title = "&#x0; ]]>" }), "&#x26;#x0; ]]&#x3E;") -- either would spoil the XML
end

function TestPlot.test_a_failure_says_why_and_leaves_the_file_whole()
  local file, folder = support.write("kept.png", "the old picture"), support.folder "bin"
  local function attempt()
    local code = ("halo.plot({1, 2}, {file = %q})"):format(file)
    local status, _, errors = support.halo({ "-e", code }, { env = { PATH = folder } })
    lu.assertEquals({ status, support.read(file) }, { 1, "the old picture" })
    return errors
  end
  support.contains(attempt(), "gnuplot is not on PATH")
  os.execute("chmod +x " .. support.write("bin/gnuplot", "#!/bin/sh\necho half; echo 'no such terminal' >&2; exit 1"))
  support.contains(attempt(), { "gnuplot failed", "no such terminal" })
  local absent = support.path "absent/a.png"
  support.raises({ absent, "No such file" }, function() halo.plot(data, { file = absent }) end)
end

function TestPlot.test_what_cannot_be_drawn_is_refused()
  local pattern = halo.grid.square(0.1, 2)
  for said, arguments in pairs {
    ['did you mean "title"'] = { data, { titel = "a" } },
    [".png, .svg, .pdf or .gp"] = { data, { file = "a.jpg" } },
    ["{grid, I}"] = { pattern },
    ["has 2 values; expected 3"] = { { { 1, 2, 3 }, { 1, 2 } } },
    ["and no pattern"] = { { pattern, pattern.qx }, { axes = "kratky" } },
    ["font is"] = { data, { font = "a'; system 'b" } },
    ["a colour is"] = { data, { colours = { "red'" }, file = support.path "a.svg" } },
    ["too small for its words"] = { { pattern, pattern.qx }, { width = 3, file = support.path "a.svg" } },
    ["no components"] = { data, { components = true } },
    ["yrange is {2, 1}"] = { data, { yrange = { 2, 1 } } },
    ["no y in range is finite"] = { { 0 / 0, math.huge } },
    ["expected a data set"] = { "sphere" },
    ['did you mean "label"'] = { { data, lable = "a" } },
  } do
    support.raises(said, function() halo.plot(table.unpack(arguments)) end)
  end
end

function TestPlot.test_the_commands_draw_their_results()
  local file = support.path "command.svg"
  local status, curve = support.halo { "eval", "sphere", "--q", "log:0.01:0.05:9", "--plot", file }
  lu.assertEquals(status, 0)
  support.contains(words(support.read(file)), "sphere")
  local fit = { "fit", support.write("nine.txt", curve), "sphere", "radius=48:", "--errors", "0.1", "--plot", "-" }
  support.contains(select(2, support.halo(fit)), { "converged", "(fit − data) / σ", "q (1/Å)" })
  lu.assertEquals(support.halo { "eval", "sphere", "--plot", "a.gif" }, 2)
  lu.assertEquals(support.halo { "eval", "sphere", "--plot", "-", "--json" }, 2)
end
