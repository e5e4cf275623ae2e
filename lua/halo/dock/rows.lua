-- Short tables of words and numbers, as people type them and as spreadsheets save them.
local check = require "halo.util.check"
local core = require "halo.core"
local guard = require "halo.util.guard"

local rows = {}

---@class halo.dock.Row
---@field [integer] string its cells
---@field place string for messages: "links.dat:3"
---@field text string the line itself
---@field heading? halo.dock.Row the last that its file has

-- What a spreadsheet writes for a formula that fails, and which is no comment.
local FAILED = { ["#DIV/0!"] = 1, ["#N/A"] = 1, ["#NAME?"] = 1, ["#NUM!"] = 1, ["#REF!"] = 1, ["#VALUE!"] = 1 }

---@param row halo.dock.Row
---@return string
local function quoted(row) return (row.text:sub(1, 200):gsub("%c", " ")) end

---@param cell string
---@return string
local function unquoted(cell) return cell:match '^"(.*)"$' or cell:match "^'(.*)'$" or cell end

---Semicolons, tabs, commas or blanks separate cells. A comma between digits is a decimal mark where other marks
---do the separating, or within quotes. Cells that are empty count for nothing.
---@param line string
---@param decimals boolean whether a cell may be a fraction
---@return string[]
local function split(line, decimals)
  local cells = {}
  line = line:gsub("\u{A0}", " "):gsub("\u{2212}", "-")
  if decimals then line = line:gsub('"(%-?%d+),(%d+)"', "%1.%2") end
  local _, commas = line:gsub(",", "")
  local _, within = line:gsub("%d,%d", "")
  if decimals and commas == within and line:find "%S[%s;|]+%S" then line = line:gsub(",", ".") end
  for cell in line:gmatch "[^%s,;|]+" do
    if cell ~= '""' then cells[#cells + 1] = unquoted(cell) end
  end
  return cells
end

---@param cells string[]
---@return boolean
local function is_heading(cells)
  for _, cell in ipairs(cells) do
    if (":" .. cell):find ":[+-]?%.?%d" then return false end -- a number, or a residue such as A:52B
  end
  return true
end

---The rows of a file. Left out are blank lines, comments from # on, and lines with no number above the first row.
---@param path string
---@param decimals boolean
---@param warnings string[] hears of such a line that has a digit, and so may be a mistyped row
---@param megabytes? integer the most that the file may have; by default 1
---@return fun(): halo.dock.Row?
function rows.read(path, decimals, warnings, megabytes)
  local text, why = core.read_text(path)
  if not text then check.fail("%s", why) end
  ---@cast text string
  guard.input(path)
  if #text > (megabytes or 1) << 20 then check.fail("%s is larger than the limit of %d MB", path, megabytes or 1) end
  if text:find "%z" then check.fail("%s is binary or UTF-16; expected text, saved as UTF-8 or ASCII", path) end
  local lines = text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"):gmatch "([^\n]*)\n?"
  local number, begun, heading = 0, false, nil
  return function()
    for line in lines do
      number = number + 1
      local cells, comment = line:match '^([^#]*)([^%s,;"]*)'
      local row = split(cells:gsub('^"$', ""), decimals) --[[@as halo.dock.Row]]
      row.place, row.text = ("%s:%d"):format(path, number), line
      if FAILED[comment] then rows.refuse(row, "a cell is %s; expected a value", comment) end
      begun = begun or not is_heading(row)
      if row[1] and begun then
        row.heading = heading
        return row
      end
      heading = row[1] and row or heading
      if table.concat(row):find "%d" then
        warnings[#warnings + 1] = ("%s is taken for a heading, and skipped: %s"):format(row.place, quoted(row))
      end
    end
    if heading and not begun then check.fail("%s has no line with a number in it", path) end
  end
end

---A row that a script gave, as a line of text or a list of cells.
---@param value any
---@param place string
---@param decimals boolean
---@return halo.dock.Row
function rows.given(value, place, decimals)
  local row = type(value) == "string" and split(value, decimals) or {}
  if check.is_list(value) then
    for k, cell in ipairs(value) do
      if type(cell) == "number" then cell = ("%.17g"):format(cell):gsub(",", ".") end
      if type(cell) ~= "string" then core.expected(cell, ("%s[%d]"):format(place, k), "a string or a number") end
      row[k] = cell
    end
  elseif type(value) ~= "string" then
    core.expected(value, place, "a string, or a list with no gap or name")
  end
  return table.move(row, 1, #row, 1, { place = place, text = table.concat(row, " ") })
end

---Raises, and quotes the row.
---@param row halo.dock.Row
---@param format string
---@param ... any
function rows.refuse(row, format, ...)
  check.fail("%s: %s\n  %s", row.place, format:format(...):sub(1, 1000), quoted(row))
end

return rows
