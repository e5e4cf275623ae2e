/* What the programs that test halo.h share. Each is silent unless a check fails. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "halo.h"

static _Thread_local halo_error err;

static inline void check(int holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: %s is false; the last error: %s\n", file, line, condition, err.message);
    exit(1);
}

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == HALO_OK)
#define FAILS(call, expected, words) CHECK((call) == (expected) && strstr(err.message, words))
#define RUN(host, source) OK(halo_host_run(host, source, "test", &err))

#define LIST(...) ((const halo_entry[]){__VA_ARGS__})
#define TABLE(...)                                                                                 \
    halo_value_table(LIST(__VA_ARGS__), sizeof LIST(__VA_ARGS__) / sizeof(halo_entry))

static inline halo_host *new_host(halo_host_options options) {
    halo_host *host;
    options.size = sizeof options;
    OK(halo_host_new(&options, &host, &err));
    return host;
}

static inline halo_value get(halo_host *host, const char *name) {
    halo_value value;
    OK(halo_host_get(host, name, &value, &err));
    return value;
}

/* The closed form, at halo's default contrast of 5 and background of 0.001. */
static inline double sphere(double q, double radius) {
    double x = q * radius, form = 3 * (sin(x) - x * cos(x)) / (x * x * x);
    return 1e-4 * 25 * 4 * M_PI / 3 * pow(radius, 3) * form * form + 0.001;
}

static inline int near(double got, double want) {
    return fabs(got / want - 1) < 1e-11; /* rounding alone */
}

#endif
