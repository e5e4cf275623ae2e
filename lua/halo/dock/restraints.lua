-- Distance restraints, from a file or a list, as points on the two partners.
local check = require "halo.util.check"
local core = require "halo.core"
local rows = require "halo.dock.rows"
local spell = require "halo.util.spell"

local MOST = 255

---@param source string|any[]
---@param warnings string[]
---@return halo.dock.Row[]
local function rows_of(source, warnings)
  if type(source) == "string" then return rows.read(source, true, warnings) end
  if not check.is_list(source) then core.expected(source, "restraints", "a file, or a list with no gap or name") end
  local list = {}
  for k = 1, math.min(#source, MOST + 1) do list[k] = rows.given(source[k], ("restraints[%d]"):format(k), true) end
  return list
end

---@param row halo.dock.Row
---@param column integer
---@param what string
---@return number
local function distance(row, column, what)
  local value = spell.number(row[column])
  if not value or value < 0 then rows.refuse(row, "%s is %q; expected a distance >= 0, in Å", what, row[column]) end
  return value --[[@as number]]
end

---@param row halo.dock.Row
---@param column integer where the atom's three cells start
---@param partners halo.dock.Structure[] the one that should have the atom, and the other
---@param warnings string[]
---@return number[]
local function point(row, column, partners, warnings)
  local atoms, why = partners[1]:find(table.unpack(row, column, column + 2))
  if not atoms then
    local swapped = partners[2]:find(table.unpack(row, column, column + 2))
      and partners[1]:find(table.unpack(row, 5 - column, 7 - column))
    rows.refuse(row, "%s%s", why, swapped and ". Are the two atoms swapped? The receptor's comes first" or "")
  elseif #atoms > 1 then
    warnings[#warnings + 1] = ("%s: %d atoms of the %s are %s, so their mean position is used."):format(
      row.location, #atoms, partners[1].role, table.concat(row, " ", column, column + 2))
  end
  return { partners[1]:centre(atoms --[[@as integer[] ]]) }
end

---@param source string|any[]
---@param receptor halo.dock.Structure
---@param ligand halo.dock.Structure
---@param warnings string[]
---@return halo.Restraint[]
---@return halo.Buffer # for each: the receptor's point, the ligand's, min and max
return function(source, receptor, ligand, warnings)
  local restraints, numbers = {}, {}
  for _, row in ipairs(rows_of(source, warnings)) do
    if #restraints == MOST then rows.refuse(row, "there are more restraints than the limit of %d", MOST) end
    if #row ~= 8 then
      rows.refuse(row, "there are %d values; expected 8: the receptor's chain, residue and atom, the ligand's, "
        .. "min and max%s", #row, #row < 8 and ". A blank chain is _" or "")
    end
    local min, max = distance(row, 7, "min"), distance(row, 8, "max")
    if min > max then rows.refuse(row, "min is %s; expected at most max, which is %s", row[7], row[8]) end
    if min == math.huge then rows.refuse(row, "min is %s; expected a finite distance", row[7]) end
    local a, b = point(row, 1, { receptor, ligand }, warnings), point(row, 4, { ligand, receptor }, warnings)
    numbers[#numbers + 1] = { a[1], a[2], a[3], b[1], b[2], b[3], min, max }
    restraints[#numbers] = {
      receptor = table.concat(row, " ", 1, 3), ligand = table.concat(row, " ", 4, 6), min = min, max = max,
    }
  end
  if type(source) == "string" and not restraints[1] then warnings[#warnings + 1] = source .. " has no restraint." end
  return restraints, core.host:buffer("f64", numbers)
end
