-- The docking search itself, which tests/c/dock_search.c holds to a plain count.
local lu = require "luaunit"
local support = require "support"

TestDockSearch = {}

function TestDockSearch.test_every_engine_equals_a_plain_count()
  lu.assertEquals({ support.run { support.build .. "/tests/dock_search" } }, { 0, "", "" })
end
