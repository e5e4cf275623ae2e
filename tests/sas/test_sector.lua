-- Sector cuts, against integrals of closed forms over the arc and the pinhole.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local near = support.near

local TOLERANCE = 1e-6 -- the model's own

local function over_arc(pattern, q, sector, panels)
  local function at(degrees) return pattern(q * math.cos(math.rad(degrees)), q * math.sin(math.rad(degrees))) end
  if sector.width == 0 then return at(sector.angle) end
  return oracle.integral(at, sector.angle - sector.width / 2, sector.angle + sector.width / 2, panels) / sector.width
end

local rod = { radius = 20, length = 600, sld = 2, sld_solvent = 1, theta = 80, phi = 25, background = 0 }

local function rods(qx, qy)
  local qa, qb, qc = oracle.in_particle_frame(qx, qy, rod)
  local amplitude, volume = oracle.cylinder(qa, qb, qc, rod)
  return 1e-4 * volume * amplitude ^ 2
end

TestSector = {}

function TestSector.test_an_oriented_rod_is_averaged_over_the_arc_and_the_pinhole()
  local model, q = halo.model "cylinder", { 0.002, 0.03, 0.2 }
  for _, sector in ipairs { { angle = 115, width = 30 }, { angle = 0, width = 0 }, { angle = -40, width = 360 } } do
    for _, dq in ipairs { 0, 0.002 } do
      local want = oracle.map(q, function(x)
        return oracle.pinhole(function(at) return over_arc(rods, at, sector, 2 + sector.width // 6) end, x, dq, 2)
      end)
      near(model:eval(halo.grid { q = q, dq = dq, sector = sector }, rod), want, TOLERANCE, 0)
    end
  end
end

function TestSector.test_an_isotropic_model_gives_its_plain_curve()
  local model, q = halo.model "sphere", { 0.001, 0.01, 0.1, 0.3 }
  local want = oracle.map(q, function(x)
    return oracle.pinhole(function(at) return 25 * oracle.sphere(at, 300) end, x, 0.004, 20)
  end)
  local grid = halo.grid { q = q, dq = 0.004, sector = { angle = 10, width = 20 } }
  near(model:eval(grid, { radius = 300, background = 0 }), want, TOLERANCE, 0)
  lu.assertEquals({ grid.kind, grid.sector }, { "1d", { angle = 10, width = 20 } })
end

-- With no polarisation analysis, a saturated sample scatters N^2 + M^2 sin^2 of the angle to the field.
function TestSector.test_two_cuts_give_a_moment()
  local q, parts = halo.grid.log(0.01, 0.1, 20).q:totable(), {}
  for k, angle in ipairs { 0, 90 } do
    local sine_squared = 0.5 - 0.5 * math.cos(math.rad(2 * angle)) * oracle.sinc(math.rad(30))
    local I = oracle.map(q, function(x) return (9 + 4 * sine_squared) * oracle.sphere(x, 35) end)
    parts[k] = { data = halo.data { q = q, I = I }, sector = { angle = angle, width = 30 } }
  end
  local fit = halo.fit {
    parts = parts, model = "sphere", errors = { relative = 0.01 }, free = { sld = 3, sld_M0 = 1, radius = 34 },
    fixed = { sld_solvent = 1, sld_mtheta = 90, up_frac_i = 0.5, up_frac_f = 0.5, background = 0 },
  }
  near({ fit.best.sld, fit.best.sld_M0, fit.best.radius }, { 4, 2, 35 }, TOLERANCE, 0)
  lu.assertEquals(fit.parts[2].data.sector, { angle = 90, width = 30 })
  near(fit.parts[2].model:eval(fit.parts[2].data, fit.parts[2].pars), fit.parts[2].curve:totable(), 1e-12, 0)
end

function TestSector.test_bad_sectors_are_refused()
  local function refused(words, fields) support.raises(words, function() halo.grid(fields) end) end
  refused("width 400", { q = { 0.1 }, sector = { angle = 0, width = 400 } })
  refused("angle of sector is missing", { q = { 0.1 }, sector = { width = 4 } })
  refused("no slit", { q = { 0.1 }, slit_length = 0.1, sector = { angle = 0 } })
  refused("1D grid", { qx = { 0.1 }, qy = { 0 }, sector = { angle = 0 } })
end
