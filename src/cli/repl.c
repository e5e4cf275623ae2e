#include "cli/repl.h"

#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/host.h"

/* (text): runs it and prints its values, or returns true if it needs more lines. */
static int evaluate(lua_State *L) {
    const char *text = lua_touserdata(L, 1), *expression = lua_pushfstring(L, "return %s", text);
    if (luaL_loadbufferx(L, expression, strlen(expression), "=stdin", "t") != LUA_OK &&
        luaL_loadbufferx(L, text, strlen(text), "=stdin", "t") != LUA_OK) {
        size_t length;
        const char *message = lua_tolstring(L, -1, &length);
        if (lua_toboolean(L, 2) || length < 5 || strcmp(message + length - 5, "<eof>") != 0)
            return lua_error(L);
        lua_pushboolean(L, true);
        return 1;
    }
    lua_getglobal(L, "print");
    lua_insert(L, -2);
    int base = lua_gettop(L) - 1;
    lua_call(L, 0, LUA_MULTRET);
    if (lua_gettop(L) > base)
        lua_call(L, lua_gettop(L) - base, 0);
    return 0;
}

typedef enum { RAN, FAILED, UNFINISHED } outcome;

static outcome run_text(halo_host *host, char *text, bool at_end) {
    lua_State *L = halo_host_lua(host);
    halo_error err;
    lua_pushcfunction(L, evaluate);
    lua_pushlightuserdata(L, text);
    lua_pushboolean(L, at_end);
    if (halo_host_call(host, 2, 1, &err) != HALO_OK) {
        fflush(stdout);
        fprintf(stderr, "%s\n", err.message);
        return FAILED;
    }
    bool unfinished = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return unfinished ? UNFINISHED : RAN;
}

int repl_run(halo_host *host) {
    bool terminal = isatty(STDIN_FILENO), failed = false, interrupted = false;
    char *line = NULL, *text = NULL;
    size_t capacity = 0;
    if (terminal)
        puts("halo " HALO_VERSION ", on " LUA_VERSION ". Ctrl-D leaves.");
    for (bool at_end = false; !at_end && (terminal || !interrupted);) {
        if (terminal)
            fputs(text ? ">> " : "> ", stdout);
        fflush(stdout);
        at_end = getline(&line, &capacity, stdin) < 0;
        char *whole = NULL;
        if (halo_host_resume(host)) { /* Ctrl-C at the prompt drops what was typed */
            clearerr(stdin);
            at_end = false;
            interrupted = true;
            putchar('\n');
        } else if (asprintf(&whole, "%s%s", text ? text : "", at_end ? "" : line) < 0) {
            whole = NULL;
        }
        free(text);
        text = whole;
        outcome result = text ? run_text(host, text, at_end) : RAN;
        failed |= result == FAILED;
        interrupted |= halo_host_resume(host);
        if (result != UNFINISHED) {
            free(text);
            text = NULL;
        }
    }
    if (terminal)
        putchar('\n');
    free(text);
    free(line);
    return terminal ? 0 : interrupted ? 130 : failed;
}
