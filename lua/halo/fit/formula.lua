-- A tie as text, which a command line can give and a saved fit can keep: arithmetic on names, and halo.sld.
local check = require "halo.util.check"

local LONGEST = 1000

local MATHS = { pi = math.pi }
for name in ("abs acos asin atan cos exp log max min sin sqrt tan"):gmatch "%S+" do MATHS[name] = math[name] end

---With no strings, tables or functions of its own, it can neither loop nor reach anything but its values.
---@param text string
---@return boolean
local function is_arithmetic(text)
  if #text > LONGEST or text:find "[^%w_ .,+%-*/^()]" or text:find "%.%.[^%d]" or text:find "%-%-" then return false end
  for called in text:gmatch "([%a_][%w_.]*) *%(" do
    if type(MATHS[called]) ~= "function" then return false end
  end
  return not text:find "%f[%w_]function%f[^%w_]" and not text:gsub("%b()", ""):find "," -- "1,5" would be 1
end

---A call such as halo.sld("H2O", {natural_density = 1, labile = 2, d2o = x}).neutron, as arithmetic on its options.
---@param text string
---@return string
local function without_slds(text)
  return (text:gsub("%f[%w_.]halo%.sld *%( *([\"'])[%w%[%]().+ ]+%1 *, *(%b{}) *%)%.[%a_]+", function(_, options)
    return "max(" .. options:sub(2, -2):gsub("[%a_][%w_]* *=", "") .. ")"
  end))
end

---@param text string
---@param name string what is tied
---@param noun? string in place of "tie"
---@return fun(p: table<string, any>): number
return function(text, name, noun)
  name = ("the %s of %s"):format(noun or "tie", name)
  local values
  local names = setmetatable({}, { __index = function(_, key) return MATHS[key] or values[key] end })
  local plain = #text <= LONGEST and without_slds(text) or text
  if plain ~= text then rawset(names, "halo", { sld = require "halo".sld }) end
  local chunk = is_arithmetic(plain) and load("return " .. text, "=" .. name, "t", names)
  if not chunk then
    check.fail("%s is %q; expected arithmetic on names and numbers, with + - * / ^ ( ), halo.sld and %s",
      name,
      text:sub(1, 100), table.concat(check.sorted_keys(MATHS), " "))
  end
  return function(p)
    local outer = values -- a tie that several parts share may read itself in another
    values = p
    local value = chunk --[[@as function]]()
    values = outer
    return value
  end
end
