-- Text that fits a terminal.
local layout = {}

---Its characters.
---@param text string
---@return integer
function layout.width(text) return select(2, text:gsub("[^\128-\191]", "")) end

---Words, with a space between, in lines of at most `columns`.
---@param words string[]
---@param columns integer
---@return string[]
function layout.fill(words, columns)
  local lines = {}
  for _, word in ipairs(words) do
    local longer = lines[1] and lines[#lines] .. " " .. word
    if longer and layout.width(longer) <= columns then lines[#lines] = longer else lines[#lines + 1] = word end
  end
  return lines
end

---A paragraph, broken anew into lines of at most `columns`.
---@param text string
---@param columns integer
---@return string[]
function layout.wrap(text, columns)
  local words = {}
  for word in text:gmatch "%S+" do words[#words + 1] = word end
  return layout.fill(words, columns)
end

return layout
