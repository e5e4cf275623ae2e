-- Where a command's results go. The converters return nil and a message, as argparse wants.
local check = require "halo.util.check"
local core = require "halo.core"
local guard = require "halo.util.guard"

local output = {}

-- The options that name files to write.
local FILES = { "plot", "save", "table", "draws", "corner", "checkpoint" }
local KINDS = { plot = "a plot", table = "a table", draws = "a set of draws", corner = "a plot" }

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

---The same for two paths to one file, which need not exist yet. Its folder is made if need be.
---@param file string
---@return string
local function target_of(file)
  local _, _, target = core.file_stamp(file)
  if target then return target end
  local folder = file:match "^[^*]*/" or "./"
  core.make_folder(folder)
  return select(3, core.file_stamp(folder)) .. "/" .. file:match "[^/]*$"
end

---Refuses before the work a file that cannot be written, may not be replaced, or is named twice.
---@param args table
---@param saves? fun(path: string): halo.FileKind what --save writes there
function output.prepare(args, saves)
  if args.files then require "halo.fit.data_list".protect(args.files) end
  local taken = {}
  for _, option in ipairs(FILES) do
    local named = args[option] ~= "-" and args[option] or nil
    for _, file in ipairs(type(named) == "table" and named or { named }) do
      local target, kind = target_of(file), option == "save" and saves and saves(file) or KINDS[option]
      if option == "draws" and file:lower():find "%.npy$" then kind = "an array" end
      if taken[target] and not args.force then
        check.fail("--%s and --%s both name %s; expected a file for each, or --force to keep the last", taken[target],
          option, file)
      end
      taken[target] = option
      if kind then guard.output(file, kind, args.force) end -- a checkpoint looks after itself
    end
  end
end

---Sends a result's warnings to standard error, and gives its text without them.
---@param result {warnings: string[]}
---@param earlier? {warnings: string[]}[] whose warnings it carries, and which have been sent
---@return string
function output.text(result, earlier)
  local warnings, sent = result.warnings, {}
  for _, each in ipairs(earlier or {}) do
    for _, warning in ipairs(each.warnings) do sent[warning] = true end
  end
  for _, warning in ipairs(warnings) do
    if not sent[warning] then warn(warning) end
  end
  result.warnings = {}
  local text = tostring(result)
  result.warnings = warnings
  return text
end

return output
