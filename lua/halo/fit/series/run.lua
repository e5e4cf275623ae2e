-- halo.fit_all: one fit for each of many data sets. A piece of the work is a source: a file, or a data set in memory.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local data_list = require "halo.fit.data_list"
local fitting = require "halo.fit"
local new_series = require "halo.fit.series.result"
local objectives = require "halo.fit.objective"
local pack = require "halo.jobs.pack"
local reading = require "halo.data.reading"
local records = require "halo.fit.series.records"
local result = require "halo.fit.result"
local search = require "halo.fit.search"
local search_options = require "halo.fit.search_options"
local share = require "halo.jobs.share"

---The table of `halo.fit`, with these. Any setting but the model's own, and any value in `fixed`, `free` or
---`variables`, may be a function of the data set.
---@class halo.SeriesSpec: halo.FitFields, halo.SearchOptions, halo.Reading
---@field data string|(string|halo.Data)[] a pattern such as "runs/*.dat", or a list; "a.xml#2" is a file's second set
---@field meta? table<string, (string|number)[]|function> your own columns: a value for each item, or of a data set
---@field sort? boolean false keeps a list of paths in its order; by default run2 comes before run10
---@field chain? boolean each fit starts from the last that converged; they then run one by one, on rank 0
---@field curves? string saves each fit as `Fit:save` does, with its number and name for the *, as in "fits/*.txt"
---@field overwrite? boolean `curves` may replace any file
---@field checkpoint? string a file that keeps the rows as they come, so that the same call goes on where it stopped
---@field key? any as for `halo.map`
---@field ignore? string[] as for `halo.map`
---@field progress? fun(done: integer, total: integer): boolean? counts the items of `data`; false cancels

local OWN = reading.with {
  data = "any", sort = "boolean", chain = "boolean", curves = "string", checkpoint = "string",
  overwrite = "boolean", key = "any", ignore = "table", progress = "function", meta = "table",
}
local OF_MODEL = { model = true, members = true, device = true, precision = true, tolerance = true }
local BY_NAME = { fixed = true, free = true, variables = true }
local NO_TRIAL = { qmin = true, qmax = true, tied = true, derived = true }

local FIELDS = check.copy(OWN)
for _, fields in ipairs { require "halo.fit.parts".FIELDS, search_options.TYPES } do
  for name, kind in pairs(fields) do FIELDS[name] = OWN[name] or OF_MODEL[name] and kind or kind .. "|function" end
end

local BATCH = 512 -- fits that advance together
local MOST_PILOTS = 20 -- data sets that are tried for the first search

---@class halo.SeriesJob
---@field own halo.SeriesSpec as it was given
---@field settings table those of `halo.fit`, less the data and what makes the model
---@field varying string[] the settings that depend on the data set
---@field model halo.Model
---@field list halo.Source[]
---@field load function
---@field reading halo.Reading
---@field last? table<string, number> in a chain, the values that the next fit starts from
---@field pilot? halo.Fit|false of the first data set, if some values have no start
---@field meta table<string, any[]|function> in the order of the list
local Job = {}
Job.__index = Job

---@param name string
---@param value any
---@return boolean
local function varies(name, value)
  for _, item in pairs(BY_NAME[name] and type(value) == "table" and value or {}) do
    if type(item) == "function" then return true end
  end
  return type(value) == "function"
end

---Makes the model by preparing a fit of made-up data, so that a mistake in the settings raises, where it would
---otherwise fail every row.
---@param spec halo.SeriesSpec
---@return halo.Model
local function model_of(spec)
  local trial, steady = { data = require "halo.data".new { q = { 0.1 }, I = { 1 }, dI = 1 } }, true
  for name in pairs(OF_MODEL) do trial[name] = spec[name] end
  local names = { "fixed", "free", "variables", "tied", "derived" }
  for _, name in ipairs(names) do steady = steady and not varies(name, spec[name]) end
  for _, name in ipairs(steady and names or {}) do trial[name] = spec[name] end
  for name, value in pairs(spec) do
    if not (OWN[name] or BY_NAME[name] or NO_TRIAL[name] or varies(name, value)) then trial[name] = value end
  end
  return objectives.prepare(trial, "halo.fit_all").parts[1].model
end

---@param spec halo.SeriesSpec
---@return halo.SeriesJob
local function new_job(spec)
  if type(spec) ~= "table" then core.expected(spec, "the argument of halo.fit_all", "a table") end
  check.options(spec, FIELDS)
  if spec.curves and not spec.curves:find "^[^*]*%*[^*/]*$" then
    core.expected(spec.curves, "curves", 'a path with one * in the name of the file, such as "fits/*.txt"')
  elseif spec.curves and not result.can_save(spec.curves) then
    core.expected(spec.curves, "curves", "a name that ends in " .. result.EXTENSIONS)
  end
  share.check_length(spec.data, "data")
  local job = { own = spec, settings = {}, varying = {}, list = data_list.new(spec.data, spec.sort) }
  for _, name in ipairs(check.sorted_keys(spec)) do
    if not OWN[name] and not OF_MODEL[name] then
      job.settings[name], job.varying[#job.varying + 1] = spec[name], varies(name, spec[name]) and name or nil
    end
  end
  job.model, job.meta = model_of(spec), data_list.columns(spec.meta or {}, spec.data, job.list)
  data_list.protect(job.list)
  return setmetatable(job, Job)
end

---@param given table<string, any>
---@param change fun(value: any, name: string): any
---@return table<string, any>
local function changed(given, change)
  local copy = {}
  for name, value in pairs(given) do copy[name] = change(value, name) end
  return copy
end

---@param data halo.Data
---@return halo.FitSpec
function Job:spec_for(data)
  local spec = check.copy(self.settings)
  spec.data, spec.model = data, self.model
  for _, name in ipairs(self.varying) do
    ---@param value any
    ---@param key string
    local function settled(value, key)
      if type(value) == "function" then value = value(data) end
      if value == nil then check.fail("the function for %s gives nil; expected its value", key) end
      return value
    end
    spec[name] = type(spec[name]) == "table" and changed(spec[name], settled) or spec[name](data)
  end
  return spec
end

---@class halo.SeriesTask
---@field row halo.series.Record
---@field data halo.Data
---@field curve? string where to save it

---@param task halo.SeriesTask
---@param fit halo.Fit|string
function Job:finish(task, fit)
  local row = task.row
  if type(fit) == "string" then
    row.error = blame.reason(fit)
    return
  end
  records.add_fit(row, fit)
  if task.curve then
    local saved, why = core.try(fit.save, fit, task.curve, { overwrite = self.own.overwrite })
    row.curve, row.error = saved and task.curve or nil, not saved and blame.reason(why) or nil
  end
  if self.own.chain and fit.converged then self.last = fit.best end
end

---Loads a source, adds a task for each of its data sets, and gives their rows.
---@param k integer
---@param tasks halo.SeriesTask[]
---@return table[]
function Job:open(k, tasks)
  local rows, curves = {}, self.own.curves
  local loaded, sets = core.try(self.load, self.list[k], self.reading)
  for j, data in ipairs(loaded and sets or { blame.reason(sets) }) do
    if type(data) == "string" then
      rows[j] = records.new { file = self.list[k], dataset = loaded and j or nil }
      rows[j].error = data
    else
      local curve = curves and curves:gsub("%*", { ["*"] = data_list.name(self.list, k, #sets > 1 and j) })
      rows[j] = records.new(data)
      tasks[#tasks + 1] = { row = rows[j], data = data, curve = curve }
    end
    local own = {}
    for name, values in pairs(self.meta) do
      if type(values) == "table" then
        own[name] = values[k] elseif type(data) ~= "string" then own[name] = values(data)
      end
    end
    records.add_meta(rows[j], require "halo.data".copy_meta(own))
  end
  return rows
end

---The search of the first data set that can be fitted, unless every value has a start. Every rank finds the same, and
---so does a run that resumes.
---@return halo.Fit|false
function Job:find_pilot()
  for k = 1, self.settings.method and 0 or math.min(#self.list, MOST_PILOTS) do
    local done, fit = core.try(function()
      local prepared = objectives.prepare(self:spec_for(self.load(self.list[k], self.reading)[1]), "halo.fit_all")
      return search.given_starts(prepared) ~= nil and search.beyond(prepared, nil, function() end)
    end)
    if done then return fit end
  end
  return false
end

---A fit that went much worse than the first is searched again. Real data are seldom fitted to within their errors.
---@param fit halo.Fit|string
---@param spec halo.FitSpec
---@return halo.Fit|string
function Job:mend(fit, spec)
  local pilot = self.pilot
  if not pilot or type(fit) ~= "string" and not (result.origin(fit).misfit
    and (not result.origin(pilot).is_off or not fit.converged or fit.chi2_reduced > 2 * pilot.chi2_reduced)) then
    return fit
  end
  local done, again = core.try(function() return search.beyond(objectives.prepare(spec, "halo.fit_all"), nil,
    function() end) end)
  if done and again.interrupted then core.fail "interrupted" end
  return done and (type(fit) == "string" or again.chi2 + again.chi2_priors < fit.chi2 + fit.chi2_priors) and again
    or fit
end

---@param tasks halo.SeriesTask[]
function Job:fit_together(tasks)
  local specs, owners = {}, {}
  for _, task in ipairs(tasks) do
    local made, spec = core.try(self.spec_for, self, task.data)
    if made then
      specs[#specs + 1], owners[#owners + 1] = spec, task
    else
      self:finish(task, tostring(spec))
    end
  end
  if self.pilot == nil then self.pilot = self:find_pilot() end
  if self.pilot and self.pilot.interrupted then core.fail "interrupted" end
  for j, fit in ipairs(fitting.many(specs, not self.varying[1], self.last, self.pilot and self.pilot.best or nil)) do
    self:finish(owners[j], self:mend(fit, specs[j]))
  end
end

---@param pieces integer[]
---@return string[]
function Job:work(pieces)
  local results, tasks, size = {}, {}, self.own.chain and 1 or BATCH
  for i, k in ipairs(pieces) do results[i] = self:open(k, tasks) end
  for first = 1, #tasks, size do
    self:fit_together(table.move(tasks, first, math.min(first + size - 1, #tasks), 1, {}))
  end
  for i, rows in ipairs(results) do results[i] = pack.encode(rows) end
  return results
end

---@return {names: string[], rows: halo.SeriesRow[]}
function Job:run()
  local own, names, seen, rows = self.own, {}, {}, {}
  local function collect(k, bytes)
    for _, row in ipairs(own.checkpoint and records.read(bytes, own.checkpoint, k) or pack.decode(bytes)) do
      for _, name in ipairs(row.names) do
        if not seen[name] then names[#names + 1], seen[name] = name, true end
      end
      records.mark_if_summed(row, type(own.fixed) == "table" and own.fixed or {})
      rows[#rows + 1], row.names, row.version = row, nil, nil
      if own.chain and row.converged then self.last = row.best end
    end
  end
  local key = (own.checkpoint or core.ranks > 1) and pack.key({
    self.settings, self.model, own.q_unit, own.chain, own.curves, own.key,
    data_list.key(self.list, own.checkpoint ~= nil), own.columns, own.wavelength, own.meta and self.meta,
  }, "the settings") or nil
  local inputs, loads = check.copy(self.settings), {}
  inputs.model, inputs.data, inputs.q_unit, inputs.chain = self.model, self.list, own.q_unit, own.chain
  inputs.curves, inputs.overwrite, inputs.key = own.curves, own.curves and own.overwrite, own.key
  inputs.columns, inputs.wavelength, inputs.meta = own.columns, own.wavelength, own.meta and self.meta
  for _, source in ipairs(own.checkpoint and self.list or {}) do
    local file = type(source) == "string" and data_list.split(source) or nil
    loads[#loads + 1] = file ~= loads[#loads] and file or nil
  end
  share.run(#self.list, function(pieces) return self:work(pieces) end, collect, {
    batch = own.chain and 1 or BATCH, progress = own.progress, checkpoint = own.checkpoint, key = key, inputs = inputs,
    ignore = own.ignore, loads = loads,
  })
  return { names = names, rows = rows }
end

---@param spec halo.SeriesSpec
---@return halo.Series
return function(spec)
  local job = new_job(spec)
  job.load, job.reading = data_list.loader(), reading.of(spec)
  local folder = spec.curves and spec.curves:match "^(.+)/"
  if folder then core.make_folder(folder) end
  local found = not spec.chain and job:run()
  found = share.once(function() return found or job:run() end)
  return new_series(job.model, found.names, found.rows, spec.fixed)
end
