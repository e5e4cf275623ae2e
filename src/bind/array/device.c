/* halo.devices, halo.device and halo.host. A state has one object for each device. */
#include "bind/array/device.h"

#include <string.h>

#include "array/array.h"
#include "core/text.h"

static halo_device *push_device_at(lua_State *L, size_t position) {
    const halo_device_info *list;
    size_t count;
    CHECKED(L, halo_devices(&list, &count, &err));
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "halo.devices");
    if (lua_rawgeti(L, -1, (lua_Integer)position + 1) == LUA_TNIL) {
        lua_pop(L, 1);
        void **box = bind_new(L, &bind_device_class);
        CHECKED(L, halo_device_new(&list[position], (halo_device **)box, &err));
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, (lua_Integer)position + 1);
    }
    lua_remove(L, -2);
    return bind_check(L, -1, &bind_device_class);
}

static size_t position_of(const halo_device *dev) {
    const halo_device_info *list;
    size_t count;
    halo_devices(&list, &count, NULL);
    return (size_t)(halo_device_about(dev) - list);
}

void bind_prefer_device(lua_State *L, int index) {
    index = lua_absindex(L, index);
    size_t position = position_of(bind_check(L, index, &bind_device_class));
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "halo.devices");
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (lua_Integer)position + 1);
    lua_pushvalue(L, index);
    lua_setfield(L, LUA_REGISTRYINDEX, "halo.preferred");
    lua_pop(L, 1);
}

void bind_push_place(lua_State *L, halo_device *dev) {
    if (dev)
        push_device_at(L, position_of(dev));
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
    size_t position;
    CHECKED(L, halo_device_find(name, precision, &position, &err));
    return push_device_at(L, position);
}

static int find_device(lua_State *L) {
    bind_push_device(L, 1, HALO_F32);
    return 1;
}

static int list_devices(lua_State *L) {
    const halo_device_info *list;
    size_t count;
    CHECKED(L, halo_devices(&list, &count, &err));
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        push_device_at(L, i);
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
    const halo_device_info *info = halo_device_about(object);
    if (strcmp(key, "name") == 0)
        lua_pushstring(L, info->name);
    else if (strcmp(key, "platform") == 0)
        lua_pushstring(L, info->platform);
    else if (strcmp(key, "kind") == 0)
        lua_pushstring(L, halo_device_kind_names[info->kind]);
    else if (strcmp(key, "memory") == 0)
        lua_pushinteger(L, (lua_Integer)info->memory);
    else if (strcmp(key, "compute_units") == 0)
        lua_pushinteger(L, info->units);
    else if (strcmp(key, "warp") == 0)
        lua_pushinteger(L, info->warp);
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
    static const luaL_Reg functions[] = {
        {"device", find_device}, {"devices", list_devices}, {NULL, NULL}};
    bind_register(L, &bind_device_class);
    luaL_setfuncs(L, functions, 0);
    bind_push_methods(L, &bind_device_class);
    lua_setfield(L, -2, "device_methods");
    push_host(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, "halo.host");
    lua_setfield(L, -2, "host");
}
