-- NXcanSAS: an entry for each data set.
local check = require "halo.check"
local core = require "halo.core"

-- The field, its array, and its unit.
local ARRAYS = { { "q", "Q", "1/A" }, { "dq", "Qdev", "1/A" }, { "slit_width", "dQw", "1/A" },
  { "slit_length", "dQl", "1/A" }, { "q_mean", "Qmean", "1/A" }, { "qx", "Qx", "1/A" }, { "qy", "Qy", "1/A" },
  { "dq_perp", "", "1/A" }, { "I", "I", "1/cm" }, { "dI", "Idev", "1/cm" }, { "shadow", "ShadowFactor" } }

-- The standard's widths in 2D lie along x and y. These do not, so they have names of their own.
local PLANAR = { dq = "dQ_parallel", dq_perp = "dQ_perpendicular" }

---@param items halo.core.Hdf5Item[]
---@param item halo.core.Hdf5Item
---@param attributes? table<string, string>
local function add(items, item, attributes)
  items[#items + 1] = item
  for _, name in ipairs(check.sorted_keys(attributes or {})) do
    items[#items + 1] = { path = item.path, attribute = name, text = attributes and attributes[name] }
  end
end

---The attributes by which an array names its errors or widths.
---@param set table
---@return table<string, table<string, string>>
local function links_of(set)
  local widths = {}
  for k = 2, 4 do widths[#widths + 1] = set[ARRAYS[k][1]] and ARRAYS[k][2] end
  return { I = { uncertainties = set.dI and "Idev" }, Q = { resolutions = widths[1] and table.concat(widths, ",") },
    Qx = { resolutions = set.dq and PLANAR.dq }, Qy = { resolutions = set.dq and PLANAR.dq_perp } }
end

---An image is written whole, with a mask over the pixels that it lacks.
---@param items halo.core.Hdf5Item[]
---@param group string
---@param entry halo.write.Entry
local function add_data(items, group, entry)
  local set, shape, count = entry.columns, entry.shape, #entry.columns.I
  if set.slit_length or set.slit_width then -- sasdata takes either alone for a pinhole
    local zeros = core.spaced(0, 0, count, false)
    set.slit_length, set.slit_width = set.slit_length or zeros, set.slit_width or zeros
  end
  local total, columns, links = shape and shape[1] * shape[2] or count, shape and shape[2], links_of(set)
  add(items, { path = group }, { NX_class = "NXdata", canSAS_class = "SASdata", signal = "I",
    I_axes = shape and "Q,Q" or "Q", mask = total > count and "Mask" or nil })
  add(items, { path = group, attribute = "Q_indices", values = shape and { 0, 1 } or { 0 }, whole = true })
  for _, array in ipairs(ARRAYS) do
    local values, name = set[array[1]], set.qx and PLANAR[array[1]] or array[2]
    if values then
      local attributes = links[name] or {}
      attributes.units = array[3]
      if total > count then values = core.data_image(values, set.pixel, total, 0 / 0) end
      add(items, { path = group .. "/" .. name, values = values, columns = columns }, attributes)
    end
  end
  if total > count then
    local mask = core.data_image(core.spaced(0, 0, count, false), set.pixel, total, 1)
    add(items, { path = group .. "/Mask", values = mask, columns = columns, whole = true })
  end
end

---@param items halo.core.Hdf5Item[]
---@param group string
---@param entry halo.write.Entry
local function add_entry(items, group, entry)
  add(items, { path = group }, { NX_class = "NXentry", canSAS_class = "SASentry", version = "1.1", default = "sasdata" })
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
