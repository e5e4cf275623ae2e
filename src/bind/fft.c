/* The primitive of lua/halo/array/fourier.lua. */
#include "array/fft.h"
#include "bind/bind.h"
#include "bind/buffer.h"

/* core.fft(buffer, axes) */
static int fft(lua_State *L) {
    halo_buffer *buf = bind_buffer(L, 1, "the operand");
    size_t axes = bind_count(L, 2, "axes");
    CHECKED(L, halo_array_fft(buf, axes, &err));
    return 0;
}

void bind_open_fft(lua_State *L) {
    lua_pushcfunction(L, fft);
    lua_setfield(L, -2, "fft");
}
