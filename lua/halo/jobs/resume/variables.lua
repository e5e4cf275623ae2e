-- The values that a job depends on: those that it is given, and every variable that a function among them reads.
--
-- Each gets a label and a checksum. A label is the path to it, as in "the function/helper/x", so that a change can be
-- named. Tables are walked in the order of their keys, and what is met again counts by where it was first met.
--
-- Work may leave its mark on a variable, as in `pars.radius = r`, and resumed work does not. So that a later job is
-- the same either way, such a change is remembered, and that job sees the value from before.
local check = require "halo.util.check"
local code_of = require "halo.jobs.resume.code"
local core = require "halo.core"
local objects = require "halo.jobs.resume.objects"
local pack = require "halo.jobs.pack"

local variables = {}

---By holder, which is a table, an object or the id of an upvalue; and then by key. `read` keeps an upvalue alive.
---@type table<any, table<any, {before: any, after: any, read: function}>>
local marks = setmetatable({}, { __mode = "k" })

---@class halo.resume.Survey
---@field sums table<string, integer> by label
---@field names table<any, string> of what is built in
---@field labels table<any, string> of the functions that were met
---@field queue function[] those, in order
---@field known table<any, integer> the checksums of the tables and objects that variables hold
---@field seen {holder: any, contents: table, read: fun(): table}[]
local Survey = {}
Survey.__index = Survey

---@param a any
---@param b any
---@return boolean
local function same(a, b) return rawequal(a, b) or type(a) == "number" and a ~= a and b ~= b end

---What a holder has, less the marks of earlier work.
---@param holder any
---@param read fun(): table
---@param only? any the one key that is read
---@return table
function Survey:look(holder, read, only)
  local contents = read()
  for key, mark in pairs(marks[holder] or {}) do
    if (only == nil or key == only) and same(contents[key], mark.after) then contents[key] = mark.before end
  end
  self.seen[#self.seen + 1] = { holder = holder, contents = contents, read = read }
  return contents
end

---Remembers what the work has changed.
function Survey:__close()
  for _, entry in ipairs(self.seen) do
    local holder, before, after = entry.holder, entry.contents, entry.read()
    for _, keys in ipairs { before, after } do
      for key in pairs(keys) do
        if not same(before[key], after[key]) then
          marks[holder] = marks[holder] or {}
          marks[holder][key] = { before = before[key], after = after[key], read = entry.read }
        end
      end
    end
  end
end

---@param contents table
---@return any[]
local function ordered_keys(contents)
  local keys, others, spelt = {}, {}, {}
  for k in ipairs(contents) do keys[k] = k end
  for key in pairs(contents) do
    if not keys[key] then others[#others + 1], spelt[key] = key, pack.key(key, "a key") end
  end
  table.sort(others, function(a, b) return spelt[a] < spelt[b] end)
  return table.move(others, 1, #others, #keys + 1, keys)
end

---@param root any
---@param label string
---@return integer
function Survey:sum(root, label)
  local sum, pending, positions, functions = 0, {}, {}, 0
  ---@param value any
  local function add(value)
    local kind, token = type(value), value
    if kind == "function" and not objects.is_built_in(value) then
      if not self.labels[value] then
        functions = functions + 1
        self.labels[value] = rawequal(value, root) and label or ("%s/%d"):format(label, functions)
        self.queue[#self.queue + 1] = value
      end
      token = { self.labels[value] }
    elseif kind == "table" or kind == "userdata" or kind == "function" or kind == "thread" then
      if not positions[value] then pending[#pending + 1], positions[value] = value, #pending + 1 end
      token = { positions[value] }
    end
    sum = core.crc32(core.pack(token), sum)
  end
  add(root)
  for _, holder in ipairs(pending) do
    local name, class = self.names[holder], check.class_of(holder)
    local contents = self:look(holder, function() return objects.contents(holder, name) end)
    add(name or class or type(holder))
    add(type(holder) == "table" and not class and debug.getmetatable(holder) or nil)
    for _, key in ipairs(ordered_keys(contents)) do
      add(key)
      add(contents[key])
    end
  end
  return sum
end

---@param label string
---@param value any
function Survey:add(label, value)
  local is_holder = type(value) == "table" or type(value) == "userdata"
  local sum = is_holder and self.known[value] or self:sum(value, label)
  if is_holder then self.known[value] = sum end
  self.sums[label] = core.crc32(core.pack(sum), self.sums[label])
end

---@param fn function
function Survey:add_reads(fn)
  local label, code = self.labels[fn], code_of(fn)
  self.sums[label] = core.crc32(core.pack(code.sum), self.sums[label])
  for k = 1, debug.getinfo(fn, "u").nups do
    local name, fields = debug.getupvalue(fn, k), code.reads[k]
    local function read() return { (select(2, debug.getupvalue(fn, k))) } end
    local value = fields and self:look(debug.upvalueid(fn, k), read)[1]
    if type(fields) == "table" and check.is_table(value) and not self.names[value] then
      for _, field in ipairs(check.sorted_keys(fields)) do
        self:add(("%s/%s"):format(label, name == "_ENV" and field or name .. "." .. field), self:field(value, field))
      end
    elseif fields then
      self:add(label .. "/" .. name, value)
    end
  end
end

---The value of a global or another field; or, where a metamethod would give that, the metamethod.
---@param holder table
---@param key string
---@return any
function Survey:field(holder, key)
  local value = self:look(holder, function() return { [key] = rawget(holder, key) } end, key)[key]
  local index = value == nil and (debug.getmetatable(holder) or {}).__index
  if type(index) == "table" and index ~= holder then return self:field(index, key) end
  if index then return { index, holder } end
  return value
end

---The caller closes the result once the work is over.
---@param given table<string, any> by label
---@return halo.resume.Survey
function variables.survey(given)
  local survey = { sums = {}, names = objects.names(), labels = {}, queue = {}, known = {}, seen = {} }
  setmetatable(survey, Survey)
  for _, label in ipairs(check.sorted_keys(given)) do survey:add(label, given[label]) end
  for _, fn in ipairs(survey.queue) do survey:add_reads(fn) end
  return survey
end

---What differs between two surveys, in words.
---@param stored table<string, integer>
---@param sums table<string, integer>
---@param ignore string[] names of variables that do not count
---@return string?
function variables.change(stored, sums, ignore)
  local ignored = {}
  for _, name in pairs(ignore) do ignored[name] = true end
  for _, keys in ipairs { sums, stored } do
    for _, label in ipairs(check.sorted_keys(keys)) do
      local counts, variable = stored[label] ~= sums[label], nil
      for name in label:gmatch "/([%a_(][^/]*)" do
        variable, counts = name, counts and not ignored[name] and not ignored[name:match "^[^.]*"]
      end
      if counts and variable then
        return ("the variable %s has changed (if no result depends on it, list it in `ignore`)"):format(variable)
      end
      if counts then return label:match "^[^/]*" .. " has changed" end
    end
  end
end

return variables
