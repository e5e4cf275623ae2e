---@meta
-- Selection, order, statistics and matrices: those modules of lua/halo/array.

---@class halo
local halo = {}

---@class halo.Arrays
local Arrays = {}

---A read-only copy with one axis reversed, or by default all.
---@param x halo.Buffer
---@param along? halo.Along
---@return halo.Buffer
function Arrays.flip(x, along) end

---The positions of the elements that are not 0, among all in their order.
---@param x halo.Buffer
---@return halo.Buffer
function Arrays.nonzero(x) end

---The entries where a mask is not 0, as `x[mask]` gives. The mask has the shape of `x`, or of its first axes.
---@param x halo.Buffer
---@param mask halo.Buffer
---@return halo.Buffer
function Arrays.select(x, mask) end

---Writes where a mask is not 0, as `x[mask] = values` does. They are broadcast to the shape of `x[mask]`.
---@param x halo.Buffer
---@param mask halo.Buffer
---@param values halo.Values
---@return halo.Buffer x
function Arrays.assign(x, mask, values) end

---Writes into the entries that `take` would give. Of a repeated index, the last value stays.
---@param x halo.Buffer
---@param indices halo.Buffer|integer[]
---@param values halo.Values
---@param along? halo.Along
---@return halo.Buffer x
function Arrays.put(x, indices, values, along) end

---Adds to the entries that `take` would give. Every value of a repeated index counts.
---@param x halo.Buffer
---@param indices halo.Buffer|integer[]
---@param values halo.Values
---@param along? halo.Along
---@return halo.Buffer x
function Arrays.add_at(x, indices, values, along) end

---A function that gives the sum of the values at each index from 1 to `count`. The indices are sorted once, for all its
---calls. The shape of its values ends in theirs, and any axes before that stay.
---@param indices halo.Buffer|integer[]
---@param count integer
---@return fun(values: halo.Buffer): halo.Buffer
function halo.groups(indices, count) end

---A sorted copy, by default along the last axis. NaN comes last.
---@param x halo.Buffer|number[]
---@param along? halo.Along
---@return halo.Buffer
function Arrays.sort(x, along) end

---The indices that would sort it, by default along the last axis. Equal values keep their order.
---@param x halo.Buffer|number[]
---@param along? halo.Along
---@return halo.Buffer
function Arrays.argsort(x, along) end

---@class halo.SearchSortedOptions
---@field side? "left"|"right" before equal values, which is the default, or after them

---The index that each value would have if it were put into a sorted list.
---@param sorted halo.Buffer|number[]
---@param values halo.Values
---@param options? halo.SearchSortedOptions
---@return any # a number for a number
function Arrays.searchsorted(sorted, values, options) end

---@class halo.SpreadOptions
---@field axis? integer
---@field ddof? integer what is taken from the count in the divisor; 0 by default

---The variance.
---@param x halo.Buffer
---@param options? halo.SpreadOptions|integer or the axis
---@return any
function Arrays.var(x, options) end

---The standard deviation.
---@param x halo.Buffer
---@param options? halo.SpreadOptions|integer or the axis
---@return any
function Arrays.std(x, options) end

---The median, or NaN if there is one.
---@param x halo.Buffer|number[]
---@param along? halo.Along
---@return any
function Arrays.median(x, along) end

---The value that far through the sorted ones, on the line between the nearest two. A list gives a new first axis.
---@param x halo.Buffer|number[]
---@param percent number|number[] from 0 to 100
---@param along? halo.Along
---@return any
function Arrays.percentile(x, percent, along) end

---Each entry less the one before, by default along the last axis.
---@param x halo.Buffer
---@param along? halo.Along
---@return halo.Buffer
function Arrays.diff(x, along) end

---@class halo.InterpOptions
---@field left? number the value before the first point; by default that point's
---@field right? number the value after the last

---The values at `x` of the straight lines through the points (xs, ys).
---@param x halo.Values
---@param xs halo.Buffer|number[] in order
---@param ys halo.Buffer|number[]
---@param options? halo.InterpOptions
---@return any # a number for a number
function Arrays.interp(x, xs, ys, options) end

---The product of matrices or vectors. Any axes before the last two are a stack, and broadcast.
---@param a halo.Buffer
---@param b halo.Buffer
---@return any # a number for two vectors
function Arrays.matmul(a, b) end

---The x of `a x = b`, for a square matrix or a stack of them. It raises for a singular one.
---@param a halo.Buffer
---@param b halo.Buffer a vector, or columns
---@return halo.Buffer
function Arrays.solve(a, b) end

---The shortest x that brings `a x` nearest to `b`.
---@param a halo.Buffer
---@param b halo.Buffer a vector, or columns
---@return halo.Buffer x
---@return integer rank of `a`
function Arrays.least_squares(a, b) end
