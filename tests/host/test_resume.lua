-- What a checkpoint is known by.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

TestResume = {}

local path

function TestResume.setUp()
  path = support.path "resume.halo"
  os.remove(path)
end

-- Runs code that makes `f` from `x`, with globals of its own, and gives how many items were worked on.
local function run(code, x, options)
  local worked, env = 0, setmetatable({ halo = halo }, { __index = _G })
  options = options or {}
  options.checkpoint, options.progress = path, function() worked = worked + 1 end
  halo.map({ 10 }, assert(load("local x = ...\n" .. code .. "\nreturn f", "=script", "t", env))(x), options)
  return worked
end

function TestResume.test_a_change_in_whatever_the_function_reads_is_refused()
  for _, code in ipairs {
    "function f(v) return v * x end",
    "y = x; function f(v) return v * y end",
    "y = x; function f(v) return _ENV['y' .. ''] end",
    "y = x; function f(v) return (function() return (function() return y end)() end)() end",
    "local function g(n) return n > 0 and g(n - 1) or x end; function f(v) return g(v) end",
    "local t = { a = { x } }; t.a.up = t; function f() return t.a[1] end",
    "local t = setmetatable({}, { __index = function() return x end }); function f() return t.a end",
    "local t = setmetatable({}, { __index = { a = x } }); function f() return t.a end",
    "local t = { [{ x }] = 1, [print] = 2, [0.5] = 3 }; function f() return #t end",
    "local g = x == 6 and math.sin or math.cos; function f(v) return g(v) end",
    "local g = x == 6 and halo.sum or halo.mean; function f(v) return type(g) end",
    "local a, b = function() return 1 end, function() return 2 end\n"
    .. "local t = x == 6 and { a, b } or { b, a }; function f() return t[1]() end",
    "local b = halo.device():buffer('f64', { 1, x }) * 2; function f() return b[2] end",
    "local m = halo.model('sphere', { tolerance = x * 1e-6 }); function f() return m.name end",
    "local g = halo.grid.log(0.01, 0.1, 5, { dq = x / 1e4 }); function f() return #g end",
    "local d = halo.data { q = { 0.1 }, I = { x } }; function f() return d.I[1] end",
    "local g = halo.elementwise('a', 'a * ' .. x, { dtype = 'f64' }); function f() return type(g) end",
    "local g = halo.reduction('a + b', x); function f() return type(g) end",
    "local k = halo.device():program('kernel void k(global int *a) { *a = N; }', { defines = { N = x } }):kernel 'k'\n"
    .. "function f() return k.name end",
    "local p = halo.bloch.pattern { tilts = { { index = { { 0 } }, diagonal = { x } } } }; function f() return #p end",
    "local r = halo.fit { data = halo.data { q = { 0.1, 0.2 }, I = { x, x }, dI = 1 }, model = 'sphere',\n"
    .. "free = { background = 1 } }; function f() return r.best.background end",
    "local p = halo.problem { data = halo.data { q = { 0.1, 0.2 }, I = { 1, 2 }, dI = 1 }, model = 'sphere',\n"
    .. "free = { scale = 1 }, fixed = { radius = x } }; function f() return (p:chi2()) end",
    "local p = halo.problem { data = halo.data { q = { 1, 2 }, I = { 1, 2 }, dI = 1 }, model = 'sphere', free = {\n"
    .. "scale = 1 } }; p:set_data(halo.data { q = { 1, 2 }, I = { 1, x }, dI = 1 }); function f() return p:chi2() end",
  } do
    os.remove(path)
    lu.assertEquals({ run(code, 6), run(code, 6) }, { 1, 0 }, code)
    local before = support.read(path)
    lu.assertFalse(pcall(run, code, 3), code)
    support.raises({ path, "the variable" }, function() run(code, 3) end)
    lu.assertEquals(support.read(path), before)
  end
end

function TestResume.test_what_it_does_not_read_may_change()
  for _, code in ipairs {
    "start = x; function f(v) return { start = v } end",
    "local last = x; function f(v) last = v; return v end",
    "local t = { a = 1, b = x }; function f() return t.a end",
    "local out, dev = io.stderr, halo.device(); function f() return out and dev.name .. halo.rank .. math.pi end",
  } do
    os.remove(path)
    lu.assertEquals({ run(code, 6), run("\n\n" .. code, 3) }, { 1, 0 }, code)
  end
end

function TestResume.test_a_variable_is_named_and_may_be_ignored()
  local code = "local function log() return x end; function f(v) log(); return v end"
  run(code, 6)
  support.raises({ "the variable x has changed", "ignore" }, function() run(code, 3) end)
  lu.assertEquals(run(code, 3, { ignore = { "x" } }), 0)
end

function TestResume.test_the_marks_of_one_job_do_not_make_the_next_another()
  local script = support.write("marks.lua", [[
    local pars, calls, cache, out = { radius = 1 }, 0, {}, halo.host:zeros("f64", 1)
    for scale = 1, 3 do
      pars.scale = scale * arg[2]
      io.write(halo.map({ 10, 20 }, function(r)
        pars.radius, calls, cache[r], out[1], last = r, calls + 1, cache[r] or { r }, r, (last or 0) + 1
        return pars.scale * pars.radius
      end, { checkpoint = arg[1] .. scale })[2], " ")
    end
    io.write(calls)]])
  lu.assertEquals(select(2, support.halo { script, path, 1 }), "20 40 60 6")
  lu.assertEquals(select(2, support.halo { script, path, 1 }), "20 40 60 0")
  lu.assertEquals(support.halo { script, path, 2 }, 1)
end

function TestResume.test_a_file_counts_by_its_contents()
  local file, scratch = support.path "frame.dat", support.path "scratch.dat"
  local function first(name)
    halo.load(name):save(scratch, { overwrite = true })
    return halo.load(scratch).I[1]
  end
  local spec = { data = { file }, model = "sphere", free = { background = 1 }, checkpoint = path }
  for _, job in ipairs {
    function() return halo.map({ file }, first, { checkpoint = path }) end, function() return halo.fit_all(spec) end,
  } do
    os.remove(path)
    support.write("frame.dat", "0.1 5 1\n0.2 4 1\n")
    job()
    os.remove(scratch)
    support.run { "touch", "-d", "2001-01-01", file }
    job()
    support.write("frame.dat", "0.1 6 1\n0.2 4 1\n")
    support.raises("frame.dat has changed", job)
  end
end

function TestResume.test_a_series_knows_what_its_functions_read()
  local data = halo.data { q = { 0.1, 0.2 }, I = { 1, 2 }, dI = 1 }
  for _, setting in ipairs {
    function(x) return "fixed", { radius = function() return x end } end,
    function(x) return "tied", function() return { radius = function() return x end } end end,
  } do
    local function fit(x)
      local name, value = setting(x)
      return halo.fit_all { data = { data }, model = "sphere", free = { scale = 1 }, [name] = value, checkpoint = path }
    end
    os.remove(path)
    lu.assertEquals(fit(6).rows, fit(6).rows)
    support.raises("the variable x has changed", function() fit(3) end)
  end
end

-- Each sample is from a run with x = 6 that ended in its second item.
function TestResume.test_a_map_of_each_version_is_resumed_and_then_bound_to_its_variables()
  local script = support.write("sample.lua", [[
    local x = tonumber(arg[2])
    print(table.concat(halo.map({ 1, 2 }, function(v)
      io.write(v, " ")
      return v * x
    end, { checkpoint = arg[1] }), " "))]])
  for version = 1, 2 do
    support.write("resume.halo", support.read(("tests/reference/map_checkpoint_%d.halo"):format(version)))
    lu.assertEquals(select(2, support.halo { script, path, 6 }), "2 6 12\n")
    lu.assertEquals(select(2, support.halo { script, path, 6 }), "6 12\n")
    support.contains(select(3, support.halo { script, path, 3 }), "the variable x has changed")
  end
end
