-- The values that a fit held fixed, as text: those that shape its curve, whether they were given or not.
local layout = require "halo.util.layout"
local settings = require "halo.model.settings"

---@param p halo.Parameter
---@param pars table<string, any>
---@param varied table<string, any>
---@param planar boolean
---@param magnetic boolean
---@return boolean
local function matters(p, pars, varied, planar, magnetic)
  if p.kind == "magnetic" then
    local moment = p.name:match "^(.*_)m%a+$" or p.name:match "^(.*_)M0$"
    return planar and magnetic and (not moment or varied[moment .. "M0"] or pars[moment .. "M0"] ~= 0)
  end
  if p.kind == "orientation" then return planar end
  if p.control then return p.entry <= (tonumber(pars[p.control]) or math.huge) + 0.5 end
  return not (p.name:find "radius_effective$" and (pars[p.name .. "_mode"] or 0) ~= 0)
end

---@param pars table<string, any>
---@param name string
---@return string
local function assignment(pars, name)
  local value = pars[name]
  if type(value) == "function" then return name .. " by data set" end
  return name .. " = " .. (type(value) == "number" and ("%.6g"):format(value) or tostring(value))
end

---@param words string[]
---@param pars table<string, any>
---@param varied table<string, any>
---@param parameter string
local function add_dispersion(words, pars, varied, parameter)
  local width, kind = settings.name(parameter, "width"), settings.name(parameter, "type")
  if not varied[width] and (pars[width] or 0) == 0 and pars[kind] ~= "array" then return end
  for _, name in ipairs { width, kind, settings.name(parameter, "count"), settings.name(parameter, "nsigma") } do
    if pars[name] and not varied[name] then words[#words + 1] = assignment(pars, name) end
  end
end

---@param heading string
---@param words string[]
---@param lines string[]
local function add_sentence(lines, heading, words)
  if not words[1] then return end
  for k = 1, #words - 1 do words[k] = words[k] .. "," end
  lines[#lines + 1] = table.concat(layout.fill({ heading, table.unpack(words) }, 100), "\n  ")
end

---@param model halo.Model
---@param given table<string, any> the settings
---@param varied table<string, any> true for each free or tied value
---@param data? halo.Data with none, angles and magnetism count only if they are given
---@param whose string such as " in part2"
---@return string[] lines
return function(model, given, varied, data, whose)
  local parameters, pars, magnetic = model.parameters, setmetatable({}, { __index = given }), false
  for _, p in ipairs(parameters) do
    pars[p.name] = given[p.name] or p.default
    magnetic = magnetic or p.kind == "magnetic" and p.name:find "_M0$" ~= nil and (varied[p.name] or pars[p.name] ~= 0)
  end
  local set, usual, lines = {}, {}, {}
  for _, p in ipairs(parameters) do
    local planar = data and (data.qx or data.sector) ~= nil or not data and given[p.name] ~= nil
    if matters(p, pars, varied, planar, magnetic) and not (p.name == "background" and data and data.xi) then
      if not varied[p.name] then table.insert(pars[p.name] == p.default and usual or set, assignment(pars, p.name)) end
      add_dispersion(set, pars, varied, p.name)
    end
  end
  add_sentence(lines, ("Fixed%s:"):format(whose), set)
  add_sentence(lines, ("Fixed at their defaults%s:"):format(whose), usual)
  return lines
end
