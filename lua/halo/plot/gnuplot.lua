-- A gnuplot script with its data, and running it. Neither gnuplot nor the shell sees a user's text as code: words
-- are spelt in octal, and only Lua is told the name of the file.
local check = require "halo.util.check"
local core = require "halo.core"
local spell = require "halo.util.spell"
local guard = require "halo.util.guard"

local gnuplot = {}

-- Sizes are in points, of which PNG has 300 to the inch.
local TERMINALS = {
  png = function(width, height)
    local dots = 300 / 72
    return ("pngcairo size %d,%d font 'Helvetica,11' fontscale 3.125 linewidth 4 pointscale 3.125"):format(
      width * dots // 1, height * dots // 1)
  end,
  svg = function(width, height)
    return ("svg size %d,%d font 'Helvetica,Arial,sans-serif,12' linewidth 1.2 background 'white'"):format(
      width * 1.4 // 1, height * 1.4 // 1)
  end,
  pdf = function(width, height)
    return ("pdfcairo size %d/72.0 in,%d/72.0 in font 'Helvetica,11' fontscale 0.75 linewidth 1.92"):format(
      width, height)
  end,
}

---@class halo.plot.Script
---@field file? string
---@field format? string nil for text
---@field lines string[]
---@field data string[]
---@field panel? string where the next picture goes, on a page of several
---@field bytes integer of the data
local Script = {}
Script.__index = Script

---The format that a file's name asks for.
---@param file string
---@return string?
---@return string? why
function gnuplot.format_of(file)
  local extension = (file:match "%.(%a+)$" or ""):lower()
  if TERMINALS[extension] and not file:find "%z" then return extension end
  return nil, ("the plot's file is %q; expected a name that ends in .png, .svg or .pdf"):format(file)
end

---@param file? string
---@return halo.plot.Script
function gnuplot.new(file)
  local script = setmetatable({ file = file, lines = {}, data = {}, bytes = 0 }, Script)
  if file then
    local format, why = gnuplot.format_of(file)
    script.format = format or core.fail(why --[[@as string]])
  end
  return script
end

---A string of gnuplot's that holds this text. A control character becomes "?".
---@param text string
---@return string
function Script:quoted(text)
  text = spell.text(text):gsub("\t", " "):gsub("[\0-\t\v-\31\127]", "?")
  if self.format == "svg" then text = text:gsub("&#x", "&#x26;#x"):gsub("]]>", "]]&#x3E;") end -- gnuplot lets these by
  return '"' .. text:gsub(".", function(c) return ("\\%03o"):format(c:byte()) end) .. '"'
end

---As string.format with only %s, for numbers that keep their digits and their point under any locale.
---@param format string
---@param ... string|number
---@return string
function gnuplot.format(format, ...)
  local values = { ... }
  for k, value in ipairs(values) do
    if math.type(value) == "float" then values[k] = ("%.16e"):format(value):gsub(",", ".") end
  end
  return format:format(table.unpack(values))
end

---Adds a line.
---@param format string
---@param ... string|number
function Script:add(format, ...) table.insert(self.lines, gnuplot.format(format, ...)) end

---Starts the picture, with the look that all plots share.
---@param width integer in points
---@param height integer
function Script:begin(width, height)
  local text = ("dumb size 78,%d nofeed noenhanced"):format(height > 320 and 34 or 24)
  self:add(self.panel or ("set terminal " .. (self.format and TERMINALS[self.format](width, height) or text)))
  self:add "set encoding utf8; set tics front; unset key"
  self:add(self.format and "set minussign; set border linewidth 0.8" or "set tics nomirror scale 0.5,0")
end

---A page of pictures, three to a row. In text they follow one another.
---@param count integer
---@param draw fun(k: integer) draws one that has no panels of its own
function Script:page(count, draw)
  local across = count == 4 and 2 or math.min(count, 3)
  local down = (count - 1) // across + 1
  self:begin(self.format and 330 * across or 0, self.format and 260 * down or 0)
  if self.format then self:add "set multiplot" end
  for k = 0, count - 1 do
    self.panel = not self.format and "reset" or gnuplot.format("reset; set size %s,%s; set origin %s,%s", 1 / across,
      1 / down, k % across / across, 1 - (k // across + 1) / down)
    draw(k + 1)
  end
  if self.format then self:add "unset multiplot" end
end

---@param title string
---@param note string follows it in a plot of text, whose only labelled axis is x
function Script:title(title, note)
  if not self.format and note ~= "" then title = (title == "" and "" or title .. "\n") .. note end
  self:add(title == "" and "unset title" or "set title %s noenhanced", self:quoted(title))
end

---Keeps doubles for a `plot` to read.
---@param bytes string
---@param layout string gnuplot's `record=` or `array=`
---@param columns integer
---@return string # the source, as `plot` takes it
function Script:source(bytes, layout, columns)
  local source = ("data binary skip=%d %s format='%%%dfloat64'"):format(self.bytes, layout, columns)
  table.insert(self.data, bytes)
  self.bytes = self.bytes + #bytes
  return source
end

---Paths that are removed at the end of a scope.
local Scratch = {}

---@param paths string[]
function Scratch.__close(paths)
  for k = #paths, 1, -1 do os.remove(table.remove(paths, k)) end
end
Scratch.__gc = Scratch.__close -- Ctrl-C may cut __close short

---@param scratch string[]
---@param pieces string[]
---@return string path
local function temporary(scratch, pieces)
  local path = os.tmpname()
  table.insert(scratch, path)
  local function confirm(done, why, code)
    return done or core.fail(("cannot write %s, which gnuplot was to read: %s"):format(path, why), code)
  end
  local file <close> = confirm(io.open(path, "wb"))
  for _, piece in ipairs(pieces) do confirm(file:write(piece)) end
  confirm(file:flush())
  return path
end

---@return string # the picture
function Script:render()
  local scratch <close> = setmetatable({}, Scratch)
  local data, errors = temporary(scratch, self.data), temporary(scratch, {})
  local script = temporary(scratch, { ("data = '%s'\n"):format(data), table.concat(self.lines, "\n"), "\n" })
  local pipe = assert(io.popen(("exec 2>%s </dev/null; exec gnuplot --default-settings %s"):format(errors, script)))
  local picture = pipe:read "a" or ""
  local finished, how, status = pipe:close()
  if status == 127 then core.fail "cannot plot, as gnuplot is not on PATH; on Debian, install gnuplot-nox" end
  if not finished or picture == "" then
    local log <close> = assert(io.open(errors))
    local said = log:read "a":sub(-1000):match "([^\n]+)%s*$" or "it drew nothing"
    check.fail("gnuplot failed (%s %d): %s", how, status, (said:gsub('^.*" line %d+: ', "")))
  end
  return picture
end

---Draws the picture, and prints it or puts it in its file. A file that exists is replaced only by a whole one.
---@param overwrite? boolean
function Script:run(overwrite)
  local picture = self:render()
  if not self.file then return print((("\n" .. picture):gsub("%s*\n", "\n"):sub(2):gsub("%s+$", ""))) end
  if self.format == "pdf" then picture = picture:gsub("\nstartxref%s+%d+%s+%%%%EOF%s*$", "\n%% halo%0") end -- a sign
  guard.output(self.file, "a plot", overwrite)
  core.write_text(self.file, picture)
end

return gnuplot
