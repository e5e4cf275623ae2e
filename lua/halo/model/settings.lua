-- The names of the settings of a distribution, such as `radius_pd_n`.
local core = require "halo.core"

local settings = {}

---@alias halo.Setting "width"|"count"|"nsigma"|"type"|"values"|"weights"

---@type table<halo.Setting, string>
local SUFFIX = {}
for k, what in ipairs { "width", "count", "nsigma", "type", "values", "weights" } do
  SUFFIX[what] = core.model_words.suffixes[k]
end

---@param parameter halo.Parameter
---@return boolean
function settings.disperses(parameter) return parameter.kind == "volume" or parameter.kind == "orientation" end

---@param parameter string
---@param what halo.Setting
---@return string
function settings.name(parameter, what) return parameter .. SUFFIX[what] end

---@param name string
---@return string parameter
---@return halo.Setting? # nil if the name is that of a parameter
function settings.split(name)
  for what, suffix in pairs(SUFFIX) do
    if name:sub(-#suffix) == suffix then return name:sub(1, -#suffix - 1), what end
  end
  return name, nil
end

return settings
