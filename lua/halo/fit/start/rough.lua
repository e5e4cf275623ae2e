-- A cheap stand-in for a fit, on which starts are compared: few rows, and rough curves (src/sas/engine/job.h).
local check = require "halo.util.check"
local core = require "halo.core"
local data = require "halo.data"
local objectives = require "halo.fit.objective"

local rough = {}

local MOST_ROWS, MOST_PIXELS = 300, 1000
local LOG_BINS = 200 -- over three decades, each is 3.5 % wide
local LEAST_PINHOLE = 0.01 -- of q; a narrower one would take six nodes of its own, and hardly move a start
local GOLDEN = (math.sqrt(5) - 1) / 2

---So many rows, in no step with those of an image.
---@param set halo.Data
---@param count integer
---@return halo.Data
local function sample(set, count)
  local flags = {}
  for k = 0, count - 1 do flags[math.floor(#set * (k + k * GOLDEN % 1) / count) + 1] = true end
  for k = 1, #set do flags[k] = flags[k] or false end
  return set:select(flags)
end

---@param set halo.Data
---@return halo.Data
local function without_resolution(set)
  local object = core.measure(set, { replaces_resolution = true }).object
  return object and data.derived(object, set) or set
end

---@param set halo.Data
---@return boolean
local function is_sharp(set)
  local q, dq = set.q:totable(), set.dq and set.dq:totable() or {}
  for k = #q // 4 + 1, #dq do
    if dq[k] > LEAST_PINHOLE * q[k] then return false end
  end
  return true
end

---@param set halo.Data
---@param rows? integer makes do with so many, and with no pinhole
---@return halo.Data
local function thinned(set, rows)
  if set.kind == "2d" then return without_resolution(#set > MOST_PIXELS and sample(set, MOST_PIXELS) or set) end
  local is_curve = set.kind == "1d" and not set.sector
  if #set > MOST_ROWS and is_curve then set = set:rebin { bins = LOG_BINS, log = true, weighted = true } end
  rows = rows or MOST_ROWS
  if #set > rows then set = sample(set, rows) end
  local bare = set.kind == "1d" and not (set.slit_length or set.slit_width) and (rows < MOST_ROWS or is_sharp(set))
  return bare and without_resolution(set) or set
end

---Many models meet the same data, whose plans of resolution they then share.
---@type table<halo.Data, table<integer, halo.Data>>
local known = setmetatable({}, { __mode = "k" })

---@param prepared halo.fit.Prepared
---@param most_work number of a curve
---@param rows? integer for a costly model
---@return halo.fit.Prepared
function rough.of(prepared, most_work, rows)
  local parts = {}
  for k, part in ipairs(prepared.parts) do
    local kept = known[part.fitted] or {}
    known[part.fitted], kept[rows or 0] = kept, kept[rows or 0] or thinned(part.fitted, rows)
    parts[k] = check.copy(part)
    parts[k].fitted = kept[rows or 0]
  end
  local stand_in = objectives.join(prepared.spec, parts, prepared.unknowns)
  stand_in.objective.rough = most_work
  return stand_in
end

return rough
