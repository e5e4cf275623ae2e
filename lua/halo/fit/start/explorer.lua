-- Looks for the minima of a fit, on its rough stand-in. A wave judges many points, spread evenly over the ranges, and
-- races the best of them by Levenberg-Marquardt. Nothing in it is random, or depends on the clock.
local check = require "halo.util.check"
local core = require "halo.core"
local ranges = require "halo.fit.start.ranges"
local rough = require "halo.fit.start.rough"
local sizes = require "halo.fit.sizes"
local usual = require "halo.fit.usual"

---@class halo.fit.Minimum
---@field x number[]
---@field chi2 number with weights and priors
---@field settled? boolean more steps would not move it

---@class halo.fit.Explorer
---@field prepared halo.fit.Prepared
---@field objective halo.core.Objective on the rough rows
---@field sparse halo.core.Objective on fewer still, if the model is costly
---@field drawn {unknown: integer, spread: halo.fit.Spread, stride: number}[] the values that are not solved for
---@field amplitudes? number[]
---@field minima halo.fit.Minimum[] the deepest first
---@field count integer the points drawn so far
---@field cost number the mean work of a curve, with the host's
---@field evaluations integer
---@field work number
---@field rows integer
local Explorer = {}
Explorer.__index = Explorer

-- Work is in evaluations of a factor, by the engine's upper bound; two AVX-512 cores do about 2e9 a second.
local HOST_WORK, COSTLY = 1.5e4, 3e5
local SPARSE_ROWS, PROBES = 48, 8
local STEPS = { 4, 8, 30 } -- of each heat; a third of the runners go on to the next
local BEYOND = 3 -- how far a length may grow past its range

---The strides of Roberts' sequence, which fills a cube evenly however many points are taken.
---@param n integer
---@return number[]
local function strides(n)
  local root, list = 2, {}
  for _ = 1, 30 do root = (1 + root) ^ (1 / (n + 1)) end
  for k = 1, n do list[k] = root ^ -k end
  return list
end

---@param prepared halo.fit.Prepared
---@param j integer
---@return boolean
local function is_amplitude(prepared, j)
  local u = prepared.unknowns[j]
  local name = u.name:match "[^.]*$"
  for _, part in ipairs(prepared.parts) do
    if part.unknown_of[name] == j and not u.variable and usual.is_amplitude(part.names, name) then return true end
  end
  return false
end

---@param self halo.fit.Explorer
---@param stand_in halo.fit.Prepared
---@param linear? number[]
---@return halo.core.Objective
local function objective_on(self, stand_in, linear)
  local objective = sizes.wall_in(stand_in, stand_in.objective.start)
  objective.linear = linear
  for j, u in ipairs(stand_in.unknowns) do
    if self.amplitudes and self.amplitudes[j] == 1 and u.start > 0 and not u.name:find "background$" then
      objective.min[j] = math.max(objective.min[j], 0)
    end
  end
  for _, d in ipairs(self.drawn) do
    local j, u = d.unknown, stand_in.unknowns[d.unknown]
    if d.spread.is_length then
      objective.max[j] = math.min(objective.max[j], math.max(BEYOND * d.spread.high, u.open and 0 or 2 * u.start))
    end
  end
  return objective
end

---@param self halo.fit.Explorer
---@param objective halo.core.Objective
---@param points number[][]
---@return halo.fit.Minimum[] # those that are not refused, the best first
local function judge(self, objective, points)
  local n, flat, list = objective.count, {}, {}
  if not points[1] then return list end
  for k, x in ipairs(points) do
    for j = 1, n do flat[(k - 1) * n + j] = math.min(math.max(x[j], objective.min[j]), objective.max[j]) end
  end
  local chi2, moved, work = core.judge(objective, { count = #points, points = flat, amplitudes = self.amplitudes })
  for k = 1, #points do
    if chi2[k] == chi2[k] then
      list[#list + 1] = { x = table.move(moved, (k - 1) * n + 1, k * n, 1, {}), chi2 = chi2[k] }
    end
  end
  self.evaluations, self.work = self.evaluations + #points, self.work + work + HOST_WORK * #points
  return list
end

---The next point of the sequence. A value that `held` has stays at that.
---@param base number[] for the values that are solved for
---@param held? table<integer, number>
---@return number[]
function Explorer:draw(base, held)
  local x = table.move(base, 1, #base, 1, {})
  self.count = self.count + 1
  for _, d in ipairs(self.drawn) do
    x[d.unknown] = held and held[d.unknown] or ranges.value(d.spread, (0.5 + self.count * d.stride) % 1)
  end
  return x
end

---The greatest difference between two points, as a share of its value's range.
---@param a number[]
---@param b number[]
---@return number
function Explorer:distance(a, b)
  local most = 0
  for _, d in ipairs(self.drawn) do
    most = math.max(most, math.abs(ranges.share(d.spread, a[d.unknown]) - ranges.share(d.spread, b[d.unknown])))
  end
  return most
end

---The best few, of which none is near a better one.
---@param self halo.fit.Explorer
---@param list halo.fit.Minimum[]
---@param count integer
---@param apart number
---@return halo.fit.Minimum[]
local function best_of(self, list, count, apart)
  local chosen, position = {}, {}
  for k, point in ipairs(list) do position[point] = k end
  table.sort(list, function(a, b) return a.chi2 < b.chi2 or a.chi2 == b.chi2 and position[a] < position[b] end)
  for _, point in ipairs(list) do
    local alone = true
    for _, other in ipairs(chosen) do alone = alone and self:distance(point.x, other.x) >= apart end
    chosen[#chosen + 1] = alone and point or nil
    if #chosen == count then break end
  end
  return chosen
end

---@param self halo.fit.Explorer
---@param objective halo.core.Objective
---@param runners halo.fit.Minimum[]
---@param steps integer
---@return halo.fit.Minimum[]
local function heat(self, objective, runners, steps)
  local leads, list = {}, {}
  for _, runner in ipairs(runners) do
    if runner.settled and objective == self.objective then
      list[#list + 1] = runner
    else
      leads[#leads + 1] = { objective = check.copy(objective), max_steps = steps }
      leads[#leads].objective.start = runner.x
    end
  end
  for _, found in ipairs(core.fit(leads)) do
    local chi2 = found.chi2_priors
    for k, part in ipairs(objective.parts) do chi2 = chi2 + (part.weight or 1) * found.chi2[k] end
    if found.outcome ~= "no start" then
      list[#list + 1] = { x = found.best, chi2 = chi2, settled = found.outcome ~= "steps"
        and objective == self.objective }
    end
    self.evaluations, self.work = self.evaluations + found.evaluations,
      self.work + found.work + HOST_WORK * found.evaluations
  end
  return list
end

---Points that differ from the deepest minimum in a few values: two lengths change places, or some are drawn anew.
---@param self halo.fit.Explorer
---@param count integer
---@return number[][]
local function neighbours(self, count)
  local best, points, drawn = self.minima[1].x, {}, self.drawn
  for a = 1, #drawn do
    for b = 1, drawn[a].spread.is_length and a - 1 or 0 do
      local x, i, j = table.move(best, 1, #best, 1, {}), drawn[a].unknown, drawn[b].unknown
      x[i], x[j] = x[j], x[i]
      points[#points + 1] = drawn[b].spread.is_length and #points < count / 2 and x or nil
    end
  end
  for k = #points, count - 1 do
    local held, first = table.move(best, 1, #best, 1, {}), k % #drawn
    held[drawn[first + 1].unknown], held[drawn[(first + k // #drawn) % #drawn + 1].unknown] = nil, nil
    points[#points + 1] = self:draw(best, held)
  end
  return points
end

---@return boolean
function Explorer:is_cheap() return self.cost < COSTLY end

---@param chance number the least that noise alone may have of giving so high a chi2
---@return boolean
function Explorer:leaves_noise(chance)
  local best = self.minima[1]
  return best ~= nil and core.chi2_chance(best.chi2, math.max(self.rows - #best.x, 1)) > chance
end

---@class halo.fit.Wave
---@field work number about what it may take
---@field runners integer at most
---@field seeds? number[][] points that are judged too
---@field held? table<integer, number> the values of some unknowns, in every point that is drawn
---@field nearby? boolean the points are neighbours of the deepest minimum

---@param wave halo.fit.Wave
function Explorer:run(wave)
  local n, start = #self.drawn, self.prepared.objective.start
  local curves = wave.work / self.cost
  local runners = math.floor(math.max(math.min(wave.runners, curves / (15 * (n + 1))), 1))
  local count = math.floor(math.max(math.min(curves / 3, 6 * runners * (n + 1)), wave.work > 0 and 4 or 0))
  local points = wave.nearby and self.minima[1] and n > 0 and neighbours(self, count) or {}
  for k = #points + 1, count do points[k] = self:draw(start, wave.held) end
  local field = best_of(self, judge(self, self.sparse, points), runners, 0.12)
  for _, seed in ipairs(judge(self, self.sparse, wave.seeds or {})) do field[#field + 1] = seed end
  for k = 1, #STEPS - 1 do
    field = heat(self, self.sparse, field, STEPS[k])
    field = best_of(self, field, math.ceil(#field / 3), 0.01)
  end
  for k, runner in ipairs(not self:is_cheap() and field or {}) do field[k] = runner.x end
  field = self:is_cheap() and heat(self, self.objective, field, STEPS[#STEPS]) or judge(self, self.objective, field)
  self.minima = best_of(self, table.move(field, 1, #field, #self.minima + 1, self.minima), 8, 0.01)
end

---Takes the deepest minima further, if they have not settled.
---@param steps integer
---@param count integer
function Explorer:settle(steps, count)
  local rest = table.move(self.minima, count + 1, #self.minima, 1, {})
  local field = heat(self, self.objective, table.move(self.minima, 1, math.min(count, #self.minima), 1, {}), steps)
  self.minima = best_of(self, table.move(rest, 1, #rest, #field + 1, field), 8, 0.01)
end

---@param prepared halo.fit.Prepared
---@param linear? number[] as in an objective
---@param most_work number of one curve
---@return halo.fit.Explorer
return function(prepared, linear, most_work)
  local stand_in, amplitudes, any = rough.of(prepared, 10 * most_work), {}, false
  local self = setmetatable({ prepared = prepared, drawn = {}, minima = {}, count = 0, evaluations = 0, work = 0,
    rows = 0 },
    Explorer)
  for j, u in ipairs(prepared.unknowns) do
    local solved, amplitude = linear and linear[j] == 1, not u.prior and is_amplitude(prepared, j)
    amplitudes[j], any = (amplitude or solved and u.name:find "background$") and 1 or 0, any or amplitude
    self.drawn[#self.drawn + 1] = not (solved or amplitude) and { unknown = j, spread = ranges.of(stand_in, j) } or nil
  end
  for k, stride in ipairs(strides(#self.drawn)) do self.drawn[k].stride = stride end
  for _, part in ipairs(stand_in.parts) do self.rows = self.rows + #part.fitted end
  self.amplitudes = any and amplitudes or nil
  self.objective = objective_on(self, stand_in, linear)
  self.sparse = objective_on(self, rough.of(prepared, most_work, SPARSE_ROWS), linear)
  local probes = {}
  for k = 1, PROBES do probes[k] = self:draw(prepared.objective.start) end
  judge(self, self.sparse, probes)
  self.cost = self.work / PROBES
  if self.cost < COSTLY / 3 then
    self.sparse, self.work = self.objective, 0
    judge(self, self.objective, probes)
    self.cost = self.work / PROBES
  end
  return self
end
