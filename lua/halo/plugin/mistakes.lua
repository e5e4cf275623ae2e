-- Refuses the physics that would compile, but give a wrong curve or crash.
local check = require "halo.check"
local core = require "halo.core"
local tokens = require "halo.plugin.tokens"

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
    local meant = SASMODELS[fn.name]
      or (select(2, pcall(core.choose, fn.name, "", called)) or ""):match 'did you mean "(.*)"'
    if meant and uses[fn.name] == 1 and not functions[meant] then
      check.fail('%s: nothing calls %s(); did you mean "%s"?', fn.place, fn.name, meant)
    end
    if functions[fn.name] ~= fn and (" " .. table.concat(called, " ") .. " "):find(" " .. fn.name .. " ") then
      check.fail("%s: %s() is also at %s; expected it once", fn.place, fn.name, functions[fn.name].place)
    end
    if not fn.returns and not fn.result:find "void" then
      check.fail("%s: %s() has no return; expected one", fn.place, fn.name)
    end
  end
  if functions.amplitude and functions.intensity and uses.intensity == 1 and called[#called] == "intensity" then
    check.fail("%s: there is also an amplitude(); expected it or intensity(), not both", functions.intensity.place)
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
        list[k].place)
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
        check.fail("%s: %s() is called from within itself; expected a loop", list[k].place, callee.name)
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
---@param called string[] the names that the engine calls
return function(list, functions, called)
  check_names(list, functions, called)
  check_recursion(list, functions)
  for _, fn in ipairs(functions) do check_statics(list, fn) end
end
