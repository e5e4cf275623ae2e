-- The result of halo.identify: fits in order of their criterion, which prints, plots, and says how to repeat each.
local check = require "halo.util.check"
local core = require "halo.core"
local layout = require "halo.util.layout"
local report = require "halo.util.report"
local result = require "halo.fit.result"

local ranking = { ALIKE = 6 } -- below that, the evidence is not strong (Kass and Raftery, JASA 90, 773)

---A list of fits, the best first, with one for each model. It prints as a report, and plots the best few.
---@class halo.Ranking
---@field [integer] halo.Fit
---@field scores number[] how far each is behind the first, in chi2/s + (free values)(ln(rows) + 2)
---@field s number the least reduced chi2, if that is over 1 or the data have no dI; otherwise 1
---@field alike integer how many of the first the data cannot tell apart: their scores are under 6
---@field others string[] the models that were tried and fell further behind, the best first
---@field failed table<string, string> those that gave no fit, and why
---@field interrupted boolean Ctrl-C or `progress` stopped it, with what it had
---@field warnings string[] as that no model fits
local Ranking = {}

local MOST_PLOTTED = 4

---For each free value: that of the Bayesian information criterion, and 2 more, since among a hundred models some value
---always gains a little by chance.
---@param rows integer
---@return number
local function charge(rows) return math.log(rows) + 2 end

---@param results {chi2: number, n: integer, free: integer}[]
---@param base halo.fit.Prepared
---@param rows integer
---@return number[] scores less the least
---@return number s
function ranking.scores(results, base, rows)
  local s, scores, least = math.huge, {}, math.huge
  for _, r in ipairs(results) do s = math.min(s, r.chi2 / math.max(r.n - r.free, 1)) end
  s = math.max(s, (base.parts[1].data.dI or base.spec.errors) and 1 or 1e-12)
  for k, r in ipairs(results) do
    scores[k] = r.chi2 / s + r.free * charge(rows)
    least = math.min(least, scores[k])
  end
  for k, score in ipairs(scores) do scores[k] = score - least end
  return scores, s
end

---@param self any
---@return halo.Ranking
local function checked(self) return check.self(self, "halo.Ranking", "a ranking") end

---@param word any
---@return string
local function quoted(word)
  word = tostring(word)
  return word:find "^[%w_@+=:,./-]+$" and word or "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@param value any
---@return string
local function spelt(value)
  if type(value) == "userdata" then value = value:totable() end
  return type(value) == "table" and table.concat(value, ",") or tostring(value)
end

---@param words string[]
---@param part halo.fit.Part
local function add_options(words, part)
  local spec, data, columns = part.spec, part.data, {}
  for _, name in ipairs(check.sorted_keys(data.columns or {})) do
    columns[#columns + 1] = name .. "=" .. data.columns[name]
  end
  local options = {
    qmin = spec.qmin, qmax = spec.qmax, errors = spec.errors and spec.errors.relative, q_unit = data.q_unit,
    columns = columns[1] and table.concat(columns, ","), wavelength = data.wavelength,
    precision = part.model.precision ~= "f64" and part.model.precision or nil, method = "lm",
  }
  local resolution = type(spec.resolution) == "table" and spec.resolution or {}
  for name, value in pairs(resolution --[[@as table]]) do options[name] = value end
  for _, name in ipairs(check.sorted_keys(options)) do
    words[#words + 1] = ("--%s %s"):format(name:gsub("_", "-"), quoted(options[name]))
  end
  words[#words + 1] = spec.resolution == false and "--no-resolution" or nil
end

---The shell's command that repeats a fit. FILE stands for data that are in no file.
---@param k? integer its place; 1 by default
---@return string
function Ranking:command(k)
  local fit = self[check.whole(k == nil and 1 or k, "k", 1, #checked(self))]
  local prepared = result.origin(fit).prepared
  local part = prepared.parts[1]
  local file = (part.data.file or "FILE"):gsub("^%-", "./-")
    .. ((part.data.dataset or 1) > 1 and "#" .. part.data.dataset or "")
  local words = { "halo fit", quoted(file), quoted(fit.model.name) }
  for _, name in ipairs(check.sorted_keys(part.fixed)) do
    words[#words + 1] = quoted(name .. "=" .. spelt(part.fixed[name]))
  end
  for _, u in ipairs(prepared.unknowns) do
    local bound = prepared.spec.free[u.name].min
    words[#words + 1] = ("%s=%.7g:%s"):format(u.name, fit.best[u.name], bound and bound .. ":" or "")
  end
  add_options(words, part)
  return table.concat(words, " ")
end

---As plain values, which `halo identify --json` prints: `fits` has each one's table, with its `score` and `command`.
---@return table
function Ranking:totable()
  local fields = { fits = {} }
  for name in ("s alike others interrupted warnings"):gmatch "%S+" do fields[name] = checked(self)[name] end
  fields.failed = next(self.failed) and self.failed
  fields = require "halo.util.plain" (fields)
  for k, fit in ipairs(self) do
    fields.fits[k] = fit:totable()
    fields.fits[k].score, fields.fits[k].command = self.scores[k], self:command(k)
  end
  return fields
end

---@param fit halo.Fit
---@return string
local function values_of(fit)
  local words = {}
  for _, name in ipairs(fit.names) do
    words[#words + 1] = name ~= "scale" and name ~= "background" and ("%s %.4g"):format(name, fit.best[name]) or nil
  end
  return table.concat(words, ", ") .. (fit.converged and "" or " (NOT converged)")
end

---@param text string
---@return string
local function paragraph(text) return table.concat(layout.wrap(text, 110), "\n") end

---@param fits halo.Fit[]
---@return boolean
local function any_fits(fits)
  for _, fit in ipairs(fits) do
    if not fit.interrupted and not result.origin(fit).is_off then return true end
  end
  return false
end

---@param self halo.Ranking
---@return string
local function describe(self)
  local rows, commands, alike = { { "", "model", "score", "reduced chi2", "free", "values" } }, {}, {}
  for k, fit in ipairs(self) do
    rows[k + 1] = { tostring(k), fit.model.name, ("%.1f"):format(self.scores[k]), ("%.4g"):format(fit.chi2_reduced),
      tostring(#fit.names), values_of(fit) }
    commands[k], alike[k] = ("%2d  %s"):format(k, self:command(k)), k <= self.alike and fit.model.name or nil
  end
  local failed = check.sorted_keys(self.failed)
  local blocks = {
    ("%d models fitted to %d points. The score is chi2%s + %.2f for each free value, less the first's."):format(
      #self + #self.others, self[1].n, self.s ~= 1 and ("/%.3g"):format(self.s) or "", charge(self[1].n)),
    report.table(rows, "rlrrrl"),
  }
  blocks[#blocks + 1] = not self.interrupted and any_fits(self) and paragraph(alike[2]
    and ("The data cannot tell these apart: %s."):format(table.concat(alike, ", "))
    or ("The data prefer %s to every other model that was tried."):format(alike[1])) or nil
  blocks[#blocks + 1] = failed[1] and paragraph(("No fit of: %s."):format(table.concat(failed, ", ")))
  blocks[#blocks + 1] = table.concat(commands, "\n")
  blocks[#blocks + 1] = self.warnings[1] and table.concat(self.warnings, "\n")
  return table.concat(blocks, "\n\n")
end

local META = { __name = "halo.Ranking", __index = Ranking, __tostring = describe }

---@param self halo.Ranking
---@param script halo.plot.Script
---@param options halo.PlotOptions
function META.__plot(self, script, options)
  local list = require "halo.plot.gather" (table.move(self, 1, MOST_PLOTTED, 1, {}))
  if list[1].z then
    return require "halo.plot.maps" (script, { list[1] }, options, options.title or self[1].model.name)
  end
  for k, series in ipairs(list) do series.label, series.fit_label, series.bare = nil, self[k].model.name, k > 1 end
  require "halo.plot.curves" (script, list, options, options.title or list[1].title or "")
end

---@param fits halo.Fit[] in the order that settles ties
---@param base halo.fit.Prepared
---@param fields table `others`, `failed` and `interrupted`
---@return halo.Ranking
function ranking.new(fits, base, fields)
  if not fits[1] then
    local name = check.sorted_keys(fields.failed)[1]
    core.fail(name and ("no model gave a fit; %s: %s"):format(name, fields.failed[name]) or "interrupted")
  end
  local results, order = {}, {}
  for k, fit in ipairs(fits) do
    results[k], order[k] = { chi2 = fit.chi2, n = fit.n, free = #fit.names, size = #fit.model.parameters }, k
  end
  local scores, s = ranking.scores(results, base, fits[1].n)
  table.sort(order, function(a, b) -- of two names for one curve, the plainer comes first
    local x, y = math.floor(20 * scores[a]), math.floor(20 * scores[b])
    return x < y or x == y and (results[a].size < results[b].size or results[a].size == results[b].size and a < b)
  end)
  fields.scores, fields.s, fields.alike, fields.warnings = {}, s, 0, check.copy(base.parts[1].data.warnings)
  for k, at in ipairs(order) do
    fields[k], fields.scores[k] = fits[at], scores[at]
    fields.alike = fields.alike + (scores[at] < ranking.ALIKE and 1 or 0)
  end
  if fields.interrupted then
    table.insert(fields.warnings, "The ranking was interrupted, so a better model may not have had its turn.")
  elseif not any_fits(fits) then
    table.insert(fields.warnings, ("No model fits within the errors: the first leaves a reduced chi2 of %.3g, or "
      .. "residuals that are not noise. The order says only which come nearest. Try a narrower range of q, or a sum "
      .. "of models."):format(fields[1].chi2_reduced))
  end
  return setmetatable(fields, META)
end

return ranking
