/* What the engine keeps for a model between calls. None of it changes a result. */
#pragma once

#include "cl/program.h"
#include "sas/grid/resolution.h"
#include "sas/model/axis.h"
#include "sas/model/model.h"

/* Each member's reach, and the extents of halo_fineness, rounded up to powers of two. */
typedef struct halo_bounds {
    float extent, typical, least_extent;
    float reach[HALO_MOST_MEMBERS][REACH_COUNT];
    halo_features features; /* of one job, as they are */
} halo_bounds;

/* How far a call has come, in points of its grids. */
typedef struct halo_progress {
    const halo_task *task;
    double done, total;
} halo_progress;

/* Reports that many points more than are done, and fails if the call is to stop. Whatever may take
 * longer than a tenth of a second calls this on its way. */
static inline halo_status halo_progress_step(const halo_progress *progress, double more,
                                             halo_error *err) {
    return halo_task_step(progress->task, progress->done + more, progress->total, err);
}

typedef struct halo_workspace {
    halo_device *dev; /* the model's or, if native, its twin (cl/native.h) */
    bool native;
    bool may_move, outgrown; /* the call in hand can start again elsewhere; and is to */
    double evaluations;      /* so far, or more */
    halo_dtype type;
    bool fast;
    double tolerance;   /* the model's, or what the precision can give */
    float margin;       /* of the Gauss rules, for that tolerance */
    size_t group;       /* work-items; 1 on a CPU */
    unsigned lanes[2];  /* 1D, 2D */
    size_t fill;        /* work-items that keep the device busy */
    double launch_work; /* evaluations of a factor that one launch may make */
    double most_work;   /* and the most that this may grow to */

    /* The one kernel of VARIANT_CUTS is under prepare. */
    halo_kernel *prepare[HALO_MOST_MEMBERS][VARIANT_COUNT],
        *average[HALO_MOST_MEMBERS][VARIANT_COUNT];
    halo_kernel *compose, *smear, *spread, *gather, *interpolate;

    /* The batch in hand. */
    halo_points points[HALO_MOST_PARAMETERS];
    halo_reals table;
    Set *sets;
    Mesh *tiers;
    size_t set_count, set_capacity, tier_count, tier_capacity, constant_count;
    halo_gauss_rules gauss_rules;

    halo_storage *upload, *download; /* pinned */
    halo_storage *on_device, *exchange, *constants, *curves, *qx, *qy, *rules, *lines;
    unsigned rule_limit;

    /* The next call is launched within the last one's bounds, and again if they do not hold. */
    halo_bounds guess;
    bool has_guess;
    bool said_loose;   /* the warning of pointwise.c has been given */
    size_t brief_size; /* reals in and out of the largest batch that was over at once */
} halo_workspace;

/* Puts a model on a device, with a workspace. halo_model_close then frees both; it accepts NULL. */
halo_status halo_model_place(halo_model *model, halo_device *dev, halo_error *err);
void halo_model_close(halo_model *model);

/* Places a model that has outgrown the processor on that one's successor (cl/native.h). */
halo_status halo_model_move_on(halo_model *model, halo_error *err);

/* The text of the kernels that know no model. */
const char *halo_workspace_fixed_source(size_t group, char *text, size_t size);

/* The width of realv in a member's program. */
static inline unsigned halo_member_lanes(const halo_model *model, size_t member, bool planar) {
    return model->members[member].def.scalar ? 1 : model->work->lanes[planar];
}

/* Each of these does nothing when its kernels, or rules, are there. */
halo_status halo_workspace_build_member(halo_model *model, size_t member, halo_variant variant,
                                        const halo_task *task, halo_error *err);
halo_status halo_workspace_build_fixed(halo_workspace *work, const halo_task *task,
                                       halo_error *err);
halo_status halo_workspace_store_rules(halo_workspace *work, double degree,
                                       const halo_progress *progress, halo_error *err);

/* If a kernel allows a smaller group than it was built for, this takes that group, drops the
 * kernels and returns true. */
bool halo_workspace_narrow(halo_workspace *work);

/* No fewer than the nodes that a kernel takes for that degree. */
unsigned halo_workspace_rule_size(const halo_workspace *work, double degree);
