-- From a structure's file to a molecule, with all that its user should know; and from that to a member of a model.
local check = require "halo.util.check"
local core = require "halo.core"
local elements = require "halo.analysis.isotopes"
local header = require "halo.atoms.header"

local structure = {}

local ELECTRON = 28.179403 -- its scattering length, in 1e-6 Å
local SOLVENT = {
  { "volume_scale", "", 1, { 0, 2 }, "plain", "multiplies the solvent that is displaced", fit = { 0.9, 1.15 } },
  { "hydration", "", 0.03, { -1, 1 }, "plain", "excess density of a 3 Ang layer, over the solvent's", fit = { -0.05,
    0.2 } },
}
local OF_RADIATION = {
  xray = { { "sld_solvent", "1e-6/Ang^2", 9.41, { -math.huge, math.huge }, "plain", "of the solvent" } },
  neutron = {
    { "d2o", "", 0, { 0, 1 }, "plain", "the solvent's share of D2O" },
    { "exchange", "", 0.9, { 0, 1 }, "plain", "the share of labile hydrogen that follows the solvent" },
    { "deuteration", "", 0, { 0, 1 }, "plain", "the share of D in the hydrogen that is not labile" },
  },
}

---@param symbol string
---@return halo.analysis.Nuclide?
local function nuclide_of(symbol) return symbol == "D" and elements.H.isotopes[2] or elements[symbol] end

---Rows of halo_scatterer.
---@type table<string, halo.Buffer>
local scatterers = setmetatable({}, { __index = function(known, radiation)
  local values = {}
  for _, symbol in ipairs(core.element_symbols) do
    local f0 = radiation == "xray" and (elements[symbol == "D" and "H" or symbol] or {}).f0
    local length = radiation == "neutron" and (nuclide_of(symbol) or {})[2]
    values[#values + 1] = f0 and ELECTRON * f0[1] or length and 10 * length or 0 / 0
    for k = 2, 11 do values[#values + 1] = f0 and f0[k] * (k <= 6 and ELECTRON or 1) or 0 end
  end
  known[radiation] = core.host:buffer("f64", values)
  return known[radiation]
end })

---@param options {radiation?: "xray"|"neutron"}
---@return "xray"|"neutron"
local function radiation_of(options)
  local radiation = options.radiation or "xray"
  core.choose(radiation, "radiation", { "xray", "neutron" })
  return radiation
end

---@class halo.atoms.Source
---@field path string
---@field atoms halo.core.Atoms
---@field residues integer that its sequence has
---@field warning? string of its assembly

---@param text string
---@param path string
---@param options halo.StructureOptions
---@return halo.atoms.Source
function structure.read(text, path, options)
  local atoms = core.atoms(text, path, options.model, options.location)
  local labels = atoms:labels()
  local found, wanted = header.read(text, path, labels), options.assembly
  local source, first = { path = path, atoms = atoms, residues = found.residues }, found.names[1]
  if wanted then
    local name = tostring(math.tointeger(wanted) or wanted)
    if not check.set_of(table.concat(found.names, " "))[name] then
      core.expected(wanted, "assembly", first and ("one of %s: %s"):format(path, table.concat(found.names, ", ", 1,
        math.min(#found.names, 20))) or ("none, as %s has none"):format(path))
    end
    atoms:assemble(path, found.copies(name))
  elseif first and wanted == nil then
    local sound, copies = core.try(found.copies, first)
    source.warning = not (sound and header.is_whole_file(copies, labels))
      and ("its biological assembly %s is not the file as it stands, which was taken; "
        .. "assembly = %s (--assembly) builds it"):format(first, first) or nil
  end
  return source
end

---@param made halo.core.Molecule
---@param source halo.atoms.Source
---@param neutron boolean
---@return string[]
local function warnings_of(made, source, neutron)
  local list, resonant = {}, {}
  ---@param holds any
  ---@param format string
  ---@param ... any
  local function add(holds, format, ...)
    list[#list + 1] = holds and ("%s: %s."):format(source.path, format:format(...)) or nil
  end
  for _, symbol in ipairs(neutron and check.sorted_keys(made.elements) or {}) do
    resonant[#resonant + 1] = nuclide_of(symbol)[5] and symbol
  end
  add(source.warning, "%s", source.warning)
  add(made.unknown_residues, "these residues are unknown, and have only the hydrogens that the file gives them: %s",
    made.unknown_residues)
  add(made.unknown_elements, "these elements are unknown, so their atoms are told by their names: %s",
    made.unknown_elements)
  add(made.gaps, "a chain has a gap, which changes the curve: %s", made.gaps)
  add(source.residues > made.linked, "%d of the %d residues of its sequence have no atoms, which changes the curve",
    source.residues - made.linked, source.residues)
  add(made.incomplete, "these residues lack atoms, which changes the curve: %s", made.incomplete)
  add(made.coincident > 0, "%d atoms of the assembly coincide with their own copies, and share their weight",
    made.coincident)
  add(neutron and made.deuterium > 0, "its deuterium is taken as hydrogen; d2o and deuteration put that back")
  add(resonant[1], "the length of %s depends on the wavelength, and is taken at 1.8 Ang with no absorption",
    table.concat(resonant, ", "))
  return list
end

---@param sources halo.atoms.Source[]
---@param options halo.ModelOptions|halo.SolutionSpec
---@param each_model? boolean
---@return halo.core.Molecule[]
function structure.molecules(sources, options, each_model)
  local atoms, paths, radiation = {}, {}, radiation_of(options)
  for k, source in ipairs(sources) do atoms[k], paths[k] = source.atoms, source.path end
  local list = core.molecules(atoms, paths, {
    neutron = radiation == "neutron", hetero = options.hetero ~= false, waters = options.waters,
      elements = scatterers[radiation],
    tolerance = options.tolerance, device = options.device, each_model = each_model,
  })
  for _, made in ipairs(list) do made.warnings = warnings_of(made, sources[made.source], radiation == "neutron") end
  return list
end

---In the order that the core takes them. A particle with no residues is in no solvent, until it is given one.
---@param options {radiation?: "xray"|"neutron"}
---@param bare boolean
---@return halo.ParameterRow[]
function structure.parameters(options, bare)
  local rows = {}
  for _, list in ipairs { SOLVENT, OF_RADIATION[radiation_of(options)] } do
    for _, row in ipairs(list) do
      rows[#rows + 1] = check.copy(row)
      if bare then rows[#rows].fit = false end
      if bare and (row[1] == "hydration" or row[1] == "sld_solvent") then rows[#rows][3] = 0 end
    end
  end
  return rows
end

local DECLARED = "real intensity(real q) {}\nreal volume(void) {}\n"
  .. "real extent(void) {}\nreal effective_radius(int mode) {}"

---@param shelf halo.Shelf
---@param path string
---@return halo.ModelTable
---@return string physics
function structure.member(shelf, path)
  local source = structure.read(shelf:read_raw(path), path, shelf.options)
  local made = structure.molecules({ source }, shelf.options)[1]
  source.atoms:close()
  return {
    title = ("The structure %s, for %s"):format(path, radiation_of(shelf.options) == "xray" and "X-rays" or "neutrons"),
    help = ("It has %d atoms besides hydrogen, and a volume of %.0f Ang^3. scale is its volume fraction.")
      :format(made.atoms, made.volume),
    parameters = structure.parameters(shelf.options, made.bare), radius_modes = { "equivalent volume sphere" },
      with_mean = true,
    scatterers = made.object, molecule = { atoms = made.atoms, electrons = made.electrons, volume = made.volume,
      warnings = made.warnings },
  }, DECLARED
end

return structure
