-- halo.map: a function of each item of a list, shared among ranks and resumable.
local check = require "halo.util.check"
local core = require "halo.core"
local pack = require "halo.jobs.pack"
local share = require "halo.jobs.share"

---@class halo.MapOptions
---@field progress? fun(done: integer, total: integer): boolean? false cancels
---@field checkpoint? string a file that keeps the results as they come, so that the same call goes on where it stopped
---@field key? any whatever else the results depend on than the list, the function and the variables that it reads
---@field ignore? string[] variables that may change between runs, such as the time at the start

---@param list any[]
---@param fn fun(item: any, index: integer): any
---@param options? halo.MapOptions
---@return any[]
return function(list, fn, options)
  share.check_length(list, "the list")
  if not check.is_list(list) then core.expected(list, "the list", "a table with no gap and no named field") end
  if type(fn) ~= "function" then core.expected(fn, "fn", "a function of (item, index)") end
  options = check.options(options, { progress = "function", checkpoint = "string", key = "any", ignore = "table" })
  local results = {}
  share.run(#list,
    function(k) return pack.encode((fn(list[k], k)), ("the result for item %d"):format(k)) end,
    function(k, bytes) results[k] = pack.decode(bytes) end, {
      progress = options.progress, checkpoint = options.checkpoint, ignore = options.ignore,
      inputs = { ["the list"] = list, ["the function"] = fn, key = options.key },
      key = (options.checkpoint or core.ranks > 1) and pack.key(list, "the list")
        .. pack.key({ fn, options.key }, "key") or nil,
      save = function() return pack.encode(results) end,
      restore = function(bytes)
        results = pack.decode(bytes)
        if type(results) ~= "table" then core.fail "a stored result is damaged" end
      end,
    })
  return results
end
