/* One evaluation on the device: its memory, its upload, its launches and its wait. */
#pragma once

#include "bloch/tiles.h"

typedef struct halo_wave_request {
    size_t first, count; /* the tiles */
    bool intensities;
    const halo_misfit_gradient *gradient; /* only says what is wanted; may be NULL */
} halo_wave_request;

/* The state has been checked. The results are then in the pattern's download, where *plan says. */
halo_status halo_passes_run(halo_pattern *pattern, const halo_crystal_state *state,
                            halo_wave_request request, const halo_task *task, TilePlan *plan,
                            halo_error *err);
