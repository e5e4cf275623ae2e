/* Loads the HDF5 file that is named from several threads at once, and prints how many data sets
 * they got in all. */
#include <pthread.h>
#include <stdio.h>

#include "io/curves/load.h"

enum { THREADS = 4, LOADS = 10 };

typedef struct {
    const char *path;
    size_t sets;
} worker;

static void *work(void *state) {
    worker *w = state;
    for (int k = 0; k < LOADS; k++) {
        halo_datasets *list = NULL;
        if (halo_load(w->path, NULL, &list, NULL) == HALO_OK)
            w->sets += list->count;
        halo_datasets_free(list);
    }
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t threads[THREADS];
    worker workers[THREADS];
    size_t sets = 0;
    for (int k = 0; k < THREADS; k++) {
        workers[k] = (worker){argv[argc - 1], 0};
        if (pthread_create(&threads[k], NULL, work, &workers[k]) != 0)
            return 1;
    }
    for (int k = 0; k < THREADS; k++) {
        pthread_join(threads[k], NULL);
        sets += workers[k].sets;
    }
    printf("%zu\n", sets);
    return 0;
}
