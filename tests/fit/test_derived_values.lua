-- Derived values, in a fit, its posterior, its file and a series; and a series' metadata.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local q = halo.grid.log(0.005, 0.2, 40).q:totable()

local function spheres(radius, meta)
  local I = oracle.map(q, function(x) return 0.25 * oracle.sphere(x, radius) + 0.05 end)
  return halo.data { q = q, I = I, dI = oracle.map(I, function(y) return 0.05 * y end), meta = meta }
end

local SPEC = {
  data = spheres(40), model = "sphere", free = { radius = 41, scale = 0.01, background = 0.05 },
  tied = { sld = "1 + 0 * radius" },
  derived = { diameter = "2 * radius", product = function(p) return p.diameter * p.scale end },
}

TestDerived = {}

function TestDerived.test_sigmas_are_propagated_with_the_correlations()
  local fit = halo.fit(SPEC)
  local r, s, c = fit.best.radius, fit.best.scale, fit.covariance
  support.near({ fit.derived.diameter, fit.sigma.diameter }, { 80, 2 * fit.sigma.radius }, 1e-6, 0)
  support.near(fit.sigma.product,
    2 * math.sqrt(s * s * c.radius.radius + 2 * r * s * c.radius.scale + r * r * c.scale.scale), 1e-6, 0)
  lu.assertNil(fit.pars.diameter)
  support.contains(tostring(fit), "derived")
end

function TestDerived.test_they_are_in_the_posterior_and_its_file()
  local posterior = halo.fit(SPEC):sample { seed = 1, steps = 20, walkers = 8 }
  lu.assertEquals(posterior.derived, { "sld", "diameter", "product" })
  support.near(posterior:column "diameter", oracle.map(posterior:column "radius":totable(),
    function(r) return 2 * r end), 1e-15, 0)
  support.near(posterior.interval68.diameter[1], 2 * posterior.interval68.radius[1], 1e-15, 0)
  posterior:save(support.path "draws.csv")
  support.contains(support.read(support.path "draws.csv"), "scale,background,radius,sld,diameter,product,chi2\n")
end

function TestDerived.test_a_saved_fit_keeps_values_and_formulas()
  halo.fit(SPEC):save(support.path "derived.json")
  warn "@off"
  local spec, file = halo.load_fit(support.path "derived.json")
  warn "@on"
  support.near(file.parts[1].derived.product.value, 0.8, 1e-6, 0)
  lu.assertEquals(spec.derived, { diameter = "2 * radius" })
end

function TestDerived.test_parts_that_agree_share_a_name()
  local fit = halo.fit {
    model = "sphere", free = { scale = 0.01, background = 0.05 },
    derived = { d = "2 * radius", percent = "100 * scale", ratio = "b.radius / a.radius" },
    parts = { { name = "a", data = spheres(40), free = { radius = 41 } },
      { name = "b", data = spheres(60), free = { radius = 59 } } },
  }
  support.near({ fit.derived["a.d"], fit.derived["b.d"], fit.derived.percent, fit.derived.ratio }, { 80, 120, 1, 1.5 },
    1e-6, 0)
end

function TestDerived.test_a_mistake_is_refused_before_the_fit()
  for words, derived in pairs {
    ['"radius"'] = { d = "2 * radios" }, ["a value of the fit"] = { radius = "1" },
    ["depends on itself"] = { a = "b", b = "a" },
    ["expected arithmetic"] = { d = "os.exit()" },
  } do
    support.raises(words, function() halo.fit(oracle.merged(SPEC, { derived = derived })) end)
  end
end

function TestDerived.test_a_series_has_them_and_all_metadata()
  local series = halo.fit_all(oracle.merged(SPEC, {
    data = { spheres(40, { shear = 5, n = "x" }), spheres(42, { shear = 7 }) },
    meta = { pH = { 6.5, 7 }, twice = function(data) return 2 * data.meta.shear end },
  }))
  support.near(series.rows[2].best.diameter, 84, 1e-6, 0)
  series:save(support.path "meta.csv")
  local table = support.read(support.path "meta.csv")
  support.contains(table, { "diameter,diameter_sigma", ",error,n_meta,pH,shear,twice\n", ',"x",6.5,5,10\n',
    ",7,7,14\n" })
  support.raises("a list of 2 values", function()
    halo.fit_all(oracle.merged(SPEC, { data = { SPEC.data, SPEC.data }, meta = { pH = { 1 } } }))
  end)
end

function TestDerived.test_the_shell_gives_metadata_in_the_order_typed_and_draws_a_trend()
  local a, b, picture = support.path "a.dat", support.path "b.dat", support.path "trend.gp"
  spheres(40):save(a)
  spheres(60):save(b)
  local status, _, errors = support.halo {
    "fit", b, a, "sphere", "radius_pd=0", "--derive", "d=2*radius", "--meta", "salt=9,3", "--trend", "d:salt",
    "--plot", picture,
  }
  lu.assertEquals(status, 0, errors)
  local x1, y1, x2, y2 = support.read(picture):match "<< END\n(%S+) (%S+) %S+\n(%S+) (%S+)"
  support.near(oracle.map({ x1, y1, x2, y2 }, function(cell) return tonumber(cell) end), { 3, 80, 9, 120 }, 1e-5, 0)
end
