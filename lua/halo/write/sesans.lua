-- SESANS text. It states the acceptance as one angle and a wavelength for each row, where a data set has q_accept.
local check = require "halo.check"
local core = require "halo.core"
local data = require "halo.data"

local UNITS = [[
SpinEchoLength_unit A
Depolarisation_unit A-2 cm-1
Wavelength_unit A

BEGIN_DATA
]]

local RADIANS = { rad = 1, mra = 1e-3, deg = math.pi / 180 }
local WITH_UNIT = { thickness = true, theta_ymax = true }

---The lines of the metadata but for the acceptance angle, and that angle in radians: a right one if none is known.
---@param entry halo.write.Entry
---@return string[]
---@return number
local function header_of(entry)
  local lines, theta = { "FileFormatVersion 1.0", "DataFileTitle " .. entry.title }, math.pi / 2
  for _, note in ipairs(entry.notes) do
    local key, value = note[1]:gsub("[%s:=]", "_"), note[2]
    local word, number, unit = key:lower(), value:match "^(%S+) (%S+)$"
    if word == "theta_zmax" then
      local known = (tonumber(number) or 0) * (RADIANS[(unit or ""):sub(1, 3)] or 0)
      theta = known > 0 and math.min(known, theta) or theta
    elseif WITH_UNIT[word] and unit then
      lines[#lines + 1] = ("%s %s\n%s_unit %s"):format(key, number, key, unit)
    elseif word:find "^%a" and not word:find "_unit$" and word ~= "fileformatversion" and word ~= "begin_data" then
      lines[#lines + 1] = key .. " " .. value
    end
  end
  return lines, theta
end

---@param entries halo.write.Entry[]
---@param path string
return function(entries, path)
  local entry = entries[1]
  local set, lines, theta = entry.columns, header_of(entry)
  if not set.q_accept then check.fail("%s: the format needs an acceptance; expected q_accept, or .txt or .csv", path) end
  local zeros, wavelengths = core.spaced(0, 0, #set.I, false), {}
  for k, q in ipairs(set.q_accept:totable()) do wavelengths[k] = 2 * math.pi * math.sin(theta) / q end
  lines[#lines + 1] = ("Theta_zmax %s\nTheta_zmax_unit radians"):format(data.number_text(theta))
  local names = "SpinEchoLength Depolarisation Depolarisation_error SpinEchoLength_error Wavelength"
  local columns = { set.xi, set.I, set.dI or zeros, set.dxi or zeros, wavelengths, entry.curve, entry.residuals }
  local pieces = { "" }
  for k = 1, #columns do pieces[k + 1] = k < #columns and " " or "\n" end
  lines[#lines + 1] = UNITS .. names .. (entry.curve and " Fit Residual" or "")
  lines[#lines + 1] = core.format_rows(pieces, columns, #set.I)
  core.write_text(path, table.concat(lines, "\n"))
end
