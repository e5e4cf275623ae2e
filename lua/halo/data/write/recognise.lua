-- Tells what halo wrote a file as, from the layout that its writers give it. A new writer needs a sign here.
local core = require "halo.core"
local spell = require "halo.util.spell"

---@alias halo.FileKind
---| "a data set"
---| "a fitted curve"
---| "a fit"
---| "a model"
---| "a table"
---| "a set of draws"
---| "an array"
---| "a plot"
---| "a pattern"
---| "a refinement"
---| "a docking"
---| "an analysis"

local SPAN = 1 << 20 -- bytes of each end that are read, which hold any metadata
local ROWS = 50      -- whose digits are looked at

local DOCUMENTS = {
  model = "a model", fit = "a fit", series = "a table", pattern = "a pattern", refinement = "a refinement",
  analysis = "an analysis",
}

---Whether the text opens with rows whose every number is spelt in that way.
---@param text string
---@param separator string
---@param spelt fun(number: number): string
---@return boolean
local function has_digits(text, separator, spelt)
  local count = 0
  for line in text:gmatch "(.-)\n" do
    for cell in (line .. separator):gmatch("(.-)" .. separator) do
      local number = tonumber(cell .. (cell:find "^%-?%d+$" and ".0" or ""))
      if not (number and spelt(number) == cell or cell:find "^%-?nan$" or cell:find "^%-?inf$") then return false end
    end
    count = count + 1
    if count == ROWS then break end
  end
  return count > 0
end

---@param number number
---@return string
local function all_digits(number) return (("%.17g"):format(number):gsub("[^%de+-]+", ".")) end

-- How the line of names opens, with a comma for the separator.
local HEADINGS = { "q (1/A),I (1/cm)", "qx (1/A),qy (1/A),I (1/cm)", "xi (A),I", "angle (degree),I (1/cm)" }

---@param head string
---@return halo.FileKind?
local function columns(head)
  local at = 1
  while head:find('^"?# [^\t\n]*: ', at) do at = (head:find("\n", at, true) or #head) + 1 end
  local heading, rows = head:match("^([^\n]*)\n(.*)", at)
  if not heading then return end
  if heading:find "^Data columns are Qx %- Qy %- I%(Qx,Qy%)" then
    return has_digits(rows:match "^\nASCII data\n\n(.*)" or "", "\t", spell.lua) and "a data set" or nil
  end
  local separator = heading:find "^# " and "\t" or ","
  local names = heading:gsub("^# ", ""):gsub(separator, ",") .. ","
  for _, start in ipairs(HEADINGS) do
    if names:sub(1, #start + 1) == start .. "," and has_digits(rows, separator, spell.lua) then
      return names:find ",residual,$" and "a fitted curve" or "a data set"
    end
  end
  return at == 1 and heading:find ",chi2$" and has_digits(rows, ",", all_digits) and "a set of draws" or nil
end

---In a format of several data sets, a fit's last third are its residuals.
---@param path string
---@return halo.FileKind
local function several(path)
  local read, sets = core.try(core.load, path)
  local last = read and #sets % 3 == 0 and sets[#sets]
  local title = type(last) == "table" and require "halo.data.meta".read(last.notes, "") or ""
  return (title == "residuals" or title:find "%(residuals%)$") and "a fitted curve" or "a data set"
end

---A refinement or a series may have any number of fields before its format.
---@param path string
---@return halo.FileKind?
local function document(path)
  local read, file = core.try(core.parse_json, core.read_text(path) or "", path)
  return read and type(file.format) == "string" and DOCUMENTS[file.format:match "^halo (%a+)$"] or nil
end

---@param head string
---@param tail string
---@return boolean
local function is_plot(head, tail)
  if head:find "^\137PNG" then return head:find("^bKGD\0\255\0\255\0\255........IDAT", 38) ~= nil end
  if head:find "^%%PDF" then -- cairo names a creator for other programs
    return tail:find "\n%% halo\nstartxref" ~= nil or tail:find "/Producer %(cairo [^\n]*%s*/CreationDate" ~= nil
  end
  return head:find "^# A figure by halo, " ~= nil
    or head:find "^<%?xml[^>]*>%s*<svg[^>]*>%s*<title>Gnuplot</title>" ~= nil
end

---@param path string
---@return halo.FileKind? # nil if halo did not write it, or it cannot be read
return function(path)
  local file <close> = require "halo.util.check".open(path)
  local head = file and file:read(SPAN)
  if not (file and head) then return end
  local tail = #head == SPAN and file:seek("end", -SPAN) and file:read(SPAN) or head
  if head:find "^%s*{" then return document(path) end
  if head:find "^\147NUMPY....[^\n]*,  } *\n" then return "an array" end
  if head:find "^row,file,dataset,title,run,temperature,time," then return "a table" end
  if head:find "^%d+%-%d+%-%d+ [%d:]+ halo %d" then return "a docking" end
  if head:find "^# halo analysis %d+: " then return "an analysis" end
  if is_plot(head, tail) then return "a plot" end
  if head:find "^\137HDF" then return head:find "\0halo %d+%.%d+%.%d" and several(path) or nil end
  if head:find "^<%?xml" then
    return tail:find '\n    <SASprocess name="halo">\n.*<SASnote/>\n  </SASentry>\n</SASroot>\n$' and several(path)
  end
  if head:find "^FileFormatVersion 1%.0\nDataFileTitle " then
    local more, rows = head:match "\nBEGIN_DATA\nSpinEchoLength [%a_ ]* Wavelength([%a ]*)\n(.*)"
    return more and has_digits(rows, " ", spell.lua) and (more == "" and "a data set" or "a fitted curve") or nil
  end
  return columns(head)
end
