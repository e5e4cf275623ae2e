-- Closes this Lua state for good, and returns the globals of its scripts. Only a host's sandbox option loads it.
-- Each step keeps what is on a list, so whatever halo gains is closed until it is listed here.
local core = require "halo.core"

local set_of = require "halo.util.check".set_of

-- What C implements. None of these may open a file, or build source that a script wrote.
local FUNCTIONS = set_of [[
  check_buffer check_pars choose clock device device_of devices embedded embedded_paths empty expected fail fft
  fit grid histogram index json measure model_words nearest position promote random reduce residuals scan spaced square
  take try
  data data_adjust data_bin data_complete data_merge data_select data_subtract
  debye guinier invariant pair_distribution porod size_distribution
  member_names stoppable watch judge
  chi2_chance evolve sample draws_column draws_mean_where draws_quantiles draws_summary
  buffer_methods device_methods pattern_methods pattern_metatable host ops]]
local METHODS = set_of [[
  astype buffer bytes_in_use close copy copy_from distribution eval eval_many fill finish parts reshape slice supports
  to tobytes totable transpose zeros]]
local MODEL_OPTIONS = { "device", "fast", "members", "precision", "tolerance" }

local GLOBALS = set_of [[
  _VERSION assert collectgarbage error ipairs next pairs pcall print rawequal rawget rawlen rawset select tonumber
  tostring type warn]]
local LIBRARIES = set_of "coroutine math string table utf8"

---What is refused is often deep within the script's call, and its name would only puzzle.
local function refuse()
  core.fail "this is closed in the sandbox, which has no files, modules, plots or kernels of a script's own"
end

-- halo's own Lua loses the file system too, so that none of it can be led there.
local function close_libraries()
  for name in pairs(set_of "io os") do
    _G[name] = setmetatable({}, { __index = refuse })
    package.loaded[name] = _G[name]
  end
  for name in pairs(set_of "dofile loadfile") do _G[name] = refuse end
  rawset(package, "loadlib", nil)
  rawset(package, "searchpath", nil)
  rawset(package, "searchers", { package.searchers[1] })
  rawset(string, "dump", nil)
end

---@param functions table
---@param allowed table<string, true>
local function keep_only(functions, allowed)
  for name, value in pairs(functions) do
    if type(value) == "function" and not allowed[name] and core.ops[name] ~= value then
      functions[name] = refuse
    elseif type(value) == "table" and not allowed[name] then
      keep_only(value, {})
    end
  end
end

---The models on the program's `model_path`, read while there are still files.
---@return table<string, {entry: halo.ModelTable, physics: string}>
local function read_given()
  local shelves, given = require "halo.model.shelf", {}
  local getenv = os.getenv
  rawset(os, "getenv", nil)
  for name in pairs(shelves.on_path()) do
    local entry, physics = require "halo.model.catalogue".find(name)
    given[name] = { entry = entry, physics = physics }
  end
  rawset(os, "getenv", getenv)
  return given
end

local GIVEN = read_given()

---A model's physics is source, so only the catalogue's and the program's is taken. That of a function is never
---compiled.
---@param new_model function
---@return function
local function built_in_only(new_model)
  return function(expression, options, find)
    if type(options) == "table" then
      for name in next, options do core.choose(name, "option", MODEL_OPTIONS) end
    end
    return new_model(expression, options, function(name)
      local own = GIVEN[name] and GIVEN[name].physics or core.embedded("models/" .. name .. ".cl")
      local entry, physics = find(name)
      if physics ~= own and not entry.hosted then refuse() end
      return entry, physics
    end)
  end
end

local function close_core()
  local new_model = core.model
  keep_only(core, FUNCTIONS)
  rawset(core, "model", built_in_only(new_model))
  for name, class in pairs(debug.getregistry()) do
    if type(name) == "string" and name:find "^halo%.%u" and type(class.__index) == "function" then
      keep_only(select(2, debug.getupvalue(class.__index, 2)), METHODS)
    end
  end
end

---Loads halo's modules again, so that none holds a function from before. They put back the methods that are Lua.
---@return halo
local function reload()
  for name in pairs(package.loaded) do
    if name:find "^halo%." and name ~= "halo.core" then package.loaded[name] = nil end
  end
  package.loaded.halo = package.preload["halo.init"]()
  _G.halo, require "halo.model.catalogue".given = package.loaded.halo, GIVEN
  return package.loaded.halo
end

---@param ok boolean
---@param ... any
---@return any ...
local function rethrown(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

---Lua runs no hook, and so nothing can be cancelled, in a finalizer, in the message handler of an interruption, or
---while it closes the variables of a coroutine that an interruption has killed.
---@param env table
local function keep_cancellable(env)
  function env.setmetatable(value, meta)
    if type(meta) == "table" and rawget(meta, "__gc") ~= nil then core.fail "__gc is closed in the sandbox" end
    return setmetatable(value, meta)
  end
  function env.xpcall(body, handler, ...)
    local results = table.pack(pcall(body, ...))
    if results[1] then return table.unpack(results, 1, results.n) end
    return false, (handler(results[2]))
  end
  for name in pairs(set_of "create wrap") do
    env.coroutine[name] = function(body)
      if type(body) ~= "function" then core.expected(body, "the body of a coroutine", "a function") end
      return coroutine[name](function(...) return rethrown(pcall(body, ...)) end)
    end
  end
end

---@param halo halo
---@return table
local function globals(halo)
  local env, modules = { halo = halo }, { halo = halo }
  for name in pairs(GLOBALS) do env[name] = _G[name] end
  for name in pairs(LIBRARIES) do
    local copy = {}
    for key, value in pairs(_G[name]) do copy[key] = value end
    env[name], modules[name] = copy, copy
  end
  env._G = env
  function env.require(name) return modules[name] or refuse() end
  function env.getmetatable(value) return type(value) == "table" and getmetatable(value) or nil end
  function env.load(chunk, name, _, ...)
    if select("#", ...) > 0 then return load(chunk, name, "t", (...)) end
    return load(chunk, name, "t", env)
  end
  keep_cancellable(env)
  return env
end

close_libraries()
close_core()
return globals(reload())
