-- canSAS 1D XML, version 1.1: an entry for each data set.
local core = require "halo.core"

local HEAD = [[
<?xml version="1.0" encoding="UTF-8"?>
<SASroot version="1.1" xmlns="urn:cansas1d:1.1" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="urn:cansas1d:1.1 http://www.cansas.org/formats/1.1/cansas1d.xsd">
]]

-- The schema requires the sample, the instrument and the note, even if nothing is known of them.
local ENTRY = [[
  <SASentry>
    <Title>%s</Title>
    <Run>%s</Run>
    <SASdata>
%s    </SASdata>
    <SASsample><ID>%s</ID>%s</SASsample>
    <SASinstrument>
      <name/><SASsource><radiation/></SASsource><SAScollimation/><SASdetector><name/></SASdetector>
    </SASinstrument>
    <SASprocess name="halo">
      <name>%s</name>%s
%s      <SASprocessnote/>
    </SASprocess>
    <SASnote/>
  </SASentry>
]]

-- In the schema's order: the field, its element, and its unit.
local ELEMENTS = { { "q", "Q", "1/A" }, { "I", "I", "1/cm" }, { "dI", "Idev", "1/cm" }, { "dq", "Qdev", "1/A" },
  { "slit_width", "dQw", "1/A" }, { "slit_length", "dQl", "1/A" }, { "q_mean", "Qmean", "1/A" },
  { "shadow", "Shadowfactor" } }

local ENTITIES = { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;", ['"'] = "&quot;" }

---@param text string
---@return string
local function escaped(text) return (text:gsub('[<>&"]', ENTITIES)) end

---@param set halo.Data
---@return string
local function rows_of(set)
  if set.dq and (set.slit_length or set.slit_width) then -- a row may name a pinhole or a slit, not both
    return rows_of(set:mask(set.dq)) .. rows_of(set:select(set.dq))
  end
  local pieces, columns = { "      <Idata>" }, {}
  for _, element in ipairs(ELEMENTS) do
    local field, name, unit = table.unpack(element)
    if set[field] then
      columns[#columns + 1] = set[field]
      pieces[#pieces] = pieces[#pieces] .. (unit and '<%s unit="%s">' or "<%s>"):format(name, unit)
      pieces[#pieces + 1] = ("</%s>"):format(name)
    end
  end
  pieces[#pieces] = pieces[#pieces] .. "</Idata>\n"
  return core.format_rows(pieces, columns, #set.I)
end

---@param entry halo.write.Entry
---@return string
local function entry_text(entry)
  local title, temperature, date, terms = escaped(entry.title), "", "", {}
  local required = { run = "", ["sample.ID"] = title, ["process.name"] = "halo" }
  for _, note in ipairs(entry.notes) do
    local key, value = escaped(note[1]), escaped(note[2])
    local number, unit = value:match "^([-+]?%d+%.?%d*) (%S+)$"
    if required[key] then
      required[key] = value
    elseif key == "temperature" and number then
      temperature = ('<temperature unit="%s">%s</temperature>'):format(unit, number)
    elseif key == "time" then
      date = ("<date>%s</date>"):format(value)
    else
      terms[#terms + 1] = ('      <term name="%s">%s</term>\n'):format(key, value)
    end
  end
  return ENTRY:format(title, required.run, rows_of(entry.set), required["sample.ID"], temperature,
    required["process.name"], date, table.concat(terms))
end

---@param entries halo.write.Entry[]
---@param path string
return function(entries, path)
  local segments = { HEAD }
  for k, entry in ipairs(entries) do segments[k + 1] = entry_text(entry) end
  core.write_text(path, table.concat(segments) .. "</SASroot>\n")
end
