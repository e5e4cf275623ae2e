-- halo.data: measured intensities with their grid.
local check = require "halo.util.check"
local core = require "halo.core"

local data = {}

---@class halo.DataFields: halo.GridFields
---@field I number[]|halo.Buffer 1/cm; for SESANS, ln(P/P0)/(thickness λ²) in 1/(Å² cm)
---@field dI? halo.Values
---@field title? string
---@field meta? table<string, string|number>
---@field shadow? number[]|halo.Buffer
---@field q_mean? number[]|halo.Buffer
---@field shape? integer[]
---@field pixel? number[]|halo.Buffer by default every one of `shape`
---@field dxi? halo.Values

---A data set, which is read-only and serves wherever a grid does. Its buffers are f64, on the host.
---Its operations each give a new one, with its title and meta.
---@class halo.Data: halo.Points
---@field title string
---@field meta table<string, string|number> what the file says, such as `run`, `temperature` and `time`
---@field I halo.Buffer
---@field dI? halo.Buffer one standard deviation
---@field shadow? halo.Buffer 1 where the beam stop hides nothing
---@field q_mean? halo.Buffer in 1D, the centre of the resolution function
---@field shape? integer[] in 2D, the rows and columns of the image, if the points form one
---@field pixel? halo.Buffer each point's position in that image, from 1 and along its rows
---@field dxi? halo.Buffer for SESANS, one standard deviation of `xi`, which is not applied
---@field dropped integer rows of the file that were left out
---@field warnings string[]
---@field file? string the path that it was loaded from; the result of an operation has none, nor the next three
---@field dataset? integer which of the file's data sets it is
---@field q_unit? string the option that it was loaded with
---@field columns? table<string, integer> likewise
---@field wavelength? number likewise
---@field checksum? string of the file
---@operator len: integer
local Data = {}

---Points of a curve or a pattern. The edges belong to it.
---@class halo.Region
---@field qmin? number of |q|, in 1/Å
---@field qmax? number
---@field angle? number in 2D, the middle of a sector, in degrees from +qx towards +qy
---@field width? number its full opening, in degrees
---@field thickness? number in place of `width`, that of a slab about the line at `angle`, in 1/Å; q is then along it
---@field opposite? boolean whether the sector or slab across the origin belongs to it too; true by default
---@field qx? [number, number] for `select` and `mask`, the ends of a box, in 1/Å
---@field qy? [number, number]

---A region, or a value for each point: true or not 0 for those that are meant.
---@alias halo.Rows halo.Region|boolean[]|number[]|halo.Buffer

---@class halo.Binning
---@field bins? integer|number[]|halo.Buffer how many, or their edges; for a pattern of n points, √(n/2) by default
---@field qmin? number by default the least of the points
---@field qmax? number
---@field log? boolean the bins are even in log q
---@field weighted? boolean points count by 1/dI², not equally

---@class halo.SectorBinning: halo.Binning, halo.Region

---@return halo.data.Operations
local function operations() return (require "halo.data.operations") end

---@return halo.data.Averages
local function averages() return (require "halo.data.averages") end

---Keeps some points, as in `data:select {qmin = 0.01, qmax = 0.3}`.
---@param rows halo.Rows
---@return halo.Data
function Data:select(rows) return operations().select(self, rows, true) end

---Leaves out the points that `select` would keep.
---@param rows halo.Rows
---@return halo.Data
function Data:mask(rows) return operations().select(self, rows, false) end

---Multiplies I and dI.
---@param factor number
---@return halo.Data
function Data:scale(factor) return operations().scale(self, factor) end

---Subtracts a number, whose error is `dI`, or a data set. Errors add in quadrature. A data set must have a point at
---each q, unless it is to be interpolated; points beyond its ends, or at pixels that it lacks, are left out.
---@param background number|halo.Data
---@param options? {dI?: number, interpolate?: boolean}
---@return halo.Data
function Data:subtract(background, options) return operations().subtract(self, background, options) end

---The points of this and other data sets together; a curve's in order of q. With `scale`, each is first brought onto
---those before it, by where they overlap.
---@param others halo.Data|halo.Data[]
---@param options? {scale?: boolean}
---@return halo.Data
---@return number[] factors what each of the others was multiplied by
function Data:merge(others, options) return operations().merge(self, others, options) end

---The means of a curve in bins of q. The resolution grows by the spread of q in each.
---@param options halo.Binning
---@return halo.Data
function Data:rebin(options) return averages().rebin(self, options) end

---The curve of a pattern's means over rings.
---@param options? halo.Binning
---@return halo.Data
function Data:radial_average(options) return averages().radial(self, options) end

---The same within the sector of `angle` and `width`, which the result has as its `sector`.
---@param options halo.SectorBinning
---@return halo.Data
function Data:sector_average(options) return averages().sector(self, options) end

---The curve along the slab of `angle` and `thickness`. Its resolution is the slit that the slab makes.
---@param options halo.SectorBinning
---@return halo.Data
function Data:slab_average(options) return averages().slab(self, options) end

---A pattern's intensity against the angle, in the ring from `qmin` to `qmax`. It has 36 bins by default.
---@param options {qmin: number, qmax: number, bins?: integer|number[], weighted?: boolean}
---@return halo.Annulus
function Data:annular_average(options) return averages().annular(self, options) end

---Writes columns (.txt, .dat, .csv), canSAS XML (.xml), NXcanSAS (.h5, .hdf, .nxs) or SESANS (.ses).
---@param path string
---@param options? halo.WriteOptions
function Data:save(path, options) require "halo.data.write".data({ operations().checked(self) }, path, options) end

-- What the object in C may have.
local IN_OBJECT = { "kind", "shape", "sector", "q_range", table.unpack(core.data_columns) }

-- The kind of data that can have the field.
local OWN_FIELDS = { I = "any", dI = "any", shadow = "any", title = "any", meta = "any", q_mean = "1d", shape = "2d",
  pixel = "2d", dxi = "sesans" }

local FIELD_TYPES = { title = "string", meta = "table", shape = "table" }
for name in pairs(OWN_FIELDS) do FIELD_TYPES[name] = FIELD_TYPES[name] or "any" end
for _, name in ipairs(core.grid_fields) do FIELD_TYPES[name] = "any" end

---A read-only view of `fields`, whose own metatable gives it methods.
---@param fields table
---@param meta table its metatable, which is completed
---@return any
function data.read_only(fields, meta)
  meta.__index = fields
  function meta.__newindex(_, key)
    check.fail("cannot set %s: a data set is read-only; make another with halo.data", tostring(key))
  end
  function meta.__pairs()
    for _, name in ipairs(IN_OBJECT) do fields[name] = not Data[name] and fields[name] or nil end
    return function(_, key) return next(fields, key) end
  end
  return setmetatable({}, meta)
end

local function refuse_arithmetic()
  core.fail "a data set takes no arithmetic; expected data:subtract(background) or data:scale(factor)"
end

---@param object any the columns and their grid, of which Lua gets a copy when it first asks
---@param fields table the rest
---@return halo.Data
function data.seal(object, fields)
  local function fetch(_, key)
    local value = not Data[key] and object[key]
    if value then fields[key] = value end
    return value or Data[key]
  end
  return data.read_only(setmetatable(fields, { __index = fetch }), {
    __name = "halo.Data",
    object = object,
    __add = refuse_arithmetic,
    __sub = refuse_arithmetic,
    __mul = refuse_arithmetic,
    __div = refuse_arithmetic,
    __len = function() return #object end,
    __tostring = function()
      local title = fields.title == "" and "" or (' "%s"'):format(fields.title)
      return ("data%s %s dI on a %s"):format(title, fields.dI and "with" or "without", tostring(object))
    end,
  })
end

---@param given? table
---@return table<string, string|number>
function data.copy_meta(given)
  local meta = {}
  for key, value in pairs(given or meta) do
    if type(key) ~= "string" then core.expected(key, "a key of meta", "a name") end
    if type(value) ~= "string" and type(value) ~= "number" then
      core.expected(value, "meta." .. key, "a string or a number")
    end
    meta[key] = value
  end
  return meta
end

---A data set with the title and metadata of another, and no warnings yet.
---@param object userdata
---@param source {title?: string, meta?: table}
---@return halo.Data
function data.derived(object, source)
  return data.seal(object, { title = source.title or "", meta = data.copy_meta(source.meta), dropped = 0,
    warnings = {} })
end

---@param given halo.DataFields
---@param count integer
---@return integer? rows
---@return integer? columns
local function shape_of(given, count)
  if not given.shape and given.pixel == nil then return end
  local shape = given.shape or {}
  local rows, columns = math.tointeger(shape[1]) or 0, math.tointeger(shape[2]) or 0
  if #shape ~= 2 or math.min(rows, columns) < 1 or rows + 0.0 > 2 ^ 26 / columns then
    core.expected(given.shape, "shape", "{rows, columns}, of at most 2^26 pixels")
  end
  if not given.pixel and rows * columns ~= count then
    check.fail("shape has %d pixels; expected %d, one for each point, or else pixel", rows * columns, count)
  end
  return rows, columns
end

---A data set from memory. The values are copied, and keep their order.
---@param given halo.DataFields
---@return halo.Data
function data.new(given)
  if type(given) ~= "table" then core.expected(given, "the argument of halo.data", "a table with q and I") end
  check.options(given, FIELD_TYPES, "halo.data")
  local points, fields = {}, check.copy(given)
  for _, name in ipairs(core.grid_fields) do points[name] = given[name] end
  local grid <close> = core.grid(points)
  local count, kind = #grid, grid.kind
  for name, only in pairs(OWN_FIELDS) do
    if only ~= "any" and only ~= kind and given[name] ~= nil then
      check.fail("%s is given with %s data; expected it only with %s", name, kind:upper(), only:upper())
    end
  end
  if given.shape and given.pixel == nil then fields.pixel = core.spaced(1, count, count, false) end
  return data.derived(core.data(grid, fields, shape_of(given, count)), given)
end

return data
