/* libFuzzer's entry into the targets of targets.lua, of which HALO_FUZZ names one. Run it from the
 * root of the repository. Lines of Lua count as coverage, as branches of C do. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bind/base/bind.h"
#include "io/curves/formats.h"
#include "io/curves/load.h"
#include "io/structure/structure.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t line_counts[1 << 14];

static lua_State *state; /* with the target on top */
static int file;         /* holds the input, for a reader that needs a path */

__attribute__((no_sanitize("coverage"))) static void count_line(lua_State *L, lua_Debug *frame) {
    lua_getinfo(L, "S", frame);
    size_t function = 31 * frame->srclen + 977 * (size_t)frame->lastlinedefined;
    uint8_t *count = &line_counts[(function + (size_t)frame->currentline) % sizeof line_counts];
    *count += *count < UINT8_MAX;
}

/* With no room to spare, unlike a file that halo reads, so that ASan sees any step past the end. */
static char *exact_copy(lua_State *L, size_t *size) {
    const char *bytes = luaL_checklstring(L, 1, size);
    char *copy = malloc(*size + 1);
    if (!copy)
        abort();
    return memcpy(copy, bytes, *size + 1);
}

/* is_nxcansas(bytes): halo's part of reading it, in this process. */
static int is_nxcansas(lua_State *L) {
    halo_input source = {.name = "input"};
    halo_datasets *list = calloc(1, sizeof *list);
    halo_error err;
    source.bytes = exact_copy(L, &source.size);
    lua_pushboolean(L, list && halo_nxcansas_read(&source, list, &err) == HALO_OK);
    halo_datasets_free(list);
    free(source.bytes);
    return 1;
}

/* is_data(bytes) */
static int is_data(lua_State *L) {
    halo_input source = {.name = "input"};
    halo_datasets *list = NULL;
    halo_error err;
    source.bytes = exact_copy(L, &source.size);
    lua_pushboolean(L, halo_load_source(source, &list, &err) == HALO_OK);
    halo_datasets_free(list);
    free(source.bytes);
    return 1;
}

/* is_structure(bytes) */
static int is_structure(lua_State *L) {
    size_t size;
    char *text = exact_copy(L, &size);
    halo_structure_choice choice = {size % 2 ? HALO_FIRST_MODEL : HALO_ALL_MODELS, 0};
    halo_structure *structure = NULL;
    halo_error err;
    lua_pushboolean(L, !halo_structure_parse("input", text, size, choice, &structure, &err));
    halo_structure_free(structure);
    free(text);
    return 1;
}

static void check(int status) {
    if (status != LUA_OK) {
        fprintf(stderr, "%s\n", lua_tostring(state, -1));
        abort();
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    const char *target = getenv("HALO_FUZZ");
    if (!target || strcmp(target, "refinement") != 0) /* the others have no device */
        setenv("OCL_ICD_VENDORS", "/dev/null/none", true);
    file = memfd_create("input", MFD_CLOEXEC);
    state = luaL_newstate();
    luaL_openlibs(state);
    luaL_requiref(state, "halo", luaopen_halo, false);
    check(luaL_loadfile(state, "tests/fuzz/targets.lua"));
    lua_pushstring(state, target);
    lua_pushfstring(state, "/proc/self/fd/%d", file);
    lua_pushcfunction(state, is_data);
    lua_pushcfunction(state, is_nxcansas);
    lua_pushcfunction(state, is_structure);
    check(lua_pcall(state, 5, 1, 0));
    lua_sethook(state, count_line, LUA_MASKLINE, 0);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != (ssize_t)size)
        abort();
    lua_pushvalue(state, -1);
    lua_pushlstring(state, (const char *)bytes, size);
    check(lua_pcall(state, 1, 0, 0));
    return 0;
}
