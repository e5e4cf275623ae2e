#include "core/ranks.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "core/adapter.h"
#include "core/task.h"
#include "core/text.h"

static const halo_mpi *mpi; /* NULL while alone */
static halo_standing joined;
static bool mapping;

static bool is_zero(const char *variable) {
    const char *value = getenv(variable);
    return value && strcmp(value, "0") == 0;
}

/* These are what the mpiexec of MPICH and that of Open MPI tell their processes. */
static bool is_by_slurm(void) {
    return getenv("SLURM_STEP_NUM_TASKS") && !getenv("MPI_LOCALNRANKS") &&
           !getenv("OMPI_COMM_WORLD_SIZE");
}

/* `srun -n 4 --pty bash` starts one shell, with the variables of four tasks. The tasks of an srun
 * that is typed there inherit SLURM_PTY_PORT, but have no terminal. */
static bool is_in_lone_shell(void) {
    int terminal = is_by_slurm() && getenv("SLURM_PTY_PORT") ? open("/dev/tty", O_RDONLY) : -1;
    return terminal >= 0 && close(terminal) == 0;
}

static long count_launched(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    if (is_zero("HALO_MPI") || is_in_lone_shell())
        return 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *count = getenv(names[i]);
        if (count)
            return strtol(count, NULL, 10);
    }
    return 1;
}

/* It may be a shell's only process. If it is not, the other tasks say why they cannot join it. */
static bool may_work_alone(void) {
    return is_by_slurm() && (!getenv("SLURM_PROCID") || is_zero("SLURM_PROCID"));
}

static void leave_at_exit(void) { halo_ranks_leave(""); }

halo_status halo_ranks_join(halo_error *err) {
    long launched = count_launched();
    if (launched < 2)
        return HALO_OK;
    const halo_mpi *table;
    halo_error why;
    if (halo_adapter_open("mpi", "an MPI with mpicc (libmpich-dev)", (const void **)&table, &why))
        return may_work_alone()
                   ? HALO_OK
                   : halo_fail(err, HALO_EIO,
                               "%ld processes were launched, but cannot share the work: %s. With "
                               "HALO_MPI=0 each works alone",
                               launched, why.message);
    TRY(table->join(&joined, err));
    mpi = table;
    atexit(leave_at_exit);
    if (joined.ranks != launched && !(joined.ranks == 1 && may_work_alone()))
        return halo_fail(err, HALO_EINVAL,
                         "%ld processes were launched, but MPI finds %d; expected the launcher of "
                         "the MPI that halo was built with, or the right --mpi for srun. With "
                         "HALO_MPI=0 each works alone",
                         launched, joined.ranks);
    char cores[16];
    halo_format(cores, sizeof cores, "%d", joined.cores);
    /* A halo that this one starts is no rank. */
    if (setenv("POCL_MAX_PTHREAD_COUNT", cores, false) != 0 || setenv("HALO_MPI", "0", true) != 0)
        return halo_fail_memory(err);
    return HALO_OK;
}

halo_standing halo_ranks_standing(void) {
    if (joined.ranks > 0)
        return joined;
    cpu_set_t own;
    bool known = sched_getaffinity(0, sizeof own, &own) == 0;
    return (halo_standing){.ranks = 1,
                           .cores = known ? CPU_COUNT(&own) : (int)sysconf(_SC_NPROCESSORS_ONLN)};
}

static halo_status map_alone(const halo_ranks_work *map, halo_error *err) {
    halo_bytes bytes;
    for (size_t done = 0, wanted = 1; done < map->count;) {
        halo_hand hand = {done, MIN(wanted, map->count - done)};
        double start = halo_clock();
        TRY(map->work(map->user, hand, &bytes, err));
        wanted = halo_next_hand(map, hand, halo_clock() - start);
        TRY(map->collect(map->user, hand, bytes, err));
        done += hand.count;
    }
    return map->conclude(map->user, &bytes, err);
}

halo_status halo_ranks_map(const halo_ranks_work *map, halo_error *err) {
    if (!mpi || mapping)
        return map_alone(map, err);
    mapping = true;
    halo_status status = mpi->map(map, err);
    mapping = false;
    return status;
}

bool halo_ranks_leave(const char *failure) {
    const halo_mpi *left = mpi;
    if (!left)
        return true;
    mpi = NULL;
    if (mapping) /* a callback has called exit */
        left->abandon();
    return left->leave(failure);
}
