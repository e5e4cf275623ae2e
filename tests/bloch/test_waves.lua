-- The engine of diffraction: intensities, residuals and gradients of small patterns.
--
-- The series is cut at terms of 1e-11, so intensities are held to 1e-9. With HALO_LANES=1 a CPU runs them on
-- the kernels of a GPU.
local lu = require "luaunit"
local halo = require "halo"
local support = require "support"
local waves = require "waves"

local new = halo.bloch.pattern

TestWaves = {}

function TestWaves:test_two_beams_follow_their_closed_form()
  local tilts = {}
  for k = 1, 21 do tilts[k] = { index = { { 0, 2 }, { 1, 0 } }, diagonal = { 0, (k - 11) / 20 } } end
  local pattern <close> = new { tilts = tilts }
  for _, u in ipairs { { 0.05, 0 }, { 0.03, 0.04 } } do
    for _, t in ipairs { 0, 1e-3, 13, 30000 } do -- the last takes several steps
      local got = pattern:intensities { ug = { u, { u[1], -u[2] } }, t = t }
      for k, tilt in ipairs(tilts) do
        local w = math.sqrt(0.05 ^ 2 + tilt.diagonal[2] ^ 2 / 4)
        local want = (0.05 * math.sin(t * w) / w) ^ 2
        support.near({ got[2 * k - 1], got[2 * k] }, { 1 - want, want }, 0, 1e-9, "t = " .. t)
      end
    end
  end
end

function TestWaves:test_a_hermitian_crystal_loses_no_electron()
  local pattern <close> = new { tilts = waves.tilts { 150, 37, 1 } }
  for tilt = 1, 3 do
    local sum = 0
    for _, value in ipairs(pattern:intensities({ ug = waves.factors(150, 0.7, 0), t = 200 }, tilt):totable()) do
      sum = sum + value
    end
    support.near(sum, 1, 0, 1e-9)
  end
end

function TestWaves:test_ragged_tilts_match_a_dense_exponential()
  local tilts = waves.tilts { 7, 13, 7, 3, 13 }
  local pattern <close> = new { tilts = tilts }
  local t = { 9, 14, 0.5, 20, 11 }
  for _, ug in ipairs { waves.factors(13, 0, 0), waves.factors(13, 0.7, 0.01), waves.factors(13, 0.7, 0.3) } do
    local state = { ug = ug, t = t, scale = 0.7, offset = 0.01, incident = 2, zigmoid = 0.5 }
    local square, absolute = 0, 0
    for k, tilt in ipairs(tilts) do
      local want = waves.intensities(tilt, ug, t[k], 2)
      support.near(pattern:intensities(state, k):totable(), want, 1e-9, 1e-9 * math.max(table.unpack(want)))
      for r, seen in ipairs(tilt.intensities) do
        local e = tilt.weights[r] / (1 + math.exp(2 * math.pi * seen)) * (seen - 0.7 * want[r] - 0.01)
        square, absolute = square + e ^ 2, absolute + math.abs(e)
      end
    end
    support.near({ pattern:residual(state) }, { square, absolute }, 1e-8, 0)
  end
end

-- Equal diagonals and equal u put an eigenvalue on the very corner of the bounds on the spectrum.
function TestWaves:test_a_flat_start_stays_accurate()
  local tilt, ug = waves.tilts { 9 }[1], {}
  for r = 1, 9 do tilt.diagonal[r], ug[r], ug[math.min(r + 9, 16)] = 1, { 0.15, 0.15 }, { 0.15, 0.15 } end
  local pattern <close> = new { tilts = { tilt } }
  support.near(pattern:intensities { ug = ug, t = 14 }:totable(), waves.intensities(tilt, ug, 14), 1e-9, 0)
end

local function check_gradient(counts, state)
  local pattern <close> = new { tilts = waves.tilts(counts) }
  state.scale, state.offset, state.shift = 0.8, 0.01, {}
  for _, n in ipairs(counts) do
    for r = 1, n do state.shift[#state.shift + 1] = math.sin(r + n) / 10 end
  end
  local got = pattern:gradient(state)
  lu.assertEquals({ got.square, got.absolute }, { pattern:residual(state) })
  for j, u in ipairs(state.ug) do
    for part = 1, 2 do waves.check_slope(pattern, state, u, part, got.ug[j][part], "ug " .. j) end
  end
  for i = 1, #state.shift, 7 do waves.check_slope(pattern, state, state.shift, i, got.shift[i], "shift " .. i) end
  for _, name in ipairs { "scale", "offset", type(state.t) == "number" and "t" or nil } do
    waves.check_slope(pattern, state, state, name, got[name], name)
  end
  for k = 1, type(state.t) == "table" and #counts or 0 do waves.check_slope(pattern, state, state.t, k, got.t[k]) end
end

function TestWaves:test_gradients_match_differences()
  check_gradient({ 18, 5, 18, 9 }, { ug = waves.factors(18, 0.7, 0.01), t = { 9, 4, 7, 12 }, zigmoid = 0.3 })
end

function TestWaves:test_gradients_match_differences_over_many_tiles()
  local counts = {}
  for k = 1, 150 do counts[k] = 3 end
  check_gradient(counts, { ug = waves.factors(3, 0.7, 0), t = 5, incident = 3 })
end

function TestWaves:test_gradients_match_differences_over_several_steps()
  check_gradient({ 5, 4 }, { ug = waves.factors(5, 0.7, 0.1), t = 25 })
end

function TestWaves:test_gradients_match_differences_past_the_terms_that_are_kept()
  check_gradient({ 4, 4 }, { ug = waves.factors(4, 0.7, 0), t = 300 })
end

function TestWaves:test_memory_does_not_grow_with_the_terms()
  local pattern <close> = new { tilts = waves.tilts { 12 } }
  local function bytes(t)
    pattern:gradient { ug = waves.factors(12, 0.7, 0), t = t }
    return pattern.device:bytes_in_use()
  end
  local thick = bytes(200)
  lu.assertTrue(bytes(2000) <= thick + 65536)
end

function TestWaves:test_a_result_does_not_depend_on_earlier_calls()
  local pattern <close> = new { tilts = waves.tilts { 5, 5, 4 } }
  local state, shift = { ug = waves.factors(5, 0.7, 0.01), t = 8 }, {}
  local first = pattern:gradient(state)
  for i = 1, 14 do shift[i] = i end
  pattern:gradient { ug = waves.factors(5, 0.2, 0.1), t = 20, shift = shift }
  support.raises("overflows", function() pattern:gradient { ug = waves.factors(5, 0, -1), t = 250 } end)
  local again = pattern:gradient(state)
  lu.assertEquals({ again.square, again.t, again.ug:totable() }, { first.square, first.t, first.ug:totable() })
end

function TestWaves:test_single_precision_is_near_double()
  local tilts, state = waves.tilts { 13, 13, 6 }, { ug = waves.factors(13, 0.7, 0.01), t = 10 }
  local single <close>, double = new { tilts = tilts, precision = "f32" }, new { tilts = tilts }
  local got, want = single:gradient(state), double:gradient(state)
  support.near({ got.square, got.t, got.ug:totable() }, { want.square, want.t, want.ug:totable() }, 1e-5, 2e-5)
end

function TestWaves:test_a_long_call_can_be_cancelled()
  local pattern <close> = new { tilts = waves.tilts { 100 } }
  local state = { ug = waves.factors(100, 0.7, 0), t = 2e5 }
  support.raises("cancelled", function() pattern:residual(state, { progress = function() return false end }) end)
end

function TestWaves:test_a_pattern_describes_itself()
  local pattern = new { tilts = waves.tilts { 3, 2 }, ug = { 1, 2, { 3, 4 }, 5, 6 } }
  pattern.note = "kept"
  lu.assertEquals({ #pattern, pattern.factors, pattern.ug[3], pattern.note }, { 2, 5, { 3, 4 }, "kept" })
  support.contains(tostring(pattern), "2 tilts, 2 to 3 beams and 5 structure factors, in f64")
  pattern:close()
  support.raises("closed", function() pattern:residual { ug = {}, t = 1 } end)
end

function TestWaves:test_bad_input_is_named()
  local pattern <close> = new { tilts = waves.tilts { 2, 2 } }
  local ug, index, nan = { 0.1, 0.1 }, { { 0, 2 }, { 1, 0 } }, 0 / 0
  for words, state in pairs {
    ["t is -1"] = { ug = ug, t = -1 },
    ["t[2] is nan"] = { ug = ug, t = { 1, nan } },
    ["t has 3 values"] = { ug = ug, t = { 1, 2, 3 } },
    ["at most 1048576"] = { ug = ug, t = 1e300 },
    ["far from Hermitian"] = { ug = { { 0, 1 }, { 0, 1 } }, t = 1e4 },
    ["ug[2] is nan"] = { ug = { 1, { 0, nan } }, t = 1 },
    ['ug[1] is "a"'] = { ug = { "a", 1 }, t = 1 },
    ["ug has 1 value;"] = { ug = { 1 }, t = 1 },
    ["scale is inf"] = { ug = ug, t = 1, scale = math.huge },
    ["incident is 3"] = { ug = ug, t = 1, incident = 3 },
    ["shift has 1 value;"] = { ug = ug, t = 1, shift = { 0 } },
    ["offset"] = { ug = ug, t = 1, ofset = 0 },
  } do support.raises(words, function() pattern:gradient(state) end) end
  support.raises("tilt is 3", function() pattern:intensities({ ug = ug, t = 1 }, 3) end)
  for words, tilt in pairs {
    ["tilts[1].index has 4 values"] = { index = index, diagonal = { 0, 1, 2 } },
    ["tilts[1].index[1][2] is 0.5"] = { index = { { 0, 0.5 }, { 1, 0 } }, diagonal = { 0, 1 } },
    ["index[2][1] of tilt 1 is 3"] = { index = { { 0, 1 }, { 3, 0 } }, diagonal = { 0, 1 } },
    ["diagonal[2] of tilt 1 is nan"] = { index = index, diagonal = { 0, nan } },
    ["tilts[1].weights has 1 value;"] = { index = index, diagonal = { 0, 1 }, weights = { 1 } },
  } do support.raises(words, function() new { tilts = { tilt }, ug = ug } end) end
end
