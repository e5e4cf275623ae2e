-- Reads the globals of a Python module as data, and runs none of it. What only Python could work out is COMPUTED.
local check = require "halo.util.check"

local header = { COMPUTED = setmetatable({}, { __name = "halo.Computed" }) }

local COMPUTED = header.COMPUTED
local CONSTANTS = {
  inf = math.huge, Inf = math.huge, infty = math.huge, pi = math.pi, e = math.exp(1), True = true, False = false,
}
local ESCAPES = { n = "\n", t = "\t", r = "\r", ["\n"] = "", ["\\"] = "\\", ["'"] = "'", ['"'] = '"' }
local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}" }
local PRECEDENCE = { ["+"] = 1, ["-"] = 1, ["*"] = 2, ["/"] = 2, ["**"] = 4 }
local MOST_DEPTH, MOST_SIZE = 40, 1 << 24

---@class halo.python.Token
---@field text string
---@field line integer
---@field value? any of a number or a string
---@field partner? integer the bracket that closes this one

---A logical line.
---@class halo.python.Statement
---@field [integer] halo.python.Token
---@field indented boolean

---@class halo.python.Module
---@field values table<string, any> lists and tuples are lists; a call is a halo.python.Call
---@field lines table<string, integer> where each global was last set
---@field functions table<string, true> the globals that are a `def`

---@class halo.python.Call
---@field callee string its last name
---@field [integer] any
---@field named table<string, any>

---@param text string
---@param at integer of the opening quote
---@param prefix string
---@return any value nil if it does not end
---@return integer # the position after it
local function read_string(text, at, prefix)
  local quote = text:match('^"""', at) or text:match("^'''", at) or text:sub(at, at)
  local stop = at + #quote
  while text:sub(stop, stop + #quote - 1) ~= quote do
    if stop > #text or #quote == 1 and text:sub(stop, stop) == "\n" then return nil, stop end
    stop = text:find("[\\\n'\"]", stop + (text:sub(stop, stop) == "\\" and 2 or 1)) or #text + 1
  end
  local body = text:sub(at + #quote, stop - 1)
  return prefix:find "[fF]" and COMPUTED or prefix:find "[rR]" and body or (body:gsub("\\(.)", ESCAPES)), stop + #quote
end

---@param text string
---@param at integer
---@return string piece
---@return any value
local function read_token(text, at)
  local prefix, quote = text:match("^([rRuUbBfF]?[rRbBfF]?)()['\"]", at)
  if prefix then
    local value, after = read_string(text, quote, prefix)
    return text:sub(at, after - 1), value
  end
  local number = text:match("^%.?%d[%d._]*[eE][-+]?%d+", at) or text:match("^%.?%d[%w._]*", at)
  if number then return number, tonumber((number:gsub("_", ""))) or COMPUTED end
  return text:match("^[%a_\128-\255][%w_\128-\255]*", at) or text:match("^[-+*/%%=!<>]=", at) or text:match("^%*%*", at)
    or text:sub(at, at)
end

---@param text string
---@param path string
---@return halo.python.Statement[]
local function statements_of(text, path)
  local list, open, at, line = {}, {}, 1, 1
  local current = { indented = text:find "^[ \t]" ~= nil }
  while at <= #text do
    local piece = text:match("^[ \t\f]+", at) or text:match("^#[^\n]*", at) or text:match("^\\\n", at)
    if not piece then
      local value
      piece, value = read_token(text, at)
      if value == nil and piece:find "['\"]" then
        check.fail("%s:%d: this string does not end; expected its quote", path, line)
      end
      if (piece == "\n" or piece == ";") and not open[1] then
        list[#list + 1] = current[1] and current or nil
        current = { indented = piece == ";" and current.indented or piece == "\n" and text:find("^[ \t]",
          at + 1) ~= nil }
      elseif piece ~= "\n" then
        current[#current + 1] = { text = piece, line = line, value = value }
        if CLOSERS[piece] then open[#open + 1] = current[#current] end
        if open[1] and piece == CLOSERS[open[#open].text] then table.remove(open).partner = #current end
      end
    end
    at, line = at + #piece, line + select(2, piece:gsub("\n", ""))
  end
  if open[1] then check.fail("%s:%d: this %s is never closed", path, open[#open].line, open[#open].text) end
  list[#list + 1] = current[1] and current or nil
  return list
end

---An expression on its way: the tokens from `at` to `last`.
---@class halo.python.Reader
---@field tokens halo.python.Statement
---@field values table<string, any>
---@field at integer
---@field last integer
---@field depth integer

---@type fun(tokens: halo.python.Statement, values: table, first: integer, last: integer, depth: integer): any
local evaluate

---The items within a bracket, and by name those of the form NAME=VALUE.
---@param r halo.python.Reader
---@return any[] items
---@return table<string, any> named
---@return boolean has_comma
local function read_items(r)
  local tokens, close, items, named, commas = r.tokens, r.tokens[r.at].partner, {}, {}, false
  local first, k = r.at + 1, r.at + 1
  while k <= close do
    if k == close or tokens[k].text == "," then
      local is_named = k > first + 1 and tokens[first + 1].text == "="
      local value = k > first and evaluate(tokens, r.values, first + (is_named and 2 or 0), k - 1, r.depth + 1)
      if is_named then named[tokens[first].text] = value elseif k > first then items[#items + 1] = value end
      first, commas = k + 1, commas or k < close
    end
    k = (k < close and tokens[k].partner or k) + 1
  end
  r.at = close + 1
  return items, named, commas
end

---@param r halo.python.Reader
---@return any
local function read_name(r)
  local name, dotted = r.tokens[r.at].text, false
  while r.at + 2 <= r.last and r.tokens[r.at + 1].text == "." do name, dotted, r.at = r.tokens[r.at + 2].text, true,
    r.at + 2 end
  r.at = r.at + 1
  if r.at <= r.last and r.tokens[r.at].text == "(" then
    local call, named = read_items(r)
    if name == "float" and call[1] == "inf" or call[1] == "-inf" then
      return call[1] == "inf" and math.huge or -math.huge
    end
    return setmetatable({ callee = name, named = named, table.unpack(call, 1, math.min(#call, 100)) },
      { __name = "halo.Call" })
  end
  if not dotted and r.values[name] ~= nil then return r.values[name] end
  if name == "None" then return false end
  return CONSTANTS[name] == nil and COMPUTED or CONSTANTS[name]
end

---@param operator string
---@param a any
---@param b any
---@return any
local function combine(operator, a, b)
  if type(a) == "number" and type(b) == "number" then
    a = a + 0.0
    return operator == "+" and a + b or operator == "-" and a - b or operator == "*" and a * b or operator == "/"
      and a / b or a ^ b
  end
  local alike = type(a) == "string" and type(b) == "string" or check.is_table(a) and check.is_table(b)
  if operator ~= "+" or not alike or #a + #b > MOST_SIZE then return COMPUTED end
  return type(a) == "string" and a .. b or table.move(b, 1, #b, #a + 1, check.copy(a))
end

---@param r halo.python.Reader
---@param least integer the weakest operator that it may take
---@return any
local function read_expression(r, least)
  local token, value = r.at <= r.last and r.depth < MOST_DEPTH and r.tokens[r.at] or { text = "" }, COMPUTED
  r.depth = r.depth + 1
  if token.text == "-" or token.text == "+" then
    r.at = r.at + 1
    value = combine(token.text, 0, read_expression(r, 3))
  elseif token.value ~= nil then
    value, r.at = token.value, r.at + 1
    while r.at <= r.last and type(r.tokens[r.at].value) == "string" do
      value, r.at = combine("+", value, r.tokens[r.at].value), r.at + 1
    end
  elseif token.text == "[" or token.text == "(" then
    local items, _, has_comma = read_items(r)
    if token.text == "[" or has_comma or #items == 0 then value = items else value = items[1] end
  elseif token.text:find "^[%a_]" then
    value = read_name(r)
  end
  while r.at <= r.last and (PRECEDENCE[r.tokens[r.at].text] or 0) >= least do
    local operator = r.tokens[r.at].text
    r.at = r.at + 1
    value = combine(operator, value, read_expression(r, operator == "**" and 3 or PRECEDENCE[operator] + 1))
  end
  r.depth = r.depth - 1
  return value
end

function evaluate(tokens, values, first, last, depth)
  local r = { tokens = tokens, values = values, at = first, last = last, depth = depth }
  local value = read_expression(r, 1)
  return r.at <= last and COMPUTED or value
end

---The globals that a statement may change, other than by one plain assignment.
---@param tokens halo.python.Statement
---@return string[]
local function touched_by(tokens)
  local names, k, is_import = {}, 1, tokens[1].text == "from"
  while tokens[k] and not (tokens[k].text:find "^[-+*/%%]?=$") do
    local before = k > 1 and tokens[k - 1].text or ","
    if before == "," or before == ":" or is_import and (before == "import" or before == "as" or before == "(") then
      names[#names + 1] = tokens[k].text
    end
    k = (not is_import and tokens[k].partner or k) + 1
  end
  local calls_method = tokens[2] and (tokens[2].text == "." or tokens[2].text == "[")
  return (tokens[k] or is_import) and names or calls_method and { tokens[1].text } or {}
end

---@param module halo.python.Module
---@param tokens halo.python.Statement
local function take(module, tokens)
  local name, sign, values = tokens[1].text, tokens[2] and tokens[2].text, module.values
  if not tokens.indented and (sign == "=" or sign == "+=") then
    local value = evaluate(tokens, values, 3, #tokens, 0)
    if sign == "+=" then value = combine("+", values[name], value) end
    values[name], module.lines[name] = value, tokens[math.min(3, #tokens)].line
    module.functions[name] = nil
    return
  end
  local labels = name == "model_info" and sign == "." and #tokens > 3 and tokens[4].text == "="
    and (" name id title description docs category filename "):find(" " .. tokens[3].text .. " ", 1, true)
  for _, touched in ipairs(labels and {} or touched_by(tokens)) do
    local is_constant = name == "from" and CONSTANTS[touched] ~= nil
    if not is_constant and not module.functions[touched] then
      values[touched], module.lines[touched] = COMPUTED, tokens[1].line
    end
  end
end

---@param text string
---@param path string for messages
---@return halo.python.Module
function header.read(text, path)
  local module, skipping = { values = {}, lines = {}, functions = {} }, false
  for _, tokens in ipairs(statements_of(text, path)) do
    local word, second = tokens[1].text, tokens[2] and tokens[2].text or ""
    if word == "def" and not (tokens.indented and skipping) then
      module.functions[second], module.values[second], module.lines[second] = true, COMPUTED, tokens[1].line
    end
    if not tokens.indented then skipping = word == "def" or word == "class" or word == "if" and second == "__name__" end
    if not skipping then take(module, tokens) end
  end
  return module
end

return header
