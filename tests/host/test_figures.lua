-- The options of a figure, read back from its gnuplot script, which holds its numbers as text.
local core = require "halo.core"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local function script(what, options)
  options = oracle.merged(options or {}, { file = support.path "figure.gp" })
  halo.plot(what, options)
  local text, blocks = support.read(options.file), {}
  for body in text:gmatch "<< END\n(.-)END" do
    local rows = {}
    for line in body:gmatch "[^\n]+" do
      rows[#rows + 1] = {}
      for cell in line:gmatch "%S+" do table.insert(rows[#rows], tonumber(cell) or cell) end
    end
    blocks[#blocks + 1] = rows
  end
  return text, blocks
end

local data = halo.data { q = { 0.01, 0.02, 0.04 }, I = { 8, 4, 1 }, dI = { 1, 0.5, 0.25 }, title = "first" }
local other = halo.data { q = { 0.01, 0.02 }, I = { 2, 1 }, title = "second" }

local function fitted(model, set, fixed)
  return halo.fit { data = set or data, model = model, fixed = fixed, free = { background = 0 }, method = "lm" }
end

TestFigure = {}

function TestFigure.test_axes_and_offsets_move_the_points()
  support.near(select(2, script(data, { axes = "kratky" }))[1][3], { 0.04, 0.0016, 0.0004 }, 1e-9, 0)
  support.near(select(2, script(data, { axes = "porod" }))[1][2], { 0.02, 64e-8, 8e-8 }, 1e-9, 0)
  support.near(select(2, script(data, { axes = "guinier" }))[1][2], { 0.0004, 4, 0.5 }, 1e-9, 0)
  local text, blocks = script({ data, other }, { offset = 10, colours = { "red", "#123456" } })
  lu.assertEquals({ blocks[1][1][2], blocks[2][1][2] }, { 8, 20 })
  support.contains(text, { '"first"', '"second (× 10)"', "#123456" })
  lu.assertEquals(select(2, script({ data, other }, { offset = 10, ylog = false }))[2][1][2], 12)
end

function TestFigure.test_the_residuals_are_of_the_chosen_kind()
  local fit = fitted "lorentz"
  local function last(kind)
    local blocks = select(2, script(fit, { residuals = kind }))
    return blocks[#blocks][2][2]
  end
  local curve = fit.curve:totable()[2]
  support.near({ last "sigma", last "difference", last "relative", last(false) },
    { (curve - 4) / 0.5, curve - 4, curve / 4 - 1, curve }, 1e-8, 0)
end

function TestFigure.test_components_are_the_members_of_a_sum()
  local _, blocks = script(fitted "lorentz+porod", { components = true, residuals = false })
  support.near({ blocks[4][1][2], blocks[6][1][2] }, { 1 / (1 + 0.5 ^ 2), 1e8 }, 1e-8, 0)
end

function TestFigure.test_each_resolution_has_its_own_line()
  local pinhole = halo.data { q = { 0.010, 0.012, 0.014 }, I = { 1, 1, 1 }, dI = 1, dq = 0.001 }
  local slit = halo.data { q = { 0.009, 0.011, 0.013 }, I = { 1, 1, 1 }, dI = 1, slit_length = 0.1 }
  local _, blocks = script(fitted("lorentz", (pinhole:merge(slit))), { residuals = false })
  support.near(oracle.map({ blocks[2], blocks[3] },
    function(rows) return oracle.map(rows, function(row) return row[1] end) end),
    { slit.q, pinhole.q }, 1e-9, 0)
end

function TestFigure.test_the_size_is_in_centimetres_and_the_script_draws_by_itself()
  local file = support.path "sized.png"
  halo.plot(fitted "lorentz", { file = file, width = 12.7, height = 10.16, font_size = 8 })
  support.near({ (">I4I4"):unpack(support.read(file), 17) }, { 1500, 1200, 25 }, 0, 1)
  local grid = halo.grid.square(0.05, 6)
  local pattern = halo.data { qx = grid.qx, qy = grid.qy, I = halo.model "dab":eval(grid), dI = 1 }
  script(halo.fit { model = "dab", free = { scale = 1 },
    parts = { { data = pattern }, { data = pattern }, { data = data } }, method = "lm" },
    { title = "`touch x` @a" })
  lu.assertEquals(support.run { "sh", "-c", 'cd "$0" && gnuplot figure.gp && test ! -e x', support.path "" }, 0)
  support.contains(support.read(support.path "figure.pdf"), "%PDF")
end

function TestFigure.test_the_shell_draws_files_and_lays_a_guess_over_one()
  local path = support.path "three.dat"
  data:save(path)
  support.contains(select(2, support.halo { "plot", path }), { "first", "q (1/Å)" })
  local status, output, errors = support.halo { "eval", "lorentz", "scale=10", "background=0", "--data", path,
    "--json" }
  lu.assertEquals(status, 0, errors)
  support.near(core.parse_json(output, "the output").chi2, 0 + 2 ^ 2 + 4 ^ 2, 1e-12, 0)
end

TestSlab = {}

local grid = halo.grid.square(0.1, 41) -- in steps of 0.005
local ramp = halo.data { qx = grid.qx, qy = grid.qy,
  I = oracle.map(grid.qy:totable(), function(y) return 1 + 100 * math.abs(y) end) }

function TestSlab.test_a_box_holds_its_edges()
  local box = { qx = { 0.0099, 0.0301 }, qy = { -0.0051, 0.0051 } }
  lu.assertEquals({ #ramp:select(box), #ramp:mask(box) }, { 15, 41 * 41 - 15 })
  support.raises("expected 2D", function() data:mask(box) end)
end

function TestSlab.test_a_slab_is_a_curve_along_it_under_a_slit()
  local cut = ramp:slab_average { angle = 90, thickness = 0.021, bins = { 0.0075, 0.0125, 0.0175 } }
  support.near({ cut.q, cut.I, cut.slit_length }, { { 0.01, 0.015 }, { 2, 2.5 }, { 0.012, 0.012 } }, 1e-9, 0)
  lu.assertEquals(#ramp:select { angle = 0, thickness = 0.011, opposite = false, qmin = 0.001 }, 3 * 20)
end
