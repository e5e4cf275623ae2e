-- A chemical formula, such as CD3(CD2)11SO4Na, B[10]4C or CaSO4+2H2O, as counts of nuclides.
local check = require "halo.util.check"
local core = require "halo.core"
local elements = require "halo.analysis.isotopes"

---@class halo.analysis.Atom
---@field name string as "Fe" or "B[10]"
---@field element halo.analysis.Element
---@field nuclide halo.analysis.Nuclide the element itself, if it is natural
---@field count number

local LONGEST = 2000
local HYDROGENS = { D = 2, T = 3 }
local SUBSCRIPTS = "\u{2080}\u{2081}\u{2082}\u{2083}\u{2084}\u{2085}\u{2086}\u{2087}\u{2088}\u{2089}"

---@param text string
---@param at integer
---@return number # 1 if none is written
---@return integer next
local function count_at(text, at)
  local digits, after = text:match("^([%d.]*) *()", at)
  if not digits or digits == "" then return 1, after or at end
  if not tonumber(digits) then check.fail("the formula %q has the count %q; expected a number", text, digits) end
  return tonumber(digits) + 0.0, after
end

---@param text string
---@param at integer
---@return halo.analysis.Atom
---@return integer next
local function atom_at(text, at)
  local symbol, after = text:match("^(%u%l*)()", at)
  if not symbol then
    check.fail("the formula %q has %q where an element should be; expected a symbol with a capital, as in NaCl", text,
      text:sub(at, at + 7))
  end
  local given, beyond = text:match("^%[(%d+)%]()", after)
  local number, element = given and tonumber(given) or HYDROGENS[symbol], elements[HYDROGENS[symbol] and "H" or symbol]
  if not element then check.fail("the formula %q has the unknown element %s", text, symbol) end
  local name, nuclide = given and ("%s[%s]"):format(symbol, given) or symbol, element.isotopes[number]
  if number and not nuclide then check.fail("the formula %q has the unknown isotope %s", text, name) end
  return { name = name, element = element, nuclide = nuclide or element, count = 1 }, beyond or after
end

---@param text any
---@return halo.analysis.Atom[]
return function(text)
  if type(text) ~= "string" or #text > LONGEST or not text:find "%S" then
    core.expected(text, "the formula", 'text such as "D2O", or a list of the parts of a mixture')
  end
  text = text:gsub("\226\130[\128-\137]", function(digit) return tostring(SUBSCRIPTS:find(digit, 1, true) // 3) end)
    :gsub("\u{B7}", "+"):gsub("%s", " ") .. "+"
  local atoms, opens, shown = {}, {}, text:sub(1, -2)
  ---@param first integer
  ---@param count number
  local function multiply(first, count)
    for k = first, #atoms do atoms[k].count = atoms[k].count * count end
  end
  local first, leading, at = 1, count_at(shown, text:match "^ *()")
  while at <= #text do
    local sign = text:sub(at, at)
    if sign == "(" then
      opens[#opens + 1], at = #atoms + 1, text:match("^ *()", at + 1)
    elseif sign == ")" and opens[1] then
      local count, after = count_at(shown, at + 1)
      at = after
      multiply(table.remove(opens), count)
    elseif sign == ")" or sign == "+" and opens[1] then
      check.fail("the formula %q has a bracket that is not matched", shown)
    elseif sign == "+" and first <= #atoms then
      multiply(first, leading)
      first, leading, at = #atoms + 1, count_at(shown, text:match("^ *()", at + 1))
    else
      atoms[#atoms + 1], at = atom_at(shown, at)
      atoms[#atoms].count, at = count_at(shown, at)
    end
  end
  return atoms
end
