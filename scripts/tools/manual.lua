-- Writes the pages of the manual that come from the source: halo scripts/tools/manual.lua [--check] [FOLDER]
-- With --check it writes nothing, and fails if a page is out of date.
local annotations = require "halo.manual.annotations"
local models = require "halo.manual.models"
local reference = require "halo.manual.reference"

local NOTICE = "<!-- Written by scripts/tools/manual.lua. Change %s, and run it again. -->"

---@param text string
---@return string # on one line, with Markdown's marks kept from all but the code in it
local function prose(text)
  return ((text:gsub("%s+", " ") .. "``"):gsub("(.-)(`.-`)", function(plain, code)
    return plain:gsub("[<*]", "\\%0") .. (code == "``" and "" or code)
  end))
end

---@param block halo.manual.Block
---@param linked? boolean the first column names sections
---@return string
local function grid(block, linked)
  local lines = { "| " .. table.concat(block.header, " | ") .. " |", ("|---"):rep(#block.header) .. "|" }
  for _, row in ipairs(block.rows) do
    local cells = {}
    for k, cell in ipairs(row) do
      cells[k] = (k == #row and prose(cell) or cell ~= "" and "`" .. cell .. "`" or ""):gsub("|", "\\|")
    end
    if linked then cells[1] = ("[%s](#%s)"):format(cells[1], row[1]:match "^[%w_.]*":gsub("%.", ""):lower()) end
    lines[#lines + 1] = "| " .. table.concat(cells, " | ") .. " |"
  end
  return table.concat(lines, "\n")
end

---@param block halo.manual.Block
---@return string
local function markdown(block)
  local text = block.text or block.code and "```\n" .. block.code .. "\n```" or block.rows and grid(block)
  if not text then
    local lines = {}
    for k, entry in ipairs(block.list) do lines[k] = "- " .. prose(entry) end
    text = table.concat(lines, "\n")
  end
  return (block.label and block.label .. ":\n\n" or "") .. text
end

---@param parts string[]
---@param heading string
---@param first? string stands before the blocks
---@param blocks halo.manual.Page
local function add_section(parts, heading, first, blocks)
  parts[#parts + 1] = heading
  parts[#parts + 1] = first
  for _, block in ipairs(blocks) do parts[#parts + 1] = markdown(block) end
end

---@return string[]
local function reference_page()
  local parts = {
    "# Reference", NOTICE:format "the annotations in lua/",
    "In the [REPL](repl.md), `help` shows the same text. A name that ends in `?` may be left out.",
    grid(reference.index "halo", true), "The array functions are under [halo.Arrays](#haloarrays).", "## Functions",
  }
  for _, entry in ipairs(reference.entries) do
    if entry.item.owner ~= reference.ARRAYS then
      local blocks = reference.item(entry.path, entry.item)
      add_section(parts, "### " .. entry.path, "    " .. blocks.title, blocks)
    end
  end
  parts[#parts + 1] = "## Types"
  for _, name in ipairs(reference.public_types()) do
    add_section(parts, "### " .. name, nil, reference.type(name))
    for _, item in ipairs(annotations.types[name].members) do
      if item.params and not item.brief then
        local member = reference.member_name(name, item)
        local blocks = reference.item(member, item)
        add_section(parts, "#### " .. member, "    " .. blocks.title, blocks)
      end
    end
  end
  return parts
end

---@return string[]
local function catalogue_page()
  local parts = {
    "# The models", NOTICE:format "models/NAME.lua",
    "`halo models NAME` shows the same text. [Computing curves](scattering.md) has what all models share.",
  }
  for _, group in ipairs(models.index(models.list())) do
    parts[#parts + 1] = group.label .. ":\n\n" .. grid(group, true)
  end
  for _, name in ipairs(halo.models()) do
    local about = models.about(name)
    add_section(parts, "## " .. name, prose(about.title) .. ".", models.page(about))
  end
  return parts
end

local checking = arg[1] == "--check"
local folder = arg[checking and 2 or 1] or "docs"
for name, make in pairs { reference = reference_page, catalogue = catalogue_page } do
  local path, text = ("%s/%s.md"):format(folder, name), table.concat(make(), "\n\n") .. "\n"
  local file <close> = assert(io.open(path, checking and "rb" or "wb"))
  if not checking then
    assert(file:write(text))
  elseif file:read "a" ~= text then
    error(path .. " is out of date; run: halo scripts/tools/manual.lua", 0)
  end
end
