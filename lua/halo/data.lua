-- halo.data: measured intensities with their grid.
local check = require "halo.check"
local core = require "halo.core"

local data = {}

---@class halo.DataFields: halo.GridFields
---@field I number[]|halo.Buffer 1/cm; for SESANS, ln(P/P0)/(thickness λ²) in 1/(Å² cm)
---@field dI? halo.Values
---@field title? string

---A data set, which is read-only and serves wherever a grid does. Its buffers are f64, on the host.
---@class halo.Data: halo.Points
---@field title string
---@field meta table<string, string> the `key: value` lines of the file's header
---@field I halo.Buffer
---@field dI? halo.Buffer one standard deviation
---@field shadow? halo.Buffer 1 where the beam stop hides nothing
---@field q_mean? halo.Buffer the centre of the resolution function
---@field dropped integer rows of the file that were left out
---@field warnings string[]
---@operator len: integer

local FIELD_TYPES = { I = "any", dI = "any", title = "string" }
for _, name in ipairs(core.grid_fields) do FIELD_TYPES[name] = "any" end

---@param fields table
---@return halo.GridFields
function data.grid_fields(fields)
  local chosen = {}
  for _, name in ipairs(core.grid_fields) do chosen[name] = fields[name] end
  return chosen
end

---@param fields table
---@param grid halo.Grid
---@return halo.Data
function data.seal(fields, grid)
  fields.kind = grid.kind
  return setmetatable({}, {
    __name = "halo.Data",
    grid = grid,
    __index = fields,
    __newindex = function(_, key)
      check.fail("cannot set %s: a data set is read-only; make another with halo.data", tostring(key))
    end,
    __pairs = function() return function(_, key) return next(fields, key) end end,
    __len = function() return #grid end,
    __tostring = function()
      local title = fields.title == "" and "" or (' "%s"'):format(fields.title)
      return ("data%s %s dI on a %s"):format(title, fields.dI and "with" or "without", tostring(grid))
    end,
  })
end

---A data set from memory. The values are copied, and keep their order.
---@param given halo.DataFields
---@return halo.Data
function data.new(given)
  if type(given) ~= "table" then core.expected(given, "the argument of halo.data", "a table with q and I") end
  check.options(given, FIELD_TYPES, "halo.data")
  local grid = core.grid(data.grid_fields(given))
  local fields = data.grid_fields(grid --[[@as table]]) --[[@as table<string, any>]]
  fields.I = core.column(given.I, "I", #grid, false)
  if given.dI ~= nil then fields.dI = core.column(given.dI, "dI", #grid, true) end
  fields.title, fields.meta, fields.dropped, fields.warnings = given.title or "", {}, 0, {}
  return data.seal(fields, grid)
end

return data
