-- The operations of a data set that keep its points as they are. lua/halo/data/init.lua says what each does.
local check = require "halo.util.check"
local core = require "halo.core"
local data = require "halo.data"

---@class halo.data.Operations
local operations = {}

---@param value any
---@return boolean
function operations.is_data(value) return check.class_of(value) == "halo.Data" end

---@param set any what a method was called on
---@return halo.Data
function operations.checked(set) return check.self(set, "halo.Data", "a data set") end

---Adds a warning to a result, and gives it to Lua's `warn`.
---@param result halo.Data|halo.Annulus
---@param format string
---@param ... any
function operations.warn(result, format, ...)
  table.insert(result.warnings, format:format(...))
  warn(format:format(...))
end

---Gives a result the warnings of what it was made from, which have been shown already.
---@param result table
---@param sources halo.Data[]
---@return any result
function operations.inherit(result, sources)
  local known = {}
  for _, source in ipairs(sources) do
    for _, warning in ipairs(source.warnings) do
      if not known[warning] then table.insert(result.warnings, warning) end
      known[warning] = true
    end
  end
  return result
end

---@param source halo.Data
---@param object? userdata nil if it has no rows
---@param others? halo.Data[] that went into it too
---@return halo.Data
function operations.derive(source, object, others)
  if not object then check.fail("no point is left of the %s", tostring(source)) end ---@cast object -?
  return operations.inherit(data.derived(object, source), { source, table.unpack(others or {}) })
end

---Checks the options that make a region, and returns a copy of them all.
---@param set halo.Data
---@param options? table
---@param types table<string, string> of any options but `qmin` and `qmax`
---@return table
function operations.region(set, options, types)
  local region = {}
  types.qmin, types.qmax = "number", "number"
  for name, value in pairs(check.options(options, types)) do region[name] = value end
  if region.qmin and region.qmin > (region.qmax or math.huge) then
    core.expected(region.qmax, "qmax", "no less than qmin")
  end
  for _, name in ipairs { "qx", "qy" } do
    local ends = region[name]
    if ends and set.kind ~= "2d" then check.fail("a box is asked of %s data; expected 2D", set.kind:upper()) end
    if ends and not (#ends == 2 and check.number(ends[1], name .. "[1]") <= check.number(ends[2], name .. "[2]")) then
      core.expected(ends, name, "{least, greatest}, in 1/Ang")
    end
    if ends then region[name .. "_min"], region[name .. "_max"] = ends[1], ends[2] end
  end
  if region.angle or region.width or region.thickness or region.opposite ~= nil then
    if set.kind ~= "2d" then
      check.fail("a %s is asked of %s data; expected 2D", region.thickness and "slab" or "sector", set.kind:upper())
    end
    region.opposite = region.opposite ~= false
    if math.abs(check.number(region.angle, "angle") + 0.0) > 720 then
      core.expected(region.angle, "angle", "-720 to 720 degrees")
    end
    if region.thickness then
      if region.width then core.fail "both width and thickness are given; expected a sector or a slab" end
      if check.finite(region.thickness, "thickness") <= 0 then
        core.expected(region.thickness, "thickness", "over 0")
      end
    elseif check.number(region.width, "width") <= 0 or region.width > (region.opposite and 180 or 360) then
      core.expected(region.width, "width", "over 0 and at most 180 degrees, or 360 with opposite = false")
    end
  end
  return region
end

---@param rows any
---@return any # with numbers for booleans
local function flags_of(rows)
  if type(rows) ~= "table" then return rows end
  local flags = {}
  for k, flag in ipairs(rows) do flags[k] = flag == true and 1 or flag or 0 end
  return flags
end

---@param set halo.Data
---@param rows any
---@param inside boolean
---@return halo.Data
function operations.select(set, rows, inside)
  local region
  operations.checked(set)
  if type(rows) == "userdata" or type(rows) == "table" and rawget(rows, 1) ~= nil then
    region = { flags = flags_of(rows) }
  elseif set.kind == "sesans" then
    core.expected(rows, "rows", "a value for each point, since SESANS data have no q")
  elseif type(rows) == "table" then
    region = operations.region(set, rows, {
      angle = "number", width = "number", thickness = "number", opposite = "boolean", qx = "table", qy = "table",
    })
  else
    core.expected(rows, "rows", "a region such as {qmin = 0.01, qmax = 0.3}, or a value for each point")
  end
  return operations.derive(set, core.data_select(set, region --[[@as table]], inside))
end

---@param set halo.Data
---@param factor number
---@return halo.Data
function operations.scale(set, factor)
  return operations.derive(set, core.data_adjust(operations.checked(set), check.finite(factor, "the factor"), 0, 0))
end

---@param set halo.Data
---@param other any
---@param what string
---@return halo.Data
local function partner(set, other, what)
  if not operations.is_data(other) then core.expected(other, what, "a data set") end
  if other.kind ~= set.kind then check.fail("%s is %s; expected %s", what, other.kind:upper(), set.kind:upper()) end
  return other
end

---Warns if one of two data sets whose intensities were compared has a slit, which changes them far more than a pinhole.
---@param result halo.Data
---@param set halo.Data
---@param other halo.Data
---@param what string
local function check_slits(result, set, other, what)
  if (set.slit_length == nil) == (other.slit_length == nil) then return end
  operations.warn(result, "Only one of the data and %s is smeared by a slit, so their intensities are not comparable.",
    what)
end

---@param set halo.Data
---@param background any
---@param options? table
---@return halo.Data
function operations.subtract(set, background, options)
  operations.checked(set)
  if type(background) == "number" then
    local dI = check.finite(check.options(options, { dI = "number" }).dI or 0, "dI")
    if dI < 0 then core.expected(dI, "dI", "a number >= 0") end
    return operations.derive(set, core.data_adjust(set, 1, -check.finite(background, "the background"), dI))
  end
  if not operations.is_data(background) then core.expected(background, "the background", "a number or a data set") end
  local interpolate = check.options(options, { interpolate = "boolean" }).interpolate
  if interpolate and set.kind == "2d" then core.fail "2D data cannot be interpolated; expected the same pixels" end
  local rest = core.data_subtract(set, partner(set, background, "the background"), interpolate)
  local lost = #set - (rest and #rest or 0)
  if lost == #set or set.kind == "2d" and lost > #set / 2 then
    check.fail("the background has no value at %d of %d points; expected the same q", lost, #set)
  end
  local result = operations.derive(set, rest, { background })
  if lost > 0 then operations.warn(result, "Left out %d of %d points, which the background lacks.", lost, #set) end
  check_slits(result, set, background, "the background")
  return result
end

---What a fit applies to every point of a set alike.
---@param set halo.Data
---@return string
local function setting_of(set)
  local both = set.sector and { set.sector.angle, set.sector.width } or set.q_range
  return both and ("%a %a"):format(both[1], both[2]) or ""
end

---@param set halo.Data
---@param others any
---@param options? table
---@return halo.Data
---@return number[]
function operations.merge(set, others, options)
  local list, unknown = { operations.checked(set) }, set.dI and 0 or #set
  local scale = check.options(options, { scale = "boolean" }).scale
  if scale and set.kind == "2d" then core.fail "2D data cannot be scaled by their overlap; expected curves" end
  if operations.is_data(others) or type(others) ~= "table" or #others == 0 then others = { others } end
  for k = 1, math.max(#others, 1) do
    local added = partner(set, others[k], "what is to be merged")
    if setting_of(others[k]) ~= setting_of(set) then
      check.fail("the data sets differ in %s; expected the same", set.kind == "1d" and "sector" or "q_range")
    end
    list[k + 1], unknown = added, unknown + (added.dI and 0 or #added)
  end
  local object, factors = core.data_merge(list, scale)
  local result = operations.derive(set, object, others)
  if result.dI and unknown > 0 then
    operations.warn(result, "%d of %d points come from data with no dI, and so have dI = 0; a fit leaves them out.",
      unknown, #result)
  end
  for k = 1, scale and #others or 0 do check_slits(result, set, others[k], ("others[%d]"):format(k)) end
  return result, factors:totable()
end

return operations
