-- halo models [NAME] [--check]
local halo = require "halo"
local models = require "halo.manual.models"
local page = require "halo.manual.page"

---@type halo.Command
return {
  summary = "List the models, or describe or test one.",
  declare = function(parser)
    parser:mutex(
      parser:argument("name", "A name, a plug-in's .lua file, or such models joined by +, * and @."):args "?",
      parser:option("--check", "Test one model. The exit status is 1 if it fails."):argname "<model>")
    parser:option("--device", "For --check. Default: $HALO_DEVICE, or the fastest.")
  end,
  run = function(args)
    if args.check then
      local result = halo.check_model(args.check, { device = args.device })
      return { json = result, text = function() return tostring(result) end, status = result.passed and 0 or 1 }
    elseif args.name then
      local about = models.about(args.name)
      return { json = about, text = function() return page.text(models.page(about)) end }
    end
    local list = models.list()
    return { json = list, text = function() return page.text(models.index(list)) end }
  end,
}
