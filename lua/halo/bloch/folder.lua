-- A pattern as a folder of text files, in the layout that docs/diffraction.md describes. What that layout has no
-- place for is in pattern.json, of which tests/reference/pattern has a sample.
local blame = require "halo.util.blame"
local bundle = require "halo.util.bundle"
local check = require "halo.util.check"
local core = require "halo.core"
local document = require "halo.util.document"
local guard = require "halo.util.guard"
local lists = require "halo.bloch.lists"
local shelves = require "halo.model.shelf"

local folder = {}

local OWN, FORMAT = "pattern.json", "halo pattern"
local FIELDS = { "kV", "thickness", "t", "scale", "seed", "beams", "reflections", "g", "tilts" }
local TYPES = {
  kV = "number", thickness = "number", t = "number", scale = "number", seed = "number", beams = "table",
  reflections = "table", g = "table", tilts = "table",
}
local LISTS = { { "Diag", "diagonal" }, { "Intensities", "intensities" }, { "Weights", "weights" } }
local KINDS = { Ar = true, Diag = true, Intensities = true, Weights = true }
local MOST_FACTORS, MOST_TILTS = 1 << 24, 1 << 20

---@param path string
---@return string
local function read(path)
  local text, why = core.read_text(path)
  if not text then core.fail(why --[[@as string]]) end ---@cast text string
  guard.input(path)
  return text
end

---@param name string
---@return number? # the tilt whose file it is
local function tilt_of(name)
  local kind, digits = name:match "^(%a+)_(%d+)%.txt$"
  return KINDS[kind] and tonumber(digits)
end

---@param path string
---@param names table<string, boolean>
---@return integer
local function count_tilts(path, names)
  local last, witness = -1.0, nil
  for name in pairs(names) do
    local k = tilt_of(name)
    if k and k >= MOST_TILTS then check.fail("%s/%s is beyond the limit of %d tilts", path, name, MOST_TILTS) end
    if k and (k > last or k == last and name < witness) then last, witness = k, name end
  end
  if not witness then
    local listed <close>, why = io.open(path .. "/")
    if not listed then check.fail("cannot read %s", why) end
    check.fail("%s has no Ar_0.txt; expected a pattern folder", path)
  end
  for k = 0, last do
    for _, kind in ipairs { "Ar", "Diag", "Intensities" } do
      local name = ("%s_%d.txt"):format(kind, k)
      if not names[name] then
        check.fail("%s/%s is missing; expected tilts from 0 with no gap, up to that of %s", path, name, witness)
      end
    end
  end
  return math.floor(last) + 1
end

---@param path string
---@param names table<string, boolean>
---@param count integer
---@param square halo.bloch.Form
---@return table[]
local function read_tilts(path, names, count, square)
  local tilts, parsed, last = {}, {}, nil
  for k = 0, count - 1 do
    local name = ("%s/Ar_%d.txt"):format(path, k)
    local text = read(name)
    last = text == last and last or text -- comparing is quicker than hashing
    parsed[last] = parsed[last] or core.parse_matrix(text, name, square)
    local tilt = { index = parsed[last] }
    local form = { count = #tilt.index, reason = (", one for each row of Ar_%d.txt"):format(k) }
    for _, list in ipairs(LISTS) do
      local file = ("%s_%d.txt"):format(list[1], k)
      tilt[list[2]] = names[file] and core.parse_matrix(read(path .. "/" .. file), path .. "/" .. file, form)
    end
    tilts[k + 1] = tilt
  end
  return tilts
end

---@param path string of the folder
---@return table
local function read_own(path)
  path = path .. "/" .. OWN
  return blame.within(path .. ": ", document.check, core.parse_json(shelves.read(path), path), FORMAT, TYPES)
end

---@param pattern halo.Pattern
---@param file table
local function take_own(pattern, file)
  pattern.kV, pattern.thickness, pattern.t, pattern.scale = file.kV, file.thickness, file.t, file.scale
  pattern.wavelength = file.kV and core.wavelength(file.kV)
  pattern.seed = file.seed and math.tointeger(file.seed)
  pattern.beams = file.beams and lists.rows(file.beams, "beams", 3)
  pattern.tilts = file.tilts and lists.rows(file.tilts, "tilts", 2, #pattern)
  pattern.reflections = file.reflections and lists.rows(file.reflections, "reflections", 3, pattern.factors)
  pattern.g = file.g and lists.rows(file.g, "g", 2, pattern.factors)
end

---The angles are the last two columns.
---@param path string
---@param count integer
---@return number[][]
local function read_angles(path, count)
  local rows = core.parse_matrix(read(path), path, { columns = 7 }):totable()
  if #rows ~= count then check.fail("%s has %d rows; expected %d, one for each tilt", path, #rows, count) end
  for k, row in ipairs(rows) do rows[k] = { row[6], row[7] } end
  return rows
end

---@param path string
---@param options? halo.BlochLoadOptions
---@return halo.Pattern
function folder.load(path, options)
  if type(path) ~= "string" or path == "" then core.expected(path, "the folder", "a path") end
  options = check.options(options, { ug = "string|boolean", kV = "number", device = "any", precision = "string" })
  if options.ug == true then core.expected(true, "ug", "a path, or false for none") end
  path = path:gsub("(.)/+$", "%1")
  local names = bundle.names(path)
  local _, mark = core.file_stamp(path .. "/" .. OWN)
  local count = count_tilts(path, names)
  local own = names["ug.txt"] and "ug.txt" or names["_UgMasterList.txt"] and "_UgMasterList.txt"
  local ug_path = type(options.ug) == "string" and options.ug or options.ug ~= false and own and path .. "/" .. own
  local u = ug_path and core.parse_matrix(read(ug_path), ug_path, { columns = 2 }):totable()
  local square = { square = true, indices = u and #u or MOST_FACTORS + 1 }
  square.reason = u and (", as %s has %d rows"):format(ug_path, #u) or nil
  local u0 = u and table.remove(u, 1) or nil
  local pattern = core.pattern {
    tilts = read_tilts(path, names, count, square), ug = u or nil,
    device = options.device, precision = options.precision,
  }
  pattern.u0, pattern.warnings = u0, {}
  if names[OWN] then
    blame.within(("%s/%s: "):format(path, OWN), take_own, pattern, read_own(path))
  elseif names["_Tilts.txt"] then
    local ok, angles = core.try(read_angles, path .. "/_Tilts.txt", count)
    if ok then pattern.tilts = angles else pattern.warnings = { blame.reason(angles) .. ". It is left out." } end
  end
  if bundle.names(path)[OWN] and select(2, core.file_stamp(path .. "/" .. OWN)) ~= mark then
    check.fail("%s was saved again while it was being read; load it once more", path)
  end
  if options.kV and pattern.kV and options.kV ~= pattern.kV then
    core.expected(options.kV, "kV", ("%g, as %s/%s says"):format(pattern.kV, path, OWN))
  end
  if options.kV then pattern.kV, pattern.wavelength = options.kV, core.wavelength(options.kV) end
  for _, warning in ipairs(pattern.warnings) do warn(warning) end
  return pattern
end

---@param pattern halo.Pattern
---@param path string
local function write(pattern, path)
  local index, fields = "", {}
  for k = 0, #pattern - 1 do
    local tilt = core.pattern_tilt(pattern, k + 1)
    index = tilt.index and core.format_matrix(tilt.index, #tilt.index) or index
    core.write_text(("%s/Ar_%d.txt"):format(path, k), index)
    for _, list in ipairs(LISTS) do
      local values = tilt[list[2]]
      if values then core.write_text(("%s/%s_%d.txt"):format(path, list[1], k), core.format_matrix(values, 1)) end
    end
  end
  if pattern.ug then
    local u = lists.flat { pattern.u0 or { 0, 0 }, lists.flat(lists.rows(pattern.ug, "ug", 2, pattern.factors)) }
    core.write_text(path .. "/ug.txt", core.format_matrix(u, 2))
  end
  for _, name in ipairs(FIELDS) do fields[name] = pattern[name] end
  document.write(path .. "/" .. OWN, document.new(FORMAT, fields))
end

---@type halo.Bundle
local FORM = {
  kind = "a pattern", witness = OWN,
  belongs = function(name) return tilt_of(name) or name == "ug.txt" or name == OWN end,
}

---@param pattern halo.Pattern
---@param path string
---@param options? halo.SaveOptions
function folder.save(pattern, path, options)
  if type(path) ~= "string" or path == "" then core.expected(path, "the folder", "a path") end
  core.pattern_tilt(pattern, 1) -- raises if it is closed
  local overwrite = guard.overwrite(options)
  bundle.write(path, FORM, function(draft)
    for name in pairs(overwrite and {} or core.list_folder(path)) do
      if name == OWN then read_own(path) end -- a newer halo's may hold more
      local k = name:find "^Weights" and tilt_of(name)
      if k and k < #pattern and not core.pattern_tilt(pattern, k + 1).weights then
        guard.refuse(path .. "/" .. name, "would be lost, as the pattern has no weights")
      end
    end
    write(pattern, draft)
  end, overwrite)
end

return folder
