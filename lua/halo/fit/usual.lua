-- The values that one usually fits: what a fit frees when it is given nothing free.
local check = require "halo.util.check"
local settings = require "halo.model.settings"

local usual = {}

local OF_SIZE = check.set_of "Ang Ang^2 1/Ang"
local NONE = {}

---Whether the curve is linear in it, as in the scale of a sum's term.
---@param names halo.fit.Names
---@param name string
---@return boolean
function usual.is_amplitude(names, name)
  local row = names.rows[name]
  if not row then return name:find "._scale$" ~= nil end
  return row.fit == "amplitude" or row.fit == nil and row[5] == "plain" and row[1]:find "scale" ~= nil
end

---@param part halo.fit.Part
---@param name string
---@return any
local function value_of(part, name) return part.fixed[name] or part.names.defaults[name] end

---The SLDs of a member, and among them that of the solvent: the one of that name, or else the last.
---@param part halo.fit.Part
---@param member integer
---@return halo.Parameter[] others
---@return halo.Parameter? solvent
function usual.slds(part, member)
  local list, solvent = {}, nil
  for _, p in ipairs(part.names.list) do
    local in_use = not p.control or p.entry <= value_of(part, p.control) + 0.5
    if p.kind == "sld" and part.names.member[p.name] == member and in_use then
      list[#list + 1] = p
      solvent = p.name:find "solv[^_]*$" and not p.name:find "thick" and #list or solvent
    end
  end
  return list, table.remove(list, solvent or #list)
end

---The scale stands for one contrast, so one SLD is held beside the solvent's: one that is given, or else the outermost,
---which the core's may then cancel.
---@param part halo.fit.Part
---@param p halo.Parameter
---@param taken table<string, any>
---@return boolean
local function frees_sld(part, p, taken)
  local list, solvent = usual.slds(part, part.names.member[p.name])
  if not solvent or p == solvent then return false end
  local last
  for _, other in ipairs(list) do
    local contrast = part.ties[other.name] or value_of(part, other.name) ~= value_of(part, solvent.name)
    if contrast and taken[other.name] then return true end
    last = contrast and part.names.rows[other.name].fit ~= false and other or last
  end
  return p ~= last and last ~= nil
end

---@param part halo.fit.Part
---@param p halo.Parameter
---@param taken table<string, any>
---@return boolean
local function is_usual(part, p, taken)
  local row, planar = part.names.rows[p.name], part.fitted.kind == "2d" or part.fitted.sector ~= nil
  if taken[p.name] or p.whole or not p.kind or p.control and p.entry > value_of(part, p.control) + 0.5 then
    return false
  end
  if not row then return p.name:find "scale$" ~= nil or p.name == "background" and part.fitted.kind ~= "sesans" end
  if row.fit ~= nil then return row.fit ~= false end
  if p.name:find "radius_effective$" and (value_of(part, p.name .. "_mode") or 0) ~= 0 then return false end
  if p.kind == "sld" then return frees_sld(part, p, taken) end
  if p.kind == "orientation" then return planar and part.fitted.kind == "2d" end
  return usual.is_amplitude(part.names, p.name) or p.default > 0 and (OF_SIZE[p.units] or p.kind == "volume")
end

---An amplitude takes the place of the scale that multiplies it.
---@param part halo.fit.Part
---@param taken table<string, any> what is fixed or tied
---@return table<string, halo.Range>
function usual.values(part, taken)
  local free, scale = {}, nil
  for _, p in ipairs(part.names.list) do
    if is_usual(part, p, taken) then
      local amplitude, own = usual.is_amplitude(part.names, p.name), part.names.rows[p.name]
      free[p.name] = { min = amplitude and 0 or nil }
      if amplitude then free.scale = nil end
      if amplitude and own and scale then free[scale] = nil end
      scale = amplitude and not own and p.name or scale
    end
  end
  return free
end

---The width that is first worth fitting. Without a direction, a particle shows the fringes of its radius; with one,
---those of its least size.
---@param part halo.fit.Part
---@param free table<string, any>
---@param values? table<string, number> of a fit without it
---@return string? width
---@return boolean round it has no direction, and so sharp minima, which no real sample shows
function usual.width(part, free, values)
  local chosen, least, oriented, radial = nil, math.huge, part.names.directed, false
  for _, p in ipairs(part.names.list) do
    if free[p.name] and p.kind == "volume" and p.units == "Ang" then
      local is_radius = p.name:find "radius" ~= nil
      local rank = oriented and (values or NONE)[p.name] or is_radius and 0 or 1
      if rank < least then chosen, least, radial = p.name, rank, is_radius end
    end
  end
  if not chosen then return nil, false end
  local width = settings.name(chosen, "width")
  if part.fixed[width] or part.fixed[settings.name(chosen, "values")] then return nil, false end
  return width, radial and not oriented and not part.names.of.kuhn_length
end

---@param spec halo.FitSpec
---@return boolean
function usual.is_wanted(spec)
  for _, level in ipairs { spec, table.unpack(spec.parts or NONE) } do
    if level.free or level.variables then return false end
  end
  return true
end

---Fills in `free`. Parts share the values of a shape, and each has its own scale, amplitudes and background.
---@param spec halo.FitSpec
---@param parts halo.fit.Part[]
function usual.free(spec, parts)
  spec.free = {}
  for _, part in ipairs(parts) do
    local taken = check.copy(part.fixed)
    for _, level in ipairs { spec, part.own } do
      for name in pairs(level.tied or NONE) do taken[name] = true end
    end
    local free = usual.values(part, taken)
    local width, round = usual.width(part, free)
    if width and round and not taken[width] then free[width] = {} end
    part.own, part.is_usual = check.copy(part.own), true
    part.own.free = {}
    for name, range in pairs(free) do
      local own = name == "scale" or name == "background" or usual.is_amplitude(part.names, name)
      ;(spec.parts and own and part.own or spec).free[name] = range
    end
  end
end

return usual
