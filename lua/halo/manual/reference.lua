-- The pages of functions and types.
local annotations = require "halo.manual.annotations"
local check = require "halo.util.check"
local core = require "halo.core"
local halo = require "halo"
local page = require "halo.manual.page"

local reference = {}

---The array functions are too many to list wherever they are inherited, so they have a page of their own.
reference.ARRAYS = "halo.Arrays"

---A name in the table `halo`, or below it.
---@class halo.manual.Entry
---@field path string as "halo.grid.log"
---@field value any
---@field item halo.manual.Item

---@param class string?
---@param name string
---@param value any
---@return halo.manual.Item
local function item_of(class, name, value)
  local item = annotations.member(class, name) or type(value) == "function" and annotations.of_function(value)
  if item then return item end
  for _, declared in ipairs(annotations.members "halo.core") do
    if rawequal(core[declared.name], value) then return declared end
  end
  for _, declared in pairs(annotations.types) do -- a table of functions has the class that declares them
    local first = declared.members[1]
    local fn = first and type(value) == "table" and rawget(value, first.name)
    if type(fn) == "function" and annotations.of_function(fn) == first then
      local call = declared.call or {}
      return { name = name, doc = declared.doc, params = call.params, returns = call.returns }
    end
  end
  return { name = name, doc = "", params = type(value) == "function" and { { name = "...", doc = "" } } or nil }
end

---Everything that `halo` holds, in order.
---@type halo.manual.Entry[]
reference.entries = {}

---@param t table
---@param path string
local function collect(t, path)
  local values = {}
  for name, value in pairs(t) do values[name] = value end
  for _, item in ipairs(annotations.members(path)) do values[item.name] = t[item.name] end
  for _, name in ipairs(check.sorted_keys(values)) do
    local value = values[name]
    local item = item_of(path, name, value)
    table.insert(reference.entries, { path = path .. "." .. name, value = value, item = item })
    if type(value) == "table" and path == "halo" and not item.type then collect(value, path .. "." .. name) end
  end
end
collect(halo, "halo")

---@param name string
---@param item halo.manual.Item
---@return string # as `halo.load(path [, options])`
local function signature(name, item)
  if not item.params then return name end
  local text, closing = "", ""
  for k, param in ipairs(item.params) do
    if param.optional then text, closing = text .. (k > 1 and " [" or "["), closing .. "]" end
    text = text .. (k > 1 and ", " or "") .. param.name
  end
  return ("%s(%s%s)"):format(name, text, closing)
end

---The first sentence about an item, or else about its type.
---@param item halo.manual.Item
---@return string
local function summary(item)
  local doc = item.doc == "" and annotations.types[item.type] and annotations.types[item.type].doc or item.doc
  return doc:match "^(.-%.)%s+[%u`]" or doc:match "^(.-)\n\n" or doc
end

---@param items halo.manual.Item[]
---@return string[][]
local function rows_of(items)
  local rows = {}
  for _, item in ipairs(items) do
    if item.type then rows[#rows + 1] = { item.name .. (item.optional and "?" or ""), item.type, item.doc } end
  end
  return rows
end

---The names of halo's types within the types of some items.
---@param items halo.manual.Item[]
---@return string[]
local function types_in(items)
  local names, seen = {}, {}
  for _, item in ipairs(items) do
    for name in (item.type or ""):gmatch "halo%.[%w_.]+" do
      if annotations.types[name] and not seen[name] then names[#names + 1], seen[name] = name, true end
    end
  end
  return names
end

---@param class string
---@return boolean # it is a table that the user writes, not an object that halo gives
function reference.is_written(class)
  for _, item in ipairs(annotations.members(class)) do
    if item.params or item.name == "kind" then return false end
  end
  return not annotations.types[class].alias
end

local FIELDS = { "Name", "Type", "Meaning" }

---@param name string
---@param item halo.manual.Item
---@param whole? boolean also spells out the tables of options that it takes
---@return halo.manual.Page
function reference.item(name, item, whole)
  local blocks, results = { title = signature(name, item) .. (item.type and ": " .. item.type or "") }, {}
  page.add(blocks, { text = item.doc })
  page.add(blocks, { label = "Arguments", header = FIELDS, rows = rows_of(item.params or {}) })
  for _, class in ipairs(whole and types_in(item.params or {}) or {}) do
    local alias = annotations.types[class].alias
    if alias then
      page.add(blocks, { label = class, rows = { { alias, annotations.types[class].doc } } })
    elseif reference.is_written(class) then
      page.add(blocks, { label = class, rows = rows_of(annotations.members(class)) })
    end
  end
  for k, result in ipairs(item.returns or {}) do
    results[k] = ("`%s`"):format(result.type) .. (result.doc ~= "" and " (" .. result.doc .. ")" or "")
  end
  page.add(blocks, { text = results[1] and "Returns " .. table.concat(results, ", and ") .. "." })
  return blocks
end

---@param class string
---@param item halo.manual.Item
---@return string # as "Model:eval"
function reference.member_name(class, item)
  if item.owner == reference.ARRAYS then return "halo." .. item.name end
  return class:match "[^.]*$" .. (item.method and ":" or ".") .. item.name
end

---@param name string
---@return halo.manual.Page
function reference.type(name)
  local blocks, methods, arrays, declared = { title = name }, {}, {}, annotations.types[name]
  page.add(blocks, { code = declared.alias })
  page.add(blocks, { text = declared.doc })
  page.add(blocks, { label = "Fields", header = FIELDS, rows = rows_of(annotations.members(name)) })
  for _, item in ipairs(annotations.members(name)) do
    if item.owner == reference.ARRAYS and name ~= reference.ARRAYS then
      arrays[#arrays + 1] = item.name
    elseif item.params and not item.name:find "^__" then
      methods[#methods + 1] = { signature((item.method and ":" or "") .. item.name, item), summary(item) }
    end
  end
  page.add(blocks, { label = "Functions", header = { "Call", "Meaning" }, rows = methods })
  page.add(blocks, { label = "From " .. reference.ARRAYS, text = table.concat(arrays, ", ") })
  return blocks
end

---A line for each entry below a path, but for the array functions.
---@param path string
---@return halo.manual.Block
function reference.index(path)
  local rows = {}
  for _, entry in ipairs(reference.entries) do
    if entry.path:sub(1, #path + 1) == path .. "." and entry.item.owner ~= reference.ARRAYS then
      rows[#rows + 1] = { signature(entry.path, entry.item), summary(entry.item) }
    end
  end
  return { header = { "Name", "Meaning" }, rows = rows }
end

---The types that a user can meet: those that the entries lead to.
---@return string[]
function reference.public_types()
  local found = { [reference.ARRAYS] = true }
  ---@param items halo.manual.Item[]?
  local function visit(items)
    for _, item in ipairs(items or {}) do
      visit(item.params)
      visit(item.returns)
    end
    for _, name in ipairs(types_in(items or {})) do
      if not found[name] then
        found[name] = true
        visit { { name = name, doc = "", type = annotations.types[name].alias } }
        visit(annotations.members(name))
      end
    end
  end
  for _, entry in ipairs(reference.entries) do visit { entry.item } end
  return check.sorted_keys(found)
end

return reference
