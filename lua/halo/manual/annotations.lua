-- The LuaLS annotations of halo's own files, as data. The module is what they declare.
local core = require "halo.core"

---A function, a field, an argument or a result.
---@class halo.manual.Item
---@field name string
---@field doc string
---@field type? string unless it is a function
---@field optional? boolean
---@field method? boolean it is called with a colon
---@field owner? string the class that declares it
---@field brief? boolean it is a function that was declared as a field, with an alias for its type
---@field params? halo.manual.Item[] if it is a function
---@field returns? halo.manual.Item[]

---A class, or an alias.
---@class halo.manual.Type
---@field name string
---@field doc string
---@field alias? string the type that it stands for
---@field parents string[]
---@field members halo.manual.Item[]
---@field call? halo.manual.Item what calling it does

local annotations = {}

---@type table<string, halo.manual.Type>
annotations.types = {}

---By "path:line".
---@type table<string, halo.manual.Item>
local functions = {}

---Splits text after the type that starts it. Within a type, a space is in brackets or beside a mark.
---@param text string
---@return string type
---@return string rest
local function split_type(text)
  local depth = 0
  for at = 1, #text do
    local c = text:sub(at, at)
    if c:find "[({<[]" then
      depth = depth + 1
    elseif c:find "[])}>]" then
      depth = depth - 1
    elseif c == " " and depth == 0 and not text:sub(at - 1, at + 1):find "[:|,]" then
      return text:sub(1, at - 1), text:match("^[%s#]*(.*)", at)
    end
  end
  return text, ""
end

---@param text string NAME TYPE DOC
---@return halo.manual.Item
local function read_item(text)
  local name, optional, rest = text:match "^([^%s?]*)(%??)%s*(.*)"
  local declared, doc = split_type(rest)
  return { name = name, optional = optional ~= "", type = declared, doc = doc }
end

---@param text string fun(NAME: TYPE, ...): TYPE
---@return halo.manual.Item
local function read_function_type(text)
  local inside, result = text:match "^fun(%b()):?%s*(.*)"
  local call, rest = { name = "", doc = "", params = {}, returns = {} }, inside:sub(2, -2)
  for name, declared in (rest .. ", "):gmatch "([%w_.?]+): (.-), " do
    call.params[#call.params + 1] = read_item(name .. " " .. declared)
  end
  call.returns[1] = result ~= "" and { name = "", type = result, doc = "" } or nil
  return call
end

---@param name string
---@return halo.manual.Type
local function type_named(name)
  annotations.types[name] = annotations.types[name] or { name = name, doc = "", parents = {}, members = {} }
  return annotations.types[name]
end

---Reads one run of `---` lines, and records the types in it.
---@param comments string[]
---@return halo.manual.Item # what it says of a function
---@return halo.manual.Type? # the class that it declares
local function read_block(comments)
  local item, class, prose = { name = "", doc = "", params = {}, returns = {} }, nil, {}
  ---@return string
  local function take_prose()
    local text = table.concat(prose, "\n")
    prose = {}
    return text
  end
  for _, line in ipairs(comments) do
    local tag, rest = line:match "^@(%a+)%s*(.*)"
    if not tag then
      prose[#prose + 1] = line
    elseif tag == "class" or tag == "alias" then
      local name, more = rest:gsub("^%b()%s*", ""):match "^([%w_.]+):?%s*(.*)"
      class = type_named(name)
      class.doc = class.doc .. take_prose()
      if tag == "alias" then class.alias = split_type(more) end
      for parent in (tag == "class" and more or ""):gmatch "[%w_.]+" do table.insert(class.parents, parent) end
    elseif tag == "field" and class and not rest:find "^private " and not rest:find "^package " then
      local field = read_item(rest)
      field.doc = table.concat({ take_prose(), field.doc }, " "):match "^%s*(.-)%s*$"
      table.insert(class.members, field)
    elseif tag == "overload" and class then
      class.call = read_function_type(rest)
    elseif tag == "param" then
      table.insert(item.params, read_item(rest))
    elseif tag == "return" then
      local declared, doc = split_type(rest)
      table.insert(item.returns, { name = "", type = declared, doc = doc })
    end
  end
  item.doc = take_prose()
  return item, class
end

---@param path string
local function read_file(path)
  local comments, number, class_of = {}, 0, { halo = type_named "halo" }
  for line in (assert(core.embedded(path)) .. "\n"):gmatch "(.-)\n" do
    number = number + 1
    local comment = line:match "^%s*%-%-%-(.*)"
    local owner, mark, name = line:match "^function ([%w_]+)([.:])([%w_]+)%("
    if comment then
      comments[#comments + 1] = comment
    elseif comments[1] or owner then
      local item, class = read_block(comments)
      local variable = line:match "^local ([%w_]+) =" or line:match "^([%w_]+) ="
      if class and variable then class_of[variable] = class end
      if class_of[owner] then
        item.name, item.method = name, mark == ":"
        table.insert(class_of[owner].members, item)
      end
      functions[path .. ":" .. number], comments = item, {}
    end
  end
end

for _, path in ipairs(core.embedded_paths()) do
  if path:find "^lua/" then read_file(path) end
end

for _, class in pairs(annotations.types) do
  for _, item in ipairs(class.members) do
    local alias = annotations.types[item.type] and annotations.types[item.type].alias
    item.owner = class.name
    if alias and alias:find "^fun%(" then
      local call = read_function_type(alias)
      item.type, item.params, item.returns, item.brief = nil, call.params, call.returns, true
    end
  end
end

---What is written above one of halo's Lua functions.
---@param fn function
---@return halo.manual.Item?
function annotations.of_function(fn)
  local about = debug.getinfo(fn, "S")
  return functions[(about.source:match "^=halo:(.*)" or "") .. ":" .. about.linedefined]
end

---The members of a class, and then those that it inherits.
---@param name string?
---@return halo.manual.Item[]
function annotations.members(name)
  local class, members, seen = annotations.types[name], {}, {}
  if not class then return members end
  local lists = { class.members }
  for k, parent in ipairs(class.parents) do lists[k + 1] = annotations.members(parent) end
  for _, list in ipairs(lists) do
    for _, item in ipairs(list) do
      if not seen[item.name] then members[#members + 1], seen[item.name] = item, true end
    end
  end
  return members
end

---@param class string?
---@param name string
---@return halo.manual.Item?
function annotations.member(class, name)
  for _, item in ipairs(annotations.members(class)) do
    if item.name == name then return item end
  end
end

---The class of one of halo's objects.
---@param value any
---@return string?
function annotations.class_of(value)
  local name = rawget(debug.getmetatable(value) or {}, "__name")
  return annotations.types[name] and name or nil
end

---The methods of a class that C implements. Its `__index` holds them: see src/bind/base/class.c.
---@param class string?
---@return table<string, function>
function annotations.methods_of(class)
  local index = rawget(class and debug.getregistry()[class] or {}, "__index")
  return type(index) == "function" and select(2, debug.getupvalue(index, 2)) or {}
end

return annotations
