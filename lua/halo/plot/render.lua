-- Runs gnuplot on a script.
local check = require "halo.util.check"
local core = require "halo.core"

---Paths that are removed at the end of a scope.
local Scratch = {}

---@param paths string[]
function Scratch.__close(paths)
  for k = #paths, 1, -1 do os.remove(table.remove(paths, k)) end
end
Scratch.__gc = Scratch.__close -- Ctrl-C may cut __close short

---@param scratch string[]
---@param pieces string[]
---@return string path
local function temporary(scratch, pieces)
  local path = os.tmpname()
  table.insert(scratch, path)
  local function confirm(done, why, code)
    return done or core.fail(("cannot write %s, which gnuplot was to read: %s"):format(path, why), code)
  end
  local file <close> = confirm(io.open(path, "wb"))
  for _, piece in ipairs(pieces) do confirm(file:write(piece)) end
  confirm(file:flush())
  return path
end

---@param lines string[]
---@param binary string[] what the script reads as the file `data`
---@return string # the picture
return function(lines, binary)
  local scratch <close> = setmetatable({}, Scratch)
  local data, errors = temporary(scratch, binary), temporary(scratch, {})
  local script = temporary(scratch, { ("data = '%s'\n"):format(data), table.concat(lines, "\n"), "\n" })
  local pipe = assert(io.popen(("exec 2>%s </dev/null; exec gnuplot --default-settings %s"):format(errors, script)))
  local picture = pipe:read "a" or ""
  local finished, how, status = pipe:close()
  if status == 127 then core.fail "cannot plot, as gnuplot is not on PATH; on Debian, install gnuplot-nox" end
  if not finished or picture == "" then
    local log <close> = assert(io.open(errors))
    local said = log:read "a":sub(-1000):match "([^\n]+)%s*$" or "it drew nothing"
    check.fail("gnuplot failed (%s %d): %s", how, status, (said:gsub('^.*" line %d+: ', "")))
  end
  return picture
end
