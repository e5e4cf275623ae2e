-- Parameters as SasView copies or saves them: rows between colons, and cells between commas.
--
--   NAME,FITTED,VALUE,ERROR,MIN,MAX,CONSTRAINT
--   NAME.width,FITTED,VALUE,ERROR,MIN,MAX,POINTS,SIGMAS,DISTRIBUTION
--   NAME,None,INDEX   of a drop-down list
--   KEY,VALUE
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local core = require "halo.core"
local names_of = require "halo.fit.names"

local sasview = {}

local TOKEN = "sasview_parameter_values"
local LONGEST = 1 << 20 -- bytes

---@param text string
---@return boolean
function sasview.recognises(text) return text:find("^%s*" .. TOKEN) ~= nil end

---A bound of "inf" gives nil, and so is none.
---@param cell? string
---@return number?
local function number(cell) return tonumber(cell or "") end

---@param text string
---@return string[][] rows
---@return table<string, string> keys
local function split(text)
  local rows, keys = {}, {}
  for line in text:gmatch "[^:\n]+" do
    local row = {}
    for cell in (line .. ","):gmatch "([^,]*)," do row[#row + 1] = cell:match("^.*%S", (cell:find "%S")) or "" end
    rows[#rows + 1], keys[row[1]] = row, #row == 2 and row[2] or nil
  end
  return rows, keys
end

---@param row string[]
---@return boolean # false for a heading, which has no value
local function has_value(row)
  return (row[2] == "True" or row[2] == "False" or row[2] == "None") and row[3] ~= nil and row[3] ~= ""
end

---@param spec halo.FitSpec
---@param name string
---@param row string[]
local function take_value(spec, name, row)
  local value, bounds = number(row[3]), #row > 6 and 5 or 4 -- a short row has no error
  if not value then check.fail("%s is %q; expected a number", row[1], row[3]) end
  spec.fixed[name] = value
  if row[2] == "True" then
    spec.free[name] = { start = value, min = number(row[bounds]), max = number(row[bounds + 1]) }
  end
end

---@param spec halo.FitSpec
---@param name string
---@param row string[]
local function take_width(spec, name, row)
  if number(row[3]) == 0 and row[2] ~= "True" then return end
  take_value(spec, name, row)
  spec.fixed[name .. "_n"], spec.fixed[name .. "_nsigma"] = number(row[#row - 2]), number(row[#row - 1])
  spec.fixed[name .. "_type"] = row[#row]
end

---@param text string
---@param options halo.ModelOptions
---@return halo.FitSpec # with no data
function sasview.read(text, options)
  if #text > LONGEST then check.fail("SasView's parameters are larger than the limit of %d MB", LONGEST >> 20) end
  local rows, keys = split(text)
  local form, structure = keys.model_name or keys.fitpage_model, keys.fitpage_structure or "None"
  if not form or not (form .. structure):find "^[%w_]+$" then core.expected(form, "model_name", "a model's name") end
  local alone = structure == "None" or structure == form
  local model = catalogue.model(alone and form or form .. "@" .. structure, options)
  local spec, names = { model = model, fixed = {}, free = {} }, names_of(model).of
  spec.qmin, spec.qmax = number(keys.q_range_min), number(keys.q_range_max)
  for _, name in ipairs { "n", "n_shells", "case_num" } do
    if names[name] and names[name].whole then spec.fixed[name] = number(keys.multiplicity) end
  end
  for _, row in ipairs(rows) do
    local name, is_width = row[1]:gsub("%.width$", "_pd")
    if not (has_value(row) and (#row >= 5 or names[name] and is_width == 0)) then
      if names[name] then warn(("SasView's entry for %s cannot be read, and is left out."):format(row[1])) end
    elseif is_width > 0 then
      if keys.polydisperse_params ~= "False" then take_width(spec, name, row) end
    elseif not (names[name] and names[name].kind == "magnetic" and keys.magnetic_params == "False") then
      take_value(spec, name, row)
      if #row > 7 then warn(("The constraint on %s is not carried over; tie it again."):format(name)) end
    end
  end
  core.check_pars(model, spec.fixed)
  if keys.smearing or keys.weighting then
    warn "SasView's smearing and weighting are not carried over; a fit takes the data's own resolution and dI."
  end
  return spec
end

return sasview
