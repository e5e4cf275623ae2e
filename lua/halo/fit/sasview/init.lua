-- SasView's copied parameters, pages and projects, as the table of halo.fit.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local pages = require "halo.fit.sasview.pages"
local part = require "halo.fit.sasview.part"

local sasview = {}

---@param text string
---@return boolean
function sasview.recognises(text) return pages.reader(text) ~= nil end

---@param list halo.sasview.Pages
---@param page any its number, or its name
---@return halo.sasview.Page
local function choose(list, page)
  for k, each in ipairs(list) do
    if k == page or each.keys.tab_name == page then return each end
  end
  return core.expected(page, "page", (#list == 1 and "1, as there is one page" or "1 to " .. #list)
    .. ", or a page's name")
end

---@param text string
---@param path string
---@param reading? halo.Reading
---@return halo.sasview.Pages
local function read_pages(text, path, reading)
  local read = pages.reader(text)
  if not read then check.fail("%s is no project of SasView; expected no page", path) end ---@cast read -nil
  local list = read(text, path, reading)
  if not list[1] then check.fail("%s has no fit page; expected halo.load for its data", path) end
  return list
end

---@param page halo.sasview.Page
---@return halo.Data?
local function data_of(page)
  local data = page.data
  if type(data) == "string" then core.fail(data) end ---@cast data halo.Data?
  for _, warning in ipairs(data and data.warnings or {}) do warn(warning) end
  return data
end

---The data of a page.
---@param text string
---@param path string
---@param page integer|string
---@param reading halo.Reading
---@return halo.Data
function sasview.data(text, path, page, reading)
  local data = data_of(choose(read_pages(text, path, reading), page))
  if not data then check.fail("%s holds no data for that page", path) end
  return data --[[@as halo.Data]]
end

---Saved parameters do not say what their page was called. It is the one that a constraint on another value names.
---@param page halo.sasview.Page
---@param name string
---@param formula string
---@return fun(tab: string): string?
local function own_page(page, name, formula)
  local own = page.keys.tab_name
  if not own and not formula:find("%." .. name .. "%f[^%w_]") then
    own = formula:match "(%a[%w_]*)%.%a"
    warn(("The constraint %s = %s is taken to speak of its own page."):format(name, formula))
  end
  return function(tab) return tab == own and "" or nil end
end

---@param page halo.sasview.Page
---@param options halo.ModelOptions
---@param tabs? table<string, boolean> the pages of a simultaneous fit
---@return halo.FitPart
local function open_page(page, options, tabs)
  local spec, formulas = part.of(page, options)
  spec.data = data_of(page)
  if spec.data then spec.resolution = part.resolution(page, spec.data) end
  for _, name in ipairs(check.sorted_keys(formulas)) do
    local tie = part.tie(formulas[name], tabs and function(tab) return tabs[tab] and tab .. "." or nil end
      or own_page(page, name, formulas[name]))
    spec.free[name] = nil
    if tie then
      spec.tied = spec.tied or {}
      spec.tied[name] = tie
    else
      warn(("The constraint %s = %s needs another page, so %s is fixed at its value."):format(name, formulas[name],
        name))
    end
  end
  return spec
end

---@param list halo.sasview.Pages
---@return halo.sasview.Page[] # those that are fitted at once
local function joined(list)
  local together, linked = {}, list.simultaneous
  for _, page in ipairs(list) do
    together[#together + 1] = not page.left_out and page or nil
    for _, row in ipairs(page.rows) do
      linked = linked or row.formula and not part.tie(row.formula, function(tab) return tab == page.keys.tab_name
        and "" or nil end)
    end
  end
  return linked and together or {}
end

---@param together halo.sasview.Page[]
---@param options halo.ModelOptions
---@return halo.FitSpec
local function open_parts(together, options)
  local parts, tabs = {}, {}
  for k, page in ipairs(together) do tabs[page.keys.tab_name or ("M" .. k)] = true end
  for k, page in ipairs(together) do
    local name = page.keys.tab_name or ("M" .. k)
    parts[k] = blame.within(name .. ": ", open_page, page, options, tabs)
    parts[k].name = name
  end
  return { parts = parts }
end

---@param text string
---@param path string
---@param options halo.ModelOptions
---@param page? integer|string
---@param reading? halo.Reading
---@return halo.FitSpec
---@return (fun(data?: halo.Data): halo.FitResolution|boolean?)? # its resolution, if that waits for the data
function sasview.read(text, path, options, page, reading)
  local list = read_pages(text, path, reading)
  local together = page and {} or joined(list)
  if together[2] then return blame.within(path .. ": ", open_parts, together, options) end
  if list[2] and not page then
    warn(("%s has %d pages, and the first is taken; %s#2 is the second."):format(path, #list, path))
  end
  local chosen = blame.within(path .. ": ", choose, list, page or 1)
  local spec = blame.within(path .. ": ", open_page, chosen, options)
  return spec, not spec.data and function(data) return part.resolution(chosen, data) end or nil
end

return sasview
