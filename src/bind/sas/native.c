/* What scripts/tools/native.lua needs to write the kernels that are built into halo. */
#include "cl/native.h"

#include <stdlib.h>

#include "array/array.h"
#include "array/small.h"
#include "bind/sas/sas.h"
#include "core/stream.h"
#include "sas/engine/workspace.h"

/* With no lanes, a vector is so many registers. */
static void add_program(lua_State *L, const char *text, const char *kernels, size_t lanes,
                        size_t registers) {
    lua_newtable(L);
    bind_set_string(L, "text", text);
    bind_set_string(L, "kernels", kernels);
    bind_set_integer(L, lanes ? "lanes" : "registers", lanes ? lanes : registers);
    bind_append(L);
}

static void add_model(lua_State *L, const halo_member *member, char **text) {
    const halo_definition *def = &member->def;
    for (halo_variant variant = 0; variant < VARIANT_COUNT; variant++) {
        bool cuts = variant == VARIANT_CUTS;
        if ((variant == VARIANT_MAGNETIC && !halo_definition_slds(def)) || (cuts && !def->sizes))
            continue;
        free(*text);
        *text = NULL;
        CHECKED(L, halo_definition_source(def, member->physics, variant, 1, text, &err));
        add_program(L, *text, cuts ? "find_cuts" : "prepare_sets average", cuts || def->scalar,
                    variant == VARIANT_1D ? 1 : 2);
    }
}

static halo_status write_loops(char **text, halo_error *err) {
    halo_stream stream;
    TRY(halo_stream_open(&stream, err));
    halo_small_write_source(stream.file);
    return halo_stream_close(&stream, text, err);
}

/* core.native_programs(model) */
static int programs(lua_State *L) {
    const halo_model *model = bind_test(L, 1, &bind_model_class);
    char **text = bind_guard_text(L), line[160];
    lua_newtable(L);
    if (model) {
        add_model(L, &model->members[0], text);
        return 1;
    }
    add_program(L, halo_workspace_fixed_source(1, line, sizeof line),
                "compose smear spread gather interpolate", 0, 1);
    for (int normal = 0; normal < 2; normal++)
        add_program(L, halo_array_random_source(HALO_F64, normal, line, sizeof line),
                    "random_numbers", 4, 0);
    CHECKED(L, write_loops(text, &err));
    lua_pushstring(L, *text);
    return 2;
}

/* core.native_key(text, lanes, kernel) */
static int key(lua_State *L) {
    uint64_t program =
        halo_native_key(bind_string(L, 1, "the text"), (unsigned)bind_count(L, 2, "lanes"));
    lua_pushinteger(L,
                    (lua_Integer)halo_native_kernel_key(program, bind_string(L, 3, "the kernel")));
    return 1;
}

void bind_open_native(lua_State *L) {
    bind_set_function(L, "native_programs", programs);
    bind_set_function(L, "native_key", key);
}
