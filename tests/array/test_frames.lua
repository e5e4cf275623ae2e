-- scripts/integrate.lua.
local dense = require "dense"
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises, SCRIPT = support.near, support.raises, "scripts/integrate.lua"
local integrate, peer = assert(loadfile(SCRIPT)) "integrate", dofile "tests/reference/frames.lua"

local function image(dtype, fn)
  return dense.upload(halo.host, dtype, dense.new({ 60, 80 }, function(at) return fn(at[1] - 1, at[2] - 1) end))
end

local function counts(row, column) return 1 + (row * 37 + column * column * 11) % 1000 end
local function is_masked(row, column) return (row + 3 * column) % 17 == 0 and 1 or 0 end
local function geometry(text) return integrate.geometry(support.write("a.poni", text)) end

TestFrames = {}

function TestFrames.test_the_command_gives_pyfais_curve()
  local folder = support.folder "curves"
  image("u16", counts):save(folder .. "/frames.npy")
  image("i8", is_masked):save(folder .. "/mask.npy")
  lu.assertEquals(support.halo { SCRIPT, folder .. "/frames.npy", support.write("a.poni", peer.poni), "--bins", "25",
    "--mask", folder .. "/mask.npy", "--out", folder }, 0)
  local data = halo.load(folder .. "/frame_0001.dat")
  near(data.I:totable(), peer.I, 1e-6)
  near(data.dI:totable(), peer.dI, 1e-6)
  near(data.q:totable(), peer.q, 0, (peer.q[2] - peer.q[1]) / 2) -- pyFAI's is the middle of the bin
end

function TestFrames.test_a_pixel_that_the_detector_marks_is_left_out()
  local curve_of = integrate.integrator(geometry(peer.poni), { 60, 80 }, 1)
  local want = integrate.integrator(geometry(peer.poni), { 60, 80 }, 1, image("u8", is_masked))(image("i32", counts))
  for dtype, mark in pairs { i32 = -1, u16 = 65535, f32 = 0 / 0 } do
    local got = curve_of(image(dtype, function(...) return is_masked(...) == 1 and mark or counts(...) end))
    near({ got.q[1], got.I[1], got.dI[1] }, { want.q[1], want.I[1], want.dI[1] }, 1e-12)
  end
end

function TestFrames.test_a_geometry_as_it_is_saved()
  lu.assertEquals(geometry("\xEF\xBB\xBFDistance: 9\r\n" .. peer.poni:gsub("\n", " \r\n") .. "# Rot1: 1"),
    geometry(peer.poni))
  raises("no distance", function() geometry((peer.poni:gsub("0%.05", "0,05"))) end)
  raises("or --pixel", function() geometry((peer.poni:gsub("pixel1", "other"))) end)
  raises("the orientation 2", function() geometry(peer.poni .. 'Detector_config: {"orientation": 2}') end)
end

function TestFrames.test_the_example_finds_its_radii()
  local status, output = support.halo { SCRIPT }
  local radii = {}
  for radius in output:gmatch " radius (%S+)" do radii[#radii + 1] = tonumber(radius) end
  lu.assertEquals(status, 0)
  near(radii, { 55, 60, 65, 70 }, 0.005)
end
