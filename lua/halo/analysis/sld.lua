-- halo.sld: scattering length densities, for neutrons and X-rays.
local check = require "halo.util.check"
local core = require "halo.core"
local elements = require "halo.analysis.isotopes"
local parse = require "halo.analysis.formula"
local result = require "halo.analysis.result"
local rows = require "halo.analysis.rows"

---One of `density`, `natural_density` and `volume` is needed.
---@class halo.Compound
---@field density? number of the compound as it is written, in g/cm³
---@field natural_density? number that of the same compound of natural elements, as H₂O's is for D₂O
---@field volume? number of the formula, in Å³
---@field labile? number how many of the formula's H can exchange with the solvent
---@field exchange? number the share of those that does; 1 by default
---@field d2o? number the solvent's share of D₂O, by volume; 0 by default

---@class halo.SldOptions: halo.Compound
---@field energy? number of the X-rays, from 1 to 100 keV; without it, electrons are counted
---@field by? "volume"|"mass" what a mixture's shares are of; "volume" by default

---@class halo.Ingredient: halo.Compound
---@field formula string
---@field share number in any unit

---SLDs are in 1e-6/Å².
---@class halo.Sld: halo.Analysis
---@field formula string
---@field neutron? number there is none if an element has no known length
---@field neutron_absorption number the imaginary part, which is positive
---@field incoherent number in 1/cm, from the bound atoms; the least that the background can be
---@field xray number
---@field xray_absorption number
---@field density number in g/cm³, after exchange
---@field mass? number in g/mol, after exchange; a mixture has none, nor the next two
---@field volume? number in Å³
---@field match? number the share of D₂O at which water has the same neutron SLD; it may lie outside 0 to 1

local AVOGADRO = 0.602214076        -- in units that give Å³ from g/mol and g/cm³
local ELECTRON = 28.179403          -- its classical radius, in 1e-6 Å
local THERMAL = 1.798               -- Å, at which absorption is tabulated
local LIGHT, HEAVY = 0.997, 1.104   -- water's density at 25 °C
local OF_COMPOUND = {
  density = "number", natural_density = "number", volume = "number", labile = "number", exchange = "number",
  d2o = "number",
}
local INTENSIVE = { "neutron", "neutron_absorption", "incoherent", "xray", "xray_absorption", "density" }
local OPTIONS, INGREDIENT = check.copy(OF_COMPOUND), check.copy(OF_COMPOUND)
OPTIONS.energy, INGREDIENT.formula, INGREDIENT.share = "number", "string", "number"

local water = {}

---How the neutron SLD of each result rises from H₂O to D₂O, and its solvent.
---@type table<table, [number, number]>
local exchanges = setmetatable({}, { __mode = "k" })

---@param found table
---@return [string, halo.Buffer][]
local function variation(found)
  local rise, d2o = table.unpack(exchanges[found] or { 0, 0 })
  local own = (found.neutron or (0 / 0)) - rise * d2o
  local function line(from, to) return core.spaced(from, to, 11, false) end
  return { { "d2o", line(0, 1) }, { "contrast", line(own - water[1], own + rise - water[2]) } }
end

local SLD = result.define {
  class = "halo.Sld", name = "sld", title = "The scattering length densities", columns = variation,
  values = {
    { "neutron", "1e-6/Ang^2" }, { "neutron_absorption", "1e-6/Ang^2" }, { "incoherent", "1/cm" },
    { "xray", "1e-6/Ang^2" }, { "xray_absorption", "1e-6/Ang^2" }, { "density", "g/cm^3" }, { "mass", "g/mol" },
    { "volume", "Ang^3" }, { "match", "of D2O" },
  },
  series = function(found)
    local axes, columns = { { name = "share of D2O" }, { name = "contrast", units = "1e-6/Ang^2" } }, variation(found)
    return { axes = axes, x = columns[1][2], y = columns[2][2] }
  end,
}

---@param atom halo.analysis.Atom
---@param energy? number
---@return number f1
---@return number f2
local function factors_of(atom, energy)
  if not energy then return atom.element.Z, 0 end
  local low, f1, f2
  for a, b, c in (atom.element.xray or ""):gmatch "(%S+)%s+(%S+)%s+(%S+)" do
    local high, g1, g2 = tonumber(a), tonumber(b), tonumber(c)
    if low and energy <= high then
      local share = math.log(energy / low) / math.log(high / low)
      return f1 + share * (g1 - f1), f2 * (g2 / f2) ^ share
    end
    low, f1, f2 = high, g1, g2
  end
  check.fail("%s has no X-ray factors; expected no energy", atom.name)
  error "unreachable"
end

---@param given halo.Compound
---@param name string
---@param default number
---@return number
local function share_of(given, name, default)
  local share = given[name] or default
  if share < 0 or share > 1 then core.expected(share, name, "a share from 0 to 1") end
  if given[name] and not given.labile then check.fail("%s is given; expected labile with it", name) end
  return share
end

---@param atoms halo.analysis.Atom[]
---@param given halo.Compound
---@return number
local function volume_of(atoms, given)
  local mass, natural, ways = 0, 0, 0
  for _, name in ipairs { "density", "natural_density", "volume" } do
    rows.positive(given, name)
    ways = ways + (given[name] and 1 or 0)
  end
  if ways ~= 1 then core.fail "an SLD needs the density; expected one of density, natural_density and volume" end
  for _, atom in ipairs(atoms) do
    mass, natural = mass + atom.count * atom.nuclide[1], natural + atom.count * atom.element[1]
  end
  if not (mass > 0 and mass < math.huge) then core.fail "the formula has no mass; expected counts above 0" end
  return given.volume or (given.density and mass or natural) / (AVOGADRO * (given.density or given.natural_density))
end

---Adds the atoms that exchange makes of the formula's H.
---@param atoms halo.analysis.Atom[]
---@param given halo.Compound
---@return number # how many hydrogens follow the solvent
local function exchange(atoms, given)
  local hydrogen, present, labile = elements.H, 0, given.labile or 0
  for _, atom in ipairs(atoms) do present = present + (atom.nuclide == hydrogen and atom.count or 0) end
  if labile < 0 or labile > present then
    core.expected(labile, "labile", ("from 0 to the formula's %g H"):format(present))
  end
  local follows = labile * share_of(given, "exchange", 1)
  local count = follows * share_of(given, "d2o", 0)
  atoms[#atoms + 1] = { name = "H", element = hydrogen, nuclide = hydrogen, count = -count }
  atoms[#atoms + 1] = { name = "D", element = hydrogen, nuclide = hydrogen.isotopes[2], count = count }
  return follows
end

---@param formula any
---@param given halo.Compound
---@param energy? number
---@return table
local function compound(formula, given, energy)
  local atoms = parse(formula)
  local volume, follows = volume_of(atoms, given), exchange(atoms, given)
  local found = { formula = formula, volume = volume, mass = 0, warnings = {}, sigma = {} }
  for _, name in ipairs(INTENSIVE) do found[name] = 0 end
  for _, atom in ipairs(atoms) do
    local mass, length, incoherent, absorption, varies = table.unpack(atom.nuclide)
    local each, f1, f2 = atom.count / volume, factors_of(atom, energy)
    found.mass, found.density = found.mass + atom.count * mass, found.density + each * mass / AVOGADRO
    found.neutron = length and found.neutron and found.neutron + 10 * each * length or nil
    found.neutron_absorption = found.neutron_absorption + 0.01 * each * absorption / (2 * THERMAL)
    found.incoherent = found.incoherent + each * incoherent / (4 * math.pi)
    found.xray, found.xray_absorption = found.xray + ELECTRON * each * f1, found.xray_absorption + ELECTRON * each * f2
    if not length then result.warn(found, "%s has no known neutron length.", atom.name) end
    if varies then result.warn(found, "The neutron values of %s hold only at %g Ang.", atom.name, THERMAL) end
  end
  exchanges[found] = { 10 * follows * (elements.H.isotopes[2][2] - elements.H[2]) / volume, given.d2o or 0 }
  return found
end

water[1], water[2] = compound("H2O", { density = LIGHT }).neutron, compound("D2O", { density = HEAVY }).neutron

---Volumes add.
---@param list halo.Ingredient[]
---@param options table
---@return table
local function mixture(list, options)
  core.choose(options.by or "volume", "by", { "volume", "mass" })
  ---@type table<string, any>
  local found = { warnings = {}, sigma = {} }
  local parts, names, total = {}, {}, 0
  for k, given in ipairs(list) do
    if not check.is_table(given) then
      core.expected(given, "a part of the formula", "a table with formula and share")
    end
    local share = check.options(given, INGREDIENT, ("formula[%d]"):format(k)).share
    if not (share and share >= 0 and share < math.huge) then core.expected(share, "share", "a finite number >= 0") end
    local part = compound(given.formula, given, options.energy)
    part.share = share / (options.by == "mass" and part.density or 1)
    parts[k], names[k], total = part, part.formula, total + part.share
    table.move(part.warnings, 1, #part.warnings, #found.warnings + 1, found.warnings)
  end
  if total == 0 then core.fail "the formula is a mixture of nothing; expected a share above 0" end
  for _, name in ipairs(INTENSIVE) do
    found[name] = 0
    for _, part in ipairs(parts) do
      found[name] = found[name] and part[name] and found[name] + part[name] * part.share / total
    end
  end
  found.formula = table.concat(names, ", ")
  return found
end

---@param formula string|halo.Ingredient[]
---@param options? halo.SldOptions
---@return halo.Sld
return function(formula, options)
  local is_mixture = check.is_list(formula)
  options = check.options(options, is_mixture and { energy = "number", by = "string" } or OPTIONS)
  local energy = options.energy
  if energy and not (energy >= 1 and energy <= 100) then core.expected(energy, "energy", "from 1 to 100, in keV") end
  if is_mixture then return setmetatable(mixture(formula --[=[@as halo.Ingredient[]]=], options), SLD) end
  local found = compound(formula, options, energy)
  local rise, d2o = table.unpack(exchanges[found])
  local gap = water[2] - water[1] - rise
  found.match = found.neutron and math.abs(gap) > 0.05 and (found.neutron - rise * d2o - water[1]) / gap or nil
  return setmetatable(found, SLD)
end
