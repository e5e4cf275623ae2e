-- halo.mixture. The weights are solved for within each step of a fit of the solvent's values.
local check = require "halo.util.check"
local core = require "halo.core"
local fits = require "halo.fit"
local report = require "halo.util.report"
local shelves = require "halo.model.shelf"
local solvent = require "halo.atoms.solvent"
local structure = require "halo.atoms.structure"

local FIELDS = check.copy(solvent.FIELDS)
FIELDS.structures, FIELDS.states, FIELDS.location, FIELDS.progress = "table|string", "number", "string", "function"

local MOST_STATES, MOST_FILES, RUNNERS_UP, MOST_ROUNDS = 8, 5000, 10, 6

---@class halo.MixtureSpec: halo.SolutionSpec
---@field structures string|string[] files; each model of a file is a structure
---@field states? integer the most that may have a weight, up to 8; by default any number
---@field location? string the alternate one
---@field progress? fun(done: integer, total: integer): boolean? counts structures

---@class halo.MixtureState
---@field weights number[] volume fractions that sum to 1, one for each structure in the order given
---@field chosen integer[] the structures whose weight is above 0, the heaviest first
---@field chi2 number
---@field best table<string, number> scale, background, and the free values of the solvent

---The best weights. It prints, and `halo.plot` draws its fit.
---@class halo.Mixture: halo.MixtureState
---@field names string[] of the structures
---@field others halo.MixtureState[] with `states`, the runners-up; without, the best of one, two and three structures
---@field n integer the rows that were fitted
---@field data halo.Data those rows
---@field curve halo.Buffer
---@field residuals halo.Buffer (curve - I)/dI
---@field warnings string[]
local Mixture = {}

---As plain values: all but the data and the curves.
---@return table
function Mixture:totable()
  local fields = check.copy(check.self(self, "halo.Mixture", "a mixture")) --[[@as table]]
  fields.data, fields.curve, fields.residuals = nil, nil, nil
  return require "halo.util.plain" (fields)
end

---@param found halo.Mixture
---@return string
local function describe(found)
  local rows, others, values, alike = { { "structure", "weight" } }, { { "chi2", "other weights" } }, {}, 0
  for k, index in ipairs(found.chosen) do
    rows[k + 1] = { found.names[index], ("%.3f"):format(found.weights[index]) }
  end
  for k, name in ipairs(check.sorted_keys(found.best)) do values[k] = ("%s = %.4g"):format(name, found.best[name]) end
  for k, other in ipairs(found.others) do
    local cells = {}
    for j, index in ipairs(other.chosen) do cells[j] = ("%s %.2f"):format(found.names[index], other.weights[index]) end
    others[k + 1] = { ("%.2f"):format(other.chi2), table.concat(cells, ", ") }
    alike = alike + (other.chi2 <= found.chi2 + solvent.leeway(found.chi2, found.n) and 1 or 0)
  end
  local blocks = {
    ("%d of %d structures fitted to %d points: chi2 %.2f (%.4g a point)"):format(#found.chosen, #found.names, found.n,
      found.chi2, found.chi2 / found.n),
    report.table(rows, "lr"), table.concat(values, ", "), others[2] and report.table(others, "rl"),
  }
  blocks[#blocks + 1] = alike > 0 and ("The first %s about as well, so the data do not settle the weights."):format(
    alike == 1 and "of those fits" or alike .. " of those fit") or nil
  blocks[#blocks + 1] = found.warnings[1] and table.concat(found.warnings, "\n")
  return table.concat(blocks, "\n\n")
end

local META = { __name = "halo.Mixture", __index = Mixture, __tostring = describe }

---@param found halo.Mixture
---@param script halo.plot.Script
---@param options halo.PlotOptions
function META.__plot(found, script, options)
  local series = require "halo.plot.gather" (found.data)[1]
  series.fitted, series.residuals = found.curve, found.residuals
  require "halo.plot.curves" (script, { series }, options, options.title or "The mixture")
end

---@param spec halo.MixtureSpec
---@return halo.core.Molecule[]
---@return string[] names
---@return string[] warnings the first of each kind
local function read_all(spec)
  local paths, sources = type(spec.structures) == "string" and { spec.structures } or spec.structures, {}
  if not (check.is_list(paths) and paths[1] and #paths <= MOST_FILES) then
    core.expected(paths, "structures", ("a list of 1 to %d files"):format(MOST_FILES))
  end
  for k, path in ipairs(paths --[[@as string[] ]]) do
    if type(path) ~= "string" then core.expected(path, "an item of structures", "a path") end
    sources[k] = structure.read(shelves.new():read_raw(path), path, { model = "all", location = spec.location })
  end
  local made, names, warnings, said = structure.molecules(sources, spec, true), {}, {}, {}
  for k, molecule in ipairs(made) do
    local path = paths[molecule.source]
    local is_alone = (made[k - 1] or {}).source ~= molecule.source and (made[k + 1] or {}).source ~= molecule.source
    names[k] = is_alone and path or ("%s#%d"):format(path, molecule.model)
    for _, warning in ipairs(molecule.warnings) do
      warnings[#warnings + 1], said[warning:sub(#path + 1)] = not said[warning:sub(#path + 1)] and warning or nil, true
    end
  end
  for _, source in ipairs(sources) do source.atoms:close() end
  return made, names, warnings
end

---@class halo.atoms.Mixing
---@field mixer halo.core.Mixer
---@field setting halo.atoms.Setting
---@field rows halo.ParameterRow[]
---@field count integer

---The fit of the solvent sees only residuals, as the curve of data that are 0.
---@param m halo.atoms.Mixing
---@param chosen integer[]
---@return halo.MixtureState
---@return halo.Buffer residuals
---@return string[] warnings
local function solve(m, chosen)
  local setting, best, warnings = m.setting, {}, {}
  if next(setting.free) then
    local places, fixed = core.spaced(1, #setting.data, #setting.data, false), check.copy(setting.fixed)
    ---@type table
    local model = { parameters = m.rows, intensity = function(_, p) return (m.mixer:solve(setting.values(p),
      chosen)) end }
    fixed.scale, fixed.background = 1, 0
    local fit = fits.one {
      data = require "halo.data".new { q = places, I = core.host:zeros("f64", #places), dI = 1 }, fixed = fixed,
        free = setting.free, method = "lm",
      model = model,
    }
    best, warnings = fit.best, fit.warnings
  end
  local residuals, amounts, background = m.mixer:solve(setting.values(best), chosen)
  local state = { weights = {}, chosen = {}, chi2 = 0, best = best }
  best.scale, best.background, amounts = 0, background, amounts:totable()
  for _, residual in ipairs(residuals:totable()) do state.chi2 = state.chi2 + residual ^ 2 end
  for _, amount in ipairs(amounts) do best.scale = best.scale + amount end
  for k = 1, m.count do state.weights[k] = 0.0 end
  for k, index in ipairs(chosen) do
    if amounts[k] > 0 then state.weights[index], state.chosen[#state.chosen + 1] = amounts[k] / best.scale, index end
  end
  table.sort(state.chosen, function(a, b) return state.weights[a] > state.weights[b]
    or state.weights[a] == state.weights[b] and a < b end)
  return state, residuals, warnings
end

---The subsets that lead at one solvent are each given their own, and the best of those is where to look again.
---@param m halo.atoms.Mixing
---@param states integer
---@param start table<string, number>
---@param wanted integer
---@return halo.MixtureState[] # the best first
local function best_subsets(m, states, start, wanted)
  local list, tried, listed = {}, {}, {}
  for round = 1, MOST_ROUNDS do
    local lead = list[1]
    for _, subset in ipairs(m.mixer:subsets(m.setting.values(lead and lead.best or round == 1 and start or nil), states,
      2 * wanted)) do
      local state = not tried[table.concat(subset, " ")] and solve(m, subset)
      local key = state and table.concat(state.chosen, " ")
      tried[table.concat(subset, " ")] = true
      if key and not listed[key] then list[#list + 1], listed[key] = state, true end
    end
    table.sort(list, function(a, b) return a.chi2 < b.chi2 end)
    if list[1] == lead or not next(m.setting.free) then break end
  end
  return table.move(list, 1, wanted, 1, {})
end

---@param spec halo.MixtureSpec
---@return halo.Mixture
return function(spec)
  if not check.is_table(spec) then core.expected(spec, "the argument of halo.mixture", "a table") end
  check.options(spec, FIELDS)
  local states = spec.states and check.whole(spec.states, "states", 1, MOST_STATES)
  local made, names, warnings = read_all(spec)
  local rows, objects, all = structure.parameters(spec, made[1].bare), {}, {}
  local setting = solvent.setting(spec, rows)
  for k, molecule in ipairs(made) do objects[k], all[k] = molecule.object, k end
  local mixer <close> = core.mixture(objects, setting.data, { progress = spec.progress })
  local m = { mixer = mixer, setting = setting, rows = rows, count = #made }
  local found, residuals, doubts = solve(m, all)
  if not found.chosen[1] then
    core.fail "no structure has a weight above 0; expected data that fall as their curves do"
  end
  local others = states and best_subsets(m, states, found.best, 1 + RUNNERS_UP) or {}
  if states then found, residuals, doubts = solve(m, table.remove(others, 1).chosen) end
  for size = states and 0 or math.min(#found.chosen - 1, 3), 1, -1 do
    local other = best_subsets(m, size, found.best, 1)[1]
    others[#others + 1] = other and #other.chosen == size and other or nil
  end
  local result = found --[[@as halo.Mixture]]
  result.names, result.others, result.n, result.data, result.residuals = names, others, #setting.data, setting.data,
    residuals
  result.curve = core.figure_times(residuals, setting.data.dI, 1, 1, 0) + setting.data.I
  result.warnings = table.move(doubts, 1, #doubts, #warnings + 1, warnings)
  table.move(spec.data.warnings, 1, #spec.data.warnings, #warnings + 1, warnings)
  return setmetatable(result, META)
end
