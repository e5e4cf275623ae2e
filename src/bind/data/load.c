/* The data sets of a file. lua/halo/data/load.lua makes the objects. */
#include "io/curves/load.h"

#include <math.h>
#include <stdlib.h>

#include "bind/sas/sas.h"
#include "data/units.h"
#include "io/text/lines.h"
#include "io/text/xml.h"

static void release(void *object) { halo_datasets_free(object); }

static const bind_class list_class = {.name = "halo.Datasets", .release = release};

static void append_string(lua_State *L, const char *text) {
    lua_pushstring(L, text);
    bind_append(L);
}

static void push_warnings(lua_State *L, const char *name, const halo_dataset *set) {
    lua_newtable(L);
    for (size_t i = 0; i < set->warning_count; i++)
        append_string(L, set->warnings[i]);
    if (set->warnings_lost) {
        lua_pushfstring(L, "%s: and %I more warnings", name, (lua_Integer)set->warnings_lost);
        lua_rawseti(L, -2, (lua_Integer)set->warning_count + 1);
    }
}

static void push_set(lua_State *L, const char *name, halo_dataset **taken) {
    const halo_dataset *set = *taken;
    if (set->fault) {
        lua_pushstring(L, set->fault);
        return;
    }
    halo_error why;
    if (halo_data_new(taken, NULL, bind_new_data(L, set->count), &why) != HALO_OK) {
        if (halo_is_fault(why.status))
            bind_fail(L, &why);
        lua_pop(L, 1);
        lua_pushfstring(L, "%s: %s", name, why.message);
        return;
    }
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setfield(L, -2, "object");
    bind_set_integer(L, "dropped", set->dropped);
    bind_set_string(L, "q_unit", set->implied ? "1/A" : NULL);
    push_warnings(L, name, set);
    lua_setfield(L, -2, "warnings");
    bind_set_string(L, "header", set->header);
    lua_newtable(L);
    for (size_t i = 0; i < set->note_count; i++) {
        append_string(L, set->notes[i].key);
        append_string(L, set->notes[i].value);
    }
    lua_setfield(L, -2, "notes");
}

/* lua/halo/data/reading.lua has checked them. */
static halo_reading options_at(lua_State *L, int index) {
    halo_reading options = {.wavelength = bind_number_or(L, index, "wavelength", 0),
                            .implies_angstrom = bind_flag(L, index, "implies_angstrom")};
    const char *q_unit = bind_option(L, index, "q_unit") ? bind_string(L, -1, "q_unit") : NULL;
    if (q_unit)
        CHECKED(L, halo_unit_parse(q_unit, &options.q_unit, &err));
    bind_option(L, index, "columns");
    int columns = lua_gettop(L);
    options.two_theta = bind_number_or(L, columns, "two_theta", 0) > 0;
    for (int k = 0; k < DATA_COLUMNS; k++) {
        const char *name = k == DATA_Q && options.two_theta ? "two_theta" : halo_column_names[k];
        options.columns[k] =
            (uint8_t)fmin(fmax(bind_number_or(L, columns, name, 0), 0), HALO_MOST_CELLS);
    }
    return options;
}

/* core.load(path, options) */
static int load(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    lua_settop(L, 2);
    halo_reading options = options_at(L, 2);
    halo_datasets **box = (halo_datasets **)bind_guard(L, &list_class);
    CHECKED(L, halo_load(path, &options, box, &err));
    lua_newtable(L);
    for (size_t i = 0; i < (*box)->count; i++) {
        push_set(L, path, &(*box)->set[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, (*box)->checksum);
    return 2;
}

static halo_status outline(halo_input source, char **text, size_t *size, halo_error *err) {
    free(*text);
    *text = NULL;
    FILE *out = open_memstream(text, size);
    if (!out)
        return halo_fail_memory(err);
    halo_status status = halo_xml_outline(&source, out, err);
    bool whole = !ferror(out);
    return (fclose(out) == 0 && whole && *text) || status != HALO_OK ? status
                                                                     : halo_fail_memory(err);
}

/* core.outline_xml(text, name) */
static int outline_xml(lua_State *L) {
    halo_input source = {.name = bind_string(L, 2, "the name")};
    source.bytes = (char *)luaL_checklstring(L, 1, &source.size);
    char **text = bind_guard_text(L);
    size_t size;
    CHECKED(L, outline(source, text, &size, &err));
    lua_pushlstring(L, *text, size);
    return 1;
}

void bind_open_load(lua_State *L) {
    bind_register(L, &list_class);
    bind_set_function(L, "load", load);
    bind_set_function(L, "outline_xml", outline_xml);
}
