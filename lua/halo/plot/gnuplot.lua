-- A gnuplot script with its data. Neither gnuplot nor the shell sees a user's text as code: whatever is no letter or
-- plain sign is spelt in octal, and only Lua is told the name of the file.
--
-- Layout is in points of a figure whose font has 11. Another font scales those points, so margins always fit their
-- text.
local core = require "halo.core"
local spell = require "halo.util.spell"
local guard = require "halo.util.guard"

local gnuplot = {}

local FONT_SIZE, POINTS_PER_CM, DOTS = 11, 72 / 2.54, 300 / 72
local MOST_DOTS = 1e8 -- of a PNG

---Each takes the size in true points, the font's name, and how much larger than 11 that is.
---@type table<string, fun(width: number, height: number, font: string, zoom: number): string>
local TERMINALS = {
  png = function(width, height, font, zoom)
    if width * height * DOTS ^ 2 > MOST_DOTS then
      core.fail "the PNG would have over 1e8 dots; expected a PDF or SVG"
    end
    return gnuplot.format("pngcairo size %s,%s font '%s,11' fontscale %s linewidth %s pointscale %s",
      math.floor(width * DOTS), math.floor(height * DOTS), font, 3.125 * zoom, 4 * zoom, 3.125 * zoom)
  end,
  svg = function(width, height, font, zoom)
    return gnuplot.format("svg size %s,%s font '%s,Arial,sans-serif,12' fontscale %s linewidth %s background 'white'",
      math.floor(width * 1.4), math.floor(height * 1.4), font, zoom, 1.2 * zoom)
  end,
  pdf = function(width, height, font, zoom)
    return gnuplot.format("pdfcairo size %s in,%s in font '%s,11' fontscale %s linewidth %s pointscale %s", width / 72,
      height / 72, font, 0.75 * zoom, 1.92 * zoom, zoom)
  end,
}
TERMINALS.gp = TERMINALS.pdf

---A rectangle, in points from the bottom left of the figure.
---@class halo.plot.Frame
---@field x number
---@field y number
---@field width number
---@field height number

---@class halo.plot.Script
---@field file? string
---@field format? string nil for text
---@field lines string[]
---@field data string[]
---@field look halo.PlotOptions
---@field whole halo.plot.Frame
---@field frame halo.plot.Frame where the picture in hand goes
---@field paged? boolean it is one of several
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
  return nil, ("the plot's file is %q; expected a name that ends in .png, .svg, .pdf or .gp"):format(file)
end

---@param options halo.PlotOptions
---@return halo.plot.Script
function gnuplot.new(options)
  local script = setmetatable({ file = options.file, look = options, lines = {}, data = {}, bytes = 0 }, Script)
  if options.file then
    local format, why = gnuplot.format_of(options.file)
    script.format = format or core.fail(why --[[@as string]])
  end
  for name, most in pairs { width = 500, height = 500, font_size = 100 } do
    local value = options[name]
    if value and not (value >= 2 and value <= most) then
      core.expected(value, name, ("2 to %d %s"):format(most, name == "font_size" and "points" or "cm"))
    end
  end
  if options.font and not options.font:find "^%w[%w -]*$" then
    core.expected(options.font, "font", 'a name of letters, digits, blanks and hyphens, such as "Times"')
  end
  return script
end

---A string of gnuplot's that holds this text. A control character becomes "?".
---@param text string
---@return string
function Script:quoted(text)
  text = spell.text(text):gsub("\t", " "):gsub("[\0-\t\v-\31\127]", "?")
  if self.format == "svg" then text = text:gsub("&#x", "&#x26;#x"):gsub("]]>", "]]&#x3E;") end -- gnuplot lets these by
  return '"' .. text:gsub("[^%w\128-\255 ()+./:=^_{}-]", function(c) return ("\\%03o"):format(c:byte()) end) .. '"'
end

---As string.format with only %s, for numbers that keep their digits and their point under any locale.
---@param format string
---@param ... string|number
---@return string
function gnuplot.format(format, ...)
  local values = { ... }
  for k, value in ipairs(values) do
    if math.type(value) == "float" then values[k] = spell.lua(value):gsub("^%-?%d+$", "%0.0") end
  end
  return format:format(table.unpack(values))
end

---Adds a line.
---@param format string
---@param ... string|number
function Script:add(format, ...) table.insert(self.lines, gnuplot.format(format, ...)) end

---Starts the picture, with the look that all plots share.
---@param width number in points, unless the user gives another
---@param height number
function Script:begin(width, height)
  if self.paged then
    local whole, frame = self.whole, self.frame
    self:add(self.format and "reset; set size %s,%s; set origin %s,%s" or "reset", frame.width / whole.width,
      frame.height / whole.height, frame.x / whole.width, frame.y / whole.height)
  else
    local look = self.look
    local zoom = (look.font_size or FONT_SIZE) / FONT_SIZE
    local across, up = look.width and look.width * POINTS_PER_CM, look.height and look.height * POINTS_PER_CM
    across = across or up and up * width / height or width * zoom
    up = up or across * height / width
    self.whole = { x = 0, y = 0, width = across / zoom, height = up / zoom }
    self.frame = self.whole
    self:add("set terminal %s", self.format and TERMINALS[self.format](across, up, look.font or "Helvetica", zoom)
      or ("dumb size 78,%d nofeed noenhanced"):format(height > 320 and 34 or 24))
    if self.format == "gp" then
      self:add("set output %s", self:quoted("./" .. self.file:match "([^/]*)%.%a+$" .. ".pdf"))
    end
  end
  self:add "set encoding utf8; set tics front; unset key"
  self:add(self.format and "set minussign; set border linewidth 0.8" or "set tics nomirror scale 0.5,0")
end

---Puts the axes so many points within the picture's frame. A nil leaves that side to gnuplot.
---@param left? number
---@param right? number
---@param bottom? number
---@param top? number
function Script:margins(left, right, bottom, top)
  local whole, frame = self.whole, self.frame
  if (left or 0) + (right or 0) >= frame.width or (bottom or 0) + (top or 0) >= frame.height then
    core.fail "the figure is too small for its words; expected a greater width and height, or a smaller font_size"
  end
  if left then self:add("set lmargin at screen %s", (frame.x + left) / whole.width) end
  if right then self:add("set rmargin at screen %s", (frame.x + frame.width - right) / whole.width) end
  if bottom then self:add("set bmargin at screen %s", (frame.y + bottom) / whole.height) end
  if top then self:add("set tmargin at screen %s", (frame.y + frame.height - top) / whole.height) end
end

---Draws a picture of several panels.
---@param draw fun()
function Script:panels(draw)
  local own = not (self.paged and self.format)
  if own then self:add "set multiplot" end
  draw()
  if own then self:add "unset multiplot" end
end

---A page of pictures. In text they follow one another.
---@param count integer
---@param draw fun(k: integer)
---@param cell? {width: number, height: number, across: integer} by default, they go three to a row
function Script:page(count, draw, cell)
  cell = cell or { width = 330, height = 270, across = count == 4 and 2 or math.min(count, 3) }
  local across, down = cell.across, (count - 1) // cell.across + 1
  self:begin(cell.width * across, self.format and cell.height * down or cell.height)
  if self.format then self:add "set multiplot" end
  local width, height = self.whole.width / across, self.whole.height / down
  self.paged = true
  for k = 0, count - 1 do
    self.frame = { x = k % across * width, y = (down - 1 - k // across) * height, width = width, height = height }
    draw(k + 1)
  end
  if self.format then self:add "unset multiplot" end
end

---@param title string
---@param note string follows it in a plot of text, whose only labelled axis is x
function Script:title(title, note)
  if not self.format and note ~= "" then title = (title == "" and "" or title .. "\n") .. note end
  self:add(title == "" and "unset title" or "set title %s noenhanced", self:quoted(title))
  local fitting = self.format and 1.8 * (self.frame.width - 70) / require "halo.util.layout".width(title) or 11
  if title ~= "" and fitting < 11 then self:add("set title font ',%s'", math.max(math.floor(fitting), 4)) end
end

---Doubles as lines of text, in a block of the script.
---@param bytes string
---@param columns integer
---@return string name
function Script:block(bytes, columns)
  local name, cells = "$data" .. #self.data + 1, {}
  for k = 1, #bytes // 8 do
    local value = ("d"):unpack(bytes, 8 * k - 7)
    cells[k] = (value - value == 0 and ("%.10g"):format(value):gsub(",", ".") or "NaN")
      .. (k % columns == 0 and "\n" or " ")
  end
  table.insert(self.data, ("%s << END\n%sEND"):format(name, table.concat(cells)))
  return name
end

---@param bytes string
---@param layout string
---@param columns integer
---@return string
function Script:binary(bytes, layout, columns)
  table.insert(self.data, bytes)
  self.bytes = self.bytes + #bytes
  return ("data binary skip=%d %s format='%%%dfloat64'"):format(self.bytes - #bytes, layout, columns)
end

---Keeps rows of doubles for a `plot` to read.
---@param bytes string
---@param columns integer
---@return string # the source, as `plot` takes it
function Script:source(bytes, columns)
  if self.format == "gp" then return self:block(bytes, columns) end
  return self:binary(bytes, "record=" .. #bytes // (8 * columns), columns)
end

---The same for an image, whose first cell is at (x, y).
---@param bytes string
---@param nx integer
---@param x number
---@param y number
---@param cell number
---@return string # the source and its `using`, up to the expression of a cell
---@return string # the cell's column
function Script:image(bytes, nx, x, y, cell)
  if self.format == "gp" then
    return gnuplot.format("%s matrix using (%s + %s * $1):(%s + %s * $2):", self:block(bytes, nx), x, cell, y, cell),
      "$3"
  end
  local layout = gnuplot.format("array=(%s,%s) origin=(%s,%s) dx=%s dy=%s", nx, #bytes // 8 // nx, x, y, cell, cell)
  return self:binary(bytes, layout, 1) .. " using ", "$1"
end

---Draws the picture, and prints it or puts it in its file. A file that exists is replaced only by a whole one.
---@param overwrite? boolean
function Script:run(overwrite)
  local picture = self.format ~= "gp" and require "halo.plot.render" (self.lines, self.data)
    or ("# A figure by halo, for gnuplot 5.4 or later. Its data come first.\n%s\n%s\n"):format(
      table.concat(self.data, "\n"), table.concat(self.lines, "\n"))
  if not self.file then return print((("\n" .. picture):gsub("%s*\n", "\n"):sub(2):gsub("%s+$", ""))) end
  if self.format == "pdf" then picture = picture:gsub("\nstartxref%s+%d+%s+%%%%EOF%s*$", "\n%% halo%0") end -- a sign
  guard.output(self.file, "a plot", overwrite)
  core.write_text(self.file, picture)
end

return gnuplot
