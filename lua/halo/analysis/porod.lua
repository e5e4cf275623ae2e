-- halo.porod, and what needs the curve extended by it: the invariant and the correlation function.
local core = require "halo.core"
local result = require "halo.analysis.result"
local rows = require "halo.analysis.rows"

local porod = {}

---@class halo.PorodOptions: halo.AnalysisOptions
---@field power? number holds it

---I = constant q^-power + background.
---@class halo.Porod: halo.CurveAnalysis
---@field power number
---@field constant number

---@class halo.InvariantOptions: halo.AnalysisOptions
---@field contrast? number between the two phases, in 1e-6/Å²; gives `volfraction`
---@field volfraction? number of either phase; gives `contrast`

---Its `curve` has the two extensions, and is NaN between them.
---@class halo.Invariant: halo.CurveAnalysis
---@field invariant number the integral of q² (I - background) over all q, in 1/(cm Å³)
---@field porod_constant number the limit of q⁴ (I - background)
---@field low_share number of the invariant, below the first point
---@field high_share number beyond the last
---@field q_tail number from where the fitted q⁻⁴ stands for the data
---@field porod_volume? number of a dilute particle, in Å³; there is none under a slit
---@field volfraction? number the root that is at most 0.5, unless it was given
---@field contrast? number
---@field specific_surface? number in 1/Å

---@class halo.Correlation: halo.CurveAnalysis
---@field x halo.Buffer in Å
---@field gamma halo.Buffer the correlation along the normal of a stack, which is 1 at x = 0
---@field long_period? number its first maximum after a negative minimum, in Å
---@field invariant number
---@field low_share number as for `halo.invariant`
---@field high_share number

local POROD = result.define {
  class = "halo.Porod", name = "porod", title = "A power law", columns = result.fit_columns, series = result.fit_series,
  values = { { "power", "" }, { "constant", "" }, { "background", "1/cm" } },
}

local INVARIANT = result.define {
  class = "halo.Invariant", name = "invariant", title = "The invariant",
  columns = result.fit_columns, series = result.fit_series,
  values = {
    { "invariant", "1/(cm Ang^3)" }, { "low_share", "" }, { "high_share", "" }, { "porod_constant", "1/(cm Ang^4)" },
    { "background", "1/cm" }, { "porod_volume", "Ang^3" }, { "volfraction", "" }, { "contrast", "1e-6/Ang^2" },
    { "specific_surface", "1/Ang" },
  },
}

local CORRELATION = result.define {
  class = "halo.Correlation", name = "correlation_function", title = "The correlation function",
  values = { { "long_period", "Ang" }, { "invariant", "1/(cm Ang^3)" }, { "background", "1/cm" } },
  columns = function(found) return { { "x (A)", found.x }, { "gamma", found.gamma } } end,
  series = function(found)
    return { axes = { { name = "x", units = "Ang" }, { name = "γ" } }, x = found.x, y = found.gamma }
  end,
}

local TWO_PHASES = 2e-4 * math.pi ^ 2 -- the invariant is this times contrast^2 volfraction (1 - volfraction)

---@param data halo.Data
---@param options? halo.PorodOptions
---@return halo.Porod
function porod.fit(data, options)
  local own = rows.options(options, { power = "number" })
  rows.positive(own, "power")
  local used = rows.of(data, own)
  own.whole = own.qmin ~= nil
  local found = result.of_rows(core.porod(used, own), used, data)
  if found.fringed and not own.power then
    core.fail "the tail has fringes or a bend, and follows no power law; expected a qmin and qmax, or the power"
  end
  if found.fringed then result.warn(found, "The tail has fringes or a bend, and this is only their mean.") end
  found.fringed = nil
  return setmetatable(found, POROD)
end

---@param data halo.Data
---@param options table checked
---@return table
local function extended(data, options)
  local used = rows.of(data, options)
  local found = result.of_rows(core.invariant(used, options), used, data)
  if found.fringed and not options.background then
    result.warn(found, "The tail has fringes or a bend, so a fitted background may move the invariant by a tenth; "
      .. "give the background.")
  end
  if found.steep and found.low_share > 0.01 then
    result.warn(found, "The curve does not level off towards q = 0, so more of the invariant may lie below the data.")
  end
  if found.high_share > 0.25 then
    result.warn(found, "%.0f %% of the invariant lies beyond the last point.", 100 * found.high_share)
  end
  found.fringed, found.steep, found.residuals = nil, nil, nil
  return found
end

---@param found table
---@param contrast? number
---@param volfraction? number
local function add_phases(found, contrast, volfraction)
  local sigma, spread = found.sigma, found.sigma.invariant / found.invariant
  if contrast then
    local product = found.invariant / (TWO_PHASES * contrast ^ 2)
    found.contrast, found.specific_surface = contrast, math.pi * found.porod_constant / (TWO_PHASES * contrast ^ 2)
    sigma.specific_surface = math.pi * sigma.porod_constant / (TWO_PHASES * contrast ^ 2)
    if product >= 0.25 then
      return result.warn(found, "No volume fraction gives this invariant, unless the contrast is at least %.3g.",
        math.abs(contrast) * math.sqrt(4 * product))
    end
    found.volfraction = 2 * product / (1 + math.sqrt(1 - 4 * product))
    sigma.volfraction = product * spread / (1 - 2 * found.volfraction)
  elseif volfraction then
    local product = volfraction * (1 - volfraction)
    found.volfraction, found.contrast = volfraction, math.sqrt(found.invariant / (TWO_PHASES * product))
    found.specific_surface, sigma.specific_surface = math.pi * product * found.ratio, math.pi * product * sigma.ratio
    sigma.contrast = found.contrast * spread / 2
  end
end

---@param data halo.Data
---@param options? halo.InvariantOptions
---@return halo.Invariant
function porod.invariant(data, options)
  local own = rows.options(options, { contrast = "number", volfraction = "number" })
  if own.contrast and own.volfraction then core.fail "contrast and volfraction are both given; expected one" end
  if own.contrast and not (own.contrast ^ 2 > 0 and own.contrast ^ 2 < math.huge) then
    core.expected(own.contrast, "contrast", "a finite number other than 0")
  end
  if own.volfraction and not (own.volfraction > 0 and own.volfraction < 1) then
    core.expected(own.volfraction, "volfraction", "a number between 0 and 1")
  end
  local found = extended(data, own)
  add_phases(found, own.contrast, own.volfraction)
  found.ratio, found.sigma.ratio = nil, nil
  return setmetatable(found, INVARIANT)
end

---@param data halo.Data
---@param options? halo.AnalysisOptions
---@return halo.Correlation
function porod.correlation(data, options)
  local own = rows.options(options, {})
  own.correlates = true
  local found = extended(data, own)
  for _, name in ipairs { "ratio", "porod_volume", "porod_constant", "q_tail" } do
    found[name], found.sigma[name] = nil, nil
  end
  if not found.long_period then result.warn(found, "There is no long period: the curve shows no stack.") end
  return setmetatable(found, CORRELATION)
end

return porod
