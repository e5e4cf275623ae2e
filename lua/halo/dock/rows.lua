-- Short tables of words and numbers, as people type them and as spreadsheets save them.
local check = require "halo.util.check"
local core = require "halo.core"
local guard = require "halo.util.guard"

local rows = {}

---@class halo.dock.Row
---@field [integer] string its cells
---@field location string for messages: "links.dat:3"
---@field text string the line itself
---@field failed? string a cell such as #N/A

---@param row halo.dock.Row
---@return string
local function quoted(row) return (row.text:sub(1, 200):gsub("%c", " ")) end

---@param row halo.dock.Row
---@param location string
---@return halo.dock.Row
local function finished(row, location)
  row.location = location
  if row.failed then rows.refuse(row, "a cell is %s; expected a value", row.failed) end
  for k, cell in ipairs(row) do row[k] = cell:gsub("^(%-?%d+),(%d[%deE+-]*)$", "%1.%2") end
  return row
end

---@param cells string[]
---@return boolean
local function is_heading(cells)
  for _, cell in ipairs(cells) do
    if (":" .. cell):find ":[+-]?%.?%d" then return false end -- a number, or a residue such as A:52B
  end
  return true
end

---@param path string
---@param megabytes integer the most that the file may have
---@return string
function rows.text(path, megabytes)
  local text, why = core.read_text(path)
  if not text then check.fail("%s", why) end ---@cast text string
  guard.input(path)
  if #text > megabytes << 20 then check.fail("%s is larger than the limit of %d MB", path, megabytes) end
  return text
end

---The rows of a file. Left out are blank lines, comments from # on, and lines with no number above the first row.
---@param path string
---@param decimals boolean whether a cell may be a fraction
---@param warnings string[] hears of such a line that has a digit, and so may be a mistyped row
---@return halo.dock.Row[]
function rows.read(path, decimals, warnings)
  local list, headed = {}, false
  for number, line in ipairs(core.split_rows(rows.text(path, 1), path, decimals)) do
    local row = finished(line, ("%s:%d"):format(path, number))
    if row[1] and (list[1] or not is_heading(row)) then
      list[#list + 1] = row
    elseif table.concat(row):find "%d" then
      warnings[#warnings + 1] = ("%s is taken for a heading, and skipped: %s"):format(row.location, quoted(row))
    end
    headed = headed or row[1] ~= nil
  end
  if headed and not list[1] then check.fail("%s has no line with a number in it", path) end
  return list
end

---A row that a script gave, as a line of text or a list of cells.
---@param value any
---@param location string
---@param decimals boolean
---@return halo.dock.Row
function rows.given(value, location, decimals)
  if type(value) == "string" then
    return finished(core.split_rows(value:gsub("[\r\n]", " ") .. " ", location, decimals)[1], location)
  end
  if not check.is_list(value) then core.expected(value, location, "a string, or a list with no gap or name") end
  local row = {}
  for k, cell in ipairs(value) do
    if type(cell) == "number" then cell = ("%.17g"):format(cell):gsub(",", ".") end
    if type(cell) ~= "string" then core.expected(cell, ("%s[%d]"):format(location, k), "a string or a number") end
    row[k] = cell
  end
  row.location, row.text = location, table.concat(row, " ")
  return row
end

---Raises, and quotes the row.
---@param row halo.dock.Row
---@param format string
---@param ... any
function rows.refuse(row, format, ...)
  check.fail("%s: %s\n  %s", row.location, format:format(...):sub(1, 1000), quoted(row))
end

return rows
