-- What may follow some text. It reads tables raw and knows objects by their annotations, so it runs no code of
-- the user's, and opens no device.
local annotations = require "halo.manual.annotations"
local halo = require "halo"
local reference = require "halo.manual.reference"
local settings = require "halo.model.settings"
local core = require "halo.core"

local KEYWORDS = "and break do else elseif end false for function goto if in local nil not or repeat return then "
  .. "true until while"
---What is known of an expression.
---@class halo.repl.Known
---@field value? any
---@field type? string as an annotation has it
---@field item? halo.manual.Item if it is one of halo's functions
---@field skipped? integer 1 if a colon gives its first argument

---A bracket that is still open.
---@class halo.repl.Bracket
---@field mark string
---@field type? string of a table
---@field callee? halo.repl.Known
---@field position integer the argument that is being typed
---@field key? string the field that is being typed

---The tables that indexing a value looks in.
---@param value any
---@return table[]
local function tables_of(value)
  local tables = { type(value) == "table" and value or nil }
  if annotations.class_of(value) == "halo.Data" then pairs(value) end -- which fetches its columns
  repeat
    value = rawget(debug.getmetatable(value) or {}, "__index")
    tables[#tables + 1] = type(value) == "table" and value or nil
  until type(value) ~= "table" or #tables > 20
  return tables
end

---@param known halo.repl.Known
---@return string?
local function class_of(known)
  if rawequal(known.value, halo) then return "halo" end
  return annotations.class_of(known.value) or known.value == nil and known.type and known.type:match "^[%w_.]+%f[|?%z]"
    or nil
end

---@param known halo.repl.Known
---@param name string
---@return halo.repl.Known
local function index(known, name)
  local item, value = annotations.member(class_of(known), name), nil
  for _, t in ipairs(tables_of(known.value)) do
    if value == nil then value = rawget(t, name) end
  end
  for _, entry in ipairs(reference.entries) do
    if rawequal(entry.value, value) then item = entry.item end
  end
  return { value = value, type = item and item.type, item = item }
end

---@param call halo.repl.Known?
---@return halo.repl.Known
local function result_of(call)
  local result = call and call.item and call.item.returns and call.item.returns[1]
  return { type = result and result.type }
end

---@param call halo.repl.Known?
---@param position integer
---@return string?
local function argument_type(call, position)
  local param = call and call.item and call.item.params and call.item.params[position + (call.skipped or 0)]
  return param and param.type
end

---The fields that a table of some type may have, with their types.
---@param declared string?
---@return table<string, any>
local function fields_of(declared)
  local fields, inline = {}, (declared or ""):match "%b{}"
  for name, of in (inline or ""):gmatch "([%w_]+)%??: ([^,}]*)" do fields[name] = of end
  for class in (not inline and declared or ""):gsub("%b<>", ""):gmatch "halo%.[%w_.]+" do
    for _, item in ipairs(annotations.members(class)) do fields[item.name] = item.type end
  end
  return fields
end

---@param open halo.repl.Bracket? what holds a table that starts here
---@param before halo.repl.Known? what stands just before it
---@return string?
local function table_type(open, before)
  if before then return argument_type(before, 1) end
  if not open then return nil end
  if open.mark == "(" then return argument_type(open.callee, open.position) end
  if open.key then return fields_of(open.type)[open.key] or (open.type or ""):match "^table<string, (.*)>$" end
  return open.type and open.type:match "^(.*)%[%]$"
end

---What some text leaves unfinished.
---@class halo.repl.Context
---@field open halo.repl.Bracket[]
---@field last? halo.repl.Known the expression at the end, or before a final "." or ":"
---@field mark string the last token
---@field string? string the text of a string that is still open
---@field comment? boolean
---@field models (halo.Model|string)[] what may be the models that it mentions

---@param context halo.repl.Context
---@param token string
local function advance(context, token)
  local open, last, member = context.open[#context.open], context.last, context.mark:find "^[.:]$"
  context.last = nil
  if token:find "^[%a_]" and not (" " .. KEYWORDS .. " "):find(" " .. token .. " ", 1, true) then
    context.last = index(member and (last or {}) or { value = _G }, token)
    if context.mark == ":" and context.last.item and not context.last.item.method then context.last.skipped = 1 end
    if class_of(context.last) == "halo.Model" then table.insert(context.models, context.last.value or "") end
  elseif token == "." or token == ":" then
    context.last = last
  elseif token:find "^[\"']" then
    context.last = last and result_of(last)
    table.insert(context.models, token:sub(2, -2))
  elseif token:find "^[({[]" then
    table.insert(context.open, { mark = token, callee = last, position = 1, type = table_type(open, last) })
  elseif token:find "^[)}%]]" and open then
    context.last = result_of(open.mark ~= "[" and open.callee or nil)
    table.remove(context.open)
  elseif token == "," and open then
    open.position, open.key = open.position + 1, nil
  elseif token == "=" and open then
    open.key = context.mark
  end
  context.mark = token
end

---@param text string
---@return halo.repl.Context
local function scan(text)
  local context, at = { open = {}, mark = "", models = {} }, text:find "%S"
  text = text:gsub("\\.", "__") -- no escape ends a string
  while at do
    local quote = text:match("^[\"']", at)
    local token = quote and text:match("^" .. quote .. ".-" .. quote, at) or text:match("^%-%-[^\n]*", at)
      or text:match("^%d[%w.]*", at) or text:match("^[%w_]+", at) or text:match("^%.%.+", at) or text:sub(at, at)
    if token == quote then
      context.string = text:sub(at + 1)
      break
    end
    context.comment = token:find "^%-%-" and at + #token > #text
    if not token:find "^%-%-" then advance(context, token) end
    at = text:find("%S", at + #token)
  end
  return context
end

---The parameters of the last model that the text mentions, or else of the models in global variables.
---@param mentioned (halo.Model|string)[]
---@return halo.Parameter[]
local function parameters_of(mentioned)
  ---@param model halo.Model|string
  ---@return halo.Parameter[]
  local function read(model)
    if type(model) ~= "string" then return model.parameters end
    local made <close> = halo.model(assert(model:match "^[%w_@+*%s]+$")) -- never a file
    return made.parameters
  end
  for k = #mentioned, 1, -1 do
    local ok, parameters = pcall(read, mentioned[k])
    if ok then return parameters end
  end
  local all = {}
  for _, value in next, _G do
    local ok, parameters = pcall(read, annotations.class_of(value) == "halo.Model" and value or "")
    if ok then table.move(parameters, 1, #parameters, #all + 1, all) end
  end
  return all
end

---@param names table<string, any> gains the settings of the model in hand
---@param context halo.repl.Context
---@param word string
local function add_settings(names, context, word)
  for _, p in ipairs(parameters_of(context.models)) do
    names[p.name] = true
    if settings.disperses(p) and word:sub(1, #p.name) == p.name then
      for _, suffix in ipairs(core.model_words.suffixes) do names[p.name .. suffix] = true end
    end
  end
end

---@param names table<string, any> gains the members of an expression
---@param known halo.repl.Known
---@param mark string "." or ":"
local function add_members(names, known, mark)
  for _, t in ipairs(tables_of(known.value)) do
    for key, value in next, t do
      if mark == "." or type(value) == "function" then names[key] = true end
    end
  end
  for name in pairs(mark == ":" and annotations.methods_of(class_of(known)) or {}) do names[name] = true end
  for _, item in ipairs(annotations.members(class_of(known))) do
    local absent = item.optional and type(known.value) == "table" -- or else it is among the keys
    if (item.params ~= nil) == (mark == ":") and not absent then names[item.name] = true end
  end
end

---@param names table<any, any>
---@param word string
---@return string[]
local function starting(names, word)
  local choices = {}
  for name in pairs(names) do
    if type(name) == "string" and name:find "^[%a_][%w_]*$" and name:sub(1, #word) == word
      and (word ~= "" or not name:find "^_") then
      choices[#choices + 1] = name
    end
  end
  table.sort(choices)
  return choices
end

---@param context halo.repl.Context
---@return boolean # the open string may be a model's expression
local function expects_model(context)
  local open = context.open[#context.open]
  local declared = table_type(open, context.last)
  local callee = context.last or open and open.mark == "(" and open.callee
  if callee then return rawequal(callee.value, halo.model) or rawequal(callee.value, halo.help) end
  return not declared or declared:find "Model" ~= nil
end

---@param text string
---@return string word the part of a name that ends the text
---@return string[]? choices the names that start so; nil where a file's name belongs
return function(text)
  local word = text:match "[%w_]*$"
  local context = scan(text:sub(1, #text - #word))
  local names = {} ---@type table<string, any>
  local open = context.open[#context.open]
  if context.comment then return word, {} end
  if context.string then
    for _, name in ipairs(expects_model(context) and not context.string:find "[./]" and halo.models() or {}) do
      names[name] = true
    end
    local choices = starting(names, word)
    return word, choices[1] and choices
  end
  if context.mark == "." or context.mark == ":" then
    add_members(names, context.last or {}, context.mark)
    return word, starting(names, word)
  end
  if open and open.mark == "{" and context.mark:find "^[{,]$" then
    names = fields_of(open.type)
    if not next(names) then add_settings(names, context, word) end
    local choices = starting(names, word)
    if choices[1] then return word, choices end
  end
  for keyword in KEYWORDS:gmatch "%S+" do names[keyword] = true end
  add_members(names, { value = _G }, ".")
  return word, starting(names, word)
end
