-- What the tests share: scratch files, comparisons, expected errors and subprocesses.
local lu = require "luaunit"

local support = {}

---The folder that holds the build under test.
support.build = os.getenv("HALO_BUILD") or "build"

---Models that between them take each path of the engine. Every other one costs a compilation.
support.models = { "sphere", "core_shell_sphere", "cylinder", "core_shell_cylinder", "ellipsoid", "parallelepiped",
  "capped_cylinder", "hardsphere", "hayter_msa" }

---`word` as one word of a shell command.
function support.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

local scratch

---The absolute path of `name` in a scratch folder, which support.clean removes.
function support.path(name)
  if not scratch then
    local pipe = assert(io.popen("mktemp -d"))
    scratch = assert(pipe:read("l"), "cannot make a scratch folder")
    pipe:close()
  end
  return scratch .. "/" .. name
end

function support.clean()
  if scratch then
    os.execute("rm -rf " .. support.quote(scratch))
    scratch = nil
  end
end

---Makes a folder in the scratch folder, and returns its path.
function support.folder(name)
  local path = support.path(name)
  assert(os.execute("mkdir -p " .. support.quote(path)))
  return path
end

---Writes a file in the scratch folder, and returns its path.
function support.write(name, text)
  local path = support.path(name)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  return path
end

function support.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

local function plain(value)
  return type(value) == "userdata" and value:totable() or value
end

-- Where and how `got` first differs from `want`, or nil.
local function difference(got, want, rtol, atol, where)
  got, want = plain(got), plain(want)
  if type(got) ~= type(want) then
    return ("%s is %s; expected %s"):format(where, tostring(got), tostring(want))
  elseif type(want) == "table" then
    if #got ~= #want then
      return ("%s has %d elements; expected %d"):format(where, #got, #want)
    end
    for i = 1, #want do
      local found = difference(got[i], want[i], rtol, atol, ("%s[%d]"):format(where, i))
      if found then
        return found
      end
    end
    return nil
  end
  local close = math.abs(want) < math.huge and math.abs(got - want) <= rtol * math.abs(want) + atol
  if close or got == want then
    return nil
  end
  local format = "%s is %.17g; expected %.17g (relative error %.2g; rtol %g, atol %g)"
  return format:format(where, got, want, math.abs(got / want - 1), rtol, atol)
end

---Fails unless |got - want| <= rtol |want| + atol, for numbers, nested lists and buffers. NaN never passes.
---@param label? string names the value in the message
function support.near(got, want, rtol, atol, label)
  local found = difference(got, want, rtol or 0, atol or 0, label or "value")
  if found then
    lu.fail(found)
  end
end

---Fails unless `text` contains `words`, a string or a list of strings.
function support.contains(text, words)
  for _, word in ipairs(type(words) == "table" and words or { words }) do
    if not text:find(word, 1, true) then
      lu.fail(("expected %q in: %s"):format(word, text))
    end
  end
end

---Fails unless `fn` raises an error that contains `words`, a string or a list of strings. Returns the message.
function support.raises(words, fn)
  local ok, message = pcall(fn)
  if ok then
    lu.fail("expected an error that says " .. lu.prettystr(words))
  end
  support.contains(tostring(message), words)
  return message
end

---The shell command that runs `words` with the variables of `env`.
function support.command(words, env)
  local parts = { "env" }
  for name, value in pairs(env or {}) do
    parts[#parts + 1] = support.quote(name .. "=" .. value)
  end
  for _, word in ipairs(words) do
    parts[#parts + 1] = support.quote(word)
  end
  return table.concat(parts, " ")
end

---Runs a program, given as a list of words.
---@param opts? {env?: table<string, string>, stdin?: string}
---@return integer status, string stdout, string stderr
function support.run(words, opts)
  opts = opts or {}
  local input, errors = support.write(".stdin", opts.stdin or ""), support.path(".stderr")
  local command = support.command(words, opts.env)
  local pipe = assert(io.popen(("%s <%s 2>%s"):format(command, support.quote(input), support.quote(errors))))
  local output = pipe:read("a")
  local _, how, code = pipe:close()
  return how == "signal" and 128 + code or code, output, support.read(errors)
end

---The environment of a machine that has no OpenCL platform.
function support.without_opencl()
  return { OCL_ICD_VENDORS = support.folder "no-vendors", OCL_ICD_FILENAMES = "" }
end

---The environment of a machine that has the locale de_DE.UTF-8, whose numbers have commas.
function support.with_german()
  local locales = support.folder "locales"
  lu.assertEquals(support.run { "localedef", "-i", "de_DE", "-f", "UTF-8", locales .. "/de_DE.UTF-8" }, 0)
  return { LOCPATH = locales }
end

---The environment in which every model is compiled, and halo's cache is under `folder`. PoCL's stays where it is, which
---spares most compiling.
function support.cache_in(folder)
  local usual = os.getenv "XDG_CACHE_HOME" or (os.getenv "HOME" or folder) .. "/.cache"
  local pocl = os.getenv "POCL_CACHE_DIR" or usual .. "/pocl/kcache"
  return { XDG_CACHE_HOME = folder, POCL_CACHE_DIR = pocl, HALO_CPU_KERNELS = "opencl" }
end

---Runs the halo under test with the list `args`, as support.run does.
function support.halo(args, opts)
  return support.run({ support.build .. "/halo", table.unpack(args) }, opts)
end

return support
