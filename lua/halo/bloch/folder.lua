-- A pattern as a folder of text files, in the layout that docs/diffraction.md describes.
local check = require "halo.check"
local core = require "halo.core"

local folder = {}

local MOST_FACTORS = 1 << 24

---@param path string
---@return string
local function read(path)
  local text, why = core.read_text(path)
  return text or core.fail(why --[[@as string]])
end

---@param path string
---@param names table<string, boolean>
---@return integer
local function count_tilts(path, names)
  local last, witness = -1, nil
  for _, name in ipairs(check.sorted_keys(names)) do
    local kind, digits = name:match "^(%a+)_(%d+)%.txt$"
    local k = (kind == "Ar" or kind == "Diag" or kind == "Intensities" or kind == "Weights") and tonumber(digits)
    if k and k > last then last, witness = k, name end
  end
  if not next(names) then read(path .. "/.") end -- says why it cannot be listed
  if not witness then check.fail("%s has no Ar_0.txt; expected a pattern folder", path) end
  for k = 0, math.min(last, math.maxinteger) do
    for _, kind in ipairs { "Ar", "Diag", "Intensities" } do
      if not names[("%s_%d.txt"):format(kind, k)] then
        check.fail("%s/%s_%d.txt is missing; expected tilts from 0 with no gap, up to that of %s", path, kind, k, witness)
      end
    end
  end
  return last + 1
end

---@param path string
---@param options? halo.BlochLoadOptions
---@return halo.Pattern
function folder.load(path, options)
  if type(path) ~= "string" then core.expected(path, "the folder", "a path") end
  options = check.options(options, { ug = "string|boolean", kV = "number", device = "any", precision = "string" })
  path = path:gsub("(.)/+$", "%1")
  local names = core.list_folder(path)
  local count = count_tilts(path, names)
  local own = names["ug.txt"] and "ug.txt" or names["_UgMasterList.txt"] and "_UgMasterList.txt"
  local ug_path = type(options.ug) == "string" and options.ug or options.ug ~= false and own and path .. "/" .. own
  local u = ug_path and core.parse_matrix(read(ug_path), ug_path, { columns = 2 })
  local square = { square = true, indices = u and #u or MOST_FACTORS + 1 }
  square.reason = u and (", as %s has %d rows"):format(ug_path, #u) or nil
  local tilts, parsed, last = {}, {}, nil
  for k = 0, count - 1 do
    local name = ("%s/Ar_%d.txt"):format(path, k)
    local text = read(name)
    last = text == last and last or text -- Lua hashes a string only once
    parsed[last] = parsed[last] or core.parse_matrix(text, name, square)
    local tilt, form = { index = parsed[last] }, { count = #parsed[last], reason = (", as Ar_%d.txt has rows"):format(k) }
    for _, part in ipairs { { "diagonal", "Diag" }, { "intensities", "Intensities" }, { "weights", "Weights" } } do
      local file = ("%s_%d.txt"):format(part[2], k)
      tilt[part[1]] = names[file] and core.parse_matrix(read(path .. "/" .. file), path .. "/" .. file, form)
    end
    tilts[k + 1] = tilt
  end
  local ug = u and u:totable()
  if ug then table.remove(ug, 1) end
  return require "halo.bloch.pattern" { tilts = tilts, ug = ug, device = options.device, precision = options.precision }
end

return folder
