-- Every public function, called wrongly. A value that the annotations do not admit must raise an error that names it,
-- at the caller's line. One that they admit, such as a negative number, may instead succeed.
local check = require "halo.util.check"
local halo = require "halo"
local lu = require "luaunit"
local misuse = require "misuse"
local support = require "support"

TestMisuse = {}

local function closed(object)
  object:close()
  return object
end

-- Each has a name, a value, and the kinds of type that admit it.
local function bad_values()
  local nowhere = support.write("no-folder", "") .. "/nonsense"
  return {
    { "nil", nil, "nil" }, { "true", true, "boolean" }, { "false", false, "boolean false" },
    { "0", 0, "number integer" }, { "-1", -1, "number" }, { "0.5", 0.5, "number" }, { "2^40", 1 << 40, "number" },
    { "maxinteger", math.maxinteger, "number" }, { "mininteger", math.mininteger, "number" },
    { "1e300", 1e300, "number" }, { "+inf", math.huge, "" }, { "-inf", -math.huge, "" }, { "NaN", 0 / 0, "" },
    { "text", nowhere, "string" }, { "no_text", "", "string" }, { "NUL", support.path "a\0b.txt", "string" },
    { "{}", {}, "table" }, { "{text}", { nowhere }, "table" }, { "{NaN}", { 0 / 0 }, "table" },
    { "{key}", { nonsense = true }, "" }, { "function", function() end, "function" },
    { "file", io.stdout, "" }, { "coroutine", coroutine.create(print), "" },
    { "grid", halo.grid { q = { 0.1 } }, "halo.Grid" }, { "data", halo.data { q = { 0.1 }, I = { 1 } }, "halo.Data" },
    { "empty", halo.host:zeros("f64", 0), "halo.Buffer" }, { "closed_buffer", closed(halo.host:zeros("f64", 4)), "" },
    { "closed_grid", closed(halo.grid { q = { 0.1 } }), "" }, { "closed_model", closed(halo.model "sphere"), "" },
  }
end

-- The next three go by patterns of a slot's label, such as "halo.fit spec.free.radius.min".

-- What is in truth valid, though the declared type does not say so.
local ANY_FLOAT = "inf|NaN"
local VALID = {
  [":close self"] = "closed_", ["%.seed$"] = "-1|2^40|integer", [" along"] = "-1", ["reshape %.%.%."] = "-1",
  ["%.zone$"] = "-1", ["[.q]min$"] = "-inf", ["[.q]max$"] = "+inf", ["%.q_[lar]"] = "+inf", ["%.bins$"] = "+inf",
  ["%.max_clash$"] = "+inf", ["%.min_interaction$"] = "+inf", ["reduction neutral"] = "inf",
  ["^halo%.[%w_]+ [ab]$"] = ANY_FLOAT, ["where condition"] = ANY_FLOAT, ["positive test"] = ANY_FLOAT,
  ["clip %a+st$"] = ANY_FLOAT, ["fill value"] = ANY_FLOAT, ["buffer values"] = ANY_FLOAT, ["%.meta%."] = ANY_FLOAT,
  ["slice options%."] = "-1|2^40", ["%.axis$"] = "-1", ["^halo%.[%a_]+ values$"] = ANY_FLOAT, ["interp x$"] = ANY_FLOAT,
  ["interp options%."] = ANY_FLOAT, ["%.var options$"] = "-1", ["%.std options$"] = "-1",
  ["%.defines%."] = ANY_FLOAT, ["%.defines$"] = "{key}", ["%.tests%.pars$"] = "{key}",
  ["expression%.parameters$"] = "nil|no_text|+inf",
  ["fit_all spec%."] = "function", ["fit_all spec%.qm"] = "inf", -- a range with no points is each row's error
}

-- What a message may call a value, in place of its name.
local SYNONYMS = {
  [" self$"] = "colon|operand", [" options$"] = "option|argument|operands|size|shape|is missing",
  [" spec$"] = "argument|option", [" fields$"] = "argument|option", [" crystal$"] = "argument|option",
  [" given$"] = "argument|halo.data", [" widths$"] = "option", [" along"] = "axis|option",

  ["^halo%.[%w_]+ [abx]$"] = "operand|is given f64", ["where condition"] = "operand", [" spectrum$"] = "operand",
  [" half$"] = "operand", ["correlate b"] = "operand", ["transpose %.%.%."] = "axis",
  ["reshape %.%.%."] = "size|shape", ["shape$"] = "size|shape|bytes|block", ["buffer values"] = "size|shape|bytes",
  [" count$"] = "shape|bytes", ["freq n$"] = "size|shape|bytes",
  ["run range"] = "work-", ["run %.%.%."] = "a is", ["device choice"] = "device", ["profile work"] = "what to profile",
  ["rotate rotation"] = "quaternion|matrix", ["plot what"] = "plot|series", ["concatenate buffers"] = "buffer",

  ["grid%.%a+ n$"] = "points", ["slit_"] = "a slit", [" rows"] = "option|no point is left",
  ["merge others"] = "to be merged", [" sets"] = "parameter set|to be saved", [" pars$"] = "parameter",
  ["model[ %d]* expression$"] = "the model|field", ["[ .]model$"] = "field", ["%.members"] = "member|the model|field",
  ["expression%.parameters"] = "parameter|size|field", ["%.tests"] = "test|field",

  ["%.fixed$"] = "parameter", ["%.free$"] = "parameter to fit", ["%.tied$"] = "parameter to tie",
  ["%.variables$"] = "expected a start", ["Posterior:%a+ name"] = "value of the posterior", ["Series:trend"] = "column",
  [" state$"] = "ug is", ["%.var options$"] = "axis", ["%.std options$"] = "axis",
}

-- A call of these that succeeds would build a kernel, run gnuplot, print or close. They get only what they must refuse.
local COSTLY = {
  "%.sum", "o%.mean ", "o%.min ", "o%.max ", "%.argm", "%.norm ", "%.any", "%.all", "%.cumsum", " along",
  "%.dot", "%.take", "%.histogram", "%.transpose", "%.rotate", "fft", "correlate", ":arange", ":linspace", ":random",
  ":program", ":finish", "%.profile", "%.plot", "%.help", "%.check_model", "%.multiple_scattering", "%.simulate",
  "%.select", "%.nonzero", "%.assign", "%.put", "%.add_at", "%.groups", "sort", "%.var ", "%.std ", "%.median",
  "%.percentile", "%.diff ", "%.interp ", "%.flip", "%.matmul", "%.solve", "%.least_sq",
  "%.refine", " state", ":close self",
}

-- The words that a table of the above has for a label.
local function words_for(lists, label)
  local found = {}
  for pattern, list in pairs(lists) do
    for words in (label:find(pattern) and list or ""):gmatch "[^|]+" do found[#found + 1] = words end
  end
  return found
end

local function has_any(text, list, as_patterns)
  for _, words in ipairs(list) do
    if text:find(words, 1, not as_patterns) then return true end
  end
  return false
end

local function is_costly(label) return has_any(label, COSTLY, true) end

-- Tries each value in the slot. Where the type admits one, the error may be about what follows from it, such as a file
-- that is not there.
local function try_slot(call, slot, values, faults)
  local label, names = call.name .. " " .. table.concat(slot.names, "."), {}
  local costly, valid, synonyms = is_costly(label), words_for(VALID, label), words_for(SYNONYMS, label)
  for k = math.min(#slot.names, 2), #slot.names do
    names[#names + 1] = "%f[%w]" .. slot.names[k]:gsub("%p", "%%%0") .. "%f[%W]"
  end
  for _, value in ipairs(values) do
    local admitted = misuse.admits(slot, value[3])
    if admitted and not costly or not admitted and not has_any(value[1], valid) then
      local message, fault = misuse.try(call.fn, misuse.spoiled(call.args, slot, value[2]), call.count)
      local named = message and (has_any(message, synonyms) or has_any(message, names, true)
        or value[1]:find "^closed" and message:find "is closed")
      fault = fault or not admitted and not named and (message and "not named" or "taken")
      faults[#faults + 1] = fault and ("%s = %s: %s: %s"):format(label, value[1], fault, message) or nil
    end
  end
end

local calls

function TestMisuse.setUp()
  if calls then return end
  local public, given = misuse.public(), require "misuse_calls"
  calls = {}
  for k, name in ipairs(check.sorted_keys(given)) do
    local about, args = assert(public[name:match "%S+"], name), given[name]
    calls[k] = {
      name = name, args = args, method = about.method, fn = about.fn or args[1][about.method],
      count = math.max(#about.params, #args), slots = misuse.slots(about.params, args),
    }
  end
end

-- Drops the results that are still pending, which another test's device:finish() would compute.
function TestMisuse.tearDown() collectgarbage() end

local function assert_none(faults) lu.assertEquals(#faults, 0, table.concat(faults, "\n") .. "\n") end

function TestMisuse.test_every_public_function_has_a_valid_call()
  local faults, public = {}, misuse.public()
  for _, call in ipairs(calls) do
    local message = not is_costly(call.name .. " ") and misuse.try(call.fn, call.args, call.count)
    faults[#faults + 1], public[call.name] = message and call.name .. ": " .. message or nil, nil
  end
  for name in pairs(public) do faults[#faults + 1] = name .. " has no call in tests/support/misuse_calls.lua" end
  assert_none(faults)
end

function TestMisuse.test_a_wrong_value_is_refused_by_name()
  local faults, values = {}, bad_values()
  for _, call in ipairs(calls) do
    for _, slot in ipairs(call.slots) do try_slot(call, slot, values, faults) end
  end
  assert_none(faults)
end

function TestMisuse.test_a_method_called_with_a_dot_is_refused()
  local faults = {}
  for _, call in ipairs(calls) do
    if call.method then
      local message, fault = misuse.try(call.fn, table.move(call.args, 2, call.count, 1, {}), call.count - 1)
      local shifted = getmetatable(call.args[1]) == getmetatable(call.args[2]) -- the next serves as the object
      local helps = message and (shifted or message:find "colon" or message:find "operand .*is missing")
      faults[#faults + 1] = (fault or not helps) and ("%s: %s"):format(call.name, message) or nil
    end
  end
  assert_none(faults)
end

function TestMisuse.test_a_surplus_argument_of_a_buffer_is_refused()
  local x, faults = halo.host:zeros("u8", 6), {}
  for _, call in ipairs(calls) do
    if call.name:find "^Buffer:" or x[call.name:match "^halo%.(%S+)" or "size"] == call.fn then
      local args = table.move(call.args, 1, call.count, 1, { [call.count + 1] = 7 })
      faults[#faults + 1] = not misuse.try(call.fn, args, call.count + 1) and call.name or nil
    end
  end
  assert_none(faults)
  support.raises("options is 2; expected a table", function() x:slice(1, 6, 2) end)
end

function TestMisuse.test_several_wrong_values_at_once_give_an_error_of_halos_own()
  local faults, values = {}, bad_values()
  math.randomseed(10)
  for _, call in ipairs(calls) do
    for _ = 1, call.slots[2] and not is_costly(call.name .. " ") and 20 or 0 do
      local args, label = call.args, call.name
      for _ = 1, 3 do
        local slot, value = call.slots[math.random(#call.slots)], values[math.random(#values)]
        local name = " " .. table.concat(slot.names, ".")
        if not is_costly(name) then
          args, label = misuse.spoiled(args, slot, value[2]), ("%s%s = %s"):format(label, name, value[1])
        end
      end
      local message, fault = misuse.try(call.fn, args, call.count)
      faults[#faults + 1] = fault and ("%s: %s: %s"):format(label, fault, message)
    end
  end
  assert_none(faults)
end

function TestMisuse.test_operators_and_built_functions_give_errors_of_halos_own()
  local x, faults = halo.host:buffer("i64", { 1, 2 }), {}
  local doubled, total = halo.elementwise("a", "2 * a", { dtype = "f64" }), halo.reduction("a + b", 0)
  for name, use in pairs {
    index = function(value) return (x[value]) end, key = function(value) x[value] = 1 end,
    store = function(value) x[1] = value end, add = function(value) return (x + value) end,
    less = function(value) return (x < value) end, elementwise = function(value) return (doubled(value)) end,
    out = function(value) return (doubled(x, { out = value })) end,
    axis = function(value) return value ~= nil and value ~= -1 and total(x, { axis = value }) end,
  } do
    for _, value in ipairs(bad_values()) do
      local message, fault = misuse.try(use, { value[2] }, 1)
      faults[#faults + 1] = fault == misuse.OF_LUA and ("%s %s: %s"):format(name, value[1], message) or nil
    end
  end
  assert_none(faults)
end

function TestMisuse.test_an_object_of_a_closed_model_says_so()
  local data = halo.data { q = { 0.1, 0.2 }, I = { 1, 2 }, dI = 1 }
  local model = halo.model "sphere"
  local problem = halo.problem { data = data, model = model, free = { scale = 1 } }
  local fit = problem:fit { max_steps = 0 }
  model:close()
  for _, use in ipairs {
    { problem.chi2, problem }, { problem.fit, problem }, { fit.sample, fit },
    { fit.save, fit, support.path "closed.json" }, { model.eval, model, data },
  } do
    local message, fault = misuse.try(use[1], { table.unpack(use, 2) }, #use - 1)
    lu.assertNil(fault)
    lu.assertStrContains(message, "is closed")
  end
end
