-- The rows that a model-free method works on, and what it refuses.
local check = require "halo.util.check"
local core = require "halo.core"
local sets = require "halo.data"

local rows = {}

---@class halo.AnalysisOptions
---@field qmin? number the least q to use, in 1/Å
---@field qmax? number the greatest
---@field background? number in 1/cm, holds it; by default it is fitted, or for Guinier's law 0

local LEAST, MOST = 10, 20000
local WIDTHS = { "dq", "slit_length", "slit_width" }

---Checks the options that all methods have, and those of `own`.
---@param options? table
---@param own table<string, string>
---@return table # a copy
function rows.options(options, own)
  own.qmin, own.qmax, own.background = "number", "number", "number"
  local copy = check.copy(check.options(options, own))
  if copy.background then check.finite(copy.background, "background") end
  return copy
end

---@param options table
---@param name string
function rows.positive(options, name)
  local value = options[name]
  if value and not (value > 0 and value < math.huge) then core.expected(value, name, "a finite number > 0") end
end

---@param data halo.Data
---@param order integer[] of its points
---@return halo.Data
local function rearranged(data, order)
  local fields = { title = data.title, meta = data.meta }
  for _, name in ipairs { "q", "I", "dI", table.unpack(WIDTHS) } do
    local column = data[name] and data[name]:totable()
    fields[name] = column and {}
    for k, from in ipairs(column and order or {}) do fields[name][k] = column[from] end
  end
  return sets.new(fields)
end

---Those with q and dI above 0 in the range, by ascending q.
---@param data any
---@param options halo.AnalysisOptions
---@return halo.Data
function rows.of(data, options)
  if check.class_of(data) ~= "halo.Data" then core.expected(data, "data", "one from halo.load or halo.data") end
  if data.kind == "2d" then core.fail "the data are 2D; expected a 1D curve, as data:radial_average() gives" end
  if data.kind ~= "1d" then core.fail "the data are SESANS; expected a 1D curve of I against q" end
  if not data.dI then core.fail "the data have no dI, by which ranges and sigmas are found; expected a column dI" end
  local q, dI, order, sorted = data.q:totable(), data.dI:totable(), {}, true
  local least, most = math.max(options.qmin or 0, 1e-300), options.qmax or math.huge
  for k = 1, #q do
    if q[k] >= least and q[k] <= most and dI[k] > 0 then
      sorted, order[#order + 1] = sorted and q[k] >= (q[order[#order]] or 0), k
    end
  end
  if #order < LEAST or #order > MOST then
    check.fail("the data have %d points with dI > 0 from qmin to qmax; expected %s", #order,
      #order < LEAST and "at least " .. LEAST or ("at most %d, as data:rebin gives"):format(MOST))
  end
  if sorted and #order == #q and not data.sector then return data end
  table.sort(order, function(a, b) return q[a] < q[b] or q[a] == q[b] and a < b end)
  return rearranged(data, order)
end

---The points of such rows from one q to another.
---@param data halo.Data
---@param qmin number
---@param qmax number
---@return halo.Data
function rows.within(data, qmin, qmax)
  if qmin == data.q[1] and qmax == data.q[#data] then return data end
  return data:select { qmin = qmin, qmax = qmax }
end

return rows
