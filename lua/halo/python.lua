-- What the package halosas (src/python) needs of Lua that halo.h does not give: fields, methods, operators and pages.
local check = require "halo.util.check"
local core = require "halo.core"

local python = {}

---halo.h would copy a buffer out. In a box, it stays where it is.
local BOX = { __name = "halo.Buffer" }

---@param value any
---@return any
local function unboxed(value)
  if getmetatable(value) == BOX then return value[1] end
  for key, item in pairs(type(value) == "table" and not getmetatable(value) and value or {}) do
    value[key] = unboxed(item)
  end
  return value
end

---@param ... any
---@return integer count
---@return any ...
local function counted(...) return select("#", ...), ... end

---@param fn function
---@param ... any
---@return integer count
---@return any ...
function python.call(fn, ...) return counted(fn(...)) end

---The same, for a call that was given a device or a box: the buffers that it gives are boxed too.
---@param fn function
---@param ... any
---@return integer count
---@return any ...
function python.call_boxed(fn, ...)
  local results = table.pack(unboxed(fn)(table.unpack(unboxed { ... }, 1, select("#", ...))))
  for k = 1, results.n do
    if check.class_of(results[k]) == BOX.__name then results[k] = setmetatable({ results[k] }, BOX) end
  end
  return results.n, table.unpack(results, 1, results.n)
end

---@param model halo.Model
---@param grid halo.Grid|halo.Data
---@param pars halo.Pars
---@return halo.Buffer
function python.eval(model, grid, pars) return model:eval(grid, pars) end

---@param box table
---@return halo.Buffer
function python.contents(box) return box[1] end

---@param objects any[]
---@return string[]
function python.classes(objects)
  local names = {}
  for k, object in ipairs(objects) do names[k] = check.class_of(object) or type(object) end
  return names
end

---@param object any
---@param key string|integer
---@return any
---@return boolean # whether it is a method
function python.get(object, key)
  local value = object[key]
  return value, type(value) == "function" and check.class_of(object) ~= nil and (type(object) ~= "table"
    or not rawget(object, key))
end

---The names that an object has, or that its class lets it have.
---@param object any
---@return string[]
function python.names(object)
  local names = {}
  for _, item in ipairs(require "halo.manual.annotations".members(check.class_of(object))) do
    names[#names + 1] = item.name
  end
  for name in pairs(type(object) == "table" and object or {}) do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  return names
end

---What halo.data or halo.grid would make it from.
---@param points halo.Data|halo.Grid
---@return table
function python.fields(points)
  local fields, own = {}, check.class_of(points) == "halo.Data" and " I dI title meta shadow q_mean shape pixel dxi"
    or ""
  for name in (table.concat(core.grid_fields, " ") .. own):gmatch "%S+" do fields[name] = points[name] end
  return fields
end

---@param source string an expression, or statements
---@return function
function python.compile(source)
  local chunk, why = load("return " .. source, "=lua", "t")
  if not chunk then chunk, why = load(source, "=lua", "t") end
  return chunk or error(why, 0)
end

local forgotten = {} ---@type integer[]
local FORGETS = { __gc = function(held) forgotten[#forgotten + 1] = held.number end }

---@param callback function takes the number of a Python function first
---@param number integer
---@return function
---@return integer[] # the numbers of those that Lua has let go since
function python.wrap(callback, number)
  local held, gone = setmetatable({ number = number }, FORGETS), forgotten
  forgotten = {}
  return function(...) return callback(held.number, ...) end, gone
end

---@param execute fun(path: string, text: string): table<string, any>
---@param folder? string
function python.run_plugins(execute, folder)
  local sasmodels = require "halo.model.sasmodels"
  sasmodels.execute, sasmodels.folder = execute, folder
end

---@param topic any
---@return string
function python.help(topic) return require "halo.help" (topic) end

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

---What an object prints as, with its tables as those of HTML.
---@param object any
---@return string
function python.html(object)
  local report, tables = require "halo.util.report", {}
  local plain = report.table
  rawset(report, "table", function(rows, align)
    local lines = {}
    for i, row in ipairs(rows) do
      local cells, tag = {}, i == 1 and "th" or "td"
      for k, cell in ipairs(row) do
        cells[k] = ('<%s style="text-align: %s">%s</%s>'):format(tag, align:sub(k, k) == "r" and "right" or "left",
          cell:gsub("[&<>]", ENTITIES), tag)
      end
      lines[i] = "<tr>" .. table.concat(cells) .. "</tr>"
    end
    tables[#tables + 1] = "<table>" .. table.concat(lines) .. "</table>"
    return "\0"
  end)
  local _ <close> = setmetatable({}, { __close = function() report.table = plain end })
  local text = tostring(object):gsub("[&<>]", ENTITIES):gsub("%s*%z%s*", "\0")
  text = text:gsub("%Z+", '<pre style="white-space: pre-wrap">%0</pre>')
  return (text:gsub("%z", function() return table.remove(tables, 1) end))
end

return python
