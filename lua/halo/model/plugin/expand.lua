-- Expands the macros that functions use, so that what they read and set can be followed like any other code.
-- One whose meaning only the compiler can know, as it depends on an #if, is left to it.
local tokens = require "halo.model.plugin.tokens"

local at = tokens.at

local MOST_STEPS = 1000 -- expansions within one use

---@class halo.plugin.Piece
---@field text string
---@field space string

---@class halo.plugin.Expansion
---@field from integer the position of its definition
---@field last integer and of its end
---@field parameters? string[]
---@field body halo.plugin.Piece[]

---@param list halo.plugin.Token[]
---@param first integer
---@param last integer
---@return halo.plugin.Piece[] # on one line
local function pieces_of(list, first, last)
  local pieces = {}
  for k = first, last do pieces[#pieces + 1] = { text = list[k].text, space = list[k].space == "" and "" or " " } end
  return pieces
end

---@param list halo.plugin.Token[]
---@param name integer its position
---@param last integer the end of the definition
---@return halo.plugin.Expansion|false # false if it pastes, quotes, is variadic or a number, or leaves a bracket open
local function rule_of(list, name, last)
  local rule, first = { from = name, last = last }, name + 1
  if at(list, first) == "(" and list[first].space == "" then
    rule.parameters, first = {}, list[first].partner + 1
    for k, span in ipairs(tokens.arguments(list, name + 1)) do
      if span[1] ~= span[2] then return false end
      rule.parameters[k] = list[span[1]].text
    end
  end
  rule.body = pieces_of(list, first, last)
  local text = tokens.write(rule.body --[[@as table]])
  local is_open = text:gsub("%b()", ""):gsub("%b{}", ""):gsub("%b[]", ""):find "[][(){}]"
  local is_constant = not rule.parameters and not text:find "%f[%w_.][%a_]"
  return not (is_open or is_constant or text:find "#") and rule
end

---@param list halo.plugin.Token[]
---@return table<string, halo.plugin.Expansion|false> # false for a macro that is left to the compiler
local function rules_of(list)
  local rules, lone, sure = {}, {}, { true } -- lone has the macros that are defined once; sure, each #if that is open
  for _, macro in ipairs(tokens.macros(list)) do
    rules[macro.name], lone[macro.name] = false, lone[macro.name] == nil and macro
  end
  for k, token in ipairs(list) do
    local word, name = token.text == "#" and at(list, k + 1), at(list, k + 2)
    if word == "if" or word == "ifdef" or word == "ifndef" then
      local is_guard = word == "ifndef" and at(list, k + 4) == "define" and at(list, k + 5) == name and lone[name]
      sure[#sure + 1] = sure[#sure] and is_guard or false
    elseif word == "else" or word == "elif" then
      sure[#sure] = false
    elseif word == "endif" then
      sure[#sure] = nil
    elseif word == "define" or word == "undef" then
      rules[name] = word == "define" and lone[name] and sure[#sure] and rule_of(list, k + 2, k + 2 + #lone[name].body)
        or false
      lone[name] = rules[name] and lone[name]
    end
  end
  return rules
end

---@param pieces halo.plugin.Piece[]
---@param k integer the position of a macro's name
---@return halo.plugin.Piece[][]? arguments
---@return integer # the position of the last bracket
local function arguments_at(pieces, k)
  local arguments, depth = { {} }, 0
  for location = k + 2, pieces[k + 1] and pieces[k + 1].text == "(" and #pieces or 0 do
    local text = pieces[location].text
    if depth == 0 and text == ")" then return arguments, location end
    depth = depth + (text == "(" and 1 or text == ")" and -1 or 0)
    if depth == 0 and text == "," then
      arguments[#arguments + 1] = {}
    else
      table.insert(arguments[#arguments], pieces[location])
    end
  end
  return nil, k
end

---@param rule halo.plugin.Expansion
---@param arguments halo.plugin.Piece[][]
---@return halo.plugin.Piece[]
local function filled(rule, arguments)
  local values, pieces, gap = {}, {}, true
  for k, name in ipairs(rule.parameters or {}) do values[name] = arguments[k] end
  for _, piece in ipairs(rule.body) do
    local value = values[piece.text]
    for k, each in ipairs(value or { piece }) do -- a gap keeps two signs from joining
      pieces[#pieces + 1] = { text = each.text, space = k == 1 and (gap or value) and " " or each.space }
    end
    gap = value ~= nil
  end
  pieces[#pieces + 1] = { text = "", space = " " }
  return pieces
end

---@param pieces halo.plugin.Piece[]
---@param rules table<string, halo.plugin.Expansion|false>
---@param location integer in the file
---@return string? # nil if there is no end to it, as with a macro that names itself
local function expanded(pieces, rules, location)
  local k = 1
  for _ = 1, MOST_STEPS do
    local rule, arguments, last
    repeat
      if k > #pieces then return tokens.write(pieces --[[@as table]]) end
      rule, arguments, last = rules[pieces[k].text], nil, k
      if rule == false or rule and rule.parameters then arguments, last = arguments_at(pieces, k) end
      local count = arguments and (#arguments == 1 and #arguments[1] == 0 and 0 or #arguments)
      local applies = rule and rule.from < location and (not rule.parameters or count == #rule.parameters)
      if not applies then k = last + 1 end
    until applies
    local rest = filled(rule --[[@as halo.plugin.Expansion]], arguments or {})
    if #rest > 10 * MOST_STEPS then return nil end
    table.move(pieces, last + 1, #pieces, #rest + 1, rest)
    pieces = table.move(rest, 1, #rest, k, table.move(pieces, 1, k - 1, 1, {}))
  end
  return nil
end

---Empties each macro that nothing names any more, lest what it names seem to be in use.
---@param list halo.plugin.Token[]
---@param rules table<string, halo.plugin.Expansion|false>
local function empty_unused(list, rules)
  local named, again = {}, false
  for k, token in ipairs(list) do
    for word in (at(list, k - 1) ~= "define" and at(list, k - 1) ~= "ifndef" and token.text or ""):gmatch "[%w_]+" do
      named[word] = true
    end
  end
  for name, rule in pairs(rules) do
    if rule and not named[name] then
      for k = rule.from + 1, rule.last do list[k].text = "" end
      rules[name], again = nil, true
    end
  end
  if again then return empty_unused(list, rules) end
end

---@param list halo.plugin.Token[] which it spoils
---@param functions halo.plugin.Function[]
---@return halo.plugin.Token[] # on the same lines
return function(list, functions)
  local rules = rules_of(list)
  for _, fn in ipairs(functions) do
    local k = fn.body
    while k < list[fn.body].partner do
      local is_used = rules[list[k].text] ~= nil and not list[k].macro
      local last = is_used and at(list, k + 1) == "(" and list[k + 1].partner or k
      local has_directive = tokens.write(table.move(list, k, last, 1, {})):sub(#list[k].space + 1):find "#"
      local text = is_used and not has_directive and expanded(pieces_of(list, k, last), rules, k)
      for location = k + 1, text and last or 0 do
        text, list[location].text, list[location].space = text .. list[location].space:gsub("[^\n]", ""), "", ""
      end
      list[k].text, k = text or list[k].text, last + 1
    end
  end
  empty_unused(list, rules)
  return tokens.read(tokens.write(list))
end
