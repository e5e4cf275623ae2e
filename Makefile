# `make` builds, and installs nothing. README.md lists the other targets.
BUILD ?= build
CFLAGS ?= -O2 -g

PACKAGES := OpenCL cminpack jansson zlib
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
INCLUDES = -Isrc -I. -D_GNU_SOURCE \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags lua5.4 $(PACKAGES)))
COMPILE = $(CC) -std=c11 $(WARNINGS) $(INCLUDES) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -pthread
LUA_LIBS = $(shell pkg-config --libs lua5.4)

CLI_SOURCES := $(wildcard src/cli/*.c)
LIB_SOURCES := $(filter-out $(CLI_SOURCES),$(wildcard src/*/*.c))
EMBEDDED := $(sort $(shell find lua/halo kernels models -type f \( -name '*.lua' -o -name '*.cl' -o -name '*.h' \)))
CLI_OBJECTS := $(CLI_SOURCES:src/%.c=$(BUILD)/obj/%.o)
LIB_OBJECTS := $(LIB_SOURCES:src/%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/files.o

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(BUILD)/halo $(BUILD)/libhalo.a $(BUILD)/libhalo.so $(BUILD)/halo.so

$(BUILD)/obj/%.o: src/%.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

# The folders are prerequisites so that a file that is removed leaves the library.
$(BUILD)/obj/files.c: $(EMBEDDED) $(sort $(dir $(EMBEDDED))) scripts/tools/embed.sh
	@mkdir -p $(@D)
	@scripts/tools/embed.sh $(EMBEDDED) > $@

$(BUILD)/obj/files.o: $(BUILD)/obj/files.c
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
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LUA_LIBS) $(LIBS) -o $@

clean:
	rm -rf $(BUILD)

-include $(CLI_OBJECTS:.o=.d) $(LIB_OBJECTS:.o=.d)
