-- The REPL: piped, in a pseudo-terminal, and its completion.
local complete = require "halo.repl.completion"
local lu = require "luaunit"
local show = require "halo.repl.show"
local support = require "support"
local terminal = require "terminal"

local function piped(input, args) return { support.halo(args or {}, { stdin = input }) } end

TestPipedRepl = {}

function TestPipedRepl.test_it_prints_values_and_joins_lines()
  local input = "x = 20\nx + 1, 'a'\nfunction f(n)\n  return n * -- twice\n 2\nend\nf(\nx)"
  lu.assertEquals(piped(input), { 0, "21\ta\n40\n", "" })
  lu.assertEquals(piped("x\n", { "-e", "x = 5", "-i" }), { 0, "5\n", "" })
end

function TestPipedRepl.test_it_goes_on_after_an_error()
  local result = piped "error 'first'\n1 + 1\nif true then\n"
  lu.assertEquals({ result[1], result[2] }, { 1, "2\n" })
  support.contains(result[3], { "stdin:1: first", "<eof>" })
end

function TestPipedRepl.test_an_open_string_ends_its_entry_and_quit_says_how()
  local result = piped "x = 'a\n'b\\\nc'\nquit()\nquit = 1\nquit"
  lu.assertEquals(result[2], "b\nc\n1\n")
  support.contains(result[3], { "stdin:1: unfinished string", "Ctrl-D" })
end

function TestPipedRepl.test_the_last_value_and_locals_are_kept()
  lu.assertEquals(piped "6 * 7\nnil\nlocal a, b = _, 2\nlocal function f() return a / b end\nf()"[2], "42\nnil\n21.0\n")
end

function TestPipedRepl.test_an_error_quotes_the_users_lines_and_none_of_halos()
  local result = piped "function f(n)\n  local g = halo.grid.log(n, 1, 5)\nend\nf(-1)\nhalo.model 'spere'"
  lu.assertEquals(result[3], [[
stdin:2: qmin is -1; expected > 0
  at stdin:2: local g = halo.grid.log(n, 1, 5)
  at stdin:4: f(-1)
stdin:5: unknown model "spere"; did you mean "sphere"?
]])
end

TestShow = {}

function TestShow.test_a_small_table_is_one_line_in_order()
  lu.assertEquals(show { 1, "a\nb", z = { true }, ["not a name"] = 2.5, b = print },
    [[{1, "a\nb", b = function, ["not a name"] = 2.5, z = {true}}]])
end

function TestShow.test_a_large_or_endless_table_stays_short()
  local long, loop = {}, {}
  for k = 1, 100000 do long[k] = k end
  loop.next = loop
  lu.assertStrMatches(show(long), "{\n  1, 2, 3,.* 20,%s+... 99980 more\n}")
  lu.assertEquals(show(loop), "{next = {...}}")
  lu.assertTrue(#show { ("x"):rep(1e6) } < 200)
  local wide = {}
  for k = 1, 30 do wide["k" .. k] = { long, long } end
  lu.assertStrMatches(show(wide), "{\n  k1 = {...},\n  k10 = {...},\n.*")
end

TestCompletion = {}

local function choices(text, globals)
  for name, value in pairs(globals or {}) do rawset(_G, name, value) end
  local _, found = complete(text)
  for name in pairs(globals or {}) do rawset(_G, name, nil) end
  return found
end

function TestCompletion.test_globals_keywords_and_fields()
  lu.assertEquals(choices "x = rep", { "repeat" })
  lu.assertEquals(choices "print(1 .. math.fl", { "floor" })
  lu.assertEquals(choices "halo.grid.l", { "linear", "log" })
  lu.assertEquals(choices("run.a.", { run = { a = { left = 1, right = 2, [3] = 4 } } }), { "left", "right" })
  lu.assertEquals(choices "-- pri", {})
end

function TestCompletion.test_methods_and_fields_of_objects()
  local model <close> = halo.model "sphere"
  lu.assertEquals(choices("m:eval_", { m = model }), { "eval_many" })
  lu.assertEquals(choices("m.device:sup", { m = model }), { "supports" })
  lu.assertEquals(choices "halo.model('sphere'):eval(grid):tota", { "totable" })
  lu.assertEquals(choices("b:argm", { b = halo.host:buffer("f64", 1) }), { "argmax", "argmin" })
  lu.assertEquals(choices("d.dI", { d = halo.data { q = { 1 }, I = { 1 }, dI = 1 } }), { "dI" })
end

function TestCompletion.test_a_string_is_a_model_or_else_a_file()
  lu.assertEquals(choices 'halo.model "capped_c', { "capped_cylinder" })
  lu.assertEquals(choices "halo.fit { data = d,\n model = 'sphere@hards", { "hardsphere" })
  lu.assertNil(choices 'halo.load("sph')
end

function TestCompletion.test_a_table_takes_parameters_or_options()
  local models = { ball = halo.model "sphere", rod = halo.model "cylinder" }
  lu.assertEquals(choices("rod:eval(grid, { radius = 2, le", models), { "length" })
  lu.assertEquals(choices("ball:eval(grid, { leng", models), {})
  lu.assertEquals(choices("ball:eval(grid, { radius_pd_t", models), { "radius_pd_type" })
  lu.assertEquals(choices("ball:eval(grid, {}, { cut", models), { "cutoff" })
  lu.assertEquals(choices("pars = { leng", models), { "length" })
  lu.assertEquals(choices 'halo.fit { model = "sphere@hardsphere", free = { volf', { "volfraction" })
  lu.assertEquals(choices("b:histogram(10, { wei", { b = halo.host:buffer("f64", 1) }), { "weights" })
  lu.assertEquals(choices "halo.fit { qm", { "qmax", "qmin" })
end

function TestCompletion.test_it_runs_none_of_the_users_code()
  local ran = 0
  local function spy() ran = ran + 1 end
  local trap = setmetatable({}, { __index = spy, __pairs = spy, __call = spy, __eq = spy, __len = spy })
  for _, text in ipairs { "trap.", "trap.a.b", "trap:", "spy().", "trap[spy()].", "trap{ a", "trap'x':", "spy('" } do
    choices(text, { trap = trap, spy = spy })
  end
  lu.assertEquals(ran, 0)
end

TestTerminal = {}

local function prompt(state)
  local session = terminal({}, state)
  session:expect "\n>$"
  return session
end

function TestTerminal.test_lines_are_edited_joined_and_completed()
  local session <close> = prompt()
  session:type 'unit = "Åx\127"\n'
  session:expect '"Å"\n>$'
  session:type "for k = 1, 2 do\n"
  session:expect ">>$"
  session:type "\tpri\t(k, unit) end\n"
  session:expect ">>   print%(k, unit%) end\n1 +Å\n2 +Å\n>$"
  session:type "halo.grid.l\t"
  session:expect "\nlinear  log\n> halo.grid.l$"
  session:type '\3halo.load "READ\t'
  session:expect 'README.md"$'
  session:type "\3\4"
  session:expect "status 0"
end

function TestTerminal.test_ctrl_c_at_the_prompt_drops_the_whole_entry()
  local session <close> = prompt()
  session:type "x = {\n"
  session:expect ">>$"
  session:type "1, 2\3x == nil\n"
  session:expect "\ntrue\n>$"
end

function TestTerminal.test_history_outlives_sessions_that_overlap()
  local state = support.path "not yet/state"
  local first <close> = prompt(state)
  local second <close> = prompt(state)
  first:type "'Å' .. 1\n"
  first:expect "\nÅ1\n"
  second:type "20 +\n"
  second:expect ">>$"
  second:type "3\n"
  second:expect "\n23\n"
  local third <close> = prompt(state)
  third:type "\27[A\27[A\n"
  third:expect "\nÅ1\n>$"
  third:type "\27[A\27[A\n"
  third:expect "\n23\n>$"
end

function TestTerminal.test_a_history_file_of_libedits_second_format_is_read()
  support.folder "old/halo"
  support.write("old/halo/history", "_HiStOrY_V2_\n6\\040*\\0407\n")
  local session <close> = prompt(support.path "old")
  session:type "\27[A\n"
  session:expect "\n42\n"
end

local LONG = "{ theta_pd = 9, theta_pd_n = 300, phi_pd = 9, phi_pd_n = 300, radius_pd = 0.1, radius_pd_n = 500 }"

function TestTerminal.test_long_work_has_a_bar_until_ctrl_c_and_variables_survive()
  local session <close> = prompt()
  session:type("kept = 6; halo.model('cylinder'):eval(halo.grid.square(0.3, 512), " .. LONG .. ")\n")
  session:expect "%[#* *%] +%d+%%, [%d.]+ %a+ left"
  session:type "\3"
  lu.assertNotStrContains(session:expect "interrupted\n>$", "left")
  session:type "kept * 7\n"
  session:expect "\n42\n>$"
end

-- The tie makes a fit slow, on any device.
local SLOW_FIT = [[
  local start = halo.clock()
  halo.fit { data = halo.data { q = { 0.01, 0.02 }, I = { 900, 700 }, dI = 1 }, model = "sphere", %s
    free = { radius = 40 }, tied = { sld = function(p)
      if p.radius ~= 40 and halo.clock() - start < 1 then os.execute "sleep 1" end
      return 5
    end } }]]

function TestTerminal.test_a_fit_has_a_bar_unless_it_is_quiet_or_has_its_own_progress()
  local function written(script)
    local log = support.write("terminal.log", "")
    local session <close> = terminal { "-e", "io.read()", "-e", script }
    session:tmux("pipe-pane", "cat >> " .. support.quote(log))
    session:type "\n"
    lu.assertNotStrContains(session:expect "status 0", "left")
    return support.read(log)
  end
  lu.assertStrMatches(written(SLOW_FIT:format ""), ".*step %d+, at most %d+ %a+ left.*")
  lu.assertNotStrContains(written("warn '@off' " .. SLOW_FIT:format ""), "left")
  lu.assertNotStrContains(written(SLOW_FIT:format "progress = function() end,"), "left")
  lu.assertNotStrContains(select(3, support.halo { "-e", SLOW_FIT:format "" }), "left")
end
