-- Columns of text, under a line of names or, for a pattern, in NIST's layout. Other programs take the first columns by
-- their position, so one of those that is absent is written as zeros if any follows it.
local core = require "halo.core"
local whole_image = require "halo.data.write.image"

---@alias halo.write.Column {[1]: string, [2]: any} its heading, and its values if it has any

---@type table<string, {placed: string, others: string}>
local FIELDS = {
  ["1d"] = { placed = "q I dI dq", others = "q_mean shadow slit_length slit_width" },
  ["2d"] = { placed = "qx qy I dI", others = "dq dq_perp shadow pixel" },
  sesans = { placed = "xi I dI", others = "dxi q_accept" },
  annular = { placed = "angle I dI", others = "dangle" },
}
local UNITS = { shadow = "", pixel = "", xi = " (A)", dxi = " (A)", angle = " (degree)", dangle = " (degree)" }

---@param entry halo.write.Entry
---@return halo.write.Column[]
local function named_columns(entry)
  local set, columns = entry.columns, {}
  local unit = entry.kind == "sesans" and "" or " (1/cm)"
  ---@param name string
  local function add(name)
    columns[#columns + 1] = { name .. (name:find "I" and unit or UNITS[name] or " (1/A)"), set[name] }
  end
  for name in FIELDS[entry.kind].placed:gmatch "%S+" do add(name) end
  for name in FIELDS[entry.kind].others:gmatch "%S+" do
    -- sasdata refuses a curve of eight columns, and a fit does not use q_mean.
    if set[name] and not (entry.curve and name == "q_mean") then add(name) end
  end
  if entry.curve then
    table.move({ { "fit" .. unit, entry.curve }, { "residual", entry.residuals } }, 1, 2, #columns + 1, columns)
  end
  return columns
end

---@param entry halo.write.Entry
---@return halo.write.Column[]
local function nist_columns(entry)
  local set = entry.columns
  local shadow = set.shadow or set.dq_perp and core.spaced(1, 1, #set.I, false)
  local columns = { { "Qx", set.qx }, { "Qy", set.qy }, { "I(Qx,Qy)", set.I }, { "err(I)", set.dI }, { "Qz" },
    { "SigmaQ_parall", set.dq }, { "SigmaQ_perp", set.dq_perp }, { "fSubS(beam stop shadow)", shadow } }
  for _, column in ipairs(columns) do column[2] = column[2] and whole_image(entry, column[2]) end
  return columns
end

---@param columns halo.write.Column[]
---@param separator string
---@return string[] headings
---@return string rows
local function lay_out(columns, separator)
  while not columns[#columns][2] do columns[#columns] = nil end
  local count, headings, pieces, values = #columns[1][2], {}, { "" }, {}
  for k, column in ipairs(columns) do
    headings[k], values[k] = column[1], column[2] or core.spaced(0, 0, count, false)
    pieces[k + 1] = k < #columns and separator or "\n"
  end
  return headings, core.format_rows(pieces, values, count)
end

---A spreadsheet must see the whole line as one cell, so that no part of it is a formula.
---@param key string
---@param value string
---@param csv boolean
---@return string
local function comment(key, value, csv)
  local line = ("# %s: %s"):format(key:gsub("[:=]", " "), value)
  return csv and line:find '[,;"]' and '"' .. line:gsub('"', "'") .. '"' or line
end

---@param entries halo.write.Entry[]
---@param path string
---@param format string
return function(entries, path, format)
  local entry, csv, lines = entries[1], format == "csv", {}
  if entry.title ~= "" then lines[1] = comment("title", entry.title, csv) end
  if entry.shape then lines[#lines + 1] = ("# image_shape: %d x %d"):format(table.unpack(entry.shape)) end
  for _, note in ipairs(entry.notes) do lines[#lines + 1] = comment(note[1], note[2], csv) end
  if entry.kind == "2d" and not csv and not entry.curve then -- NIST's next column would be a mask
    local headings, rows = lay_out(nist_columns(entry), "\t")
    lines[#lines + 1] = ("Data columns are %s\n\nASCII data\n\n%s"):format(table.concat(headings, " - "), rows)
  else
    local separator = csv and "," or "\t"
    local headings, rows = lay_out(named_columns(entry), separator)
    lines[#lines + 1] = (csv and "" or "# ") .. table.concat(headings, separator) .. "\n" .. rows
  end
  core.write_text(path, table.concat(lines, "\n"))
end
