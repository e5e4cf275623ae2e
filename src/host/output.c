/* What a script says: its output, its warnings and its progress. */
#include <lualib.h>
#include <string.h>

#include "core/util.h"
#include "host/internal.h"

static void on_warning(void *user, const char *piece, int more) {
    halo_host *host = user;
    size_t used = strlen(host->warning);
    if (used == 0 && !more && piece[0] == '@') { /* Lua's control messages */
        host->muted = strcmp(piece, "@off") == 0 || (host->muted && strcmp(piece, "@on") != 0);
        return;
    }
    size_t length = MIN(strlen(piece), sizeof host->warning - 1 - used);
    memcpy(host->warning + used, piece, length);
    host->warning[used + length] = '\0';
    if (more)
        return;
    if (host->options.warn && !host->muted) {
        host_leave(host);
        host->options.warn(host->options.user, host->warning);
        host_enter(host);
    } else if (!host->muted) {
        fprintf(stderr, "halo: %s\n", host->warning);
    }
    host->warning[0] = '\0';
}

void host_notice(lua_State *L, const char *message) {
    halo_host *host = host_of(L);
    if (host->muted || !(host->options.notice || host->options.warn))
        return;
    host_leave(host);
    (host->options.notice ? host->options.notice : host->options.warn)(host->options.user, message);
    host_enter(host);
}

static void on_progress(void *user, halo_watched progress) {
    const halo_host *host = user;
    if (!host->muted)
        host->watcher.report(host->watcher.user, progress);
}

void halo_host_watch(halo_host *host, halo_watcher watcher) {
    host->watcher = watcher;
    host->unless_muted = (halo_watcher){on_progress, host};
    bind_watch(host->main, &host->unless_muted);
}

static ssize_t on_output(void *user, const char *text, size_t length) {
    halo_host *host = user;
    host_leave(host);
    host->options.output(host->options.user, text, length);
    host_enter(host);
    return (ssize_t)length;
}

/* Lua's own knows only stdout. */
static int print(lua_State *L) {
    FILE *stream = host_of(L)->stream;
    for (int i = 1, count = lua_gettop(L); i <= count; i++, lua_pop(L, 1)) {
        size_t length;
        const char *text = luaL_tolstring(L, i, &length);
        fputs(i > 1 ? "\t" : "", stream);
        fwrite(text, 1, length, stream);
    }
    fputc('\n', stream);
    return 0;
}

void host_open_output(lua_State *L) {
    halo_host *host = host_of(L);
    lua_setwarnf(L, on_warning, host);
    bind_state_of(L)->notice = host_notice;
    if (!host->options.output)
        return;
    if (!(host->stream = fopencookie(host, "w", (cookie_io_functions_t){.write = on_output})))
        bind_fail_memory(L);
    setvbuf(host->stream, NULL, _IONBF, 0);
    lua_register(L, "print", print);
    lua_getglobal(L, LUA_IOLIBNAME);
    lua_getfield(L, -1, "stdout");
    ((luaL_Stream *)luaL_checkudata(L, -1, LUA_FILEHANDLE))->f = host->stream;
    lua_pop(L, 2);
}
