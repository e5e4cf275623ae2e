/* lua/types/atoms.lua describes these functions. */
#include "bind/util/atoms.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "numeric/rotation.h"

static void release(void *object) { halo_structure_free(object); }

halo_structure_choice bind_structure_choice(lua_State *L, int model, int location) {
    halo_structure_choice choice = {HALO_FIRST_MODEL, 0};
    if (lua_type(L, model) == LUA_TSTRING && strcmp(lua_tostring(L, model), "all") == 0)
        choice.model = HALO_ALL_MODELS;
    else if (lua_type(L, model) == LUA_TNUMBER && bind_count(L, model, "model") <= INT_MAX)
        choice.model = (int)lua_tointeger(L, model);
    else if (!lua_isnoneornil(L, model))
        bind_expected(L, model, "model", "the number of one, or \"all\"");
    if (lua_isnoneornil(L, location))
        return choice;
    const char *letter = bind_string(L, location, "location");
    if (strlen(letter) != 1)
        bind_expected(L, location, "location", "one character, such as \"B\"");
    choice.location = letter[0];
    return choice;
}

/* core.atoms(text, name, model, location) */
static int parse(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size), *name = bind_string(L, 2, "the name");
    halo_structure_choice choice = bind_structure_choice(L, 3, 4);
    halo_structure **box = (halo_structure **)bind_new(L, &bind_atoms_class);
    CHECKED(L, halo_structure_parse(name, text, size, choice, box, &err));
    bind_charge(L, (*box)->capacity * sizeof(halo_atom));
    return 1;
}

static const double *numbers(lua_State *L, int table, const char *name, size_t count) {
    lua_getfield(L, table, name);
    halo_list list = bind_list(L, -1, name);
    if (list.count != count)
        bind_raise(L, "%s has %zu numbers; expected %zu", name, list.count, count);
    return list.values;
}

/* atoms:labels() */
static int labels(lua_State *L) {
    const halo_structure *s = bind_check(L, 1, &bind_atoms_class);
    lua_newtable(L);
    for (size_t i = 0; i < s->count; i++)
        if (i == 0 || strcmp(s->atoms[i].label, s->atoms[i - 1].label) != 0)
            bind_set_flag(L, s->atoms[i].label, true);
    return 1;
}

/* atoms:assemble(name, copies) */
static int assemble(lua_State *L) {
    halo_structure *s = bind_check(L, 1, &bind_atoms_class);
    size_t count = lua_rawlen(L, 3);
    halo_copy *copies = bind_scratch(L, count, sizeof *copies);
    for (size_t k = 0; k < count; k++, lua_pop(L, 4)) {
        lua_rawgeti(L, 3, (lua_Integer)k + 1);
        int copy = lua_gettop(L);
        memcpy(copies[k].transform, numbers(L, copy, "transform", 12), sizeof copies[k].transform);
        lua_getfield(L, copy, "chains");
        copies[k].chains = bind_string(L, -1, "chains");
    }
    CHECKED(L, halo_structure_assemble(s, bind_string(L, 2, "the name"), copies, count, &err));
    return 0;
}

/* Of a table with rotation, centre and pivot; nil moves nothing. */
static halo_copy motion_at(lua_State *L, int index) {
    halo_copy motion = {.transform = {{1}, {0, 1}, {0, 0, 1}}};
    if (lua_isnil(L, index))
        return motion;
    const double *centre = numbers(L, index, "centre", 3), *pivot = numbers(L, index, "pivot", 3);
    double r[3][3];
    halo_rotation_matrix(numbers(L, index, "rotation", 4), r);
    for (int a = 0; a < 3; a++) {
        memcpy(motion.transform[a], r[a], sizeof r[a]);
        motion.transform[a][3] =
            centre[a] - r[a][0] * pivot[0] - r[a][1] * pivot[1] - r[a][2] * pivot[2];
    }
    return motion;
}

/* atoms:pdb(motion, serial, taken) */
static int pdb(lua_State *L) {
    const halo_structure *s = bind_check(L, 1, &bind_atoms_class);
    const halo_copy motion = motion_at(L, 2);
    char taken[128] = "", *text = bind_scratch(L, s->count + 1, HALO_PDB_LINE);
    strncat(taken, bind_string(L, 4, "the letters"), 96);
    CHECKED(L,
            halo_pdb_write(s, motion.transform, bind_count(L, 3, "the serial"), taken, text, &err));
    lua_pushstring(L, text);
    lua_pushstring(L, taken);
    return 2;
}

/* atoms:rmsd(motion, other) */
static int rmsd(lua_State *L) {
    const halo_structure *s = bind_check(L, 1, &bind_atoms_class);
    halo_copy one = motion_at(L, 2), other = motion_at(L, 3);
    double sum = 0;
    for (const halo_atom *atom = s->atoms; atom < s->atoms + s->count; atom++)
        for (int a = 0; a < 3; a++) {
            double gap = 0;
            for (int b = 0; b < 4; b++)
                gap += (one.transform[a][b] - other.transform[a][b]) * (b < 3 ? atom->at[b] : 1);
            sum += gap * gap;
        }
    lua_pushnumber(L, sqrt(sum / (double)s->count));
    return 1;
}

static void add_value(void *user, size_t row, const char *tag, size_t tag_length, const char *value,
                      size_t length) {
    lua_State *L = user;
    if (row == lua_rawlen(L, -1)) {
        lua_newtable(L);
        bind_append(L);
    }
    lua_rawgeti(L, -1, (lua_Integer)lua_rawlen(L, -1));
    lua_pushlstring(L, tag, tag_length);
    lua_pushlstring(L, value, length);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* core.cif_rows(text, name, category) */
static int cif_rows(lua_State *L) {
    const char *text = bind_string(L, 1, "the text"), *name = bind_string(L, 2, "the name"),
               *category = bind_string(L, 3, "the category");
    lua_newtable(L);
    if (strstr(text, category))
        CHECKED(L, halo_mmcif_visit(name, text, category, add_value, L, &err));
    return 1;
}

static const luaL_Reg methods[] = {
    {"labels", labels}, {"assemble", assemble}, {"pdb", pdb}, {"rmsd", rmsd}, {NULL, NULL}};

const bind_class bind_atoms_class = {.name = "halo.Atoms", .release = release, .methods = methods};

void bind_open_atoms(lua_State *L) {
    bind_register(L, &bind_atoms_class);
    bind_set_function(L, "atoms", parse);
    bind_set_function(L, "cif_rows", cif_rows);
}
