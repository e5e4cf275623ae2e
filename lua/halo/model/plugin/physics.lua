-- Turns a user's physics, which may be plain C, into OpenCL C for any precision. Every line keeps its number.
local check = require "halo.util.check"
local core = require "halo.core"
local expand = require "halo.model.plugin.expand"
local guard_unset = require "halo.model.plugin.unset"
local refuse_mistakes = require "halo.model.plugin.mistakes"
local tokens = require "halo.model.plugin.tokens"

local at, set_of = tokens.at, check.set_of
local physics = {}

local REALS = tokens.REALS

-- Words that C leaves free, but OpenCL or halo has taken.
local TAKEN = set_of "half kernel local global constant private real PI LANES sinc sine cosine"

-- OpenCL overloads these, so an integer argument is ambiguous.
local MATH = set_of [[acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 exp10 expm1
  fabs fdim floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 pow remainder rint round sin sinh sqrt tan tanh
  tgamma trunc]]

-- halo's own functions, for scalar physics. On a CPU its sine takes a fraction of the time.
local OWN = { sin = "sine", cos = "cosine", j0 = "bessel_j0", j1 = "bessel_j1", jn = "bessel_jn" }

-- A device with no doubles has none of these constants.
physics.SPELLINGS = {
  double = "real", float = "real", static = "", inline = "",
  DBL_EPSILON = "REAL_EPSILON", DBL_MIN = "REAL_MIN", DBL_MAX = "REAL_MAX",
  M_PI = "PI", M_PI_2 = "(PI / 2)", M_PI_4 = "(PI / 4)", M_1_PI = "(1 / PI)", M_2_PI = "(2 / PI)",
  M_2_SQRTPI = "R(1.1283791670955125739)", M_SQRT2 = "R(1.4142135623730950488)",
  M_SQRT1_2 = "R(0.7071067811865475244)",
  M_E = "R(2.7182818284590452354)", M_LN2 = "R(0.69314718055994530942)", M_LN10 = "R(2.302585092994045684)",
  M_LOG2E = "R(1.4426950408889634074)", M_LOG10E = "R(0.43429448190325182765)",
}

---The functions that the engine calls, if they are there. Those of q come last.
---@param entry halo.ModelTable
---@return string[]
---@return integer # the position of the first function of q
function physics.entry_points(entry)
  local names = check.copy(core.model_words.functions)
  local first, factors = #names + 1, entry.factors or entry.intensity_factors or { "amplitude", "intensity" }
  return table.move(factors, 1, #factors, first, names), first
end

---A name as it must be written in a program. The engine reads a signature without the underscore.
---@param name string
---@return string
function physics.variable(name) return TAKEN[name] and name .. "_" or name end

---After `#define other twice`, a call of `other` becomes one of `twice`, which is then treated as any other.
---@param list halo.plugin.Token[]
local function resolve_aliases(list)
  local macros, meanings = tokens.macros(list), {}
  for _, macro in ipairs(macros) do
    meanings[macro.name] = meanings[macro.name] == nil and #macro.body == 1 and macro.body[1]:match "^[%a_].*" or false
  end
  for k, token in ipairs(list) do
    for _ = 1, at(list, k + 1) == "(" and at(list, k - 1) ~= "define" and #macros or 0 do
      token.text = meanings[token.text] or token.text
    end
  end
end

---A path that meets no return then gives a curve that is refused.
---@param list halo.plugin.Token[]
---@param functions halo.plugin.Function[]
local function end_with_nan(list, functions)
  for _, fn in ipairs(functions) do
    local close = list[list[fn.body].partner]
    if REALS[fn.result:match "%S*$"] then close.space = close.space .. "return NAN; " end
  end
end

---The names of the user's macros, variables and types. What a guard would define only if halo had not, stays halo's.
---@param list halo.plugin.Token[]
---@param variables {name: string}[]
---@return table<string, true>
local function own_names(list, variables)
  local own, seen, guarded = {}, {}, {}
  for k, token in ipairs(list) do
    local name, before = token.text, at(list, k - 1)
    local declared = REALS[before] or before == "int" or before == "," and at(list, k + 1):find "^[=;]$"
    if before == "ifndef" and (name == "PLANAR" or name:find "^%u" and physics.SPELLINGS[name]) then
      guarded[name], token.text = true, "HALO_PLAIN"
    elseif before == "define" and token.macro and not guarded[name] or TAKEN[name] and declared then
      own[name] = true
    end
    seen[name] = true
  end
  for _, variable in ipairs(variables) do own[variable.name] = true end
  for _, name in ipairs(check.sorted_keys(own)) do -- a name that one of these would become moves on too
    while seen[name .. "_"] do
      name = name .. "_"
      own[name] = true
    end
  end
  return own
end

---The user's own names gain an underscore, so that none can clash with the engine's or OpenCL's.
---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Function>
---@param variables {name: string, first?: integer}[]
---@param called string[]
local function rename(list, functions, variables, called)
  local kept, own = set_of(table.concat(called, " ")), own_names(list, variables)
  for k, token in ipairs(list) do
    local name, is_call = token.text, at(list, k + 1) == "("
    if own[name] or functions[name] and not kept[name] or name == "R" and not is_call then
      token.text = name .. "_"
    end
  end
  for _, variable in ipairs(variables) do -- OpenCL has no other kind at the top level
    local first = list[variable.first]
    if first and not (first.space:sub(-9) .. first.text .. at(list, variable.first + 1)):find "constant" then
      first.space = first.space .. "constant "
    end
  end
end

---@param list halo.plugin.Token[]
---@param k integer
---@param lenient? boolean
local function convert_number(list, k, lenient)
  local token = list[k]
  local text, divisor = token.text, at(list, k + 1) == "/" and at(list, k + 2):match "^[1-9]%d*$"
  if text:find(text:find "^0[xX]" and "[pP]" or "[.eE]") then
    token.text = "R(" .. text:gsub("[fFlL]$", "") .. ")"
  elseif divisor and not lenient and text:find "^%d+$" and not at(list, k - 1):find "^[*/)]$"
    and text % divisor ~= 0 then
    check.fail("%s: %s/%s is %.0f in C; expected %s.0/%s", token.location, text, divisor, text // divisor, text,
      divisor)
  end
end

---Whether a factor that starts at `k` is sure to multiply: no division, cast or macro's head comes before it.
---@param list halo.plugin.Token[]
---@param k integer
---@return boolean
local function multiplies(list, k)
  repeat k = k - 1 until not at(list, k):find "^[+-]$"
  if at(list, k + 1):find "^[+-]$" then return at(list, k) ~= "/" and not list[k + 1].macro end
  return at(list, k) == "return" or at(list, k):find "^[*(,=?:<>{]$" ~= nil
end

---@param list halo.plugin.Token[]
---@param name string
---@return boolean
local function is_macro(list, name)
  for k, token in ipairs(list) do
    if token.text == "define" and at(list, k + 1) == name then return true end
  end
  return false
end

---sin(x)/x becomes sinc(x), which is 1 at 0.
---@param list halo.plugin.Token[]
---@param k integer the position of sin
---@return boolean
local function convert_sinc(list, k)
  local close = list[k + 1].partner
  local length, last = close - k, close + 1 + (close - k)
  local same = at(list, close + 1) == "/" and multiplies(list, k)
  if length == 3 and at(list, close + 2) == at(list, k + 2) then
    last = close + 2
    same = same and not at(list, last + 1):find "^[[(.]" and not list[last].macro and not is_macro(list, at(list, last))
  else
    for i = 1, length do same = same and at(list, k + i) == at(list, close + 1 + i) end
  end
  for i = close + 1, same and last or 0 do list[i].text = "" end
  return same
end

---@param literal string
---@return boolean # it is 0 to 9, however it is written
local function is_digit(literal) return literal:find "^%d$" ~= nil or literal:find "^%d%.0*$" ~= nil end

---@param list halo.plugin.Token[]
---@param k integer the position of the function's name
---@param scalar boolean
local function convert_call(list, k, scalar)
  local token, arguments = list[k], tokens.arguments(list, k + 1)
  local power = token.text == "pow" and arguments[2]
  if scalar and token.text == "sin" and convert_sinc(list, k) then
    token.text = "sinc"
  elseif scalar and power and power[1] == power[2] and is_digit(at(list, power[1])) then
    token.text, list[power[1]].text = "whole_power", at(list, power[1]):sub(1, 1)
  elseif token.text == "abs" then
    token.text = "plain_abs"
  elseif scalar and OWN[token.text] then
    token.text = OWN[token.text]
  elseif MATH[token.text] then
    for _, span in ipairs(arguments) do
      list[span[1]].space = list[span[1]].space .. "R(1)*("
      list[span[2] + 1].space = ")" .. list[span[2] + 1].space
    end
  end
end

---Makes types, literals and calls follow the model's precision.
---@param list halo.plugin.Token[]
---@param scalar boolean every value is one number
---@param lenient? boolean a division of whole numbers is meant
function physics.convert(list, scalar, lenient)
  for k, token in ipairs(list) do
    if token.text:find "^%.?%d" then
      convert_number(list, k, lenient)
    elseif token.text == "long" and at(list, k + 1) == "double" then
      token.text = ""
    elseif physics.SPELLINGS[token.text] then
      token.text = physics.SPELLINGS[token.text]
    elseif at(list, k + 1) == "(" then
      convert_call(list, k, scalar)
    end
  end
end

---@param text string with `#line` directives, and with the user's includes in place
---@param entry halo.ModelTable
---@param role? "foreign"|"helper" C that works elsewhere, and so is not doubted; or helpers for physics in vectors
---@return string
function physics.translate(text, entry, role)
  local list, scalar = tokens.read(text), role ~= "helper"
  for _, token in ipairs(list) do scalar = scalar and token.text ~= "realv" end
  resolve_aliases(list)
  local called, written = physics.entry_points(entry), tokens.outline(list)
  refuse_mistakes(list, written, not role and called or nil)
  list = expand(list, written)
  local functions, variables = tokens.outline(list)
  local add_guards = guard_unset(list, functions --[[@as table]], entry, called, role == "foreign")
  end_with_nan(list, functions)
  rename(list, functions, variables, called)
  physics.convert(list, scalar, role == "foreign")
  add_guards()
  if not scalar then return tokens.write(list) end
  -- A fused x * x - z * z is not 0 where z is x, as the same C gives it elsewhere.
  return "#pragma OPENCL FP_CONTRACT OFF\n" .. tokens.write(list) .. "\n#pragma OPENCL FP_CONTRACT DEFAULT\n"
end

return physics
