/* A map over the ranks of MPI.
 *
 * Rank 0 deals pieces to whichever rank is idle. A thread of its own does that, so that it can
 * work too and keep nobody waiting. Every message is to or from rank 0, and a rank that ends says
 * so, so nobody waits for one that will never come. An error of MPI's own ends the whole job. */
#include <limits.h>
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "core/adapter.h"
#include "core/ranks.h"
#include "core/task.h"

/* The tags, and what a message with each holds. */
enum {
    READY,      /* to rank 0: the name of the map */
    HAND,       /* from rank 0: a halo_hand */
    RESULT,     /* to rank 0 */
    CONCLUSION, /* from rank 0 */
    FAILURE,    /* a halo_error's message */
    FAREWELL,   /* why the rank ends, or nothing */
};

/* Results that came before their turn wait in memory. Dealing pauses at about this many bytes. */
enum { MOST_WAITING = 1 << 29 };

typedef struct message {
    struct message *next;
    int from, tag;
    halo_hand hand;
    size_t size;
    char data[]; /* with a NUL added */
} message;

typedef struct {
    enum { ABSENT, IDLE, BUSY, GONE } state;
    halo_hand hand;           /* the last that it was dealt */
    double dealt_at, seconds; /* when, and how long it took */
} worker;

static int rank, ranks;
static worker *workers; /* by rank, on rank 0 */

_Noreturn static void abandon(void) {
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

/* A rank that cannot take a message cannot keep its side of the exchange. */
static void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block)
        abandon();
    return block;
}

/* MPI's own waits spin, on a core that another rank could use. */
static void nap(unsigned *microseconds) {
    *microseconds = MIN(*microseconds + *microseconds / 4 + 10, 1000);
    usleep(*microseconds);
}

static void send_bytes(int to, int tag, halo_bytes bytes) {
    MPI_Send(bytes.data, (int)bytes.size, MPI_BYTE, to, tag, MPI_COMM_WORLD);
}

static void send_text(int to, int tag, const char *text) {
    send_bytes(to, tag, (halo_bytes){text, strlen(text)});
}

/* The caller frees it. NULL if none has come. */
static message *poll_message(void) {
    int found, size;
    MPI_Status about;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &about);
    if (!found)
        return NULL;
    MPI_Get_count(&about, MPI_BYTE, &size);
    message *m = allocate(1, sizeof *m + (size_t)size + 1);
    *m = (message){.from = about.MPI_SOURCE, .tag = about.MPI_TAG, .size = (size_t)size};
    MPI_Recv(m->data, size, MPI_BYTE, m->from, m->tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return m;
}

static message *await_message(void) {
    message *m;
    for (unsigned pause = 0; !(m = poll_message());)
        nap(&pause);
    return m;
}

static halo_status require_sendable(halo_bytes bytes, halo_error *err) {
    if (bytes.size > INT_MAX)
        return halo_fail(err, HALO_ERANGE, "a result has %zu bytes; MPI carries at most %d",
                         bytes.size, INT_MAX);
    return HALO_OK;
}

static void work_for_rank_0(const halo_ranks_work *map, const message *order) {
    halo_hand hand;
    halo_bytes result;
    halo_error err;
    memcpy(&hand, order->data, sizeof hand);
    if (map->work(map->user, hand, &result, &err) == HALO_OK &&
        require_sendable(result, &err) == HALO_OK)
        send_bytes(0, RESULT, result);
    else
        send_text(0, FAILURE, err.message);
}

static halo_status follow(const halo_ranks_work *map, halo_error *err) {
    send_text(0, READY, map->name);
    message *m;
    for (; (m = await_message())->tag == HAND; free(m))
        work_for_rank_0(map, m);
    halo_status status = m->tag == CONCLUSION
                             ? map->keep(map->user, (halo_bytes){m->data, m->size}, err)
                             : halo_fail(err, HALO_ESCRIPT, "%s", m->data);
    free(m);
    return status;
}

/* What the two threads of rank 0 share. */
typedef struct {
    const halo_ranks_work *map;
    pthread_mutex_t lock;
    size_t dealt;          /* so many pieces, from the first */
    bool *collected;       /* by piece, and one more */
    size_t oldest;         /* the first piece that is not collected */
    size_t largest;        /* bytes a piece, of the results so far */
    message *first, *last; /* results to collect */
    bool over;             /* the dealer has had its last answer */
    halo_status status;    /* of the first failure */
    halo_error err;
} table;

static void note_failure(table *t, halo_status status, const halo_error *err) {
    if (t->status == HALO_OK && status != HALO_OK) {
        t->status = status;
        t->err = *err;
    }
}

/* Towards the end the hands shrink, so that the ranks finish together. */
static bool deal_to(table *t, worker *w) {
    size_t ahead = MAX(2 * (size_t)ranks, MOST_WAITING / (t->largest + 1));
    if (t->status != HALO_OK || t->dealt == t->map->count || t->dealt - t->oldest >= ahead)
        return false;
    size_t fair = ceil_div(t->map->count - t->dealt, 2 * (size_t)ranks);
    w->hand = (halo_hand){t->dealt, MIN(halo_next_hand(t->map, w->hand, w->seconds), fair)};
    w->dealt_at = halo_clock();
    t->dealt += w->hand.count;
    return true;
}

static void note_result(table *t, worker *w, size_t size) {
    w->seconds = halo_clock() - w->dealt_at;
    t->largest = MAX(t->largest, size / w->hand.count);
}

static halo_status judge(const table *t, const message *m, halo_error *err) {
    if (m->tag == FAILURE)
        return halo_fail(err, HALO_ESCRIPT, "rank %d: %s", m->from, m->data);
    if (m->tag == FAREWELL)
        return halo_fail(err, HALO_ESCRIPT, "rank %d has ended: %s", m->from,
                         m->size ? m->data : "every rank must make the calls that share work");
    if (m->tag == READY && strcmp(m->data, t->map->name) != 0)
        return halo_fail(err, HALO_EINVAL,
                         "rank %d has other work than rank 0; expected every rank to make the same "
                         "calls, with the same arguments",
                         m->from);
    return HALO_OK;
}

/* Takes the message. */
static void hear(table *t, message *m) {
    halo_error err;
    note_failure(t, judge(t, m, &err), &err);
    workers[m->from].state = m->tag == FAREWELL ? GONE : IDLE;
    if (m->tag != RESULT) {
        free(m);
        return;
    }
    m->hand = workers[m->from].hand;
    note_result(t, &workers[m->from], m->size);
    *(t->first ? &t->last->next : &t->first) = m;
    t->last = m;
}

/* Returns whether there is more to come from any rank. */
static bool deal_round(table *t) {
    bool awaited = false;
    for (int r = 1; r < ranks; r++) {
        worker *w = &workers[r];
        if (w->state == IDLE && deal_to(t, w)) {
            send_bytes(r, HAND, (halo_bytes){(const char *)&w->hand, sizeof w->hand});
            w->state = BUSY;
        }
        awaited |= w->state == ABSENT || w->state == BUSY;
    }
    return awaited || (t->status == HALO_OK && t->dealt < t->map->count);
}

static void *deal(void *user) {
    table *t = user;
    unsigned pause = 0;
    for (bool over = false; !over;) {
        message *m = poll_message();
        if (m)
            pause = 0;
        else
            nap(&pause);
        pthread_mutex_lock(&t->lock);
        if (m)
            hear(t, m);
        over = t->over = !deal_round(t);
        pthread_mutex_unlock(&t->lock);
    }
    return NULL;
}

/* Collects the result in m or, with none, works on rank 0's own hand and collects that. */
static void settle(table *t, const message *m) {
    const halo_ranks_work *map = t->map;
    halo_error err;
    halo_hand hand = m ? m->hand : workers[0].hand;
    halo_bytes result = {m ? m->data : NULL, m ? m->size : 0};
    halo_status status = m ? HALO_OK : map->work(map->user, hand, &result, &err);
    if (status == HALO_OK)
        status = map->collect(map->user, hand, result, &err);
    pthread_mutex_lock(&t->lock);
    note_failure(t, status, &err);
    if (!m)
        note_result(t, &workers[0], result.size);
    memset(t->collected + hand.first, true, hand.count);
    while (t->collected[t->oldest])
        t->oldest++;
    pthread_mutex_unlock(&t->lock);
}

/* What comes after a failure is still collected, so that a checkpoint keeps it. */
static void work_and_collect(table *t) {
    for (unsigned pause = 0;;) {
        pthread_mutex_lock(&t->lock);
        message *m = t->first;
        bool found = m || deal_to(t, &workers[0]), over = t->over;
        t->first = m ? m->next : NULL;
        pthread_mutex_unlock(&t->lock);
        if (found) {
            settle(t, m);
            free(m);
            pause = 0;
        } else if (over) {
            return;
        } else {
            nap(&pause);
        }
    }
}

/* Signals are for the thread that works. */
static void start_dealer(table *t, pthread_t *dealer) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(dealer, NULL, deal, t) != 0)
        abandon();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static halo_status conclude(const table *t, halo_bytes *conclusion, halo_error *err) {
    if (t->status != HALO_OK)
        return halo_fail(err, t->status, "%s", t->err.message);
    TRY(t->map->conclude(t->map->user, conclusion, err));
    return require_sendable(*conclusion, err);
}

static halo_status lead(const halo_ranks_work *map, halo_error *err) {
    table t = {.map = map, .lock = PTHREAD_MUTEX_INITIALIZER};
    t.collected = allocate(map->count + 1, sizeof *t.collected);
    pthread_t dealer;
    start_dealer(&t, &dealer);
    work_and_collect(&t);
    pthread_join(dealer, NULL);
    free(t.collected);
    halo_bytes conclusion = {0};
    halo_status status = conclude(&t, &conclusion, err);
    workers[0] = (worker){0};
    for (int r = 1; r < ranks; r++) {
        if (workers[r].state == GONE)
            continue;
        workers[r] = (worker){.state = ABSENT};
        if (status == HALO_OK)
            send_bytes(r, CONCLUSION, conclusion);
        else
            send_text(r, FAILURE, err->message);
    }
    return status;
}

static halo_status run_map(const halo_ranks_work *map, halo_error *err) {
    return rank == 0 ? lead(map, err) : follow(map, err);
}

/* The cores that this rank may run on are shared among the ranks of its node that may too. */
static void find_standing_on_node(halo_standing *standing) {
    MPI_Comm node;
    int neighbours, sharing = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &standing->local);
    MPI_Comm_size(node, &neighbours);
    cpu_set_t own = {0}, *all = allocate((size_t)neighbours, sizeof *all);
    sched_getaffinity(0, sizeof own, &own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, node);
    for (int i = 0; i < neighbours; i++) {
        CPU_AND(&all[i], &all[i], &own);
        sharing += CPU_COUNT(&all[i]) > 0;
    }
    standing->cores = MAX(CPU_COUNT(&own) / MAX(sharing, 1), 1);
    free(all);
    MPI_Comm_free(&node);
}

static halo_status join(halo_standing *standing, halo_error *err) {
    /* Or MPI's survey of the hardware would start PoCL before it is told its share of the cores. */
    if (setenv("HWLOC_COMPONENTS", "-opencl", false) != 0)
        return halo_fail_memory(err);
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    if (level < MPI_THREAD_SERIALIZED)
        return halo_fail(err, HALO_EINVAL, "this MPI has no MPI_THREAD_SERIALIZED");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    workers = allocate((size_t)ranks, sizeof *workers);
    *standing = (halo_standing){.rank = rank, .ranks = ranks};
    find_standing_on_node(standing);
    return HALO_OK;
}

static void see_off(const char *failure) {
    halo_error refusal;
    halo_error_set(&refusal, HALO_ESCRIPT, "%s",
                   *failure ? failure
                            : "rank 0 has ended: every rank must make the calls that share work");
    for (int r = 1; r < ranks; r++)
        while (workers[r].state != GONE) {
            message *m = await_message();
            if (m->tag == FAREWELL)
                workers[m->from].state = GONE;
            else
                send_text(m->from, FAILURE, refusal.message);
            free(m);
        }
    for (int r = 1; r < ranks; r++)
        send_text(r, FAREWELL, failure);
}

static bool leave(const char *failure) {
    bool news = true;
    if (rank == 0) {
        see_off(failure);
    } else {
        send_text(0, FAREWELL, failure);
        message *m = await_message();
        news = !strstr(m->data, failure);
        free(m);
    }
    free(workers);
    MPI_Finalize();
    return news;
}

HALO_ADAPTER(halo_mpi) = {join, run_map, leave, abandon};
