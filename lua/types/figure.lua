---@meta
-- The loops of plotting: src/bind/util/figure.c. A column is a buffer or a list of numbers.

---@class halo.core
local core = {}

---The least and greatest finite value, with error bars, where `along` is from `min` to `max`. The first is the
---greater if there is none.
---@param values any
---@param errors any
---@param logarithmic boolean only values above 0 count
---@param along? any
---@param min? number
---@param max? number
---@return number
---@return number
function core.figure_span(values, errors, logarithmic, along, min, max) end

---Columns as rows of doubles. A nil gives zeros, or at the end is left out.
---@param ... any
---@return string bytes
---@return integer columns
function core.figure_records(...) end

---values × x^power × factor + shift, with no device.
---@param values any
---@param x any nil counts as 1
---@param power number
---@param factor number
---@param shift number
---@return halo.Buffer
function core.figure_times(values, x, power, factor, shift) end

---Scattered pixels as an image of doubles, with NaN where there is none.
---@param x any
---@param y any
---@param z any
---@param side integer the most cells each way
---@return string bytes x runs fastest
---@return integer nx
---@return integer ny
---@return number x of the first cell's centre
---@return number y
---@return number cell its side
function core.figure_raster(x, y, z, side) end
