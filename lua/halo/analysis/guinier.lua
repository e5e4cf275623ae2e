-- halo.guinier, and what rests on it: Kratky's plot and the molecular weight.
local check = require "halo.util.check"
local core = require "halo.core"
local result = require "halo.analysis.result"
local rows = require "halo.analysis.rows"

local guinier = {}

---@class halo.GuinierOptions: halo.AnalysisOptions
---@field form? "globule"|"rod"|"sheet" "globule" by default
---@field curvature? boolean false fits the textbook line: from `qmin` to `qmax`, if they are given

---@class halo.Guinier: halo.CurveAnalysis
---@field rg number the radius of gyration, in Å; of a rod's cross-section, or of a sheet's thickness
---@field I0 number the limit at q = 0 of I, or for a rod q I, or for a sheet q² I
---@field form string
---@field qrg_min number the range, times rg
---@field qrg_max number

---@class halo.Kratky: halo.CurveAnalysis
---@field x halo.Buffer q rg
---@field y halo.Buffer x² I/I0, which for a compact globule peaks at (1.73, 1.10), and for a coil levels off at 2
---@field dy halo.Buffer
---@field rg number
---@field I0 number

---@class halo.Weight: halo.CurveAnalysis
---@field correlation_volume number I0 over the integral of q I, in Å²
---@field weight number of a protein, in kDa
---@field rg number
---@field I0 number

local DIMENSIONS = { globule = 0, rod = 1, sheet = 2 }
local PROTEIN = 123.1 -- Rambo and Tainer, Nature 496, 477 (2013)
local CALIBRATION = 0.1 -- the scatter of real proteins about that

---@param list number[]
---@return halo.Buffer
local function column(list) return core.host:buffer("f64", list) end

---@param found halo.Guinier
---@return halo.plot.Series
local function guinier_series(found)
  local series, s = result.fit_series(found), DIMENSIONS[found.form]
  local x, y, dy, fitted = series.x:totable(), series.y:totable(), series.dy:totable(), series.fitted:totable()
  for k, q in ipairs(x) do
    x[k], y[k], dy[k] = q * q, (y[k] - found.background) * q ^ s, dy[k] * q ^ s
    fitted[k] = (fitted[k] - found.background) * q ^ s
  end
  series.x, series.y, series.dy, series.fitted = x, y, dy, fitted
  series.axes = {
    { name = "q²", symbol = "{/:Italic q}^2", units = "1/Ang^2" },
    { name = ({ "I", "q I", "q² I" })[s + 1], units = s == 0 and "1/cm" or nil, log = true },
  }
  return series
end

local GUINIER = result.define {
  class = "halo.Guinier", name = "guinier", title = "Guinier's law",
  columns = result.fit_columns, series = guinier_series,
  values = { { "rg", "Ang" }, { "I0", "" }, { "qrg_min", "" }, { "qrg_max", "" } },
}

local KRATKY = result.define {
  class = "halo.Kratky", name = "kratky", title = "Kratky's plot", values = { { "rg", "Ang" }, { "I0", "1/cm" } },
  columns = function(found) return { { "q rg", found.x }, { "y", found.y }, { "dy", found.dy } } end,
  series = function(found)
    local axes = { { name = "q Rg" }, { name = "(q Rg)² I/I(0)" } }
    return { axes = axes, x = found.x, y = found.y, dy = found.dy, measured = true }
  end,
}

local WEIGHT = result.define {
  class = "halo.Weight", name = "molecular_weight", title = "The weight of a protein",
  columns = result.fit_columns, series = result.fit_series,
  values = { { "weight", "kDa" }, { "correlation_volume", "Ang^2" }, { "rg", "Ang" }, { "I0", "1/cm" } },
}

---A slit brings the whole curve into every point, so p(r) gives rg.
---@param data halo.Data
---@param options table
---@return table
local function under_slit(data, options)
  if options.form ~= "globule" or not options.curvature then
    core.fail 'under a slit there is no Guinier region; expected the form "globule" with curvature, or halo.fit'
  end
  local pair = require "halo.analysis.pair" (data, { qmin = options.qmin, qmax = options.qmax,
    background = options.background }) --[[@as table]]
  if not pair.rg then core.fail "there is no Guinier region under this slit, as p(r) gives no rg" end
  local found = { sigma = { rg = pair.sigma.rg, I0 = pair.sigma.I0 } }
  for name in ("rg I0 data n qmin qmax background curve residuals chi2 chi2_reduced warnings"):gmatch "%S+" do
    found[name] = pair[name]
  end
  return found
end

---@param data halo.Data
---@param options table checked
---@return table found
---@return halo.Data used
local function find(data, options)
  local used = rows.of(data, options)
  options.form, options.curvature = options.form or "globule", options.curvature ~= false
  options.background = options.background or 0
  core.choose(options.form, "form", check.sorted_keys(DIMENSIONS))
  if used.slit_length then return under_slit(data, options), used end
  local found = result.of_rows(core.guinier(used, {
    background = options.background, dimensions = DIMENSIONS[options.form], curvature = options.curvature,
    keeps_first = options.qmin ~= nil, keeps_last = options.qmax ~= nil,
  }), used, data)
  if found.aggregated then
    result.warn(found, "The curve rises too steeply towards q = 0, as aggregates make it%s.",
      found.qmin > used.q[1] and (", so the points below q = %.3g are left out"):format(found.qmin) or "")
  end
  if found.repelled then
    result.warn(found, "The curve sags towards q = 0, as repulsion between particles makes it, so rg and I0 are too "
      .. "low. Dilute the sample, or fit a structure factor.")
  end
  found.aggregated, found.repelled = nil, nil
  return found, used
end

---@param data halo.Data
---@param options? halo.GuinierOptions
---@return halo.Guinier
function guinier.fit(data, options)
  local own = rows.options(options, { form = "string", curvature = "boolean" })
  local found = find(data, own)
  found.form, found.qrg_min, found.qrg_max = own.form, found.qmin * found.rg, found.qmax * found.rg
  found.correlation_volume, found.sigma.correlation_volume = nil, nil
  return setmetatable(found, GUINIER)
end

---@param data halo.Data
---@param options? halo.AnalysisOptions
---@return halo.Kratky
function guinier.kratky(data, options)
  local fit, used = find(data, rows.options(options, {}))
  if used.slit_length then core.fail "a slit's curve has no Kratky plot; expected a pinhole, or none" end
  local x, y, dy = used.q:totable(), used.I:totable(), used.dI --[[@as halo.Buffer]]:totable()
  for k = 1, #x do
    x[k] = x[k] * fit.rg
    y[k], dy[k] = x[k] ^ 2 * (y[k] - fit.background) / fit.I0, x[k] ^ 2 * dy[k] / fit.I0
  end
  return setmetatable({
    x = column(x), y = column(y), dy = column(dy), rg = fit.rg, I0 = fit.I0, background = fit.background,
    sigma = { rg = fit.sigma.rg, I0 = fit.sigma.I0 }, warnings = fit.warnings,
    data = used, n = #used, qmin = used.q[1], qmax = used.q[#used],
  }, KRATKY)
end

---@param data halo.Data
---@param options? halo.AnalysisOptions
---@return halo.Weight
function guinier.weight(data, options)
  local found, used = find(data, rows.options(options, {}))
  local volume, sigma = found.correlation_volume, found.sigma
  if not volume then core.fail "a slit's curve has no correlation volume; expected a pinhole, or none" end
  if volume <= 0 then core.fail "the integral of q I is not above 0; expected a lower background" end
  found.weight = volume ^ 2 / (PROTEIN * found.rg)
  sigma.weight = found.weight
    * math.sqrt((2 * sigma.correlation_volume / volume) ^ 2 + (sigma.rg / found.rg) ^ 2 + CALIBRATION ^ 2)
  if used.q[#used] < 0.25 then
    result.warn(found, "The data end at q = %.3g and not at 0.3, so the weight is too high.", used.q[#used])
  end
  return setmetatable(found, WEIGHT)
end

return guinier
