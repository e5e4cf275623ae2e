-- The command line: a command, or scripts and code. Returns the exit status, and whether the REPL follows.
local core = require "halo.core"

local commands = require "halo.util.check".set_of "devices models sld plot info pr sizes eval fit identify dock refine"

local usage = [=[
usage: halo [-e CODE] [-i] [SCRIPT [ARGS]]   run Lua; with no argument, or after it with -i, the REPL
       halo devices                          list the devices, the fastest first
       halo devices --check                  hold a device to known values
       halo models [NAME]                    list the models, or describe one
       halo models --check MODEL             test a model, such as a plug-in's file
       halo sld FORMULA --density D          give scattering length densities
       halo plot FILE...                     draw data, or a saved fit
       halo info FILE...                     tell what a file holds, and what it says with no model
       halo pr FILE...                       find the pair distribution
       halo sizes FILE... [MODEL]            find a distribution of sizes
       halo eval MODEL [NAME=VALUE...]       compute a curve
       halo fit FILE... MODEL [NAME=SPEC...] fit measured curves
       halo identify FILE                    rank the models that could have given a curve
       halo dock RECEPTOR LIGAND RESTRAINTS  search for complexes under distance restraints
       halo refine FOLDER                    refine structure factors from a LARBED pattern
       halo --version

`halo COMMAND --help` explains a command. SCRIPT may be - for standard input.
]=]

---@param message string
---@return integer
local function wrong_usage(message)
  io.stderr:write("halo: ", message, "\n", usage)
  return 2
end

---@param chunk function?
---@param why string?
---@return function
local function loaded(chunk, why) return chunk or error(why, 0) end

---@param argv string[] the program's name is at 0
---@param script integer the script's position in it, or 0
local function set_arg(argv, script)
  _G.arg = {}
  for k = 0, #argv do _G.arg[k - script] = argv[k] end
end

---@param argv string[]
---@return integer status
---@return boolean? interactive
return function(argv)
  if commands[argv[1]] then
    return require "halo.commands.run" (argv[1], table.move(argv, 2, #argv, 1, {}))
  end
  local code, interactive, at = {}, #argv == 0, 1
  while argv[at] and argv[at]:find "^%-." do
    local option = argv[at]
    at = at + 1
    if option == "--" then
      break
    elseif option == "-e" then
      if not argv[at] then return wrong_usage "-e needs code" end
      code[#code + 1], at = argv[at], at + 1
    elseif option == "-i" then
      interactive = true
    elseif option == "--help" or option == "-h" or option == "--version" then
      io.write(option == "--version" and "halo " .. core.version .. "\n" or usage)
      return 0
    else
      return wrong_usage(("unknown option %q"):format(option))
    end
  end
  local script = argv[at]
  set_arg(argv, script and at or 0)
  for _, text in ipairs(code) do loaded(load(text, "=(command line)", "t"))() end
  if script then
    local chunk, why = loadfile(script ~= "-" and script or nil, "t")
    if why and not script:find "^%-$" and not script:find "[./]" and not core.file_stamp(script) then
      return wrong_usage(("%q is neither a command nor a script"):format(script))
    end
    if why and script:find "%.%w+$" and not script:find "%.lua$" and core.file_stamp(script) then
      why = ("%s is no Lua script (%s); for data, expected a command, as in `halo info FILE`"):format(script, why)
    end
    loaded(chunk, why)(table.unpack(argv, at + 1))
  end
  return 0, interactive
end
