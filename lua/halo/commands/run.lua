-- What the commands share: their options, their output, and their exit status.
local argparse = require "argparse"
local core = require "halo.core"

---@class halo.Command
---@field summary string
---@field computes? boolean it takes --device, --precision and --tolerance
---@field declare fun(parser: any) adds its own arguments
---@field run fun(args: table): table, (fun(): string), integer? the result for --json, its text, and a status

---@param name string
---@param words string[]
---@return integer status
return function(name, words)
  local command = require("halo.commands." .. name) --[[@as halo.Command]]
  local parser = argparse("halo " .. name, command.summary):help_max_width(100):usage_max_width(100)
  command.declare(parser)
  if command.computes then
    parser:option("--device", '"gpu", "cpu", an index or part of a name. Default: $HALO_DEVICE, or the fastest.')
    parser:option("--precision", "Default: f64."):choices { "f64", "f32" }
    parser:option("--tolerance", "Relative error of the integrals. Default: 1e-6."):convert(tonumber)
    parser:option("--cutoff", "Leave out mesh points of this weight or less. Default: 0."):convert(tonumber)
  end
  parser:flag("--json", "Write the result as JSON.")
  parser:flag("--quiet", "Write no warnings or notices.")
  local parsed, args = parser:pparse(words)
  if not parsed then
    io.stderr:write(("halo: %s\n%s\n"):format(args, parser:get_usage()))
    return 2
  end
  if args.quiet then warn "@off" end
  local result, text, status = command.run(args)
  io.write(args.json and core.json(result) or text(), "\n")
  return status or 0
end
