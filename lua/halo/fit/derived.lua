-- Values that follow from a fit's own, and have no say in it. Each is a tie that no model has a place for.
local check = require "halo.util.check"
local core = require "halo.core"
local ties = require "halo.fit.ties"

local derived = {}

local NONE = {}

---The parts as ties.lua is to see them.
---@param parts halo.fit.Part[]
---@return halo.fit.Part[]
function derived.as_ties(parts)
  local list = {}
  for k, part in ipairs(parts) do
    list[k] = check.copy(part)
    list[k].ties = check.copy(part.ties)
    for name, rule in pairs(part.derived) do list[k].ties[name] = rule end
  end
  return list
end

---@param parts halo.fit.Part[]
---@return boolean
function derived.any(parts)
  for _, part in ipairs(parts) do
    if next(part.derived) then return true end
  end
  return false
end

---@param part halo.fit.Part
---@param name string
---@param rule any
local function give(part, name, rule)
  if not name:find "^[%a_][%w_]*$" then core.expected(name, "a derived value's name", "letters, digits and _") end
  if part.names:has(name) or part.unknown_of[name] then
    check.fail("%s is derived, but is a value of the fit; expected another name, or a tie", name)
  end
  part.formulas[name] = type(rule) == "string" and rule or nil
  part.derived[name] = type(rule) == "string" and require "halo.fit.formula" (rule, name, "formula") or rule
  if type(part.derived[name]) ~= "function" then
    core.expected(rule, "derived." .. name, "a function, or a formula in a string")
  end
end

---What stands at the top holds for every part that has all that it reads.
---@param top halo.FitSpec
---@param parts halo.fit.Part[]
---@param start number[]
function derived.add(top, parts, start)
  for _, part in ipairs(parts) do
    for _, level in ipairs { top, part.own } do
      for _, name in ipairs(check.sorted_keys(level.derived or NONE, "derived")) do
        give(part, name, level.derived[name])
      end
    end
  end
  if not derived.any(parts) then return end
  local views = ties.views(derived.as_ties(parts), start)
  for _, name in ipairs(top.parts and check.sorted_keys(top.derived or NONE) or NONE) do
    local lacking = {}
    for _, part in ipairs(parts) do
      local is_own = (part.own.derived or NONE)[name]
      lacking[#lacking + 1] = not is_own and not core.try(function() return views[part.name][name] end) and part or nil
    end
    for _, part in ipairs(#lacking < #parts and lacking or NONE) do part.derived[name] = nil end
  end
  ties.at(derived.as_ties(parts), start)
end

---Where a tied or derived value is to be found.
---@class halo.fit.Follower
---@field name string as "outer"; or "core.outer", unless every part that has it agrees
---@field part integer
---@field own string
---@field is_derived boolean

---@param parts halo.fit.Part[]
---@param values table<string, number>[] of each part, at the best point
---@return halo.fit.Follower[] # the tied first
function derived.followers(parts, values)
  local list, first, differs = {}, {}, {}
  for k, found in ipairs(values) do
    for name, value in pairs(found) do
      first[name] = first[name] or k
      differs[name] = differs[name] or value ~= values[first[name]][name] or (parts[k].own.tied or NONE)[name] ~= nil
    end
  end
  for _, is_derived in ipairs { false, true } do
    for k, part in ipairs(parts) do
      for _, own in ipairs(check.sorted_keys(is_derived and part.derived or part.ties)) do
        local name = part.name and differs[own] and part.name .. "." .. own or first[own] == k and own
        list[#list + 1] = name and { name = name, part = k, own = own, is_derived = is_derived } or nil
      end
    end
  end
  return list
end

return derived
