-- What the sections of the benchmark share.
local common = { folder = arg[0]:match "^(.*)/" or "." }

---@param word string
---@return string
function common.quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

common.halo, common.python = common.quote(arg[-1]), common.quote(os.getenv "PEER_PYTHON" or "python3")

---The output of a shell command, which must succeed.
---@param command string
---@return string
function common.run(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read "a"
  assert(pipe:close(), "this failed: " .. command)
  return output
end

---@param ... string
function common.row(...) print("| " .. table.concat({ ... }, " | ") .. " |") end

---@param ... string
function common.header(...)
  common.row(...)
  print("|---" .. ("|--:"):rep(select("#", ...) - 1) .. "|")
end

---Three digits, with no exponent.
---@param value number
---@return string
function common.digits(value)
  return ("%%.%df"):format(math.max(2 - math.floor(math.log(value, 10)), 0)):format(value)
end

---The median seconds of body(k), over half a second or at least `least` calls, after one to warm up.
---@param body fun(k: integer)
---@param least? integer
---@return number
function common.median(body, least)
  local times, spent = {}, 0
  body(0)
  while #times < (least or 3) or (spent < 0.5 and #times < 500) do
    local start = halo.clock()
    body(#times + 1)
    times[#times + 1] = halo.clock() - start
    spent = spent + times[#times]
  end
  table.sort(times)
  return times[#times // 2 + 1]
end

---@class bench.Workload
---@field id string
---@field model string
---@field grid halo.Grid
---@field pars table<string, number>

---@return bench.Workload[]
function common.workloads()
  local list = {}
  for line in io.lines(common.folder .. "/workloads.txt") do
    local id, model, kind, numbers, settings = line:match "^([%w-]+)%s+(%S+)%s+(%a+):(%S+)%s+(.*)"
    if id then
      local args, pars = {}, { background = 0 }
      for word in numbers:gmatch "[^:]+" do args[#args + 1] = tonumber(word) end
      for name, value in settings:gmatch "([%w_]+)=(%S+)" do pars[name] = tonumber(value) end
      list[#list + 1] = { id = id, model = model, grid = halo.grid[kind](table.unpack(args)), pars = pars }
    end
  end
  return list
end

---The median seconds of a call whose result the default device has to finish.
---@param call fun(): any
---@return number
function common.waited(call)
  local device = halo.device()
  return common.median(function()
    local _ = call()
    device:finish()
  end, 5)
end

---Settings that disperse a model's first size, if it has one.
---@param name string
---@return string
function common.one_size(name)
  for _, parameter in ipairs(halo.model(name).parameters) do
    if parameter.kind == "volume" and not parameter.whole then
      return (("P=%.17g P_pd=0.1 P_pd_n=35"):format(parameter.default):gsub("P", parameter.name))
    end
  end
  return "scale=1"
end

---Runs times.lua or peer_times.py on one workload.
---@param command string up to the file of workloads
---@param variant string the precision or back end
---@param id string
---@param workloads? string their file, if it is not workloads.txt
---@return number? seconds nil if that back end cannot build the model
---@return number? sum of I
function common.time(command, variant, id, workloads)
  workloads = common.quote(workloads or common.folder .. "/workloads.txt")
  local output = common.run(("%s %s %s %s 2>/dev/null"):format(command, workloads, variant, id))
  local seconds, sum = output:match "(%S+) (%S+)\n$"
  return tonumber(seconds), tonumber(sum)
end

common.halo_times = common.halo .. " " .. common.quote(common.folder .. "/times.lua")

return common
