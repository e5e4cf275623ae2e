/* halo.devices, halo.device and halo.host. A state has one object for each device. */
#include "bind/array/device.h"

#include <stdlib.h>
#include <string.h>

#include "array/array.h"
#include "cl/native.h"
#include "core/text.h"

/* The processor has two descriptions: its own, and then its driver's. */
static const void *key_of(const halo_device_info *info) {
    return info->native ? halo_native_info() : info;
}

/* If the state has none yet, it takes the one given, or a new one. */
static halo_device *push_device_of(lua_State *L, const halo_device_info *info, halo_device *given) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "halo.devices");
    if (lua_rawgetp(L, -1, key_of(info)) == LUA_TNIL) {
        lua_pop(L, 1);
        void **box = bind_new(L, &bind_device_class);
        if (given)
            *box = halo_device_retain(given);
        else
            CHECKED(L, halo_device_new(info, (halo_device **)box, &err));
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, key_of(info));
    }
    lua_remove(L, -2);
    return bind_check(L, -1, &bind_device_class);
}

static const halo_device_info *info_of(const halo_device *dev) {
    return halo_device_about(halo_device_twin(dev) ? halo_device_twin(dev) : dev);
}

void bind_prefer_device(lua_State *L, int index) {
    index = lua_absindex(L, index);
    const halo_device_info *info = info_of(bind_check(L, index, &bind_device_class));
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "halo.devices");
    lua_pushvalue(L, index);
    lua_rawsetp(L, -2, key_of(info));
    lua_pushvalue(L, index);
    lua_setfield(L, LUA_REGISTRYINDEX, "halo.preferred");
    lua_pop(L, 1);
}

void bind_push_place(lua_State *L, halo_device *dev) {
    if (dev)
        push_device_of(L, info_of(dev), dev);
    else
        lua_getfield(L, LUA_REGISTRYINDEX, "halo.host");
}

halo_device *bind_push_device(lua_State *L, int index, halo_dtype precision) {
    halo_device *dev = bind_test(L, index, &bind_device_class);
    if (dev) {
        lua_pushvalue(L, index);
        return dev;
    }
    if (lua_isnoneornil(L, index)) {
        if (lua_getfield(L, LUA_REGISTRYINDEX, "halo.preferred") != LUA_TNIL)
            return bind_check(L, -1, &bind_device_class);
        lua_pop(L, 1);
    }
    char number[32]; /* Lua would write the index 2.0 as part of a name */
    bool numeric = lua_type(L, index) == LUA_TNUMBER;
    if (numeric)
        halo_format(number, sizeof number, "%.14g", halo_shown(lua_tonumber(L, index)));
    const char *name = numeric ? number : lua_tostring(L, index);
    if (!lua_isnoneornil(L, index) && !(name && *name))
        bind_expected(L, index, "device", "a device, \"gpu\", \"cpu\", an index or part of a name");
    const halo_device_info *info;
    CHECKED(L, name || precision != BIND_USUAL ? halo_device_find(name, precision, &info, &err)
                                               : halo_device_usual(&info, &err));
    return push_device_of(L, info, NULL);
}

static int find_device(lua_State *L) {
    bind_push_device(L, 1, BIND_USUAL);
    return 1;
}

static int start_on_processor(lua_State *L) {
    const char *named = getenv("HALO_DEVICE");
    if (halo_native_info() && !(named && *named)) {
        halo_device_stand_in(push_device_of(L, halo_native_info(), NULL));
        bind_prefer_device(L, -1);
    }
    return 0;
}

static int list_devices(lua_State *L) {
    const halo_device_info *list;
    size_t count;
    CHECKED(L, halo_devices(&list, &count, &err));
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        push_device_of(L, &list[i], NULL);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int supports(lua_State *L) {
    halo_device *dev = bind_check(L, 1, &bind_device_class);
    halo_dtype type = bind_choice(L, 2, "dtype", halo_dtype_names);
    lua_pushboolean(L, halo_device_require(dev, type, NULL) == HALO_OK);
    return 1;
}

static int bytes_in_use(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)halo_device_bytes_in_use(bind_check(L, 1, &bind_device_class)));
    return 1;
}

static int finish(lua_State *L) {
    halo_device *dev = bind_check(L, 1, &bind_device_class);
    CHECKED(L, halo_array_flush(dev, &err));
    CHECKED(L, halo_device_finish(dev, &err));
    return 0;
}

static int describe(lua_State *L) {
    const halo_device_info *info = halo_device_about(bind_check(L, 1, &bind_device_class));
    lua_pushfstring(L, "%s (%s, %s)", info->name, halo_device_kind_names[info->kind],
                    info->platform);
    return 1;
}

static bool property(lua_State *L, void *object, const char *key) {
    if (strcmp(key, "name") == 0)
        lua_pushstring(L, halo_device_name(object));
    else if (strcmp(key, "platform") == 0)
        lua_pushstring(L, halo_device_about(object)->platform);
    else if (strcmp(key, "kind") == 0)
        lua_pushstring(L, halo_device_kind_names[halo_device_kind_of(object)]);
    else if (strcmp(key, "memory") == 0)
        lua_pushinteger(L, (lua_Integer)halo_device_about(object)->memory);
    else if (strcmp(key, "compute_units") == 0)
        lua_pushinteger(L, halo_device_about(object)->units);
    else if (strcmp(key, "warp") == 0)
        lua_pushinteger(L, halo_device_about(object)->warp);
    else if (strcmp(key, "wide_atomics") == 0)
        lua_pushboolean(L, halo_device_about(object)->wide_atomics);
    else
        return false;
    return true;
}

static void release(void *object) { halo_device_release(object); }

/* buffer.c, program.c, image.c and lua/halo/array add the methods that make their objects. */
static const luaL_Reg methods[] = {{"supports", supports},
                                   {"bytes_in_use", bytes_in_use},
                                   {"finish", finish},
                                   {"__tostring", describe},
                                   {NULL, NULL}};

const bind_class bind_device_class = {.name = "halo.Device",
                                      .release = release,
                                      .methods = methods,
                                      .property = property,
                                      .shared = true};

static int describe_host(lua_State *L) {
    lua_pushliteral(L, "host");
    return 1;
}

static void push_host(lua_State *L) {
    lua_newtable(L);
    lua_pushliteral(L, "host");
    lua_setfield(L, -2, "name");
    lua_pushliteral(L, "host");
    lua_setfield(L, -2, "kind");
    luaL_newmetatable(L, "halo.Host");
    bind_set_function(L, "__tostring", describe_host);
    lua_setmetatable(L, -2);
}

void bind_open_devices(lua_State *L) {
    static const luaL_Reg functions[] = {{"device", find_device},
                                         {"devices", list_devices},
                                         {"start_on_processor", start_on_processor},
                                         {NULL, NULL}};
    bind_register(L, &bind_device_class);
    luaL_setfuncs(L, functions, 0);
    bind_push_methods(L, &bind_device_class);
    lua_setfield(L, -2, "device_methods");
    push_host(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, "halo.host");
    lua_setfield(L, -2, "host");
}
