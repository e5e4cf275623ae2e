-- Curves as the options want them drawn: with their components, on other axes, and set apart.
local check = require "halo.util.check"
local core = require "halo.core"

local recast = {}

local Q = "{/:Italic q}"
local AXES = {
  guinier = { power = 0, { name = "q²", symbol = Q .. "^2", units = "1/Ang^2" } },
  kratky = { power = 2, { name = "q", symbol = Q, units = "1/Ang" },
    { name = "q² I", symbol = Q .. "^2 {/:Italic I}", units = "1/Ang^2/cm" } },
  porod = { power = 4, { name = "q", symbol = Q, units = "1/Ang", log = true },
    { name = "q⁴ I", symbol = Q .. "^4 {/:Italic I}", units = "1/Ang^4/cm" } },
}
local GUINIER_FALL = 20 -- a Guinier plot ends where the curve has fallen by this, at q Rg = 3 or so

-- Rows whose resolution differs by more than this share are not on one line.
local ALIKE, MOST_RUNS, MOST_ROWS = 0.15, 8, 20000

---@param series halo.plot.Series
---@param kind? string|boolean
---@return any
function recast.residuals(series, kind)
  if kind == false or not series.residuals then return nil end
  if kind ~= "relative" and kind ~= "difference" then return series.residuals end
  if not series.dy then core.expected(kind, "residuals", '"sigma" or false, for values with no errors') end
  local difference = core.figure_times(series.residuals, series.dy, 1, 1, 0)
  return kind == "relative" and core.figure_times(difference, series.z or series.y, -1, 1, 0) or difference
end

---@param list halo.plot.Series[]
---@param k integer
local function add_components(list, k)
  local series, dash = list[k], 0
  local fit = series.fit --[[@as halo.FitValues]]
  ---@param values? halo.Buffer
  ---@param label string
  local function add(values, label)
    dash = dash + (values and 1 or 0)
    list[#list + 1] = values and {
      axes = series.axes, x = series.x, y = values, points = series.points, follows = k, dash = dash,
      label = k == 1 and label or nil, spans = label:find "^S" ~= nil,
    }
  end
  local parts = fit.model:parts(fit.data, fit.pars)
  add(parts.P, "P(q)")
  add(parts.S, "S(q)")
  for _, name in ipairs(check.sorted_keys(parts.members or {})) do add(parts.members[name].I, name) end
end

---@param series halo.plot.Series
---@param x any
---@param power number
---@param factor number
---@param shift number
local function stretch(series, x, power, factor, shift)
  for _, name in ipairs { "y", "fitted", "dy" } do
    series[name] = series[name] and core.figure_times(series[name], x, power, factor, name == "dy" and 0 or shift)
  end
end

---@param series halo.plot.Series
---@param name string
local function on_axes(series, name)
  local axes, q = AXES[name], series.x
  if series.axes[1].name ~= "q" then core.expected(name, "axes", "curves of I against q for them") end
  series.axes = { axes[1], axes[2] or series.axes[2] }
  stretch(series, q, axes.power, 1, 0)
  if name == "guinier" then series.x = core.figure_times(q, q, 1, 1, 0) end
end

---@param series halo.plot.Series
---@return number
local function guinier_end(series)
  local _, top = core.figure_span(series.y, nil, true)
  return select(2, core.figure_span(series.x, nil, false, series.y, top / GUINIER_FALL, top))
end

---@param list halo.plot.Series[]
---@param options halo.PlotOptions
local function set_apart(list, options)
  local log, offset = options.ylog or options.ylog == nil and list[1].axes[2].log, options.offset or 1
  if log and offset <= 0 then
    core.expected(offset, "offset", "a factor above 0, on a log axis")
  end
  for k, series in ipairs(list) do
    local place = series.bare and 0 or (series.follows or k) - 1
    stretch(series, nil, 0, log and offset ^ place or 1, log and 0 or offset * place)
    if series.label and place > 0 and not series.follows then
      series.label = series.label .. (log and " (× %g)" or " (%+g)"):format(log and offset ^ place or offset * place)
    end
  end
end

---@param given halo.plot.Series[]
---@param options halo.PlotOptions
---@return halo.plot.Series[]
---@return halo.PlotOptions
function recast.all(given, options)
  local list = {}
  for k, series in ipairs(given) do
    list[k] = check.copy(series)
    list[k].residuals = recast.residuals(series, options.residuals)
  end
  for k = 1, options.components and #list or 0 do
    if list[k].fit and not list[k].bare then add_components(list, k) end
  end
  if options.components and #list == #given then
    core.fail "there are no components to draw; expected the fit of a sum, a product or FORM@STRUCTURE"
  end
  for _, series in ipairs(options.axes and list or {}) do on_axes(series, options.axes) end
  if options.axes == "guinier" and not options.xrange and guinier_end(list[1]) > 0 then
    options = check.copy(options)
    options.xrange = { 0, 1.02 * guinier_end(list[1]) }
  end
  if options.offset then set_apart(list, options) end
  return list, options
end

---@param column any
---@return number[]
local function listed(column) return type(column) == "table" and column or column:totable() end

---@param a number
---@param b number
---@return number
local function apart(a, b) return a == b and 0 or math.abs(a - b) / math.max(a, b) end

---A curve as lines that each rise in q. Where two instruments overlap, each smears the model in its own way, and one
---line through both would zigzag.
---@param series halo.plot.Series
---@param values any
---@return {x: any, y: any}[]
function recast.runs(series, values)
  local points = series.points
  if not (points and points.q and #points <= MOST_ROWS) then return { { x = series.x, y = values } } end
  local q, x, y, order = points.q:totable(), listed(series.x), listed(values), {}
  local dq, slit = listed(points.dq or {}), listed(points.slit_length or {})
  for k = 1, #q do order[k] = k end
  table.sort(order, function(a, b) return q[a] < q[b] or q[a] == q[b] and a < b end)
  ---@param pinholes boolean whether they count too
  ---@return {x: any, y: any}[]
  local function split(pinholes)
    local runs = {}
    for _, k in ipairs(order) do
      local nearest, least = nil, ALIKE
      for _, run in ipairs(runs) do
        local j = run.last
        local change = pinholes and dq[k] and math.min(apart(dq[k], dq[j]), apart(dq[k] * q[j], dq[j] * q[k])) or 0
        change = math.max(change, apart(slit[k] or 0, slit[j] or 0) == 1 and 1 or 0)
        if change < least then nearest, least = run, change end
      end
      if not nearest and #runs == MOST_RUNS then return split(false) end
      runs[#runs + 1] = not nearest and { x = {}, y = {} } or nil
      nearest = nearest or runs[#runs]
      nearest.x[#nearest.x + 1], nearest.y[#nearest.y + 1], nearest.last = x[k], y[k], k
    end
    return runs
  end
  return split(true)
end

return recast
