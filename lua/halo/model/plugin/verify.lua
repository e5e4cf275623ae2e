-- halo.check_model: cheap tests that catch a wrong curve.
local blame = require "halo.util.blame"
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local core = require "halo.core"
local grids = require "halo.grid"

---@class halo.ModelCheck
---@field name string the model's
---@field passed boolean no test failed
---@field tests {name: string, outcome: "ok"|"FAILED"|"skipped", detail: string}[]

---@class halo.plugin.Subject
---@field model halo.Model
---@field entry halo.ModelTable
---@field physics string
---@field location? fun(keys: halo.plugin.Keys): string
---@field remake fun(options: halo.ModelOptions): halo.Model

---Gives true, false, or nil for a test that does not apply; and what it found.
---@alias halo.plugin.Test fun(subject: halo.plugin.Subject): boolean?, string

local Q = grids.log(0.001, 0.5, 64)

---@param model halo.Model
---@param grid halo.Grid
---@param pars? halo.Pars
---@return number[] # with no background
local function curve(model, grid, pars)
  local all = { background = 0 } ---@type halo.Pars
  for name, value in pairs(pars or {}) do all[name] = value end
  return model:eval(grid, all):totable()
end

---@param got number
---@param want number
---@param scale? number
---@return number
local function departure(got, want, scale) return got == want and 0 or math.abs((got - want) / (scale or want)) end

---The largest difference of two curves over Q, as a share of the neighbouring values, so that minima do not count.
---@param got number[]
---@param want number[]
---@return number
---@return number q
local function worst_departure(got, want)
  local worst, at = 0, 1
  for k = 1, #want do
    local scale = math.max(math.abs(want[k - 1] or 0), math.abs(want[k]), math.abs(want[k + 1] or 0))
    local off = departure(got[k], want[k], math.max(scale, 1e-30))
    if off > worst then worst, at = off, k end
  end
  return worst, Q.q[at]
end

---Whether the code has a word, or the code of the shapes that it includes.
---@param physics string
---@param word string a pattern
---@return boolean
local function mentions(physics, word)
  local code = physics:gsub("/%*.-%*/", ""):gsub("//[^\n]*", "")
  for file in code:gmatch '#include "halo/(sas/.-)"' do
    if mentions(core.embedded("kernels/" .. file) or "", word) then return true end
  end
  return code:find("%f[%w_]" .. word .. "%f[^%w_]") ~= nil
end

---@type halo.plugin.Test
local function values(subject)
  for k, I in ipairs(curve(subject.model, Q)) do
    if I < 0 then return false, ("I is %.3g at q = %.3g; expected >= 0"):format(I, Q.q[k]) end
  end
  return true, "finite and not negative, for q from 0.001 to 0.5"
end

---@type halo.plugin.Test
local function stated_values(subject)
  local tests, worst = subject.entry.tests or {}, 0
  for k, test in ipairs(tests) do
    local grid = grids(test.q and { q = { test.q } } or { qx = { test.qx }, qy = { test.qy } })
    local location = subject.location and subject.location { "tests", k } or ""
    local I = blame.within(location, curve, subject.model, grid, test.pars)[1]
    if departure(I, test.I) > (test.rtol or 1e-6) then
      return false, ("%stest %d gives %.10g; expected %.10g, with no background"):format(location, k, I, test.I)
    end
    worst = math.max(worst, departure(I, test.I))
  end
  if not tests[1] then return nil, "the table has no tests" end
  return true, ("%d within %.1e"):format(#tests, worst)
end

---A curve that has levelled off must stay there. A closed form that cancels does not.
---@type halo.plugin.Test
local function small_q(subject)
  local level, before = table.unpack(curve(subject.model, grids { q = { 1e-5, 2e-5 } }))
  local levels = departure(level, before) < 0.01
  for _, q in ipairs { 1e-6, 1e-7, levels and 0 or nil } do
    local finite, I = pcall(curve, subject.model, grids { q = { q } })
    if not finite or levels and departure(I[1], level) > 0.02 then
      return false, ("I is %s at q = %g, but %.6g at 1e-5; expected a form that holds as q goes to 0, such as sinc or "
        .. "ball_form"):format(finite and ("%.6g"):format(I[1]) or "not finite", q, level)
    end
  end
  return true, levels and ("I(0) = %.6g"):format(level) or "finite down to q = 1e-7, with no plateau"
end

---The sizes that count at the defaults: not a vector's entries beyond those in use.
---@param subject halo.plugin.Subject
---@return halo.Parameter[]
local function sizes_in_use(subject)
  local by_name, sizes = {}, {}
  for _, p in ipairs(subject.model.parameters) do by_name[p.name] = p end
  for _, row in ipairs(subject.entry.parameters) do
    for k = 1, row.control and by_name[row.control].default or row.length or 1 do
      local p = by_name[row.length and ("%s%d"):format(row[1], k) or row[1]]
      sizes[#sizes + 1] = p and p.kind == "volume" and not p.whole and p or nil
    end
  end
  return sizes
end

---With too small an extent the nodes of orientation, or else of resolution, are too few, so that a few more change the
---curve. Each size is made large in turn.
---@type halo.plugin.Test
local function extent(subject)
  if not mentions(subject.physics, "extent") then return nil, "it has none" end
  local finer <close>, sets, worst = subject.remake { tolerance = 1e-11 }, { {} }, 0
  for _, p in ipairs(sizes_in_use(subject)) do
    if #sets <= 8 then sets[#sets + 1] = { [p.name] = 8 * p.default } end
  end
  local grid = mentions(subject.physics, "q[abc]b?") and Q or grids { q = Q.q, dq = 0.01 }
  for _, pars in ipairs(sets) do
    local valid, usual = pcall(curve, subject.model, grid, pars)
    if valid then
      local name, value = next(pars)
      local off, q = worst_departure(usual, curve(finer, grid, pars))
      if off > 1e-4 then
        return false, ("more nodes change I by %.1e at q = %.3g%s; expected extent to be at least the largest distance "
          .. "within the particle"):format(off, q, name and (" with %s = %g"):format(name, value) or "")
      end
      worst = math.max(worst, off)
    end
  end
  return true, ("more nodes change I by %.1e"):format(worst)
end

---The mean of the 2D pattern over the whole sphere, which assumes no mirror: Fejér's first rule in the angle to the
---c axis, which lies along qx, and even steps round it.
---@param model halo.Model
---@param q number
---@param n integer
---@param has_psi boolean
---@return number
local function mean_of_pattern(model, q, n, has_psi)
  local qx, qy, weights, sets = {}, {}, {}, {}
  for k = 1, n do
    local alpha, sum = math.pi * (k - 0.5) / n, 1
    for j = 1, n // 2 do sum = sum - 2 * math.cos(2 * j * alpha) / (4 * j * j - 1) end
    qx[k], qy[k], weights[k] = q * math.cos(alpha), q * math.sin(alpha), sum / n
  end
  for k = 1, has_psi and n or 1 do
    sets[k] = { background = 0, theta = 90, phi = 0, psi = has_psi and 360 * (k - 0.3) / n or nil }
  end
  local mean = 0
  for _, row in ipairs(model:eval_many(grids { qx = qx, qy = qy }, sets):totable()) do
    for k, I in ipairs(row) do mean = mean + weights[k] * I / #sets end
  end
  return mean
end

---@type halo.plugin.Test
local function average(subject)
  local has, worst, count = {}, 0, 0
  for _, p in ipairs(subject.model.parameters) do has[p.name] = p.kind == "orientation" end
  if not (has.theta and has.phi) then return nil, "it has no orientation" end
  if mentions(subject.physics, "PLANAR") then return nil, "its physics tells the two apart" end
  for _, q in ipairs { 0.003, 0.01, 0.03, 0.1, 0.3 } do
    local mean = mean_of_pattern(subject.model, q, 256, has.psi)
    if departure(mean_of_pattern(subject.model, q, 180, has.psi), mean) < 1e-6 then -- else this sum is too coarse
      local I = curve(subject.model, grids { q = { q } })[1]
      if departure(I, mean) > 1e-4 then
        return false, ("at q = %g, 1D gives %.6g and the mean of 2D %.6g; expected an extent that is large enough, and "
          .. "physics that is even in each component of q"):format(q, I, mean)
      end
      worst, count = math.max(worst, departure(I, mean)), count + 1
    end
  end
  if count == 0 then return nil, "the pattern is too fine" end
  return true, ("within %.1e at %d values of q"):format(worst, count)
end

---@type halo.plugin.Test
local function single_precision(subject)
  if subject.entry.needs_f64 then return nil, "it needs f64" end
  local single <close> = subject.remake { precision = "f32" }
  local off, q = worst_departure(curve(single, Q), curve(subject.model, Q))
  if off <= 1e-3 then return true, ("within %.1e"):format(off) end
  return false, ("off by %.1e at q = %.3g; expected a form that does not cancel, or needs_f64 = true"):format(off, q)
end

local TESTS = {
  { "curve", values }, { "stated values", stated_values }, { "small q", small_q }, { "extent", extent },
  { "1D against 2D", average }, { "f32 against f64", single_precision },
}

local Check = { __name = "halo.ModelCheck" }

---@param result halo.ModelCheck
---@return string
function Check.__tostring(result)
  local rows = {}
  for k, test in ipairs(result.tests) do rows[k] = { "", test.name, test.outcome, test.detail } end
  return result.name .. (result.passed and " passes\n" or " FAILS\n") .. require "halo.util.report".table(rows, "")
end

---@param given string|halo.ModelTable
---@param options? table
---@return halo.ModelCheck
return function(given, options)
  local device = check.options(options, { device = "any" }).device
  -- halo would make up for too small an extent, at the cost of time, and so hide it from the tests.
  local function make(changed) return catalogue.make(given, changed, require "halo.model.shelf".new(), true) end
  local model <close> = make { device = device }
  local members = catalogue.recipe(model).members
  if #members ~= 1 then core.expected(given, "the model to check", "one model, with no +, * or @") end
  local subject = { model = model, entry = members[1].entry, physics = members[1].physics,
    location = members[1].location }
  function subject.remake(changed)
    changed.device = model.device
    return make(changed)
  end
  local result = setmetatable({ name = model.name, passed = true, tests = {} }, Check)
  for k, test in ipairs(TESTS) do
    local ran, passed, detail = pcall(test[2], subject)
    if not ran then passed, detail = false, blame.reason(passed) end
    local outcome = passed and "ok" or passed == nil and "skipped" or "FAILED"
    result.tests[k] = { name = test[1], outcome = outcome, detail = detail }
    result.passed = result.passed and passed ~= false
    if not ran and k == 1 then break end -- it does not compile, or has no curve
  end
  return result
end
