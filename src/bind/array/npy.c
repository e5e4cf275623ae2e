/* NumPy's .npy files. */
#include "io/array/npy.h"
#include "bind/array/buffer.h"

/* core.load_npy(path) */
static int load_npy(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_npy_load(path, box, &err));
    return 1;
}

/* core.save_npy(path, buffer) */
static int save_npy(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    halo_buffer *buf = bind_buffer(L, 2, "what is to be saved");
    CHECKED(L, halo_npy_save(path, buf, bind_cancel(L), &err));
    return 0;
}

void bind_open_npy(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"load_npy", load_npy}, {"save_npy", save_npy}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
