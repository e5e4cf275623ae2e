#include "sas/analysis/observed.h"

#include <stdlib.h>

size_t halo_observed_at(const halo_observed *data, double q) {
    size_t low = 0;
    for (size_t high = data->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (data->q[middle] < q)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

halo_status halo_smearing_init(halo_smearing *s, const halo_observed *data, double extent,
                               halo_error *err) {
    *s = (halo_smearing){data->q, data->count, {.task.cancel = data->task->cancel}};
    if (!data->grid->smeared)
        return HALO_OK;
    TRY(halo_resolution_1d(data->grid, &(halo_fineness){.extent = extent, .tolerance = 1e-4},
                           &s->map, err));
    s->nodes = s->map.nodes.values;
    s->node_count = s->map.nodes.count;
    return HALO_OK;
}

void halo_smearing_free(halo_smearing *s) {
    free(s->map.rows);
    free(s->map.nodes.values);
    free(s->map.weights.values);
    *s = (halo_smearing){0};
}

/* By fourth differences, which a smooth curve hardly has. */
double halo_observed_scatter(const halo_observed *data, size_t first, size_t end) {
    static const double taps[] = {1, -4, 6, -4, 1};
    double sum = 0;
    for (size_t i = first; i + 5 <= end; i++) {
        double difference = 0, variance = 0;
        for (size_t k = 0; k < 5; k++) {
            difference += taps[k] * data->I[i + k];
            variance += taps[k] * taps[k] * data->dI[i + k] * data->dI[i + k];
        }
        sum += fmin(difference * difference / variance, 25) / (double)(end - first - 4);
    }
    return fmax(sum, 1);
}
