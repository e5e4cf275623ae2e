-- Refuses the physics that would compile, but give a wrong curve or crash.
local check = require "halo.util.check"
local core = require "halo.core"
local tokens = require "halo.model.plugin.tokens"

-- What sasmodels calls these functions.
local SASMODELS = {
  Iq = "intensity", Iqac = "intensity", Iqabc = "intensity", Fq = "amplitude", form_volume = "volume",
  radius_effective = "effective_radius",
}

---A misspelt `volume` would otherwise leave a wrong curve.
---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Function>
---@param called string[]
local function check_names(list, functions, called)
  local uses = {}
  for _, token in ipairs(list) do uses[token.text] = (uses[token.text] or 0) + 1 end
  for _, fn in ipairs(functions) do
    local meant = SASMODELS[fn.name] or core.nearest(fn.name, called)
    if meant and uses[fn.name] == 1 and not functions[meant] then
      check.fail('%s: nothing calls %s(); did you mean "%s"?', fn.location, fn.name, meant)
    end
    if functions[fn.name] ~= fn and (" " .. table.concat(called, " ") .. " "):find(" " .. fn.name .. " ") then
      check.fail("%s: %s() is also at %s; expected it once", fn.location, fn.name, functions[fn.name].location)
    end
    if not fn.returns and not fn.result:find "void" then
      check.fail("%s: %s() has no return; expected one", fn.location, fn.name)
    end
  end
  if functions.amplitude and functions.intensity and uses.intensity == 1 and called[#called] == "intensity" then
    check.fail("%s: there is also an amplitude(); expected it or intensity(), not both", functions.intensity.location)
  end
end

---OpenCL has no variable that outlives a call.
---@param list halo.plugin.Token[]
---@param fn halo.plugin.Function
local function check_statics(list, fn)
  for k = fn.body, list[fn.body].partner do
    local near = { tokens.at(list, k - 1), tokens.at(list, k + 1), tokens.at(list, k + 2) }
    if list[k].text == "static" and not table.concat(near, " "):find "%f[%w_]const%f[^%w_]" then
      check.fail("%s: a static variable cannot keep its value between calls; expected static const, or no static",
        list[k].location)
    end
  end
end

local REALS, UPDATES = tokens.REALS, check.set_of "+= -= *= /="

---The first mention of a variable, if that updates it and no later one may set it.
---@param list halo.plugin.Token[]
---@param declared integer its name, in a declaration with no value
---@param last integer the end of its function
---@return halo.plugin.Token?
local function unset_update(list, declared, last)
  local name, first = list[declared].text, nil
  for k = declared + 1, last - 1 do
    if list[k].text == name then
      local after = list[k + 1].text .. tokens.at(list, k + 2)
      local updates = UPDATES[after] or after == "=" .. name
      if list[k - 1].text:find "^[&.>]$" or not updates and (not first or after:find "^=[^=]") then return end
      first = first or list[k]
    end
  end
  return first
end

---The compiler would start such a sum from whatever suits it, in silence.
---@param list halo.plugin.Token[]
---@param fn halo.plugin.Function
---@param in_macros table<string, true> names that a macro may set
local function check_sums(list, fn, in_macros)
  local last = list[fn.body].partner --[[@as integer]]
  for start = fn.body + 1, last do
    local k = REALS[list[start].text] and list[start - 1].text:find "^[;{}]$" and start + 1 or last
    while k < last and list[k].text ~= ";" do
      local bare = (k == start + 1 or list[k - 1].text == ",") and list[k + 1].text:find "^[,;]$"
      local update = bare and not in_macros[list[k].text] and unset_update(list, k, last)
      if update then
        check.fail("%s: %s has no value yet; expected a start, such as 0", update.location, update.text)
      end
      k = (list[k].partner or k) + 1
    end
  end
end

---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Function>
local function check_recursion(list, functions)
  local state = {}
  ---@param fn halo.plugin.Function
  local function visit(fn)
    state[fn] = "open"
    for k = fn.body, list[fn.body].partner do
      local callee = tokens.at(list, k + 1) == "(" and functions[list[k].text]
      if callee and state[callee] == "open" then
        check.fail("%s: %s() is called from within itself; expected a loop", list[k].location, callee.name)
      end
      if callee and not state[callee] then visit(callee) end
    end
    state[fn] = "done"
  end
  for _, fn in ipairs(functions) do
    if not state[fn] then visit(fn) end
  end
end

---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Function>
---@param called? string[] the names that the engine calls, if the user is to write those
return function(list, functions, called)
  if called then check_names(list, functions, called) end
  check_recursion(list, functions)
  local in_macros = {}
  for _, token in ipairs(list) do in_macros[token.text] = in_macros[token.text] or token.macro or nil end
  for _, fn in ipairs(functions) do
    check_statics(list, fn)
    check_sums(list, fn, in_macros)
  end
end
