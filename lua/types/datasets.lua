---@meta
-- Data sets: src/bind/sas/data.c and src/bind/data. An object holds the columns and their grid. The result of an
-- operation is nil if no row is left.

---@class halo.core
---@field data_columns string[] the names of all that there may be
local core = {}

---Reads a data file.
---@param path string
---@param options? halo.Reading with `implies_angstrom`, a unit of q that is in doubt is 1/Å, and the set gets `q_unit`
---@return (table|string)[] sets each one's `object`, `dropped`, `warnings`, `notes` and `header`; or its fault
---@return integer checksum CRC-32 of the file
function core.load(path, options) end

---For each element but the rows of data: its parent's name, its own, and its attributes' names and values, all ended by
---NUL; and then one NUL more.
---@param text string
---@param name string
---@return string
function core.outline_xml(text, name) end

---The object of a data set on that grid.
---@param grid halo.Grid
---@param fields halo.DataFields
---@param rows? integer of its image
---@param columns? integer
---@return userdata
function core.data(grid, fields, rows, columns) end

---Gives the grid of a new object its `sector` or `q_range`.
---@param object userdata
---@param fields table
function core.data_complete(object, fields) end

---A copy on the host of `count` errors, which may be given as one number; nil if they are all 0.
---@param values halo.Values
---@param name string
---@param count integer
---@return halo.Buffer?
function core.errors(values, name, count) end

---@param data halo.Data
---@param region table as halo.Region, or with `flags`, a number for each row
---@param inside boolean
---@return userdata?
function core.data_select(data, region, inside) end

---`factor` I + `offset`.
---@param data halo.Data
---@param factor number
---@param offset number
---@param error number of the offset
---@return userdata
function core.data_adjust(data, factor, offset, error) end

---@param data halo.Data
---@param background halo.Data of the same kind
---@param interpolate? boolean
---@return userdata?
function core.data_subtract(data, background, interpolate) end

---@param list halo.Data[] of one kind
---@param scale? boolean
---@return userdata
---@return halo.Buffer factors of all but the first
function core.data_merge(list, scale) end

---@param data halo.Data
---@param options table as halo.Binning; with `angular`, the result's q and dq are angles
---@return userdata?
---@return integer # the rows in the bins that have dI = 0
function core.data_bin(data, options) end

---Values at the points of a pattern, as all the pixels of its image.
---@param data halo.Data
---@param values halo.Buffer
---@param elsewhere number
---@return halo.Buffer
function core.data_image(data, values, elsewhere) end

---Rows of text, whose numbers read back exactly.
---@param pieces string[] what stands before each number of a row, and after the last
---@param columns (number[]|halo.Buffer)[]
---@param count integer the rows
---@return string
function core.format_rows(pieces, columns, count) end

---Text, an array, or with neither a group.
---@class halo.core.Hdf5Item
---@field path string
---@field attribute? string the value is this attribute of an earlier item
---@field text? string|string[]
---@field pairs? boolean the values are two tables of `columns`, one after the other
---@field values? number[]|halo.Buffer
---@field columns? integer the values form rows of this length
---@field whole? boolean they are stored as small integers

---Replaces a file once the new one is complete.
---@param path string
---@param items halo.core.Hdf5Item[]
function core.write_hdf5(path, items) end
