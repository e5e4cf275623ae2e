-- C as a list of tokens, which can be changed and written out again on the same lines.
local check = require "halo.util.check"
local core = require "halo.core"

local tokens = {}

---@class halo.plugin.Token
---@field text string
---@field space string what stands before it: blanks, comments, and the directives that hold no code
---@field location string FILE:LINE
---@field macro? boolean it is in a directive
---@field partner? integer the bracket that closes this one

---A function that is defined at the top level.
---@class halo.plugin.Function
---@field name string
---@field location string
---@field result string its type
---@field arguments {name: string, declaration: string}[]
---@field returns boolean it has a return statement
---@field open integer the bracket that opens its arguments
---@field body integer the one that opens its body

local OPAQUE = { line = true, include = true, pragma = true, error = true }
local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}" }

-- The names of floating-point types.
tokens.REALS = check.set_of "double float real realv"

---A file's name, as a directive can hold it.
---@param file string
---@return string
function tokens.name(file) return (file:gsub('[%c"\\?]', "_")) end

---The directive that makes the compiler count from this line of a file.
---@param file string
---@param line integer
---@return string
function tokens.line(file, line) return ('#line %d "%s"\n'):format(line, tokens.name(file)) end

---@param list halo.plugin.Token[]
local function pair_brackets(list)
  local open = {}
  for k, token in ipairs(list) do
    if token.text == "/*" then check.fail("%s: this comment does not end; expected */", token.location) end
    if CLOSERS[token.text] then
      open[#open + 1] = token
    elseif token.text:find "^[])}]$" then
      local opener = table.remove(open) or check.fail("%s: this %s closes nothing", token.location, token.text)
      if CLOSERS[opener.text] ~= token.text then
        check.fail("%s: this %s meets a %s at %s; expected %s", opener.location, opener.text, token.text,
          token.location,
          CLOSERS[opener.text])
      end
      opener.partner = k
    end
  end
  local last = open[#open]
  if last then check.fail("%s: this %s is never closed; expected %s", last.location, last.text, CLOSERS[last.text]) end
end

---The last token is empty. Raises if brackets do not pair up, which the compiler would find in halo's own code.
---@param text string
---@return halo.plugin.Token[]
function tokens.read(text)
  local list, at, start, file, line, macro = {}, 1, 1, "", 1, false
  repeat
    local piece, is_space = core.token_at(text, at)
    if piece == "#" and OPAQUE[text:match("^#%s*(%a+)", at)] then piece, is_space = text:match("^[^\n]*", at), true end
    if is_space then
      local number, name = piece:match '^#line (%d+) "(.*)"'
      file, macro = name or file, macro and piece ~= "\n"
      line = number and tonumber(number) - 1 or line + select(2, piece:gsub("\n", ""))
    else
      macro = macro or piece == "#"
      list[#list + 1] = { text = piece, space = text:sub(start, at - 1), location = file .. ":" .. line, macro = macro }
      start = at + #piece
    end
    at = at + #piece
  until piece == ""
  pair_brackets(list)
  return list
end

---@param list halo.plugin.Token[]
---@return string
function tokens.write(list)
  local segments = {}
  for k, token in ipairs(list) do segments[k] = token.space .. token.text end
  return table.concat(segments)
end

---The text of a token, or "" beyond either end.
---@param list halo.plugin.Token[]
---@param k integer
---@return string
function tokens.at(list, k) return list[k] and list[k].text or "" end

---The first and last token of each argument within the bracket at `open`.
---@param list halo.plugin.Token[]
---@param open integer
---@return [integer, integer][]
function tokens.arguments(list, open)
  local spans, first, k, close = {}, open + 1, open + 1, list[open].partner
  while k <= close do
    if k > first and (k == close or list[k].text == ",") then spans[#spans + 1], first = { first, k - 1 }, k + 1 end
    k = (list[k].partner or k) + 1
  end
  return spans
end

---@param list halo.plugin.Token[]
---@param first integer
---@param last integer
---@return string
local function spelled(list, first, last)
  local words = {}
  for k = first, last do words[#words + 1] = not list[k].macro and list[k].text or nil end
  return table.concat(words, " ")
end

---@param list halo.plugin.Token[]
---@param first integer of its type
---@param open integer the bracket behind its name
---@return halo.plugin.Function
local function read_function(list, first, open)
  local name, body, arguments = list[open - 1], list[open].partner + 1, {}
  for _, span in ipairs(tokens.arguments(list, open)) do
    local declaration = spelled(list, span[1], span[2])
    local argument = { name = declaration:gsub("%b[]", ""):match "([%w_]+)%s*$", declaration = declaration }
    arguments[#arguments + 1] = declaration ~= "void" and argument or nil
  end
  return {
    name = name.text, location = name.location, result = spelled(list, first, open - 2), arguments = arguments,
    returns = spelled(list, body, list[body].partner):find " return " ~= nil, open = open, body = body,
  }
end

---@class halo.plugin.Macro
---@field name string
---@field body string[] what follows the name, with any arguments

---@param list halo.plugin.Token[]
---@return table<integer|string, halo.plugin.Macro> # in order, and the last of each name
function tokens.macros(list)
  local macros, body = {}, nil
  for k, token in ipairs(list) do
    if not token.macro or token.space:gsub("\\\n", ""):find "\n" then body = nil end
    if body then body[#body + 1] = token.text end
    if token.macro and tokens.at(list, k - 1) == "define" then
      body = {}
      table.insert(macros, { name = token.text, body = body })
      macros[token.text] = macros[#macros]
    end
  end
  return macros
end

---What the top level defines.
---@param list halo.plugin.Token[]
---@return table<integer|string, halo.plugin.Function> # in order, and by name
---@return {name: string, first?: integer}[] variables and types; `first` begins a variable's statement
function tokens.outline(list)
  local functions, variables, first, k = {}, {}, 1, 1
  while list[k] do
    local token, before, at_first = list[k], tokens.at(list, k - 1), tokens.at(list, first)
    if token.text == "(" and not token.macro and k > first and tokens.at(list, token.partner + 1) == "{" then
      table.insert(functions, read_function(list, first, k))
      functions[before], k = functions[#functions], list[token.partner + 1].partner
      first = k + 1
    elseif token.text == ";" or token.macro and k == first then
      if at_first == "typedef" and before:find "^%a" then variables[#variables + 1] = { name = before } end
      first = (token.partner or k) + 1
    elseif (token.text == "=" or token.text == "[") and not token.macro and before ~= "]" and at_first ~= "typedef" then
      variables[#variables + 1] = { first = first, name = before }
    end
    k = (list[k].partner or k) + 1
  end
  return functions, variables
end

return tokens
