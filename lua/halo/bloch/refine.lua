-- halo.bloch.refine: turns its options into problems for the search in C, one for each starting thickness.
local check = require "halo.util.check"
local core = require "halo.core"
local geometry_of = require "halo.bloch.geometry"
local lists = require "halo.bloch.lists"
local results = require "halo.bloch.result"

local VALUES = {
  ug = "table|userdata", t = "number|table|userdata", thickness = "number", scale = "number", offset = "number",
  calibration = "boolean|table", corrections = "boolean|table|userdata",
}
local OPTIONS = {
  pattern = "any", start = "halo.Refinement|table|string", fixed = "table", scan = "table|userdata",
  constraint = "string", ridge = "number", kinematic = "number", amplitudes = "table|userdata", friedel = "number",
  incident = "number", zigmoid = "number", max_steps = "number", progress = "function", t_per_tilt = "boolean",
}
local FIXED = {}
for name, types in pairs(VALUES) do OPTIONS[name], FIXED[name] = types, "boolean|" .. types:gsub("boolean|", "") end
local DEFAULTS = {
  offset = 0, constraint = "hermitian", ridge = 0, kinematic = 0, friedel = 0, incident = 1, max_steps = 1000,
}
local DEFAULT_T, MOST_STARTS, MOST_STEPS = 10, 1000, 1000000000
local BRIGHTEST = 2 -- intensities that sum to more at a tilt are counts, and not shares of the beam

---@param pattern halo.Pattern
---@param what string needs it
---@return number
local function wavelength_of(pattern, what)
  if not pattern.wavelength then check.fail("%s needs the voltage; expected the pattern's kV, or --kV", what) end
  return pattern.wavelength
end

---@param values table
---@param pattern halo.Pattern
---@return table # a copy, with t in place of thickness
local function with_t(values, pattern)
  local copy = check.copy(values)
  if not values.thickness then return copy end
  if values.t then check.fail "both t and thickness are given; expected one of them" end
  local thickness = check.finite(values.thickness, "thickness")
  if thickness < 0 then core.expected(thickness, "thickness", "a number >= 0") end
  copy.t, copy.thickness = math.pi * wavelength_of(pattern, "a thickness in Å") * thickness, nil
  return copy
end

---@param spec halo.RefineOptions
---@return table<string, true> # the names of what is fixed
---@return table # the values that come with them
local function fixed_of(spec)
  local names, values = {}, {}
  for name, value in pairs(check.options(spec.fixed, FIXED, "fixed")) do
    if value then names[name == "thickness" and "t" or name] = true end
    if type(value) ~= "boolean" then values[name] = value end
  end
  return names, with_t(values, spec.pattern)
end

---The defaults, then what an earlier result had, then the caller's word. `fixed` becomes a set of names.
---@param spec halo.RefineOptions
---@return table
local function merge(spec)
  local pattern, fixed, held = spec.pattern, fixed_of(spec)
  local problem, earlier, given = {}, spec.start and results.as_start(spec.start, pattern) or {}, with_t(spec, pattern)
  if given.t and given.scan then check.fail "there is both a start for t and a scan over it; expected one of them" end
  for name in pairs(held) do
    if given[name] ~= nil then check.fail("%s is both fixed and given a start; expected one of them", name) end
  end
  for _, layer in ipairs { DEFAULTS, earlier, given, held } do
    for name, value in pairs(layer) do problem[name] = value end
  end
  problem.fixed = not spec.fixed and earlier.fixed or fixed
  for _, name in ipairs { "ug", "t" } do
    if problem.fixed[name] and not problem[name] then
      problem[name] = pattern[name] or check.fail("%s is fixed, and the pattern has none; expected a value", name)
    end
  end
  local brightness = core.bloch_brightness(pattern)
  problem.scale = problem.scale or pattern.scale or brightness > BRIGHTEST and brightness or 1
  return problem
end

---Puts the calibration and corrections as C takes them, with the geometry that they need.
---@param problem table
---@param pattern halo.Pattern
local function add_tilts(problem, pattern)
  local calibration, corrections = problem.calibration, problem.corrections
  problem.calibration, problem.corrections = nil, nil
  if not calibration and not corrections then return end
  problem.wavelength = wavelength_of(pattern, "refining the tilts")
  local geometry = geometry_of(pattern)
  problem.g, problem.tilts = lists.flat(geometry.g), lists.flat(geometry.tilts)
  if corrections == true then
    problem.corrections = core.host:buffer("f64", 2 * #pattern)
  elseif corrections then
    problem.corrections = lists.flat(lists.rows(corrections, "corrections", 2, #pattern))
  end
  if not calibration then return end
  local types = {}
  for _, name in ipairs(results.CALIBRATION) do types[name] = "number" end
  calibration, problem.calibration = check.options(calibration ~= true and calibration or nil, types, "calibration"), {}
  for i, name in ipairs(results.CALIBRATION) do
    problem.calibration[i] = check.finite(calibration[name] or i <= 2 and 1 or 0, "calibration." .. name)
  end
end

---@param problem table
---@return any[] # the starting values of t
local function starts_of(problem)
  if not problem.scan then return { problem.t or problem.pattern.t or DEFAULT_T } end
  if problem.fixed.t then check.fail "t is fixed, and there is a scan over it; expected one of them" end
  local starts = lists.numbers(problem.scan, "scan", 1, MOST_STARTS)
  for k, t in ipairs(starts) do
    if t <= 0 then core.expected(t, ("scan[%d]"):format(k), "a number > 0") end
  end
  return starts
end

---@param problem table
local function check_problem(problem)
  for _, name in ipairs { "ridge", "kinematic", "friedel" } do
    local weight = problem[name]
    if not (weight >= 0 and weight < math.huge) then core.expected(weight, name, "a finite number >= 0") end
  end
  check.whole(problem.max_steps, "max_steps", 0, MOST_STEPS)
  if problem.zigmoid then check.finite(problem.zigmoid, "zigmoid") end
  if problem.t == 0 and not problem.fixed.t then core.expected(0, "t", "a start above 0") end
  for name in pairs(VALUES) do
    if (problem[name] or name == "ug" or name == "t") and not problem.fixed[name] then return end
  end
  check.fail "everything is fixed; expected something to refine"
end

---@param problem table
---@param t any one, or a list
---@return number
local function mean_of(problem, t)
  return type(t) == "number" and t or lists.mean(lists.numbers(t, "t", #problem.pattern))
end

---@param problem table
---@param t any
---@return halo.Buffer
local function kinematic(problem, t)
  t = mean_of(problem, t)
  if not (t >= 0 and t < math.huge) then core.expected(t, "t", "a finite number >= 0") end
  return core.bloch_kinematic(problem.pattern, t, check.finite(problem.scale, "scale"), problem.incident)
end

---One search. It returns a problem like the first, at the best point.
---@param problem table
---@param t any
---@return halo.bloch.Run
local function search(problem, t)
  local pattern, run = problem.pattern, check.copy(problem)
  run.t, run.ug = t, problem.ug or kinematic(problem, t)
  if problem.t_per_tilt == false then
    run.t = mean_of(problem, t)
  elseif problem.t_per_tilt and type(t) == "number" and not problem.fixed.t then
    run.t = core.host:buffer("f64", #pattern):fill(t)
  end
  local best, outcome, steps, evaluations = core.bloch_refine(pattern, run)
  local listed, thicknesses = type(run.t) ~= "number", best.t:totable()
  for k, value in ipairs(thicknesses) do thicknesses[k] = math.abs(value) end
  run.ug, run.t = best.ug, listed and thicknesses or thicknesses[1]
  run.scale, run.offset = best.scale[1], best.offset[1]
  run.calibration, run.corrections = best.calibration, best.corrections
  run.first_t, run.outcome, run.steps, run.evaluations = t, outcome, steps, evaluations
  local objective, square, _, shift = core.bloch_objective(pattern, run)
  run.objective, run.square, run.shift = objective, square, shift
  return run
end

---@param spec halo.RefineOptions
---@return halo.Refinement
return function(spec)
  if not check.is_table(spec) then core.expected(spec, "the argument of halo.bloch.refine", "a table") end
  for _, name in ipairs { "device", "precision" } do
    if spec[name] then check.fail("a refinement has its pattern's %s; expected it where the pattern is made", name) end
  end
  check.options(spec, OPTIONS)
  local pattern = spec.pattern
  if check.class_of(pattern) ~= "halo.Pattern" then core.expected(pattern, "pattern", "a pattern") end
  local problem = merge(spec)
  add_tilts(problem, pattern)
  check_problem(problem)
  local starts, runs, progress = starts_of(problem), {}, spec.progress
  problem.beams = kinematic(problem, starts[1]) -- one for all starts, so that objectives compare
  problem.amplitudes = problem.amplitudes and lists.numbers(problem.amplitudes, "amplitudes", #problem.beams)
      or problem.beams:totable()
  for k, t in ipairs(starts) do
    problem.progress = progress and function(done, total) return progress((k - 1) * total + done, #starts * total) end
    runs[k] = search(problem, t)
    if runs[k].outcome == "interrupted" then break end
  end
  return results.new(runs)
end
