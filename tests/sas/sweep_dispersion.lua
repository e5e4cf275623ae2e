-- Every model with sizes, with plausible parameters and widths that have no number of points, against a dense sum.
-- From the root: build/halo tests/sas/sweep_dispersion.lua [--seed N] [--draws N] [--only KIND,...] [MODEL...]
package.path = "tests/?.lua;tests/support/?.lua;" .. package.path

local dispersed = require "dispersed"
local halo = require "halo"
local oracle = require "oracle"
local plausible = require "plausible"

local parser = require "argparse" ("sweep_dispersion")
parser:argument("models", "by default every model"):args "*"
parser:option("--seed", "", "1", tonumber)
parser:option("--draws", "for each model", "1", tonumber)
parser:option("--only", "some of the kinds", "size,sizes,pattern,jitter,magnetic,radius,local,pinhole,slit,pixel")
parser:option("--phase", "the most that q times the largest length may be", "60", tonumber)
parser:option("--seconds", "after which a dense sum is given up", "20", tonumber)
parser:flag("--times", "print how long each curve took, and its error")
local options = parser:parse(arg)

warn "@off"

local function spread(low, high) return low * (high / low) ^ math.random() end
local function pick(list) return list[1] and table.remove(list, math.random(#list)) end

local function worst(got, want)
  local most = 0
  for i = 1, #want do most = math.max(most, math.abs(got[i] - want[i]) / (math.abs(want[i]) + 1e-200)) end
  return most
end

-- Where the physics stops being valid, or takes another formula, as one size moves.
local function capped(outer) return function(p) return { radius = { p[outer] }, [outer] = { p.radius } } end end
local function chain(p)
  return { length = { 4 * p.kuhn_length, 10 * p.kuhn_length }, kuhn_length = { p.length / 4, p.length / 10 } }
end
local CUTS = {
  capped_cylinder = capped "radius_cap", barbell = capped "radius_bell",
  flexible_cylinder = chain, flexible_cylinder_elliptical = chain,
  pearl_necklace = function(p) return { radius = { p.thick_string }, thick_string = { p.radius } } end,
  torus_elliptical_shell = function(p)
    return { radius = { p.radius_core + p.thickness }, radius_core = { p.radius - p.thickness },
      thickness = { p.radius - p.radius_core } }
  end,
}

local function in_use(parameter, pars)
  local entry, count = parameter.name:match "%D(%d+)$", pars.n or pars.n_shells
  return pars[parameter.name] ~= 0 and not (entry and tonumber(entry) > count)
end

-- Gives widths to some parameters of a kind, and returns those. Only one has cuts, which would move with a second.
local function disperse(case, kind, count)
  local pars, cuts, candidates = case.pars, CUTS[case.form] and CUTS[case.form](case.pars) or {}, {}
  for _, parameter in ipairs(case.model.parameters) do
    candidates[#candidates + 1] = parameter.kind == kind and in_use(parameter, pars) and parameter or nil
  end
  for _ = 1, count do
    local parameter = pick(candidates)
    if parameter and not (cuts[parameter.name] and case.has_cuts) then
      local name, type = parameter.name, dispersed.types[math.max(math.random(-1, 6), 1)]
      if type:find "[lz]$" and (kind == "orientation" or pars[name] < 0) then type = "gaussian" end
      pars[name .. "_pd"] = kind == "orientation" and spread(0.5, 40)
        or spread(0.01, type == "boltzmann" and 0.2 or 0.4)
      pars[name .. "_pd_type"], pars[name .. "_pd_nsigma"] = type, math.random(6) == 1 and spread(1, 5) or nil
      if name == "d_spacing" and not type:find "[lz]$" then -- I is infinite at 0, and so is an integral that reaches it
        pars.d_spacing_pd = pars.d_spacing_pd / (type == "boltzmann" and 6 or 3)
      end
      local steps_at = name == "n_sides" and 0 or (parameter.whole or name == "n_shells") and 0.5 or nil
      case.axes[#case.axes + 1] = { parameter, cuts[name] or name == "theta" and { -270, -90, 90, 270 }, steps_at }
      case.has_cuts = case.has_cuts or cuts[name]
    end
  end
end

local function points(case, planar)
  local largest, fields = 10, planar and { qx = {}, qy = {} } or { q = {} }
  for _, parameter in ipairs(case.model.parameters) do
    if parameter.units == "Ang" and case.pars[parameter.name] and in_use(parameter, case.pars) then
      largest = math.max(largest, case.pars[parameter.name])
    end
  end
  for i = 1, 4 do
    local q, angle = math.min(options.phase / largest, 0.5) * spread(0.3, 1) / 3 ^ (4 - i), 7 * math.random()
    if planar then fields.qx[i], fields.qy[i] = q * math.cos(angle), q * math.sin(angle) else fields.q[i] = q end
  end
  return fields
end

local function sizes_on(count, planar, widths)
  return function(case)
    disperse(case, "volume", count)
    local fields = points(case, planar)
    return oracle.merged(fields, widths and widths(fields.q or halo.grid(fields).qx:abs():totable()) or {})
  end
end

local function with_structure(mode)
  return function(case)
    case.model = halo.model(case.form .. "@hardsphere")
    for _, parameter in ipairs(case.model.parameters) do
      if parameter.name == "radius_effective_mode" then
        case.pars.radius_effective_mode = math.random(parameter.limits[2])
      elseif parameter.name == "structure_factor_mode" then
        case.pars.structure_factor_mode = mode or math.random(0, 1)
      end
    end
    case.pars.volfraction = spread(0.002, 0.02)
      * (case.form:find "vesicle" and 0.1 or case.form:find "hollow" and 1 or 20)
    return case.pars.radius_effective_mode and sizes_on(mode and 1 or math.random(2))(case)
  end
end

local function tenth(q) return { dq = oracle.map(q, function(x) return x * spread(0.03, 0.15) end) } end

-- Each disperses some parameters, and gives the fields of a grid.
local KINDS = {
  size = sizes_on(1), sizes = sizes_on(2), pattern = sizes_on(2, true),
  pinhole = sizes_on(1, false, tenth), pixel = sizes_on(1, true, tenth),
  slit = sizes_on(1, false, function(q) return { slit_length = q[4] } end),
  radius = with_structure(), ["local"] = with_structure(2),
  jitter = function(case)
    disperse(case, "orientation", math.random(2))
    return points(case, true)
  end,
  magnetic = function(case)
    for _, parameter in ipairs(case.model.parameters) do
      if parameter.name:find "_M0$" then case.pars[parameter.name], case.pars.up_frac_f = spread(0.1, 3), 0.3 end
    end
    return case.pars.up_frac_f and sizes_on(1, true)(case)
  end,
}

-- Takes more points until two sums agree, or gives nil.
local function dense_sum(case, grid)
  local fine <close>, start, before = halo.model(case.model.name, { tolerance = 1e-8 }), halo.clock(), nil
  for round = 0, 24 do
    local pars = case.pars
    for _, axis in ipairs(case.axes) do pars = dispersed.as_array(axis[1], pars, 2 * 1.7 ^ round, axis[2], axis[3]) end
    local ok, now = pcall(fine.eval, fine, grid, pars,
      { progress = function() return halo.clock() - start < options.seconds end })
    if not ok then return nil, now end
    now = now:totable()
    if before and worst(before, now) < 5e-8 then return now end
    before = now
  end
end

-- A point alone has the least nodes that it can be given, as it is the highest of its band.
local function check(case, fields)
  local grid = halo.grid(fields)
  case.model:eval(grid, case.pars, { progress = function() end }):totable() -- it is compiled now
  local start = halo.clock()
  local got = case.model:eval(grid, case.pars):totable()
  local took, want, why = halo.clock() - start, dense_sum(case, grid)
  if not want then return nil, why end
  local off = worst(got, want)
  for i = 1, #want do
    local point = {}
    for name, value in pairs(fields) do point[name] = type(value) == "table" and { value[i] } or value end
    off = math.max(off, worst(case.model:eval(halo.grid(point), case.pars):totable(), { want[i] }))
  end
  if options.times then print(("%s %s: %.3f s, off by %.1e"):format(case.form, case.kind, took, off)) end
  local lattice = case.form:find "c_paracrystal" and (case.kind == "jitter" or case.kind == "pixel")
  if off ~= off or off > (lattice and 1e-4 or 1e-6) then error(("I is off by %.2g"):format(off), 0) end
  return true
end

local passed, failed, skipped = 0, 0, 0
for _, name in ipairs(options.models[1] and options.models or halo.models()) do
  for draw = 1, options.draws do
    for kind in options.only:gmatch "[^,]+" do
      local seed = options.seed * 1000 + draw -- a case is the same whichever others are run
      for _, byte in ipairs { (name .. kind):byte(1, -1) } do seed = seed * 31 + byte end
      math.randomseed(seed)
      local case = { form = name, kind = kind, model = halo.model(name), axes = {},
        pars = oracle.merged(plausible.parameters(name), { background = 0 }) }
      local has_sizes = false
      for _, parameter in ipairs(case.model.parameters) do has_sizes = has_sizes or parameter.kind == "volume" end
      local fields = has_sizes and KINDS[kind](case)
      if fields and case.axes[1] then
        local ok, result, why = pcall(check, case, fields)
        if not (ok and result) then
          local grid = {}
          for field, value in pairs(fields) do
            grid[#grid + 1] = ("%s = {%s}"):format(field, type(value) == "table" and table.concat(value, ", ") or value)
          end
          print(("%s %s, %s, draw %d: %s\n  %s\n  %s"):format(ok and "no dense sum for" or "FAIL", name, kind, draw,
            ok and why or result, plausible.show(case.pars), table.concat(grid, ", ")))
        end
        passed, failed = passed + (ok and result and 1 or 0), failed + (ok and 0 or 1)
        skipped = skipped + (ok and not result and 1 or 0)
        io.stdout:flush()
      end
    end
  end
end
print(("%d passed, %d failed, %d skipped"):format(passed, failed, skipped))
os.exit(failed == 0 and passed > 0, true)
