-- The kernels of diffraction at a size that a simulated device can bear. From the repository root:
--   oclgrind --data-races build/halo tests/bloch/small_waves.lua
package.path = "tests/?.lua;tests/support/?.lua;" .. package.path

local halo = require "halo"
local support = require "support"
local waves = require "waves"

warn("@off")

local tilts = waves.tilts { 3, 2 }
local pattern <close> = halo.bloch.pattern { tilts = tilts }

local real = waves.factors(3, 0, 0)
support.near(pattern:intensities({ ug = real, t = 1 }, 1):totable(), waves.intensities(tilts[1], real, 1), 0, 1e-9)

local state = { ug = waves.factors(3, 0.7, 0.01), t = 1, shift = { 0, 0, 0, 0, 0 } }
support.near(pattern:intensities(state, 2):totable(), waves.intensities(tilts[2], state.ug, 1), 0, 1e-9)
waves.check_slope(pattern, state, state.ug[1], 2, pattern:gradient(state).ug[1][2])
print "1 passed, 0 failed"
