-- A fit from start to end: where it looks beyond its start, which minimum it takes, and what it says of the others.
local descend = require "halo.fit.descend"
local objectives = require "halo.fit.objective"
local result = require "halo.fit.result"

local search = {}

-- In chi2, times the reduced chi2 if that is over 1: three sigma. A minimum that is deeper by more is clearly so.
local CLEARLY = 9
local MOST_RIVALS = 3
local WORK, RUNNERS = 2e8, 16 -- of a wave (start/explorer.lua)
local NOISE_CHANCE = 0.02 -- that noise alone gives a chi2 for which the search goes on

---@param fit halo.Fit
---@return number
local function depth(fit) return fit.chi2 + fit.chi2_priors end

---@param fit halo.Fit
---@return number
local function margin(fit) return CLEARLY * math.max(fit.chi2_reduced, 1) end

---The starts that the user gave, by position; nil if every value that is not solved for has one.
---@param prepared halo.fit.Prepared
---@return table<integer, number>?
function search.given_starts(prepared)
  local given, lacks, linear = {}, false, nil
  for j, u in ipairs(prepared.unknowns) do
    given[j] = not u.open and u.start or nil
    linear = linear or u.open and (descend.linear(prepared) or {}) or nil
    lacks = lacks or u.open and linear[j] ~= 1
  end
  return lacks and given or nil
end

---@param explorer halo.fit.Explorer
---@param x number[]
---@return halo.fit.Prepared
function search.from(explorer, x)
  local starts = {}
  for j, u in ipairs(explorer.prepared.unknowns) do starts[u.name] = x[j] end
  return objectives.with_starts(explorer.prepared, starts)
end

---Sides that have only changed places make the same body.
---@param a halo.Fit
---@param b halo.Fit
---@return string[] # the values in which they differ by over three sigma
local function differences(a, b)
  local names, left, right, scale = {}, {}, {}, 3 * math.sqrt(math.max(a.chi2_reduced, 1))
  for _, name in ipairs(a.names) do
    local x, y = a.best[name], b.best[name]
    if math.abs(x - y) > scale * math.max(a.sigma[name], b.sigma[name]) + 1e-3 * math.abs(x) then
      names[#names + 1], left[#left + 1], right[#right + 1] = name, x, y
    end
  end
  table.sort(left)
  table.sort(right)
  for k, x in ipairs(left) do
    if math.abs(x - right[k]) > 1e-2 * math.abs(x) then return names end
  end
  return {}
end

---@param best halo.Fit
---@param rivals halo.Fit[] the deepest first
local function name_others(best, rivals)
  local named = { best }
  for _, rival in ipairs(rivals) do
    local is_new = rival.converged and depth(rival) < depth(best) + margin(best)
    for _, earlier in ipairs(named) do is_new = is_new and differences(earlier, rival)[1] ~= nil end
    if is_new then
      local words = differences(best, rival)
      for k, name in ipairs(words) do words[k] = ("%s = %.4g"):format(name, rival.best[name]) end
      named[#named + 1], best.others[#best.others + 1] = rival, { best = rival.best, chi2 = rival.chi2 }
      table.insert(best.warnings, ("Another minimum is about as deep, with chi2 %.2f: %s. The data do not decide "
        .. "between them."):format(rival.chi2, table.concat(words, ", ")))
    end
  end
end

---Fits the true rows from the explorer's deepest minima.
---@param explorer halo.fit.Explorer
---@param most integer
---@param steps? integer in place of the fit's own
---@return halo.Fit[] # the deepest first
function search.finish(explorer, most, steps)
  local minima, count, fits, position = explorer.minima, 0, {}, {}
  local reach = minima[1] and minima[1].chi2 + 2 * CLEARLY * math.max(minima[1].chi2 / explorer.rows, 1)
  while count < math.min(most, #minima) and minima[count + 1].chi2 <= reach do count = count + 1 end
  for k, fit in ipairs(descend.many(count, function(k) return search.from(explorer, minima[k].x) end, steps)) do
    if type(fit) ~= "string" then fits[#fits + 1], position[fit] = fit, k end
  end
  table.sort(fits, function(a, b) return depth(a) < depth(b) or depth(a) == depth(b) and position[a] < position[b] end)
  return fits
end

---The best of `search.finish`, with the others named.
---@param explorer halo.fit.Explorer
---@param fits halo.Fit[]
---@return halo.Fit
function search.best(explorer, fits)
  local best = fits[1]
  name_others(best, fits)
  for k = 2, #fits do best.evaluations = best.evaluations + fits[k].evaluations end
  best.evaluations = best.evaluations + explorer.evaluations
  return best
end

---Two waves over the whole range and near the best; and up to four more, while chi2 is too high for noise.
---@param explorer halo.fit.Explorer
---@param given? table<integer, number> the starts to keep to at first
---@param step halo.Step
---@param waves integer at most
local function explore(explorer, given, step, waves)
  local start = explorer.prepared.objective.start
  for wave = 1, waves do
    step(wave - 1, waves + 1)
    if wave > 2 and explorer:leaves_noise(NOISE_CHANCE) then break end
    explorer:run {
      work = WORK, runners = RUNNERS, nearby = wave % 2 == 0, held = wave == 1 and given or nil,
      seeds = wave == 1 and { start } or nil,
    }
  end
  explorer:settle(30, MOST_RIVALS + 1)
end

---@param own halo.Fit from the user's start
---@param fits halo.Fit[]
---@param explorer halo.fit.Explorer
---@return halo.Fit
local function better_of(own, fits, explorer)
  if not fits[1] or depth(own) <= depth(fits[1]) + margin(fits[1]) then
    table.insert(fits, 1, own)
    return search.best(explorer, fits)
  end
  fits[#fits + 1] = own
  local best = search.best(explorer, fits)
  table.insert(best.warnings, 1, ("From the given start the fit ended at chi2 %.6g. A search found this deeper "
    .. 'minimum; method = "lm" keeps to the start.'):format(own.chi2))
  return best
end

---@param prepared halo.fit.Prepared
---@param own? halo.Fit what its start led to
---@param progress? function in place of the fit's
---@return halo.Fit
function search.beyond(prepared, own, progress)
  descend.check(prepared)
  local given, explorer, fits = not own and search.given_starts(prepared) or nil, nil, {}
  local stopped = require "halo.util.stoppable" (progress or prepared.spec.progress, function(step)
    explorer = require "halo.fit.start.explorer" (prepared, descend.linear(prepared), math.huge)
    explore(explorer, given, step, own and 4 or 6)
    fits = search.finish(explorer, MOST_RIVALS + 1)
  end)
  if stopped and own then
    own.interrupted = true
    table.insert(own.warnings, "The search for a deeper minimum was interrupted.")
    return own
  elseif stopped then
    return descend.none(explorer and explorer.minima[1] and search.from(explorer, explorer.minima[1].x) or prepared)
  end
  ---@cast explorer -?
  if own then return better_of(own, fits, explorer) end
  return fits[1] and search.best(explorer, fits) or descend.one(prepared)
end

---@param prepared halo.fit.Prepared
---@param trusting? boolean keeps to the starts that are given, whatever they lead to
---@return halo.Fit
function search.one(prepared, trusting)
  if prepared.spec.method then return descend.one(prepared) end
  if search.given_starts(prepared) then return search.beyond(prepared) end
  local fit = descend.one(prepared)
  return not trusting and result.origin(fit).misfit and search.beyond(prepared, fit) or fit
end

return search
