-- Gives buffers and devices their array methods, and returns the array functions of `halo`.
local check = require "halo.util.check"
local core = require "halo.core"
local guard = require "halo.util.guard"

local ops = core.ops

---@type table<string, function>
local functions = {}

---Checks an operand under its own name, which the operations that are made of it do not know.
---@param value any
---@param what string
---@return any
local function operand(value, what)
  if type(value) ~= "number" and check.class_of(value) ~= "halo.Buffer" then
    core.expected(value, what, "a buffer or a number")
  end
  return value
end

---Raises if any of the rest is given.
---@param name string
---@param ... any
local function no_more(name, ...)
  for k = 1, select("#", ...) do
    local value = select(k, ...)
    if value ~= nil then core.expected(value, "a surplus argument of " .. name, "none") end
  end
end

function functions.if_positive(test, a, b, options, ...)
  no_more("if_positive", ...)
  if type(test) == "number" then return ops.where(test > 0 and 1 or 0, a, b, options) end
  local positive <close> = ops.gt(operand(test, "the test of if_positive"), 0)
  return ops.where(positive, a, b, options)
end

function functions.clip(x, least, most, options, ...)
  no_more("clip", ...)
  local raised <close> = ops.maximum(operand(x, "the operand of clip"), operand(least, "least"))
  return ops.minimum(raised, operand(most, "most"), options)
end

function core.buffer_methods.save(buffer, path, options, ...)
  no_more("save", ...)
  check.self(buffer, "halo.Buffer", "a Buffer")
  local extension = check.path(path):lower():match "%.(%a%w*)$"
  if extension and extension ~= "npy" then core.expected(path, "the path", "a name that ends in .npy") end
  guard.output(path, "an array", guard.overwrite(options))
  core.save_npy(path, buffer)
end

---A function whose module is loaded when it is first called, to keep halo quick to start.
---@param module string
---@param name string
---@return function
local function deferred(module, name)
  local found, most
  return function(...)
    found = found or require("halo.array." .. module)[name]
    most = most or debug.getinfo(found, "u").nparams
    if select("#", ...) > most then no_more(name, select(most + 1, ...)) end
    return found(...)
  end
end

---@param into table<string, function>
---@param modules table<string, string> the names in each
local function declare(into, modules)
  for module, names in pairs(modules) do
    for name in names:gmatch "%S+" do into[name] = deferred(module, name) end
  end
end

for name, op in pairs(ops) do functions[name] = op end
declare(functions, {
  reduce = "sum mean min max argmin argmax dot norm any all cumsum",
  arrange = "take histogram flip",
  select = "select nonzero assign put add_at",
  order = "sort argsort searchsorted",
  statistics = "var std median percentile diff interp",
  matrix = "matmul solve least_squares",
  fourier = "fft ifft rfft irfft fftshift ifftshift correlate",
  rotate = "rotate",
})
for name, method in pairs(functions) do core.buffer_methods[name] = method end

functions.transpose = core.buffer_methods.transpose
declare(functions, { arrange = "concatenate", build = "elementwise reduction", fourier = "fftfreq rfftfreq" })
declare(functions, { select = "groups" })
declare(core.device_methods, { create = "arange linspace random" })

local view, section = core.buffer_methods.slice, deferred("arrange", "section")

function core.buffer_methods.slice(buffer, first, last, options, ...)
  if options == nil and select("#", ...) == 0 then return view(buffer, first, last) end
  return section(check.self(buffer, "halo.Buffer", "a Buffer"), first, last, options, ...)
end

function functions.load_npy(path)
  guard.input(path)
  return core.load_npy(path)
end

return functions
