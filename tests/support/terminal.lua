-- halo in a real pseudo-terminal: a tmux server of its own, which a test types at and reads.
local lu = require "luaunit"
local support = require "support"

local Terminal = {}
Terminal.__index = Terminal

local started = 0

function Terminal:tmux(...)
  local status, output, errors = support.run { "tmux", "-u", "-f", "/dev/null", "-S", self.socket, ... }
  lu.assertEquals(status, 0, errors)
  return output
end

function Terminal:__close() support.run { "tmux", "-S", self.socket, "kill-server" } end

---Types text, in which "\n" is Enter, "\t" Tab, "\3" Ctrl-C, "\4" Ctrl-D and "\27[A" the up arrow.
function Terminal:type(text)
  local words = { "send-keys", "-H" }
  for byte in text:gmatch "." do words[#words + 1] = ("%x"):format(byte:byte()) end
  self:tmux(table.unpack(words))
end

function Terminal:screen() return (self:tmux("capture-pane", "-p"):gsub("%s+$", "")) end

---Waits until the screen matches a pattern, and returns the screen.
function Terminal:expect(pattern)
  local deadline = halo.clock() + 60
  while true do
    local screen = self:screen()
    if screen:find(pattern) then return screen end
    if halo.clock() > deadline then lu.fail(("expected %q on the screen:\n%s"):format(pattern, screen)) end
    os.execute "sleep 0.02"
  end
end

---Runs halo with the list `args`. When it ends, the screen says "status N".
return function(args, state)
  started = started + 1
  local terminal = setmetatable({ socket = support.path("tmux" .. started) }, Terminal)
  local command = support.command({ support.build .. "/halo", table.unpack(args) },
    { XDG_STATE_HOME = state or support.path("state" .. started), LC_ALL = "C", EDITRC = "/dev/null" })
  terminal:tmux("new-session", "-d", "-x", "100", "-y", "40",
    "sh", "-c", ('trap : INT; %s; echo "status $?"; sleep 100'):format(command))
  return terminal
end
