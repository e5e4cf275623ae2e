-- halo's own JSON files. Each states its format, that format's version, and the release that wrote it.
local check = require "halo.util.check"
local core = require "halo.core"
local plain = require "halo.util.plain"
local spell = require "halo.util.spell"

local document = {}

---A version goes up only with a change that an earlier halo would misread, and earlier ones must still open.
local VERSIONS = {
  ["halo model"] = 2, ["halo fit"] = 2, ["halo series"] = 1, ["halo pattern"] = 1, ["halo refinement"] = 1,
  ["halo analysis"] = 1,
}

---@param format string
---@param fields table
---@return table
function document.new(format, fields)
  fields.format, fields.version, fields.written_by = format, VERSIONS[format], "halo " .. core.version
  return fields
end

---For a field that is left out when it holds nothing.
---@param map table?
---@return table?
function document.unless_empty(map) return map and next(map) and map or nil end

---@param value any
---@return string
function document.json(value) return core.json(plain(value, spell.text)) end

---@param path string
---@param file table from `document.new`
function document.write(path, file)
  local text = document.json(file)
  core.parse_json(text, check.path(path)) -- what cannot be read is not written
  core.write_text(path, text .. "\n")
end

---Raises unless it is of that format, in a version that this halo knows, and has no other fields than those of `types`.
---@param file any
---@param format string
---@param types? table<string, string>
---@return table
function document.check(file, format, types)
  local version = VERSIONS[format]
  if type(file) ~= "table" or file.format ~= format then
    check.fail('this is no saved %s; expected "format": "%s"', format:match "%S+$", format)
  end
  local found = math.type(file.version) and math.tointeger(file.version) or 0
  if found < 1 or found > version then
    core.expected(file.version, "the version of the format",
      (version > 1 and "1 to " or "") .. version .. (found > version and ", or a newer halo" or ""))
  end
  if not types then return file end
  types = check.copy(types)
  types.format, types.version, types.written_by = "string", "number", "string"
  return check.options(file, types, "the file")
end

return document
