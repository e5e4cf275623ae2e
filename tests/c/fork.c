/* A child of fork computes what its parent did, though it has none of the parent's threads. */
#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "halo.h"

static const char code[] =
    "model = model or halo.model('cylinder', {device = 'cpu'})\n"
    "local I = model:eval(halo.grid.log(0.001, 0.5, 500), {radius_pd = 0.1, length_pd = 0.1})\n"
    "first = first or I:sum()\n"
    "assert(first > 0 and I:sum() == first)";

static size_t threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    size_t count = 0;
    CHECK(tasks != NULL);
    for (const struct dirent *entry; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

int main(void) {
    halo_host *host = new_host((halo_host_options){0});
    RUN(host, code);
    CHECK(threads() == 3);
    pid_t child = fork();
    alarm(60);
    RUN(host, code);
    CHECK(threads() == 3);
    if (child == 0)
        _exit(0);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    halo_host_free(host);
    return 0;
}
