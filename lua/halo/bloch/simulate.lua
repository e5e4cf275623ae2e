-- halo.bloch.simulate: checks a crystal, and makes its pattern.
local check = require "halo.util.check"
local core = require "halo.core"
local lists = require "halo.bloch.lists"

local elements = core.electron_factors()

local OPTIONS = {
  cell = "any", atoms = "any", kV = "any", gmax = "any", thickness = "any",
  zone = "table|userdata", x = "table|userdata", tilts = "table|userdata",
  scattering = "table", absorption = "number|string", electrons = "number", seed = "number", device = "any",
  precision = "string", progress = "function",
}
local GAUSSIANS, MOST_INDEX, STEEPEST, MOST_TILTS = 8, 1000, 500, 1 << 20
local MOST_SEED = 1 << 53 -- so that JSON keeps it

---@param value any
---@param what string
---@param least number
---@param most number
---@param units? string
---@return number
local function within(value, what, least, most, units)
  if not (type(value) == "number" and value >= least and value <= most) then
    core.expected(value, what, ("a number from %g to %g%s"):format(least, most, units and " " .. units or ""))
  end
  return value
end

---@param given any
---@return number[]
local function cell_of(given)
  local cell = lists.numbers(given, "cell", 3, 6)
  if #cell % 3 ~= 0 then check.fail("cell has %d values; expected a, b and c, and perhaps three angles", #cell) end
  for i = 1, 3 do
    within(cell[i], ("cell[%d]"):format(i), 0.1, 1e4, "Å")
    cell[i + 3] = within(cell[i + 3] or 90, ("cell[%d]"):format(i + 3), 1, 179, "degrees")
  end
  return cell
end

---@param given any
---@param what string
---@return integer[]
local function indices_of(given, what)
  local indices = lists.numbers(given, what, 3)
  for i, index in ipairs(indices) do
    indices[i] = check.whole(index, ("%s[%d]"):format(what, i), -MOST_INDEX, MOST_INDEX)
  end
  if table.concat(indices) == "000" then check.fail("%s is {0, 0, 0}; expected a direction", what) end
  return indices
end

---The built-in factors and the caller's, each as Z, and then a and b padded with zeros.
---@param scattering table
---@return table<string, number[]>
local function factors_of(scattering)
  local rows = {}
  for _, source in ipairs { elements, scattering } do
    for _, name in ipairs(check.sorted_keys(source)) do
      local what, row = "scattering." .. name, { source == elements and source[name].Z or 0 }
      local entry = source[name]
      if source == scattering then entry = check.options(entry, { a = "table", b = "table" }, what) end
      local a = lists.numbers(entry.a, what .. ".a", 1, GAUSSIANS)
      local b = lists.numbers(entry.b, what .. ".b", #a)
      for i = 1, GAUSSIANS do
        row[1 + i] = a[i] or 0
        row[1 + GAUSSIANS + i] = b[i] and within(b[i], ("%s.b[%d]"):format(what, i), 1e-6, 1e6) or 0
      end
      rows[name] = row
    end
  end
  return rows
end

---As the rows of src/bloch/crystal.h, one after another.
---@param atoms any
---@param scattering table
---@return number[]
local function atoms_of(atoms, scattering)
  if not check.is_list(atoms) then core.expected(atoms, "atoms", "a list of {element, x, y, z, B}") end
  if not atoms[1] then check.fail "atoms is empty; expected a list of {element, x, y, z, B}" end
  local factors, rows = factors_of(scattering), {}
  for n, atom in ipairs(atoms) do
    local what = ("atoms[%d]"):format(n)
    if not check.is_list(atom) or #atom > 6 then
      check.fail("%s is no list of up to 6 values; expected {element, x, y, z, B, occupancy}, with no names", what)
    end
    if type(atom[1]) ~= "string" then core.expected(atom[1], what .. "'s element", 'a symbol, such as "Sr"') end
    if not factors[atom[1]] then core.choose(atom[1], "element", check.sorted_keys(factors)) end
    rows[2 * n - 1], rows[2 * n] = {
      within(atom[2], what .. "'s x", -1000, 1000), within(atom[3], what .. "'s y", -1000, 1000),
      within(atom[4], what .. "'s z", -1000, 1000), within(atom[5] or 0, what .. "'s B", 0, 1000, "Å^2"),
      within(atom[6] or 1, what .. "'s occupancy", 0, 1),
    }, factors[atom[1]]
  end
  return lists.flat(rows)
end

---A square grid within a circle, or the caller's own list.
---@param given any
---@return number[][]
local function tilts_of(given)
  if type(given) == "table" and (given.radius or given.step) then
    check.options(given, { radius = "number", step = "number" }, "tilts")
    local radius = within(given.radius, "tilts.radius", 1e-3, STEEPEST, "mrad")
    local step = within(given.step, "tilts.step", radius / 200, math.huge, "mrad")
    local tilts, reach = {}, radius / step * (1 + 1e-12)
    for y = -math.floor(reach), math.floor(reach) do
      for x = -math.floor(reach), math.floor(reach) do
        if x * x + y * y <= reach * reach then tilts[#tilts + 1] = { x * step, y * step } end
      end
    end
    return tilts
  end
  if check.class_of(given) ~= "halo.Buffer" and not check.is_table(given) then
    core.expected(given, "tilts", "a list of {x, y}, or {radius = , step = }")
  end
  if #given > MOST_TILTS then check.fail("there are %d tilts; expected at most %d", #given, MOST_TILTS) end
  local tilts = lists.rows(given, "tilts", 2)
  for k, tilt in ipairs(tilts) do
    for i = 1, 2 do within(tilt[i], ("tilts[%d][%d]"):format(k, i), -STEEPEST, STEEPEST, "mrad") end
  end
  return tilts
end

---@param spec halo.Crystal
---@param tilts number[][]
---@return halo.bloch.Zone
local function zone_of(spec, tilts)
  local atoms = atoms_of(spec.atoms, spec.scattering or {})
  local zone, x = indices_of(spec.zone or { 0, 0, 1 }, "zone"), spec.x and indices_of(spec.x, "x") or { 0, 0, 0 }
  if zone[1] * x[1] + zone[2] * x[2] + zone[3] * x[3] ~= 0 then
    check.fail("x is {%s}; expected a reflection of the zone [%s], with hu + kv + lw = 0", table.concat(x, ", "),
      table.concat(zone, " "))
  end
  local thermal, gmax = spec.absorption == "thermal", within(spec.gmax, "gmax", 1e-4, 100, "per Å")
  local share = not thermal and within(spec.absorption or 0, "absorption", 0, 1, 'or "thermal"') or 0
  return core.crystal_zone {
    cell = cell_of(spec.cell), atoms = atoms, kV = spec.kV, zone = zone, x = x, gmax = gmax,
    tilts = lists.flat(tilts), absorption = share, thermal = thermal, progress = spec.progress,
  }
end

---What is probably not as the caller meant it, of a crystal that has been checked.
---@param spec halo.Crystal
---@return string[]
local function warnings_of(spec)
  local warnings, unused, vibrating = {}, check.copy(spec.scattering or {}), false
  ---@param format string
  local function say(format, ...) warnings[#warnings + 1] = format:format(...) end
  for _, atom in ipairs(spec.atoms) do
    vibrating = vibrating or (atom[5] or 0) > 0
    unused[atom[1]] = nil
  end
  for _, name in ipairs(check.sorted_keys(unused)) do
    if not elements[name] then say("scattering has %q, which is no element and no atom's name.", name) end
  end
  if spec.absorption == "thermal" and not vibrating then say "No atom has a B, so there is no thermal absorption." end
  return warnings
end

---@param spec halo.Crystal
---@return halo.Pattern
return function(spec)
  if not check.is_table(spec) then core.expected(spec, "the argument of halo.bloch.simulate", "a table") end
  check.options(spec, OPTIONS)
  local wavelength, angles = core.wavelength(spec.kV), tilts_of(spec.tilts or { { 0, 0 } })
  local t = math.pi * wavelength * within(spec.thickness, "thickness", 0, 1e7, "Å")
  local electrons = spec.electrons and within(spec.electrons, "electrons", 1, 1e15)
  local seed = spec.seed and check.whole(spec.seed, "seed", -MOST_SEED, MOST_SEED)
  local zone = zone_of(spec, angles)
  local beams, tilts, u0, ug = #zone.index, {}, zone.u[1], zone.u:slice(2, #zone.u)
  for k = 1, #angles do tilts[k] = { index = zone.index, diagonal = zone.diagonals[k] } end
  local ingredients = { tilts = tilts, ug = ug, device = spec.device, precision = spec.precision }

  local scale = math.exp(-2 * t * u0[2]) -- the mean absorption, which A leaves out
  local blank <close> = core.pattern(ingredients)
  local intensities = blank:intensities({ ug = ug, t = t }, nil, { progress = spec.progress }):to(core.host)
  seed = electrons and (seed or math.random(1e9))
  intensities = core.expose(intensities, scale, electrons, seed):reshape(#angles, beams)
  for k, tilt in ipairs(tilts) do tilt.intensities = intensities[k] end

  local pattern = core.pattern(ingredients)
  pattern.kV, pattern.wavelength, pattern.thickness, pattern.t = spec.kV, wavelength, spec.thickness, t
  pattern.u0, pattern.scale, pattern.tilts, pattern.seed = u0, scale, angles, seed
  pattern.beams, pattern.reflections = zone.hkl:slice(1, beams):totable(), zone.hkl:slice(2, #zone.hkl):totable()
  pattern.g, pattern.warnings = zone.g:slice(2, #zone.g):totable(), warnings_of(spec)
  for _, warning in ipairs(pattern.warnings) do warn(warning) end
  return pattern
end
