-- Loading a file whose text a test has typed.
local halo = require "halo"
local support = require "support"

local typed = {}

function typed.load(text, options) return halo.load(support.write("run.dat", text), options) end

---Fails unless the data set has warnings with those words, and returns it.
function typed.warns(words, text, options)
  local data = typed.load(text, options)
  support.contains(table.concat(data.warnings, "\n"), words)
  return data
end

function typed.refuses(words, text, options)
  support.raises(words, function() typed.load(text, options) end)
end

return typed
