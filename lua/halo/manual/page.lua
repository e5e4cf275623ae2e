-- A page of the manual, and its text for a terminal. scripts/tools/manual.lua writes the same pages as Markdown.
local layout = require "halo.util.layout"

---One of `text`, `code`, `list` and `rows`.
---@class halo.manual.Block
---@field label? string says what follows
---@field text? string paragraphs; an indented line is kept as it is
---@field code? string
---@field list? string[]
---@field rows? string[][] the last cell of each is prose, and the others are code
---@field header? string[] names the columns
---@field show_header? boolean on a terminal too

---@class halo.manual.Page
---@field title string
---@field [integer] halo.manual.Block

local COLUMNS = 100

---@param text string
---@param first string stands before the first line
---@return string
local function hanging(text, first)
  local margin = layout.width(first)
  return first .. table.concat(layout.wrap(text, COLUMNS - margin), "\n" .. (" "):rep(margin))
end

---@param text string
---@return string
local function paragraphs(text)
  local segments = {}
  for segment in (text .. "\n\n"):gmatch "(.-)\n\n" do
    segments[#segments + 1] = ("\n" .. segment):find "\n[ `][ `]" and segment or hanging(segment, "")
  end
  return table.concat(segments, "\n\n")
end

---A cell too wide for its column pushes the rest of its row to the next line.
---@param rows string[][]
---@return string
local function columns(rows)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for k = 1, #row - 1 do
      local width = layout.width(row[k])
      widths[k] = math.max(widths[k] or 0, width <= (#row == 2 and 44 or 32) and width or 0)
    end
  end
  for _, row in ipairs(rows) do
    local line, margin = "", 2
    for k, cell in ipairs(row) do
      if layout.width(line) + 2 > margin and cell ~= "" then lines[#lines + 1], line = line, "" end
      line = line .. (" "):rep(margin - layout.width(line))
      line, margin = k == #row and hanging(cell, line) or line .. cell, margin + (widths[k] or 0) + 2
    end
    lines[#lines + 1] = line
  end
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"):gsub(" +$", ""))
end

---@param block halo.manual.Block
---@return string
local function body(block)
  if block.text then return paragraphs(block.text) end
  if block.code then return "  " .. block.code:gsub("\n", "\n  ") end
  if block.show_header then return columns { block.header, table.unpack(block.rows) } end
  if block.rows then return columns(block.rows) end
  local lines = {}
  for k, entry in ipairs(block.list) do lines[k] = hanging(entry, "  - ") end
  return table.concat(lines, "\n")
end

local page = {}

---Adds a block, unless it is empty.
---@param to halo.manual.Page
---@param block halo.manual.Block
function page.add(to, block)
  if #(block.text or block.code or block.list or block.rows or "") > 0 then to[#to + 1] = block end
end

---@param blocks halo.manual.Page
---@return string
function page.text(blocks)
  local segments = { blocks.title }
  for k, block in ipairs(blocks) do segments[k + 1] = (block.label and block.label .. ":\n" or "") .. body(block) end
  return table.concat(segments, "\n\n")
end

return page
