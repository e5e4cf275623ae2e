-- Users' own operations and reductions, from one expression of OpenCL C. lua/types/array.lua documents them.
local check = require "halo.util.check"
local core = require "halo.core"
local operands = require "halo.array.operands"

---@type table<string, function>
local build = {}

---@param name any
---@param what string
---@return string
local function identifier(name, what)
  if type(name) ~= "string" or not name:find "^[A-Za-z_][A-Za-z0-9_]*$" or #name > 40 then
    core.expected(name, what, "a name of up to 40 letters, digits and underscores")
  end
  return name
end

---@param names string[]
---@param expression any
---@param options? halo.BuilderOptions
---@return userdata operation
---@return function apply
---@return halo.Dtype? dtype
local function operation(names, expression, options)
  options = check.options(options, { name = "string", preamble = "string", dtype = "string" })
  if type(expression) ~= "string" or expression:find "\0" then
    core.expected(expression, "the expression", "a string of OpenCL C")
  end
  if options.dtype then core.promote(options.dtype, "u8") end
  local file, line = core.position():match "^(.*):(%d+): $"
  local origin = ('\n#line %d "%s"\n'):format(line or 1, (file or "expression"):gsub('[%c"\\]', "_"))
  local definition = table.concat {
    '#line 1 "preamble"\n', options.preamble or "", origin,
    "INLINE halo_type halo_custom(halo_type ", table.concat(names, ", halo_type "), ") { return ", expression, "\n; }",
  }
  local op, apply = core.operation(identifier(options.name or "custom", "name"), #names, definition)
  return op, apply, options.dtype
end

function build.elementwise(arguments, expression, options)
  if type(arguments) ~= "string" then core.expected(arguments, "the arguments", 'their names, such as "x, y"') end
  local names = {}
  for name in arguments:gmatch "[^,]+" do names[#names + 1] = identifier(name:match "^%s*(.-)%s*$", "an argument") end
  local _, apply, dtype = operation(names, expression, options)
  if not dtype then return apply end
  return function(...)
    local given = table.pack(...)
    for k = 1, #names do
      if check.class_of(given[k]) == "halo.Buffer" then given[k] = operands.typed(given[k], dtype) end
    end
    return apply(table.unpack(given, 1, given.n))
  end
end

function build.reduction(expression, neutral, options)
  check.number(neutral, "the neutral value")
  local op, _, dtype = operation({ "a", "b" }, expression, options)
  return function(x, along)
    x = operands.typed(operands.placed(x, "the operand of a reduction"), dtype)
    return core.reduce(x, op, neutral, operands.axis(x, along))
  end
end

return build
