/* The search in C: the pool's threads take one rotation after another, and the caller watches them.
 */
#include <pthread.h>
#include <time.h>

#include "core/budget.h"
#include "core/threads.h"
#include "core/util.h"
#include "dock/sweep.h"

typedef struct crew {
    halo_dock *dock;
    const halo_vectors *vectors;
    const halo_dock_range *range;
    atomic_size_t taken;
    atomic_bool stop;
    pthread_mutex_t lock; /* of the counts, and of what follows */
    pthread_cond_t ended;
    size_t done;
    halo_error failure; /* of a thread */
    halo_error *alone;  /* if the pool is in use, the caller works, and reports between rotations */
    halo_status status;
} crew;

static halo_status add(crew *c, const halo_sweep *sweep, size_t rotation, const uint32_t *counts) {
    if (!counts)
        return halo_fail_memory(&c->failure);
    size_t count;
    const Hit *hits = halo_sweep_hits(sweep, &count);
    halo_dock_add_counts(c->dock, rotation, counts);
    return halo_dock_add_poses(c->dock, rotation, hits, count, &c->failure);
}

static void work(void *data) {
    crew *c = data;
    halo_sweep *sweep = halo_sweep_new(c->dock, c->vectors, &c->stop);
    for (size_t i; !c->stop && (i = c->taken++) < c->range->count;) {
        const uint32_t *counts = sweep ? halo_sweep_rotation(sweep, c->range->first + i) : NULL;
        pthread_mutex_lock(&c->lock);
        if (add(c, sweep, c->range->first + i, counts) != HALO_OK)
            c->stop = true;
        if (++c->done == c->range->count || c->stop)
            pthread_cond_signal(&c->ended);
        pthread_mutex_unlock(&c->lock);
        if (c->alone && !c->stop &&
            (c->status = halo_task_step(c->range->task, (double)c->done, (double)c->range->count,
                                        c->alone)) != HALO_OK)
            break;
    }
    halo_sweep_free(sweep);
}

/* Reports twenty times a second, until the work ends. */
static halo_status watch(crew *c, halo_error *err) {
    for (size_t done = 0; done < c->range->count;) {
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += (until.tv_nsec + 50000000) / 1000000000;
        until.tv_nsec = (until.tv_nsec + 50000000) % 1000000000;
        pthread_mutex_lock(&c->lock);
        if (c->done < c->range->count && !c->failure.status)
            pthread_cond_clockwait(&c->ended, &c->lock, CLOCK_MONOTONIC, &until);
        done = c->done;
        halo_status failed = c->failure.status
                                 ? halo_fail(err, c->failure.status, "%s", c->failure.message)
                                 : HALO_OK;
        pthread_mutex_unlock(&c->lock);
        TRY(failed);
        TRY(halo_task_step(c->range->task, (double)done, (double)c->range->count, err));
    }
    return HALO_OK;
}

halo_status halo_dock_on_threads(halo_dock *dock, const halo_vectors *vectors, size_t threads,
                                 const halo_dock_range *range, halo_error *err) {
    crew c = {.dock = dock,
              .vectors = vectors,
              .range = range,
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .ended = PTHREAD_COND_INITIALIZER};
    size_t spare = MIN(halo_dock_host_bytes() / 2, halo_budget_limit());
    threads = MIN(MIN(threads, range->count), 1 + spare / halo_dock_thread_bytes(&dock->plan));
    halo_status status;
    if (halo_threads_begin(threads, work, &c) > 0) {
        status = watch(&c, err);
        c.stop = true;
        halo_threads_end();
    } else {
        halo_error why;
        c.alone = &why;
        work(&c);
        status = c.failure.status ? halo_fail(err, c.failure.status, "%s", c.failure.message)
                 : c.status       ? halo_fail(err, c.status, "%s", why.message)
                                  : HALO_OK;
    }
    pthread_cond_destroy(&c.ended);
    pthread_mutex_destroy(&c.lock);
    return status;
}
