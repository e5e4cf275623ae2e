-- The fit pages in what SasView copies or saves, in one form whatever the version.
--
-- Copied and saved parameters are rows between colons or line ends, of cells between commas. JSON has the same rows.
--
--   NAME,FITTED,VALUE,ERROR,MIN,MAX,CONSTRAINT
--   NAME.width,FITTED,VALUE,ERROR,MIN,MAX,POINTS,SIGMAS,DISTRIBUTION
--   NAME,None,INDEX   of a drop-down list
--   KEY,VALUE
local check = require "halo.util.check"
local core = require "halo.core"
local files = require "halo.data.load"

local pages = {}

---@class halo.sasview.Row
---@field name string
---@field fitted boolean
---@field value? string nil for a heading
---@field min? string
---@field max? string
---@field formula? string of its constraint
---@field points? string
---@field sigmas? string
---@field distribution? string

---@class halo.sasview.Page
---@field keys table<string, string> by the names of version 5
---@field rows halo.sasview.Row[]
---@field data? halo.Data|string or why it cannot be used
---@field smearing? string "none", "own", "pinhole" or "slit", where the file says it in words
---@field left_out? boolean of the project's simultaneous fit

---@class halo.sasview.Pages: {[integer]: halo.sasview.Page}
---@field simultaneous? boolean

local TOKEN = "sasview_parameter_values"
local LONGEST = 1 << 20 -- bytes of parameters as text
local FLAGS = check.set_of "True False None"

---@param page halo.sasview.Page
---@param cells string[]
local function add_row(page, cells)
  while cells[#cells] == "" do cells[#cells] = nil end
  local name, bounds = cells[1] or "", #cells > 6 and 5 or 4 -- a short row has no error
  if #cells == 2 or not FLAGS[cells[2]] then
    page.keys[name] = cells[2]
    return
  end
  local row = { name = name, fitted = cells[2] == "True", min = cells[bounds], max = cells[bounds + 1] }
  row.value = (cells[2] ~= "None" or tonumber(cells[3])) and cells[3] or nil
  if name:find "%.width$" and #cells > 7 then
    row.points, row.sigmas, row.distribution = cells[#cells - 2], cells[#cells - 1], cells[#cells]
  else
    local items = table.concat(cells, ",", 7)
    local reversed = items:reverse():match "^%)['\"]([^'\"]*)['\"]"
    row.formula = reversed and reversed:reverse()
  end
  page.rows[#page.rows + 1] = row
end

---@param text string
---@param path string
---@return halo.sasview.Pages
local function from_text(text, path)
  if #text > LONGEST then check.fail("%s is larger than the limit of %d MB for parameters", path, LONGEST >> 20) end
  local page = { keys = {}, rows = {} }
  for line in text:gmatch "[^:\r\n]+" do
    local cells = {}
    for cell in (line .. ","):gmatch "([^,;\t]*)[,;\t]" do
      cells[#cells + 1] = cell:match('^.*[^%s"]', (cell:find '[^%s"]')) or ""
    end
    add_row(page, cells)
  end
  return { page }
end

---@param value any
---@return table
local function as_table(value)
  return type(value) == "table" and (value.__type__ and as_table(value.data) or value) or {}
end

---@param value any a cell of a row in JSON
---@return string
local function cell_of(value)
  if type(value) ~= "table" then return value and tostring(value) or "None" end
  local last = as_table(value)[#as_table(value)]
  return type(last) == "string" and ("('%s')"):format(last) or "()"
end

---@param stored table
---@param data halo.Data|string
---@return halo.sasview.Page
local function json_page(stored, data)
  local page = { keys = {}, rows = {}, data = data }
  for _, name in ipairs(check.sorted_keys(stored, "a page")) do
    local cells = { name }
    for k, cell in ipairs(as_table(stored[name])) do cells[k + 1] = cell_of(cell) end
    add_row(page, cells)
  end
  return page
end

---@param text string
---@param path string
---@param options? halo.Reading
---@return halo.sasview.Pages
local function from_json(text, path, options)
  local project, list, checked = as_table(core.parse_json(text, path, true)), {}, {}
  for key, tab in pairs(project) do
    if tostring(key):find "cs_tab" then list.simultaneous, checked = true, as_table(as_table(tab).checked_models) end
  end
  for _, data in ipairs(files.each(path, options)) do
    if type(data) == "string" then warn(data, "; its pages are left out") end
    for _, stored in ipairs(as_table(as_table(project[data.meta and data.meta.sasview_id]).fit_params)) do
      local page = json_page(as_table(stored), data)
      local name = page.keys.tab_name or ""
      page.left_out = checked[name] == false or checked[name:gsub("^M", "FitPage")] == false
      list[#list + 1] = page
    end
  end
  return list
end

-- Version 4's settings, and their later names.
local KEYS_4 = {
  formfactorcombobox = "model_name", structurecombobox = "fitpage_structure", qmin = "q_range_min",
  qmax = "q_range_max",
  multi_factor = "multiplicity", enable_disp = "polydisperse_params", magnetic_on = "magnetic_params",
  m_name = "tab_name", enable2D = "2D_params",
}
local WEIGHTING_4 = { dI_noweight = "0", dI_didata = "1", dI_sqrdata = "2", dI_idata = "3" }
local SMEARING_4 = { disable_smearer = "none", enable_smearer = "own", pinhole_smearer = "pinhole",
  slit_smearer = "slit" }

---Each element of the XML in turn: its parent's name, its own, and its attributes.
---@param text string
---@param path string
---@return fun(): string?, string?, table<string, string>?
local function elements(text, path)
  local outline, at = core.outline_xml(text, path), 1
  return function()
    if at > #outline then return end
    local attributes, parent, name, key, after = {}, ("zzz"):unpack(outline, at)
    at = after
    while key ~= "" do attributes[key], key, at = ("zz"):unpack(outline, at) end
    return parent, name, attributes
  end
end

---Version 4 has a row for a width's points and sigmas too, and its distribution apart.
---@param page halo.sasview.Page
---@param settings table<string, string>
local function finish_4(page, settings)
  for old, new in pairs(KEYS_4) do page.keys[new] = settings[old] ~= "" and settings[old] or nil end
  for old, code in pairs(WEIGHTING_4) do
    page.keys.weighting = settings[old] == "True" and code or page.keys.weighting
  end
  for old, kind in pairs(SMEARING_4) do page.smearing = settings[old] == "True" and kind or page.smearing end
  page.keys.smearing_min = settings.dxw
  page.keys.smearing_max = page.smearing == "slit" and settings.dxl or settings.dx_percent
  for _, row in ipairs(page.rows) do
    local size = row.name:match "^(.*)%.width$"
    if size then
      row.points, row.sigmas, row.distribution = settings[size .. ".npts"], settings[size .. ".nsigmas"],
        settings[row.name]
    end
  end
end

---@param list halo.sasview.Pages
---@param constraint table<string, string>
local function constrain_4(list, constraint)
  for _, page in ipairs(list) do
    for _, row in ipairs(page.keys.tab_name == constraint.model_cbox and page.rows or {}) do
      if row.name == constraint.param_cbox and constraint.constraint ~= "" then row.formula = constraint.constraint end
    end
  end
end

---@param text string
---@param path string
---@param options? halo.Reading
---@return halo.sasview.Pages
local function from_xml(text, path, options)
  local sets, list, settings, constraints = files.each(path, options), {}, {}, {}
  local count, first = 0, 1 -- of the data sets so far, and of this entry
  for parent, name, attributes in elements(text, path) do
    local page, own = list[#list], settings[#list] ---@cast attributes table<string, string>
    if name == "SASentry" then
      first = count + 1
    elseif name == "SASdata" then
      count = count + 1
    elseif name == "fitting_plug_in" then
      list[#list + 1], settings[#list + 1] = { keys = {}, rows = {}, data = first <= count and sets[first] or nil }, {}
    elseif name == "constraint" then
      list.simultaneous, constraints[#constraints + 1] = true, attributes
    elseif name == "model_item" then
      list.simultaneous = true
    elseif page and attributes.name and (parent == "disp_obj_dict" or attributes.name:find "%.n[%l]+$") then
      own[attributes.name] = attributes.value
    elseif page and name == "parameter" and attributes.name and parent ~= "str_parameters" then
      page.rows[#page.rows + 1] = { name = attributes.name, fitted = attributes.selected_to_fit == "True",
        value = attributes.value, min = attributes.minimum_value, max = attributes.maximum_value }
    elseif page then
      own[name] = attributes[name]
    end
  end
  local fitted = { simultaneous = list.simultaneous }
  for k, page in ipairs(list) do
    finish_4(page, settings[k])
    page.keys.tab_name = page.keys.tab_name or ("M" .. k)
    fitted[#fitted + 1] = page.keys.model_name and page or nil
  end
  for _, constraint in ipairs(constraints) do constrain_4(fitted, constraint) end
  return fitted
end

---The function that reads such a text, or nil if it is not SasView's.
---@param text string
---@return (fun(text: string, path: string, options?: halo.Reading): halo.sasview.Pages)?
function pages.reader(text)
  return text:find('^%s*"?' .. TOKEN) and from_text
    or text:find "^%s*{" and text:find('"fit_data"', 1, true) and from_json
    or text:find "^%s*<" and text:find("<fitting_plug_in", 1, true) and from_xml
    or nil
end

return pages
