-- What the commands of model-free analysis share: their files, and one table for several.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local columns = require "halo.fit.series.columns"
local core = require "halo.core"
local data_list = require "halo.fit.data_list"
local guard = require "halo.util.guard"
local halo = require "halo"
local output = require "halo.commands.output"
local reading = require "halo.data.reading"
local records = require "halo.fit.series.records"
local settings = require "halo.commands.settings"

local curves = {}

---@param parser any
function curves.declare(parser)
  settings.numeric(parser, "--qmin", "The least q to use, in 1/Ang.")
  settings.numeric(parser, "--qmax", "The greatest, in 1/Ang.")
  settings.numeric(parser, "--background", "Hold it at this, in 1/cm.")
  settings.numeric(parser, "--slit-length", "Take a slit of this half length, in 1/Ang, in place of the file's.")
  settings.declare_reading(parser)
  parser:option("--table", "Write a row for each data set to this .csv file."):argname "<file>"
end

---@param args table
---@return halo.AnalysisOptions
function curves.options(args) return { qmin = args.qmin, qmax = args.qmax, background = args.background } end

---@param data halo.Data
---@param args table
---@return halo.Data
local function with_slit(data, args)
  if not args.slit_length or data.kind ~= "1d" then return data end
  return halo.data { q = data.q, I = data.I, dI = data.dI, slit_length = args.slit_length, title = data.title }
end

---@param row halo.series.Record
---@param found table
local function fill(row, found)
  for _, value in ipairs(found.values or require "halo.analysis.result".kind_of(found).values) do
    row.names[#row.names + 1] = value[1]
    row.best[value[1]], row.sigma[value[1]] = found[value[1]], found.sigma[value[1]]
  end
  row.chi2, row.chi2_reduced, row.n, row.converged = found.chi2, found.chi2_reduced, found.n, true
  for _, warning in ipairs(found.warnings) do
    local known = false
    for _, said in ipairs(row.warnings) do known = known or said == warning end
    row.warnings[#row.warnings + 1] = not known and warning or nil
  end
end

---@param sets {data: halo.Data|string, file: string}[]
---@param args table
---@param analyse fun(data: halo.Data): table
---@return halo.Outcome
local function tabulate(sets, args, analyse)
  if args.plot or args.save then
    core.fail "--plot and --save are for one data set; expected FILE#N, or only --table"
  end
  local series, status = { names = {}, rows = {} }, 0
  for k, set in ipairs(sets) do
    local data = set.data --[[@as any]]
    local row, done, found = records.new(type(data) == "string" and { file = set.file } or data --[[@as table]]),
      false, data
    if type(data) ~= "string" then done, found = core.try(analyse, with_slit(data, args)) end
    if done then fill(row, found --[[@as table]]) else row.error, status = blame.reason(found), 1 end
    series.rows[k], series.names, row.names, row.version = row, row.names[1] and row.names or series.names, nil, nil
  end
  local text = columns.csv(series --[[@as halo.Series]])
  return {
    json = series, status = status, text = function() return (text:gsub("\n$", "")) end,
    save = args.table and function()
      guard.output(args.table, "a table", args.force)
      core.write_text(args.table, text)
    end,
  }
end

---@param args table with `files`
---@param analyse fun(data: halo.Data): table
---@return halo.Outcome
function curves.run(args, analyse)
  local sets, load = {}, data_list.loader()
  for _, file in ipairs(data_list.new(args.files)) do
    local loaded, list = core.try(load, file, reading.of(args))
    if not loaded and #args.files == 1 then error(list, 0) end
    for _, data in ipairs(loaded and list or { blame.reason(list) }) do
      sets[#sets + 1] = { data = data, file = file }
    end
  end
  if #sets > 1 or args.table then return tabulate(sets, args, analyse) end
  local data = sets[1].data --[[@as any]]
  if type(data) == "string" then check.fail("%s", data) end ---@cast data halo.Data
  local found = analyse(with_slit(data, args))
  if args.slit_length then table.move(data.warnings, 1, #data.warnings, #found.warnings + 1, found.warnings) end
  local json, text = found:totable(), output.text(found)
  return {
    json = json, text = function() return text end, plot = found,
    save = args.save and function() found:save(args.save, { overwrite = args.force }) end,
  }
end

return curves
