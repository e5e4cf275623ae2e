#include "cli/bar.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "core/task.h"

static const double patience = 1, frame = 0.1; /* seconds */

static double drawn_at; /* 0 while there is no bar */

void bar_erase(void) {
    if (drawn_at > 0)
        fputs("\r\033[K", stderr);
    drawn_at = 0;
}

static void format_duration(char *out, size_t size, double seconds) {
    if (seconds < 100)
        snprintf(out, size, "%.0f s", ceil(seconds));
    else if (seconds < 6000)
        snprintf(out, size, "%.0f min", seconds / 60);
    else
        snprintf(out, size, "%.1f h", seconds / 3600);
}

void bar_report(void *user, halo_watched progress) {
    static const char full[] = "########################";
    enum { WIDTH = sizeof full - 1 };
    (void)user;
    if (progress.seconds < patience)
        return;
    if (progress.done >= progress.total) {
        bar_erase();
        return;
    }
    bool in_background = tcgetpgrp(STDERR_FILENO) > 0 && tcgetpgrp(STDERR_FILENO) != getpgrp();
    if (progress.done <= 0 || halo_clock() - drawn_at < frame || in_background)
        return;
    drawn_at = halo_clock();
    double share = progress.done / progress.total;
    char left[32];
    format_duration(left, sizeof left, progress.seconds * (1 - share) / share);
    fprintf(stderr, "\r[%-*.*s] ", WIDTH, (int)(share * WIDTH), full);
    if (progress.at_most)
        fprintf(stderr, "step %.0f, at most %s left\033[K", progress.done, left);
    else
        fprintf(stderr, "%2.0f%%, %s left\033[K", floor(100 * share), left);
}
