/* A job: one curve that is asked of a model, and what is found out on the way to it. */
#ifndef HALO_SAS_JOB_H
#define HALO_SAS_JOB_H

#include "sas/feature.h"
#include "sas/grid.h"
#include "sas/model.h"

/* The first knobs are those of the parameters whose _pd_n is "auto", in the model's order. */
enum { KNOB_RESOLUTION = 31, KNOB_COUNT };

/* All that decides where the integrals of one evaluation put their nodes. */
typedef struct halo_nodes {
    double extent[HALO_MOST_MEMBERS], width[HALO_MOST_MEMBERS];
    uint8_t refinement[KNOB_COUNT];
    bool pointwise; /* refining the resolution has left some points to pointwise.c */
    halo_features features;
} halo_nodes;

/* What the prepare kernel found for each member. */
typedef struct halo_summaries {
    double of[HALO_MOST_MEMBERS][SUMMARY_SIZE];
} halo_summaries;

/* What a FORM@STRUCTURE stands for. All but S have the component's scale and volume fraction. */
typedef enum halo_part {
    PART_I,
    PART_P,    /* the curve with S = 1 */
    PART_MEAN, /* the same with <F>^2 for <F^2> */
    PART_S
} halo_part;

/* Zeroed but for grid and pars, it asks for the model's whole curve. */
typedef struct halo_job {
    halo_grid *grid;
    const halo_pars *pars;
    /* Evaluation fills in nodes, unless pinned says to keep to them. Curves on the same nodes
     * differ smoothly, as a Jacobian needs. */
    halo_nodes nodes;
    bool pinned;
    halo_status status; /* if it is not HALO_OK, the job's curve is undefined */

    unsigned omitted; /* a bit for each component that is left out */
    halo_part part;
    bool no_background;
    halo_summaries *summaries; /* if not NULL, evaluation fills them in */
    /* If not NULL, the job is one point of a mesh with these summaries (local_monodisperse.c). */
    const halo_summaries *whole;
} halo_job;

bool halo_job_uses(const halo_model *model, const halo_job *job, size_t member);

/* Whether a component takes S at the radius of each mesh point. */
bool halo_job_is_local(const halo_model *model, const halo_job *job, size_t component);

double halo_job_background(const halo_job *job);

/* Of the members that a job uses, by its nodes, in Å. most is the band limit of its curve. least is
 * that of the smallest form in a sum, and 0 if the model is no sum. */
typedef struct halo_extents {
    double most, least;
} halo_extents;

halo_extents halo_job_extents(const halo_model *model, const halo_job *job);

/* Or x itself, if it is one. It is 0 unless x is positive. */
float halo_power_of_two_above(double x);

/* The knob of the parameter at that place, if it has one. */
size_t halo_job_knob(const halo_job *job, size_t place);

/* The points of the parameter at that place, at the job's refinement. */
halo_status halo_job_points(const halo_model *model, const halo_job *job, size_t place,
                            halo_points *points, halo_error *err);

/* What the structure factor of a component is given: STRUCTURE_RADIUS or STRUCTURE_VOLFRACTION. */
double halo_job_effective(const halo_model *model, const halo_job *job,
                          const halo_summaries *summaries, size_t component, size_t which);

/* Room for copies of a job that differ in their parameters. */
typedef struct halo_copies {
    const halo_model *model;
    halo_job *jobs;
    halo_summaries *summaries;
    halo_pars *pars;
    char *pars_memory;
} halo_copies;

/* The caller frees them, also on failure. */
halo_status halo_copies_init(halo_copies *c, const halo_model *model, size_t count,
                             halo_error *err);
void halo_copies_free(halo_copies *c);

/* Makes jobs[k] a copy of job that fills in summaries[k], and returns its parameters. */
halo_pars *halo_copies_set(halo_copies *c, size_t k, const halo_job *job);

#endif
