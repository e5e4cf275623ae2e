local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

-- A volume [z][y][x] of a function of the offsets from its middle voxel.
local function volume(nz, ny, nx, f)
  local planes = {}
  for z = 1, nz do
    planes[z] = {}
    for y = 1, ny do
      planes[z][y] = {}
      for x = 1, nx do planes[z][y][x] = f(x - 1 - nx // 2, y - 1 - ny // 2, z - 1 - nz // 2) end
    end
  end
  return planes
end

local function ramp(x, y, z) return 100 + x + 10 * y + 30 * z end

TestRotate = {}

function TestRotate:test_a_quarter_turn_about_z_takes_x_to_y()
  local given = halo.host:buffer("u8", volume(2, 5, 3, ramp))
  local expected = volume(2, 5, 3, function(x, y, z) return math.abs(y) <= 1 and ramp(y, -x, z) or 0 end)
  for _, rotation in ipairs { { 1, 0, 0, 1 }, { { 0, -1, 0 }, { 1, 0, 0 }, { 0, 0, 1 } } } do
    local turned = halo.rotate(given, rotation)
    lu.assertEquals({ turned.dtype, turned:totable() }, { "u8", expected })
  end
end

function TestRotate:test_halves_round_away_from_the_centre()
  local c = 0.75 ^ 0.5
  local given = halo.host:buffer("u8", volume(1, 3, 3, ramp))
  local turned = halo.rotate(given, { { c, -0.5, 0 }, { 0.5, c, 0 }, { 0, 0, 1 } })
  lu.assertEquals(turned[1][2]:totable(), { ramp(-1, 1, 0), ramp(0, 0, 0), ramp(1, -1, 0) })
end

function TestRotate:test_a_centre_may_lie_between_voxels()
  local given = halo.host:buffer("u8", { { { 1, 2 }, { 3, 4 } } })
  local turned = halo.rotate(given, { 0, 0, 0, 1 }, { centre = { 1.5, 1.5, 1 } })
  lu.assertEquals(turned:totable(), { { { 4, 3 }, { 2, 1 } } })
end

function TestRotate:test_linear_interpolation_is_exact_for_a_ramp()
  local given = halo.host:buffer("f64", volume(7, 7, 7, ramp))
  local turned = halo.rotate(given, { 3, 1, 1, 1 }, { interpolation = "linear" })
  -- A sixth of a turn about (1, 1, 1): the first row of its transpose is (2, 2, -1) / 3.
  support.near(turned[5][3][5], ramp((2 - 2 - 1) / 3, (-1 - 2 + 2) / 3, (2 + 1 + 2) / 3), 1e-14)
end

function TestRotate:test_what_is_no_volume_or_rotation_is_refused()
  local cube = halo.host:zeros("u8", { 2, 2, 2 })
  for why, arguments in pairs {
    ["expected three axes"] = { halo.host:zeros("u8", 8), { 1, 0, 0, 0 } },
    ["no length"] = { cube, { 0, 0, 0, 0 } },
    ["the quaternion[2] is nan"] = { cube, { 1, 0 / 0, 0, 0 } },
    ["no rotation"] = { cube, { { 2, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } },
    ['did you mean "linear"'] = { cube, { 1, 0, 0, 0 }, { interpolation = "trilinear" } },
  } do
    support.raises(why, function() halo.rotate(table.unpack(arguments)) end)
  end
end
