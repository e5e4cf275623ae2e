/* The search in C: threads take one rotation after another, and the caller watches them. */
#include <pthread.h>
#include <string.h>
#include <time.h>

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
    bool out_of_memory;
} crew;

static void *work(void *data) {
    crew *c = data;
    halo_sweep *sweep = halo_sweep_new(c->dock, c->vectors, &c->stop);
    for (size_t i; !c->stop && (i = c->taken++) < c->range->count;) {
        const uint32_t *counts = sweep ? halo_sweep_rotation(sweep, c->range->first + i) : NULL;
        pthread_mutex_lock(&c->lock);
        if (counts)
            halo_dock_add_counts(c->dock, c->range->first + i, counts);
        else
            c->stop = c->out_of_memory = true;
        if (++c->done == c->range->count || c->stop)
            pthread_cond_signal(&c->ended);
        pthread_mutex_unlock(&c->lock);
    }
    halo_sweep_free(sweep);
    return NULL;
}

/* Reports twenty times a second, until the work ends. */
static halo_status watch(crew *c, halo_error *err) {
    for (size_t done = 0; done < c->range->count;) {
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += (until.tv_nsec + 50000000) / 1000000000;
        until.tv_nsec = (until.tv_nsec + 50000000) % 1000000000;
        pthread_mutex_lock(&c->lock);
        if (c->done < c->range->count && !c->out_of_memory)
            pthread_cond_clockwait(&c->ended, &c->lock, CLOCK_MONOTONIC, &until);
        done = c->done;
        bool failed = c->out_of_memory;
        pthread_mutex_unlock(&c->lock);
        if (failed)
            return halo_fail_memory(err);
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
    pthread_t ids[HALO_DOCK_MOST_THREADS];
    size_t started = 0;
    int code = 0;
    while (started < threads && (code = pthread_create(&ids[started], NULL, work, &c)) == 0)
        started++;
    halo_status status = code == 0
                             ? watch(&c, err)
                             : halo_fail(err, HALO_ENOMEM, "cannot start thread %zu of %zu: %s",
                                         started + 1, threads, strerror(code));
    c.stop = true;
    while (started > 0)
        pthread_join(ids[--started], NULL);
    pthread_cond_destroy(&c.ended);
    pthread_mutex_destroy(&c.lock);
    return status;
}
