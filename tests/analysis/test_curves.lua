-- Model-free analysis of curves whose truth is in closed form. coverage.lua has the honesty of the sigmas.
local core = require "halo.core"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

TestAnalysis = {}

local R = 50
local RG, VOLUME = R * math.sqrt(0.6), oracle.ball_volume(R)

---With seeded noise of 0.5 %, and a floor.
local function measured(grid, I)
  local dI = {}
  I = type(I) == "function" and oracle.map(grid.q:totable(), I) or I:totable()
  math.randomseed(7)
  for k, value in ipairs(I) do
    dI[k] = 0.005 * value + 1e-7 * I[1]
    I[k] = value + dI[k] * math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
  end
  return halo.data { q = grid.q, dq = grid.dq, slit_length = grid.slit_length, I = I, dI = dI }
end

local function spheres(widths, model, pars)
  local grid = halo.grid.linear(0.005, 0.3, 200, widths)
  pars = pars or {}
  pars.radius, pars.sld, pars.sld_solvent, pars.background = R, 1, 0, 0
  return measured(grid, halo.model(model or "sphere"):eval(grid, pars))
end

local function holds(found, name, truth, tolerance)
  support.near(found[name], truth, tolerance, 0, name)
  support.near(found[name], truth, 0, 4 * found.sigma[name], name .. " in sigmas")
end

function TestAnalysis.test_a_sphere_under_each_resolution()
  for _, widths in ipairs { {}, { dq = 0.004 }, { slit_length = 0.1 } } do
    local data = spheres(widths)
    local guinier, pair = halo.guinier(data), halo.pair_distribution(data)
    holds(guinier, "rg", RG, 0.015)
    holds(guinier, "I0", 1e-4 * VOLUME, 0.01)
    holds(pair, "rg", RG, 0.004)
    support.near(pair.dmax, 2 * R, 0.05)
    local want = oracle.map(pair.r:totable(), function(r)
      local x = math.min(r / (2 * R), 1)
      return 1e-4 * r ^ 2 * (1 - 1.5 * x + 0.5 * x ^ 3)
    end)
    support.near(pair.p, want, 0, 0.015 * math.max(table.unpack(want)))
    lu.assertEquals({ guinier.warnings, pair.warnings }, { {}, {} })
  end
end

function TestAnalysis.test_the_order_of_the_rows_is_no_matter()
  local data, reversed = spheres(), { q = {}, I = {}, dI = {} }
  for name, list in pairs(reversed) do
    for k = 1, #data do list[k] = data[name][#data + 1 - k] end
  end
  lu.assertEquals(halo.guinier(halo.data(reversed)).rg, halo.guinier(data).rg)
end

function TestAnalysis.test_guiniers_law_itself()
  local grid = halo.grid.linear(0.004, 0.2, 150)
  for s, form in ipairs { "globule", "rod", "sheet" } do
    local data = measured(grid, function(q) return 3 * math.exp(-(20 * q) ^ 2 / (4 - s)) / q ^ (s - 1) end)
    holds(halo.guinier(data, { form = form, curvature = false }), "rg", 20, 0.02)
  end
  local data = measured(grid, function(q) return 3 * math.exp(-(20 * q) ^ 2 / 3) end)
  holds(halo.molecular_weight(data), "correlation_volume", 2 * 20 ^ 2 / 3, 0.01)
  support.near(math.max(table.unpack(halo.kratky(data).y:totable())), 3 / math.exp(1), 0.03)
end

function TestAnalysis.test_aggregates_and_repulsion_are_told()
  local clumped = halo.guinier(measured(halo.grid.linear(0.005, 0.3, 300), function(q)
    return oracle.ball(25 * q) ^ 2 + 2 / (1 + (200 * q) ^ 2) ^ 2
  end))
  support.contains(clumped.warnings[1], "aggregat")
  support.near(clumped.rg, 25 * math.sqrt(0.6), 0.05)
  local crowded = spheres({}, "sphere@hardsphere", { volfraction = 0.06 })
  support.contains(table.concat(halo.guinier(crowded).warnings), "repuls")
  support.contains(table.concat(halo.pair_distribution(crowded).warnings), "repuls")
  support.contains(table.concat(halo.pair_distribution(spheres(), { dmax = 70 }).warnings), "Dmax is held too small")
end

function TestAnalysis.test_a_porous_solid()
  local a, phi, contrast = 100, 0.2, 3
  local Q = 2e-4 * math.pi ^ 2 * contrast ^ 2 * phi * (1 - phi)
  for _, widths in ipairs { {}, { dq = 3e-4 }, { slit_length = 0.1 } } do
    local grid = halo.grid.log(0.001, 0.4, 200, widths)
    local data = measured(grid, halo.model "dab":eval(grid,
      { cor_length = a, scale = 4 * Q / math.pi, background = 0.1 }))
    local found = halo.invariant(data, { contrast = contrast })
    holds(found, "invariant", Q, 0.01)
    holds(found, "volfraction", phi, 0.015)
    holds(found, "specific_surface", 4 * phi * (1 - phi) / a, 0.05)
    holds(halo.invariant(data, { volfraction = phi }), "contrast", contrast, 0.005)
    support.near(halo.porod(data).power, 4, 0.03)
  end
end

function TestAnalysis.test_the_correlation_of_a_damped_wave()
  local k, width = 2 * math.pi / 120, 0.01 -- gamma is exp(-width x) cos(k x)
  local found = halo.correlation_function(measured(halo.grid.linear(0.002, 0.6, 400), function(q)
    return (1 / (width ^ 2 + (q - k) ^ 2) + 1 / (width ^ 2 + (q + k) ^ 2)) / (q ^ 2 + 1e-6)
  end), { background = 0, qmin = 0.01 })
  support.near(found.long_period, (2 * math.pi - math.atan(width / k)) / k, 0.02)
end

function TestAnalysis.test_sizes_of_a_lognormal()
  local data = spheres({ dq = 0.002 }, "sphere", { radius_pd = 0.2, radius_pd_type = "lognormal", scale = 0.02 })
  local spec = { data = data, fixed = { sld = 1, sld_solvent = 0 } }
  local found = halo.size_distribution(spec)
  holds(found, "volfraction", 0.02, 0.01)
  holds(found, "volume_mean", R * math.exp(3.5 * 0.2 ^ 2), 0.01)
  lu.assertEquals(found.warnings, {})
  spec.max = 55
  support.contains(table.concat(halo.size_distribution(spec).warnings), "size range")
  spec.model = "sphere@hardsphere"
  support.raises("structure factor", function() halo.size_distribution(spec) end)
end

function TestAnalysis.test_what_is_lacking_is_named()
  local data, pixels = spheres(), halo.grid.square(0.1, 6)
  for _, name in ipairs { "guinier", "kratky", "molecular_weight", "porod", "invariant", "pair_distribution" } do
    support.raises("dI", function() halo[name](halo.data { q = data.q, I = data.I }) end)
    support.raises("at least 10", function() halo[name](data, { qmax = 0.01 }) end)
    support.raises("2D", function() halo[name](halo.data { qx = pixels.qx, qy = pixels.qy, I = pixels.qx, dI = 1 }) end)
    support.raises("SESANS", function() halo[name](halo.data { xi = data.q, I = data.I, dI = 1 }) end)
  end
  local grid = halo.grid.log(0.005, 0.3, 100)
  for _, curve in ipairs { function(q) return q ^ -2.2 end, function() return 1 end, function(q) return q end } do
    support.raises("no Guinier region", function() halo.guinier(measured(grid, curve)) end)
  end
  support.raises("no finite invariant", function() halo.invariant(measured(grid, function(q) return q ^ -2 end)) end)
  support.raises("no power law", function() halo.porod(data) end)
end

function TestAnalysis.test_each_result_prints_plots_and_saves()
  local data = spheres({}, "sphere", { radius_pd = 0.2 })
  for k, found in ipairs {
    halo.sld("D2O", { density = 1.1 }), halo.guinier(data), halo.kratky(data), halo.molecular_weight(data),
    halo.porod(data, { power = 4 }), halo.invariant(data), halo.correlation_function(data),
    halo.pair_distribution(data),
    halo.size_distribution { data = data },
  } do
    local json, csv = support.path(k .. ".json"), support.path(k .. ".csv")
    for _, path in ipairs { json, json, csv, csv } do found:save(path) end
    local saved = core.parse_json(support.read(json), json)
    lu.assertEquals({ saved.format, saved.version, saved.sigma }, { "halo analysis", 1, found:totable().sigma })
    support.contains(support.read(csv), saved.analysis)
    support.contains(tostring(found), found.sigma.rg and "±" or "\n")
    halo.plot(found, { file = support.path(k .. ".svg") })
  end
  support.raises("is not an analysis", function() halo.guinier(data):save(support.write("notes.txt", "mine")) end)
end

function TestAnalysis.test_the_commands()
  local function run(...)
    local status, output, errors = support.halo { ... }
    lu.assertEquals(status, 0, errors)
    return output
  end
  local function json(...) return core.parse_json(run(...), "the output") end
  local a, b, table_file = support.path "a.dat", support.path "b.dat", support.path "table.csv"
  spheres():save(a)
  spheres({}, "sphere", { radius_pd = 0.1 }):save(b)
  support.near(json("sld", "D2O", "--density", "1.104", "--json").neutron, 6.355, 1e-3)
  support.near(json("pr", a, "--json", "--save", support.path "pr.txt").rg, RG, 0.004)
  support.near(json("sizes", b, "sphere", "sld=1", "sld_solvent=0", "--json").volfraction, 1, 0.01)
  support.near(json("info", a, "--json", "--plot", support.path "page.png").guinier.rg, RG, 0.015)
  support.contains(run("info", a, "--plot", "-"), { "200 points", "Guinier's law", "Kratky's plot", "No porod" })
  lu.assertEquals(run("pr", a, b, "--table", table_file), support.read(table_file))
  local status, output = support.halo { "info", a, support.path "absent.dat", "--json" }
  local rows = core.parse_json(output, "the output").rows
  support.near(rows[1].best.rg_pr, RG, 0.004)
  lu.assertEquals({ status, rows[2].error ~= nil }, { 1, true })
end
