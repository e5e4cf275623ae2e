/* A damaged file can crash or hang the HDF5 library, so NXcanSAS is read by another process
 * (src/adapter/hdf5_reader.c). It is kept for the next file, since it takes 10 ms to start, and
 * ends when its socket closes. */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/adapter.h"
#include "core/file.h"
#include "io/curves/formats.h"
#include "io/curves/wire.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t reader; /* or 0 */
static int channel;

static halo_status start(halo_error *err) {
    char path[PATH_MAX];
    int ends[2];
    TRY(halo_adapter_find("hdf5-reader", "libhdf5-dev", path, err));
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return halo_fail_file(err, "run", path);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int code = posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    if (code == 0)
        code = posix_spawn(&reader, path, &actions, NULL, (char *[]){path, HALO_VERSION, NULL},
                           environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    channel = ends[0];
    if (code == 0)
        return HALO_OK;
    close(channel);
    reader = 0;
    errno = code;
    return halo_fail_file(err, "run", path);
}

static void forget(void) {
    close(channel);
    reader = 0;
}

/* Fails with HALO_EIO if the reader has died, and leaves neither it nor any set after a failure. */
static halo_status ask(halo_input source, halo_datasets *list, halo_error *outcome) {
    halo_status status = halo_wire_source(channel, HALO_SEND, &source);
    if (status == HALO_OK)
        status = halo_wire_outcome(channel, HALO_RECEIVE, outcome, list);
    if (status == HALO_OK)
        return HALO_OK;
    shutdown(channel, SHUT_RDWR);
    TEMP_FAILURE_RETRY(waitpid(reader, NULL, 0));
    forget();
    while (list->count > 0)
        halo_dataset_free(list->set[--list->count]);
    return status;
}

/* A file is blamed only for the death of a reader that has seen no other. */
static halo_status read_apart(const halo_input *source, halo_datasets *list, halo_error *err) {
    if (reader && waitpid(reader, NULL, WNOHANG) != 0) /* ended, or this process is a fork */
        forget();
    halo_error outcome;
    halo_status status = reader ? ask(*source, list, &outcome) : HALO_EIO;
    if (status == HALO_EIO) {
        TRY(start(err));
        status = ask(*source, list, &outcome);
    }
    if (status == HALO_OK)
        return outcome.status ? halo_fail(err, outcome.status, "%s", outcome.message) : HALO_OK;
    if (status == HALO_ENOMEM)
        return halo_fail_memory(err);
    return halo_fail(err, HALO_EINVAL,
                     "%s: the HDF5 file is damaged; the HDF5 library crashed or did not finish",
                     source->name);
}

halo_status halo_nxcansas_read_apart(const halo_input *source, halo_datasets *list,
                                     halo_error *err) {
    pthread_mutex_lock(&lock);
    halo_status status = read_apart(source, list, err);
    pthread_mutex_unlock(&lock);
    return status;
}
