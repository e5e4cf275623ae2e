/* The engine's one entry: curves for a list of grids and parameter sets. */
#ifndef HALO_SAS_ENGINE_H
#define HALO_SAS_ENGINE_H

#include "array/buffer.h"
#include "core/task.h"
#include "sas/grid.h"
#include "sas/model.h"

/* The knob of a form factor's parameter is its place in that member's table. */
enum { KNOB_RESOLUTION = HALO_MOST_PARAMETERS, KNOB_COUNT };

/* All that decides where the integrals of one evaluation put their nodes. */
typedef struct halo_nodes {
    double extent[HALO_MOST_MEMBERS], width[HALO_MOST_MEMBERS];
    uint8_t refinement[KNOB_COUNT];
} halo_nodes;

typedef struct halo_job {
    halo_grid *grid;
    const halo_pars *pars;
    /* Evaluation fills in nodes, unless pinned says to keep to them. Curves on the same nodes
     * differ smoothly, as a Jacobian needs. */
    halo_nodes nodes;
    bool pinned;
    halo_status status; /* if it is not HALO_OK, the job's curve is undefined */
} halo_job;

typedef struct halo_eval_options {
    double cutoff;
    const halo_task *task;
} halo_eval_options;

/* Gives the caller the curves, one after another, in a flat buffer on the model's device.
 * HALO_OK means that each job has its status; *refusal, which may be NULL, explains the first
 * that failed. */
halo_status halo_model_eval(halo_model *model, halo_job *jobs, size_t count,
                            const halo_eval_options *options, halo_buffer **out,
                            halo_error *refusal, halo_error *err);

/* The same, with each job's refinement as it stands. */
halo_status halo_model_pass(halo_model *model, halo_job *jobs, size_t count,
                            const halo_eval_options *options, halo_buffer **out,
                            halo_error *refusal, halo_error *err);

#endif
