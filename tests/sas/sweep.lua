-- Every model, with plausible parameters and a real instrument's resolution, against a dense sum over its bare curve.
-- From the repository root: build/halo tests/sas/sweep.lua [--seed N] [--draws N] [--only KIND,...] [EXPRESSION...]
package.path = "tests/?.lua;tests/support/?.lua;" .. package.path

local halo = require "halo"
local oracle = require "oracle"
local plausible = require "plausible"
local smeared = require "smeared"

local parser = require "argparse" ("sweep")
parser:argument("models", "by default every model, each structure factor under a sphere, and some mixtures"):args "*"
parser:option("--seed", "", "1", tonumber)
parser:option("--draws", "for each model", "1", tonumber)
parser:option("--only", "some of the kinds", "pinhole,slit,pixel,f32")
parser:option("--widths", "how many sizes are dispersed, in every second draw", "1", tonumber)
parser:flag("--times", "print how long each curve took")
local options = parser:parse(arg)

warn "@off"

local CONVERGED = 2e-6 -- the tolerance, for the curve and again for the bare curve of the dense sum
local LATTICE = 1e-4
local SINGLE = 1e-4

local function spread(low, high) return low * (high / low) ^ math.random() end

-- Each gives the fields of a grid.
local instruments = {}

---A SANS instrument or, one time in four, a SAXS one.
function instruments.pinhole()
  local sharp = math.random(4) == 1
  local share, floor = sharp and spread(1e-3, 1e-2) or spread(0.03, 0.12), sharp and 1e-4 or spread(3e-4, 1.5e-3)
  local q = halo.grid.log(spread(0.001, 0.005), spread(0.2, 0.5), 80).q:totable()
  return { q = q, dq = oracle.map(q, function(x) return math.sqrt((share * x) ^ 2 + floor ^ 2) end) }
end

---A Bonse-Hart instrument, or a Kratky camera.
function instruments.slit()
  if math.random(2) == 1 then return { q = halo.grid.log(3e-5, 5e-3, 40).q:totable(), slit_length = 0.117 } end
  return { q = halo.grid.log(0.005, 0.3, 40).q:totable(), slit_length = spread(0.02, 0.15),
    slit_width = math.random(2) == 1 and spread(3e-4, 2e-3) or 0 }
end

---Some of a detector's pixels, from just beyond those that see the beam.
function instruments.pixel()
  local share, floor, fields = spread(0.03, 0.1), spread(5e-4, 2e-3), { qx = {}, qy = {}, dq = {}, dq_perp = {} }
  for i, q in ipairs(halo.grid.log(3.5 * floor, spread(0.05, 0.3), 60).q:totable()) do
    local angle = 2 * math.pi * math.random()
    fields.qx[i], fields.qy[i] = q * math.cos(angle), q * math.sin(angle)
    fields.dq[i], fields.dq_perp[i] = math.sqrt((share * q) ^ 2 + floor ^ 2), floor
  end
  return fields
end

local function point_of(fields, i)
  local point = {}
  for name, value in pairs(fields) do point[name] = type(value) == "table" and value[i] or value end
  return point
end

---A lattice's ridges narrow as q^2, so toward the beam no even sum can follow them.
local function first_broad_pixel(fields, pars)
  for i, dq in ipairs(fields.dq) do
    local q = math.sqrt(fields.qx[i] ^ 2 + fields.qy[i] ^ 2) - 3 * dq
    if (pars.d_factor * q) ^ 2 * pars.dnn / 2 > dq / 40 then return i end
  end
  return #fields.dq
end

---Compares the point that resolution raises most, the one that it lowers most, and one more.
local function check_resolution(name, pars, kind)
  local model <close>, fields = halo.model(name), instruments[kind]()
  local bare = model:eval(halo.grid { q = fields.q, qx = fields.qx, qy = fields.qy }, pars):totable()
  local start = halo.clock()
  local got = model:eval(halo.grid(fields), pars):totable()
  if options.times then print(("%s %s: %.3f s"):format(name, kind, halo.clock() - start)) end
  local is_lattice = kind == "pixel" and pars.d_factor
  local function gain(i) return (got[i] + 1e-12) / (bare[i] + 1e-12) end
  local first = is_lattice and first_broad_pixel(fields, pars) or 1
  local raised, lowered = first, first
  for i = first, #got do
    if gain(i) > gain(raised) then raised = i end
    if gain(i) < gain(lowered) then lowered = i end
  end
  local allowed = is_lattice and LATTICE or CONVERGED
  for _, i in ipairs { raised, lowered, math.random(first, #got) } do
    local point = point_of(fields, i)
    local want = smeared.dense(model, pars, point, allowed / 4)
    if math.abs(got[i] - want) > allowed * math.abs(want) + 1e-280 or got[i] ~= got[i] then -- then it underflows
      error(("I is %.10g, not %.10g, at %s"):format(got[i], want, plausible.show(point)), 0)
    end
  end
end

---A minimum is judged by the curve within a tenth of its q, and a particle that is matched out by all that follows.
local function check_single(name, pars)
  local made, single = pcall(halo.model, name, { precision = "f32" })
  if not made then return assert(single:find "f64", single) end
  local model <close>, grid = halo.model(name), halo.grid.log(0.001, 0.3, 1200)
  for key, value in pairs(pars) do -- a small contrast would show the rounding of the SLDs themselves
    if key:find "sld" then pars[key] = string.unpack("f", string.pack("f", value)) end
  end
  local want, got = model:eval(grid, pars):totable(), single:eval(grid, pars):totable()
  local worst, where = 0, 1
  for i = 1, #want do
    local nearby = 1e-30 -- f32 underflows soon after
    for k = math.max(i - 20, 1), pars.sld_core and #want or math.min(i + 20, #want) do
      nearby = math.max(nearby, math.abs(want[k]))
    end
    local departure = math.abs(got[i] - want[i]) / nearby
    if departure > worst then worst, where = departure, i end
  end
  if options.times then print(("%s f32: %.2g at %.3g"):format(name, worst, grid.q[where])) end
  if worst > SINGLE then error(("f32 is off by %.2g at q = %.4g"):format(worst, grid.q[where]), 0) end
end

local names = options.models
if not names[1] then
  names = halo.models()
  for _, more in ipairs { "sphere@hardsphere", "sphere@hayter_msa", "sphere@squarewell", "sphere@stickyhardsphere",
    "sphere@two_yukawa", "cylinder@hardsphere", "cylinder+gaussian_peak", "sphere*two_power_law",
    "power_law+peak_lorentz+gaussian_peak" } do
    names[#names + 1] = more
  end
end

local passed, failed = 0, 0
for _, name in ipairs(names) do
  for draw = 1, options.draws do
    for kind in options.only:gmatch "[^,]+" do
      local seed = options.seed * 1000 + draw -- a case is the same whichever others are run
      for _, byte in ipairs { (name .. kind):byte(1, -1) } do seed = seed * 31 + byte end
      math.randomseed(seed)
      local pars = oracle.merged(plausible.parameters(name), { background = 0 })
      if draw % 2 == 0 then plausible.widen(name, pars, options.widths) end
      local ok, why = pcall(kind == "f32" and check_single or check_resolution, name, pars, kind)
      if not ok then print(("FAIL %s, %s, draw %d: %s\n  %s"):format(name, kind, draw, why, plausible.show(pars))) end
      passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
      io.stdout:flush()
    end
  end
end
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0, true)
