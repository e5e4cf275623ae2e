/* Users' programs: a source, its options, and where in a script it was written. */
#include "bind/array/program.h"

#include <string.h>
#include <sys/stat.h>

#include "cl/program.h"
#include "core/file.h"
#include "core/text.h"
#include "core/util.h"

enum { DEVICE = 1, SOURCE, OPTIONS }; /* the arguments */

static unsigned read_lanes(lua_State *L) {
    if (!bind_option(L, OPTIONS, "lanes"))
        return 1;
    if (lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), "native") == 0)
        return 0;
    for (unsigned lanes = 1; lanes <= 16; lanes *= 2)
        if (lua_type(L, -1) == LUA_TNUMBER && lua_tonumber(L, -1) == lanes)
            return lanes;
    bind_expected(L, -1, "lanes", "1, 2, 4, 8, 16 or \"native\"");
}

/* The strings belong to the option, which stays on the stack. */
static const char *const *read_folders(lua_State *L) {
    if (!bind_option(L, OPTIONS, "includes"))
        return NULL;
    int list = lua_gettop(L);
    if (!bind_is_list(L, list))
        bind_expected(L, list, "includes", "a list of folders");
    size_t count = lua_rawlen(L, list);
    const char **folders = bind_scratch(L, count + 1, sizeof *folders);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        folders[i] = bind_string(L, -1, "a folder of includes");
    }
    return folders;
}

/* Replaces the value on top of the stack by its text in OpenCL C. A float is of type real. */
static const char *spell(lua_State *L, const char *name) {
    char text[64];
    double number = lua_tonumber(L, -1);
    lua_Integer whole = lua_tointeger(L, -1);
    if (lua_type(L, -1) == LUA_TSTRING)
        return bind_string(L, -1, name);
    if (lua_isboolean(L, -1))
        halo_format(text, sizeof text, "%d", lua_toboolean(L, -1));
    else if (!lua_isnumber(L, -1))
        bind_expected(L, -1, name, "a number, a boolean or text to define it as");
    else if (lua_isinteger(L, -1) && whole == LUA_MININTEGER)
        halo_format(text, sizeof text, "LONG_MIN");
    else if (lua_isinteger(L, -1))
        halo_format(text, sizeof text, whole < 0 ? "(%lld)" : "%lld", whole);
    else if (isfinite(number))
        halo_format(text, sizeof text, "R(%#.17g)", number);
    else
        halo_format(text, sizeof text, "R(%s)",
                    isnan(number) ? "NAN"
                    : number > 0  ? "INFINITY"
                                  : "-INFINITY");
    lua_pop(L, 1);
    return lua_pushstring(L, text);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const halo_define *)a)->name, ((const halo_define *)b)->name);
}

/* Sorted, so that the driver's cache sees the same text in every run. */
static const halo_define *read_defines(lua_State *L) {
    if (!bind_option(L, OPTIONS, "defines"))
        return NULL;
    int table = lua_gettop(L), texts = table + 1;
    if (!bind_is_table(L, table))
        bind_expected(L, table, "defines", "a table of values by name");
    lua_newtable(L);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    halo_define *defines = bind_scratch(L, count + 1, sizeof *defines);
    lua_pushnil(L);
    for (size_t i = 0; i < count && lua_next(L, table); i++) {
        defines[i].name = bind_string(L, -2, "the name of a define");
        defines[i].value = spell(L, defines[i].name);
        lua_rawseti(L, texts, (lua_Integer)i + 1);
    }
    qsort(defines, count, sizeof *defines, by_name);
    return defines;
}

/* The lines of a script above the text, or -1 if it does not stand there as it is. */
static long lines_above(const char *script, const char *text) {
    const char *found = script && *text ? strstr(script, text) : NULL;
    long lines = 0;
    for (const char *at = script; found && at < found; at++)
        lines += *at == '\n';
    return found ? lines : -1;
}

static long find_in_chunk(const lua_Debug *frame, const char *text) {
    if (frame->source[0] != '@')
        return lines_above(frame->source, text);
    struct stat about;
    char *script = NULL;
    size_t size;
    if (stat(frame->source + 1, &about) == 0 && S_ISREG(about.st_mode)) /* a pipe would wait */
        halo_file_read(frame->source + 1, 16 << 20, &script, &size, NULL);
    long lines = lines_above(script, text);
    free(script);
    return lines;
}

/* Names a source after the calling script that holds it. One that was put together is named after
 * the call, and counts its own lines. */
static const char *push_name(lua_State *L, const char *text, halo_origin *origin) {
    enum { MOST_CALLERS = 8 };
    lua_Debug frame;
    const char *call = NULL;
    for (int level = 1; level <= MOST_CALLERS && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline <= 0)
            continue;
        const char *script = frame.source[0] == '@' ? frame.source + 1 : frame.short_src;
        long lines = find_in_chunk(&frame, text);
        if (lines >= 0) {
            origin->lines_before = lines;
            return lua_pushstring(L, script);
        }
        if (!call)
            call = lua_pushfstring(L, "source (%s, line %d)", script, frame.currentline);
    }
    return call ? call : "source";
}

static int make_program(lua_State *L, bool is_file) {
    lua_settop(L, OPTIONS);
    luaL_checkstack(L, 20, NULL);
    halo_device *dev = bind_check(L, DEVICE, &bind_device_class);
    const char *given = bind_string(L, SOURCE, is_file ? "the path" : "the source");
    bind_options(L, OPTIONS,
                 (const char *const[]){"precision", "fast", "lanes", "includes", "defines", NULL});
    halo_origin origin = {.is_file = is_file, .folders = read_folders(L)};
    halo_source source = {.precision = bind_precision(L, OPTIONS),
                          .fast = bind_flag(L, OPTIONS, "fast")};
    source.lanes = read_lanes(L);
    source.text = is_file ? NULL : given;
    source.name = is_file ? given : push_name(L, given, &origin);
    const halo_define *defines = read_defines(L);
    halo_program **box = (halo_program **)bind_new(L, &bind_program_class);
    CHECKED(L, halo_program_new(dev, &source, &origin, defines, box, &err));
    return 1;
}

/* device:program(source, options) */
static int program_text(lua_State *L) { return make_program(L, false); }

/* device:program_file(path, options) */
static int program_file(lua_State *L) { return make_program(L, true); }

/* A kernel's user value is its program, which owns it. */
static int program_kernel(lua_State *L) {
    halo_program *program = bind_check(L, 1, &bind_program_class);
    const char *name = bind_string(L, 2, "the kernel's name");
    halo_kernel **box = (halo_kernel **)bind_new(L, &bind_kernel_class);
    CHECKED(L, halo_program_kernel(program, name, box, &err));
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, since each driver has its own order. */
static void push_kernel_names(lua_State *L, halo_program *program) {
    size_t count = halo_program_about(program)->kernel_count;
    const char **names = bind_scratch(L, count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = halo_kernel_about(halo_program_kernel_at(program, i))->name;
    qsort(names, count, sizeof *names, by_text);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_pushstring(L, names[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static bool property(lua_State *L, void *object, const char *key) {
    const halo_program_info *info = halo_program_about(object);
    if (strcmp(key, "kernels") == 0)
        push_kernel_names(L, object);
    else if (strcmp(key, "device") == 0)
        bind_push_place(L, info->dev);
    else if (strcmp(key, "precision") == 0)
        lua_pushstring(L, halo_dtype_names[info->precision]);
    else if (strcmp(key, "lanes") == 0)
        lua_pushinteger(L, info->lanes);
    else
        return false;
    return true;
}

static int describe(lua_State *L) {
    const halo_program_info *info = halo_program_about(bind_check(L, 1, &bind_program_class));
    lua_pushfstring(L, "program on %s, in %s, from %s", halo_device_about(info->dev)->name,
                    halo_dtype_names[info->precision], info->name);
    return 1;
}

/* core.program_source(program) */
static int program_source(lua_State *L) {
    lua_pushstring(L, halo_program_source(bind_check(L, 1, &bind_program_class)));
    return 1;
}

static void release(void *object) { halo_program_free(object); }

static const luaL_Reg methods[] = {
    {"kernel", program_kernel}, {"__tostring", describe}, {NULL, NULL}};

const bind_class bind_program_class = {
    .name = "halo.Program", .release = release, .methods = methods, .property = property};

void bind_open_programs(lua_State *L) {
    static const luaL_Reg of_device[] = {
        {"program", program_text}, {"program_file", program_file}, {NULL, NULL}};
    bind_register(L, &bind_program_class);
    bind_register(L, &bind_kernel_class);
    bind_push_methods(L, &bind_device_class);
    luaL_setfuncs(L, of_device, 0);
    lua_pop(L, 1);
    bind_set_function(L, "program_source", program_source);
    bind_open_images(L);
    bind_open_profile(L);
}
