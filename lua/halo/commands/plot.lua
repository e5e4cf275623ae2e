-- halo plot FILE...
local check = require "halo.util.check"
local data_list = require "halo.fit.data_list"
local halo = require "halo"
local reading = require "halo.data.reading"
local settings = require "halo.commands.settings"

---@param file string
---@return halo.Fit
local function saved_fit(file)
  local spec = halo.load_fit(file)
  spec.method, spec.max_steps, spec.seed = "lm", 0, nil
  return halo.fit(spec)
end

---@type halo.Command
return {
  summary = "Draw data files, and fits that halo saved. With no --plot, the picture is text.",
  draws = true,
  curves = true,
  starts_small = true,
  declare = function(parser)
    parser:argument("files", "Data files, where FILE#2 is a file's second data set; or a fit's .json."):args "+"
    settings.numeric(parser, "--qmin", "The least q to draw, in 1/Ang.")
    settings.numeric(parser, "--qmax", "The greatest.")
    settings.declare_reading(parser)
  end,
  check = function(args)
    args.plot = args.plot or not args.json and "-" or nil
  end,
  run = function(args)
    local things, names, load = {}, {}, data_list.loader()
    for _, file in ipairs(args.files) do
      local is_fit = require "halo.data.write.recognise" (file) == "a fit"
      for _, data in ipairs(is_fit and { saved_fit(file) } or load(file, reading.of(args))) do
        if type(data) == "string" then check.fail("%s", data) end
        for _, warning in ipairs(is_fit and {} or data.warnings) do warn(warning) end
        names[#names + 1] = is_fit and file or tostring(data)
        local is_cut = not is_fit and (args.qmin or args.qmax)
        things[#names] = is_cut and data --[[@as halo.Data]]:select { qmin = args.qmin, qmax = args.qmax } or data
      end
    end
    return { json = names, plot = things, text = function() return args.plot ~= "-" and table.concat(names, "\n")
      or nil end }
  end,
}
