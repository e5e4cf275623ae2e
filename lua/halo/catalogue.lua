-- The built-in models: models/NAME.lua is a table, and models/NAME.cl its physics.
local core = require "halo.core"

local catalogue = {}

---The names of the built-in models, in order.
---@return string[]
function catalogue.names()
  local names = {}
  for _, path in ipairs(core.embedded_paths()) do names[#names + 1] = path:match "^models/(.*)%.lua$" end
  return names
end

---A model's table, which is plain data: it sees nothing but `inf`.
---@param name string
---@return halo.ModelTable
---@return string physics
function catalogue.find(name)
  local text = core.embedded("models/" .. name .. ".lua")
  if not text then core.choose(name, "model", catalogue.names()) end
  local chunk = assert(load(text --[[@as string]], "=" .. name .. ".lua", "t", { inf = math.huge }))
  return chunk(), assert(core.embedded("models/" .. name .. ".cl"))
end

---A model by name, or names joined by `+`, `*` and `@`, as in "cylinder@hardsphere+power_law".
---In a sum or product, each member's parameters take a prefix: `A_radius`, `B_power`.
---@param expression string
---@param options? halo.ModelOptions
---@return halo.Model
function catalogue.model(expression, options) return core.model(expression, options, catalogue.find) end

return catalogue
