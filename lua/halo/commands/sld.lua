-- halo sld FORMULA
local halo = require "halo"
local output = require "halo.commands.output"
local settings = require "halo.commands.settings"

local OPTIONS = {
  { "density", "Of the compound as it is written, in g/cm^3." },
  { "natural-density", "Of the same compound of natural elements, as 0.997 for D2O." },
  { "volume", "Of the formula, in Ang^3. One of these three is needed." },
  { "energy", "Of the X-rays, in keV; Cu K-alpha is 8.048. By default electrons are counted." },
  { "labile", "How many of the formula's H can exchange with the solvent." },
  { "exchange", "The share of those that does. Default: 1." },
  { "d2o", "The solvent's share of D2O, by volume. Default: 0." },
}

---@type halo.Command
return {
  summary = "Give the scattering length densities of a compound, for neutrons and X-rays.",
  declare = function(parser)
    parser:argument("formula", "As SiO2, CD3(CD2)11SO4Na, B[10]4C or CaSO4+2H2O.")
    for _, option in ipairs(OPTIONS) do settings.numeric(parser, "--" .. option[1], option[2]) end
  end,
  run = function(args)
    local options = {}
    for _, option in ipairs(OPTIONS) do
      local name = option[1]:gsub("%-", "_")
      options[name] = args[name]
    end
    local found = halo.sld(args.formula, options)
    local json, text = found:totable(), output.text(found)
    return { json = json, text = function() return text end }
  end,
}
