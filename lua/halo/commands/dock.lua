-- halo dock RECEPTOR LIGAND RESTRAINTS [the flags of DisVis]
local bundle = require "halo.util.bundle"
local core = require "halo.core"
local files = require "halo.dock.files"
local halo = require "halo"
local output = require "halo.commands.output"
local respell = require "halo.dock.flags"
local settings = require "halo.commands.settings"
local share = require "halo.jobs.share"
local spell = require "halo.util.spell"

---@param text string
---@return number|string
local function number_or_text(text) return tonumber(text) or text end

-- The flags of DisVis: the short and the long name, the value and its converter if it takes one, the help, and the
-- option of halo.dock.
local FLAGS = {
  { "-a", "--angle", "<degrees>", tonumber, "How finely to sample rotations. Default: 15.", "angle" },
  { "-vs", "--voxelspacing", "<Ang>", tonumber, "The step of the grid. Default: 1.", "voxel" },
  { "-ir", "--interaction-radius", "<Ang>", tonumber, "The thickness of the receptor's contact layer. Default: 3.",
    "interaction_radius" },
  { "-cv", "--max-clash", "<Ang^3>", spell.number, "The most that a complex may clash. Default: 200.", "max_clash" },
  { "-iv", "--min-interaction", "<Ang^3>", tonumber, "The least that it must touch. Default: 300.", "min_interaction" },
  { "-oa", "--occupancy-analysis", false, false, "Write maps of where the ligand lies.", "occupancy" },
  { "-is", "--interaction-selection", "<file>", tostring, "Count the contacts of the residues in this file.",
    "selection" },
  { "-ic", "--interaction-restraints-cutoff", "<n>", tonumber,
    "The lowest level for those two, and for --curve. Default: the number of restraints less 3, and at least 1.",
      "min_level" },
  { "-d", "--directory", "<folder>", tostring, "Where the files go. Default: here." },
  { "-p", "--nproc", "<n>", tonumber, "Use the CPU, with so many threads, unless -g or --device is given too.",
    "threads" },
  { "-g", "--gpu", false, false, "Use a GPU if there is one, unless --device is given too." },
}

---@param parser any
local function declare(parser)
  parser:help_description_margin(37)
  parser:argument("receptor", "The fixed partner: a PDB or mmCIF file, which may be gzipped.")
  parser:argument("ligand", "The partner that moves. The search is quicker if this is the smaller.")
  parser:argument("restraints", "Lines of: chain residue atom chain residue atom min max.")
  for _, flag in ipairs(FLAGS) do
    local short, long, value, convert, help, target = table.unpack(flag)
    local names = short .. " " .. long
    local option = value and parser:option(names, help):argname(value):convert(convert) or parser:flag(names, help)
    if target then option:target(target) end
    -- argparse would give each name a line of its own
    function option._get_label_lines() return { short .. ", " .. long .. (value and " " .. value or "") } end
  end
  parser:option("--rotations", "In place of -a: a count, or a file of w x y z weight."):argname "<n|file>"
    :convert(number_or_text)
  for _, role in ipairs { "receptor", "ligand" } do
    parser:option(("--%s-model"):format(role), 'Its number, or "all". Default: the first.'):argname "<n>"
      :convert(number_or_text)
    parser:option(("--%s-location"):format(role), "The alternate one. Default: each residue's first.")
      :argname "<letter>"
  end
  parser:option("--checkpoint", "Keep finished work in this file, and resume from it."):argname "<file>"
  parser:group("Scattering", parser:option("--curve",
    "Score each pose of -ic restraints or more against this curve, and save the best."):argname "<file>",
    settings.numeric(parser, "--keep", "How many to fit again, and save. Default: 200."):argname "<n>",
    parser:option("--set", "A value of the solvent, as d2o=1; or one to fit, as hydration=0.03:. It may be repeated.")
      :argname "<name=value>":count "*":convert(settings.fixed_or_free),
    settings.numeric(parser, "--qmin", "The least q to use, in 1/Ang."), settings.numeric(parser, "--qmax",
      "The greatest."), settings.declare_reading(parser))
  settings.declare_structure(parser)
  local parse = parser.pparse -- which first needs those flags spelt in full
  function parser.pparse(self, words)
    local respelt, why = respell(words, FLAGS)
    if respelt then return parse(self, respelt) end
    return false, why
  end
end

---@param args table
---@return halo.DeviceChoice?
local function device_of(args)
  if args.device or not args.gpu then return args.device or args.threads and "cpu" end
  local listed, devices = pcall(halo.devices)
  if listed and devices[1].kind == "gpu" and devices[1].wide_atomics then return "gpu" end
  warn "-g finds no GPU that can dock, so the search runs on the CPU"
  return "cpu"
end

---An error names the flag that was typed, and not its option.
---@param args table
---@return halo.Docking
local function search(args)
  local spec = {
    receptor = { file = args.receptor, model = args.receptor_model, location = args.receptor_location },
    ligand = { file = args.ligand, model = args.ligand_model, location = args.ligand_location },
    restraints = args.restraints, rotations = args.rotations,
    device = device_of(args), precision = args.precision, checkpoint = args.checkpoint,
  }
  if args.curve then
    local data = halo.load(args.curve, { q_unit = args.q_unit, columns = args.columns, wavelength = args.wavelength })
    local fixed, free = settings.collect(args.set)
    for name in (next(free) and "" or "volume_scale hydration"):gmatch "%S+" do
      free[name] = not fixed[name] and {} or nil
    end
    spec.scattering = settings.structure_options(args, { data = data, keep = args.keep, qmin = args.qmin,
      qmax = args.qmax, fixed = fixed, free = free })
  elseif args.keep or args.set[1] or args.qmin or args.qmax or args.radiation then
    error("--keep, --set, --qmin, --qmax and --radiation are for scattering; expected --curve with them", 0)
  end
  local flag_of = {}
  for _, flag in ipairs(FLAGS) do
    local option = flag[6]
    if option then spec[option], flag_of[option] = args[option], flag[2] end
  end
  local searched, found = core.try(halo.dock, spec)
  if not searched then error((found:gsub("^[%w_]+%f[ ]", flag_of)), 0) end
  return found
end

---@param args table
---@return halo.Outcome
local function run(args)
  local folder = args.directory or "."
  share.once(function() bundle.prepare(folder, files.FORM, args.force) end) -- a refusal comes before the work
  local found = search(args)
  local text = output.text(found)
  return {
    json = found:totable(), plot = found, text = function() return text end,
    save = function() found:save(folder, { overwrite = args.force }) end,
  }
end

---@type halo.Command
return {
  summary = "Count the complexes of two rigid partners that meet distance restraints. The flags and the files that "
    .. "it writes are those of DisVis.",
  computes = true,
  declare = declare,
  run = run,
}
