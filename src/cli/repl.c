/* This file reads lines and minds Ctrl-C; lua/halo.repl.lua says what they mean. */
#include "cli/repl.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/editor.h"
#include "core/error.h"
#include "host/host.h"

typedef struct {
    halo_host *host;
    lua_State *L;
    int module;     /* the position of halo.repl on the stack */
    editor *editor; /* NULL for piped input */
    char *line;     /* of piped input */
    size_t capacity;
    bool failed, interrupted;
} session;

/* (module, name, text, number): module[name](text, number). The C strings are light userdata. */
static int call_by_name(lua_State *L) {
    lua_getfield(L, 1, lua_touserdata(L, 2));
    lua_pushstring(L, lua_touserdata(L, 3));
    lua_pushvalue(L, 4);
    lua_call(L, 2, 2);
    return 2;
}

/* Leaves two results above the module, in place of the last ones. After an error they are nil. */
static void call(session *s, const char *name, const char *text, int number) {
    halo_error err;
    lua_settop(s->L, s->module);
    lua_pushcfunction(s->L, call_by_name);
    lua_pushvalue(s->L, s->module);
    lua_pushlightuserdata(s->L, (void *)name);
    lua_pushlightuserdata(s->L, (void *)text);
    lua_pushinteger(s->L, number);
    halo_status status = halo_host_pcall(s->host, 4, 2, &err);
    lua_settop(s->L, s->module + 2);
    s->interrupted |= halo_host_resume(s->host);
    if (status == HALO_OK)
        return;
    s->failed = true;
    fflush(stdout);
    if (status == HALO_ECANCELLED)
        fputs(s->editor ? "\ninterrupted\n" : "interrupted\n", stderr);
    else
        fprintf(stderr, "%s\n", err.message);
}

static editor_completion complete(void *user, const char *line, int columns) {
    session *s = user;
    call(s, "complete", line, columns);
    return (editor_completion){lua_tostring(s->L, -2), lua_tostring(s->L, -1)};
}

static const char *read_line(session *s, bool continued, bool *cancelled) {
    fflush(stdout);
    const char *line = s->editor ? editor_read(s->editor, continued ? ">> " : "> ", cancelled)
                       : getline(&s->line, &s->capacity, stdin) < 0 ? NULL
                                                                    : s->line;
    s->interrupted |= halo_host_resume(s->host);
    *cancelled |= s->interrupted && !s->editor;
    return line;
}

static void converse(session *s) {
    for (bool continued = false, ended = false; !ended && (s->editor || !s->interrupted);) {
        bool cancelled = false;
        const char *line = read_line(s, continued, &cancelled);
        if (cancelled) {
            continued = false;
            call(s, "drop", NULL, 0);
            continue;
        }
        ended = !line && !(s->editor && continued);
        call(s, "add", line, 0);
        continued = !lua_isstring(s->L, -2);
        if (continued)
            continue;
        if (s->editor && lua_rawlen(s->L, -2) > 0) /* first, in case it never returns */
            editor_remember(s->editor, lua_tostring(s->L, -2));
        call(s, "run", NULL, 0);
    }
}

static int load_module(lua_State *L) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "halo.repl");
    lua_call(L, 1, 1);
    return 1;
}

int repl_run(halo_host *host) {
    session s = {.host = host, .L = halo_host_lua(host)};
    bool terminal = isatty(STDIN_FILENO);
    halo_error err;
    lua_pushcfunction(s.L, load_module);
    halo_status status = halo_host_pcall(host, 0, 1, &err);
    if (status == HALO_OK && terminal && !(s.editor = editor_new(complete, &s)))
        status = halo_fail_memory(&err);
    if (status != HALO_OK) {
        fprintf(stderr, "halo: %s\n", err.message);
        return 1;
    }
    s.module = lua_gettop(s.L);
    if (terminal)
        puts("halo " HALO_VERSION ", on " LUA_VERSION ". Try help(), and Tab. Ctrl-D leaves.");
    converse(&s);
    editor_free(s.editor);
    free(s.line);
    return terminal ? 0 : s.interrupted ? 130 : s.failed;
}
