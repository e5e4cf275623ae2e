-- Runs the examples of the manual: halo tests/host/examples.lua [PAGE...]
--
-- A page's blocks run in order, in an empty folder. Those of Lua are one script, so they share their locals. After the
-- language, a block may have the name of a file, which it then is; or "part", if it is only part of one; or "system",
-- if it installs or builds, which tests/install.sh covers.
package.path = "tests/?.lua;tests/support/?.lua;" .. package.path
local support = require "support"

local quote = support.quote

local function output_of(command)
  local pipe <close> = assert(io.popen(command))
  return pipe:read "a"
end

local function shell(code) return ("assert(os.execute(%q))"):format("set -e\n" .. code) end

local function script_of(page)
  local steps = {}
  for language, kind, code in support.read(page):gmatch "\n```(%a+) ?([^\n]*)\n(.-\n)```" do
    if kind:find "%." then
      steps[#steps + 1] = ("assert(io.open(%q, 'w')):write(%q):close()"):format(kind, code)
    elseif kind == "" and (language == "lua" or language == "sh") then
      steps[#steps + 1] = language == "lua" and code or shell(code)
    else
      assert(kind == "" or kind == "part" or kind == "system", page .. " has a block of the unknown kind " .. kind)
    end
  end
  return steps[1] and table.concat(steps, "\n;")
end

local pages = { ... }
for page in (pages[1] and "" or output_of "ls README.md docs/*.md"):gmatch "%S+" do pages[#pages + 1] = page end
local build = output_of("realpath " .. quote(support.build)):match "[^\n]+"

local env = require "ranks".env
env.PATH, env.HALO_CHECK_LEAKS = build .. ":" .. os.getenv "PATH", 1

local passed, failed = 0, 0
for k, page in ipairs(pages) do
  local script, start = script_of(page), halo.clock()
  if script then
    local folder = support.folder(tostring(k))
    local status, output, errors = support.run({
      "sh", "-c", ("cd %s && ln -s %s build && halo %s"):format(quote(folder), quote(build),
        quote(support.write(k .. ".lua", script))),
    }, { env = env })
    print(("%s %s, %.0f s"):format(page, status == 0 and "runs" or "FAILS", halo.clock() - start))
    if status ~= 0 or os.getenv "VERBOSE" then print(output .. errors) end
    passed, failed = passed + (status == 0 and 1 or 0), failed + (status == 0 and 0 or 1)
  end
end
support.clean()
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0, true)
