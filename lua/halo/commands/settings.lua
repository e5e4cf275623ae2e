-- A model and its NAME=VALUE words on a command line. The converters return nil and a message, as argparse wants.
local core = require "halo.core"
local halo = require "halo"
local split_setting = require "halo.model.settings".split
local number = require "halo.util.spell".number

local settings = {}

local SAVED = { json = true, txt = true, fitv = true, svs = true }

---@class halo.Word
---@field name string
---@field value? number|string|number[] if it is fixed
---@field range? halo.Range if it is free

---@param text string
---@param separator string
---@return string[]
function settings.split(text, separator)
  local segments = {}
  for segment in (text .. separator):gmatch("(.-)" .. separator) do segments[#segments + 1] = segment end
  return segments
end

---NAME=VALUE, where the value is a number, a word, or for `_pd_values` and `_pd_weights` a list with commas.
---@param word string
---@return halo.Word?
---@return string?
function settings.fixed(word)
  local name, text = word:match "^([%w_.]+)=(.+)$"
  if not name then return nil, ("%q is no setting; expected NAME=VALUE"):format(word) end
  local _, what = split_setting(name)
  if what ~= "values" and what ~= "weights" then
    return { name = name, value = number(text) or text }
  end
  local list = {}
  for k, segment in ipairs(settings.split(text, ",")) do
    list[k] = tonumber(segment)
    if not list[k] then return nil, ("%s has %q; expected numbers with commas between"):format(name, segment) end
  end
  return { name = name, value = list }
end

---The same, or NAME=START:MIN:MAX with any of the three left empty.
---@param word string
---@return halo.Word?
---@return string?
function settings.fixed_or_free(word)
  local name, text = word:match "^([%w_.]+)=(.*:.*)$"
  if not name then return settings.fixed(word) end
  local segments, range = settings.split(text, ":"), {}
  local wrong = #segments > 3 or (#segments == 2 and segments[2] ~= "")
  for k, key in ipairs { "start", "min", "max" } do
    range[key] = number(segments[k] or "")
    wrong = wrong or (not range[key] and (segments[k] or "") ~= "")
  end
  if wrong then return nil, ("%s is %q; expected VALUE, START: or START:MIN:MAX"):format(name, text) end
  return { name = name, range = range }
end

---@param words halo.Word[]
---@return table<string, any> fixed
---@return table<string, halo.Range> free
function settings.collect(words)
  local fixed, free = {}, {}
  for _, word in ipairs(words) do
    if fixed[word.name] or free[word.name] then error(word.name .. " is given twice; expected it once", 0) end
    fixed[word.name], free[word.name] = word.value, word.range
  end
  return fixed, free
end

---@param word string
---@return halo.Word?
---@return string?
local function member(word)
  local name, value = word:match "^([%w_]+)=(.+)$"
  if not name then return nil, ("--member is %q; expected NAME=MODEL"):format(word) end
  return { name = name, value = value }
end

---@param parser any
---@param name string
---@param help string
---@return any
function settings.numeric(parser, name, help)
  return parser:option(name, help):convert(function(text)
    return tonumber(text), ("%s is %q; expected a number"):format(name, text)
  end)
end

---@param text string
---@return table<string, integer>?
---@return string?
local function columns(text)
  local chosen = {}
  for item in text:gmatch "[^,{}]+" do
    local name, column = item:match "^%s*([%w_]+)%s*=%s*(%d+)%s*$"
    if not name or chosen[name] then return nil, ("--columns is %q; expected such as q=4,I=2,dI=5"):format(text) end
    chosen[name] = tonumber(column)
  end
  return chosen
end

---Declares the options that say how files are read, and returns them.
---@param parser any
---@return any ...
function settings.declare_reading(parser)
  return parser:option("--q-unit", "The unit of q in the file, as 1/nm."),
    parser:option("--columns", "Which column of text is which, as q=4,I=2,dI=5."):argname "<name=n,...>"
    :convert(columns),
    settings.numeric(parser, "--wavelength", "For a scan in 2 theta, in Ang.")
end

---@param parser any
function settings.declare_structure(parser)
  parser:option("--radiation", "For a structure. Default: xray."):choices { "xray", "neutron" }
  parser:flag("--no-hetero", "Leave out its HETATM records.")
  parser:flag("--waters", "Keep its waters.")
end

---@param args table
---@param into table
---@return table
function settings.structure_options(args, into)
  into.radiation, into.waters = args.radiation, args.waters
  if args.no_hetero then into.hetero = false end
  return into
end

---Declares the options that go with a model.
---@param parser any
function settings.declare_model(parser)
  parser:option("--member", "What a name in the model stands for, as rods=cylinder@hardsphere. It may be repeated.")
    :argname "<name=model>":count "*":convert(member)
  settings.declare_structure(parser)
  parser:option("--assembly", "For a structure, the biological assembly to build."):argname "<n>"
  parser:option("--structure-model", 'Its model in the file, or "all". Default: the first.'):argname "<n>"
    :convert(function(text) return tonumber(text) or text end)
  parser:option("--location", "Its alternate location. Default: each residue's first."):argname "<letter>"
  parser:option("--tolerance", "Relative error of the integrals. Default: 1e-6."):convert(tonumber)
  parser:option("--cutoff", "Leave out mesh points of this weight or less. Default: 0."):convert(tonumber)
  parser:option("--multiple-scattering", "The probability that a neutron scatters. Default: 0."):convert(tonumber)
  parser:option("--q-limit", "For multiple scattering, where the plane ends, in 1/Ang."):convert(tonumber)
end

---@param args table
---@return halo.ModelOptions
function settings.model_options(args)
  return settings.structure_options(args, {
    device = args.device, precision = args.precision, tolerance = args.tolerance, assembly = args.assembly,
      model = args.structure_model, location = args.location,
  })
end

---@param args table
---@return table<string, any>
function settings.curve_options(args)
  local multiple = (args.multiple_scattering or args.q_limit)
      and { probability = args.multiple_scattering, q_limit = args.q_limit }
  return { cutoff = args.cutoff, multiple_scattering = multiple }
end

---The model that the arguments name, with whatever was saved with it.
---@param args table
---@return halo.Model
---@return table<string, any> pars
---@return halo.CurveOptions
function settings.open_model(args)
  local options = settings.model_options(args)
  options.members = args.member[1] and settings.collect(args.member)
  local name = args.model:lower()
  local is_saved = SAVED[name:match "%.(%a+)#?%d*$"]
      or select(2, core.file_stamp(args.model)) and require "halo.data.write.recognise" (args.model) == "a model"
  if is_saved then return halo.load_model(args.model, options) end
  return halo.model(args.model, options), {}, {}
end

return settings
