-- A model whose functions run on the host: Lua's, or a program's that embeds halo (src/bind/sas/hosted.c).
local hosted = {}

---The fields of a model's table that may be such a function.
hosted.FUNCTIONS = { "intensity", "pattern", "volume", "shell_volume", "effective_radius", "extent" }

---@param entry any
---@return boolean
function hosted.is_one(entry) return type(entry) == "table" and entry.intensity ~= nil end

---Declarations, from which the engine learns which functions there are. They are never compiled.
---@param entry halo.ModelTable
---@return string
local function declarations(entry)
  local sizes, lines = {}, { ("real intensity(%s) {}"):format(entry.pattern and "real qx, real qy" or "real q") }
  for _, row in ipairs(entry.parameters) do
    sizes[#sizes + 1] = row[5] == "volume" and (row.length and ", real *" or ", real ") .. row[1] or nil
  end
  for _, name in ipairs { "volume", "shell_volume", "extent" } do
    lines[#lines + 1] = entry[name] and ("real %s(void) {}"):format(name)
  end
  lines[#lines + 1] = entry.effective_radius and ("real effective_radius(int mode%s) {}"):format(table.concat(sizes))
  return table.concat(lines, "\n")
end

---@param rows halo.ParameterRow[]
---@param values number[] end to end
---@return table<string, number|number[]>
local function by_name(rows, values)
  local p, at = {}, 1
  for _, row in ipairs(rows) do
    p[row[1]], at = row.length and table.move(values, at, at + row.length - 1, 1, {}) or values[at], at + (row.length
      or 1)
  end
  return p
end

---@param fn? function|false
---@param absent number
---@param ... any
---@return any
local function result_of(fn, absent, ...)
  if not fn then return absent end
  return (fn(...))
end

---Gives the entry its field `hosted`, for the binding.
---@param entry halo.ModelTable
---@return string physics
function hosted.complete(entry)
  local rows, own = entry.parameters, { thread = coroutine.create(print) }
  local intensity, pattern, volume, shell_volume = entry.intensity, entry.pattern, entry.volume, entry.shell_volume
  local effective_radius, extent = entry.effective_radius, entry.extent
  function own.survey(values, mode)
    local p = (volume or shell_volume or effective_radius or extent) and by_name(rows, values) or {}
    local whole = result_of(volume, 1, p)
    if whole ~= whole then return whole, 0, 0, 0 end
    return whole, result_of(shell_volume, whole, p), result_of(mode > 0 and effective_radius, 0, p, mode),
      result_of(extent, 0, p)
  end
  function own.curve(values, q, qy)
    if qy and pattern then return pattern(q, qy, by_name(rows, values)) end ---@cast intensity -?
    return intensity(q, by_name(rows, values))
  end
  entry.hosted = own
  return declarations(entry)
end

return hosted
