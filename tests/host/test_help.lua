-- halo.help, and the pages of the manual that share its source.
local lu = require "luaunit"
local reference = require "halo.manual.reference"
local support = require "support"

local function help(topic)
  local usual, printed = print, nil
  rawset(_G, "print", function(text) printed = text end)
  local ok, why = pcall(halo.help, topic)
  rawset(_G, "print", usual)
  return assert(ok and printed, why)
end

TestHelp = {}

function TestHelp.test_a_function_is_found_by_value_and_by_name()
  local text = help(halo.grid.log)
  support.contains(text, { "halo.grid.log(qmin, qmax, n [, widths])", "evenly spaced in log q", "slit_length" })
  lu.assertEquals({ help "halo.grid.log", help "grid.log" }, { text, text })
  support.contains(help(halo.devices), "the fastest first") -- written in C
end

function TestHelp.test_a_method_is_found_by_value_and_by_name()
  local text = help(halo.model "sphere".eval)
  support.contains(text, { "Model:eval(grid [, pars [, options]])", "cutoff", "halo.Buffer" })
  lu.assertEquals({ help "Model:eval", help "model.eval", help "eval" }, { text, text, text })
end

function TestHelp.test_an_array_function_is_also_a_method_of_buffers()
  local text = help(halo.maximum)
  support.contains(text, { "halo.maximum(a, b [, options])", "the larger", "out?" })
  lu.assertEquals({ help "Buffer:maximum", help(halo.host:buffer("f64", 1).maximum) }, { text, text })
end

function TestHelp.test_an_object_lists_its_fields_and_methods()
  support.contains(help(halo.host:buffer("f64", 1)), { "halo.Buffer", "dtype", ":totable()", ":close()" })
  support.contains(help(halo.data { q = { 1 }, I = { 1 } }), { "halo.Data", "dI?", "title" })
end

function TestHelp.test_everything_in_halo_has_a_page()
  local overview = help() .. help "arrays":gsub("\n  ", "\nhalo.")
  for name, value in pairs(halo) do
    support.contains(overview, "halo." .. name)
    support.contains(help("halo." .. name), "halo." .. name)
    if type(value) == "function" then lu.assertStrMatches(help(value), "halo%.[%w_]+%(.*") end
  end
  for _, class in ipairs(reference.public_types()) do support.contains(help(class), class) end
end

function TestHelp.test_a_model_has_the_page_of_the_command()
  local text = help "cylinder"
  lu.assertStrMatches(text, ".*\n  length +400 +Ang +>= 0 +length of the cylinder\n.*")
  support.contains(text, { "A right circular cylinder", "7  half diagonal", "Pedersen" })
  lu.assertEquals(select(2, support.halo { "models", "cylinder" }), text .. "\n")
  support.contains(help(halo.model "cylinder"), text)
  support.contains(help "cylinder@hardsphere", { "volfraction", "the beta approximation" })
end

function TestHelp.test_a_plug_in_has_a_page_and_a_broken_one_spoils_no_list()
  local env = { HALO_MODEL_PATH = support.folder "own" }
  local path = support.write("own/ball.lua", support.read "docs/models.md":match "```lua ball.lua\n(.-)```")
  support.write("own/broken.lua", "return { titel = '' }")
  support.contains(help(path), { "A uniform sphere", "radius" })
  support.contains(select(2, support.halo({ "models" }, { env = env })), { "Your own", "ball", "broken.lua:1:" })
end

function TestHelp.test_every_parameter_of_every_model_is_described()
  for _, name in ipairs(halo.models()) do
    for _, p in ipairs(require("halo.manual.models").about(name).parameters) do
      lu.assertNotEquals(p.description, "", name .. "." .. p.name)
    end
  end
end

function TestHelp.test_an_unknown_name_suggests_the_nearest()
  support.raises({ '"cilinder"', 'did you mean "cylinder"' }, function() halo.help "cilinder" end)
  support.raises("help() lists", function() halo.help "zzzzzzzzzzzz" end)
end

function TestHelp.test_a_users_function_shows_its_arguments_and_place()
  support.contains(help(function(first, second) return first + second end), { "(first, second)", "test_help.lua" })
end

function TestHelp.test_the_manual_is_written_and_a_stale_page_is_noticed()
  local tool, folder = "scripts/tools/manual.lua", support.folder "manual"
  lu.assertEquals({ support.halo { tool, folder } }, { 0, "", "" })
  support.contains(support.read(folder .. "/reference.md"), { "### halo.fit", "#### Model:eval" })
  support.contains(support.read(folder .. "/catalogue.md"), { "## sphere", "| `radius` | `50` | `Ang` | `>= 0` |" })
  lu.assertEquals(support.halo { tool, "--check", folder }, 0)
  support.write("manual/catalogue.md", "# The models\n")
  support.contains(select(3, support.halo { tool, "--check", folder }), "catalogue.md is out of date")
end
