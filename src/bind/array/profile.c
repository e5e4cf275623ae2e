/* halo.profile, and its report. */
#include "cl/profile.h"

#include <string.h>

#include "array/array.h"
#include "bind/array/program.h"
#include "core/text.h"
#include "core/util.h"

/* By activity: the report's fields, and their labels. */
static const char *const fields[HALO_COMPUTING] = {"to_device", "from_device", "within_device",
                                                   "filled"};
static const char *const labels[HALO_COMPUTING] = {"to a device", "from a device",
                                                   "within a device", "filled"};

typedef struct {
    halo_profile_row row;
    halo_device *dev;
} entry;

typedef struct {
    halo_device **list;
    size_t count;
} devices;

/* A machine with no device has an empty profile. */
static devices push_devices(lua_State *L) {
    const halo_device_info *infos;
    devices all;
    halo_devices(&infos, &all.count, NULL);
    all.list = bind_scratch(L, all.count, sizeof(halo_device *));
    for (size_t i = 0; i < all.count; i++, lua_pop(L, 2)) {
        lua_pushinteger(L, (lua_Integer)i + 1);
        all.list[i] = bind_push_device(L, -1, HALO_F32); /* the state keeps it alive */
    }
    return all;
}

static halo_status start(devices all, halo_error *err) {
    for (size_t i = 0; i < all.count; i++) {
        TRY(halo_array_flush(all.list[i], err));
        TRY(halo_profile_start(all.list[i], err));
    }
    return HALO_OK;
}

/* Stops every device, and keeps the first failure. */
static halo_status stop(devices all, halo_status status, halo_error *err) {
    for (size_t i = 0; i < all.count; i++) {
        if (status == HALO_OK)
            status = halo_array_flush(all.list[i], err);
        halo_status stopped = halo_profile_stop(all.list[i], status == HALO_OK ? err : NULL);
        status = status == HALO_OK ? stopped : status;
    }
    return status;
}

static void push_totals(lua_State *L, const halo_profile_row *row) {
    lua_newtable(L);
    bind_set_integer(L, "calls", row->calls);
    bind_set_number(L, "seconds", row->seconds);
}

static int longest_first(const void *a, const void *b) {
    double x = ((const entry *)a)->row.seconds, y = ((const entry *)b)->row.seconds;
    return (x < y) - (x > y);
}

static void push_kernels(lua_State *L, const entry *kernels, size_t count) {
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        push_totals(L, &kernels[i].row);
        bind_set_string(L, "name", kernels[i].row.kernel);
        bind_set_string(L, "program", kernels[i].row.program);
        bind_push_place(L, kernels[i].dev);
        lua_setfield(L, -2, "device");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_report(lua_State *L, devices all, double seconds) {
    size_t most = 0, kernel_count = 0, count;
    for (size_t i = 0; i < all.count; i++, most += count)
        halo_profile_rows(all.list[i], &count);
    entry *kernels = bind_scratch(L, most, sizeof *kernels);
    halo_profile_row moved[HALO_COMPUTING] = {0};
    for (size_t i = 0; i < all.count; i++) {
        const halo_profile_row *rows = halo_profile_rows(all.list[i], &count);
        size_t first = kernel_count;
        for (const halo_profile_row *row = rows; count-- > 0; row++) {
            if (row->activity != HALO_COMPUTING) {
                moved[row->activity].calls += row->calls;
                moved[row->activity].bytes += row->bytes;
                moved[row->activity].seconds += row->seconds;
            } else if (row->calls > 0) {
                kernels[kernel_count++] = (entry){*row, all.list[i]};
            }
        }
        qsort(kernels + first, kernel_count - first, sizeof *kernels, longest_first);
    }
    lua_newtable(L);
    luaL_setmetatable(L, "halo.Profile");
    bind_set_number(L, "seconds", seconds);
    push_kernels(L, kernels, kernel_count);
    lua_setfield(L, -2, "kernels");
    for (size_t k = 0; k < COUNT_OF(fields); k++) {
        push_totals(L, &moved[k]);
        bind_set_integer(L, "bytes", moved[k].bytes);
        lua_setfield(L, -2, fields[k]);
    }
    lua_remove(L, -2);
}

/* halo.profile(work, ...) gives the report, and then what work returned. */
static int profile(lua_State *L) {
    if (!lua_isfunction(L, 1))
        bind_expected(L, 1, "what to profile", "a function");
    devices all = push_devices(L);
    lua_insert(L, 1);
    if (all.count > 0 && halo_profile_is_running(all.list[0]))
        bind_raise(L, "a profile is already running; expected one at a time");
    halo_error err;
    halo_status status = start(all, &err);
    double began = halo_clock();
    if (status == HALO_OK && lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0) != LUA_OK) {
        stop(all, HALO_ESCRIPT, NULL);
        return lua_error(L);
    }
    if (stop(all, status, &err) != HALO_OK)
        bind_fail(L, &err);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    push_report(L, all, halo_clock() - began);
    lua_replace(L, 1);
    return lua_gettop(L);
}

/* Of the table on top of the stack. */
static double number_at(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static void text_at(lua_State *L, const char *key, char out[128]) {
    lua_getfield(L, -1, key);
    halo_format(out, 128, "%s", luaL_tolstring(L, -1, NULL));
    lua_pop(L, 2);
}

static void add_line(luaL_Buffer *text, const char *format, ...) HALO_PRINTF(2);

static void add_line(luaL_Buffer *text, const char *format, ...) {
    char line[512];
    va_list args;
    va_start(args, format);
    halo_vformat(line, sizeof line, format, args);
    va_end(args);
    luaL_addstring(text, line);
    luaL_addchar(text, '\n');
}

/* Names come last, since they may be of any length. */
static void add_kernels(lua_State *L, int list, luaL_Buffer *text) {
    char name[128], program[128], device[128], last[128] = "";
    for (lua_Integer i = 1, count = luaL_len(L, list); i <= count; i++) {
        lua_geti(L, list, i);
        text_at(L, "name", name);
        text_at(L, "program", program);
        text_at(L, "device", device);
        double calls = number_at(L, "calls"), ms = 1e3 * number_at(L, "seconds");
        lua_pop(L, 1);
        if (strcmp(device, last) != 0)
            add_line(text, "%8s %11s %12s  kernels on %s", "calls", "ms", "ms a call", device);
        memcpy(last, device, sizeof last);
        bool alone = strcmp(name, program) == 0;
        add_line(text, "%8.0f %11.3f %12.4f  %s%s%s", calls, ms, ms / calls, name,
                 alone ? "" : " of ", alone ? "" : program);
    }
}

static int describe(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    double seconds = number_at(L, "seconds");
    lua_getfield(L, 1, "kernels");
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    add_kernels(L, 2, &text);
    add_line(&text, "%8s %11s %12s  memory", "calls", "ms", "bytes");
    for (size_t k = 0; k < COUNT_OF(fields); k++) {
        lua_getfield(L, 1, fields[k]);
        double calls = number_at(L, "calls"), ms = 1e3 * number_at(L, "seconds"),
               bytes = number_at(L, "bytes");
        lua_pop(L, 1);
        add_line(&text, "%8.0f %11.3f %12.0f  %s", calls, ms, bytes, labels[k]);
    }
    add_line(&text, "%8s %11.3f %12s  in all, on the host", "", 1e3 * seconds, "");
    luaL_buffsub(&text, 1);
    luaL_pushresult(&text);
    return 1;
}

void bind_open_profile(lua_State *L) {
    luaL_newmetatable(L, "halo.Profile");
    bind_set_function(L, "__tostring", describe);
    lua_pop(L, 1);
    bind_set_function(L, "profile", profile);
}
