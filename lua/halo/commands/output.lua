-- Where a command's results go. The converters return nil and a message, as argparse wants.
local core = require "halo.core"

local output = {}

-- The options that name files to write.
local FILES = { "plot", "save", "table", "draws", "corner" }

---@param file string
---@return string?
---@return string?
function output.picture(file)
  local format, why = require "halo.plot.gnuplot".format_of(file)
  return format and file, why
end

---@param file string
---@return string?
---@return string?
function output.json(file)
  if file:lower():find "%.json$" then return file end
  return nil, ("--save is %q; expected a name that ends in .json"):format(file)
end

---Makes the folders of the files, so that one which cannot be written is refused before the work.
---@param args table
function output.prepare(args)
  for _, option in ipairs(FILES) do
    for _, file in ipairs(type(args[option]) == "table" and args[option] or { args[option] }) do
      if file ~= "-" and not core.file_stamp(file) then core.make_folder(file:match "^[^*]*/" or ".") end
    end
  end
end

---Sends a result's warnings to standard error, and gives its text without them.
---@param result {warnings: string[]}
---@return string
function output.text(result)
  local warnings = result.warnings
  for _, warning in ipairs(warnings) do warn(warning) end
  result.warnings = {}
  local text = tostring(result)
  result.warnings = warnings
  return text
end

return output
