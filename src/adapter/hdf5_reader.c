/* The program halo-hdf5-reader, which reads NXcanSAS files for src/io/curves/apart.c, one after
 * another. Its standard input is the socket, and its argument is the version of the halo that asks.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "io/curves/formats.h"
#include "io/curves/wire.h"

/* What one file may take. A sound one needs a few milliseconds for each megabyte. */
enum { SECONDS = 5, SECONDS_PER_MB = 1, GIGABYTES = 16 };

static void limit(int resource, rlim_t most) {
    struct rlimit old;
    if (getrlimit(resource, &old) == 0 && most < old.rlim_cur)
        setrlimit(resource, &(struct rlimit){most, most});
}

/* Ends the process after so much time in its own code, or for 0 never. */
static void set_timer(size_t seconds) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = (time_t)seconds}, NULL);
}

/* Lets go of halo's files, its signal settings, and its terminal with the Ctrl-C. */
static void detach(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGVTALRM, SIG_DFL);
    setsid();
    int nothing = open("/dev/null", O_WRONLY);
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    for (int file = STDERR_FILENO + 1; file < 1024; file++)
        close(file);
}

/* Whether to go on. A file with a fault may have harmed the library, so the next gets a new one. */
static bool serve(const char *version) {
    halo_input source = {0};
    halo_error outcome = {0};
    halo_datasets *list = calloc(1, sizeof *list);
    bool sound = list && halo_wire_source(STDIN_FILENO, HALO_RECEIVE, &source) == HALO_OK;
    if (sound) {
        set_timer(SECONDS + SECONDS_PER_MB * (source.size >> 20));
        outcome.status =
            strcmp(version, HALO_VERSION) == 0
                ? halo_nxcansas_read(&source, list, &outcome)
                : halo_fail(&outcome, HALO_EIO,
                            "halo-hdf5-reader is not of halo %s; install halo again", version);
        set_timer(0);
        sound = halo_wire_outcome(STDIN_FILENO, HALO_SEND, &outcome, list) == HALO_OK;
    }
    for (size_t i = 0; sound && i < list->count; i++)
        sound = !list->set[i]->fault;
    halo_datasets_free(list);
    free((char *)source.name);
    free(source.bytes);
    return sound && outcome.status == HALO_OK;
}

int main(int argc, char **argv) {
    detach();
    limit(RLIMIT_CORE, 0);
#ifndef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    limit(RLIMIT_AS, (rlim_t)GIGABYTES << 30);
#endif
    while (serve(argv[argc - 1]))
        continue;
    _exit(0); /* the library's own clean-up could hang */
}
