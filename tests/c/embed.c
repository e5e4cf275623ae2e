/* Uses all of halo.h, as another program would. Silent unless a check fails. */
#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "halo.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static halo_error err;

static void check(int holds, const char *condition, int line) {
    if (holds)
        return;
    fprintf(stderr, "embed.c:%d: %s is false; the last error: %s\n", line, condition, err.message);
    exit(1);
}

static halo_host *new_host(const halo_host_options *options) {
    halo_host *host;
    CHECK(halo_host_new(options, &host, &err) == HALO_OK);
    return host;
}

static void a_curve_goes_in_and_out(halo_host *host) {
    const double radius = 50, volume = 4 * acos(-1) / 3 * radius * radius * radius;
    double q[] = {0.01, 0.05, 0.2}, curve[4] = {0};
    size_t count;
    CHECK(halo_host_set_array(host, "q", q, 3, &err) == HALO_OK);
    CHECK(halo_host_run(host,
                        "I = halo.model('sphere'):eval(halo.grid { q = q },"
                        "  { radius = 50, sld = 1, sld_solvent = 0, background = 0 })",
                        "curve", &err) == HALO_OK);
    CHECK(halo_host_get_array(host, "I", curve, 4, &count, &err) == HALO_OK);
    CHECK(count == 3 && curve[3] == 0);
    for (size_t i = 0; i < count; i++) {
        double x = q[i] * radius, form = 3 * (sin(x) - x * cos(x)) / (x * x * x);
        CHECK(fabs(curve[i] / (1e-4 * volume * form * form) - 1) < 1e-12); /* rounding alone */
    }
}

static void arrays_are_copied_and_never_overrun(halo_host *host) {
    double values[] = {1, 2, 3};
    size_t count;
    CHECK(halo_host_set_array(host, "a", values, 3, &err) == HALO_OK);
    values[0] = 9;
    CHECK(halo_host_get_array(host, "a", values, 2, &count, &err) == HALO_ERANGE);
    CHECK(count == 3 && values[0] == 9);
    CHECK(halo_host_get_array(host, "a", NULL, 0, &count, NULL) == HALO_ERANGE && count == 3);
    CHECK(halo_host_run(host, "list = { a[1], #a }", "list", &err) == HALO_OK);
    CHECK(halo_host_get_array(host, "list", values, 3, &count, &err) == HALO_OK);
    CHECK(count == 2 && values[0] == 1 && values[1] == 3);
    CHECK(halo_host_set_array(host, "none", NULL, 0, &err) == HALO_OK);
    CHECK(halo_host_get_array(host, "none", NULL, 0, &count, &err) == HALO_OK && count == 0);
    CHECK(halo_host_get_array(host, "absent", values, 3, &count, &err) != HALO_OK);
    CHECK(strstr(err.message, "absent") != NULL);
}

static void errors_come_back_and_the_host_goes_on(halo_host *host) {
    CHECK(halo_host_run(host, "\nhalo.model 'spere'", "mine", &err) == HALO_ESCRIPT);
    CHECK(err.status == HALO_ESCRIPT && strstr(err.message, "mine:2:") == err.message);
    CHECK(halo_host_run(host, "x = = 1", "syntax", NULL) == HALO_ESCRIPT);
    CHECK(halo_host_run(host, "error(('x'):rep(1e5))", "long", &err) == HALO_ESCRIPT);
    CHECK(memchr(err.message, '\0', sizeof err.message) != NULL);
    CHECK(halo_host_run(host, "error(setmetatable({}, { __tostring = error }))", "odd", &err) ==
          HALO_ESCRIPT);
    CHECK(halo_host_run(host, "assert(halo.version == '" HALO_VERSION "')", "version", &err) ==
          HALO_OK);
}

static void count_warning(void *user, const char *message) {
    *(int *)user += strcmp(message, "two pieces") == 0;
}

static void warnings_reach_the_callback(void) {
    int warnings = 0;
    halo_host_options options = {.size = sizeof options, .warn = count_warning, .user = &warnings};
    halo_host *host = new_host(&options);
    CHECK(halo_host_run(host, "warn('two', ' pieces') warn('@off') warn('two pieces')", "warn",
                        &err) == HALO_OK);
    CHECK(warnings == 1);
    halo_host_free(host);
    options.size = 0;
    CHECK(halo_host_new(&options, &host, &err) == HALO_EINVAL);
}

static void hosts_share_nothing(void) {
    halo_host *first = new_host(NULL), *second = new_host(NULL);
    a_curve_goes_in_and_out(first);
    CHECK(halo_host_run(second, "assert(I == nil) halo.device()", "second", &err) == HALO_OK);
    halo_host_free(first);
    a_curve_goes_in_and_out(second);
    halo_host_free(second);
}

static void a_program_may_bring_its_own_lua(void) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    luaL_requiref(L, "halo", luaopen_halo, 1);
    CHECK(luaL_dostring(L, "return #halo.grid.log(0.1, 1, 7)") == LUA_OK);
    CHECK(lua_tointeger(L, -1) == 7);
    lua_close(L);
}

int main(void) {
    halo_host *host = new_host(NULL);
    errors_come_back_and_the_host_goes_on(host);
    arrays_are_copied_and_never_overrun(host);
    a_curve_goes_in_and_out(host);
    halo_host_free(host);
    halo_host_free(NULL);
    warnings_reach_the_callback();
    hosts_share_nothing();
    a_program_may_bring_its_own_lua();
    return 0;
}
