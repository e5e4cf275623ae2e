-- halo.help: finds the page of the manual for a value or a name, and prints it.
local annotations = require "halo.manual.annotations"
local core = require "halo.core"
local halo = require "halo"
local model_page = require "halo.manual.models"
local page = require "halo.manual.page"
local reference = require "halo.manual.reference"

---@return halo.manual.Page
local function overview()
  return {
    title = "halo " .. halo.version .. " computes and fits small-angle scattering, docks, and refines diffraction.",
    {
      code = 'grid = halo.grid.log(0.001, 0.5, 200)\nI = halo.model("sphere"):eval(grid, {radius = 60})\n'
        .. "halo.plot {grid, I}",
    },
    reference.index "halo",
    {
      text = 'help(x) explains a function, an object or a model: help(halo.fit), help(grid), help "Model:eval", '
        .. 'help "cylinder". help "models" lists the models, and help "arrays" the array functions. '
        .. 'Any other word, as in help "micelle", is searched for.',
    },
  }
end

---@param entry halo.manual.Entry
---@return halo.manual.Page
local function entry_page(entry)
  local blocks = reference.item(entry.path, entry.item, true)
  page.add(blocks, reference.index(entry.path))
  return blocks
end

---Every name that has a page, with a function that makes it. The first of a name wins.
---@return table<string, fun(): halo.manual.Page>
local function topics()
  local pages = { halo = overview, models = function() return model_page.index(model_page.list()) end }
  ---@param name string
  ---@param make fun(): halo.manual.Page
  local function add(name, make) pages[name] = pages[name] or make end
  for _, name in ipairs(halo.models()) do add(name, function() return model_page.page(model_page.about(name)) end) end
  for _, entry in ipairs(reference.entries) do
    for _, name in ipairs { entry.path, entry.path:sub(#"halo." + 1) } do
      add(name, function() return entry_page(entry) end)
    end
  end
  for _, class in ipairs(reference.public_types()) do
    local short = class:match "[^.]*$"
    for _, name in ipairs { class, short, short:lower() } do add(name, function() return reference.type(class) end) end
    for _, item in ipairs(annotations.members(class)) do
      local full = reference.member_name(class, item)
      local own = short .. (item.params and ":" or ".") .. item.name
      for _, name in ipairs { own, "halo." .. own, own:lower(), item.params and item.name or nil } do
        add(name, function() return reference.item(full, item, true) end)
      end
    end
  end
  for _, entry in ipairs(reference.entries) do add(entry.item.name, pages[entry.path]) end -- as "refine"
  return pages
end

-- What a sample is called, and the pages that serve it though their words may not say so.
local SAMPLES = {
  micelle = "core_shell_sphere core_shell_ellipsoid polymer_micelle flexible_cylinder hayter_msa pair_distribution",
  protein = "guinier kratky pair_distribution molecular_weight ellipsoid hayter_msa two_yukawa",
  liposome = "vesicle multilayer_vesicle core_multi_shell lamellar_hg",
  bilayer = "lamellar lamellar_hg lamellar_hg_stack_caille vesicle core_shell_bicelle",
  nanoparticle = "sphere core_shell_sphere size_distribution",
  pore = "invariant porod dab size_distribution",
  fibre = "cylinder core_shell_cylinder flexible_cylinder elliptical_cylinder",
  polydispersity = "size_distribution",
  contrast = "sld invariant",
  rg = "guinier pair_distribution",
}
SAMPLES.fiber, SAMPLES.membrane, SAMPLES.nanodisc = SAMPLES.fibre, SAMPLES.bilayer, "core_shell_bicelle"

---The functions and models that speak of a word.
---@param word string
---@return halo.manual.Page?
local function search(word)
  local stem, rows = word:lower():gsub("s$", ""), {}
  local meant = require "halo.util.check".set_of(SAMPLES[stem] or "")
  local pattern = #stem > 3 and "%f[%w]" .. stem:gsub("%p", "%%%0") .. "s?%f[%W]"
  ---@param name string
  ---@param shown string
  ---@param title string
  ---@param text string
  local function consider(name, shown, title, text)
    if meant[name] or pattern and (name .. " " .. text):lower():find(pattern) then
      rows[#rows + 1] = { shown, title }
    end
  end
  for _, entry in ipairs(reference.entries) do
    consider(entry.path:sub(#"halo." + 1), entry.path, entry.item.doc:match "^[^.:]*":gsub("%s+", " "), entry.item.doc)
  end
  for _, name in ipairs(halo.models()) do
    local made, about = core.try(model_page.about, name)
    if made then consider(name, name, about.title, about.title .. " " .. about.help) end
  end
  return rows[1] and { title = ("These speak of %q"):format(word), { header = { "Name", "Meaning" }, rows = rows } }
end

---@param name string
---@return halo.manual.Page
local function named(name)
  local pages = topics()
  local make = pages[name] or pages[name:gsub("%.([%w_]+)$", ":%1")]
  if make then return make() end
  if name:find "[@+*/]" or name:find "%.lua$" or name:find "%.py$" then
    return model_page.page(model_page.about(name))
  end
  local names, found = {}, search(name)
  if found then return found end
  for known in pairs(pages) do names[#names + 1] = known end
  table.sort(names)
  local meant = core.nearest(name, names)
  core.fail(("there is no help on %q; %s"):format(name,
    meant and ("did you mean %q?"):format(meant) or 'help() lists the functions, and help "models" the models'))
  error "unreachable"
end

---@param fn function
---@return halo.manual.Page?
local function method_page(fn)
  for _, class in ipairs(reference.public_types()) do
    for _, item in ipairs(annotations.members(class)) do
      if item == annotations.of_function(fn) or annotations.methods_of(class)[item.name] == fn then
        return reference.item(reference.member_name(class, item), item, true)
      end
    end
  end
end

---What is not halo's.
---@param value any
---@return halo.manual.Page
local function foreign(value)
  local about = type(value) == "function" and debug.getinfo(value, "Su")
  if not about or about.what == "C" then
    local text = "It is not one of halo's. Lua's own manual is at https://www.lua.org/manual/5.4/"
    return { title = "A " .. type(value), { text = text } }
  end
  local names = {}
  for k = 1, about.nparams do names[k] = debug.getlocal(value, k) end
  names[#names + 1] = about.isvararg and "..." or nil
  local location = about.short_src .. ":" .. about.linedefined
  return { title = ("function(%s), defined at %s"):format(table.concat(names, ", "), location) }
end

---@param value any
---@return halo.manual.Page
local function page_of(value)
  if value == nil or rawequal(value, halo) then return overview() end
  if type(value) == "string" then return named(value) end
  local class = annotations.class_of(value)
  if class == "halo.Model" then
    local blocks = model_page.page(model_page.about(value))
    page.add(blocks, { text = 'help "Model" lists its methods.' })
    return blocks
  end
  if class then return reference.type(class) end
  for _, entry in ipairs(reference.entries) do
    if rawequal(entry.value, value) then return entry_page(entry) end
  end
  return type(value) == "function" and method_page(value) or foreign(value)
end

---@param topic any
---@return string
return function(topic) return page.text(page_of(topic)) end
