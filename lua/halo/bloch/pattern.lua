-- A pattern from lists or buffers.
local check = require "halo.check"
local core = require "halo.core"

---@param spec halo.PatternFields
---@return halo.Pattern
return function(spec)
  if type(spec) ~= "table" then core.expected(spec, "the argument of halo.bloch.pattern", "a table with tilts") end
  return core.pattern(check.options(spec, { tilts = "table", ug = "any", device = "any", precision = "string" }))
end
