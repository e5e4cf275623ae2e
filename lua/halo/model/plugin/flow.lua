-- Follows the statements of a function, to find the variables that have no start and the reads that may come too soon.
-- What it cannot follow, such as a variable that is set by a macro which expand.lua has left, it leaves alone.
local check = require "halo.util.check"
local tokens = require "halo.model.plugin.tokens"

local flow = {}
local set_of = check.set_of

local NUMBERS = set_of "double float real realv int uint unsigned signed long ulong size_t"
local SMALL = set_of "bool _Bool char uchar short ushort"
local QUALIFIERS = set_of "const restrict __restrict struct union enum"
local NOT_OWN = set_of "static extern volatile constant global local __constant __global __local"
local NO_TYPE = set_of "return goto else do case sizeof typedef"

---"number" has room for a mark that it is unset, and "small" has not. The members of "other" may.
---@alias halo.plugin.Sort "number"|"small"|"other"

---@class halo.plugin.Variable
---@field token halo.plugin.Token its name
---@field sort? halo.plugin.Sort nil if it is of no concern
---@field depth integer how many subscripts lead to an element
---@field pointer boolean
---@field bare? halo.plugin.Token the last of its declarator, if it has no start
---@field lent? boolean its address is taken
---@field doubtful? boolean it may be used before it is set

---@class halo.plugin.Read
---@field variable halo.plugin.Variable
---@field first halo.plugin.Token
---@field last halo.plugin.Token
---@field markable boolean its value shows whether it was set
---@field updates boolean as `+=` does
---@field early boolean the variable may be unset, and not only what it points to

---The variables that are sure to be set at some point. Every one is, if `unreached`.
---@alias halo.plugin.State table<halo.plugin.Variable|"unreached", true>

---@class halo.plugin.Walk
---@field code halo.plugin.Token[] with no directives
---@field partner table<integer, integer>
---@field sorts table<string, halo.plugin.Sort> of the names of types
---@field aliases table<string, string> the last word of each macro
---@field members table<string, halo.plugin.Variable|false> of all structs
---@field opaque table<string, "macro"|"within"> the macros that may set something, and the names within them
---@field bare halo.plugin.Variable[]
---@field reads halo.plugin.Read[]
local Walk = {}
Walk.__index = Walk

---@param variable halo.plugin.Variable
---@return boolean
function flow.has_no_mark(variable)
  return variable.depth == (variable.pointer and 1 or variable.sort == "small" and 0)
end

---@param k integer
---@return string
function Walk:at(k) return tokens.at(self.code, k) end

---@param k integer
---@return boolean
function Walk:is_word(k) return self:at(k):find "^[%a_]" ~= nil end

---The signs that stand together from there on, such as "+=".
---@param k integer
---@return string
function Walk:signs(k)
  local signs = self:at(k)
  while #signs < 3 and (self.code[k + 1] or {}).space == "" do signs, k = signs .. self:at(k + 1), k + 1 end
  return signs
end

---The first position from `k` on that has one of those signs, outside any bracket.
---@param k integer
---@param signs string a pattern
---@return integer
function Walk:find(k, signs)
  while self.code[k + 1] and not self:at(k):find(signs) do k = (self.partner[k] or k) + 1 end
  return k
end

---@param k integer where a statement, a member or an argument begins
---@return halo.plugin.Sort|false|nil # false if it is of no concern, and nil if this is no declaration
---@return integer # the position of the first declarator
function Walk:type_at(k)
  local sort, own = nil, true
  while self:is_word(k) do
    local word = self.aliases[self:at(k)] or self:at(k)
    if NO_TYPE[word] then break end
    if sort and not (self:is_word(k + 1) or self:at(k + 1) == "*") then break end
    if NOT_OWN[word] or word:find "^%l+%d+$" then own = false end -- the lanes of a vector have no address
    if not (QUALIFIERS[word] or NOT_OWN[word]) then
      sort = (SMALL[word] or sort == "small") and "small" or NUMBERS[word] and "number" or self.sorts[word] or "other"
    end
    k = k + 1
    if self:at(k) == "{" then sort, k = "other", (self.partner[k] or k) + 1 end
  end
  if not sort or not (self:is_word(k) or self:at(k) == "*" and self:at(k + 1) ~= "=") then return nil, k end
  return own and sort, k
end

---@param k integer
---@param sort halo.plugin.Sort|false
---@return halo.plugin.Variable
---@return integer # the position after it
function Walk:declarator(k, sort)
  local depth = 0
  while self:at(k) == "*" or QUALIFIERS[self:at(k)] do depth, k = depth + (self:at(k) == "*" and 1 or 0), k + 1 end
  local variable = { token = self.code[k], sort = self:is_word(k) and sort or nil, depth = depth, pointer = depth > 0 }
  while self:at(k + 1) == "[" and self.partner[k + 1] do variable.depth, k = variable.depth + 1, self.partner[k + 1] end
  return variable, k + 1
end

---How far the subscripts, members, stars and brackets about a variable reach.
---@param k integer
---@param variable halo.plugin.Variable
---@return integer first
---@return integer last
---@return boolean # that is one number
function Walk:element(k, variable)
  local first, last, sort, depth = k, k, variable.sort, variable.depth
  while true do
    local after = self:signs(last + 1)
    local name = sort == "other" and (after:find "^%." and last + 2 or after:find "^%->" and last + 3)
    if after:find "^%[" and self.partner[last + 1] then
      last, depth = self.partner[last + 1], depth - 1
    elseif name then
      local member = self.members[self:at(name)] or { depth = 0 }
      last, sort, depth = name, member.sort, member.depth
    elseif depth > 0 and self:at(first - 1) == "*" and not after:find "^%+%+" and not after:find "^%-%-" then
      first, depth = first - 1, depth - 1
    elseif self.partner[first - 1] == last + 1 and after:find "^%)" and not self:is_word(first - 2) then
      first, last = first - 1, last + 1
    else
      return first, last, sort == "number" and depth == 0 and not after:find "^%."
    end
  end
end

---@param k integer
---@param variable halo.plugin.Variable
---@param set halo.plugin.State
---@return boolean # it is given a value as a whole
function Walk:mention(k, variable, set)
  local first, last, markable = self:element(k, variable)
  local before, after = self:at(first - 1), self:signs(last + 1)
  local is_operand = self:at(first - 2):find "^[%w_%]]" and self:at(first - 2) ~= "return" or self:at(first - 2) == "&"
  if before == "&" and not is_operand then
    variable.doubtful, variable.lent = variable.doubtful or not set[variable], true
    return flow.has_no_mark(variable) -- which would be refused, and may now be set
  elseif after:find "^=" and not after:find "^==" then
    return first == k and last == k and before:find "^[;,=(){}:%l]" ~= nil
  elseif not set.unreached and (markable and variable.depth > 0 or not set[variable])
      and (variable.bare or markable and variable.pointer) then
    local updates = after:find "^[-+*/%%&|^]=" or after:find "^([<>])%1=" or after:find "^([+-])%1"
      or self:signs(first - 2):find "^([+-])%1"
    variable.doubtful = variable.doubtful or not set[variable]
    table.insert(self.reads, {
      variable = variable, first = self.code[first], last = self.code[last], markable = markable,
      updates = updates ~= nil, early = not set[variable],
    })
  end
  return false
end

---@param k integer
---@param last integer
---@param scope table<string, halo.plugin.Variable>
---@param set halo.plugin.State
function Walk:expression(k, last, scope, set)
  local assigned, next_declarator, hidden = {}, self:find(k, "^[,;)]$"), 0
  for at = k, last + 1 do
    local word = self:at(at)
    local variable = self:at(at - 1) ~= "." and self:signs(at - 2):sub(1, 2) ~= "->" and scope[word]
    if at == next_declarator or at > last then
      for _, each in ipairs(assigned) do set[each] = true end
      next_declarator = self:find(at + 1, "^[,;)]$")
    elseif variable and variable.sort then
      variable.doubtful = variable.doubtful or at < hidden and not set[variable]
      if at < hidden and flow.has_no_mark(variable) or at >= hidden and self:mention(at, variable, set) then
        assigned[#assigned + 1] = variable
      end
    elseif self.opaque[word] == "macro" and self:at(at + 1) == "(" then
      hidden = math.max(hidden, self.partner[at + 1] or last)
    end
  end
end

---A declaration or an expression.
---@param k integer
---@param scope table<string, halo.plugin.Variable>
---@param set halo.plugin.State
---@return integer # the position after it
function Walk:simple(k, scope, set)
  local stop, sort, at = self:find(k, "^[;}]$"), self:type_at(k)
  if sort == nil then self:expression(k, stop - 1, scope, set) end
  while sort ~= nil and at < stop do
    local variable, after = self:declarator(at, sort)
    scope[variable.token.text], at = variable, self:find(after, "^[,;}]$") + 1
    if at == after + 1 and variable.sort then
      variable.bare = self.code[after - 1]
      set[variable] = self.opaque[variable.token.text] and flow.has_no_mark(variable) or nil
      variable.doubtful = self.opaque[variable.token.text] and true
      table.insert(self.bare, variable)
    end
    self:expression(after, at - 2, scope, set)
  end
  return self:at(stop) == ";" and stop + 1 or math.max(stop, k + 1)
end

---What is sure, whichever of these ways was taken.
---@param ... halo.plugin.State
---@return halo.plugin.State
local function joined(...)
  local both
  for _, way in ipairs { ... } do
    if not way.unreached then
      local kept = {}
      for variable in pairs(both or way) do kept[variable] = way[variable] end
      both = kept
    end
  end
  return both or { unreached = true }
end

---@param scope table<string, halo.plugin.Variable>
---@return table<string, halo.plugin.Variable>
local function inner(scope) return setmetatable({}, { __index = scope }) end

---The innermost loop or switch.
---@class halo.plugin.Loop
---@field entry halo.plugin.State
---@field exit halo.plugin.State at every break
---@field exhaustive? boolean it has a default

---@param k integer the position of `for`, `while`, `switch`, `do`, or a macro that stands for one
---@param scope table<string, halo.plugin.Variable>
---@param set halo.plugin.State
---@return integer
---@return halo.plugin.State
function Walk:loop(k, scope, set)
  local word, close = self:at(k), self:at(k) == "do" and k or self.partner[k + 1]
  local step = close
  if word == "for" then
    local test = self:simple(k + 2, scope, set)
    step = self:find(test, "^[;)]$")
    self:expression(test, step - 1, scope, set)
  elseif word ~= "do" then
    self:expression(k, close, scope, set)
  end
  local loop = { entry = set, exit = { unreached = true } }
  local after, ended = self:statement(close + 1, scope, joined(set), loop)
  self:expression(step + 1, close - 1, scope, joined(ended, loop.exit))
  return after, (loop.exhaustive or word == "do") and joined(ended, loop.exit) or set
end

---@param k integer
---@param scope table<string, halo.plugin.Variable>
---@param set halo.plugin.State which it may change
---@param loop halo.plugin.Loop
---@return integer # the position after it
---@return halo.plugin.State
function Walk:statement(k, scope, set, loop)
  local word, close = self:at(k), self:at(k + 1) == "(" and self.partner[k + 1]
  if word == "{" and self.partner[k] then
    local at, own = k + 1, inner(scope)
    while at < self.partner[k] do at, set = self:statement(at, own, set, loop) end
    return self.partner[k] + 1, set
  elseif word == "if" and close then
    self:expression(k + 2, close - 1, scope, set)
    local after, taken = self:statement(close + 1, scope, joined(set), loop)
    if self:at(after) == "else" then after, set = self:statement(after + 1, scope, set, loop) end
    return after, joined(taken, set)
  elseif word == "do" or close and word ~= "return" and word ~= "case" and self:is_word(k)
      and (word == "for" or word == "while" or self:at(close + 1) == "{" or self:is_word(close + 1)) then
    return self:loop(k, inner(scope), set)
  elseif word == "case" or self:is_word(k) and self:at(k + 1) == ":" then
    loop.exhaustive = loop.exhaustive or word == "default"
    return self:find(k, "^:$") + 1, joined(set, (word == "case" or word == "default") and loop.entry or {})
  end
  local after = self:simple(k, scope, set)
  if word == "break" or word == "continue" then loop.exit = joined(loop.exit, set) end
  local leaves = word == "return" or word == "break" or word == "continue" or word == "goto"
  return after, leaves and { unreached = true } or set
end

---Notes the names of types and the members of structs.
function Walk:read_types()
  for k, token in ipairs(self.code) do
    local open = token.text == "struct" and (self:at(k + 1) == "{" and k + 1 or self:at(k + 2) == "{" and k + 2)
    local at = open and open + 1 or k
    while open and at < (self.partner[open] or 0) do
      local sort, first = self:type_at(at)
      repeat
        local member, after = self:declarator(first, sort or false)
        local twin = self.members[member.token.text]
        local agrees = twin == nil or twin and twin.depth == member.depth and twin.sort == sort
        self.members[member.token.text] = agrees and member
        first = self:find(after, "^[,;}]$") + 1
      until self:at(first - 1) ~= ","
      at = first
    end
    if token.text == "typedef" then
      local sort, name = self:type_at(k + 1)
      self.sorts[self:at(name)] = self:at(name + 1) == ";" and sort or nil
    end
  end
end

---@param macros table<integer|string, halo.plugin.Macro>
---@return table<string, "macro"|"within">
local function opaque_names(macros)
  local opaque = {}
  for _, macro in ipairs(macros) do
    local body = table.concat(macro.body, " ")
    local is_pure = not (body:gsub("[=<>!] =", ""):gsub("& &", "")):find "[=&#]" and not body:find "([+-]) %1"
    for _, word in ipairs(macro.body) do is_pure = is_pure and not macros[word] end
    for _, word in ipairs(is_pure and {} or macro.body) do opaque[word] = opaque[word] or "within" end
    if not is_pure then opaque[macro.name] = "macro" end
  end
  return opaque
end

---@param list halo.plugin.Token[]
---@param functions halo.plugin.Function[]
---@return table<halo.plugin.Function, {bare: halo.plugin.Variable[], reads: halo.plugin.Read[]}>
function flow.follow(list, functions)
  local walk, position = setmetatable({ code = {}, partner = {}, sorts = {}, members = {} }, Walk), {}
  for k, token in ipairs(list) do
    if not token.macro then walk.code[#walk.code + 1], position[k] = token, #walk.code + 1 end
  end
  for k, at in pairs(position) do walk.partner[at] = position[list[k].partner] end
  local macros = tokens.macros(list)
  walk.opaque, walk.aliases = opaque_names(macros), {}
  for _, macro in ipairs(macros) do walk.aliases[macro.name] = macro.body[#macro.body] end
  walk:read_types()
  local found = {}
  for _, fn in ipairs(functions) do
    local scope = {}
    walk.bare, walk.reads = {}, {}
    for _, span in ipairs(tokens.arguments(list, fn.open)) do
      local sort, at = walk:type_at(position[span[1]] or 0)
      local variable = sort and walk:declarator(at, sort)
      if variable then scope[variable.token.text], variable.pointer = variable, variable.depth > 0 end
    end
    if position[fn.body] then walk:statement(position[fn.body], scope, {}, { entry = {}, exit = {} }) end
    found[fn] = { bare = walk.bare, reads = walk.reads }
  end
  return found
end

return flow
