-- NXcanSAS: an entry for each data set.
local check = require "halo.util.check"
local core = require "halo.core"
local whole_image = require "halo.data.write.image"

-- The field, its array, and its unit.
local Q_UNIT = "1/angstrom"
local ARRAYS = { { "q", "Q", Q_UNIT }, { "dq", "Qdev", Q_UNIT }, { "slit_width", "dQw", Q_UNIT },
  { "slit_length", "dQl", Q_UNIT }, { "q_mean", "Qmean", Q_UNIT }, { "qx", "Qx", Q_UNIT }, { "qy", "Qy", Q_UNIT },
  { "dq_perp", "", Q_UNIT }, { "I", "I", "1/cm" }, { "dI", "Idev", "1/cm" }, { "shadow", "ShadowFactor" } }

-- The standard's widths in 2D lie along x and y. These do not, so they have names of their own.
local PLANAR = { dq = "dQ_parallel", dq_perp = "dQ_perpendicular" }

---@param items halo.core.Hdf5Item[]
---@param item halo.core.Hdf5Item
---@param attributes? table<string, string|string[]|nil>
local function add(items, item, attributes)
  items[#items + 1] = item
  for _, name in ipairs(check.sorted_keys(attributes or {})) do
    items[#items + 1] = { path = item.path, attribute = name, text = attributes and attributes[name] }
  end
end

---The names of the widths. sasdata needs those that go in pairs to be listed as pairs, and in this order.
---@param set table
---@return string|string[]?
local function resolutions_of(set)
  if set.slit_length then return { "dQw", "dQl", set.dq and "Qdev" } end
  return set.dq and (set.qx and { PLANAR.dq, PLANAR.dq_perp } or "Qdev")
end

---@param items halo.core.Hdf5Item[]
---@param group string
---@param entry halo.write.Entry
local function add_data(items, group, entry)
  local set, shape, count = entry.columns, entry.shape, #entry.columns.I
  local zeros, columns = core.spaced(0, 0, count, false), shape and shape[2] or set.qx and count
  if set.slit_length or set.slit_width then
    set.slit_length, set.slit_width = set.slit_length or zeros, set.slit_width or zeros
  end
  if set.dq_perp then set.dq = set.dq or zeros end
  add(items, { path = group }, { NX_class = "NXdata", canSAS_class = "SASdata", signal = "I",
    I_axes = set.qx and { "Q", "Q" } or "Q", mask = "Mask" })
  add(items, { path = group, attribute = "Q_indices", values = set.qx and { 0, 1 } or { 0 }, whole = true })
  for _, array in ipairs(ARRAYS) do
    local field, name = array[1], set.qx and PLANAR[array[1]] or array[2]
    if set[field] then
      add(items, { path = group .. "/" .. name, values = whole_image(entry, set[field]), columns = columns }, {
        units = array[3],
        uncertainties = field == "I" and set.dI and "Idev" or nil,
        resolutions = field:find "^q[xy]?$" and resolutions_of(set),
      })
    end
  end
  if set.qx then -- the definition has only this vector; other programs look for Qx and Qy
    local vector = require "halo".concatenate { whole_image(entry, set.qx), whole_image(entry, set.qy) }
    add(items, { path = group .. "/Q", values = vector, columns = columns, pairs = true },
      { units = Q_UNIT, resolutions = resolutions_of(set) })
  end
  add(items, { path = group .. "/Mask", values = whole_image(entry, zeros, 1), columns = columns, whole = true })
end

---@param items halo.core.Hdf5Item[]
---@param group string
---@param entry halo.write.Entry
local function add_entry(items, group, entry)
  add(items, { path = group }, { NX_class = "NXentry", canSAS_class = "SASentry", version = "1.1",
    default = "sasdata" })
  add(items, { path = group .. "/definition", text = "NXcanSAS" })
  add(items, { path = group .. "/title", text = entry.title })
  add_data(items, group .. "/sasdata", entry)
  add(items, { path = group .. "/sasnote" }, { NX_class = "NXnote", canSAS_class = "SASnote" })
  local run, taken = "", { [""] = true, ["."] = true }
  for _, note in ipairs(entry.notes) do
    local name = note[1]:sub(1, 200):gsub("/", "_")
    if name == "run" then
      run = note[2]
    elseif not taken[name] then
      taken[name] = true
      add(items, { path = group .. "/sasnote/" .. name, text = note[2] })
    end
  end
  add(items, { path = group .. "/run", text = run })
end

---@param entries halo.write.Entry[]
---@param path string
return function(entries, path)
  -- A reader takes the entries in the order of their names.
  local items, name = {}, ("sasentry%%0%dd"):format(math.max(2, #tostring(#entries)))
  add(items, { path = "/", attribute = "default", text = name:format(1) })
  add(items, { path = "/", attribute = "creator", text = "halo " .. core.version })
  for k, entry in ipairs(entries) do add_entry(items, "/" .. name:format(k), entry) end
  core.write_hdf5(path, items)
end
