-- What the commands share: their options, their output, and their exit status.
local argparse = require "argparse"
local core = require "halo.core"
local figure = require "halo.commands.figure"
local output = require "halo.commands.output"

---@class halo.Command
---@field summary string
---@field computes? boolean it takes --device, --precision, --plot and --force
---@field draws? boolean it takes only the last two
---@field curves? boolean its picture is of curves, and takes their options
---@field starts_small? boolean given no device, it loads no driver until its work proves long
---@field declare fun(parser: any) adds its own arguments
---@field check? fun(args: table): string? says what is wrong with them
---@field saves? fun(path: string): halo.FileKind what --save writes there
---@field run fun(args: table): halo.Outcome

---@class halo.Outcome
---@field json table
---@field text fun(): string?
---@field status? integer
---@field save? fun() writes the command's files. Under MPI every rank runs a command, and only rank 0 saves and prints.
---@field plot? any what --plot draws, or a function that gives it
---@field title? string of the plot

---@param file string
---@return string?
---@return string?
local function plot_file(file)
  if file == "-" then return file end
  return output.picture(file)
end

---@param name string
---@param words string[]
---@return integer status
return function(name, words)
  local command = require("halo.commands." .. name) --[[@as halo.Command]]
  local parser = argparse("halo " .. name, command.summary):help_max_width(100):usage_max_width(100)
  command.declare(parser)
  if command.computes then
    parser:option("--device", '"gpu", "cpu", an index or part of a name. Default: $HALO_DEVICE, or the fastest.')
    parser:option("--precision", "Default: f64."):choices { "f64", "f32", name == "eval" and "f16" or nil }
  end
  if command.computes or command.draws then
    parser:option("--plot", "Draw the result: a .png, .svg, .pdf or .gp, or - for text."):argname "<file>"
      :convert(plot_file)
    parser:flag("--force", "Replace any file. By default only what halo wrote as the same kind, and has not loaded.")
    figure.declare(parser, command.curves or false)
  end
  parser:flag("--json", "Write the result as JSON.")
  parser:flag("--quiet", "Write no warnings, notices or progress.")
  local parsed, args = parser:pparse(words)
  local why = not parsed and args or command.check and command.check(args)
    or args.json and args.plot == "-" and "--plot - would spoil the JSON; expected the name of a file"
  if why then
    if core.rank == 0 then io.stderr:write(("halo: %s\n%s\n"):format(why, parser:get_usage())) end
    return 2
  end
  if args.quiet or core.rank > 0 then warn "@off" end
  if core.rank == 0 then output.prepare(args, command.saves) end
  if command.starts_small and not args.device and (args.precision or "f64") == "f64" then core.start_on_processor() end
  local outcome = command.run(args)
  if core.rank > 0 then return 0 end
  -- A closed pipe must not cost the files, nor a full disk the report.
  local saved, failure = pcall(outcome.save or function() end)
  local text = args.json and require "halo.util.document".json(outcome.json) or outcome.text()
  if text then io.write(text, "\n") end
  if not saved then error(failure, 0) end
  if args.plot then
    local options = figure.options(args)
    options.title = options.title or outcome.title
    require "halo.plot" (type(outcome.plot) == "function" and outcome.plot() or outcome.plot, options)
  end
  return outcome.status or 0
end
