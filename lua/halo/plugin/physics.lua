-- Turns a user's physics, which may be plain C, into OpenCL C for any precision. Every line keeps its number.
local check = require "halo.check"
local core = require "halo.core"
local tokens = require "halo.plugin.tokens"

local at, set_of = tokens.at, tokens.set_of
local physics = {}

local REALS = set_of "double float real realv"

-- Words that C leaves free, but OpenCL or halo has taken.
local TAKEN = set_of "half kernel local global constant private real PI LANES sinc sine cosine"

-- OpenCL overloads these, so an integer argument is ambiguous.
local MATH = set_of [[acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 exp10 expm1
  fabs fdim floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 pow remainder rint round sin sinh sqrt tan tanh
  tgamma trunc]]

-- halo's own functions, for scalar physics. On a CPU its sine takes a fraction of the time.
local OWN = { abs = "plain_abs", sin = "sine", cos = "cosine", j0 = "bessel_j0", j1 = "bessel_j1", jn = "bessel_jn" }

-- A device with no doubles has none of these constants.
physics.SPELLINGS = {
  double = "real", float = "real", static = "", inline = "", DBL_EPSILON = "REAL_EPSILON",
  M_PI = "PI", M_PI_2 = "(PI / 2)", M_PI_4 = "(PI / 4)", M_1_PI = "(1 / PI)", M_2_PI = "(2 / PI)",
  M_2_SQRTPI = "R(1.1283791670955125739)", M_SQRT2 = "R(1.4142135623730950488)",
  M_SQRT1_2 = "R(0.7071067811865475244)",
  M_E = "R(2.7182818284590452354)", M_LN2 = "R(0.69314718055994530942)", M_LN10 = "R(2.302585092994045684)",
  M_LOG2E = "R(1.4426950408889634074)", M_LOG10E = "R(0.43429448190325182765)",
}

-- What sasmodels calls these functions.
local SASMODELS = {
  Iq = "intensity", Iqac = "intensity", Iqabc = "intensity", Fq = "amplitude", form_volume = "volume",
  radius_effective = "effective_radius",
}

---The functions that the engine calls, if they are there. Those of q come last.
---@param entry halo.ModelTable
---@return string[]
---@return integer # the place of the first function of q
function physics.entry_points(entry)
  local names = { "valid", "prepare", "volume", "shell_volume", "effective_radius", "extent", "width", "inner_extent",
    "sharpness" }
  local first, factors = #names + 1, entry.factors or entry.intensity_factors or { "amplitude", "intensity" }
  return table.move(factors, 1, #factors, first, names), first
end

---A name as it must be written in a program. The engine reads a signature without the underscore.
---@param name string
---@return string
function physics.variable(name) return TAKEN[name] and name .. "_" or name end

---A misspelt `volume` would otherwise leave a wrong curve, and a missing return any curve at all.
---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Function>
---@param called string[]
local function check_functions(list, functions, called)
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

---A path that meets no return then gives a curve that is refused.
---@param functions halo.plugin.Function[]
local function end_with_nan(functions)
  for _, fn in ipairs(functions) do
    if REALS[fn.result:match "%S*$"] then fn.close.space = fn.close.space .. "return NAN; " end
  end
end

---The user's own names gain an underscore, so that none can clash with the engine's or OpenCL's.
---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Function>
---@param variables {name: string, first?: integer}[]
---@param called string[]
local function rename(list, functions, variables, called)
  local kept, own = set_of(table.concat(called, " ")), {}
  for k, token in ipairs(list) do
    local before = at(list, k - 1)
    local declared = REALS[before] or before == "int" or before == "," and at(list, k + 1):find "^[=;]$"
    if before == "define" and token.macro or TAKEN[token.text] and declared then own[token.text] = true end
  end
  for _, variable in ipairs(variables) do own[variable.name] = true end
  for k, token in ipairs(list) do
    local is_call = functions[token.text] and not kept[token.text] and at(list, k + 1) == "("
    if own[token.text] or is_call then token.text = token.text .. "_" end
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
local function convert_number(list, k)
  local token = list[k]
  local text, divisor = token.text, at(list, k + 1) == "/" and at(list, k + 2):match "^[1-9]%d*$"
  if text:find(text:find "^0[xX]" and "[pP]" or "[.eE]") then
    token.text = "R(" .. text:gsub("[fFlL]$", "") .. ")"
  elseif divisor and text:find "^%d+$" and not at(list, k - 1):find "^[*/)]$" and text % divisor ~= 0 then
    check.fail("%s: %s/%s is %.0f in C; expected %s.0/%s", token.place, text, divisor, text // divisor, text, divisor)
  end
end

---sin(x)/x becomes sinc(x), which is 1 at 0.
---@param list halo.plugin.Token[]
---@param k integer the place of sin
---@return boolean
local function convert_sinc(list, k)
  local close = list[k + 1].partner
  local length, last = close - k, close + 1 + (close - k)
  local same = at(list, close + 1) == "/" and at(list, k - 1) ~= "/"
  if length == 3 and at(list, close + 2) == at(list, k + 2) then
    last = close + 2
    same = same and not at(list, last + 1):find "^[[(.]"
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
---@param k integer the place of the function's name
---@param scalar boolean
local function convert_call(list, k, scalar)
  local token, arguments = list[k], tokens.arguments(list, k + 1)
  local power = token.text == "pow" and arguments[2]
  if scalar and token.text == "sin" and convert_sinc(list, k) then
    token.text = "sinc"
  elseif scalar and power and power[1] == power[2] and is_digit(at(list, power[1])) then
    token.text, list[power[1]].text = "whole_power", at(list, power[1]):sub(1, 1)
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
function physics.convert(list, scalar)
  for k, token in ipairs(list) do
    if token.text:find "^%.?%d" then
      convert_number(list, k)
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
---@return string
function physics.translate(text, entry)
  local list, scalar = tokens.read(text), true
  for _, token in ipairs(list) do scalar = scalar and token.text ~= "realv" end
  local called, functions, variables = physics.entry_points(entry), tokens.outline(list)
  check_functions(list, functions, called)
  end_with_nan(functions)
  rename(list, functions, variables, called)
  physics.convert(list, scalar)
  return tokens.write(list)
end

return physics
