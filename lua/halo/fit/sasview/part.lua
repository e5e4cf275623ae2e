-- One of SasView's fit pages as a part of a fit.
local catalogue = require "halo.model.catalogue"
local check = require "halo.util.check"
local core = require "halo.core"
local names_of = require "halo.fit.names"

local part = {}

-- By model, what earlier versions called its parameters.
local RENAMED = {
  broad_peak = { lorentz_scale = "peak_scale", lorentz_length = "correlation_length", lorentz_exp = "width_exp" },
}

-- A parameter that tells each structure factor. The first that a page has decides.
local STRUCTURES = {
  { "charge", "hayter_msa" }, { "stickiness", "stickyhardsphere" }, { "welldepth", "squarewell" },
  { "z1", "two_yukawa" }, { "radius_effective", "hardsphere" }, { "radius_effective_mode", "hardsphere" },
  { "volfraction", "hardsphere" },
}

local WEIGHTING = { ["0"] = "absolute", ["2"] = "counting", ["3"] = "relative" }

---A bound of "inf" gives nil, and so is none.
---@param cell? string
---@return number?
local function number(cell) return tonumber(cell or "") end

---Saved parameters have no key for it: version 6 has a heading, and version 5 only its parameters.
---@param page halo.sasview.Page
---@param form string
---@return string?
local function structure_of(page, form)
  local named = page.keys.fitpage_structure
  if named then return named ~= "None" and named ~= form and named or nil end
  local extra, headings = {}, {}
  for _, row in ipairs(page.rows) do (row.value and extra or headings)[row.name] = true end
  for _, p in ipairs(catalogue.find(form).parameters or {}) do extra[p[1]] = nil end
  for _, sign in ipairs(STRUCTURES) do
    if headings[sign[2]] and sign[2] ~= form then return sign[2] end
  end
  for _, sign in ipairs(STRUCTURES) do
    if extra[sign[1]] then return sign[2] end
  end
end

---@param name string
---@param form string
---@return string
local function todays_name(name, form)
  local moment, sld = name:match "^(%w+):([%w_]+)$" -- version 4 has M0:sld and up:frac_i
  name = moment == "up" and "up_" .. sld or moment and sld .. "_" .. moment or name:gsub("%.width$", "_pd")
  return name == "up_angle" and "up_phi" or (RENAMED[form] or {})[name] or name
end

---@param spec halo.FitPart
---@param name string
---@param row halo.sasview.Row
local function take_value(spec, name, row)
  local value = number(row.value)
  if not value then check.fail("%s is %q; expected a number", row.name, row.value) end
  spec.fixed[name] = value
  spec.free[name] = row.fitted and { start = value, min = number(row.min), max = number(row.max) } or nil
  if row.name:find "%.width$" then
    spec.fixed[name .. "_n"], spec.fixed[name .. "_nsigma"] = number(row.points), number(row.sigmas)
    spec.fixed[name .. "_type"] = row.distribution
  end
end

---@param page halo.sasview.Page
---@param row halo.sasview.Row
---@param p? halo.Parameter that it is, or is the width of
---@return boolean
local function is_in_use(page, row, p)
  if row.name:find "%.width$" and (page.keys.polydisperse_params == "False" or number(row.value) == 0
    and not row.fitted) then
    return false
  end
  if p and p.kind == "orientation" then return page.keys["2D_params"] ~= "False" end
  return row.value ~= nil and not (p and p.kind == "magnetic" and page.keys.magnetic_params == "False")
end

---The resolution. SasView keeps a position in a list, which has the data's own only if they have any.
---@param page halo.sasview.Page
---@param data? halo.Data
---@return halo.FitResolution|boolean? # nil for the data's own
function part.resolution(page, data)
  local kind, index = page.smearing, number(page.keys.smearing)
  if not kind and index then
    if not data and (index == 1 or index == 2) then
      warn("What SasView's smearing means depends on the data, so it is not carried over; "
        .. "the data's own resolution is used.")
      return nil
    end
    local has_own = not data or data.dq or data.slit_length or data.slit_width
    kind = (has_own and { "none", "own", "pinhole", "slit" } or { "none", "pinhole", "slit" })[index + 1]
      or check.fail("smearing is %s, which these data do not offer; expected the data of that page", page.keys.smearing)
  end
  local least, most = number(page.keys.smearing_min) or 0, number(page.keys.smearing_max) or 0
  if kind == "pinhole" then return most > 0 and { dq_over_q = most / 100 } end
  if kind == "slit" then return least + most > 0 and { slit_length = most, slit_width = least } end
  if kind == "none" then return false end
end

---It has no ties and no resolution yet.
---@param page halo.sasview.Page
---@param options halo.ModelOptions
---@return halo.FitPart
---@return table<string, string> formulas SasView's constraints, by halo's names
function part.of(page, options)
  local keys, formulas = page.keys, {}
  local form = keys.model_name or keys.fitpage_model
  if not form and page.rows[1] then
    core.fail "no model is named, as in what version 4 copies; expected its saved page, or model_name,NAME as a row"
  end
  if not form or not (form .. (keys.fitpage_structure or "")):find "^[%w_]+$" then
    core.expected(form, "model_name", "a model's name")
  end
  local structure = structure_of(page, form)
  local model = catalogue.model(structure and form .. "@" .. structure or form, options)
  local spec, names = { model = model, fixed = {}, free = {} }, names_of(model).of
  spec.qmin, spec.qmax = number(keys.q_range_min), number(keys.q_range_max)
  spec.errors = WEIGHTING[keys.weighting] and { [WEIGHTING[keys.weighting]] = 1 }
  for _, name in ipairs { "n", "n_shells", "case_num" } do
    if names[name] and names[name].whole then spec.fixed[name] = number(keys.multiplicity) end
  end
  for name in pairs(keys) do
    if names[name] then warn(("SasView's entry for %s cannot be read, and is left out."):format(name)) end
  end
  for _, row in ipairs(page.rows) do
    local name = todays_name(row.name, form)
    local p = names[(name:gsub("_pd$", ""))]
    if name == "up_phi" and row.name ~= name and p and is_in_use(page, row, p) then
      warn "SasView's up_angle is taken for up_phi. Its magnetic angles have been redefined since, so check them."
    end
    if (p or row.min) and is_in_use(page, row, p) then
      take_value(spec, name, row)
      formulas[name] = row.formula
    end
  end
  if structure and (spec.fixed.radius_effective_mode or 1) > 0 then -- it is computed
    spec.fixed.radius_effective, spec.free.radius_effective, formulas.radius_effective = nil, nil, nil
  end
  core.check_pars(model, spec.fixed)
  return spec, formulas
end

---A constraint as the formula of a tie.
---@param formula string
---@param owner fun(tab: string): string? what is to stand before a name of that page
---@return string? # nil if it needs a page that has no owner
function part.tie(formula, owner)
  local known = true
  formula = formula:gsub("%*%*", "^"):gsub("%.width", "_pd"):gsub("([%a_][%w_]*)%.([%a_])", function(tab, letter)
    local prefix = (tab == "np" or tab == "numpy" or tab == "math") and "" or owner(tab)
    known = known and prefix ~= nil
    return (prefix or "") .. letter
  end)
  return known and formula or nil
end

return part
