---@meta
-- The loops over data sets: src/bind/data/load.c, datasets.c and write.c. Columns are a table of buffers, by the names of a
-- data set's fields. Those that are returned are nil if no row is left.

---@alias halo.core.Columns table<string, any>

---@class halo.core
local core = {}

---Reads a data file.
---@param path string
---@param q_unit? string the unit of q in the file
---@return (table|string)[] sets each one's columns, `shape`, `dropped`, `warnings`, `notes` and `header`; or its fault
---@return integer checksum CRC-32 of the file
function core.load(path, q_unit) end

---A copy on the host of `count` finite values. A column of errors may be given as one number, is
---not negative, and is absent if it is 0 throughout.
---@param values halo.Values
---@param name string
---@param count integer
---@param is_error boolean
---@return halo.Buffer?
function core.column(values, name, count, is_error) end

---Makes a host buffer and its views read-only.
---@param buffer halo.Buffer
function core.freeze(buffer) end

---@param columns halo.core.Columns
---@param region table as halo.Region, or with `flags`, a number for each row
---@param inside boolean
---@return halo.core.Columns?
function core.data_select(columns, region, inside) end

---`factor` I + `offset`.
---@param columns halo.core.Columns
---@param factor number
---@param offset number
---@param error number of the offset
---@return halo.core.Columns
function core.data_adjust(columns, factor, offset, error) end

---@param columns halo.core.Columns
---@param background halo.core.Columns
---@param interpolate? boolean
---@return halo.core.Columns?
function core.data_subtract(columns, background, interpolate) end

---@param list halo.core.Columns[]
---@param scale? boolean
---@return halo.core.Columns
---@return halo.Buffer factors of all but the first
function core.data_merge(list, scale) end

---@param columns halo.core.Columns
---@param options table as halo.Binning; with `angular`, the result's q and dq are angles
---@return halo.core.Columns?
---@return integer # the rows in the bins that have dI = 0
function core.data_bin(columns, options) end

---A copy of `count` places in an image, which must all differ.
---@param pixel number[]|halo.Buffer
---@param count integer
---@param total integer the pixels of the image
---@return halo.Buffer
function core.data_pixels(pixel, count, total) end

---All the pixels of an image.
---@param values halo.Buffer
---@param pixel halo.Buffer their places
---@param total integer
---@param elsewhere number
---@return halo.Buffer
function core.data_image(values, pixel, total, elsewhere) end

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
---@field values? number[]|halo.Buffer
---@field columns? integer the values form rows of this length
---@field whole? boolean they are stored as small integers

---Replaces a file once the new one is complete.
---@param path string
---@param items halo.core.Hdf5Item[]
function core.write_hdf5(path, items) end
