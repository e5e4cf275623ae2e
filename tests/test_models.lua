-- What holds for every built-in model.
local lu = require "luaunit"
local catalogue = require "halo.catalogue"
local near = require("support").near

TestEveryModel = {}

function TestEveryModel.test_it_passes_the_tests_in_its_table()
  for _, name in ipairs(halo.models()) do
    local tests = catalogue.find(name).tests
    lu.assertTrue(#tests > 0, name)
    local model <close> = halo.model(name)
    for _, test in ipairs(tests) do
      near(model:eval(halo.grid { q = { test.q } }, { background = 0 }), { test.I }, test.rtol or 1e-6, 0, name)
    end
  end
end
