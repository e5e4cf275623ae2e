-- Long work that Lua leads, which shows its progress, and keeps what it has when it is stopped.
local core = require "halo.core"

---@alias halo.Step fun(done: integer, total: integer)

---@param progress? fun(done: integer, total: integer): boolean? by default the command line's bar
---@param work fun(step: halo.Step) must not call `step` within a `pcall`
---@return boolean stopped by Ctrl-C, or by a `progress` that gave false
return function(progress, work)
  local start = core.clock()
  local stopped = core.stoppable(function()
    work(function(done, total)
      if not progress then return core.watch(core.clock() - start, done, total) end
      if progress(done, total) == false then error(false) end
    end)
  end)
  core.watch(core.clock() - start, 1, 1)
  return stopped
end
