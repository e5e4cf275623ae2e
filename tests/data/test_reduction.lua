-- Operations on data sets, against closed forms. Unless a test says otherwise, the tolerance is that of rounding.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local sqrt = math.sqrt

local function near(got, want) support.near(got, want, 1e-12, 1e-15) end

local function quietly(fn)
  warn "@off"
  local result = fn()
  warn "@on"
  return result
end

local function curve()
  return halo.data { q = { 1, 2, 3, 4 }, I = { 10, 20, 30, 40 }, dI = { 3, 3, 0, 3 }, dq = 0.1, title = "silica",
    meta = { run = "7" }, sector = { angle = 5, width = 10 } }
end

---An n by n detector out to 1, whose I is a function of qx and qy.
local function pattern(n, intensity, fields)
  local grid = halo.grid.square(1, n)
  fields = fields or {}
  fields.qx, fields.qy, fields.I, fields.shape = grid.qx:totable(), grid.qy:totable(), {}, { n, n }
  for k, qx in ipairs(fields.qx) do fields.I[k] = intensity(qx, fields.qy[k]) end
  return halo.data(fields)
end

local function flat() return 1 end

TestSelect = {}

function TestSelect:test_a_range_has_its_edges_and_a_mask_is_the_rest()
  local kept, rest = curve():select { qmin = 2, qmax = 3 }, curve():mask { qmin = 2, qmax = 3 }
  near({ kept.q, kept.I, kept.dI, kept.dq, rest.q }, { { 2, 3 }, { 20, 30 }, { 3, 0 }, { 0.1, 0.1 }, { 1, 4 } })
  lu.assertEquals({ kept.title, kept.meta, kept.sector }, { "silica", { run = "7" }, { angle = 5, width = 10 } })
end

function TestSelect:test_rows_are_marked_by_a_list_or_a_buffer()
  local data = curve()
  near({ data:select(data.dI).q, data:mask { false, true, 1, 0 }.q }, { { 1, 2, 4 }, { 1, 4 } })
  local echo = halo.data { xi = { 1, 2 }, I = { 3, 4 }, dxi = { 5, 6 }, q_accept = 7, q_range = { 0.1, 9 } }
  echo = echo:mask { 1, 0 }
  near({ echo.xi, echo.dxi, echo.q_accept, echo.q_range }, { { 2 }, { 6 }, { 7 }, { 0.1, 9 } })
end

function TestSelect:test_a_sector_has_its_edges_and_the_pixels_keep_their_place()
  local data = pattern(3, flat, { dq = 0.1, dq_perp = 0 })
  near(data:select { angle = 90, width = 90, qmin = 0.5 }.pixel, { 1, 2, 3, 7, 8, 9 })
  local wing = data:select { angle = -315, width = 10, opposite = false }
  near({ wing.pixel, wing.shape }, { { 9 }, { 3, 3 } })
  near(wing.dq_perp, { 0 })
end

function TestSelect:test_a_result_is_of_no_file_and_needs_no_device()
  local path = support.write("run.dat", "0.1 5 1\n0.2 4 1\n0.3 3 1\n")
  local script = ("local d = halo.load(%q); d = d:scale(2):subtract(d):merge(d):mask {qmin = 0.25}:rebin {bins = 1}"
    .. " print(d.I[1], d.file, d.dataset, d.checksum)"):format(path)
  lu.assertEquals({ support.halo({ "-e", script }, { env = support.without_opencl() }) },
    { 0, "4.5\tnil\tnil\tnil\n", "" })
end

function TestSelect:test_bad_requests_are_refused()
  local data = curve()
  support.raises("no point is left", function() data:select { qmin = 9 } end)
  support.raises("qmax is 1; expected no less than qmin", function() data:select { qmin = 2, qmax = 1 } end)
  support.raises("has 2 values; expected 4", function() data:mask { 1, 0 } end)
  support.raises("a sector is asked of 1D data", function() data:mask { angle = 0, width = 5 } end)
  support.raises("rows is 0.1", function() data:select(0.1, 0.2) end)
  support.raises("data:subtract", function() return data - 0.05 end)
  support.raises("a colon", function() data.scale(2) end)
  support.raises("the factor is inf", function() data:scale(math.huge) end)
end

TestArithmetic = {}

function TestArithmetic:test_a_factor_scales_the_errors_too()
  local data = curve():scale(-2)
  near({ data.I, data.dI }, { { -20, -40, -60, -80 }, { 6, 6, 0, 6 } })
end

function TestArithmetic:test_errors_add_in_quadrature_and_an_unknown_one_stays_unknown()
  local data = curve():subtract(5, { dI = 4 })
  near({ data.I, data.dI }, { { 5, 15, 25, 35 }, { 5, 5, 0, 5 } })
  data = curve():subtract(halo.data { q = { 4, 3, 2.000001, 1, 0.5 }, I = { 4, 3, 2, 1, 9 }, dI = 4 })
  near({ data.I, data.dI }, { { 9, 18, 27, 36 }, { 5, 5, 0, 5 } })
  lu.assertNil(halo.data { q = { 1 }, I = { 1 } }:subtract(curve()).dI)
end

function TestArithmetic:test_repeats_of_one_q_are_paired_in_order()
  local data = halo.data { q = { 1, 1 }, I = { 5, 7 } }
  near(data:subtract(data).I, { 0, 0 })
end

function TestArithmetic:test_other_q_are_interpolated_only_when_asked()
  local background = halo.data { q = { 1.5, 3.5, 4 }, I = { 3, 7, 8 }, dI = { 8, 16, 4 } }
  support.raises({ "no row at q = 1", "interpolate = true" }, function() curve():subtract(background) end)
  local data = quietly(function() return curve():subtract(background, { interpolate = true }) end)
  near({ data.q, data.I, data.dI }, { { 2, 3, 4 }, { 16, 24, 32 }, { sqrt(3 ^ 2 + 6 ^ 2 + 4 ^ 2), 0, 5 } })
  support.contains(data.warnings[1], "1 of 4 points")
end

function TestArithmetic:test_patterns_are_matched_by_pixel()
  local data = pattern(3, function(qx, qy) return 5 + qx + 3 * qy end)
  local background = pattern(3, function(qx, qy) return qx + 3 * qy end):mask { qmax = 0 }
  local rest = quietly(function() return data:subtract(background) end)
  near({ rest.I, rest.pixel }, { { 5, 5, 5, 5, 5, 5, 5, 5 }, { 1, 2, 3, 4, 6, 7, 8, 9 } })
  support.raises("no value at 5 of 9", function() data:subtract(pattern(2, flat)) end)
  support.raises("the background is 1D; expected 2D", function() data:subtract(curve()) end)
end

TestMerge = {}

function TestMerge:test_rows_are_sorted_and_keep_their_own_resolution()
  local pinhole = halo.data { q = { 2, 4 }, I = { 20, 40 }, dI = 1, dq = 0.1, shadow = { 0.5, 1 } }
  local slit = halo.data { q = { 1, 3 }, I = { 10, 30 }, slit_length = 0.2 }
  local both = quietly(function() return pinhole:merge(slit) end)
  near({ both.I, both.dI, both.dq, both.slit_length, both.shadow },
    { { 10, 20, 30, 40 }, { 0, 1, 0, 1 }, { 0, 0.1, 0, 0.1 }, { 0.2, 0, 0.2, 0 }, { 1, 0.5, 1, 1 } })
  support.contains(both.warnings[1], "2 of 4 points")
  support.raises("differ in sector", function() curve():merge(slit) end)
end

function TestMerge:test_each_is_scaled_onto_those_before_it()
  local function line(q, factor) return halo.data { q = q, I = q, dI = 0.1 }:scale(factor) end
  local all, factors = line({ 1, 2, 3 }, 1):merge({ line({ 2.5, 4 }, 2), line({ 3.5, 5 }, 10) }, { scale = true })
  near({ factors, all.I, all.dI }, { { 0.5, 0.1 }, all.q, { 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1 } })
  support.raises("do not overlap", function() line({ 1, 2 }, 1):merge(line({ 3, 4 }, 1), { scale = true }) end)
  support.raises("a factor of -1", function() line({ 1, 2 }, 1):merge(line({ 1, 2 }, -1), { scale = true }) end)
end

function TestMerge:test_a_list_is_scaled_as_its_members_would_be_one_by_one()
  math.randomseed(3)
  local sets = {}
  for k = 1, 30 do
    local q, I = {}, {}
    for i = 1, 8 do q[i], I[i] = i == 1 and 0.5 or math.random(), k * (1 + math.random()) end
    sets[k] = halo.data { q = q, I = I, dI = 0.1 * k }
  end
  local all = table.remove(sets, 1)
  local _, factors = all:merge(sets, { scale = true })
  for k, set in ipairs(sets) do
    local factor
    all, factor = all:merge(set, { scale = true })
    near(factors[k], factor[1])
  end
end

function TestMerge:test_repeats_are_all_scaled_onto_the_first()
  local function pair(a, b) return halo.data { q = { 1, 2 }, I = { a, b } } end
  local _, factors = pair(1, 3):merge({ pair(4, 4), halo.data { q = { 1 }, I = { 10 } } }, { scale = true })
  near(factors, { 0.5, 0.1 })
end

function TestMerge:test_comparing_a_slit_with_a_pinhole_is_reported()
  local pinhole, slit = halo.data { q = { 1 }, I = { 1 } }, halo.data { q = { 1 }, I = { 9 }, slit_length = 0.1 }
  support.contains(quietly(function() return pinhole:merge(slit, { scale = true }) end).warnings[1], "slit")
  support.contains(quietly(function() return slit:subtract(pinhole) end).warnings[1], "slit")
end

function TestMerge:test_the_factor_is_the_slope_of_an_orthogonal_regression()
  local a, b, aa, ab, bb = { 2, 7, 5, 1 }, { 1, 2, 3, 1 }, 79, 32, 15
  local _, factors = halo.data { q = { 1, 2, 3, 4 }, I = a, dI = 1 }
    :merge(halo.data { q = { 1, 2, 3, 4 }, I = b, dI = 1 }, { scale = true })
  near(factors[1], (aa - bb + sqrt((aa - bb) ^ 2 + 4 * ab ^ 2)) / (2 * ab))
end

TestRebin = {}

function TestRebin:test_a_bin_has_the_mean_its_error_and_the_spread_of_its_q()
  local data = halo.data { q = { 1, 3, 4, 9 }, I = { 10, 20, 7, 9 }, dI = { 3, 4, 1, 1 }, dq = { 1, 7, 2, 2 } }
  local bins = data:rebin { bins = { 0, 4, 5, 6 } }
  near({ bins.q, bins.I, bins.dI, bins.dq }, { { 2, 4 }, { 15, 7 }, { 2.5, 1 }, { sqrt(25 + 1), 2 } })
  bins = data:rebin { bins = 1, qmax = 3, weighted = true }
  near({ bins.q, bins.I, bins.dI, bins.dq },
    { { 1.72 }, { 13.6 }, { 2.4 }, { sqrt(0.64 + 0.36 * 49 + 0.64 * 0.36 * 4) } })
end

function TestRebin:test_bins_are_even_in_q_or_in_its_logarithm()
  local data = halo.data { q = { 1, 9, 11, 100 }, I = { 1, 2, 3, 4 } }
  near({ data:rebin { bins = 2 }.q, data:rebin { bins = 2, log = true }.q }, { { 7, 100 }, { 5, 55.5 } })
  lu.assertNil(data:rebin { bins = 2 }.dI)
end

function TestRebin:test_a_slit_widens_and_is_not_mixed_with_a_pinhole()
  local data = halo.data { q = { 1, 3, 2.5 }, I = { 1, 3, 9 }, slit_length = { 5, 5, 0 }, dq = { 0, 0, 0.1 } }
  local bins = data:rebin { bins = 1 }
  near({ bins.I, bins.slit_length, bins.slit_width, bins.dq }, { { 2, 9 }, { 5, 0 }, { sqrt(3), 0 }, { 0, 0.1 } })
end

function TestRebin:test_rows_with_no_error_are_reported()
  local plain = quietly(function() return curve():rebin { bins = 1 } end)
  local weighted = quietly(function() return curve():rebin { bins = 1, weighted = true } end)
  near({ plain.I[1], weighted.I[1] }, { 25, 70 / 3 })
  support.contains(plain.warnings[1] .. weighted.warnings[1], { "1 points with dI = 0 count", "Left out 1" })
end

function TestRebin:test_bad_bins_are_refused()
  for words, options in pairs { ["bins is missing"] = {}, ["bins is 0"] = { bins = 0 },
    ["bins is 2.5"] = { bins = 2.5 }, ["1 to 1000000"] = { bins = 1 << 40 }, ["bins[3] is 1"] = { bins = { 0, 2, 1 } },
    ["hold no point"] = { bins = 3, qmin = 9 }, ['"angle"'] = { bins = 3, angle = 1 } } do
    support.raises(words, function() curve():rebin(options) end)
  end
  support.raises("the data are 1D; expected 2D", function() curve():radial_average() end)
end

TestAverages = {}

-- The mean of q² over a bin is the square of its mean q plus the variance, which the resolution must have gained.
function TestAverages:test_a_radial_average_gains_the_variance_of_its_rings()
  local rings = pattern(41, function(qx, qy) return qx ^ 2 + qy ^ 2 end, { dq = 0.02, dq_perp = 0.5 }):radial_average()
  lu.assertEquals({ rings.kind, #rings, rings.sector }, { "1d", 29 })
  for k = 1, #rings do near(rings.I[k], rings.q[k] ^ 2 + rings.dq[k] ^ 2 - 0.02 ^ 2) end
end

function TestAverages:test_the_error_of_a_ring_falls_with_the_root_of_its_pixels()
  local rings = pattern(3, flat, { dI = 2 }):radial_average { bins = { 0, 0.5, 1.2, 2 } }
  near({ rings.q, rings.dI }, { { 0, 1, sqrt(2) }, { 2, 1, 1 } })
end

local function cos2(qx, qy) return math.cos(math.atan(qy, qx) - math.rad(40)) ^ 2 end

-- The mean of cos² over an opening w is (1 + sin(w)/w)/2. Some 2000 pixels stand for the integral, to 2e-3,
-- where no edge runs along a line of them.
function TestAverages:test_a_sector_average_is_the_mean_over_its_opening()
  local data, w = pattern(101, cos2), math.rad(60)
  local along = data:sector_average { angle = 40, width = 60, qmin = 0.3, qmax = 1, bins = 1 }
  local across = data:sector_average { angle = 130, width = 60, qmin = 0.3, qmax = 1, bins = 1 }
  support.near({ along.I[1], across.I[1] }, { (1 + math.sin(w) / w) / 2, (1 - math.sin(w) / w) / 2 }, 0, 2e-3)
  lu.assertEquals(across.sector, { angle = 130, width = 60 })
  support.raises("angle is missing", function() data:sector_average {} end)
  support.raises("at most 180", function() data:sector_average { angle = 0, width = 200 } end)
end

function TestAverages:test_an_annular_average_is_against_the_angle()
  local data = pattern(3, function(qx, qy) return qx + 10 * qy end, { dI = 2, dq = 0.3, dq_perp = 0.1 })
  local ring = data:annular_average { qmin = 0.5, qmax = 1.2 }
  local width = math.deg(0.1)
  near({ ring.angle, ring.I, ring.dI, ring.dangle },
    { { 0, 90, 180, 270 }, { 1, 10, -1, -10 }, { 2, 2, 2, 2 }, { width, width, width, width } })
  ring = data:annular_average { qmin = 0.5, qmax = 1.2, bins = 2 }
  near({ ring.angle, ring.dangle[1] }, { { 45, 225 }, sqrt(45 ^ 2 + width ^ 2) })
  support.raises("qmax is missing", function() data:annular_average { qmin = 0.5 } end)
end

function TestAverages:test_an_annular_average_plots_and_saves_but_is_no_data_set()
  local ring, path = pattern(3, flat):annular_average { qmin = 1, qmax = 1, bins = 4 }, support.path "ring.csv"
  support.contains(tostring(ring), "4 angles")
  support.raises("halo.Annulus", function() halo.fit { data = ring, model = "sphere", free = { radius = 50 } } end)
  ring:save(path)
  lu.assertEquals(support.read(path), "# ring: from 1 to 1 1/A\nangle (degree),I (1/cm)\n0,1\n90,1\n180,1\n270,1\n")
  halo.plot(ring, { file = support.path "ring.svg" })
  support.contains(support.read(support.path "ring.svg"), "Angle")
end

TestCarriedWarnings = {}

function TestCarriedWarnings.test_the_readers_reach_each_result_and_its_fit_once_and_are_not_shown_again()
  local path = support.write("ragged.dat", "0.01 4 1\n0.02 3 1\n0.03 nan 1\n0.04 1 1\n")
  local status, out, shown = support.halo { support.write("reduce.lua", [[
    local read = halo.load(arg[1])
    local clean = halo.data { q = read.q, I = read.I, dI = 1 }
    for _, made in ipairs { read:scale(2):subtract(1):select { qmin = 0 }, read:rebin { bins = 3 }, read:subtract(read),
      clean:subtract(read), (clean:merge { read, read }) } do
      local fit, count = halo.fit { data = made, model = "sphere", free = { background = 1 } }, 0
      for _, warning in ipairs(fit.warnings) do count = count + (warning == read.warnings[1] and 1 or 0) end
      io.write(#made.warnings, count, " ")
    end]]), path }
  lu.assertEquals({ status, out, select(2, shown:gsub("ragged.dat", "")) }, { 0, ("11 "):rep(5), 1 })
  local image = pattern(8, function() return 1 end)
  table.insert(image.warnings, "odd")
  lu.assertEquals({ image:radial_average().warnings, image:annular_average { qmin = 0, qmax = 1 }.warnings },
    { { "odd" }, { "odd" } })
end
