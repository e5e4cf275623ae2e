-- In a checkout or an unpacked archive: luarocks --lua-version 5.4 make
rockspec_format = "3.0"
package = "halo"
version = "dev-1"
source = { url = "git+file://." }
description = {
  summary = "Computes and fits small-angle scattering models, on a CPU or a GPU",
  detailed = "The module and the command. docs/installation.md lists the libraries that they need.",
  license = "BSD-3-Clause",
}
supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }
build = {
  type = "make",
  variables = { CFLAGS = "$(CFLAGS)" },
  -- LuaRocks has no place for a C library, so that stays in the rock's own folder.
  install_variables = { PREFIX = "$(PREFIX)/prefix", BINDIR = "$(BINDIR)", MODULEDIR = "$(LIBDIR)" },
}
