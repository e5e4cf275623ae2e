/* halo in another's process. Runs the test that its argument names. */
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "cl/device.h"
#include "tests/c/check.h"

static const char fit[] =
    "local grid = halo.grid.log(0.005, 0.07, 30)\n"
    "local data = halo.data {q = grid.q, I = halo.model('sphere'):eval(grid, {radius = radius})}\n"
    "fit = halo.fit {data = data, model = 'sphere', errors = {relative = 0.02}, free = {radius = "
    "radius - 3}}\n"
    "assert(math.abs(fit.best.radius - radius) < 1e-4)\n"
    "assert((halo.device():buffer('f64', {1, 2}) * radius):sum() == 3 * radius)";

static void fit_with(halo_host *host, double radius) {
    OK(halo_host_set(host, "radius", halo_value_number(radius), &err));
    RUN(host, fit);
}

static void *fit_alone(void *radius) {
    halo_host *host = new_host((halo_host_options){.memory_limit = 64 << 20});
    for (int k = 0; k < 3; k++)
        fit_with(host, *(double *)radius + k);
    halo_host_free(host);
    return NULL;
}

static void threads(void) {
    pthread_t thread[8];
    double radius[8];
    for (int i = 0; i < 8; i++) {
        radius[i] = 30 + 3 * i;
        CHECK(pthread_create(&thread[i], NULL, fit_alone, &radius[i]) == 0);
    }
    for (int i = 0; i < 8; i++)
        pthread_join(thread[i], NULL);
}

static void open_and_free(int count, const char *source) {
    for (int i = 0; i < count; i++) {
        halo_host *host = new_host((halo_host_options){.sandbox = i % 10 == 1});
        RUN(host, source);
        halo_host_free(host);
    }
}

/* The driver keeps memory of its own, so the hosts that compute are left to the count of OpenCL
 * objects, and to LeakSanitizer. */
static void leaks(void) {
    open_and_free(10,
                  "I = halo.model('sphere'):eval(halo.grid {q = {0.1}, dq = 0.01}):to(halo.host)");
    const char *source = "b, grid = halo.host:zeros('f64', 100), halo.grid.log(0.1, 1, 9)";
    open_and_free(10, source);
    size_t before = mallinfo2().uordblks;
    open_and_free(1000, source);
    CHECK(mallinfo2().uordblks < before + 16000); /* malloc's least block is 32 bytes */
}

static void on_signal(int number) { (void)number; }

static void signals(void) {
    struct sigaction before[NSIG] = {0}, after = {0};
    stack_t stack, stack_after;
    sigaltstack(NULL, &stack);
    signal(SIGINT, on_signal);
    signal(SIGUSR1, on_signal);
    signal(SIGPIPE, SIG_IGN);
    for (int s = 1; s < NSIG; s++)
        sigaction(s, NULL, &before[s]);
    halo_host *host = new_host((halo_host_options){0});
    fit_with(host, 40);
    FAILS(halo_host_run(host, "os.exit(9)", "test", &err), HALO_EINVAL, "os.exit");
    halo_host_free(host);
    CHECK(sigaltstack(NULL, &stack_after) == 0 && stack_after.ss_sp == stack.ss_sp);
    for (int s = 1; s < NSIG; s++)
        CHECK(sigaction(s, NULL, &after) != 0 || s == SIGFPE ||
              after.sa_handler == before[s].sa_handler);
}

static int writes_a_comma(void) {
    char text[8];
    snprintf(text, sizeof text, "%.1f", 1.5);
    return strcmp(text, "1,5") == 0;
}

static halo_status check_comma(halo_host *host, void *user, const halo_value *arguments,
                               size_t count, halo_error *why) {
    (void)user, (void)arguments, (void)count;
    return halo_host_return(host, halo_value_boolean(writes_a_comma()), why);
}

static void comma(void) {
    CHECK(setlocale(LC_ALL, "") && writes_a_comma());
    halo_host *host = new_host((halo_host_options){0});
    OK(halo_host_set(host, "comma", halo_value_callback(check_comma, NULL), &err));
    fit_with(host, 42.5);
    RUN(host, "assert(comma() and 1.5 .. '' == '1.5' and tonumber '1.5' == 1.5)\n"
              "assert(tostring(fit):find '42%.5' and not tostring(fit):find '%d,%d')\n"
              "assert(require('halo.core').json {1.5}:find '1%.5')\n"
              "local dev = halo.device(); local b = dev:zeros('f64', 3)\n"
              "local source = ('kernel void k(global real *b) { b[get_global_id(0) %% 3] = A + %g; "
              "}'):format(0.25)\n"
              "dev:program(source, {defines = {A = 1.5}}):kernel 'k':run(3, b)\n"
              "assert(b[1] == 1.75 and math.abs(halo.fft(b)[1][1] - 5.25) < 1e-12)\n"
              "local path = os.tmpname(); io.open(path, 'w'):write(0.5, ' ', 1.5, '\\n0.6 "
              "1.25\\n0.7 1\\n'):close()\n"
              "local data = halo.load(path); os.remove(path); assert(data.I[1] == 1.5)");
    FAILS(halo_host_run(host, "halo.grid {q = {-1.5}}", "test", &err), HALO_EINVAL, "-1.5");
    FAILS(halo_host_run(host, "os.setlocale 'C'", "test", &err), HALO_EINVAL, "os.setlocale");
    halo_host_free(host);
    CHECK(writes_a_comma() && uselocale((locale_t)0) == LC_GLOBAL_LOCALE);
}

static void *cancel_soon(void *host) {
    usleep(20000);
    halo_host_cancel(host);
    return NULL;
}

/* Runs source or, without one, evaluates the curve. */
static void cancels(halo_host *host, const char *source, halo_curve *curve) {
    pthread_t thread;
    double I;
    CHECK(pthread_create(&thread, NULL, cancel_soon, host) == 0);
    halo_status status =
        source ? halo_host_run(host, source, "test", &err) : halo_curve_eval(curve, &I, 1, &err);
    check(status == HALO_ECANCELLED, source ? source : "the curve is cancelled", __FILE__,
          __LINE__);
    pthread_join(thread, NULL);
    CHECK(halo_host_run(host, "x = 1", "test", &err) == HALO_ECANCELLED);
    CHECK(halo_host_resume(host) == 1);
    RUN(host, "assert(not x) for _ = 1, 1e4 do end");
}

static void cancel_in(halo_host *host) {
    RUN(host, "function spin() while true do end end\n"
              "old = coroutine.wrap(function() coroutine.yield() spin() end) old()\n"
              "model, grid = halo.model 'cylinder', halo.grid.square(0.3, 256) model:eval(grid)");
    cancels(host, "spin()", NULL);
    cancels(host, "old()", NULL);
    cancels(host, "pcall(spin)", NULL);
    cancels(host, "while true do pcall(function() while true do pcall(spin) end end) end", NULL);
    cancels(host, "while true do coroutine.resume(coroutine.create(spin)) end", NULL);
    cancels(host,
            "model:eval(grid, {theta_pd = 9, theta_pd_n = 300, phi_pd = 9, phi_pd_n = 300,"
            " radius_pd = 0.1, radius_pd_n = 500})",
            NULL);
}

static void cancel(void) {
    alarm(300); /* a failure is a hang */
    halo_host *host = new_host((halo_host_options){0});
    cancel_in(host);
    halo_curve *curve;
    halo_value q = halo_value_doubles((double[]){0.5}, 1);
    OK(halo_curve_new(host, "ellipsoid", TABLE({"q", q}), halo_value_nil(), &curve, &err));
    const halo_entry *slow = LIST({"radius_polar_pd", halo_value_number(0.1)},
                                  {"radius_polar_pd_n", halo_value_number(4e3)},
                                  {"radius_equatorial_pd", halo_value_number(0.1)},
                                  {"radius_equatorial_pd_n", halo_value_number(4e3)});
    for (int i = 0; i < 4; i++)
        OK(halo_curve_set(curve, slow[i].name, slow[i].value, &err));
    cancels(host, NULL, curve);
    halo_curve_free(curve);
    halo_host_free(host);

    host = new_host((halo_host_options){.sandbox = 1});
    cancel_in(host);
    cancels(host, "xpcall(spin, spin)", NULL);
    cancels(host,
            "coroutine.wrap(function() local _ <close> = setmetatable({}, {__close = spin}) spin() "
            "end)()",
            NULL);
    halo_host_free(host);
}

enum { LIMIT = 16 << 20 };

/* The loop would keep twice the limit, in pieces of that size. */
static void fills_up(halo_host *host, const char *piece, int bytes) {
    char source[256];
    snprintf(source, sizeof source, "for i = 1, %d do kept, n = {kept, %s}, i end",
             2 * LIMIT / bytes, piece);
    FAILS(halo_host_run(host, source, "test", &err), HALO_ENOMEM, "memory limit");
    double held = get(host, "n").number * bytes;
    CHECK(held > LIMIT / 2.0 && held <= LIMIT);
    RUN(host, "kept = nil");
    RUN(host, "assert(#halo.host:zeros('u8', 12e6) == 12e6)");
}

static void memory(void) {
    halo_host *host = new_host((halo_host_options){.memory_limit = LIMIT}), *refused;
    RUN(host, "dev = halo.device()");
    fills_up(host, "1", 80);
    fills_up(host, "('x'):rep(1e5)", 100000);
    fills_up(host, "halo.host:zeros('u8', 1e6)", 1000000);
    fills_up(host, "dev:zeros('u8', 1e6)", 1000000);
    fills_up(host, "dev:zeros('u8', 1e6):to(halo.host)", 1000000);
    RUN(host, "q = halo.host:zeros('f64', 125000):fill(0.1)");
    fills_up(host, "halo.grid {q = q}", 1000000);
    RUN(host, "q = nil");
    static const char *const greedy[] = {
        "for i = 1, 1e5 do kept = {kept, halo.model 'core_multi_shell'} end",
        "halo.model 'sphere':eval(halo.grid {q = halo.grid.log(0.01, 1, 2e4).q, dq = 0.01}, "
        "{radius = 3e3})",
        "halo.model 'sphere':eval(halo.grid {xi = halo.grid.log(1, 1e4, 5000).q})"};
    for (size_t i = 0; i < sizeof greedy / sizeof *greedy; i++) {
        FAILS(halo_host_run(host, greedy[i], "test", &err), HALO_ENOMEM, "memory limit");
        RUN(host, "kept = nil");
    }
    FAILS(halo_host_run(host, "x = ('x'):rep(1 << 30)", "test", &err), HALO_ENOMEM, "memory limit");
    RUN(host, "local model, grid = halo.model 'sphere', halo.grid.log(0.01, 0.1, 1e5)\n"
              "for _ = 1, 60 do model:eval(grid); local _ = ('x'):rep(1e6) end"); /* garbage is no
                                                                                     use of it */
    fit_with(host, 40);
    halo_host_free(host);
    halo_host_options options = {.size = sizeof options, .memory_limit = 100};
    FAILS(halo_host_new(&options, &refused, &err), HALO_EINVAL, "memory_limit is 100");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } tests[] = {{"threads", threads}, {"leaks", leaks},   {"signals", signals},
                 {"comma", comma},     {"cancel", cancel}, {"memory", memory}};
    for (size_t i = 0; argc == 2 && i < sizeof tests / sizeof *tests; i++) {
        if (strcmp(argv[1], tests[i].name) == 0) {
            tests[i].run();
            CHECK(halo_live_objects() == 0);
            return 0;
        }
    }
    return 2;
}
