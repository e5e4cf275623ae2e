-- Sees that a variable which was never set gives no curve.
--
-- A variable with no start is filled with a mark, which is NaN. Since a comparison or fmax would hide that, a read that
-- may come too soon also looks for the mark, and raises a flag. Helpers are passed the flag; a function that halo calls
-- owns it, and gives NaN if it is up. Where no mark or no NaN will do, such a read is refused beforehand.
local check = require "halo.util.check"
local flow = require "halo.model.plugin.flow"
local tokens = require "halo.model.plugin.tokens"

local at = tokens.at

-- The engine would take NaN from these for an answer.
local UNCHECKED = check.set_of "valid width inner_extent feature_q feature_width"
local MOST_NAMED = 12 -- in an error

---@class halo.plugin.Guarded: halo.plugin.Function
---@field borrows? boolean it is passed its caller's flag
---@field strict? boolean it has no way to tell of an unset value
---@field fills? string what sets the values that it is to fill to NaN

---@param fn halo.plugin.Function
---@param name string
---@return boolean
local function takes(fn, name)
  for _, argument in ipairs(fn.arguments) do
    if argument.name == name then return true end
  end
  return false
end

---@param fn halo.plugin.Function
---@return string? # its type, if that has a NaN
local function real_result(fn)
  local last = fn.result:match "%S*$"
  return tokens.REALS[last] and (last == "realv" and last or "real") or nil
end

---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Guarded>
---@param entry halo.ModelTable
---@param called table<string, true>
local function cast_roles(list, functions, entry, called)
  local uses, passed = {}, {}
  for k, token in ipairs(list) do
    uses[token.text] = (uses[token.text] or 0) + 1
    passed[token.text] = passed[token.text] or token.macro or at(list, k + 1) ~= "("
  end
  for _, fn in ipairs(functions) do
    local fills_terms = called[fn.name] and takes(fn, "term")
    fn.borrows = not called[fn.name] and not passed[fn.name]
    fn.strict = UNCHECKED[fn.name] or not (fn.borrows or real_result(fn) or fills_terms or fn.name == "prepare")
    local count = fills_terms and (entry.terms or 1)
      or fn.name == "prepare" and takes(fn, "constants") and entry.constants
    fn.fills = count and uses[fn.name] == 1 and (" for (int halo_k = 0; halo_k < %d; halo_k++) %s[halo_k] = NAN;")
      :format(count, fills_terms and "term" or "constants") or nil
  end
  ---@param fn halo.plugin.Guarded
  local function spread(fn)
    for k = fn.body, list[fn.body].partner do
      local callee = functions[list[k].text]
      if callee and callee.borrows and not callee.strict then
        callee.strict = true
        spread(callee)
      end
    end
  end
  for _, fn in ipairs(functions) do
    if fn.strict then spread(fn) end
  end
end

---Has a function look at its flag wherever it returns.
---@param list halo.plugin.Token[]
---@param fn halo.plugin.Guarded
local function own_flag(list, fn)
  local close, result = list[fn.body].partner, real_result(fn)
  local spoil = not result and fn.name ~= "prepare" and "if (*halo_flag) term[0] = NAN; "
  list[fn.body].text = list[fn.body].text .. " int halo_flag[1] = {0};"
  if fn.strict then return end
  if spoil then list[close].text = spoil .. list[close].text end
  for k = fn.body, close do
    if list[k].text == "return" and not list[k].macro then
      local stop = k
      while stop < close and list[stop].text ~= ";" do stop = (list[stop].partner or stop) + 1 end
      list[k].text = spoil and "{" or ("{ %s halo_result = ("):format(result or "bool")
      list[stop].text = spoil and "; " .. spoil .. "return; }"
        or ("); return *halo_flag ? (%s)%s : halo_result; }"):format(result or "bool", result and "NAN" or "0")
    end
  end
end

---@param list halo.plugin.Token[]
---@param calls table<integer, boolean> by the position of its bracket: whether it is a call, and no declaration
local function pass_flag(list, calls)
  for open, is_call in pairs(calls) do
    if at(list, open + 1) == "void" and at(list, open + 2) == ")" then list[open + 1].text = "" end
    local is_alone = at(list, open + 1) == ")" or list[open].partner == open + 2 and at(list, open + 1) == ""
    list[open].text = (is_call and "(halo_flag" or "(int *halo_flag") .. (is_alone and "" or ", ")
  end
end

---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Guarded>
---@return table<integer, boolean> # for `pass_flag`
local function find_calls(list, functions)
  local calls, within = {}, {}
  for _, fn in ipairs(functions) do
    for k = fn.body, list[fn.body].partner do within[k] = true end
  end
  for k, token in ipairs(list) do
    local before = at(list, k - 1)
    local is_declared = not within[k] or tokens.REALS[before] or before == "int" or before == "void"
    if functions[token.text] and functions[token.text].borrows then calls[k + 1] = not is_declared end
  end
  return calls
end

---@param fn halo.plugin.Guarded
---@param reads halo.plugin.Read[]
local function refuse_unseen(fn, reads)
  for _, read in ipairs(reads) do
    local variable = read.variable
    local unseen = flow.has_no_mark(variable) or fn.strict and read.markable and not variable.lent
    if variable.bare and read.early and unseen then
      check.fail("%s: %s may have no value yet; expected a start, such as 0", read.first.location, variable.token.text)
    end
  end
end

---@param reads halo.plugin.Read[]
local function watch(reads)
  for _, read in ipairs(reads) do
    local first, last = read.first, read.last
    if read.markable and first.text ~= "" then -- sinc has taken the position of some
      first.text = (read.updates and "(*plain_update(halo_flag, &" or "plain_read(halo_flag, ") .. first.text
      last.text = last.text .. (read.updates and "))" or ")")
    end
  end
end

---@param variables halo.plugin.Variable[]
local function mark(variables)
  for k, variable in ipairs(variables) do
    local name, last = variable.token.text, variable.bare --[[@as halo.plugin.Token]]
    last.text = ("%s, *halo_unset%d = plain_unset(&%s, sizeof %s)"):format(last.text, k, name, name)
  end
end

---Raises for what must be refused. The function that it gives changes the tokens, once all else has.
---@param list halo.plugin.Token[]
---@param functions table<integer|string, halo.plugin.Guarded>
---@param entry halo.ModelTable
---@param called string[] the names that the engine calls
---@param lenient? boolean a read that only may come too soon is let by, where it cannot be watched
---@return fun()
return function(list, functions, entry, called, lenient)
  cast_roles(list, functions, entry, check.set_of(table.concat(called, " ")))
  local found, suspects, flagged = flow.follow(list, functions), {}, false
  for _, fn in ipairs(functions) do
    if not lenient then refuse_unseen(fn, found[fn].reads) end
    for _, variable in ipairs(found[fn].bare) do
      local token = variable.token
      suspects[#suspects + 1] = variable.doubtful and ("%s (%s)"):format(token.text, token.location:match "[^/]*$")
        or nil
      flagged = flagged or variable.doubtful == true
    end
    suspects[#suspects + 1] = fn.fills and ("what %s() is to fill"):format(fn.name)
  end
  local calls = find_calls(list, functions)
  return function()
    for _, fn in ipairs(functions) do
      mark(found[fn].bare)
      if flagged and not fn.strict then watch(found[fn].reads) end
      if flagged and not fn.borrows then own_flag(list, fn) end
      list[fn.body].text = list[fn.body].text .. (fn.fills or "")
    end
    if flagged then pass_flag(list, calls) end
    local note = table.concat(suspects, ", ", 1, math.min(#suspects, MOST_NAMED))
    if suspects[1] then list[#list].text = "\n// halo: unset: " .. note end -- for src/sas/model/signature.c
  end
end
