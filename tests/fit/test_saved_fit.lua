-- Saved fits, formulas, and SasView's parameters.
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local near = support.near

local function spheres_file(name, radius, scale)
  local lines = { "# title: " .. name }
  for k = 1, 50 do
    local I = scale * 25 * oracle.sphere(0.004 * k, radius) + 0.05
    lines[k + 1] = ("%.17g %.17g %.17g"):format(0.004 * k, I * (1 + 0.02 * math.sin(k * k)), 0.02 * I)
  end
  return support.write(name, table.concat(lines, "\n"))
end

local function saved_and_loaded(fit)
  local path = support.path "fit.json"
  fit:save(path)
  return halo.load_fit(path)
end

TestSavedFit = {}

function TestSavedFit.test_a_fit_runs_again_from_its_file()
  local data = halo.load(spheres_file("one.txt", 40, 0.01))
  local fit = halo.fit {
    data = data, model = "sphere", qmax = 0.15, errors = { relative = 0.03 }, resolution = { dq_over_q = 0.01 },
    free = { scale = 1, background = { start = 0, prior = { mean = 0.05, sigma = 0.01 } } },
    variables = { size = { start = 78, min = 10 } }, tied = { radius = "size / 2" }, fixed = { radius_pd = 0.01 },
  }
  local found = fit:totable()
  fit.pars.radius_pd, fit.best.size = 0.5, 99 -- the file is of the fit that was done
  local spec, file = saved_and_loaded(fit)
  lu.assertEquals({ spec.fixed.radius_pd, spec.variables.size.start, file.steps }, { 0.01, found.best.size, fit.steps })
  lu.assertEquals({ file.chi2, file.values[3].sigma, file.covariance[1][3], file.parts[1].data.checksum },
    { fit.chi2, fit.sigma.size, fit.covariance.scale.size, data.checksum })
  lu.assertEquals(file.parts[1].model.parameters.sld_solvent, 6)
  local again = halo.fit(spec)
  lu.assertEquals({ again.names, again.n }, { fit.names, fit.n })
  near({ again.chi2, again.chi2_priors, again.sigma.radius }, { fit.chi2, fit.chi2_priors, fit.sigma.radius }, 1e-4, 0)
  local model, pars = halo.load_model(support.path "fit.json")
  near(model:eval(fit.data, pars), fit.curve:totable(), 1e-12, 0)
end

function TestSavedFit.test_a_global_search_is_one_again()
  local fit = halo.fit {
    data = halo.load(spheres_file("rough.txt", 40, 0.01)), model = "sphere", method = "de", generations = 1,
    free = { radius = { max = 100 } },
  }
  local spec = saved_and_loaded(fit)
  lu.assertEquals({ spec.method, spec.seed }, { "de", fit.seed })
end

function TestSavedFit.test_parts_keep_what_they_share_and_what_they_overrule()
  local fit = halo.fit {
    model = "sphere", free = { radius = 39 }, fixed = { background = 0.05, scale = 0.01 },
    parts = {
      { name = "a.1", data = halo.load(spheres_file("a.txt", 40, 0.02)), free = { scale = 1 }, weight = 2 },
      { data = halo.load(spheres_file("b.txt", 40, 0.01)) },
      { data = halo.load(spheres_file("c.txt", 50, 0.01)), fixed = { radius = 50 }, resolution = false },
    },
  }
  local again = halo.fit((saved_and_loaded(fit)))
  lu.assertEquals({ again.names, again.parts[2].names, again.parts[3].names }, { fit.names, { "radius" }, {} })
  lu.assertIs(again.parts[1].model, again.parts[3].model)
  near(again.chi2, fit.chi2, 1e-6, 0)
end

function TestSavedFit.test_what_a_file_cannot_keep_is_said()
  local data = halo.load(spheres_file("lost.txt", 40, 0.01))
  local fit = halo.fit {
    data = halo.data { q = data.q, I = data.I, dI = data.dI }, model = "sphere", free = { scale = 1, sld = 2 },
    tied = { radius = function() return 40 end },
  }
  local spec, file = saved_and_loaded(fit)
  lu.assertEquals({ spec.data, file.values[1].sigma }, { nil, false })
  spec.data = data
  support.raises("was a Lua function", function() halo.fit(spec) end)
end

function TestSavedFit.test_the_sample_of_version_1_opens()
  local spec, file = halo.load_fit "tests/reference/saved_fit.json"
  lu.assertEquals({ file.version, spec.parts[2].weight, spec.parts[2].tied.scale }, { 1, 2, "ratio * thin.scale" })
  local fit = halo.fit(spec)
  near({ fit.chi2, fit.best.radius, fit.sigma.ratio }, { file.chi2, file.values[1].best, file.values[2].sigma }, 1e-5)
end

-- Both widths ended at 0, from where another fit may move them.
function TestSavedFit.test_free_and_tied_widths_of_version_1_keep_their_points()
  local spec, file = halo.load_fit "tests/reference/saved_fit_widths_1.json"
  lu.assertEquals({ spec.fixed.radius_pd_n, spec.fixed.thickness_pd_n }, { 35, 80 })
  near(halo.fit(spec).chi2, file.chi2, 1e-6, 0)
  local parts = halo.load_fit "tests/reference/saved_fit_parts_1.json".parts
  lu.assertEquals({ parts[1].fixed.radius_pd_n, parts[1].fixed.thickness_pd_n }, { 35 })
  lu.assertEquals({ parts[2].fixed.radius_pd_n, parts[2].fixed.thickness_pd_n }, { 80, 35 })
end

function TestSavedFit.test_the_sample_of_version_2_opens_as_it_stands()
  local spec, file = halo.load_fit "tests/reference/saved_fit_2.json"
  lu.assertEquals({ file.version, spec.fixed.radius_pd_n, spec.fixed.thickness_pd_n }, { 2 })
  near(halo.fit(spec).chi2, file.chi2, 1e-6, 0)
end

function TestSavedFit.test_a_damaged_or_newer_file_is_refused()
  local text = support.read "tests/reference/saved_fit.json"
  local function refused(words, from, to)
    support.raises(words, function() halo.load_fit(support.write("bad.json", (text:gsub(from, to, 1)))) end)
  end
  refused("a newer halo", '"version": 1', '"version": 3')
  refused("values[1].best", '"best": [%d.]+', '"best": "x"')
  refused("damaged", "}%s*$", "")
  refused("neither a saved fit", "^{", "radius\tradius_err")
end

function TestSavedFit.test_a_formula_is_arithmetic_and_nothing_else()
  local data = halo.load(spheres_file("formula.txt", 40, 0.01))
  local function tied(formula)
    return halo.fit { data = data, model = "sphere", free = { scale = 1 }, tied = { radius = formula } }.pars.radius
  end
  near(tied "sqrt(sld_solvent^2 + 8^2) * 4 + sin(pi)", 40, 1e-14, 0)
  near(tied "max(1,40)", 40, 0, 0)
  for _, bad in ipairs {
    "(function() while true do end end)()", "('x'):rep(9)", "os.exit()", "1 +", "4 -- 0", "sld*1,5", "log10(sld)",
  } do
    support.raises("expected arithmetic", function() tied(bad) end)
  end
  support.raises({ "sdl", '"sld"' }, function() tied "sdl" end)
end

local COPIED = "sasview_parameter_values:model_name,sphere:scale,True,0.5,0.01,0.0,inf,():background,False,0.05,None,"
  .. "-inf,inf,():hardsphere,None,,None,,,():radius_effective_mode,None,1,None,,,():sld,False,2,None,-inf,inf,()"
  .. ":radius,True,45,None,10,90,():volfraction,False,0.1,None,0,0.74,():radius.width,True,0.1,None,0,0.4,80,8,schulz"
  .. ":sld_M0,False,3,None,-inf,inf,():polydisperse_params,True:magnetic_params,False:q_range_min,0.01"
  .. ":data_name,C:\\runs\\a.txt:fitpage_model,sphere:fitpage_structure,hardsphere:"

TestSasView = {}

function TestSasView.test_copied_parameters_become_a_fit()
  for _, text in ipairs { COPIED, "\u{feff}" .. COPIED:gsub(":", "\r\n") } do
    local spec = halo.load_fit(support.write("copied.txt", text))
    lu.assertEquals({ spec.model.name, spec.qmin }, { "sphere@hardsphere", 0.01 })
    lu.assertEquals(spec.free, {
      scale = { start = 0.5, min = 0 }, radius = { start = 45, min = 10, max = 90 },
      radius_pd = { start = 0.1, min = 0, max = 0.4 },
    })
    lu.assertEquals(spec.fixed, {
      scale = 0.5, background = 0.05, radius_effective_mode = 1, sld = 2, radius = 45, volfraction = 0.1,
      radius_pd = 0.1, radius_pd_n = 80, radius_pd_nsigma = 8, radius_pd_type = "schulz",
    })
  end
end

function TestSasView.test_the_choice_in_a_drop_down_list_is_read()
  local _, pars = halo.load_model(support.write("beta.txt", COPIED .. "structure_factor_mode,None,1:"))
  lu.assertEquals(pars.structure_factor_mode, 1)
end

function TestSasView.test_widths_that_are_switched_off_are_left_out()
  local _, pars = halo.load_model(support.write("off.txt", (COPIED:gsub("params,True", "params,False"))))
  lu.assertEquals({ pars.radius, pars.radius_pd }, { 45 })
end

function TestSasView.test_a_value_that_the_model_lacks_is_refused()
  local path = support.write("odd.txt", (COPIED:gsub(":sld,", ":sdl,")))
  support.raises({ "odd.txt", "sdl" }, function() halo.load_fit(path) end)
end
