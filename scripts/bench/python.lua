-- halo through Python, through sasmodels' own interface, and on sasmodels' model files as plug-ins.
local common = require "common"
local fastest_peer = require "peer"

local peer_times = ("HALO_BUILD=%s PYTHONPATH=%s:$PYTHONPATH %s %s"):format(common.quote(arg[-1]:match "^(.*)/"),
  common.quote(common.folder .. "/../../src/python"), common.python, common.quote(common.folder .. "/peer_times.py"))

---Runs all of a file of workloads in one process.
---@param command string
---@param variants string with commas between
---@param path string
---@return table<string, number> ... seconds by id, for each variant
local function times(command, variants, path)
  local seconds, place = {}, {}
  for variant in variants:gmatch "[^,]+" do seconds[#seconds + 1], place[variant] = {}, #seconds + 1 end
  local output = common.run(("%s %s %s 2>/dev/null"):format(command, common.quote(path), variants))
  for id, variant, time in output:gmatch "(%S+) (%S+) (%S+) %S+\n" do seconds[place[variant]][id] = tonumber(time) end
  return table.unpack(seconds)
end

---@param label string
---@param peer table<string, number>
---@param own table<string, number>
local function summarise(label, peer, own)
  local logarithms, count, least, slowest = 0, 0, math.huge, ""
  for id, seconds in pairs(peer) do
    local ratio = seconds / assert(own[id], label .. " cannot run " .. id)
    logarithms, count = logarithms + math.log(ratio), count + 1
    if ratio < least then least, slowest = ratio, id end
  end
  common.row(label, tostring(count), common.digits(math.exp(logarithms / count)), common.digits(least), slowest)
  io.flush()
end

common.header("against sasmodels", "cases", "mean ratio", "least", "which is")
local ten, peer = common.folder .. "/workloads.txt", {}
for _, workload in ipairs(common.workloads()) do peer[workload.id] = assert(fastest_peer(workload.id)).seconds end
summarise("workloads, from Lua", peer, times(common.halo_times, "f64", ten))
summarise("workloads, from Python", peer, times(peer_times, "halosas-double", ten))
summarise("workloads, through sasmodels", peer, times(peer_times, "bridge-double", ten))

local path = os.tmpname()
local listed = common.run(common.python .. [[ -c '
from sasmodels import core
for info in map(core.load_model_info, core.list_models()): print(info.id, info.compiled, info.filename)']])

---The header of rpa and spherical_sld needs Python, and the peer takes minutes for superball.
---@param line_of fun(name: string, file: string?): string? is given the file of a model in C
local function write(line_of)
  local file = assert(io.open(path, "w"))
  for name, in_c, source in listed:gmatch "(%S+) (%a+) ([^\n]+)" do
    local line = name ~= "superball" and line_of(name, in_c == "True" and name ~= "rpa" and name ~= "spherical_sld"
      and source or nil)
    if line then assert(file:write(("%s %s\n"):format(name, line:gsub(" ", " log:0.001:0.5:200 ", 1)))) end
  end
  file:close()
end

write(function(name) return name .. " scale=1" end)
local plain, direct, bridged = times(peer_times, "dll-double,halosas-double,bridge-double", path)
summarise("plain models, from Python", plain, direct)
summarise("plain models, through sasmodels", plain, bridged)

write(function(name, file) return file and name .. " " .. common.one_size(name) end)
peer = times(peer_times, "dll-double", path)
write(function(name, file) return file and file .. " " .. common.one_size(name) end)
summarise("its C as plug-ins, one size dispersed", peer, times(common.halo_times, "f64", path))
os.remove(path)
