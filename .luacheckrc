std = "lua54"
max_line_length = 120
codes = true

-- A model's table is loaded in an environment that holds nothing else.
files["models"] = { std = "none", read_globals = { "inf" } }
files["scripts"] = { read_globals = { "halo" } }
-- Definitions use neither their arguments nor their classes, and declare the two globals above.
files["lua/types"] = { unused = false, globals = { "halo", "inf" } }
-- LuaUnit finds its suites among the globals, and calls each test as a method.
files["tests"] = { read_globals = { "halo" }, ignore = { "11[123]/Test%u.*", "212/self" } }
