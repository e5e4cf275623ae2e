-- SasView's saved parameters, pages and projects. The samples are seeds of the fuzzer too.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local JSON, XML = "tests/fuzz/seeds/saved/sasview_project.json", "tests/fuzz/seeds/saved/sasview_project.svs"

local function open(...)
  return (halo.load_fit(support.write("saved.txt", "sasview_parameter_values\n" .. table.concat({ ... }, "\n"))))
end

local function changed(path, from, to)
  local file <close> = assert(io.open(path))
  return support.write("changed", (file:read "a":gsub(from, to)))
end

TestProjects = {}

function TestProjects.test_a_simultaneous_fit_gives_its_parts()
  for _, path in ipairs { JSON, XML } do
    local spec = halo.load_fit(path)
    local first, second = table.unpack(spec.parts)
    lu.assertEquals({ first.name, first.model.name, second.name, second.model.name },
      { "M1", "sphere", "M2", "sphere@hardsphere" })
    lu.assertEquals({ first.free, first.qmax }, { { radius = { start = 47, min = 10, max = 90 } }, 0.07 })
    lu.assertEquals({ first.fixed.radius_pd, first.fixed.radius_pd_n, first.fixed.radius_pd_type },
      { 0.12, 80, "lognormal" })
    lu.assertEquals({ second.tied, second.free }, { { radius = "2*M1.radius^1" }, {} })
    lu.assertEquals({ first.resolution, first.errors, second.resolution, second.errors },
      { [3] = { dq_over_q = 0.05 }, [4] = { counting = 1 } })
    support.near({ first.data.dq, second.data.q }, { { 0.001, 0.001, 0.002, 0.002 }, { 0.01, 0.03, 0.05 } }, 1e-15)
    local fit = halo.fit(spec)
    support.near(fit.parts[2].pars.radius, 2 * fit.parts[1].best.radius, 1e-15)
    support.near(fit.parts[2].data.dI, { 4, 3, 2 }, 1e-15)
  end
end

function TestProjects.test_one_page_is_chosen_by_number_or_name()
  for _, path in ipairs { JSON, XML } do
    for _, spec in ipairs { (halo.load_fit(path .. "#2")), (halo.load_fit(path, { page = "M2" })) } do
      lu.assertEquals({ spec.model.name, spec.fixed.radius, #spec.data, spec.tied }, { "sphere@hardsphere", 94, 3 })
    end
    lu.assertEquals({ #halo.load(path), #halo.load(path, { page = 2 }), #halo.load_all(path) }, { 4, 3, 2 })
    lu.assertEquals(select(2, halo.load_model(path .. "#1")).radius, 47)
    support.raises({ "page is 3", "1 to 2" }, function() halo.load_fit(path, { page = 3 }) end)
  end
end

function TestProjects.test_the_command_fits_a_page_and_its_fit_opens_again()
  local saved = support.path "page.json"
  local _, output = support.halo { "fit", "--from", JSON .. "#1", "--save", saved }
  support.contains(output, "radius")
  lu.assertEquals(halo.load_fit(saved).data.I:totable(), { 9, 7, 3, 0.5 })
end

function TestProjects.test_the_number_of_a_smearing_depends_on_the_data()
  local function resolution(index)
    return halo.load_fit(changed(JSON, '"smearing": %["1"%]', '"smearing": ["' .. index .. '"]')).parts
  end
  lu.assertEquals({ resolution(0)[1].resolution, resolution(2)[1].resolution, resolution(2)[2].resolution },
    { false, { dq_over_q = 0.07 }, { slit_length = 5, slit_width = 0.01 } })
end

TestSavedParameters = {}

function TestSavedParameters.test_the_structure_factor_is_told_by_a_heading_or_by_its_parameters()
  local radius, fraction = "radius,True,64,None,0.0,inf,()", "volfraction,False,0.31,None,0.0,0.74,()"
  for name, spec in pairs {
    ["sphere@squarewell"] = open("model_name,sphere", radius, "squarewell,None,NaN,None,,,()", fraction),
    ["sphere@hardsphere"] = open("model_name,sphere", radius, fraction),
    ["sphere@hayter_msa"] = open("model_name,sphere", radius, fraction, "charge,True,19,None,0,200,()"),
    vesicle = open("model_name,vesicle", radius, fraction),
  } do
    lu.assertEquals({ spec.model.name, spec.free.radius.start, spec.fixed.volfraction }, { name, 64, 0.31 })
  end
end

function TestSavedParameters.test_earlier_names_and_a_constraint_are_carried_over()
  local spec = open("model_name,broad_peak", "tab_name,M3", "lorentz_length,False,70,None,-inf,inf,()",
    "lorentz_scale,True,4.5,None,-inf,inf,('scale', 'lorentz_scale', 'M3.scale', True, 'max(M3.scale, 2)')")
  lu.assertEquals({ spec.fixed.correlation_length, spec.tied, spec.free }, { 70, { peak_scale = "max(scale,2)" }, {} })
  support.raises("version 4", function() open "radius,True,64,0,inf" end)
end
