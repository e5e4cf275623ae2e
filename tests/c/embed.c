/* Hosts, values and calls, as another program would use them. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>
#include <unistd.h>

#include "tests/c/check.h"

static void a_curve_goes_in_and_out(halo_host *host) {
    const double radius = 50, volume = 4 * acos(-1) / 3 * radius * radius * radius;
    double q[] = {0.01, 0.05, 0.2}, curve[4] = {0};
    size_t count;
    OK(halo_host_set_array(host, "q", q, 3, &err));
    OK(halo_host_run(host,
                     "I = halo.model('sphere'):eval(halo.grid { q = q },"
                     "  { radius = 50, sld = 1, sld_solvent = 0, background = 0 })",
                     "curve", &err));
    OK(halo_host_get_array(host, "I", curve, 4, &count, &err));
    CHECK(count == 3 && curve[3] == 0);
    for (size_t i = 0; i < count; i++) {
        double x = q[i] * radius, form = 3 * (sin(x) - x * cos(x)) / (x * x * x);
        CHECK(fabs(curve[i] / (1e-4 * volume * form * form) - 1) < 1e-12); /* rounding alone */
    }
}

static void arrays_are_copied_and_never_overrun(halo_host *host) {
    double values[] = {1, 2, 3};
    size_t count;
    OK(halo_host_set_array(host, "a", values, 3, &err));
    values[0] = 9;
    CHECK(halo_host_get_array(host, "a", values, 2, &count, &err) == HALO_ERANGE);
    CHECK(count == 3 && values[0] == 9);
    CHECK(halo_host_get_array(host, "a", NULL, 0, &count, NULL) == HALO_ERANGE && count == 3);
    OK(halo_host_run(host, "list = { a[1], #a }", "list", &err));
    OK(halo_host_get_array(host, "list", values, 3, &count, &err));
    CHECK(count == 2 && values[0] == 1 && values[1] == 3);
    OK(halo_host_set_array(host, "none", NULL, 0, &err));
    CHECK(halo_host_get_array(host, "none", NULL, 0, &count, &err) == HALO_OK && count == 0);
    CHECK(halo_host_get_array(host, "absent", values, 3, &count, &err) != HALO_OK);
    CHECK(strstr(err.message, "absent") != NULL);
}

static void errors_come_back_and_the_host_goes_on(halo_host *host) {
    CHECK(halo_host_run(host, "\nhalo.model 'spere'", "mine", &err) == HALO_EINVAL);
    CHECK(err.status == HALO_EINVAL && strstr(err.message, "mine:2:") == err.message);
    FAILS(halo_host_run(host, "halo.load 'absent.dat'", "file", &err), HALO_EIO, "absent.dat");
    FAILS(halo_host_run(host, "local function inner() return #nil end\ninner()", "bug", &err),
          HALO_ESCRIPT, "bug:1:");
    CHECK(strstr(halo_host_traceback(host), "inner") &&
          strstr(halo_host_traceback(host), "bug:2:"));
    CHECK(halo_host_run(host, "x = = 1", "syntax", NULL) == HALO_ESCRIPT);
    CHECK(halo_host_run(host, "error(('x'):rep(1e5))", "long", &err) == HALO_ESCRIPT);
    CHECK(memchr(err.message, '\0', sizeof err.message) != NULL);
    CHECK(halo_host_run(host, "error(setmetatable({}, { __tostring = error }))", "odd", &err) ==
          HALO_ESCRIPT);
    OK(halo_host_run(host, "assert(halo.version == '" HALO_VERSION "')", "version", &err));
}

static void scalars_keep_every_bit(halo_host *host) {
    halo_value bytes = halo_value_string("a");
    bytes.text = "a\0b", bytes.count = 3;
    OK(halo_host_set(host, "x", halo_value_number(0.1), &err));
    OK(halo_host_set(host, "s", bytes, &err));
    OK(halo_host_set(host, "no", halo_value_boolean(0), &err));
    RUN(host, "assert(x == 0.1 and s == 'a\\0b' and no == false) s = s .. s");
    halo_value s = get(host, "s");
    OK(halo_host_set(host, "s", halo_value_nil(), &err));
    CHECK(s.type == HALO_STRING && s.count == 6 && memcmp(s.text, "a\0ba\0b", 7) == 0);
    CHECK(get(host, "x").number == 0.1 && get(host, "no").type == HALO_BOOLEAN);
    FAILS(halo_host_get(host, "s", &s, &err), HALO_EINVAL, "s has no value");
}

static void arrays_keep_their_dtype_and_shape(halo_host *host) {
    static const char *const dtypes[] = {"u8",  "f16", "f32",  "i32", "u32", "f64",
                                         "i64", "c64", "c128", "i8",  "u16", "i16"};
    static const size_t sizes[] = {1, 2, 4, 4, 4, 8, 8, 8, 16, 1, 2, 2}, shape[] = {2, 3, 4};
    unsigned char bytes[24 * 16];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(i * 7);
    for (size_t k = 0; k < 12; k++) {
        OK(halo_host_set(host, "a", halo_value_array(dtypes[k], bytes, 3, shape), &err));
        RUN(host, "b = a:to(halo.device())[2]");
        halo_value b = get(host, "b");
        CHECK(b.type == HALO_ARRAY && strcmp(b.dtype, dtypes[k]) == 0 && b.count == 12);
        CHECK(b.axes == 2 && b.shape[0] == 3 && b.shape[1] == 4);
        CHECK(memcmp(b.data, bytes + 12 * sizes[k], 12 * sizes[k]) == 0);
    }
    const int64_t large[] = {INT64_MAX, -2};
    OK(halo_host_set(host, "a", halo_value_array("i64", large, 1, (size_t[]){2}), &err));
    RUN(host, "assert(a[1] == math.maxinteger and a[2] == -2)");
    FAILS(halo_host_set(host, "a", halo_value_array("f128", bytes, 3, shape), &err), HALO_EINVAL,
          "f128");
    FAILS(halo_host_set(host, "a", halo_value_array("u8", bytes, 0, shape), &err), HALO_EINVAL,
          "0 axes");
    FAILS(halo_host_set(host, "a", halo_value_doubles(NULL, 3), &err), HALO_EINVAL, "NULL");
}

static void tables_and_paths_lead_to_values(halo_host *host) {
    halo_value inner = TABLE({NULL, halo_value_string("first")}, {"k", halo_value_number(2)});
    OK(halo_host_set(host, "t", TABLE({"inner", inner}), &err));
    OK(halo_host_set(host, "t.inner.2", halo_value_string("second"), &err));
    RUN(host, "assert(table.concat(t.inner) == 'firstsecond') t.inner.a = {1, 2.5} t.self = t");
    halo_value t = get(host, "t.inner");
    CHECK(t.type == HALO_TABLE && t.count == 4 && !t.entries[1].name);
    CHECK(strcmp(t.entries[1].value.text, "second") == 0 && strcmp(t.entries[2].name, "a") == 0);
    CHECK(((const double *)t.entries[2].value.data)[1] == 2.5 && t.entries[3].value.number == 2);
    FAILS(halo_host_get(host, "t", &t, &err), HALO_EINVAL, "within itself");
    FAILS(halo_host_get(host, "t.absent.x", &t, &err), HALO_EINVAL, "t.absent is missing");
    FAILS(halo_host_get(host, "t.iner", &t, &err), HALO_EINVAL, "did you mean \"inner\"");
    CHECK(get(host, "t.inner.3").type == HALO_NIL);
    FAILS(halo_host_get(host, "t..x", &t, &err), HALO_EINVAL, "t..x");
    RUN(host, "t = {[7.5] = 1}");
    FAILS(halo_host_get(host, "t", &t, &err), HALO_EINVAL, "7.5");
}

static void lua_functions_take_and_give_objects(halo_host *host) {
    const double q[] = {0.03};
    halo_value name = halo_value_string("sphere"), made[2], results[2];
    OK(halo_host_call(host, "halo.model", &name, 1, made, 1, &err));
    CHECK(made[0].type == HALO_OBJECT);
    OK(halo_host_set(host, "model", made[0], &err));
    halo_value fields = TABLE({"q", halo_value_doubles(q, 1)});
    OK(halo_host_call(host, "halo.grid", &fields, 1, &made[1], 1, &err));
    made[0] = get(host, "model");
    OK(halo_host_call(host, "model.eval", made, 2, results, 2, &err));
    CHECK(near(*(const double *)results[0].data, sphere(q[0], 50)) && results[1].type == HALO_NIL);
    FAILS(halo_host_set(host, "grid", made[1], &err), HALO_EINVAL, "gone");
    FAILS(halo_host_call(host, "absent", NULL, 0, NULL, 0, &err), HALO_EINVAL,
          "absent has no value");
    FAILS(halo_host_call(host, "error", &name, 1, NULL, 0, &err), HALO_ESCRIPT, "sphere");
}

static void an_object_lasts_as_long_as_it_is_kept(halo_host *host) {
    RUN(host,
        "weak = setmetatable({}, {__mode = 'v'}) model = halo.model 'sphere' weak[1] = model");
    halo_value model = get(host, "model");
    OK(halo_host_keep(host, model, &err));
    OK(halo_host_keep(host, model, &err));
    OK(halo_host_release(host, model, &err));
    RUN(host, "model = nil collectgarbage() assert(weak[1])");
    OK(halo_host_call(host, "tostring", &model, 1, NULL, 0, &err));
    OK(halo_host_release(host, model, &err));
    FAILS(halo_host_call(host, "tostring", &model, 1, NULL, 0, &err), HALO_EINVAL, "gone");
    FAILS(halo_host_release(host, model, &err), HALO_EINVAL, "kept");
    RUN(host, "collectgarbage() assert(not weak[1])");
}

static void integers_and_lists_come_back_as_they_went(halo_host *host) {
    RUN(host, "t = {seed = (1 << 53) + 1, shape = {3, 2}, range = {0.5, 2.0}, x = 3.0}");
    CHECK(get(host, "t.seed").integer == 9007199254740993 && get(host, "t.x").flags == 0);
    OK(halo_host_set(host, "u", get(host, "t"), &err));
    RUN(host, "assert(u.seed == t.seed and u.x .. table.concat(u.shape) == '3.032')"
              "assert(table.concat(u.range, ' ') == '0.5 2.0')");
    halo_value changed = halo_value_integer(1);
    changed.number = 1.5;
    OK(halo_host_set(host, "x", changed, &err));
    RUN(host, "assert(x == 1.5) b = halo.host:zeros('f64', 6)");
    halo_value shape = halo_value_list((double[]){2, 3}, 2), result;
    OK(halo_host_call(host, "b:reshape", &shape, 1, &result, 1, &err));
    CHECK(result.flags == 0 && result.axes == 2 && result.shape[1] == 3);
    FAILS(halo_host_call(host, "b:absent", NULL, 0, NULL, 0, &err), HALO_EINVAL, "b.absent");
    FAILS(halo_host_get(host, "t.shape[1]", &result, &err), HALO_EINVAL, "joined by dots");
}

static halo_status reverse(halo_host *host, void *user, const halo_value *arguments, size_t count,
                           halo_error *why) {
    (void)user;
    halo_status status = HALO_OK;
    while (count > 0 && status == HALO_OK)
        status = halo_host_return(host, arguments[--count], why);
    return status;
}

/* Calls the Lua function that its first argument names, and counts that it went on after that. */
static halo_status relay(halo_host *host, void *user, const halo_value *arguments, size_t count,
                         halo_error *why) {
    halo_value result;
    halo_status status =
        halo_host_call(host, arguments[0].text, arguments + 1, count - 1, &result, 1, why);
    *(int *)user += strlen(arguments[0].text) > 0;
    return status == HALO_OK ? halo_host_return(host, result, why) : status;
}

static void scripts_call_c_and_no_error_jumps_over_it(halo_host *host) {
    int finished = 0;
    OK(halo_host_set(host, "reverse", halo_value_callback(reverse, NULL), &err));
    OK(halo_host_set(host, "relay", halo_value_callback(relay, &finished), &err));
    RUN(host, "local f, b, none, s = reverse('s', nil, halo.host:buffer('i32', {4, 5}), print)\n"
              "assert(f == print and b.dtype == 'i32' and b[2] == 5 and none == nil and s == 's')\n"
              "assert(select('#', reverse()) == 0)\n"
              "assert(select('#', reverse(table.unpack({}, 1, 5000))) == 5000)\n"
              "assert(not pcall(reverse, {[true] = 1}))\n"
              "function factorial(n) collectgarbage() return n < 2 and 1 or n * relay('factorial', "
              "n - 1) end\n"
              "assert(coroutine.wrap(factorial)(5) == 120)");
    CHECK(finished == 4);
    FAILS(halo_host_run(host, "\nrelay('error', 'mine')", "s", &err), HALO_ESCRIPT, "s:2: mine");
    FAILS(halo_host_run(host, "coroutine.wrap(relay)('coroutine.yield')", "s", &err), HALO_ESCRIPT,
          "yield");
    CHECK(finished == 6);
    FAILS(halo_host_run(host, "function f() relay 'f' end f()", "s", &err), HALO_ESCRIPT,
          "overflow");
    FAILS(halo_host_return(host, halo_value_nil(), &err), HALO_EINVAL, "outside");
}

static void options_may_be_older_or_newer(void) {
    halo_host *host;
    struct {
        halo_host_options known;
        size_t later;
    } options = {{.size = offsetof(halo_host_options, output), .sandbox = 1}, 0};
    OK(halo_host_new(&options.known, &host, &err));
    RUN(host, "assert(io)");
    halo_host_free(host);
    options.known.size = sizeof options;
    OK(halo_host_new(&options.known, &host, &err));
    halo_host_free(host);
    options.later = 1;
    FAILS(halo_host_new(&options.known, &host, &err), HALO_EINVAL, "lacks");
}

static void collect(void *user, const char *text, size_t length) { fwrite(text, 1, length, user); }

static void output_reaches_the_callback_in_order(void) {
    char text[64] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    halo_host *host = new_host((halo_host_options){.output = collect, .user = stream});
    RUN(host, "print(1, 'a\\0', nil) io.write(2.5, 'b') io.stdout:write 'c' print()");
    halo_host_free(host);
    fclose(stream);
    CHECK(memcmp(text, "1\ta\0\tnil\n2.5bc\n", 16) == 0);
}

static void count_warning(void *user, const char *message) {
    *(int *)user += strcmp(message, "two pieces") == 0;
}

static void warnings_go_to_stderr_by_default(void) {
    int ends[2], kept = dup(STDERR_FILENO);
    char text[64] = "";
    halo_host *host = new_host((halo_host_options){0});
    CHECK(kept >= 0 && pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
    halo_status status = halo_host_run(host, "warn('a', 'b') warn('@off') warn('c')", "warn", &err);
    dup2(kept, STDERR_FILENO);
    close(kept);
    close(ends[1]);
    OK(status);
    CHECK(read(ends[0], text, sizeof text - 1) > 0 && strcmp(text, "halo: ab\n") == 0);
    close(ends[0]);
    halo_host_free(host);
}

static void warnings_reach_the_callback(void) {
    int warnings = 0;
    halo_host_options options = {.size = sizeof options, .warn = count_warning, .user = &warnings};
    halo_host *host = new_host(options);
    OK(halo_host_run(host, "warn('two', ' pieces') warn('@off') warn('two pieces')", "warn", &err));
    CHECK(warnings == 1);
    halo_host_free(host);
    options.size = 0;
    CHECK(halo_host_new(&options, &host, &err) == HALO_EINVAL);
}

static void hosts_share_nothing(void) {
    halo_host *first = new_host((halo_host_options){0}), *second = new_host((halo_host_options){0});
    a_curve_goes_in_and_out(first);
    OK(halo_host_run(second, "assert(I == nil) halo.device()", "second", &err));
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
    halo_host *host = new_host((halo_host_options){0});
    errors_come_back_and_the_host_goes_on(host);
    arrays_are_copied_and_never_overrun(host);
    a_curve_goes_in_and_out(host);
    scalars_keep_every_bit(host);
    arrays_keep_their_dtype_and_shape(host);
    tables_and_paths_lead_to_values(host);
    lua_functions_take_and_give_objects(host);
    an_object_lasts_as_long_as_it_is_kept(host);
    integers_and_lists_come_back_as_they_went(host);
    scripts_call_c_and_no_error_jumps_over_it(host);
    halo_host_free(host);
    halo_host_free(NULL);
    warnings_reach_the_callback();
    warnings_go_to_stderr_by_default();
    options_may_be_older_or_newer();
    output_reaches_the_callback_in_order();
    hosts_share_nothing();
    a_program_may_bring_its_own_lua();
    return 0;
}
