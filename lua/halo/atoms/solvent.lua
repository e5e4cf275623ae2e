-- What a mixture and a docking share: the rows to fit, and the values of the solvent. Scale and background are solved
-- for.
local check = require "halo.util.check"
local core = require "halo.core"
local parts = require "halo.fit.parts"

local solvent = {}

solvent.FIELDS = {
  data = "any", qmin = "number", qmax = "number", resolution = "table|boolean", errors = "table", fixed = "table",
    free = "table",
  radiation = "string", hetero = "boolean", waters = "boolean",
}

---@class halo.atoms.Setting
---@field data halo.Data the rows that are fitted
---@field fixed table<string, number>
---@field free table<string, halo.Range> each with a start
---@field values fun(p?: table<string, number>): number[] as the core takes them; by default where they start

---@param spec halo.SolutionSpec
---@param rows halo.ParameterRow[]
---@return halo.atoms.Setting
function solvent.setting(spec, rows)
  local part, types, free, fixed = { spec = spec }, {}, {}, spec.fixed or {}
  parts.measure(part --[[@as halo.fit.Part]], spec.data)
  for _, row in ipairs(rows) do types[row[1]] = "number" end
  for name in ("scale background"):gmatch "%S+" do
    if fixed[name] then check.fail("fixed has %s; expected none, since it is always fitted here", name) end
  end
  check.options(fixed, types, "fixed")
  for _, name in ipairs(check.sorted_keys(spec.free or {}, "free")) do
    local given = spec.free[name] ---@type any
    if name ~= "scale" and name ~= "background" then
      core.choose(name, "free parameter", check.sorted_keys(types))
      free[name] = check.copy(check.options(type(given) == "number" and { start = given } or given, { start = "number",
        min = "number", max = "number", prior = "table" }, "free." .. name))
    end
  end
  local starts = {}
  for _, row in ipairs(rows) do
    local name, range = row[1], free[row[1]]
    starts[name] = check.finite(range and range.start or fixed[name] or row[3], name)
    if range and not range.start then
      range.start = math.min(math.max(starts[name], range.min or -math.huge), range.max or math.huge)
      starts[name] = range.start
    end
  end
  return { data = part.fitted, fixed = fixed, free = free, values = function(p)
    local list = { 0, 0, 0, 0, 0 }
    for k, row in ipairs(rows) do list[k] = (p or starts)[row[1]] or starts[row[1]] end
    return list
  end }
end

---By how much a chi2 may exceed the least, and be about as good: by one standard deviation of chi2, in the scatter that
---the best fit leaves.
---@param chi2 number
---@param n integer
---@return number
function solvent.leeway(chi2, n) return math.sqrt(2 * n) * math.max(chi2 / n, 1) end

return solvent
