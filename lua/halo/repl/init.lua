-- What the lines of the REPL mean. src/cli/repl.c reads them, and calls the functions here.
local halo = require "halo"
local layout = require "halo.util.layout"
local report = require "halo.util.report"
local show = require "halo.repl.show"

local repl = {}

if rawget(_G, "help") == nil then rawset(_G, "help", halo.help) end

-- Lines are numbered through the whole session, so that an error in an earlier function can quote its line.
local lines, first = {}, 1 -- the entry that is being typed starts at lines[first]
local chunk, problem -- the last whole entry, or why it does not compile

---@param text string
---@return function?
---@return string?
local function compile(text)
  local word = text:match "^%s*(%a+)[%s()]*$"
  if (word == "exit" or word == "quit") and rawget(_G, word) == nil then return nil, "Ctrl-D or os.exit() leaves" end
  local above = ("\n"):rep(first - 1)
  -- A local would vanish with its entry, and examples are full of them.
  local global = text:match "^%s*local%s+(function%s.*)" or text:match "^%s*local%s+([%w_,%s]+=.*)"
  -- With a variable to close, a call is no tail call, and its line stays on the stack for an error to name.
  local expression, why = load(above .. "local _close <close> = nil; return " .. text, "=stdin", "t")
  if expression then return expression end
  local statement, why_not = load(above .. (global or text), "=stdin", "t")
  if statement then return statement end
  return nil, why and why:find "<eof>$" and why or why_not
end

---Adds a line to the entry, or with nil ends it.
---@param line string?
---@return string? entry its text, once it is whole
function repl.add(line)
  if line then
    for segment in (line:gsub("\n$", "") .. "\n"):gmatch "(.-)\n" do lines[#lines + 1] = segment end
  end
  local text = table.concat(lines, "\n", first)
  chunk, problem = compile(text)
  local open_string = problem and problem:find "unfinished string" and not text:find "\\z?$"
  if line and problem and problem:find "<eof>$" and not open_string then return nil end
  first = #lines + 1
  return text:find "%S" and text or ""
end

---Forgets an entry that is not yet whole.
function repl.drop() first = #lines + 1 end

---The message handler: the message, and then the user's own lines that led to it.
---@param value any
---@return string
local function explain(value)
  local locations, seen = {}, {}
  for level = 2, 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    local location = frame.short_src .. ":" .. frame.currentline
    if frame.currentline > 0 and not frame.source:find "^=halo:" and not seen[location] then
      local quoted = frame.source == "=stdin" and lines[frame.currentline]
      locations[#locations + 1], seen[location] = { location, quoted and ": " .. quoted:match "^%s*(.*)" or "" }, true
    end
  end
  local message, inside = show(value):gsub("^halo:lua/[^:]*:%d+: ", "")
  if inside > 0 and locations[1] then message = locations[1][1] .. ": " .. message end
  if #locations == 1 and locations[1][1] == "stdin:" .. #lines then return message end -- that line was just typed
  for k = 1, math.min(#locations, 10) do message = message .. "\n  at " .. table.concat(locations[k]) end
  return message
end

---@param ... any
local function print_values(...)
  local values = table.pack(...)
  if values.n == 0 then return end
  if rawequal(values[1], halo.help) then return halo.help() end
  if values[1] ~= nil then rawset(_G, "_", values[1]) end
  for k = 1, values.n do values[k] = show(values[k]) end
  print(table.unpack(values, 1, values.n))
end

---Runs the entry that `add` last gave, and prints its values.
function repl.run()
  if not chunk then error(problem, 0) end
  local ran, message = xpcall(function() print_values(chunk()) end, explain)
  if not ran then error(message, 0) end
end

---Names down columns, as ls has them.
---@param names string[]
---@param columns integer
---@return string
local function down_columns(names, columns)
  local widest, rows = 0, {}
  for _, name in ipairs(names) do widest = math.max(widest, layout.width(name)) end
  local across = math.max(columns // (widest + 2), 1)
  local down = (#names + across - 1) // across
  for k, name in ipairs(names) do
    local row = (k - 1) % down + 1
    rows[row] = rows[row] or {}
    table.insert(rows[row], name)
  end
  return report.table(rows, "")
end

---What Tab does.
---@param line string up to the cursor
---@param columns integer
---@return string? insert nil to complete the name of a file
---@return string? list the choices, if there is nothing to insert
function repl.complete(line, columns)
  if not line:find "%S" then return "  " end
  local word, choices = require "halo.repl.completion" (table.concat(lines, "\n", first) .. "\n" .. line)
  if not choices then return nil end
  local shared = choices[1] or word
  for _, choice in ipairs(choices) do
    while choice:sub(1, #shared) ~= shared do shared = shared:sub(1, -2) end
  end
  if #shared > #word or #choices < 2 then return shared:sub(#word + 1) end
  return "", down_columns(choices, columns)
end

return repl
