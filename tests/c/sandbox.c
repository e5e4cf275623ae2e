/* Runs each argument as a script, in one sandbox, and prints a line for each: its error, or ok. */
#include "tests/c/check.h"

int main(int argc, char **argv) {
    halo_host *host = new_host((halo_host_options){.sandbox = 1});
    for (int i = 1; i < argc; i++)
        puts(halo_host_run(host, argv[i], "script", &err) == HALO_OK ? "ok" : err.message);
    halo_host_free(host);
    return 0;
}
