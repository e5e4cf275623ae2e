#include "core/threads.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/ranks.h"
#include "core/task.h"
#include "core/util.h"

/* Seconds. On a Xeon in a virtual machine, sharing costs about 5 us in moved cache lines, and a
 * sleeping thread takes 30 to 60 to join. The calls of a fit are 10 to 100 us apart, so the watch
 * spans them. */
#define LEAST_SHARE 8e-6
#define LEAST_TURN 2e-6
#define SPINNING 40e-6
#define WATCHING 400e-6

/* The caller writes the job, and then opens it by making round odd. A thread counts itself active
 * before it looks at round again, so a job lasts as long as any thread that has seen it open. */
static struct {
    _Alignas(64) atomic_uint round;
    atomic_size_t seats;
    void (*work)(void *user);
    void *user;
    _Alignas(64) atomic_int active;
    _Alignas(64) atomic_size_t sleeping; /* a bit for each of the first 64 threads */
    atomic_bool taken;
    size_t started;
    atomic_size_t count;
} pool;

static void relax(double waited) {
    if (waited > SPINNING)
        sched_yield(); /* there may be more threads than cores */
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Waits for a round that is open, is not the last, and has a seat for that thread. */
static unsigned next_round(size_t seat, unsigned last) {
    size_t bit = seat < 64 ? (size_t)1 << seat : 0;
    for (double start = halo_clock();;) {
        unsigned round = pool.round;
        if (round != last && round % 2 && seat < pool.seats)
            return round;
        double waited = halo_clock() - start;
        relax(waited);
        if (waited < WATCHING)
            continue;
        pool.sleeping |= bit;
        syscall(SYS_futex, &pool.round, FUTEX_WAIT_BITSET_PRIVATE, round, NULL, NULL,
                1u << MIN(seat, 31));
        pool.sleeping &= ~bit;
        start = halo_clock();
    }
}

static char seats[HALO_MOST_THREADS]; /* a thread is told its number by an address */

static void *serve(void *own) {
    size_t seat = (size_t)((char *)own - seats);
    for (unsigned round = 0;;) {
        round = next_round(seat, round);
        pool.active++;
        if (pool.round == round)
            pool.work(pool.user);
        pool.active--;
    }
    return NULL;
}

static void forget_threads(void) {
    pool.round = 0;
    pool.active = 0;
    pool.started = 0;
    pool.count = 0;
    pool.sleeping = 0;
    pool.taken = false;
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_threads); }

/* A container may have less time than its cores could give. */
static size_t quota(void) {
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    char line[64], *end;
    size_t time = file && fgets(line, sizeof line, file) ? strtoul(line, &end, 10) : 0;
    size_t period = time ? strtoul(end, NULL, 10) : 0;
    if (file)
        fclose(file);
    return period ? ceil_div(time, period) : SIZE_MAX;
}

size_t halo_threads_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pool.count == 0) {
        pthread_once(&once, watch_forks);
        const char *given = getenv("HALO_THREADS");
        size_t count = given ? strtoul(given, NULL, 10) : 0;
        count = count ? count : MIN((size_t)halo_ranks_standing().cores, quota());
        pool.count = MIN(count, HALO_MOST_THREADS);
    }
    return pool.count;
}

/* Signals are for the program's own threads. */
static void start_threads(size_t count) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (pthread_t id; pool.started < count; pool.started++) {
        if (pthread_create(&id, NULL, serve, &seats[pool.started]) != 0)
            break;
        pthread_detach(id);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

size_t halo_threads_begin(size_t helpers, void (*work)(void *user), void *user) {
    halo_threads_count();
    if (helpers == 0 || atomic_exchange(&pool.taken, true))
        return 0;
    if (pool.started < helpers)
        start_threads(MIN(helpers, HALO_MOST_THREADS));
    if ((helpers = MIN(helpers, pool.started)) == 0) {
        pool.taken = false;
        return 0;
    }
    pool.work = work;
    pool.user = user;
    pool.seats = helpers;
    pool.round++;
    size_t asleep = helpers < 64 ? pool.sleeping & (((size_t)1 << helpers) - 1) : 1;
    if (asleep)
        syscall(SYS_futex, &pool.round, FUTEX_WAKE_BITSET_PRIVATE, INT32_MAX, NULL, NULL,
                helpers < 32 ? (1u << helpers) - 1 : ~0u);
    return helpers;
}

void halo_threads_end(void) {
    pool.round++;
    for (double start = halo_clock(); pool.active > 0;)
        relax(halo_clock() - start);
    pool.taken = false;
}

typedef struct {
    _Alignas(64) atomic_long left;
    long grain;
    void (*work)(void *user, size_t k);
    void *user;
} loop;

static void take_turns(void *state) {
    loop *shared = state;
    void (*work)(void *, size_t) = shared->work;
    void *user = shared->user;
    for (long grain = shared->grain, end; (end = atomic_fetch_sub(&shared->left, grain)) > 0;)
        for (long k = end; k-- > MAX(end - grain, 0);)
            work(user, (size_t)k);
}

void halo_threads_for(size_t count, void (*work)(void *user, size_t k), void *user, bool is_long) {
    size_t most = count > 1 ? halo_threads_count() - 1 : 0, helpers = is_long ? most : 0, done = 0;
    double each = LEAST_TURN;
    for (double start = most && !helpers ? halo_clock() : 0; done < count && !helpers;) {
        work(user, count - ++done);
        if (!most || done & (done - 1) || done & 0xaaaaaaaa) /* it looks after 1, 4, 16, ... */
            continue;
        double spent = halo_clock() - start;
        each = spent / (double)done;
        if (spent > LEAST_TURN)
            helpers =
                (size_t)MIN(MAX(each * (double)(count - done) / LEAST_SHARE - 1, 0), (double)most);
    }
    if (done == count)
        return;
    loop shared = {(long)(count - done), (long)MAX(LEAST_TURN / each, 1), work, user};
    helpers = halo_threads_begin(MIN(helpers, count - done - 1), take_turns, &shared);
    take_turns(&shared);
    if (helpers)
        halo_threads_end();
}
