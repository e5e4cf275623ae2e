-- halo models [NAME]
local models = require "halo.manual.models"
local page = require "halo.manual.page"

---@type halo.Command
return {
  summary = "List the models, or describe one.",
  declare = function(parser) parser:argument("name", "A model, or FORM@STRUCTURE."):args "?" end,
  run = function(args)
    if args.name then
      local about = models.about(args.name)
      return { json = about, text = function() return page.text(models.page(about)) end }
    end
    local list = models.list()
    return { json = list, text = function() return page.text(models.index(list)) end }
  end,
}
