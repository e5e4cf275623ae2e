-- The rows of a series, as they pass between ranks and as a checkpoint keeps them.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local pack = require "halo.jobs.pack"
local settings = require "halo.model.settings"

local records = {}

---A data set that could not be read or fitted has `error`, and no values.
---@class halo.SeriesRow
---@field file? string
---@field dataset? integer its number in the file
---@field title? string
---@field run? string
---@field temperature? number in °C, if the file gave a unit
---@field time? string
---@field meta? table<string, string|number> whatever else is known of it
---@field best table<string, number> the free, tied and derived values
---@field sigma table<string, number> their standard deviations
---@field chi2? number
---@field chi2_reduced? number
---@field n? integer the points that were fitted
---@field converged boolean
---@field seed? integer with `method = "de"`
---@field curve? string the file that its curve was saved in
---@field warnings string[]
---@field error? string

---@class halo.series.Record: halo.SeriesRow
---@field names? string[] the order of its values
---@field version? integer 2; a row of version 1 has none

local COLUMNS = check.set_of "run temperature time"

---@param row halo.series.Record
---@param meta table<string, string|number>
function records.add_meta(row, meta)
  for name, value in pairs(meta) do
    if not COLUMNS[name] then row.meta = row.meta or {} end
    (COLUMNS[name] and row or row.meta)[name] = value == value and value or nil
  end
end

---@param data table a data set, or only a `file`
---@return halo.series.Record
function records.new(data)
  local row = {
    file = data.file, dataset = data.dataset, title = data.title, names = {}, best = {}, sigma = {}, converged = false,
    warnings = check.copy(data.warnings or {}), version = 2,
  }
  records.add_meta(row, data.meta or {})
  return row
end

---@param row halo.series.Record
---@param fit halo.Fit
function records.add_fit(row, fit)
  row.chi2, row.chi2_reduced, row.n, row.converged = fit.chi2, fit.chi2_reduced, fit.n, fit.converged
  row.seed, row.warnings = fit.seed, fit.warnings
  for _, names in ipairs { fit.names, fit.tied, check.sorted_keys(fit.derived) } do
    for _, name in ipairs(names) do
      local value = fit.best[name] or fit.derived[name] or fit.pars[name]
      if value - value == 0 then
        row.names[#row.names + 1], row.best[name], row.sigma[name] = name, value, fit.sigma[name]
      end
    end
  end
end

---In version 1, a width with no `_pd_n` was a sum over 35 or 80 points. Such a row is kept, but is not like the others.
---@param row halo.series.Record
---@param fixed table<string, any>
function records.mark_if_summed(row, fixed)
  if row.version or not row.chi2 then return end
  for _, values in ipairs { row.best, fixed } do
    for _, name in ipairs(check.sorted_keys(values)) do
      local owner, what = settings.split(name)
      if what == "width" and (values[name] ~= 0 or values == row.best) and not fixed[settings.name(owner, "count")] then
        table.insert(row.warnings, ("This row is from a checkpoint of version 1, when %s was a sum over 35 or 80 "
          .. "points; remove the checkpoint to fit it on the integral."):format(name))
        return
      end
    end
  end
end

local META = "string|number"
local TYPES = {
  file = "string", dataset = "number", title = "string", run = META, temperature = META, time = META, names = "table",
  best = "table", sigma = "table", chi2 = "number", chi2_reduced = "number", n = "number", converged = "boolean",
  seed = "number", curve = "string", warnings = "table", error = "string", version = "number", meta = "table",
}

---@param list any
---@param kind string
---@return boolean
local function is_list_of(list, kind)
  if not check.is_list(list) then return false end
  for _, item in ipairs(list) do
    if type(item) ~= kind then return false end
  end
  return true
end

---Whether it has a number for each name, and nothing else.
---@param values table?
---@param names string[]
---@return boolean
local function is_by_name(values, names)
  local rest = check.copy(values or {})
  for _, name in ipairs(names) do
    if type(rest[name]) ~= "number" then return false end
    rest[name] = nil
  end
  return values ~= nil and next(rest) == nil
end

---@param row table whose fields have their types
---@return boolean
local function is_whole(row)
  return is_list_of(row.names, "string") and is_list_of(row.warnings, "string") and row.converged ~= nil
    and is_by_name(row.best, row.names) and is_by_name(row.sigma, row.names)
    and (row.names[1] and row.chi2 and row.chi2_reduced and row.n
      or row.error and not (row.names[1] or row.chi2 or row.converged))
end

---@param bytes string
---@return halo.series.Record[]
local function decode(bytes)
  local rows = pack.decode(bytes)
  if not (is_list_of(rows, "table") and rows[1]) then core.expected(rows, "the record", "a list of rows") end
  for _, row in ipairs(rows) do
    if not is_whole(check.options(row, TYPES, "a row")) then core.fail "a row has neither a whole fit nor an error" end
    for name, value in pairs(row.best) do check.finite(value, name) end
    require "halo.data".copy_meta(row.meta)
  end
  return rows
end

---The rows of one source, from a checkpoint. It raises unless they are such as `new` and `add_fit` make.
---@param bytes string
---@param path string
---@param k integer the source's position in the list
---@return halo.series.Record[]
function records.read(bytes, path, k)
  local sound, rows = core.try(decode, bytes)
  if not sound then
    check.fail("the checkpoint %s is damaged at item %d (%s); remove it", path, k, blame.reason(rows))
  end
  return rows
end

return records
