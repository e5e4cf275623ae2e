# `make` builds, and installs nothing. docs/development.md lists the other targets.
BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MODULEDIR ?= $(LIBDIR)/lua/5.4
ADAPTERDIR ?= $(LIBDIR)/halo
OBJCOPY ?= objcopy
CLANG ?= $(if $(filter x86_64,$(shell uname -m)),$(shell command -v clang))
MPICC ?= $(shell command -v mpicc)

VERSION := $(shell sed -n 's/^.define HALO_VERSION "\(.*\)"/\1/p' src/halo.h)
# It changes only if a program built against an earlier halo.h would break.
SONAME := libhalo.so.1

PACKAGES := OpenCL cminpack expat jansson liblbfgs zlib
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
INCLUDES = -Isrc -I. -D_GNU_SOURCE -DHALO_ADAPTER_FOLDER='"$(ADAPTERDIR)"' \
    $(call system_includes,lua5.4 libedit $(PACKAGES))
COMPILE = $(CC) -std=c11 $(WARNINGS) $(INCLUDES) $(RENAMED) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -pthread
LUA_LIBS = $(shell pkg-config --libs lua5.4)

SOURCES := $(sort $(shell find src -name '*.c'))
CLI_SOURCES := $(wildcard src/cli/*.c)
ADAPTER_SOURCES := $(wildcard src/adapter/*.c)
LIB_SOURCES := $(filter-out $(CLI_SOURCES) $(ADAPTER_SOURCES),$(SOURCES))
EMBEDDED := $(sort $(shell find lua kernels models -type f \( -name '*.lua' -o -name '*.cl' -o -name '*.h' \)))
CLI_OBJECTS := $(CLI_SOURCES:src/%.c=$(BUILD)/obj/%.o)
PLAIN_OBJECTS := $(LIB_SOURCES:src/%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/files.o
# The kernels that are compiled for the processor. They do not depend on CFLAGS, so builds may share the folder.
NATIVE ?= $(BUILD)/native
NATIVE_OBJECTS := $(if $(CLANG),$(patsubst models/%.lua,$(NATIVE)/%.o,$(wildcard models/*.lua)) $(NATIVE)/common.o)
LIB_OBJECTS := $(PLAIN_OBJECTS) $(NATIVE_OBJECTS) $(if $(CLANG),$(BUILD)/obj/table.o)
TEST_SOURCES := $(wildcard tests/c/*.c)
TEST_PROGRAMS := $(TEST_SOURCES:tests/c/%.c=$(BUILD)/tests/%) $(BUILD)/tests/example $(BUILD)/tests/example++ $(BUILD)/tests/fit_file

# Each is built where its library is.
ADAPTERS := $(if $(shell pkg-config --exists hdf5 2>/dev/null && echo y),$(BUILD)/halo-hdf5.so $(BUILD)/halo-hdf5-reader) \
    $(if $(MPICC),$(BUILD)/halo-mpi.so)
system_includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))

# Before a command: shows one short line in its place, unless V=1.
QUIET = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@echo "  $(1) $(@:$(BUILD)/%=%)" && )

MENTIONED := native run
PACKAGES_SH = CC='$(CC)' HALO='$(BUILD)/halo' scripts/tools/packages.sh
# A make within this one shares its -j, if it was given one.
SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: all clean requirements ready test-programs demo test test-python bench manual install uninstall dist always
.DELETE_ON_ERROR:

all: $(BUILD)/halo $(BUILD)/libhalo.a $(BUILD)/libhalo.so $(BUILD)/halo.so $(ADAPTERS)

requirements:
	@$(PACKAGES_SH) mention $(MENTIONED)
	@$(PACKAGES_SH) require build

$(BUILD)/obj/%.o: src/%.c | requirements
	@mkdir -p $(@D)
	$(call QUIET,CC)$(COMPILE) -MMD -MP -c $< -o $@

# The library's allocations count against a host's memory limit (src/core/heap.c). Lua's are counted by
# host/limits.c. Storage charges for itself, and the text of programs is free.
UNCOUNTED := $(filter $(BUILD)/obj/cl/% %/core/stream.o,$(PLAIN_OBJECTS))
$(UNCOUNTED): private RENAMED := -Dfree=halo_free
$(filter-out $(UNCOUNTED) %/core/heap.o %/host/limits.o,$(PLAIN_OBJECTS)): private RENAMED := \
    $(foreach name,malloc calloc aligned_alloc realloc reallocarray free,-D$(name)=halo_$(name))

# Loops that are written to become vectors (src/numeric/wide.h).
$(BUILD)/obj/sas/atoms/%.o $(BUILD)/obj/numeric/product.o: COMPILE += -O3 -ffp-contract=fast -fno-math-errno -fno-trapping-math -fopenmp-simd

# The folders are prerequisites so that a file that is removed leaves the library.
$(BUILD)/obj/files.c: $(EMBEDDED) $(sort $(dir $(EMBEDDED))) $(BUILD)/obj/philox.h scripts/tools/embed.sh
	@scripts/tools/embed.sh $(EMBEDDED) kernels/vendor/philox.h=$(BUILD)/obj/philox.h > $@

# Random123's generator as an OpenCL compiler sees it, in one file.
$(BUILD)/obj/philox.h: | requirements
	@mkdir -p $(@D)
	$(call QUIET,GEN)echo '#include <Random123/philox.h>' | $(CC) $(CPPFLAGS) -E -P -undef -ffreestanding -D__OPENCL_VERSION__=120 \
	    -DR123_USE_PHILOX_64BIT=0 -DR123_STATIC_INLINE='static inline' -x c - -o $@

$(BUILD)/obj/files.o: $(BUILD)/obj/files.c | requirements
	$(call QUIET,CC)$(COMPILE) -c $< -o $@

# A halo without those kernels writes their sources, and changes only the files that differ.
$(BUILD)/obj/halo-plain: $(CLI_OBJECTS) $(PLAIN_OBJECTS)
	$(call QUIET,LD)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs libedit) $(LUA_LIBS) $(LIBS) -o $@

$(BUILD)/obj/native-sources: $(BUILD)/obj/halo-plain scripts/tools/native.lua
	@mkdir -p $(NATIVE)/halo/vendor && ln -sf "$(CURDIR)"/kernels/* $(NATIVE)/halo
	@cmp -s $(BUILD)/obj/philox.h $(NATIVE)/halo/vendor/philox.h || cp $(BUILD)/obj/philox.h $(NATIVE)/halo/vendor
	$(call QUIET,GEN)env -u HALO_MODEL_PATH HALO_MPI=0 $< scripts/tools/native.lua $(NATIVE) && touch $@

$(NATIVE_OBJECTS:.o=.cl) $(NATIVE)/table.c: $(BUILD)/obj/native-sources ;

$(NATIVE_OBJECTS): %.o: %.cl scripts/tools/native.sh
	$(call QUIET,CL)scripts/tools/native.sh $(CLANG) $< $@

$(BUILD)/obj/table.o: $(NATIVE)/table.c src/cl/native.h
	$(call QUIET,CC)$(COMPILE) -c $< -o $@

# One object whose inner names are local, so that none can clash with a program's.
$(BUILD)/libhalo.a: $(LIB_OBJECTS)
	$(call QUIET,LD)$(LD) -r $^ -o $(BUILD)/obj/libhalo.o
	@$(OBJCOPY) --localize-hidden $(BUILD)/obj/libhalo.o
	@rm -f $@
	@$(AR) qcs $@ $(BUILD)/obj/libhalo.o

# nodelete: an OpenCL driver's threads may outlive dlclose.
$(BUILD)/libhalo.so: $(LIB_OBJECTS)
	$(call QUIET,LD)$(CC) -shared -Wl,-z,nodelete,-soname,$(SONAME) $(CFLAGS) $(LDFLAGS) $^ $(LUA_LIBS) $(LIBS) -o $@
	@ln -sf libhalo.so $(BUILD)/$(SONAME)

# The module for a stock lua5.4, which brings its own Lua.
$(BUILD)/halo.so: $(filter-out $(BUILD)/obj/host/%,$(LIB_OBJECTS))
	$(call QUIET,LD)$(CC) -shared -Wl,-z,nodelete $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/halo: $(CLI_OBJECTS) $(LIB_OBJECTS)
	$(call QUIET,LD)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs libedit) $(LUA_LIBS) $(LIBS) -o $@

# The library holds the adapters' folder, so it is built again when that changes.
$(BUILD)/obj/core/adapter.o: $(BUILD)/obj/adapter-folder
$(BUILD)/obj/adapter-folder: always
	@mkdir -p $(@D)
	@echo "$(ADAPTERDIR)" | cmp -s - $@ || echo "$(ADAPTERDIR)" > $@

# An adapter has its own copy of what it needs of the core.
ADAPTER_INPUTS = -shared -MMD -MP $(LDFLAGS) $(filter %.c %.o,$^) -o $@
ADAPTER_OBJECTS := $(patsubst %,$(BUILD)/obj/core/%.o,budget error heap text)

$(BUILD)/halo-hdf5.so: src/adapter/hdf5.c $(ADAPTER_OBJECTS)
	$(call QUIET,CC)$(COMPILE) $(call system_includes,hdf5) $(ADAPTER_INPUTS) $(shell pkg-config --libs hdf5) -lm

$(BUILD)/halo-hdf5-reader: $(ADAPTER_OBJECTS) $(patsubst %,$(BUILD)/obj/%.o, \
    adapter/hdf5_reader array/shape core/adapter data/dataset data/units io/curves/nxcansas io/curves/wire)
	$(call QUIET,LD)$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -pthread -o $@

$(BUILD)/halo-mpi.so: private override CC := $(MPICC)
$(BUILD)/halo-mpi.so: src/adapter/mpi.c $(ADAPTER_OBJECTS) $(BUILD)/obj/core/task.o
	$(call QUIET,CC)$(COMPILE) $(ADAPTER_INPUTS) -lm

test-programs: $(TEST_PROGRAMS)

$(BUILD)/tests/%: tests/c/%.c $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(call QUIET,CC)$(COMPILE) -MMD -MP $(LDFLAGS) $< $(LIB_OBJECTS) $(LUA_LIBS) $(LIBS) -o $@

# The manual's example: as C with the shared library, and as C++ with the static one.
$(BUILD)/tests/example.c: docs/embedding.md
	@mkdir -p $(@D)
	$(call QUIET,GEN)awk '/^```$$/ && code { exit } code; /^```c$$/ { code = 1 }' $< > $@

# Its second, as a program that fits the file that it is given.
$(BUILD)/tests/fit_file: docs/embedding.md $(BUILD)/libhalo.so
	$(call QUIET,CC){ awk '/^```$$/ && code == 2 { exit } code == 2; /^```c$$/ { code++ }' $<; echo 'int main(int n, char **words) \
	    { halo_host *h; halo_error e; n = halo_host_new(0, &h, &e) || fit_file(h, words[1], &e); halo_host_free(h); return n; }'; } | \
	    $(CC) -std=c99 -Wall -Werror -include stdio.h -include src/halo.h $(CFLAGS) $(LDFLAGS) -x c - -x none $(word 2,$^) -Wl,-rpath,'$$ORIGIN/..' -o $@

$(BUILD)/tests/example: $(BUILD)/tests/example.c $(BUILD)/libhalo.so
	$(call QUIET,CC)$(CC) -std=c99 -pedantic -Wall -Werror -Isrc $(CFLAGS) $(LDFLAGS) $^ -Wl,-rpath,'$$ORIGIN/..' -o $@

$(BUILD)/tests/example++: $(BUILD)/tests/example.c $(BUILD)/libhalo.a
	$(call QUIET,CC)$(CXX) -std=c++20 -pedantic -Wall -Werror -Isrc $(CFLAGS) $(LDFLAGS) -x c++ $< -x none $(BUILD)/libhalo.a \
	    $(LUA_LIBS) $(LIBS) -o $@

# Installs what is missing, then builds in a new make, whose pkg-config sees it. Only halo can tell if a driver serves.
ready:
	@$(PACKAGES_SH) install build adapters native test $(filter bench,$(MAKECMDGOALS))
	@$(MAKE) $(SUBMAKE_FLAGS) all $(if $(filter test,$(MAKECMDGOALS)),test-programs) MENTIONED=
	@$(PACKAGES_SH) install run

demo: ready
	$(BUILD)/halo scripts/demo.lua $(BUILD)/demo.png

test: ready
	HALO_CHECK_LEAKS=1 HALO_BUILD=$(BUILD) tests/run_all.sh $(BUILD)/halo $(JOBS)

# The tools and peers that pyproject.toml lists for work on halo.
VENV := $(BUILD)/venv
$(VENV): pyproject.toml
	@$(PACKAGES_SH) install python
	$(call QUIET,PIP)python3 -m venv $@ && $@/bin/pip install --quiet 'pip>=25.1' && $@/bin/pip install --quiet --group dev && touch $@

test-python: ready $(VENV)
	HALO_BUILD=$(BUILD) PYTHONPATH=$(CURDIR)/src/python $(VENV)/bin/python -B -m pytest

bench: ready
	scripts/bench/run.sh $(BUILD)

manual: $(BUILD)/halo
	$(BUILD)/halo scripts/tools/manual.lua

# What an editor reads: lua/types declares the C half, and lua/halo is the rest.
DEFINITIONS := $(filter lua/%,$(EMBEDDED))
LIB = $(DESTDIR)$(LIBDIR)
DATA = $(DESTDIR)$(DATADIR)
FILL_IN = sed 's/@VERSION@/$(VERSION)/; s/@PACKAGES@/$(PACKAGES)/'

install: all
	install -D -m 755 $(BUILD)/halo "$(DESTDIR)$(BINDIR)/halo"
	install -D -m 644 src/halo.h "$(DESTDIR)$(INCLUDEDIR)/halo.h"
	install -D -m 644 $(BUILD)/libhalo.a "$(LIB)/libhalo.a"
	install -D -m 755 $(BUILD)/libhalo.so "$(LIB)/libhalo.so.$(VERSION)"
	ln -sf libhalo.so.$(VERSION) "$(LIB)/$(SONAME)"
	ln -sf $(SONAME) "$(LIB)/libhalo.so"
	{ printf '%s\n' "prefix=$(PREFIX)" "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" | sed 's/ /\\ /g'; \
	    $(FILL_IN) src/halo.pc.in; } | install -D -m 644 /dev/stdin "$(LIB)/pkgconfig/halo.pc"
	install -D -m 755 $(BUILD)/halo.so "$(DESTDIR)$(MODULEDIR)/halo.so"
	@for file in $(ADAPTERS); do install -D -m 755 -t "$(DESTDIR)$(ADAPTERDIR)" $$file || exit; done
	$(FILL_IN) docs/halo.1.in | install -D -m 644 /dev/stdin "$(DATA)/man/man1/halo.1"
	install -D -m 644 -t "$(DATA)/doc/halo" README.md LICENSE
	install -D -m 644 -t "$(DATA)/doc/halo/docs" docs/*.md docs/*.png docs/*.ipynb
	@for file in $(DEFINITIONS); do install -D -m 644 $$file "$(DATA)/halo/$$file" || exit; done

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/halo" "$(DESTDIR)$(INCLUDEDIR)/halo.h" "$(DESTDIR)$(MODULEDIR)/halo.so"
	rm -f "$(LIB)/libhalo.a" "$(LIB)/libhalo.so" "$(LIB)/$(SONAME)" "$(LIB)/libhalo.so.$(VERSION)"
	rm -f "$(LIB)/pkgconfig/halo.pc" "$(DATA)/man/man1/halo.1"
	rm -f "$(DESTDIR)$(ADAPTERDIR)"/halo-*.so "$(DESTDIR)$(ADAPTERDIR)/halo-hdf5-reader"
	[ ! -d "$(DESTDIR)$(ADAPTERDIR)" ] || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(ADAPTERDIR)"
	rm -rf "$(DATA)/halo/lua" "$(DATA)/doc/halo"
	[ ! -d "$(DATA)/halo" ] || rmdir --ignore-fail-on-non-empty "$(DATA)/halo"

# What the wheel carries, beside the libraries that auditwheel finds. halo opens LAPACK by name.
$(BUILD)/carried: $(BUILD)/halo $(BUILD)/libhalo.so $(filter-out %mpi.so,$(ADAPTERS))
	@rm -rf $@ && mkdir $@ && cp $^ $@
	@cp "$$($(CC) -print-file-name=liblapack.so.3)" "$$($< -e 'print(package.searchpath("argparse", package.path))')" $@
	@strip --strip-debug $@/halo* $@/libhalo.so
	@patchelf --set-rpath '$$ORIGIN' $@/halo $@/libhalo.so

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=halo-$(VERSION)/ -o $(BUILD)/halo-$(VERSION).tar.gz HEAD

HEADERS := $(sort $(shell find $(wildcard src kernels tests) -name '*.h'))
FORMATTED = $(shell find $(wildcard src kernels models tests) -name '*.[ch]' -o -name '*.cl')
TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(SOURCES) $(TEST_SOURCES))
LINTS := lint-format lint-layers lint-headers lint-lua lint-types lint-python lint-warnings lint-manual lint-tidy

.PHONY: format lint $(LINTS)

format: $(VENV)
	clang-format -i $(FORMATTED)
	$(VENV)/bin/ruff format --quiet --no-cache

lint:
	@$(PACKAGES_SH) require lint build adapters
	@$(MAKE) $(SUBMAKE_FLAGS) --keep-going --output-sync $(LINTS)

lint-format:
	@clang-format --dry-run --Werror $(FORMATTED)

lint-layers:
	@scripts/tools/layers.sh $(filter src/%,$(HEADERS)) $(SOURCES)

# Any two headers must compile together.
lint-headers:
	@printf '#include "%s"\n' $(filter-out src/dock/counters_loop.h,$(filter src/%,$(HEADERS))) | \
	    $(COMPILE) -Werror -fsyntax-only -x c -

lint-lua:
	@luacheck --quiet --no-color $(wildcard lua models scripts tests *.rockspec)

lint-types:
	@command -v lua-language-server > /dev/null || \
	    { echo "lua-language-server is not on PATH; see docs/development.md" >&2; exit 1; }
	@lua-language-server --check=. --checklevel=Warning --logpath=$(abspath $(BUILD))/luals \
	    --metapath=$(abspath $(BUILD))/luals/meta

lint-python: $(VENV)
	@$(VENV)/bin/ruff check --quiet --no-cache
	@$(VENV)/bin/ruff format --quiet --no-cache --check
	@$(VENV)/bin/mypy --cache-dir $(BUILD)/mypy

# A real build, since some warnings come only from the optimiser.
lint-warnings:
	@$(MAKE) --silent BUILD=$(BUILD)/lint CLANG= CFLAGS='-O2 -Werror' all
	@scripts/tools/exports.sh src/halo.h $(BUILD)/lint/libhalo.so $(BUILD)/lint/libhalo.a

lint-manual: lint-warnings
	@$(BUILD)/lint/halo scripts/tools/manual.lua --check

lint-tidy: $(TIDIED)

# Without -fno-caret-diagnostics, clang counts aloud the warnings hidden in system headers.
$(BUILD)/tidy/src/adapter/%.ok: INCLUDES += $(call system_includes,hdf5 mpi)
$(BUILD)/tidy/%.ok: %.c $(HEADERS) .clang-tidy
	@clang-tidy --quiet $< -- -std=c11 -fno-caret-diagnostics $(INCLUDES) $(CPPFLAGS)
	@mkdir -p $(@D) && touch $@

include tests/fuzz/fuzz.mk

clean:
	rm -rf $(BUILD)

-include $(CLI_OBJECTS:.o=.d) $(PLAIN_OBJECTS:.o=.d) $(NATIVE_OBJECTS:=.d) $(TEST_PROGRAMS:=.d) $(wildcard $(BUILD)/*.d $(BUILD)/obj/adapter/*.d)
