-- SESANS text. It states the acceptance as one angle and a wavelength for each row, where a data set has q_accept.
local check = require "halo.util.check"
local core = require "halo.core"
local spell = require "halo.util.spell"

local UNITS = [[
SpinEchoLength_unit A
Depolarisation_unit A-2 cm-1
Wavelength_unit A

BEGIN_DATA
]]

local RADIANS = { rad = 1, mra = 1e-3, deg = math.pi / 180 }
local OWN = { fileformatversion = true, datafiletitle = true, theta_zmax = true }
local WITH_UNIT = { Thickness = true, Theta_zmax = true, Theta_ymax = true }

---The acceptance angle that the metadata give, in radians, or else a right one.
---@param entry halo.write.Entry
---@return number
local function angle_of(entry)
  for _, note in ipairs(entry.notes) do
    local number, unit = note[2]:match "^(%S+) (%a%a%a)"
    local theta = note[1]:lower() == "theta_zmax" and (tonumber(number) or 0) * (RADIANS[unit] or 0)
    if theta and theta > 0 and theta < math.pi / 2 then return theta end
  end
  return math.pi / 2
end

---sasdata needs a value for each of the first keys, known or not.
---@param entry halo.write.Entry
---@param theta number
---@return string[]
local function header_of(entry, theta)
  local angle = spell.lua(theta) .. " radians"
  local keys = { "FileFormatVersion", "DataFileTitle", "Sample", "Thickness", "Theta_zmax", "Theta_ymax" }
  local values = { sample = "unknown", thickness = "nan cm", theta_ymax = angle, begin_data = "" }
  values.fileformatversion, values.datafiletitle, values.theta_zmax = "1.0", entry.title, angle
  for _, note in ipairs(entry.notes) do
    local key = note[1]:gsub("[%s:=]", "_")
    local word = key:lower()
    if not values[word] and word:find "^%a" and not word:find "_unit$" then keys[#keys + 1] = key end
    if not OWN[word] then values[word] = note[2] end
  end
  for k, key in ipairs(keys) do
    local value = values[key:lower()]
    local number, unit = value:match "^(%S+) (%S+)$"
    keys[k] = unit and WITH_UNIT[key] and ("%s %s\n%s_unit %s"):format(key, number, key, unit)
      or key .. " " .. (value == "" and "unknown" or value)
  end
  return keys
end

---@param entries halo.write.Entry[]
---@param path string
return function(entries, path)
  local entry = entries[1]
  local set, theta = entry.columns, angle_of(entry)
  local lines = header_of(entry, theta)
  local zeros, wavelengths = core.spaced(0, 0, #set.I, false), {}
  for k, q in ipairs(set.q_accept and set.q_accept:totable() or { math.huge }) do
    if q == math.huge then check.fail("%s: the format needs an acceptance; expected q_accept < inf, or .txt", path) end
    wavelengths[k] = 2 * math.pi * math.sin(theta) / q
  end
  local names = "SpinEchoLength Depolarisation Depolarisation_error SpinEchoLength_error Wavelength"
  local columns = { set.xi, set.I, set.dI or zeros, set.dxi or zeros, wavelengths, entry.curve, entry.residuals }
  local pieces = { "" }
  for k = 1, #columns do pieces[k + 1] = k < #columns and " " or "\n" end
  lines[#lines + 1] = UNITS .. names .. (entry.curve and " Fit Residual" or "")
  lines[#lines + 1] = core.format_rows(pieces, columns, #set.I)
  core.write_text(path, table.concat(lines, "\n"))
end
