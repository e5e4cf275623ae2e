# `make` builds, and installs nothing. docs/development.md lists the other targets.
BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)

PACKAGES := OpenCL cminpack jansson zlib
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
INCLUDES = -Isrc -I. -D_GNU_SOURCE \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags lua5.4 libedit $(PACKAGES)))
COMPILE = $(CC) -std=c11 $(WARNINGS) $(INCLUDES) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -pthread
LUA_LIBS = $(shell pkg-config --libs lua5.4)

CLI_SOURCES := $(wildcard src/cli/*.c)
LIB_SOURCES := $(filter-out $(CLI_SOURCES),$(wildcard src/*/*.c))
EMBEDDED := $(sort $(shell find lua kernels models -type f \( -name '*.lua' -o -name '*.cl' -o -name '*.h' \)))
CLI_OBJECTS := $(CLI_SOURCES:src/%.c=$(BUILD)/obj/%.o)
LIB_OBJECTS := $(LIB_SOURCES:src/%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/files.o
TEST_SOURCES := $(wildcard tests/c/*.c)
TEST_PROGRAMS := $(TEST_SOURCES:tests/c/%.c=$(BUILD)/tests/%)

PACKAGES_SH = CC='$(CC)' scripts/tools/packages.sh
# A make within this one shares its -j, if it was given one.
SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: all clean requirements ready test-programs demo test bench
.DELETE_ON_ERROR:

all: $(BUILD)/halo $(BUILD)/libhalo.a $(BUILD)/libhalo.so $(BUILD)/halo.so

requirements:
	@$(PACKAGES_SH) mention run
	@$(PACKAGES_SH) require build

$(BUILD)/obj/%.o: src/%.c | requirements
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

# The folders are prerequisites so that a file that is removed leaves the library.
$(BUILD)/obj/files.c: $(EMBEDDED) $(sort $(dir $(EMBEDDED))) $(BUILD)/obj/philox.h scripts/tools/embed.sh
	@scripts/tools/embed.sh $(EMBEDDED) kernels/vendor/philox.h=$(BUILD)/obj/philox.h > $@

# Random123's generator as an OpenCL compiler sees it, in one file.
$(BUILD)/obj/philox.h: | requirements
	@mkdir -p $(@D)
	echo '#include <Random123/philox.h>' | $(CC) $(CPPFLAGS) -E -P -undef -ffreestanding -D__OPENCL_VERSION__=120 \
	    -DR123_USE_PHILOX_64BIT=0 -DR123_STATIC_INLINE='static inline' -x c - -o $@

$(BUILD)/obj/files.o: $(BUILD)/obj/files.c | requirements
	$(COMPILE) -c $< -o $@

$(BUILD)/libhalo.a: $(LIB_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

# nodelete: an OpenCL driver's threads may outlive dlclose.
$(BUILD)/libhalo.so: $(LIB_OBJECTS)
	$(CC) -shared -Wl,-z,nodelete $(CFLAGS) $(LDFLAGS) $^ $(LUA_LIBS) $(LIBS) -o $@

# The module for a stock lua5.4, which brings its own Lua.
$(BUILD)/halo.so: $(filter-out $(BUILD)/obj/host/%,$(LIB_OBJECTS))
	$(CC) -shared -Wl,-z,nodelete $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/halo: $(CLI_OBJECTS) $(BUILD)/libhalo.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs libedit) $(LUA_LIBS) $(LIBS) -o $@

test-programs: $(TEST_PROGRAMS)

$(BUILD)/tests/%: tests/c/%.c $(BUILD)/libhalo.a
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP $(LDFLAGS) $< $(BUILD)/libhalo.a $(LUA_LIBS) $(LIBS) -o $@

# Installs what is missing, then builds in a new make, whose pkg-config sees it.
ready:
	@$(PACKAGES_SH) install build run test $(filter bench,$(MAKECMDGOALS))
	@$(MAKE) $(SUBMAKE_FLAGS) all $(if $(filter test,$(MAKECMDGOALS)),test-programs)

demo: ready
	$(BUILD)/halo scripts/demo.lua $(BUILD)/demo.png

test: ready
	HALO_CHECK_LEAKS=1 HALO_BUILD=$(BUILD) $(BUILD)/halo tests/run.lua

bench: ready
	scripts/bench/run.sh $(BUILD)

HEADERS := $(wildcard src/*.h src/*/*.h kernels/*/*.h tests/c/*.h)
FORMATTED = $(shell find $(wildcard src kernels models tests) -name '*.[ch]' -o -name '*.cl')
TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(LIB_SOURCES) $(CLI_SOURCES) $(TEST_SOURCES))
LINTS := lint-format lint-layers lint-lua lint-types lint-warnings lint-tidy

.PHONY: format lint $(LINTS)

format:
	clang-format -i $(FORMATTED)

lint:
	@$(PACKAGES_SH) require lint build
	@$(MAKE) $(SUBMAKE_FLAGS) --keep-going --output-sync $(LINTS)

lint-format:
	@clang-format --dry-run --Werror $(FORMATTED)

lint-layers:
	@scripts/tools/layers.sh $(filter src/%,$(HEADERS)) $(LIB_SOURCES) $(CLI_SOURCES)

lint-lua:
	@luacheck --quiet --no-color $(wildcard lua models scripts tests)

lint-types:
	@command -v lua-language-server > /dev/null || \
	    { echo "lua-language-server is not on PATH; see docs/development.md" >&2; exit 1; }
	@lua-language-server --check=. --checklevel=Warning --logpath=$(abspath $(BUILD))/luals \
	    --metapath=$(abspath $(BUILD))/luals/meta

# A real build, since some warnings come only from the optimiser.
lint-warnings:
	@$(MAKE) --silent BUILD=$(BUILD)/lint CFLAGS='-O2 -Werror' all
	@scripts/tools/exports.sh $(BUILD)/lint/libhalo.so

lint-tidy: $(TIDIED)

# Without -fno-caret-diagnostics, clang counts aloud the warnings hidden in system headers.
$(BUILD)/tidy/%.ok: %.c $(HEADERS) .clang-tidy
	@clang-tidy --quiet $< -- -std=c11 -fno-caret-diagnostics $(INCLUDES) $(CPPFLAGS)
	@mkdir -p $(@D) && touch $@

clean:
	rm -rf $(BUILD)

-include $(CLI_OBJECTS:.o=.d) $(LIB_OBJECTS:.o=.d) $(TEST_PROGRAMS:=.d)
