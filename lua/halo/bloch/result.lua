-- The result of a refinement: its fields, its report and its file. tests/reference/refinement.json is a sample.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local document = require "halo.util.document"
local guard = require "halo.util.guard"
local figures = require "halo.bloch.figures"
local layout = require "halo.util.layout"
local lists = require "halo.bloch.lists"
local report = require "halo.util.report"
local shelves = require "halo.model.shelf"

local results = {}

results.CALIBRATION = { "gain_x", "gain_y", "offset_x", "offset_y", "rotation" }

local FORMAT = "halo refinement"
local SHOWN = 12 -- structure factors in the report

-- What a later refinement takes from this one, and then the rest of the file.
local CARRIED = {
  "constraint", "ridge", "kinematic", "friedel", "zigmoid", "incident", "fixed", "t", "scale", "offset", "calibration",
  "corrections", "amplitudes", "ug",
}
local KEPT = {
  "converged", "interrupted", "steps", "evaluations", "objective", "square", "unexplained", "kV", "thickness",
  "warnings", "undetermined", "scan", "least_error", "weak", "reflections", table.unpack(CARRIED),
}
local TYPES = {
  constraint = "string", ridge = "number", kinematic = "number", friedel = "number", zigmoid = "number",
  incident = "number", fixed = "table", t = "number|table", scale = "number", offset = "number", calibration = "table",
  corrections = "table", amplitudes = "table", ug = "table|userdata",
}
local WARNINGS = {
  interrupted = "The refinement was interrupted. This is its best point so far, from which it can be continued.",
  blocked = "The refinement stopped where the waves overflow or the crystal is too thick; try another start.",
  ["out of steps"] = "The refinement ran out of steps before it converged. Continue it, or allow more steps.",
}

---A problem of core.bloch_refine at its best point.
---@class halo.bloch.Run: halo.CrystalState
---@field [string] any

---@class halo.Refinement
local Refinement = { __name = "halo.Refinement" }
Refinement.__index = Refinement

---@param result any
---@return halo.Refinement
local function checked(result) return check.self(result, "halo.Refinement", "a refinement") end

---@param t number|number[]
---@param wavelength number
---@return number|number[]
local function thickness_of(t, wavelength)
  if type(t) == "number" then return t / (math.pi * wavelength) end
  local list = {}
  for k, value in ipairs(t) do list[k] = thickness_of(value, wavelength) end
  return list
end

---@param values halo.Buffer|number[]
---@return halo.Calibration
function results.named(values)
  local calibration = {}
  for i, name in ipairs(results.CALIBRATION) do calibration[name] = values[i] end
  return calibration
end

---@param runs halo.bloch.Run[]
---@return halo.Refinement
function results.new(runs)
  local best, scan, last = runs[1], {}, runs[#runs].outcome
  local self = setmetatable({ steps = 0, evaluations = 0, interrupted = last == "interrupted" }, Refinement)
  for k, run in ipairs(runs) do
    best = run.objective < best.objective and run or best
    scan[k] = run.scan and {
      start = run.first_t, t = lists.mean(run.t), objective = run.objective, converged = run.outcome == "converged",
    }
    self.steps, self.evaluations = self.steps + run.steps, self.evaluations + run.evaluations
  end
  local pattern, outcome = best.pattern, self.interrupted and last or best.outcome
  self.pattern, self.objective, self.square, self.shift = pattern, best.objective, best.square, best.shift
  for _, name in ipairs(CARRIED) do self[name] = best[name] end
  self.fixed, self.calibration = check.sorted_keys(best.fixed), best.calibration and results.named(best.calibration)
  self.corrections = best.corrections and best.corrections:reshape(-1, 2):totable()
  self.amplitudes, self.reflections = best.kinematic > 0 and best.amplitudes or nil, pattern.reflections
  self.kV, self.thickness = pattern.kV, pattern.wavelength and thickness_of(best.t, pattern.wavelength)
  self.scan, self.converged, self.warnings = scan[1] and scan, outcome == "converged", { WARNINGS[outcome] }
  require "halo.bloch.evidence" (self, best)
  return self
end

---Its fields as numbers, strings and lists, but for `pattern` and `shift`.
---@return table
function Refinement:totable()
  checked(self)
  local fields = {}
  for _, name in ipairs(KEPT) do fields[name] = self[name] end
  return require "halo.util.plain" (fields)
end

---Writes the result as `.json`, from which `halo.bloch.refine` can continue: see its option `start`.
---@param path string
---@param options? halo.SaveOptions
function Refinement:save(path, options)
  local fields = checked(self):totable()
  if not check.path(path):lower():find "%.json$" then core.expected(path, "the path", "a name that ends in .json") end
  guard.output(path, "a refinement", guard.overwrite(options))
  document.write(path, document.new(FORMAT, fields))
end

---@param result table
---@param pattern halo.Pattern
---@return table
local function carried(result, pattern)
  local start = {}
  for _, name in ipairs(CARRIED) do start[name] = result[name] end
  check.options(start, TYPES, "start")
  lists.rows(start.ug, "the ug of start", 2, pattern.factors)
  if result.reflections and pattern.reflections then
    for j, hkl in ipairs(lists.rows(result.reflections, "the reflections of start", 3, pattern.factors)) do
      local its, own = table.concat(hkl, " "), table.concat(pattern.reflections[j], " ")
      if its ~= own then check.fail("u[%d] of start is that of %s; expected %s, as in the pattern", j, its, own) end
    end
  end
  local names = start.fixed or {}
  start.fixed, start.t_per_tilt = {}, type(start.t) == "table" or nil
  for _, name in ipairs(names) do
    core.choose(tostring(name), "fixed part", { "ug", "t", "scale", "offset", "calibration", "corrections" })
    start.fixed[name] = true
  end
  return start
end

---@param path string
---@return table # the fields of a saved result
function results.read(path)
  return blame.within(path .. ": ", document.check, core.parse_json(shelves.read(path), path), FORMAT)
end

---The options that continue a result, or the file of one.
---@param source halo.Refinement|string
---@param pattern halo.Pattern
---@return table
function results.as_start(source, pattern)
  if type(source) ~= "string" then return carried(source, pattern) end
  return blame.within(source .. ": ", carried, results.read(source), pattern)
end

---@param self halo.Refinement
---@return string
local function parameters(self)
  local rows, errors, fixed = { { "parameter", "value", "least error", "units" } }, self.least_error or {}, {}
  for _, name in ipairs(self.fixed) do fixed[name] = true end
  ---@param name string
  ---@param value number|number[]
  ---@param group string
  ---@param least? number|number[]
  ---@param units? string
  local function add(name, value, group, least, units)
    local text = fixed[group] and "fixed" or least and ("%.2g"):format(lists.mean(least)) or ""
    name = type(value) == "table" and name .. " (mean)" or name
    rows[#rows + 1] = { name, ("%.6g"):format(lists.mean(value)), text, units }
  end
  add("t", self.t, "t", errors.t, "Ang^2")
  if self.thickness then add("thickness", self.thickness, "t", errors.thickness, "Ang") end
  add("scale", self.scale, "scale", errors.scale)
  add("offset", self.offset, "offset", errors.offset)
  for i, name in ipairs(self.calibration and results.CALIBRATION or {}) do
    local units = i == 5 and "degrees" or i > 2 and "mrad" or nil
    add(name, self.calibration[name], "calibration", (errors.calibration or {})[name], units)
  end
  if self.corrections then
    local sizes = {}
    for k, c in ipairs(self.corrections) do sizes[k] = lists.length(c) end
    add("correction", sizes, "corrections", errors.corrections, "mrad")
  end
  return report.table(rows, "lrrl")
end

---@param self halo.Refinement
---@return string
local function strongest(self)
  local ug, order, sizes = self.ug:totable(), {}, {}
  for j, u in ipairs(ug) do order[j], sizes[j] = j, lists.length(u) end
  table.sort(order, function(a, b) return sizes[a] > sizes[b] or sizes[a] == sizes[b] and a < b end)
  local errors, hkl = (self.least_error or {}).ug, self.reflections
  local rows = { { "j", hkl and "hkl" or "", "|u| (1/Ang^2)", errors and "least error" or "", "phase (degrees)" } }
  for k = 1, math.min(#order, SHOWN) do
    local j = order[k]
    local phase = ("%.1f"):format(math.deg(math.atan(ug[j][2], ug[j][1]))):gsub("^%-0(.0)$", "0%1")
    rows[k + 1] = {
      tostring(j), hkl and table.concat(hkl[j], " ") or "", ("%.6f"):format(sizes[j]),
      errors and ("%.1e"):format(errors[j]) or "", phase,
    }
  end
  return ("The strongest %d of %d structure factors:\n%s"):format(#rows - 1, #ug, report.table(rows, "rrrrr"))
end

---@param self halo.Refinement
---@return string
local function describe(self)
  local blocks = {
    ("objective %.7g, square %.7g (%.2g%% of the data's), %s after %d evaluations"):format(self.objective, self.square,
      100 * self.unexplained, self.converged and "converged" or "NOT converged", self.evaluations),
    parameters(self), strongest(self),
  }
  if self.scan then
    local rows = { { "starting t", "t", "objective" } }
    for k, run in ipairs(self.scan) do
      local note = not run.converged and "not converged" or nil
      rows[k + 1] = { ("%g"):format(run.start), ("%.5g"):format(run.t), ("%.7g"):format(run.objective), note }
    end
    blocks[#blocks + 1] = report.table(rows, "rrrl")
  end
  local lines = { "What the data leave undetermined:" }
  for k, sentence in ipairs(self.undetermined) do
    lines[k + 1] = "- " .. table.concat(layout.wrap(sentence, 98), "\n  ")
  end
  if lines[2] then blocks[#blocks + 1] = table.concat(lines, "\n") end
  if self.warnings[1] then blocks[#blocks + 1] = table.concat(self.warnings, "\n") end
  return table.concat(blocks, "\n\n")
end

---@param self halo.Refinement
---@param script halo.plot.Script
---@param options halo.PlotOptions
local function plot(self, script, options) figures.discs(self.pattern, self, script, options) end

Refinement.__tostring, Refinement.__plot = describe, plot

---Measured and calculated intensities along a line of tilts, as a figure that `halo.plot` draws by itself.
---@param options? halo.RockingOptions
---@return table
function Refinement:rocking_curves(options) return figures.rocking(checked(self).pattern, self, options) end

return results
