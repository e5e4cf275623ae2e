-- What the user says of a data file, where the file itself does not.
local check = require "halo.util.check"
local core = require "halo.core"

local reading = {}

---@class halo.Reading
---@field q_unit? string such as "1/nm"; it overrides the file's
---@field columns? table<string, integer> the number of each column of text, as `{q = 4, I = 2, dI = 5}`
---@field wavelength? number in Å, for a scan in 2θ; it overrides the file's

reading.TYPES = { q_unit = "string", columns = "table", wavelength = "number" }

local COLUMNS = { two_theta = "number" }
for _, name in ipairs(core.data_columns) do COLUMNS[name] = "number" end

---@param given table
---@return table<string, integer>
local function checked_columns(given)
  local columns, names = {}, {}
  for _, name in ipairs(check.sorted_keys(check.options(given, COLUMNS, "columns"))) do
    local number = check.whole(given[name], "columns." .. name, 1, 64)
    if names[number] then check.fail("columns has %d for both %s and %s", number, names[number], name) end
    columns[name], names[number] = number, name
  end
  local axes = 0
  for _, name in ipairs { "q", "two_theta", "qx", "xi" } do axes = axes + (columns[name] and 1 or 0) end
  if axes ~= 1 or not columns.I or not columns.qx ~= not columns.qy then
    core.fail "columns needs I and one axis; expected q, two_theta, xi, or qx and qy"
  end
  return columns
end

---A checked copy of those options among the fields of a table.
---@param given table
---@return halo.Reading
function reading.of(given)
  local wavelength = given.wavelength
  if wavelength and not (wavelength > 0 and wavelength < math.huge) then
    core.expected(wavelength, "wavelength", "a finite number > 0, in Ang")
  end
  return { q_unit = given.q_unit, columns = given.columns and checked_columns(given.columns), wavelength = wavelength }
end

---@param others table<string, string>
---@return table<string, string> # the types of these options and of others
function reading.with(others)
  for name, kind in pairs(reading.TYPES) do others[name] = kind end
  return others
end

return reading
