/* The halo program: the process and its signals. lua/halo/commands reads the command line. */
#include <lauxlib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/bar.h"
#include "cli/repl.h"
#include "core/ranks.h"
#include "host/host.h"

static halo_host *running;

static void on_interrupt(int signal) {
    (void)signal;
    halo_host_cancel(running);
}

static void print_warning(void *user, const char *message) {
    (void)user;
    bar_erase();
    fprintf(stderr, "halo: %s\n", message);
}

/* A leak checker cannot see OpenCL objects. This runs at exit, since a script may leave by
 * os.exit(status, true), which closes the Lua state first. */
static void require_no_live_objects(void) {
    if (halo_host_live_objects() == 0)
        return;
    fprintf(stderr, "halo: %ld OpenCL objects are still alive\n", halo_host_live_objects());
    _exit(3);
}

/* (argc, argv) -> the exit status, and whether to go on to the REPL */
static int run_command_line(lua_State *L) {
    char **argv = lua_touserdata(L, 2);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "halo.commands");
    lua_call(L, 1, 1);
    lua_newtable(L);
    for (int i = 0; i < lua_tointeger(L, 1); i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 2);
    return 2;
}

static int run(halo_host *host, int argc, char **argv) {
    lua_State *L = halo_host_lua(host);
    halo_error err;
    lua_pushcfunction(L, run_command_line);
    lua_pushinteger(L, argc);
    lua_pushlightuserdata(L, argv);
    if (halo_host_pcall(host, 2, 2, &err) != HALO_OK) {
        fflush(stdout);
        if (halo_ranks_leave(err.message))
            print_warning(NULL, err.message);
        return halo_host_resume(host) ? 130 : 1;
    }
    int status = (int)lua_tointeger(L, -2);
    bool interactive = lua_toboolean(L, -1);
    lua_pop(L, 2);
    bool interrupted = halo_host_resume(host);
    return interactive ? repl_run(host) : interrupted ? 130 : status;
}

int main(int argc, char **argv) {
    halo_host_options options = {.size = sizeof options, .warn = print_warning};
    halo_error err;
    if (getenv("HALO_CHECK_LEAKS"))
        atexit(require_no_live_objects);
    if (halo_ranks_join(&err) != HALO_OK ||
        halo_host_new_owner(&options, &running, &err) != HALO_OK) {
        print_warning(NULL, err.message);
        return 1;
    }
    if (isatty(STDERR_FILENO))
        halo_host_watch(running, (halo_watcher){.report = bar_report});
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    int status = run(running, argc, argv);
    signal(SIGINT, SIG_DFL);
    halo_host_free(running);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == 0) {
        print_warning(NULL, "cannot write all of the output");
        status = 1;
    }
    return status;
}
