-- halo.size_distribution
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local core = require "halo.core"
local names_of = require "halo.fit.names"
local result = require "halo.analysis.result"
local rows = require "halo.analysis.rows"
local settings = require "halo.model.settings"

---@class halo.SizeSpec: halo.AnalysisOptions
---@field data halo.Data
---@field model? string|table|halo.Model one form factor; "sphere" by default
---@field parameter? string the size that is distributed; by default the model's first
---@field min? number by default, for a length, π/qmax
---@field max? number by default π/qmin
---@field fixed? table<string, any> the model's other settings; its contrast sets the volume fractions
---@field device? halo.DeviceChoice with a model's name

---@class halo.SizeDistribution: halo.CurveAnalysis
---@field model string
---@field parameter string
---@field units string of the sizes
---@field edges halo.Buffer of the bins, which are even in log
---@field sizes halo.Buffer the mean of each, by volume
---@field volume halo.Buffer the volume fraction in each bin
---@field dvolume halo.Buffer one standard deviation
---@field volfraction number their sum
---@field volume_mean number the mean size, by volume

local SIZES = result.define {
  class = "halo.SizeDistribution", name = "size_distribution", title = "The distribution of sizes",
  values = { { "volfraction", "" }, { "volume_mean", "" }, { "background", "1/cm" } },
  columns = function(found)
    return { { "size", found.sizes }, { "volume", found.volume }, { "dvolume", found.dvolume } }
  end,
  series = function(found)
    local axes = { { name = found.parameter, units = found.units, log = true }, { name = "volume fraction in a bin" } }
    return { axes = axes, x = found.sizes, y = found.volume, dy = found.dvolume }
  end,
}

local BINS = core.size_bins
local TOLERANCE = 1e-4 -- of a bin's curve, which is far below any noise

---@param spec table
---@return halo.Model
local function model_of(spec)
  ---@type any
  local model = spec.model == nil and "sphere" or spec.model
  if type(model) == "string" or check.is_table(model) then
    model = catalogue.model(model, { device = spec.device, tolerance = TOLERANCE })
  elseif check.class_of(model) ~= "halo.Model" then
    core.expected(model, "model", "a name or a halo.Model")
  elseif spec.device then
    core.fail "device is given with a model that is already made; expected it in halo.model"
  end
  local members = catalogue.recipe(model).members
  for _, member in ipairs(members) do
    if member.entry.structure_factor then
      check.fail("the model %s has a structure factor, so its curves do not add; expected a form factor", model.name)
    end
  end
  if #members > 1 or names_of(model).of.A_scale or names_of(model).of.AB_scale then
    check.fail("the model %s is a sum or a product; expected one form factor", model.name)
  end
  return model
end

---@param model halo.Model
---@param name? string
---@return halo.Parameter
local function size_of(model, name)
  local names, sizes = {}, {}
  for _, p in ipairs(model.parameters) do
    if p.kind == "volume" and not p.whole then names[#names + 1], sizes[p.name] = p.name, p end
  end
  if not names[1] then check.fail("the model %s has no size; expected one such as sphere", model.name) end
  core.choose(name or names[1], "parameter", names)
  return sizes[name or names[1]]
end

---@param spec table
---@param size halo.Parameter
---@param used halo.Data
---@return number[]
local function edges_of(spec, size, used)
  if size.units ~= "Ang" and not (spec.min and spec.max) then
    check.fail("%s is no length, so q does not tell its range; expected min and max", size.name)
  end
  local min, max = spec.min or math.pi / used.q[#used], spec.max or math.pi / used.q[1]
  if not (min < max and min >= size.limits[1] and max <= size.limits[2]) then
    check.fail("%s has min %g and max %g; expected min < max, within the model's limits", size.name, min, max)
  end
  return core.spaced(min, max, BINS + 1, true):totable()
end

---Each bin's curve is the model's mean over it.
---@param model halo.Model
---@param used halo.Data
---@param fixed table<string, any>
---@param name string
---@param edges number[]
---@return {curves: halo.Buffer, sizes: number[]}
local function bins_of(model, used, fixed, name, edges)
  for key in pairs(fixed) do
    if key == "scale" or key == "background" or type(key) == "string" and settings.split(key) == name then
      check.fail("fixed has %s, which is what the distribution finds; expected it left out", key)
    end
  end
  core.check_pars(model, fixed)
  local sets, sizes = {}, {}
  for k = 1, BINS do
    local pars = check.copy(fixed)
    sizes[k] = (edges[k] + edges[k + 1]) / 2
    pars.background, pars[name], pars[settings.name(name, "type")] = 0, sizes[k], "uniform"
    sets[k], pars[settings.name(name, "width")] = pars, edges[k + 1] / sizes[k] - 1
  end
  local middle = model:distribution(name, sets[BINS // 2]) -- the larger particles of a bin hold more of its volume
  for k = 1, BINS do sizes[k] = sizes[k] * (middle.volume_mean or middle.number_mean) / middle.number_mean end
  return { curves = model:eval_many(used, sets):to(core.host):reshape(BINS * #used), sizes = sizes }
end

---The prior pulls the last bins to 0, so a pile shows a little way in.
---@param found table
local function judge_ends(found)
  local volume, dvolume = found.volume:totable(), found.dvolume:totable()
  for name, first in pairs { min = 1, max = BINS - 2 } do
    local sum, sigma = 0, 0
    for k = first, first + 2 do sum, sigma = sum + volume[k], sigma + dvolume[k] end
    if sum > 2 * sigma and sum > 0.02 * found.volfraction then
      result.warn(found, "Volume piles up at the %s of the size range, so there is more beyond it.", name)
    end
  end
end

---@param given halo.SizeSpec
---@return halo.SizeDistribution
return function(given)
  if not check.is_table(given) then core.expected(given, "the argument of halo.size_distribution", "a table") end
  local spec = rows.options(given, {
    data = "any", model = "any", parameter = "string", min = "number", max = "number", fixed = "table", device = "any",
  })
  rows.positive(spec, "min")
  rows.positive(spec, "max")
  local used, model, fixed = rows.of(spec.data, spec), model_of(spec), spec.fixed or {}
  local size = size_of(model, spec.parameter)
  local edges = edges_of(spec, size, used)
  local bins = bins_of(model, used, fixed, size.name, edges) --[[@as table]]
  bins.background = spec.background
  local found = result.of_rows(core.size_distribution(used, bins), used, spec.data)
  found.model, found.parameter, found.units = model.name, size.name, size.units
  found.edges, found.sizes = core.host:buffer("f64", edges), core.host:buffer("f64", bins.sizes)
  judge_ends(found)
  local defaults = {}
  for _, p in ipairs(model.parameters) do
    defaults[#defaults + 1] = p.kind == "sld" and not p.entry and not fixed[p.name] and p.name .. " = " .. p.default
      or nil
  end
  if defaults[1] then
    result.warn(found, "The volume fractions rest on the model's default %s.", table.concat(defaults, ", "))
  end
  return setmetatable(found, SIZES)
end
