-- halo.identify: a tournament of models. Each is searched briefly on rough curves; those that may still win are
-- searched
-- again, with a width, with a structure factor, and from the leaders' values; and the best are fitted in full.
local blame = require "halo.util.blame"
local candidates = require "halo.identify.candidates"
local check = require "halo.util.check"
local core = require "halo.core"
local descend = require "halo.fit.descend"
local new_explorer = require "halo.fit.start.explorer"
local new_ranking = require "halo.identify.ranking"
local objectives = require "halo.fit.objective"
local search = require "halo.fit.search"
local stoppable = require "halo.util.stoppable"

---@class halo.IdentifyOptions
---@field models? (string|halo.ModelTable)[] the candidates; "all" stands for those that are built in, the default
---@field fixed? table<string, any> what is known, for each model that has it
---@field qmin? number this and the next three are as for `halo.fit`
---@field qmax? number
---@field errors? {relative?: number, absolute?: number, counting?: number}
---@field resolution? boolean|halo.FitResolution
---@field device? halo.DeviceChoice
---@field precision? "f64"|"f32"
---@field tolerance? number
---@field progress? fun(done: integer, total: integer): boolean? false ends the ranking with what it has

local OPTIONS = {
  models = "table", fixed = "table", qmin = "number", qmax = "number", errors = "table", resolution = "table|boolean",
  device = "any", precision = "string", tolerance = "number", progress = "function",
}

-- The effort of a wave, and the most work for one curve, as in start/explorer.lua.
local GLANCE, BRIEF = { work = 1.5e7, runners = 2 }, { work = 6e7, runners = 6 }
local FULL, MOST_WORK = { work = 1.5e8, runners = 12 }, 3e7
local LEADERS, CONTENDERS, LISTED, MOST_LISTED = 3, 12, 6, 16
local FEW_VALUES = 3 -- of a shape that meets every structure factor
local LIKELY = 0.1 -- the chance of a chi2 that is taken for noise
local PER_STAGE, STAGES = 100, 6 -- of the progress

---@class halo.identify.Entry
---@field form halo.identify.Form
---@field structure? string
---@field prepared halo.fit.Prepared
---@field explorer halo.fit.Explorer
---@field dispersed? boolean
---@field twin? halo.identify.Entry the same with or without the width
---@field order integer

---@class halo.identify.Tournament
---@field options halo.IdentifyOptions
---@field base halo.fit.Prepared
---@field entries halo.identify.Entry[]
---@field failed table<string, string> why, by the model's name
---@field fits table<halo.identify.Entry, halo.Fit>
---@field step halo.Step
---@field stage integer
---@field enough number the fewest free values with which a model has left only noise
local Tournament = {}
Tournament.__index = Tournament

---@param entry halo.identify.Entry
---@return table<string, number>
local function values_of(entry)
  local values, best = {}, entry.explorer.minima[1]
  for j, u in ipairs(best and entry.prepared.unknowns or {}) do values[u.name] = best.x[j] end
  return values
end

---The entries that have a curve, the best first, by the criterion on their rough rows.
---@return halo.identify.Entry[]
---@return table<halo.identify.Entry, number> # how far each is behind
function Tournament:standings()
  local list, results = {}, {}
  for _, entry in ipairs(self.entries) do
    local best = entry.explorer.minima[1]
    list[#list + 1] = best and entry or nil
    results[#results + 1] = best and { chi2 = best.chi2, n = entry.explorer.rows, free = #entry.prepared.unknowns }
      or nil
  end
  local behind = {}
  for k, score in ipairs(new_ranking.scores(results, self.base, #self.base.parts[1].fitted)) do
    behind[list[k]] = score
  end
  table.sort(list, function(a, b) return behind[a] < behind[b] or behind[a] == behind[b] and a.order < b.order end)
  return list, behind
end

---A point for each source: the entry's own best, with whatever values the source has under the same names.
---@param entry halo.identify.Entry
---@param sources table<string, number>[]
---@return number[][]
local function seeds_from(entry, sources)
  local seeds, explorer = {}, entry.explorer
  for _, values in ipairs(sources) do
    local x, any = check.copy(explorer.minima[1] and explorer.minima[1].x
      or explorer:draw(entry.prepared.objective.start)), false
    for _, d in ipairs(explorer.drawn) do
      local value = values[entry.prepared.unknowns[d.unknown].name]
      x[d.unknown], any = value or x[d.unknown], any or value ~= nil
    end
    seeds[#seeds + 1] = any and x or nil
  end
  return seeds
end

---Once a model leaves only noise, one with more values has little to gain, and gets only a glance.
---@param entry halo.identify.Entry
---@param effort {work: number, runners: integer}
---@param sources? table<string, number>[]
---@param nearby? boolean
function Tournament:run(entry, effort, sources, nearby)
  local count = #entry.prepared.unknowns
  effort = count > self.enough and effort.work > GLANCE.work and GLANCE or effort
  entry.explorer:run {
    work = effort.work, runners = effort.runners, seeds = seeds_from(entry, sources or {}), nearby = nearby,
  }
  local part = self.base.parts[1]
  if (part.data.dI or part.spec.errors) and entry.explorer:leaves_noise(LIKELY) then
    self.enough = math.min(self.enough, count)
  end
end

---Calls `act` for each item, as one stage of the progress. A model that raises is left out.
---@generic T
---@param list T[]
---@param name_of fun(item: T): string
---@param act fun(item: T)
function Tournament:each(list, name_of, act)
  for k, item in ipairs(list) do
    self.step(PER_STAGE * self.stage + PER_STAGE * (k - 1) // #list, PER_STAGE * STAGES)
    local done, why = core.try(act, item)
    if not done then self.failed[name_of(item)] = blame.reason(why) end
  end
  self.stage = self.stage + 1
end

---@param entry halo.identify.Entry
---@return string
local function name_of(entry) return entry.prepared.parts[1].model.name end

---@param form halo.identify.Form
---@param structure? string
---@param prepared halo.fit.Prepared
---@return halo.identify.Entry
function Tournament:enter(form, structure, prepared)
  descend.check(prepared)
  local entry = { form = form, structure = structure, prepared = prepared, order = #self.entries + 1 }
  entry.explorer = new_explorer(prepared, descend.linear(prepared), self.options.models and 30 * MOST_WORK or MOST_WORK)
  self.entries[entry.order] = entry
  return entry
end

---A round particle is searched with its width, which smooths the way, and is then tried without.
---@param form halo.identify.Form
---@param structure? string
---@param sources? table<string, number>[]
function Tournament:open(form, structure, sources)
  local model = structure and candidates.model(form.given .. "@" .. structure, self.options) or form.model
  local plain = candidates.plain(model, self.base, self.options.fixed or {})
  local dispersed, round = candidates.dispersed(plain)
  local entry = self:enter(form, structure, round and dispersed or plain)
  self:run(entry, BRIEF, sources)
  if not round then return end
  entry.dispersed, entry.twin = true, self:enter(form, structure, plain)
  entry.twin.twin = entry
  self:run(entry.twin, structure and { work = 0, runners = 1 } or BRIEF, { values_of(entry) })
end

---@param entry halo.identify.Entry
function Tournament:disperse(entry)
  local values = values_of(entry)
  local prepared = not entry.twin and candidates.dispersed(entry.prepared, values)
  if not prepared then return end
  entry.twin = self:enter(entry.form, entry.structure, prepared)
  entry.twin.twin, entry.twin.dispersed = entry, true
  for name in pairs(prepared.spec.free) do values[name] = values[name] or 0.1 end
  self:run(entry.twin, { work = 0, runners = 1 }, { values })
end

---@param pair {form: halo.identify.Form, structure: string}
---@return string
local function name_of_pair(pair) return pair.form.model.name .. "@" .. pair.structure end

---The simple shapes meet every structure factor. The others meet the one that does best, if that is among the leaders.
---@param structures string[]
function Tournament:add_structures(structures)
  local simple, others, own = {}, {}, {}
  for _, entry in ipairs((self:standings())) do
    local form, count = entry.form, #entry.explorer.drawn - (entry.dispersed and 1 or 0)
    if form.takes_structure and not own[form] then
      own[form] = values_of(entry)
      local is_simple = self.options.models or count <= FEW_VALUES - (entry.prepared.parts[1].names.directed and 1 or 0)
      for _, structure in ipairs(is_simple and entry.explorer:is_cheap() and structures or {}) do
        simple[#simple + 1] = { form = form, structure = structure }
      end
      others[#others + 1] = not is_simple and entry.explorer:is_cheap() and { form = form } or nil
    end
  end
  self:each(simple, name_of_pair, function(pair) self:open(pair.form, pair.structure, { own[pair.form] }) end)
  local list, behind = self:standings()
  local lead = list[1] and list[1].structure and list[1] or nil
  for k = 2, math.min(LEADERS, #list) do
    lead = lead or list[k].structure and behind[list[1]] + 1 > behind[list[k]] and list[k] or nil
  end
  for _, pair in ipairs(others) do pair.structure = lead and lead.structure end
  self:each(lead and others or {}, name_of_pair, function(pair)
    local joined = check.copy(values_of(lead))
    for name, value in pairs(own[pair.form]) do joined[name] = value end
    self:open(pair.form, pair.structure, { values_of(lead), joined })
  end)
end

---@return table<string, number>[]
function Tournament:leaders()
  local sources, seen = {}, {}
  for _, entry in ipairs((self:standings())) do
    if #sources < LEADERS and not seen[entry.form] then
      sources[#sources + 1], seen[entry.form] = values_of(entry), true
    end
  end
  return sources
end

---A model with no more values than the leader would win if it fitted as well, so each has another try.
function Tournament:second_chances()
  local list, sources, chosen = self:standings(), self:leaders(), {}
  for k, entry in ipairs(list) do
    local lean = #entry.prepared.unknowns <= #list[1].prepared.unknowns and entry.explorer:is_cheap()
    chosen[#chosen + 1] = (k <= 2 * CONTENDERS or lean and (not entry.structure or list[1].structure)) and entry or nil
  end
  self:each(chosen, name_of, function(entry) self:run(entry, BRIEF, sources, true) end)
end

function Tournament:contest()
  local list, behind = self:standings()
  local sources = self:leaders()
  self:each(table.move(list, 1, CONTENDERS, 1, {}), name_of, function(entry)
    local may_win = entry.explorer:is_cheap() or behind[entry] < new_ranking.ALIKE
    if not may_win then return end
    self:run(entry, FULL, sources)
    self:run(entry, BRIEF, entry.twin and { values_of(entry.twin) }, true)
    self:disperse(entry)
    entry.explorer:settle(30, 2)
  end)
end

---The best entry of each model: a few, and all that are about as good as the first.
---@return halo.identify.Entry[]
function Tournament:finalists()
  local list, behind = self:standings()
  local chosen, seen = {}, {}
  for _, entry in ipairs(list) do
    local name, is_close = name_of(entry), behind[entry] < new_ranking.ALIKE + 1
    local is_wanted = self.options.models and #self.options.models <= MOST_LISTED and #chosen < 4 * MOST_LISTED
      or is_close and #chosen < MOST_LISTED or #chosen < LISTED and (#chosen < LEADERS or entry.explorer:is_cheap())
    chosen[#chosen + 1] = is_wanted and not seen[name] and entry or nil
    seen[name] = true
  end
  return chosen
end

---@param step halo.Step
function Tournament:play(step)
  self.step = step
  local forms, structures = candidates.list(self.options)
  self:each(forms, function(form) return form.model.name end, function(form) self:open(form) end)
  self:add_structures(structures)
  self:second_chances()
  self:contest()
  self:each(self:finalists(), name_of, function(entry)
    local fits = search.finish(entry.explorer, entry.explorer:is_cheap() and 2 or 1, next(self.fits) and 25 or nil)
    self.fits[entry] = fits[1] and search.best(entry.explorer, fits)
  end)
end

---@param data halo.Data
---@param options? halo.IdentifyOptions
---@return halo.Ranking
return function(data, options)
  options = check.options(options, OPTIONS)
  local base = objectives.prepare({
    data = data, model = "porod", free = {}, qmin = options.qmin, qmax = options.qmax, errors = options.errors,
    resolution = options.resolution,
  }, "halo.identify")
  local self = setmetatable({ options = options, base = base, entries = {}, failed = {}, fits = {}, stage = 0,
    enough = math.huge }, Tournament)
  local stopped = stoppable(options.progress, function(step) self:play(step) end)
  local fits, others, listed = {}, {}, {}
  for k, entry in ipairs(self:finalists()) do
    local fit = self.fits[entry] or stopped and k <= LISTED
      and descend.none(search.from(entry.explorer, entry.explorer.minima[1].x))
    fits[#fits + 1], listed[name_of(entry)] = fit or nil, fit or nil
  end
  for _, entry in ipairs((self:standings())) do
    local name = name_of(entry)
    others[#others + 1], listed[name] = not listed[name] and name or nil, true
  end
  for _, entry in ipairs(self.entries) do
    if not listed[name_of(entry)] then
      self.failed[name_of(entry)] = "its curves are too costly at these sizes, or are refused"
    end
  end
  return new_ranking.new(fits, base, { others = others, failed = self.failed, interrupted = stopped })
end
