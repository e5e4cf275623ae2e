/* Ctrl-C for a program whose own handler only takes note of it, as Python's does. A process has one
 * handler, so this serves one host at a time. */
#include <signal.h>

#include "host/internal.h"

static halo_host *_Atomic listener;
static struct sigaction program;

static void on_sigint(int number, siginfo_t *info, void *context) {
    halo_host *host = listener;
    if (host)
        halo_host_cancel(host);
    if (program.sa_flags & SA_SIGINFO)
        program.sa_sigaction(number, info, context);
    else
        program.sa_handler(number);
}

bool host_catch_sigint(halo_host *host) {
    halo_host *none = NULL;
    if (!host->options.sigint_cancels || !host->state ||
        !atomic_compare_exchange_strong(&listener, &none, host))
        return false;
    sigaction(SIGINT, NULL, &program);
    if (program.sa_handler == SIG_DFL || program.sa_handler == SIG_IGN) {
        listener = NULL;
        return false;
    }
    struct sigaction own = {.sa_sigaction = on_sigint, .sa_flags = program.sa_flags | SA_SIGINFO};
    sigaction(SIGINT, &own, NULL);
    return true;
}

void host_release_sigint(void) {
    sigaction(SIGINT, &program, NULL);
    listener = NULL;
}
