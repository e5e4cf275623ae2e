-- Whatever halo.plot is given, as a list of series.
local check = require "halo.util.check"
local core = require "halo.core"

---What an axis measures.
---@class halo.plot.Quantity
---@field name string
---@field symbol? string the name in gnuplot's enhanced text
---@field units? string as in a model's table
---@field log? boolean
---@field whole? boolean it counts, so its ticks are whole numbers

---A curve, or with `z` a map.
---@class halo.plot.Series
---@field axes halo.plot.Quantity[] x, y and perhaps z
---@field x? any a buffer or a list, as are the next five; an image has none, nor `y`
---@field y? any
---@field dy? any
---@field z? any
---@field fitted? any what a fit gives for y or z
---@field residuals? any
---@field measured? boolean it is drawn as points
---@field marked? boolean its line has a mark at each point
---@field label? string
---@field name? string its label among others, if it has none
---@field title? string
---@field points? halo.Grid|halo.Data that it lies on
---@field fit? halo.FitValues that it shows
---@field colour? string
---@field follows? integer it is a component of that series, and is dashed
---@field dash? integer
---@field fit_label? string
---@field spans? boolean such a component may widen the axes
---@field bare? boolean only its fit is drawn, since an earlier series has the same points

local I = { name = "I", symbol = "{/:Italic I}", units = "1/cm", log = true }
local AXES = {
  ["1d"] = { { name = "q", symbol = "{/:Italic q}", units = "1/Ang", log = true }, I },
  ["2d"] = {
    { name = "qx", symbol = "{/:Italic q_x}", units = "1/Ang" },
    { name = "qy", symbol = "{/:Italic q_y}", units = "1/Ang" },
    I,
  },
  sesans = {
    { name = "spin-echo length", symbol = "Spin-echo length", units = "Ang" },
    { name = "ln(P/P0)/(t λ²)", symbol = "ln({/:Italic P}/{/:Italic P}_0) / ({/:Italic t} λ^2)", units = "1/Ang^2/cm" },
  },
  plain = { { name = "" }, { name = "" } },
  list = { { name = "index", whole = true }, { name = "" } },
  image = { { name = "column", whole = true }, { name = "row", whole = true }, { name = "" } },
}

local EXPECTED = "a data set, a fit, a distribution, a buffer, {grid, I}, {x, y}, or a list of these"

local MOST_IN_KEY = 16 -- of data sets that were given no labels

local class_of = check.class_of

---@param value any
---@return boolean
local function is_column(value)
  return class_of(value) == "halo.Buffer" or type(value) == "table" and type(rawget(value, 1)) == "number"
end

---@param points table a grid or a data set
---@param values any
---@return halo.plot.Series
local function on_grid(points, values)
  if points.kind == "2d" then return { axes = AXES["2d"], x = points.qx, y = points.qy, z = values } end
  return { axes = AXES[points.kind], x = points.q or points.xi, y = values, points = points }
end

---@param data halo.Data
---@return halo.plot.Series
local function of_data(data)
  local series = on_grid(data, data.I)
  series.dy, series.measured, series.title = data.dI, true, data.title
  series.name = data.title ~= "" and data.title or data.file and data.file:match "[^/]*$" or nil
  return series
end

---@param values any
---@return halo.plot.Series
local function of_values(values)
  local axes = class_of(values) == "halo.Buffer" and #values.shape or 1
  if axes > 2 then check.fail("the buffer has %d axes; expected 1 for a curve, or 2 for an image", axes) end
  if #values == 0 then check.fail "the buffer is empty; expected values to plot" end
  if axes == 2 and #values > 1 and values.shape[2] > 1 then return { axes = AXES.image, z = values } end
  if axes == 2 then values = values:reshape(#values * values.shape[2]) end
  return { axes = AXES.list, x = core.spaced(1, #values, #values, false), y = values }
end

---@param what any
---@return halo.plot.Series?
local function of_object(what)
  if class_of(what) == "halo.Data" then return of_data(what) end
  if is_column(what) then return of_values(what) end
  if class_of(what) == "halo.Grid" then check.fail "a grid has no values to plot; expected halo.plot {grid, I}" end
  if type(what) ~= "table" then core.expected(what, "what is to be plotted", EXPECTED) end
  if what.residuals and what.data then
    local series = of_data(what.data)
    series.fitted, series.residuals, series.label = what.curve, what.residuals, what.name
    series.fit = what.model and what.pars and what
    if what.name and what.name:find "^part%d+$" and series.name then series.label = nil end
    return series
  end
  if what.points and what.weights then
    local axes = { { name = what.name or "", units = what.units }, { name = "weight" } }
    return { axes = axes, x = what.points, y = what.weights, marked = true }
  end
end

---{x, y}, where x may be a grid, and y may have a row for each of several curves.
---@param list halo.plot.Series[]
---@param pair table
local function add_pair(list, pair)
  local x, y = pair[1], pair[2]
  local gridded = class_of(x) == "halo.Grid" or class_of(x) == "halo.Data"
  if not gridded and not is_column(x) then core.expected(x, "x", "a grid, a buffer or a list of numbers") end
  local rows = class_of(y) == "halo.Buffer" and #y.shape == 2 and y.shape[2] == #x
  local labels = type(pair.label) == "table" and pair.label or { pair.label }
  for k = 1, rows and #y or 1 do
    local values = rows and y[k] or y
    local series = gridded and on_grid(x, values) or { axes = AXES.plain, x = x, y = values }
    series.dy = pair.dy and core.errors(pair.dy, "dy", #x)
    series.measured, series.label = pair.dy ~= nil, labels[k]
    series.colour = pair.colour
    list[#list + 1] = series
  end
end

---@param list halo.plot.Series[]
---@param what any
---@param depth integer
local function add(list, what, depth)
  if class_of(what) == "halo.Fit" and what.parts then what = what.parts end
  local count = #list
  list[count + 1] = of_object(what)
  if list[count + 1] then return end
  for key in pairs(what) do
    if math.type(key) ~= "integer" then core.choose(key, "field of a series,", { "label", "dy", "colour" }) end
  end
  if #what == 0 or depth > 3 then core.expected(what, "what is to be plotted", EXPECTED) end
  if #what == 2 and is_column(what[2]) then return add_pair(list, what) end
  if what.dy or what.label and #what > 1 then
    check.fail("%s is given with %d things to plot; expected it with {x, y}", what.dy and "dy" or "label", #what)
  end
  for _, part in ipairs(what) do add(list, part, depth + 1) end
  list[#list].label = what.label or list[#list].label
  for k = count + 1, #list do list[k].colour = what.colour or list[k].colour end
end

---@param what any
---@return halo.plot.Series[]
return function(what)
  local list = {}
  add(list, what, 1)
  local named = {}
  for _, series in ipairs(list) do
    if series.label ~= nil and type(series.label) ~= "string" then core.expected(series.label, "label", "a string") end
    if series.name then named[series.name] = (named[series.name] or 0) + 1 end
  end
  for k, series in ipairs(list[2] and #list <= MOST_IN_KEY and list or {}) do
    local file = series.points and class_of(series.points) == "halo.Data" and series.points.file
    local own = named[series.name] == 1 and series.name or file and file:match "[^/]*$" .. "#" .. series.points.dataset
    series.label = series.label or series.title and (own or series.fit and series.fit.name or "data " .. k) or nil
  end
  return list
end
